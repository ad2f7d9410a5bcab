from array import array
from collections import Counter

import numpy as np
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from desktop_miner.engine.indexing.analysis import labels_of
from desktop_miner.engine.indexing.counting import WordCounter
from desktop_miner.engine.indexing.sketches import sketches
from desktop_miner.engine.metadata import Metadata
from desktop_miner.engine.store.blocks import sketch
from desktop_miner.engine.store.records import LONGEST_WORD, Field, feature_of
from desktop_miner.engine.text.languages import LANGUAGES, detect, stop_words
from desktop_miner.engine.text.word_arrays import WordArray

LABELS = labels_of("tax tax.txt", Metadata(title="return"))
COMMON = ["the", "and", "der", "die", "und", "les", "dans", "pour", "σπίτι", "дом", "größe", "x" * 8, "x" * 9]
WORDS = st.sampled_from(COMMON) | st.text("ab", min_size=1, max_size=30)


def counted(counts, document, field=Field.TEXT):
    words, found = b"".join(counts.words.values()).split(), Counter()
    own = counts.slots == feature_of(document, field)
    for place, count in zip(counts.places[own], counts.counts[own], strict=True):
        found[words[place]] += int(count)
    return found


@seed(1)
@settings(max_examples=100, deadline=None)
@given(st.lists(st.lists(WORDS, max_size=25).map(lambda words: "  ".join(words).encode()), max_size=5))
def test_counts_and_languages_are_those_of_each_text_alone(texts):
    counter = WordCounter()
    for text in texts:
        counter.add(text, LABELS)
    counts = counter.finished()
    found = [LANGUAGES[code] for code in counts.languages]
    assert found == [detect(Counter(text.split())) for text in texts]
    for at, (text, language) in enumerate(zip(texts, found, strict=True)):
        assert counted(counts, at) == Counter(
            word for word in text.split() if word.decode() not in stop_words(language)
        )


def test_a_word_too_long_for_the_vocabulary_is_not_counted():
    counter = WordCounter()
    counter.add(b"a" * LONGEST_WORD + b" " + b"b" * (LONGEST_WORD + 1), LABELS)
    assert counted(counter.finished(), 0) == {b"a" * LONGEST_WORD: 1}


def test_earlier_counts_are_added_and_a_label_counts_once():
    counter = WordCounter()
    counter.add(b"heron", LABELS)
    counter.add(b"heron puffin", LABELS, {b"heron": 70_000, b"osprey": 2})
    counts = counter.finished()
    assert counted(counts, 1) == {b"heron": 70_001, b"puffin": 1, b"osprey": 2}
    assert counted(counts, 1, Field.NAME) == {b"tax": 1, b"txt": 1}


@seed(1)
@settings(max_examples=100, deadline=None)
@given(st.lists(st.lists(WORDS | st.text("aé7", min_size=1, max_size=90), max_size=9), min_size=1, max_size=4))
def test_sketches_hold_the_hashes_that_a_query_looks_for(texts):
    found = sketches([" ".join(words).encode() for words in texts])
    expected = [sorted(set(array("H", sketch(map(str.encode, words))))) for words in texts]
    assert [list(array("H", one)) for one in found] == expected


def test_words_that_differ_in_any_two_bytes_have_different_hashes():
    words = {
        bytes(one if at == first else other if at == second else 48 for at in range(24))
        for first in range(24)
        for second in range(first)
        for one in b"0123456789abcdef"
        for other in b"0123456789abcdef"
    }
    assert len(np.unique(WordArray.split(b" ".join(words)).hashes())) == len(words)
