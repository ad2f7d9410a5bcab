"""`library.clusters`"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError, QueryError, require_one_of
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.model import Hit, Place, Progress, as_list
from desktop_miner.system.files import absolute, absolute_place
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

        places = None if paths is None else tuple(map(absolute_place, as_list(paths)))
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

    def well_named(self, found: Clustering) -> list[Cluster]:
        """For `folders`: those that a subject or one or two phrases describe, then the rest as one nameless group."""
        from desktop_miner.features.clusters.result_topics import good_folders

        with self._space.reading() as index:
            good = good_folders(index, found)
        taken = {place for cluster in good for place in cluster.places}
        rest = [place for cluster in found.clusters for place in cluster.places if place not in taken]
        return [*good, Cluster("Other files", [], rest)]

    def match(self, path: str | Path, among: Clustering | None = None) -> Cluster:
        """The cluster that a file belongs to, of `among` or else of the library. It need not be indexed.

        Raises `MinerError` if the file fits none.
        """
        from desktop_miner.engine.indexing.pool import read_unindexed
        from desktop_miner.engine.meaning.embedding_index import embeddings_of
        from desktop_miner.features.clusters.matching import matching_cluster

        path, among = absolute(path), among or self.find()
        found = next((cluster for cluster in among.clusters if Place(path) in cluster.places), None)
        if not found and Place(path) not in among.outliers:
            batch, embeddings = read_unindexed(self._space.home, path), embeddings_of(self._space)
            if not among.clusters:
                raise MinerError(among.message or "There are no clusters to match it with.")
            with self._space.reading() as index:
                found = matching_cluster(index, embeddings, batch, among.clusters)
        if not found:
            raise MinerError(f"{os.path.basename(path)} fits none of these groups.")
        return found

    def subject(self, paths: Iterable[str | Path | Place]) -> str | None:
        """The everyday subject of most of these indexed documents, such as "Car", or None."""
        from desktop_miner.engine.subjects.everyday import subjects_of_group

        found = subjects_of_group(self._fits(paths))
        return found[0] if len(found) == 1 else None

    def subjects(self, paths: Iterable[str | Path | Place]) -> list[str | None]:
        """The everyday subject of each of these indexed documents, or None."""
        from desktop_miner.engine.subjects.everyday import subject_of_each

        return subject_of_each(self._fits(paths))

    def folders(
        self, folder: str | Path, clusters: Sequence[Cluster], splits: Mapping[str, Sequence[Cluster]] | None = None
    ) -> list[tuple[str, str]]:
        """For `filing.plan`: each loose file of `folder`, and a new subfolder named after its cluster.

        `splits` gives, by a cluster's label, the parts that get folders inside its own. Files in existing subfolders
        are already filed, and stay. A file of another everyday subject than its cluster's stays too. Nothing is moved.
        """
        from desktop_miner.features.actions.api import Listing
        from desktop_miner.features.clusters.close_members import close_members

        folder, splits = absolute(folder), splits or {}
        found: dict[str, str] = {}
        tops: dict[str, str] = {}
        sidecars = Listing(folder).leader
        deserving = list(filter(_deserves_folder, clusters))
        with self._space.reading() as index:
            fitting = close_members(index, [one for one in clusters if one.places]) if deserving else set()
        for cluster in deserving:
            parts = [part for part in splits.get(cluster.label, ()) if _deserves_folder(part)]
            inner = {place: part.label.removeprefix(f"{cluster.subject}, ") for part in parts for place in part.places}
            # A message cannot move without its mailbox, and a sidecar goes where its file goes.
            loose = [place for place in cluster.places if not place.member and os.path.dirname(place.path) == folder]
            loose = [place for place in loose if os.path.basename(place.path) not in sidecars]
            for place, subject in zip(loose, self.subjects(loose), strict=True):
                if name := _folder_name(cluster, subject, place in fitting):
                    names = dict.fromkeys((name, inner.get(place, name)))
                    found[place.path] = os.path.join(folder, *map(safe_file_name, names))
                    tops[place.path] = name
        sizes = Counter(tops.values())
        return [(path, target) for path, target in found.items() if sizes[tops[path]] > 1]

    def hits(self, places: Sequence[Place], query: str = "", typing: bool = False) -> list[Hit]:
        """These documents as a search shows them, in this order. Identical files make one hit."""
        with self._space.reading() as index:
            return Searcher(index).hits(places, Request(query, typing=typing))

    def _fits(self, paths: Iterable[str | Path | Place]) -> Array:
        """A row for each, of zeros if it is not indexed."""
        from desktop_miner.engine.meaning.embedding_index import embeddings_of
        from desktop_miner.engine.subjects.everyday import Subjects

        embeddings = embeddings_of(self._space)
        with self._space.reading() as index:
            ids = [
                index.catalog.document_id(place.path, place.member) or 0
                for place in map(absolute_place, as_list(paths))
            ]
            known, rows = np.unique(np.array(ids, np.intp), return_inverse=True)
            fits = Subjects(index, embeddings).of_documents(known[known > 0])
        return np.asarray(np.pad(fits, ((len(known) - len(fits), 0), (0, 0)))[rows])


def _deserves_folder(cluster: Cluster) -> bool:
    return bool(cluster.terms or cluster.subjects) and len(cluster.places) > 1


def _folder_name(cluster: Cluster, subject: str | None, close: bool) -> str | None:
    """For a file of this cluster that has this subject of its own, and is or is not close to the others."""
    if not cluster.subjects:
        return cluster.label if close else None
    if subject:
        return subject if subject in cluster.subjects else None
    return cluster.subject if close else None
