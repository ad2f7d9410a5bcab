"""Texts that share most of their wording, found without comparing all pairs.

MinHash over runs of words (Broder 1997), cut to 16 bits a value (Li and König 2010), with banded
locality-sensitive hashing (Leskovec, Rajaraman and Ullman, Mining of Massive Datasets, chapter 3).
"""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh32_intdigest

VALUES = 128
RUN = 3
LEAST_WORDS = 20
"""Shorter texts are alike by chance."""

_RUNS_AT_ONCE = 1024
_PAIRS_AT_ONCE = 50_000
# Odd, so that each permutes 32-bit numbers. Signatures are kept on disk, so these must never change.
_FACTORS = np.array([[xxh32_intdigest(b"factor", seed) | 1] for seed in range(VALUES)], np.uint32)
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Signatures = NDArray[np.uint16]


def signature(blocks: Iterable[list[bytes]]) -> Signatures | None:
    """The signature of one text, whose words come in blocks. None if the text is too short."""
    least = np.full(VALUES, 0xFFFF_FFFF, np.uint32)
    carried, count = np.zeros(0, np.uint64), 0
    for words in blocks:
        count += len(words)
        hashes = np.concatenate([carried, np.fromiter(map(xxh3_64_intdigest, words), np.uint64, len(words))])
        carried, runs = hashes[1 - RUN :], np.zeros(max(len(hashes) - RUN + 1, 0), np.uint64)
        for offset in range(RUN):
            runs = (runs ^ hashes[offset : offset + len(runs)]) * _MIXER
        short = (runs >> np.uint64(32)).astype(np.uint32)
        for start in range(0, len(short), _RUNS_AT_ONCE):
            np.minimum(least, (_FACTORS * short[start : start + _RUNS_AT_ONCE]).min(axis=1), out=least)
    return least.astype(np.uint16) if count >= LEAST_WORDS else None


def resemblance(one: Signatures, other: Signatures) -> NDArray[np.float64]:
    """Row by row, an estimate of the share of all their runs of words that two texts have in common."""
    return np.asarray(np.count_nonzero(one == other, axis=-1) / VALUES)


class NearDuplicates:
    """Joins texts whose resemblance reaches `threshold`, directly or through others.

    Four values make a band. Texts that agree in a band lie side by side once sorted by it, and each is compared only
    with the first of them and with the one before it. So the time is O(n log n) however many are alike.
    After `fit`, `labels_` is equal for the texts of one group.
    """

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold

    def fit(self, signatures: Signatures) -> Self:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        count, bands = len(signatures), np.ascontiguousarray(signatures).view(np.uint64)
        self.labels_: NDArray[Any] = np.arange(count)
        for band in range(bands.shape[1] if count else 0):
            pairs = _neighbours(bands[:, band], bands[:, band - 1])
            pairs = pairs[:, self.labels_[pairs[0]] != self.labels_[pairs[1]]]
            alike = np.zeros(pairs.shape[1], bool)
            for start in range(0, len(alike), _PAIRS_AT_ONCE):
                part = slice(start, start + _PAIRS_AT_ONCE)
                alike[part] = resemblance(*signatures[pairs[:, part]]) >= self.threshold
            if alike.any():
                links = coo_array((alike[alike], tuple(self.labels_[pairs[:, alike]])), shape=(count, count))
                self.labels_ = connected_components(links, directed=False)[1][self.labels_]
        return self


def _neighbours(keys: NDArray[np.uint64], next_keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Two rows of texts to compare. Among many with one key, a second band brings the most alike together."""
    ordered = np.sort(keys)
    sharing = np.flatnonzero(np.isin(keys, ordered[1:][ordered[1:] == ordered[:-1]]))
    order = sharing[np.lexsort((next_keys[sharing], keys[sharing]))]
    later = np.flatnonzero(keys[order][1:] == keys[order][:-1]) + 1
    firsts = keys[order].searchsorted(keys[order][later])
    return np.stack([np.tile(order[later], 2), np.concatenate([order[later - 1], order[firsts]])])
