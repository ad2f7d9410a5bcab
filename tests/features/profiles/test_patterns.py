import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.features.profiles.patterns import PatternTaxonomy, closed_patterns, supports


@given(st.lists(st.lists(st.integers(0, 4), max_size=6), max_size=8))
def test_closed_patterns_are_those_of_a_search_through_everything(paragraphs):
    counts = Counter(
        pattern
        for terms in paragraphs
        for pattern in {each for size in range(1, 6) for each in combinations(terms, size) if len(set(each)) == size}
    )
    closed = {
        pattern: count
        for pattern, count in counts.items()
        if count >= 2
        and not any(
            counts[other] == count and pattern in combinations(other, len(pattern))
            for other in counts
            if other != pattern
        )
    }
    assert closed_patterns(paragraphs) == closed
    assert supports(list(closed), paragraphs) == list(closed.values())


def test_a_text_with_endless_patterns_gives_a_bounded_number():
    chance = random.Random(0)
    found = closed_patterns([chance.sample(range(40), 40) for _ in range(60)])
    assert 1000 < len(found) <= 3000


def test_a_term_weighs_its_share_of_each_document_s_patterns():
    model = PatternTaxonomy().fit([[[1, 2], [1, 2], [1, 9]], [[2, 3], [2, 3]]], [])
    assert model.weights_ == pytest.approx({1: 2 / 3, 2: 1 / 3 + 1 / 2, 3: 1 / 2})


def test_noise_drops_what_it_holds_and_shifts_weight_from_what_it_shares():
    liked = [[[1, 2], [1, 2]], [[2, 3], [2, 3]]]
    model = PatternTaxonomy().fit(liked, [[[1, 2]]])
    assert model.weights_ == pytest.approx({2: 0.25, 3: 0.75}) and model.patterns_ == {(2, 3)}
    assert PatternTaxonomy().fit(liked, [[[1, 7]]]).weights_ == PatternTaxonomy().fit(liked, []).weights_
