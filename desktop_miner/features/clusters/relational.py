"""Relational analysis (Marcotorchino and Michaud 1979): clusters by Condorcet's criterion, with no k."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.kmeans import Labels, Step, centred, latent, micro_clusters, sample, sums

_MOST_ITEMS = 5_000
_MICRO_CLUSTERS = 1_000
_DIMENSIONS = 30
_PASSES = 8
_LEAST_SHARE = 0.005


class Relational:
    """Two documents agree by their cosine in a latent space, less a threshold.

    Each document in turn joins the group that it agrees with most in all, or starts one if it agrees with none. Then
    groups that agree merge, until nothing moves. The default threshold is half a standard deviation above the mean
    cosine. Past 5,000 documents, micro-clusters move as one. Documents of very small groups get the label -1.
    """

    def __init__(self, threshold: float | None = None, seed: int = 0) -> None:
        self.threshold, self.seed = threshold, seed

    def fit(self, weighted: csr_array, step: Step = lambda _: None) -> Self:
        count = weighted.shape[0]
        points = centred(latent(weighted, max(2, min(_DIMENSIONS, count // 2)), self.seed))
        few = sample(points, 1000)
        cosines = (few @ few.T)[np.triu_indices(len(few), 1)]
        self.threshold_ = float(cosines.mean() + cosines.std() / 2) if self.threshold is None else self.threshold
        items = micro_clusters(points, _MOST_ITEMS, _MICRO_CLUSTERS)
        sizes = np.bincount(items)
        vectors = sums(points, items, len(sizes))
        groups = np.full(len(sizes), -1)
        for turn in range(_PASSES):
            step(0.5 + 0.5 * turn / _PASSES)
            before, groups = groups, self._pass(vectors, sizes, groups)
            totals = sums(vectors, groups, groups.max() + 1)
            groups = self._pass(totals, np.bincount(groups, sizes), np.full(len(totals), -1))[groups]
            if np.array_equal(before, groups):
                break
        labels = groups[items]
        self.labels_: Labels = np.where(np.bincount(labels)[labels] >= max(2, _LEAST_SHARE * count), labels, -1)
        return self

    def _pass(self, vectors: np.ndarray, sizes: np.ndarray, groups: Labels) -> Labels:
        groups, used = groups.copy(), int(groups.max()) + 1
        # With sizes in a last column, one product gives the summed agreement with every group.
        items, scale = np.column_stack([vectors, sizes]), np.append(np.ones(vectors.shape[1]), -self.threshold_)
        totals = np.zeros((used + len(items), items.shape[1]))
        np.add.at(totals, groups[groups >= 0], items[groups >= 0])
        for at, item in enumerate(items):
            if groups[at] >= 0:
                totals[groups[at]] -= item
            agreement = totals[: used + 1] @ (item * scale)
            best = int(agreement.argmax())
            groups[at] = best if agreement[best] > 1e-6 else used
            used += groups[at] == used
            totals[groups[at]] += item
        return np.unique(groups, return_inverse=True)[1]
