"""What `library.clusters` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Any, Literal

from desktop_miner.errors import MinerError
from desktop_miner.model import Place

Method = Literal["kmeans", "hac", "hypergraph", "relational"]
Terms = Literal["all", "nouns"]
MOST_CLUSTERS = 200
LEAST_FOR_TOPICS = 8
"""A search with fewer results is not split into topics."""


@dataclass(frozen=True)
class Cluster:
    label: str
    terms: list[str]
    """The phrases and words that tell it from its siblings, best first. Empty for unrelated files."""
    places: list[Place]
    """Its documents, the most typical first."""
    subjects: tuple[str, ...] = ()
    """The everyday subject that its label starts with, such as "Car"; or two that share it; or none."""

    @property
    def subject(self) -> str | None:
        """The everyday subject of most of its documents."""
        return self.subjects[0] if len(self.subjects) == 1 else None

    @property
    def paths(self) -> list[str]:
        """Its files on disk, each once, the most typical first."""
        return list(dict.fromkeys(place.path for place in self.places))

    def __reduce__(self) -> tuple[object, ...]:
        # Unpickling many objects holds the interpreter's lock throughout, and would stall the window.
        paths, members = [p.path for p in self.places], [p.member for p in self.places]
        return _unpickled, ({name: value for name, value in vars(self).items() if name != "places"}, paths, members)


def _unpickled(fields: dict[str, Any], paths: list[str], members: list[str | None]) -> Cluster:
    return Cluster(**fields, places=[Place(path, member) for path, member in zip(paths, members, strict=True)])


@dataclass(frozen=True)
class Link:
    """Two clusters, by their index in the list, and what they have in common."""

    first: int
    second: int
    strength: float
    terms: list[str]


@dataclass(frozen=True)
class Merge:
    """One join of a dendrogram. With n leaves, 0 to n - 1 name leaves, and n + i names the i-th join."""

    left: int
    right: int
    distance: float


@dataclass(frozen=True)
class Dendrogram:
    leaves: list[Cluster]
    merges: list[Merge]
    """Nearest first."""
    joins: list[Cluster]
    """The label and terms of what each merge makes. Its documents are those of its leaves."""

    def nodes(self, count: int) -> list[int]:
        """What is left when the tree is cut into `count` parts."""
        done = self.merges[: max(len(self.leaves) - max(count, 1), 0)]
        joined = {node for merge in done for node in (merge.left, merge.right)}
        return [node for node in range(len(self.leaves) + len(done)) if node not in joined]

    def under(self, node: int) -> list[int]:
        """The leaves of a node, in the order in which they are drawn."""
        if node < len(self.leaves):
            return [node]
        merge = self.merges[node - len(self.leaves)]
        return self.under(merge.left) + self.under(merge.right)


@dataclass(frozen=True)
class Clustering:
    clusters: list[Cluster] = field(default_factory=list)
    outliers: list[Place] = field(default_factory=list)
    """Documents far from every cluster, the farthest first."""
    no_text: list[Place] = field(default_factory=list)
    """Files that have no text."""
    message: str | None = None
    """Why there are no clusters, or fewer than were asked for."""
    sensitive: int = 0
    """How many files were kept out of the labels. They are in their clusters."""
    members_left_out: int = 0
    """Messages of mailboxes and entries of archives, unless they were asked for."""
    links: list[Link] = field(default_factory=list)
    dendrogram: Dendrogram | None = None
    points: list[tuple[float, float]] = field(default_factory=list)
    """The map, when asked for: x and y from 0 to 1 for each of `places`."""
    took_ms: float = 0.0

    @property
    def places(self) -> list[Place]:
        """The documents of each cluster in turn, then the outliers."""
        return [*chain.from_iterable(cluster.places for cluster in self.clusters), *self.outliers]

    def cut(self, count: int) -> "Clustering":
        """The same with its dendrogram cut into `count` clusters. The map keeps its shape."""
        if (tree := self.dendrogram) is None:
            raise MinerError("Only the clusters of the method 'hac' can be cut.")
        named, clusters = [*tree.leaves, *tree.joins], dict[str, Cluster]()
        for node in tree.nodes(count):
            label = named[node].label + (f" {node}" if named[node].label in clusters else "")
            places = most_typical_first([tree.leaves[leaf] for leaf in tree.under(node)])
            clusters[label] = replace(named[node], label=label, places=places)
        in_tree = {place for leaf in tree.leaves for place in leaf.places}
        ordered = sorted(clusters.values(), key=lambda cluster: -len(cluster.places))
        after = replace(self, clusters=ordered + [each for each in self.clusters if each.places[0] not in in_tree])
        points = dict(zip(self.places, self.points, strict=False))
        return replace(after, message=None, points=[points[place] for place in after.places] if points else [])


def most_typical_first(clusters: Sequence[Cluster]) -> list[Place]:
    """The documents of several clusters, interleaved."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*(each.places for each in clusters))))))


@dataclass(frozen=True)
class Scope:
    """Which documents are clustered. What is given narrows it; nothing means every file."""

    under: str | None = None
    query: str | None = None
    places: tuple[Place, ...] | None = None
    limit: int | None = None
    """Only this many of the query's best matches."""
    typing: bool = False
    members: bool = False
    """Also what is inside mailboxes, mail and archives. A query's matches and `places` are taken as they are."""
    subfolders: bool = True


@dataclass(frozen=True)
class Recipe:
    """How they are clustered."""

    k: int | None = None
    method: Method = "kmeans"
    terms: Terms = "all"
    fresh: bool = False
    """Start over, where k-means would add new files to the clusters that it found before."""
    with_map: bool = False
