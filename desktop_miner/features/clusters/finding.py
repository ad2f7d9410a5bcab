"""Clusters of a scope: grouped, told from their outliers, labelled and laid out."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from desktop_miner.engine.store import clusters as store
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors.kmeans import KMeans, Step, choose_k, closeness
from desktop_miner.engine.workspace import Workspace, mining
from desktop_miner.features.clusters import cluster_map
from desktop_miner.features.clusters.naming import Namer
from desktop_miner.features.clusters.scope import Pile, gather
from desktop_miner.features.documents.sensitive.sensitive import kept_out
from desktop_miner.model import Place, Progress
from desktop_miner.values.clusters import Cluster, Clustering, Dendrogram, Merge, Recipe, Scope

Report = Callable[[Progress], None]

_MOST_OUTLIERS = 0.05
_MOST_CHIPS = 8
_FAR = 0.3
"""An outlier's cosine to the nearest centroid is below this share of the median."""
_MOST_CHANGE = 0.25
"""Past this share of new and lost texts, remembered clusters no longer describe the files."""


@mining
def find(space: Workspace, scope: Scope, recipe: Recipe | None = None, report: Report = lambda _: None) -> Clustering:
    started = time.perf_counter()

    def step(start: int, end: int, share: float) -> None:
        report(Progress("mining", round(start + (end - start) * share), 100))

    recipe = recipe or Recipe()
    step(0, 0, 0)
    with space.reading() as index:
        pile = gather(index, scope, recipe.terms)
        found = Clustering(message=_why_none(pile))
        if scope.under and not index.catalog.has_files(scope.under):
            found = Clustering(message=f"No file of {scope.under} is indexed. Add the folder to the library first.")
        if not found.message:
            step(20, 20, 0)
            run = _Run(index, pile)
            run.group(scope, recipe, partial(step, 20, 70))
            step(70, 70, 0)
            sensitive = kept_out(space, pile.documents, lambda now: step(70, 85, now.done / max(now.total, 1)))
            found = run.describe(recipe, sensitive[pile.documents], quick=scope.limit is not None)
    took = round((time.perf_counter() - started) * 1000, 1)
    return replace(found, no_text=pile.no_text, members_left_out=pile.members_left_out, took_ms=took)


def _why_none(pile: Pile) -> str | None:
    count = len(pile.documents)
    if count < 2:
        return f"There {'is only one file' if count else 'are no files'} with text here, so there is nothing to group."
    if len(pile.examples) == 1:
        return f"These {count:,} files all have the same text, so there is nothing to group."
    if not pile.weighted.nnz:
        return f"These {count:,} files have no words in common, so there is nothing to group."
    return None


