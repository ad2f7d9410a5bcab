"""Clusters a scope: groups its documents, sets outliers aside, labels the groups and lays out the map."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.meaning.embedding_index import embeddings_of
from desktop_miner.engine.store import clusters as store
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.subjects.everyday import SURE, subjects_present
from desktop_miner.engine.subjects.series import thinned
from desktop_miner.engine.subjects.wording import are_photos
from desktop_miner.engine.vectors.kmeans import KMeans, Step, choose_k, closeness
from desktop_miner.engine.vectors.weighting import unit_rows
from desktop_miner.engine.workspace import Workspace, mining
from desktop_miner.features.clusters import cluster_map
from desktop_miner.features.clusters.cluster_labels import Labeller
from desktop_miner.features.clusters.scope import ScopeMatrix, gather
from desktop_miner.features.documents.api import kept_out
from desktop_miner.model import Place, Progress
from desktop_miner.values.clusters import Cluster, Clustering, Dendrogram, Merge, Recipe, Scope

_MOST_OUTLIERS = 0.05
_MOST_CHIPS = 8
_FEWEST_SERIES = 12
_MOST_CHOSEN = 24
_FEWEST_OTHERS = 8
_FAR = 0.3
"""An outlier's cosine to the nearest centroid is below this share of the median."""
_MOST_CHANGE = 0.25
"""Past this share of new and lost texts, remembered clusters no longer describe the files."""


@mining
def find(space: Workspace, scope: Scope, recipe: Recipe, report: Callable[[Progress], None]) -> Clustering:
    started = time.perf_counter()

    def step(start: int, end: int, share: float) -> None:
        report(Progress("mining", round(start + (end - start) * share), 100))

    step(0, 0, 0)
    embeddings = embeddings_of(space)
    with space.reading() as index:
        data = gather(index, embeddings, scope, recipe)
        found = Clustering(message=_why_none(data))
        if scope.under and not index.catalog.has_files(scope.under):
            found = Clustering(message=f"No file of {scope.under} is indexed. Add the folder to the library first.")
        if not found.message:
            step(20, 20, 0)
            run = _ClusteringRun(index, data)
            run.group(scope, recipe, partial(step, 20, 70))
            step(70, 70, 0)
            sensitive = kept_out(space, data.documents, lambda now: step(70, 85, now.done / max(now.total, 1)))
            found = run.describe(recipe, sensitive[data.documents], quick=scope.limit is not None)
    took = round((time.perf_counter() - started) * 1000, 1)
    return replace(found, no_text=data.no_text, members_left_out=data.members_left_out, took_ms=took)


def _why_none(data: ScopeMatrix) -> str | None:
    count = len(data.documents)
    if count < 2:
        return f"There {'is only one file' if count else 'are no files'} with text here, so there is nothing to group."
    if len(data.representatives) == 1:
        return f"These {count:,} files all have the same text, so there is nothing to group."
    if not data.points.nnz:
        return f"These {count:,} files have no words in common, so there is nothing to group."
    return None


