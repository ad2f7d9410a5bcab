"""`library.clusters`"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from desktop_miner.engine.arguments import require_one_of
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import QueryError
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.model import Hit, Place, Progress
from desktop_miner.system.files import absolute
from desktop_miner.values.clusters import MOST_CLUSTERS, Cluster, Clustering, Method, Recipe, Scope, Terms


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
        from desktop_miner.features.clusters import finding

        places = None if paths is None else tuple(p if isinstance(p, Place) else Place(absolute(p)) for p in paths)
        scope = Scope(absolute(under) if under else None, query, places, limit, typing, members, subfolders)
        recipe = Recipe(None if method == "relational" else k, method, terms, fresh, with_map)
        # A few matches take less time than new connections would.
        with nullcontext(self._space) if limit else self._space.apart() as space:
            return finding.find(space, scope, recipe, progress or (lambda _: None))

    def match(self, path: str | Path, among: Clustering | None = None) -> Cluster:
        """The cluster that a file belongs to, of `among` or else of the library. It need not be indexed."""
        from desktop_miner.features.clusters.matching import match

        return match(self._space, absolute(path), among or self.find())

    def folders(
        self, folder: str | Path, clusters: Sequence[Cluster], splits: Mapping[str, Sequence[Cluster]] | None = None
    ) -> list[tuple[str, str]]:
        """For `filing.plan`: each loose file of `folder`, and a new subfolder named after its cluster.

        `splits` gives, by a cluster's label, the parts that get folders inside its own.
        """
        from desktop_miner.features.clusters.subfolders import destinations

        return destinations(self._space, absolute(folder), clusters, splits or {})

    def hits(self, places: Sequence[Place], query: str = "", typing: bool = False) -> list[Hit]:
        """These documents as a search shows them, in this order. Identical files make one hit."""
        with self._space.reading() as index:
            return Searcher(index).hits(places, Request(query, typing=typing))
