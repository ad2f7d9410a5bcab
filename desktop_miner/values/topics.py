"""What `library.topics` returns."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Topic:
    label: str
    words: list[TopicWord]
    share: float
    """Of all documents, each counting the same."""
    timeline: list[Moment]
    documents: list[Mention]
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
