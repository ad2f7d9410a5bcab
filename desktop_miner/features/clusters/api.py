"""`library.clusters`"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from desktop_miner.engine.store import clusters as store
from desktop_miner.engine.store import vectors
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError, QueryError, require_one_of
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.model import Hit, Place, Progress
from desktop_miner.system.files import absolute
from desktop_miner.system.names import safe_file_name
from desktop_miner.values.clusters import (
    LEAST_FOR_TOPICS,
    MOST_CLUSTERS,
    Cluster,
    Clustering,
    Method,
    Recipe,
    Scope,
    Terms,
)

_NEIGHBOURS = 10
_TERMS = 200
_LOOKED_UP_AT_ONCE = 500


class Clusters:
    def __init__(self, space: Workspace) -> None:
        self._space = space

    def find(
        self,
        k: int | None = None,
        *,
        method: Method = "kmeans",
        under: str | Path | None = None,
        subfolders: bool = True,
        query: str | None = None,
        limit: int | None = None,
        typing: bool = False,
        paths: Iterable[str | Path | Place] | None = None,
        members: bool = False,
        terms: Terms = "all",
        fresh: bool = False,
        with_map: bool = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> Clustering:
        """Labelled groups of the library, a folder, the best `limit` matches of a query, or some files.

        To open a cluster, or to gather several, pass their places as `paths`. `progress` may raise to stop.
        """
        require_one_of(method, Method)
        require_one_of(terms, Terms)
        if k is not None and not 1 <= k <= MOST_CLUSTERS:
            raise QueryError(f"The number of clusters must be from 1 to {MOST_CLUSTERS}.")
        if limit is not None and (limit < 1 or query is None):
            raise QueryError("A limit needs a query, and must be 1 or more.")
        from desktop_miner.features.clusters import clustering

        places = None if paths is None else tuple(p if isinstance(p, Place) else Place(absolute(p)) for p in paths)
        scope = Scope(absolute(under) if under else None, query, places, limit, typing, members, subfolders)
        recipe = Recipe(None if method == "relational" else k, method, terms, fresh, with_map)
        # Clustering a few matches is quicker than opening separate connections.
        with nullcontext(self._space) if limit else self._space.apart() as space:
            return clustering.find(space, scope, recipe, progress or (lambda _: None))

    def topics(self, query: str, *, limit: int = 200, typing: bool = False) -> list[Cluster]:
        """Of the clusters of a query's best matches, those whose label fits most of their files and few others."""
        from desktop_miner.features.clusters.result_topics import good_topics

        found = self.find(query=query, limit=limit, typing=typing)
        with self._space.reading() as index:
            return good_topics(index, found) if len(found.places) >= LEAST_FOR_TOPICS else []

    def match(self, path: str | Path, among: Clustering | None = None) -> Cluster:
        """The cluster that a file belongs to, of `among` or else of the library. It need not be indexed."""
        from desktop_miner.engine.indexing.pool import read_unindexed

        path, among = absolute(path), among or self.find()
        cluster_of = {place: number for number, cluster in enumerate(among.clusters) for place in cluster.places}
        if Place(path) in cluster_of:
            return among.clusters[cluster_of[Place(path)]]
        counts = read_unindexed(self._space.home, path).counts
        if not cluster_of:
            raise MinerError(among.message or "There are no clusters to match it with.")
        # Its nearest neighbours in the clusters vote, each with its cosine.
        votes: list[tuple[int, float]] = []
        with self._space.reading() as index:
            example = vectors.from_counts(counts, index.vocabulary.known_terms(counts))
            scores = likeness.to_centroid(index.snapshots.matrix(), example, _TERMS)
            alike = np.flatnonzero(scores > 0)
            alike = highest(alike, scores[alike], len(alike))
            for start in range(0, len(alike), _LOOKED_UP_AT_ONCE):
                some = alike[start : start + _LOOKED_UP_AT_ONCE]
                places = store.places(index, some)
                votes += [
                    (cluster_of[place], score)
                    for place, score in zip(places, scores[some], strict=True)
                    if place in cluster_of
                ]
                if len(votes) >= _NEIGHBOURS:
                    break
        if not votes:
            raise MinerError(f"{path} has no words in common with any of the clusters.")
        numbers, weights = zip(*votes[:_NEIGHBOURS], strict=True)
        return among.clusters[int(np.bincount(numbers, weights).argmax())]

    def folders(
        self, folder: str | Path, clusters: Sequence[Cluster], splits: Mapping[str, Sequence[Cluster]] | None = None
    ) -> list[tuple[str, str]]:
        """For `filing.plan`: each loose file of `folder`, and a new subfolder named after its cluster.

        `splits` gives, by a cluster's label, the parts that get folders inside its own. Files in existing subfolders
        are already filed, and stay. Nothing is moved here.
        """
        from desktop_miner.features.actions.api import Listing
        from desktop_miner.features.clusters.close_members import close_members

        folder, splits = absolute(folder), splits or {}
        found: dict[str, str] = {}
        sidecars = Listing(folder).leader
        deserving = list(filter(_deserves_folder, clusters))
        with self._space.reading() as index:
            fitting = close_members(index, deserving) if deserving else set()
        for cluster in deserving:
            own = os.path.join(folder, safe_file_name(cluster.label))
            parts = filter(_deserves_folder, splits.get(cluster.label, ()))
            inner = {place: os.path.join(own, safe_file_name(part.label)) for part in parts for place in part.places}
            alike = [place for place in cluster.places if place in fitting]
            for place in alike if len(alike) > 1 else ():
                # A message cannot move without its mailbox, and a sidecar goes where its file goes.
                home, name = os.path.split(place.path)
                if place.member is None and home == folder and name not in sidecars:
                    found[place.path] = inner.get(place, own)
        return list(found.items())

    def hits(self, places: Sequence[Place], query: str = "", typing: bool = False) -> list[Hit]:
        """These documents as a search shows them, in this order. Identical files make one hit."""
        with self._space.reading() as index:
            return Searcher(index).hits(places, Request(query, typing=typing))


def _deserves_folder(cluster: Cluster) -> bool:
    return bool(cluster.terms) and len(cluster.places) > 1
