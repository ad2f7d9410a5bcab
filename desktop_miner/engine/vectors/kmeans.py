"""k-means with cosine (Dhillon and Modha 2001), started in a latent space."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from desktop_miner.engine.vectors.lsi import Dense, Lsi

Labels = NDArray[np.intp]
Step = Callable[[float], object]
"""A progress callback, given the fraction that is done. It may raise to stop the work."""

_MOST_FITTED = 20_000
_MOST_TRIED = 4_000
_COMMON_TERMS = 20_000
_CHOOSING_DIMENSIONS = 32
_AS_GOOD = 0.04
_SAME = 0.3
"""Documents within this cosine distance, such as forms of one kind, gain nothing by being split."""
_MANY = 100
_NO_STRUCTURE = 0.1
_CONVERGED = 0.002


class KMeans:
    """Rows are weighted documents of unit length. Without `k`, it is chosen by silhouette (Rousseeuw 1987).

    The best of several seeded k-means++ starts on 2k LSI dimensions of a sample is refined on the full vectors.
    There a document is compared with its own cluster without itself, or its rare words would keep it where it is.
    Time and memory are linear in the non-zero weights times k.
    """

    def __init__(self, k: int | None = None, starts: int = 10, rounds: int = 10, seed: int = 0) -> None:
        self.k, self.starts, self.rounds, self.seed = k, starts, rounds, seed

    def fit(self, weighted: csr_array, step: Step = lambda _: None) -> Self:
        random = np.random.default_rng(self.seed)
        k = min(self.k or choose_k(weighted, self.seed), weighted.shape[0])
        step(0.15)
        points = latent(weighted, 2 * k, self.seed)
        step(0.45)
        centres = best_centres(sample(points, max(_MOST_TRIED, 20 * k)), k, self.starts, random)
        labels = lloyd(points, centres)[0]
        for turn in range(self.rounds):
            step(0.6 + 0.4 * turn / self.rounds)
            before, labels = labels, _reassign(weighted, labels, k)
            if np.mean(before != labels) <= _CONVERGED:
                break
        self.labels_: Labels = labels
        return self


def latent(weighted: csr_array, dimensions: int, seed: int = 0) -> Dense:
    """LSI coordinates of each document. The axes are fitted on a sample, over the commonest terms."""
    if weighted.shape[1] > _COMMON_TERMS:
        holding = np.bincount(weighted.indices, minlength=weighted.shape[1])
        # Equally common terms stay or go together, so that the order of the columns does not matter.
        weighted = weighted[:, holding >= np.partition(holding, -_COMMON_TERMS)[-_COMMON_TERMS]]
    return Lsi(min(dimensions, 150), seed=seed).fit(sample(weighted, _MOST_FITTED)).transform(weighted)


def centred(points: Dense) -> Dense:
    """Subtracts the mean, which would draw nearly everything into one group, and normalises again."""
    moved: Dense = points - points.mean(0)
    moved /= np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), 1e-6)
    return moved


def choose_k(weighted: csr_array, seed: int = 0, most: int = 16) -> int:
    count = weighted.shape[0]
    most = min(most, count, max(2, count // 2), round(1.5 * count**0.5))
    points = latent(sample(weighted, _MOST_TRIED // 2), _CHOOSING_DIMENSIONS, seed)
    random = np.random.default_rng(seed)
    # Three groups of ten thousand files may be the clearest split, but are of no use to browse.
    tried = range(min(int(np.clip(count**0.5 / 9, 2, 10)), most), most + 1)
    splits = [(points @ best_centres(points, k, 2, random).T).argmax(1) for k in tried]
    # A few near-duplicates beside all the rest have a fine silhouette, but say little about the collection.
    scores = [
        silhouette(points, each, _SAME) * min(1, 2.5 * (1 - np.bincount(each).max() / len(each))) for each in splits
    ]
    if count >= _MANY and max(scores) < _NO_STRUCTURE:
        # No count is right, so take one that is good to browse.
        return max(1, 3 * most // 4)
    # Of counts that do about as well, the smallest is the easiest to take in.
    return next(k for k, score in zip(tried, scores, strict=True) if score >= max(scores) - _AS_GOOD * abs(max(scores)))


def silhouette(points: Dense, labels: Labels, least: float = 0.0) -> float:
    """With cosine, the mean distance to a cluster follows from its sum. Within one, it counts as at least `least`."""
    labels = np.unique(labels, return_inverse=True)[1]
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    if len(sizes) < 2:
        return -1.0
    totals = sizes - points @ sums(points, labels, len(sizes)).T
    own = np.maximum(totals[rows, labels] / np.maximum(sizes[labels] - 1, 1), least)
    totals[rows, labels] = np.inf
    other = (totals / sizes).min(1)
    return float(np.mean((other - own) / np.maximum(np.maximum(own, other), 1e-6) * (sizes[labels] > 1)))


def best_centres(points: Dense, k: int, starts: int, random: np.random.Generator) -> Dense:
    runs = (lloyd(points, _initial_centres(points, k, random)) for _ in range(starts))
    return max(runs, key=lambda run: run[2])[1]


def lloyd(points: Dense, centres: Dense, rounds: int = 25) -> tuple[Labels, Dense, float]:
    """Lloyd's algorithm. Returns the labels, the centres, and the sum of each point's cosine to its centre."""
    labels, fit = np.full(len(points), -1), 0.0
    for _ in range(rounds):
        before, labels = labels, (points @ centres.T).argmax(1)
        totals = sums(points, labels, len(centres))
        lengths = np.linalg.norm(totals, axis=1, keepdims=True)
        centres, fit = np.where(lengths > 0, totals / np.maximum(lengths, 1e-12), centres), float(lengths.sum())
        if np.count_nonzero(before != labels) <= _CONVERGED * len(points):
            break
    return labels, centres, fit


def sums(rows: Any, labels: Labels, k: int) -> Dense:
    """The sum of each cluster's rows, which may be a `csr_array`. A negative label is in no cluster."""
    if not isinstance(rows, np.ndarray):
        # `toarray` adds up the entries that share a cell. Row 0 takes those without a cluster.
        clusters = (np.maximum(labels, -1) + 1).astype(np.int32).repeat(np.diff(rows.indptr))
        return np.asarray(coo_array((rows.data, (clusters, rows.indices)), shape=(k + 1, rows.shape[1])).toarray()[1:])
    if k <= 32:
        return np.asarray((labels == np.arange(k)[:, None]).astype(np.float32) @ rows)
    placed = np.flatnonzero(labels >= 0)
    members = csr_array((np.ones(len(placed), np.float32), (labels[placed], placed)), shape=(k, len(labels)))
    return np.asarray(members @ rows)


