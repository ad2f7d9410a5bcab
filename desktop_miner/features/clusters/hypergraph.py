"""Association-rule hypergraph partitioning (Han, Karypis, Kumar and Mobasher 1997)."""

from itertools import combinations
from typing import Self

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.kmeans import Labels, Step, best_centres, choose_k, latent, micro_clusters

_MOST_ITEMS = 2_000
_MICRO_CLUSTERS = 400
_TERMS_AN_ITEM = 100
_PAIRS_AN_ITEM = 10
_LARGEST_SET = 4
_SETS_AN_ITEM = 20


class Hypergraph:
    """Documents are items, and each term is a transaction of the documents that it weighs most in.

    Frequent item sets are hyperedges, weighted by the mean confidence of their rules. Past 2,000 documents, the items
    are k-means micro-clusters. The paper's partitioner wants parts of one size, which a person's subjects are not;
    this one relaxes the normalised hypergraph cut (Zhou, Huang and Schölkopf 2006).
    A document in no hyperedge gets the label -1.
    """

    def __init__(self, k: int | None = None, support: int = 2, seed: int = 0) -> None:
        self.k, self.support, self.seed = k, support, seed

    def fit(self, weighted: csr_array, step: Step = lambda _: None) -> Self:
        k, count = self.k or choose_k(weighted, self.seed), weighted.shape[0]
        items = np.arange(count)
        if count > _MOST_ITEMS:
            items = micro_clusters(latent(weighted, max(2 * k, 50), self.seed), _MOST_ITEMS, _MICRO_CLUSTERS)
        step(0.4)
        merged = csr_array((np.ones(count, np.float32), (items, np.arange(count)))) @ weighted
        if count > _MOST_ITEMS:
            # Many documents together hold nearly every term, so only those that they use far more than others count.
            usual = weighted.sum(0)[merged.indices] * np.repeat(np.bincount(items), np.diff(merged.indptr)) / count
            merged.data = np.maximum(merged.data - 2 * usual, 0)
            merged.eliminate_zeros()
        self.edges_ = frequent_sets(_strongest(merged, _TERMS_AN_ITEM), self.support)
        step(0.7)
        self.labels_: Labels = partition(self.edges_, merged.shape[0], k, self.seed)[items]
        return self


def frequent_sets(holding: csr_array, support: int) -> dict[tuple[int, ...], float]:
    """Apriori (Agrawal and Srikant 1994) on items by transactions: each frequent set, and its rules' mean confidence.

    Near-duplicates would make the sets explode, so an item keeps its best pairs, and a level its best-supported sets.
    """
    count = holding.shape[0]
    shared = (holding @ holding.T).tocsr()
    shared.setdiag(0)
    shared.data[shared.data < support] = 0
    shared.eliminate_zeros()
    pairs = _strongest(shared, _PAIRS_AN_ITEM).tocoo()
    level = sorted({(min(pair), max(pair)) for pair in zip(pairs.row.tolist(), pairs.col.tolist(), strict=True)})
    covers: dict[tuple[int, ...], frozenset[int]] = {
        (item,): frozenset(row.tolist()) for item, row in enumerate(np.split(holding.indices, holding.indptr[1:-1]))
    }
    edges = {}
    candidates: list[tuple[int, ...]] = list(level)
    for size in range(2, _LARGEST_SET + 1):
        found = {each: covers[each[:-1]] & covers[each[-1:]] for each in candidates}
        frequent = [each for each in candidates if len(found[each]) >= support]
        frequent = sorted(sorted(frequent, key=lambda each: -len(found[each]))[: _SETS_AN_ITEM * count])
        endings: dict[tuple[int, ...], list[int]] = {}
        for each in frequent:
            covers[each] = found[each]
            edges[each] = sum(len(found[each]) / len(covers[rest]) for rest in combinations(each, size - 1)) / size
            endings.setdefault(each[:-1], []).append(each[-1])
        joined = ((*start, *two) for start, last in endings.items() for two in combinations(last, 2))
        candidates = [each for each in joined if all(rest in covers for rest in combinations(each, size))]
    return edges


def partition(edges: dict[tuple[int, ...], float], count: int, k: int, seed: int = 0) -> Labels:
    """`k` parts that cut little hyperedge weight for their volume."""
    links = np.zeros((count, count), np.float32)
    for edge, weight in edges.items():
        for one, other in combinations(edge, 2):
            links[one, other] += weight / (len(edge) - 1)
    links += links.T
    labels, linked = np.full(count, -1), np.flatnonzero(links.any(1))
    if len(linked):
        links, k = links[np.ix_(linked, linked)], min(k, len(linked))
        degrees = links.sum(1)
        # The added mean keeps a few near-duplicates from taking a part of their own (Qin and Rohe 2013).
        scale = 1 / np.sqrt(degrees + degrees.mean())
        axes = eigh(links * scale * scale[:, None], subset_by_index=(len(linked) - k, len(linked) - 1))[1]
        axes /= np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-12)
        labels[linked] = (axes @ best_centres(axes, k, 10, np.random.default_rng(seed)).T).argmax(1)
    return labels


def _strongest(matrix: csr_array, most: int) -> csr_array:
    """Ones at each row's highest values."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.lexsort((-matrix.data, rows))
    kept = order[np.arange(len(order)) - matrix.indptr[rows] < most]
    return csr_array((np.ones(len(kept), np.float32), (rows[kept], matrix.indices[kept])), shape=matrix.shape)
