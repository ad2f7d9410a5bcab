"""A search request, and the nodes of a parsed query. The nodes' words are in lower case, with their accents."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.errors import CancelledError, QueryError, require_one_of
from desktop_miner.model import Place, Ranker, Sort


@dataclass(frozen=True)
class Request:
    """The arguments of `Search.find`. `under` is an absolute path."""

    query: str
    limit: int = 20
    offset: int = 0
    ranker: Ranker = "best"
    sort: Sort = "relevance"
    under: str | None = None
    typing: bool = False
    like: Sequence[Place] = ()
    unlike: Sequence[Place] = ()
    explain: bool = False
    among: Sequence[Place] = ()
    cancelled: Callable[[], bool] | None = None
    as_text: Sequence[str] = ()
    reverse: bool = False
    all_words: bool = False
    """Only the documents that have every word, as it is spelt, or fit what it was understood as."""

    def __post_init__(self) -> None:
        require_one_of(self.ranker, Ranker)
        require_one_of(self.sort, Sort)
        if self.limit < 0 or self.offset < 0:
            raise QueryError("The limit and the offset cannot be negative.")

    def stop_if_cancelled(self) -> None:
        if self.cancelled and self.cancelled():
            raise CancelledError("The search was stopped.")


@dataclass(frozen=True)
class PlainWord:
    """What was typed between spaces. `AB-4471` is two words."""

    typed: str
    words: tuple[str, ...]
    unfinished: bool = False
    """The user is still typing it."""

    @property
    def bare(self) -> str:
        """As it was typed, without the punctuation of the sentence around it."""
        return self.typed.strip("\"'.,;:!?¿¡") or self.typed


@dataclass(frozen=True)
class Prefix:
    typed: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Fuzzy:
    typed: str
    word: str
    edits: int


@dataclass(frozen=True)
class Quoted:
    words: tuple[str, ...]
    distance: int | None = None


@dataclass(frozen=True)
class InField:
    field: str
    value: PlainWord | Prefix | Quoted


@dataclass(frozen=True)
class OneOf:
    """A filter on `format` or `kind`. A file has only one of each, so two such filters side by side mean either."""

    attribute: str
    values: frozenset[str]


@dataclass(frozen=True)
class Filter:
    """Any other filter: `select(index, matrix, value)` gives the mask of the documents that pass."""

    select: Callable[[Index, Matrix, Any], Array]
    value: Hashable


@dataclass(frozen=True)
class Not:
    child: "Node"


@dataclass(frozen=True)
class AllOf:
    """`a AND b`, and `+a`."""

    children: tuple["Node", ...]


@dataclass(frozen=True)
class AnyOf:
    children: tuple["Node", ...]


@dataclass(frozen=True)
class Clauses:
    """Parts side by side, with no operator."""

    children: tuple["Node", ...]


Node = PlainWord | Prefix | Fuzzy | Quoted | InField | OneOf | Filter | Not | AllOf | AnyOf | Clauses
