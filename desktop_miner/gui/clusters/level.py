"""A request for clusters, and one level of the drill-down into them. The child process imports this."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from desktop_miner.library import Library
from desktop_miner.model import Place, Report
from desktop_miner.values.clusters import Cluster, Clustering, Method


@dataclass(frozen=True)
class ClusterRequest:
    folder: str | None = None
    subfolders: bool = True
    members: bool = False
    nouns: bool = False
    method: Method = "kmeans"
    k: int | None = None
    places: tuple[Place, ...] | None = None
    fresh: bool = False

    def answer(self, library: Library, progress: Report) -> Clustering:
        return library.clusters.find(
            self.k,
            method=self.method,
            under=self.folder,
            subfolders=self.subfolders,
            paths=self.places,
            members=self.members,
            terms="nouns" if self.nouns else "all",
            fresh=self.fresh,
            with_map=True,
            progress=progress,
        )


def match(path: str, among: Clustering, library: Library, _progress: Report) -> int:
    return among.clusters.index(library.clusters.match(path, among))


@dataclass
class Level:
    title: str
    request: ClusterRequest
    found: Clustering | None = None
    """None until the clusters have been found."""
    chosen: int | None = None
    ticked: set[int] = field(default_factory=set)
    splits: dict[int, "Level"] = field(default_factory=dict)
    """The clusters that were opened, by number."""
    as_tree: bool = False
    """Group hierarchically, whatever the request's method."""
    _hierarchy: "Level | None" = None

    @property
    def hierarchy(self) -> "Level":
        """The same files with a dendrogram. Unless that is the method anyway, it is a level of its own."""
        if self.request.method == "hac":
            return self
        self._hierarchy = self._hierarchy or Level(self.title, self.request, as_tree=True)
        return self._hierarchy

    @property
    def job(self) -> Callable[[Library, Report], Clustering]:
        return (replace(self.request, method="hac") if self.as_tree else self.request).answer

    @property
    def clusters(self) -> list[Cluster]:
        return self.found.clusters if self.found else []

    def take(self, found: Clustering) -> None:
        """Store new clusters. The chosen cluster stays chosen if its label is among them."""
        label = self.clusters[self.chosen].label if self.chosen is not None else None
        labels = [cluster.label for cluster in found.clusters]
        self.found, self.ticked, self.splits, self._hierarchy = found, set(), {}, None
        # The leftovers may be the largest group, but say least about the files.
        first = next((number for number, one in enumerate(found.clusters) if one.terms or one.subjects), 0)
        self.chosen = labels.index(label) if label in labels else first if labels else None

    def within(self, title: str, places: list[Place]) -> "Level":
        return Level(title, ClusterRequest(nouns=self.request.nouns, method=self.request.method, places=tuple(places)))

    def split(self, number: int) -> "Level":
        if number not in self.splits:
            self.splits[number] = self.within(self.clusters[number].label, self.clusters[number].places)
        return self.splits[number]

    def all_ticked(self) -> list[Cluster]:
        """The ticked clusters of this level and of the levels below it."""
        own = [self.clusters[number] for number in sorted(self.ticked)]
        return own + [cluster for split in self.splits.values() for cluster in split.all_ticked()]