class _ClusteringRun:
    """One clustering. Arrays are by row of the matrix. An empty row is in no cluster."""

    def __init__(self, index: Index, data: ScopeMatrix) -> None:
        self._index, self._data = index, data
        self._has_terms = np.diff(data.points.indptr) > 0
        self._labels = np.full(len(data.representatives), -1)
        self._fitted = self._has_terms
        self._tree: tuple[Array, list[Merge]] | None = None

    def group(self, scope: Scope, recipe: Recipe, step: Step) -> None:
        texts = self._index.snapshots.matrix()["text"][self._data.representatives]
        persistent = recipe.method == "kmeans" and scope.query is None and scope.places is None
        options = scope, recipe.k, recipe.terms, self._data.by_meaning
        stored = store.Remembered(self._index, options) if persistent else None
        if not (stored and not recipe.fresh and self._reuse_labels(texts, stored.load(), recipe.k)):
            with self._index.released(self._data.documents):
                self._labels[self._has_terms] = _by_size(self._fit(recipe, step, few=scope.limit is not None))
            if stored:
                stored.save(texts[self._has_terms], self._labels[self._has_terms])
        self._count = int(self._labels.max()) + 1
        near = closeness(self._data.points, self._labels, self._count)
        joining = self._has_terms & (self._labels < 0)
        self._labels[joining] = near[joining].argmax(1)
        self._typical, self._nearest = near[np.arange(len(near)), self._labels], near.max(1)

    def describe(self, recipe: Recipe, sensitive: Array, quick: bool) -> Clustering:
        data, labels, count = self._data, self._labels, self._count
        usable = self._fitted & (np.bincount(data.rows, sensitive) == 0)
        labeller, far = Labeller(self._index, data, usable, quick), self._outliers()
        places = store.places(self._index, data.documents)
        order = np.lexsort((data.rows, -self._typical[data.rows]))

        def among(rows: Array) -> Array:
            return order[rows[data.rows[order]]]

        def listed(documents: Array) -> list[Place]:
            return [places[at] for at in documents.tolist()]

        members = [among((labels == number) & ~far) for number in range(count)]
        names = labeller.name([np.flatnonzero(labels == number) for number in range(count)])
        if len(unrelated := among(~self._has_terms & ~far)):
            members, names = [*members, unrelated], [*names, Cluster("Unrelated files", [], [])]
        outliers = among(far)[::-1]
        found = Clustering(
            [replace(name, places=listed(each)) for name, each in zip(names, members, strict=True)],
            listed(outliers),
            sensitive=int(sensitive.sum()),
            links=labeller.links(labels, count) if recipe.method == "relational" else [],
        )
        if recipe.k and count < recipe.k:
            found = replace(found, message=f"These files differ too little for {recipe.k} groups.")
        if self._tree:
            leaves, merges = self._tree
            groups = [np.flatnonzero(leaves == leaf) for leaf in range(len(merges) + 1)]
            for merge in merges:
                groups.append(np.union1d(groups[merge.left], groups[merge.right]))
            named = Labeller(self._index, data, usable, quick=True).name(groups, len(merges) + 1)
            ends = [replace(named[at], places=listed(among((leaves == at) & ~far))) for at in range(len(merges) + 1)]
            found = replace(found, dendrogram=Dendrogram(ends, merges, named[len(ends) :]))
        if recipe.with_map:
            with self._index.released(data.documents):
                points = cluster_map.lay_out(data.weighted, data.features, np.where(self._has_terms, labels, count))
            drawn = points[data.rows[np.concatenate([*members, outliers])]]
            found = replace(found, points=list(zip(*drawn.T.tolist(), strict=True)))
        return found

    def _fit(self, recipe: Recipe, step: Step, few: bool) -> Array:
        weighted = self._data.points if self._has_terms.all() else self._data.points[self._has_terms]
        if recipe.method == "kmeans":
            means, series = _series_together(weighted, self._data.series[self._has_terms], recipe.k)
            k = recipe.k or self._choose_k(means, few)
            labels = KMeans(k).fit(means, step).labels_[series]
            return labels if recipe.k or few else self._photos_apart(labels)
        if recipe.method == "hac":
            from desktop_miner.features.clusters.hac import Hac

            tree, leaves = (
                Hac(recipe.k or self._choose_k(weighted, few)).fit(weighted, step),
                np.full(len(self._has_terms), -1),
            )
            leaves[self._has_terms] = tree.leaves_
            self._tree = leaves, [Merge(left, right, round(far, 4)) for left, right, far in tree.joins_]
            return tree.labels_
        from desktop_miner.features.clusters.hypergraph import Hypergraph
        from desktop_miner.features.clusters.relational import Relational

        labels = (Hypergraph(recipe.k) if recipe.method == "hypergraph" else Relational()).fit(weighted, step).labels_
        # Where nothing stands out, all of it is one group.
        return labels if labels.max() >= 0 else np.zeros_like(labels)

    def _photos_apart(self, labels: Array) -> Array:
        """Among papers, photos have too few words to win a centroid, and would join the papers without a subject."""
        photos = are_photos(self._index, self._data.representatives[self._has_terms])
        return np.where(photos, labels.max() + 1, labels) if 1 < photos.sum() < len(photos) / 2 else labels

    def _choose_k(self, means: csr_array, few: bool) -> int:
        """By silhouette, but with room for each everyday subject here, and for the documents that have none."""
        data, most = self._data, _MOST_CHIPS if few else _MOST_CHOSEN
        rows = thinned(np.flatnonzero(self._has_terms), data.series)
        wanted = subjects_present(data.fits[rows])
        rest = rows[data.fits[rows].max(1) < SURE]
        if wanted and len(rest) >= _FEWEST_OTHERS:
            wanted += choose_k(data.weighted[rest], most=round(len(rest) ** 0.6 / 3.3))
        if not wanted and data.by_meaning:
            # Embeddings favour a few broad groups, which are of little use to browse.
            means = data.weighted[rows]
        return max(choose_k(means, most=most) if few else choose_k(means), min(wanted, most))

    def _reuse_labels(self, texts: Array, remembered: tuple[Array, Array] | None, k: int | None) -> bool:
        """Reuse the stored labels, unless too many texts have changed. New texts are left unlabelled."""
        if remembered is None:
            return False
        before, labels = remembered
        _, here, there = np.intersect1d(np.where(self._has_terms, texts, 0), before, return_indices=True)
        changed = np.count_nonzero(self._has_terms) + len(before) - 2 * len(here)
        left = len(np.unique(labels[there]))
        if changed > _MOST_CHANGE * len(before) or left < (k or labels.max() + 1):
            return False
        self._labels[here] = labels[there]
        self._fitted = self._labels >= 0
        return True

    def _outliers(self) -> Array:
        """A mask of the rows far from every centroid, up to 5% of the documents. A cluster's most typical row stays."""
        nearest, parts = self._nearest, self._tree[0] if self._tree else self._labels
        candidates = ~self._has_terms | (nearest < _FAR * np.median(nearest[self._has_terms]))
        by_typical = np.argsort(-self._typical, kind="stable")
        heads = by_typical[np.unique(parts[by_typical], return_index=True)[1]]
        candidates[heads[parts[heads] >= 0]] = False
        rows = np.flatnonzero(candidates)
        rows = rows[np.argsort(nearest[rows], kind="stable")]
        far = np.zeros(len(nearest), bool)
        far[rows[np.cumsum(np.bincount(self._data.rows)[rows]) <= _MOST_OUTLIERS * len(self._data.rows)]] = True
        return far


def _series_together(points: csr_array, series: Array, k: int | None) -> tuple[csr_array, Array]:
    """The rows to cluster, and the row of each point: a series of n is its mean, the square root of n times over.

    Counted in full it would take a cluster, and counted once it would be merged with anything. If there are too few
    series to group, the points stay as they are.
    """
    distinct, series = np.unique(series, return_inverse=True)
    rows = np.arange(len(series))
    if len(distinct) == len(series) or len(distinct) < (k or _FEWEST_SERIES):
        return points, rows
    means = unit_rows(csr_array((np.ones(len(rows), np.float32), (series, rows))) @ points)
    kept = series[thinned(rows, series)]
    return means[kept], np.unique(kept, return_index=True)[1][series]


def _by_size(labels: Array) -> Array:
    """Renumbers clusters from the largest, without gaps. -1 stays."""
    ranks = np.argsort(np.argsort(-np.bincount(labels[labels >= 0]), kind="stable"))
    return np.where(labels >= 0, ranks[labels], -1)
