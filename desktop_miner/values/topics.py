"""What `library.topics` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from desktop_miner.model import Place

MOST_TOPICS = 100


@dataclass(frozen=True)
class TopicWord:
    word: str
    p: float
    """Its probability in the topic."""


@dataclass(frozen=True)
class Moment:
    period: str
    """`2024` or `2024-03`."""
    share: float


@dataclass(frozen=True)
class Mention:
    """A document that is about a topic."""

    place: Place
    share: float
    period: str | None


class Mentions(Sequence[Mention]):
    """Kept as columns: a hundred thousand small objects would stall the window that receives them."""

    def __init__(self, places: list[Place], shares: list[float], periods: list[str | None]) -> None:
        self._columns = [place.path for place in places], [place.member for place in places], shares, periods

    def __len__(self) -> int:
        return len(self._columns[0])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mentions) and self._columns == other._columns

    @overload
    def __getitem__(self, at: int) -> Mention: ...

    @overload
    def __getitem__(self, at: slice) -> list[Mention]: ...

    def __getitem__(self, at: int | slice) -> Mention | list[Mention]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        paths, members, shares, periods = self._columns
        return Mention(Place(paths[at], members[at]), shares[at], periods[at])


@dataclass(frozen=True)
class Topic:
    label: str
    words: list[TopicWord]
    share: float
    """Of all documents, each counting the same."""
    timeline: list[Moment]
    documents: Sequence[Mention]
    """Those in which it is the strongest topic, or at least a quarter; the most typical first."""
    folder_shares: list[float]
    """Its share of each folder, where two are compared."""
    common: bool
    """Whether both of those folders have it."""

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(mention.place.path for mention in self.documents))


@dataclass(frozen=True)
class TopicModel:
    topics: list[Topic]
    periods: dict[str, int]
    """The number of documents in each period that has any, in order."""
    log_likelihood: list[float]
    """After each round of EM."""
    folders: list[str]
    documents: int
    left_out: int
    """Sensitive documents."""
    message: str | None = None
    """Why there are no topics."""