class _Run:
    """`labels` and the other arrays are by row of the pile. A row with no word that another has is in no cluster."""

    def __init__(self, index: Index, pile: Pile) -> None:
        self._index, self._pile = index, pile
        self._wordy = np.diff(pile.weighted.indptr) > 0
        self._labels = np.full(len(pile.examples), -1)
        self._founders = self._wordy
        self._tree: tuple[Array, list[Merge]] | None = None

    def group(self, scope: Scope, recipe: Recipe, step: Step) -> None:
        texts = self._index.snapshots.matrix()["text"][self._pile.examples]
        lasting = recipe.method == "kmeans" and scope.query is None and scope.places is None
        memory = store.Remembered(self._index, (scope, recipe.k, recipe.terms)) if lasting else None
        if not (memory and not recipe.fresh and self._recall(texts, memory.load(), recipe.k)):
            with self._index.released(self._pile.documents):
                self._labels[self._wordy] = _by_size(self._fit(recipe, step, few=scope.limit is not None))
            if memory:
                memory.save(texts[self._wordy], self._labels[self._wordy])
        self._count = int(self._labels.max()) + 1
        near = closeness(self._pile.weighted, self._labels, self._count)
        joining = self._wordy & (self._labels < 0)
        self._labels[joining] = near[joining].argmax(1)
        self._typical, self._nearest = near[np.arange(len(near)), self._labels], near.max(1)

    def describe(self, recipe: Recipe, sensitive: Array, quick: bool) -> Clustering:
        pile, labels, count = self._pile, self._labels, self._count
        speaking = self._founders & (np.bincount(pile.rows, sensitive) == 0)
        namer, far = Namer(self._index, pile, speaking, quick), self._outliers()
        places = store.places(self._index, pile.documents)
        order = np.lexsort((pile.rows, -self._typical[pile.rows]))

        def among(rows: Array) -> Array:
            return order[rows[pile.rows[order]]]

        def listed(documents: Array) -> list[Place]:
            return [places[at] for at in documents.tolist()]

        members = [among((labels == number) & ~far) for number in range(count)]
        names = namer.name([np.flatnonzero(labels == number) for number in range(count)])
        if len(unrelated := among(~self._wordy & ~far)):
            members, names = [*members, unrelated], [*names, ("Unrelated files", [])]
        outliers = among(far)[::-1]
        found = Clustering(
            [Cluster(*name, listed(each)) for name, each in zip(names, members, strict=True)],
            listed(outliers),
            sensitive=int(sensitive.sum()),
            links=namer.links(labels, count) if recipe.method == "relational" else [],
        )
        if recipe.k and count < recipe.k:
            found = replace(found, message=f"These files differ too little for {recipe.k} groups.")
        if self._tree:
            leaves, merges = self._tree
            groups = [np.flatnonzero(leaves == leaf) for leaf in range(len(merges) + 1)]
            for merge in merges:
                groups.append(np.union1d(groups[merge.left], groups[merge.right]))
            named = Namer(self._index, pile, speaking, quick=True).name(groups, len(merges) + 1)
            ends = [Cluster(*named[leaf], listed(among((leaves == leaf) & ~far))) for leaf in range(len(merges) + 1)]
            found = replace(found, dendrogram=Dendrogram(ends, merges, [Cluster(*n, []) for n in named[len(ends) :]]))
        if recipe.with_map:
            with self._index.released(pile.documents):
                points = cluster_map.lay_out(pile.weighted, pile.features, np.where(self._wordy, labels, count))
            drawn = points[pile.rows[np.concatenate([*members, outliers])]]
            found = replace(found, points=list(zip(*drawn.T.tolist(), strict=True)))
        return found

    def _fit(self, recipe: Recipe, step: Step, few: bool) -> Array:
        weighted = self._pile.weighted if self._wordy.all() else self._pile.weighted[self._wordy]
        if recipe.method == "kmeans":
            return (
                KMeans(recipe.k or (choose_k(weighted, most=_MOST_CHIPS) if few else None)).fit(weighted, step).labels_
            )
        if recipe.method == "hac":
            from desktop_miner.features.clusters.hac import Hac

            tree, leaves = Hac(recipe.k).fit(weighted, step), np.full(len(self._wordy), -1)
            leaves[self._wordy] = tree.leaves_
            self._tree = leaves, [Merge(left, right, round(far, 4)) for left, right, far in tree.joins_]
            return tree.labels_
        from desktop_miner.features.clusters.hypergraph import Hypergraph
        from desktop_miner.features.clusters.relational import Relational

        labels = (Hypergraph(recipe.k) if recipe.method == "hypergraph" else Relational()).fit(weighted, step).labels_
        # Where nothing stands out, all of it is one group.
        return labels if labels.max() >= 0 else np.zeros_like(labels)

    def _recall(self, texts: Array, remembered: tuple[Array, Array] | None, k: int | None) -> bool:
        if remembered is None:
            return False
        before, labels = remembered
        _, here, there = np.intersect1d(np.where(self._wordy, texts, 0), before, return_indices=True)
        changed = np.count_nonzero(self._wordy) + len(before) - 2 * len(here)
        left = len(np.unique(labels[there]))
        if changed > _MOST_CHANGE * len(before) or left < (k or labels.max() + 1):
            return False
        self._labels[here] = labels[there]
        self._founders = self._labels >= 0
        return True

    def _outliers(self) -> Array:
        """The rows far from every centroid, within the allowance. Each cluster keeps its most typical."""
        nearest, parts = self._nearest, self._tree[0] if self._tree else self._labels
        candidates = ~self._wordy | (nearest < _FAR * np.median(nearest[self._wordy]))
        by_typical = np.argsort(-self._typical, kind="stable")
        heads = by_typical[np.unique(parts[by_typical], return_index=True)[1]]
        candidates[heads[parts[heads] >= 0]] = False
        rows = np.flatnonzero(candidates)
        rows = rows[np.argsort(nearest[rows], kind="stable")]
        far = np.zeros(len(nearest), bool)
        far[rows[np.cumsum(np.bincount(self._pile.rows)[rows]) <= _MOST_OUTLIERS * len(self._pile.rows)]] = True
        return far


def _by_size(labels: Array) -> Array:
    """Numbered from the largest, without gaps. -1 stays."""
    ranks = np.argsort(np.argsort(-np.bincount(labels[labels >= 0]), kind="stable"))
    return np.where(labels >= 0, ranks[labels], -1)
