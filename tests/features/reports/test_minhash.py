import random

import numpy as np
import pytest

from desktop_miner.features.reports import minhash


def text(chance, words=300):
    return [chance.randbytes(3).hex().encode() for _ in range(words)]


def edited(chance, words, share):
    return [text(chance, 1)[0] if chance.random() < share else word for word in words]


def runs(words):
    return set(zip(words, words[1:], words[2:], strict=False))


@pytest.mark.parametrize("share", [0, 0.02, 0.1, 0.3, 1])
def test_the_estimate_is_near_the_true_resemblance(share):
    chance, errors = random.Random(0), []
    for _ in range(30):
        one = text(chance)
        other = edited(chance, one, share)
        true = len(runs(one) & runs(other)) / len(runs(one) | runs(other))
        errors.append(minhash.resemblance(minhash.signature([one]), minhash.signature([other])) - true)
    assert abs(np.mean(errors)) < 0.025
    assert np.std(errors) < 0.06


def test_where_a_text_is_cut_into_stretches_does_not_matter():
    words = text(random.Random(1), 3000)
    assert np.array_equal(minhash.signature([words]), minhash.signature([words[:1], [], words[1:1500], words[1500:]]))
    assert minhash.signature([words[:5]]) is None


def test_versions_are_grouped_with_few_comparisons(monkeypatch):
    chance, compared, real = random.Random(2), [], minhash.resemblance
    originals = [text(chance) for _ in range(200)]
    sources = [*range(200), *range(50), *[0] * 300]
    signatures = np.array([minhash.signature([edited(chance, originals[source], 0.015)]) for source in sources])
    monkeypatch.setattr(minhash, "resemblance", lambda one, other: compared.append(len(one)) or real(one, other))
    labels = minhash.NearDuplicates(0.6).fit(signatures).labels_
    assert len(set(labels)) == len(set(zip(labels, sources, strict=True))) == 200
    assert sum(compared) < 4 * len(sources)
    assert len(minhash.NearDuplicates(0.6).fit(signatures[:0]).labels_) == 0
