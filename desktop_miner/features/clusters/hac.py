"""Group-average agglomerative clustering (Sokal and Michener 1958), by nearest-neighbour chains."""

from typing import Self

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.kmeans import Labels, Step, centred, choose_k, latent, micro_clusters, sums
from desktop_miner.engine.vectors.lsi import Dense

Join = tuple[int, int, float]

_MOST_ITEMS = 2_500
_MICRO_CLUSTERS = 600


class Hac:
    """Joins the two groups with the highest mean cosine in a latent space, again and again.

    Past 2,500 documents it starts from k-means micro-clusters, so memory does not grow with the square of the library.
    The top of the tree is kept: `leaves_` is each document's leaf, and `joins_` is numbered as SciPy's linkage is.
    """

    def __init__(self, k: int | None = None, leaves: int = 24, seed: int = 0) -> None:
        self.k, self.leaves, self.seed = k, leaves, seed

    def fit(self, weighted: csr_array, step: Step = lambda _: None) -> Self:
        k = self.k or choose_k(weighted, self.seed)
        points = centred(latent(weighted, 2 * k, self.seed))
        step(0.4)
        items = micro_clusters(points, _MOST_ITEMS, _MICRO_CLUSTERS)
        sizes = np.bincount(items)
        step(0.7)
        joins = group_average((sums(points, items, len(sizes)) / sizes[:, None]).astype(np.float32), sizes)
        leaves = min(max(self.leaves, k), len(sizes))
        nodes, parts = np.unique(_cut(joins, leaves), return_inverse=True)
        names = {
            node: number
            for number, node in enumerate([*nodes.tolist(), *range(2 * len(sizes) - leaves, 2 * len(sizes))])
        }
        self.joins_: list[Join] = [(names[a], names[b], far) for a, b, far in joins[len(sizes) - leaves :]]
        self.leaves_: Labels = parts[items]
        self.labels_: Labels = np.unique(_cut(self.joins_, k), return_inverse=True)[1][self.leaves_]
        return self


def group_average(means: Dense, sizes: Labels) -> list[Join]:
    """All joins of groups with these mean vectors, nearest first. The product of two means is their mean cosine."""
    count, weights = len(means), sizes.astype(np.float64)
    alike = means @ means.T
    np.fill_diagonal(alike, -np.inf)
    chain: list[int] = []
    found: list[Join] = []
    heights = np.zeros(count)
    while len(found) < count - 1:
        chain = chain or [int(weights.argmax())]
        last, nearest = chain[-1], int(alike[chain[-1]].argmax())
        if len(chain) < 2 or alike[last, nearest] > alike[last, chain[-2]]:
            chain.append(nearest)
            continue
        gone, kept = chain.pop(), chain.pop()
        # Rounding must not put a join below one of its own parts.
        heights[kept] = max(1 - alike[kept, gone], heights[kept], heights[gone])
        found.append((kept, gone, float(heights[kept])))
        share = float(weights[kept] / (weights[kept] + weights[gone]))
        alike[kept] = alike[:, kept] = share * alike[kept] + (1 - share) * alike[gone]
        alike[gone] = alike[:, gone] = -np.inf
        weights[kept], weights[gone] = weights[kept] + weights[gone], 0
    nodes, joins = list(range(count)), []
    for number, (kept, gone, height) in enumerate(sorted(found, key=lambda join: join[2])):
        joins.append((nodes[kept], nodes[gone], height))
        nodes[kept] = count + number
    return joins


def _cut(joins: list[Join], parts: int) -> Labels:
    """The node that each leaf belongs to when `parts` are left."""
    count = len(joins) + 1
    tops = np.arange(2 * count)
    for number in reversed(range(count - parts)):
        tops[list(joins[number][:2])] = tops[count + number]
    return tops[:count]
