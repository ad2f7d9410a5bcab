"""Probabilistic latent semantic analysis (Hofmann 1999), with a background topic (Zhai, Velivelli and Yu 2004)."""

from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.vectors import kmeans
from desktop_miner.engine.vectors.lsi import Dense
from desktop_miner.engine.vectors.weighting import Weighting

# The E step works on this many numbers at once, so that they fit the processor's cache.
_AT_ONCE = 200_000
_FOLDING_ROUNDS = 15
# Far above the subnormal floats, which are many times as slow.
_TINY = 1e-15


class Plsa:
    """p(word | document) = b p(word) + (1 - b) sum over topics of p(word | topic) p(topic | document).

    `background` is b, the share of all words that the collection's own word frequencies explain. EM starts from
    k-means clusters, and stops once a round gains less than `tolerance` of the log-likelihood. It visits only the
    non-zero counts: a round takes time in their number times k, and memory in their number alone.
    """

    def __init__(
        self, k: int, background: float = 0.0, tolerance: float = 5e-5, most_rounds: int = 200, seed: int = 0
    ) -> None:
        self.k, self.background, self.tolerance = k, background, tolerance
        self.most_rounds, self.seed = most_rounds, seed

    def fit(self, counts: csr_array, step: kmeans.Step = lambda _: None, points: csr_array | None = None) -> Self:
        """`points` are the rows that the first clusters are found in; by default, the counts as tf-idf."""
        points = Weighting().fit_transform(counts) if points is None else points
        totals = np.asarray(counts.sum(0), np.float64)
        frequencies = (totals / totals.sum()).astype(np.float32)
        self._common = self.background * frequencies + np.float32(_TINY)
        self.words_: Dense
        """Terms by topics: p(word | topic)."""
        self.mixes_: Dense
        """Documents by topics: p(topic | document)."""
        self.words_, self.mixes_ = self._start(counts, points, frequencies, step)
        self.log_likelihood_: list[float] = []
        for turn in range(self.most_rounds):
            step(1 - 0.7 * 0.93**turn)
            ratios, likelihood = self._expect(counts, self.mixes_)
            self.log_likelihood_.append(likelihood)
            if turn > 2 and likelihood - self.log_likelihood_[-2] <= self.tolerance * abs(likelihood):
                break
            self.words_, self.mixes_ = (
                _shares(self.words_ * (ratios.T @ self.mixes_), 0),
                _shares(self.mixes_ * (ratios @ self.words_), 1),
            )
        return self

    def transform(self, counts: csr_array) -> Dense:
        """Folds documents in: their topic mixes, with the topics held fixed."""
        k = self.words_.shape[1]
        mixes = np.full((counts.shape[0], k), 1 / k, np.float32)
        # A few documents at a time go through all rounds, so their words are looked up once and stay in the cache.
        starts = np.unique(counts.indptr[:-1] // (_AT_ONCE // k), return_index=True)[1]
        for start, end in pairwise([*starts, len(mixes)]):
            own, ratios = mixes[start:end], counts[start:end].astype(np.float32)
            values, sizes = ratios.data, np.diff(ratios.indptr)
            words, common = self.words_.take(ratios.indices, 0), self._common.take(ratios.indices)
            for _ in range(_FOLDING_ROUNDS):
                ratios.data = values / self._chances(own.repeat(sizes, 0), words, common)
                own[:] = _shares(own * (ratios @ self.words_), 1)
        return mixes

    def _start(
        self, counts: csr_array, points: csr_array, frequencies: Dense, step: kmeans.Step
    ) -> tuple[Dense, Dense]:
        k = min(self.k, counts.shape[0])
        clustering = kmeans.KMeans(k, starts=5, rounds=2, seed=self.seed)
        labels = clustering.fit(points, lambda share: step(0.3 * share)).labels_
        # EM never revives a zero, and never separates two topics that start equal.
        noise = np.random.default_rng(self.seed).uniform(0.05, 0.15, (len(frequencies), k)).astype(np.float32)
        words = _shares(kmeans.sums(counts, labels, k).T, 0) + noise * frequencies[:, None]
        mixes = (labels[:, None] == np.arange(k)) + 1 / k
        return _shares(words, 0), _shares(mixes, 1)

    def _expect(self, counts: csr_array, mixes: Dense) -> tuple[csr_array, float]:
        """Each count over its probability, which is all that the M step needs; and the log-likelihood."""
        rows = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))
        ratios, likelihood = np.empty(counts.nnz, np.float32), 0.0
        size = _AT_ONCE // mixes.shape[1]
        for start in range(0, counts.nnz, size):
            part = slice(start, start + size)
            terms, values = counts.indices[part], counts.data[part]
            chances = self._chances(mixes.take(rows[part], 0), self.words_.take(terms, 0), self._common.take(terms))
            ratios[part] = values / chances
            likelihood += float(np.log(chances, dtype=np.float64) @ values)
        return csr_array((ratios, counts.indices, counts.indptr), shape=counts.shape), likelihood

    def _chances(self, mixes: Dense, words: Dense, common: Dense) -> Dense:
        """p(word | document), from a row of each argument."""
        chances: Dense = (1 - self.background) * np.einsum("ij,ij->i", mixes, words) + common
        return chances


def _shares(values: Dense, axis: int) -> Dense:
    values = np.maximum(values, _TINY, dtype=np.float32, order="C")
    values /= values.sum(axis, np.float64, keepdims=True).astype(np.float32)
    return values