def closeness(weighted: csr_array, labels: Labels, k: int) -> Dense:
    """Documents by clusters: the cosine to each centroid, a document's own taken without it."""
    totals = sums(weighted, labels, k)
    squares = np.einsum("ij,ij->i", totals, totals)
    products: Dense = weighted @ np.ascontiguousarray(totals.T)
    placed = np.flatnonzero(labels >= 0)
    own, itself = products[placed, labels[placed]], np.diff(weighted.indptr)[placed] > 0
    rest = squares[labels[placed]] - 2 * own + itself
    products /= np.sqrt(np.maximum(squares, 1e-12))
    products[placed, labels[placed]] = np.where(rest > 1e-3, (own - itself) / np.sqrt(np.maximum(rest, 1e-3)), 0)
    return products


def micro_clusters(points: Dense, most: int, count: int) -> Labels:
    """A label for each point: its own or, past `most` points, that of one of about `count` small clusters."""
    if len(points) <= most:
        return np.arange(len(points))
    tried = sample(points, _MOST_FITTED)
    centres = lloyd(tried, sample(tried, count), rounds=8)[1]
    pieces = np.array_split(points, 1 + len(points) // _MOST_FITTED)
    return np.unique(np.concatenate([(piece @ centres.T).argmax(1) for piece in pieces]), return_inverse=True)[1]


def sample(rows: Any, most: int) -> Any:
    count = rows.shape[0]
    return rows if count <= most else rows[np.sort(np.random.default_rng(0).choice(count, most, replace=False))]


def _initial_centres(points: Dense, k: int, random: np.random.Generator) -> Dense:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007)."""
    chosen = [int(random.integers(len(points)))]
    distances = np.maximum(1 - points @ points[chosen[0]], 1e-9)
    for _ in range(k - 1):
        running = np.cumsum(distances, dtype=np.float64)
        drawn = running.searchsorted(random.random(4) * running[-1])
        after = np.minimum(distances, np.maximum(1 - points[drawn] @ points.T, 1e-9))
        best = int(after.sum(1).argmin())
        chosen.append(int(drawn[best]))
        distances = after[best]
    return points[chosen]


def _reassign(weighted: csr_array, labels: Labels, k: int) -> Labels:
    near, rows = closeness(weighted, labels, k), np.arange(len(labels))
    own = near[rows, labels]
    moved: Labels = np.where(near.max(1) > own, near.argmax(1), labels)
    # No cluster may become empty: if all its documents would leave, they stay.
    while (deserted := np.bincount(moved, minlength=k)[labels] == 0).any():
        moved[deserted] = labels[deserted]
    return moved
