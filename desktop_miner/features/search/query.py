"""A parsed query. Words are in lower case, with their accents."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    """What was typed between spaces. `AB-4471` is two words."""

    typed: str
    words: tuple[str, ...]
    unfinished: bool = False
    """The user is still typing it."""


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
class Phrase:
    words: tuple[str, ...]
    distance: int | None = None


@dataclass(frozen=True)
class InField:
    field: str
    value: Text | Prefix | Phrase


@dataclass(frozen=True)
class OneOf:
    """A filter on `format` or `kind`."""

    attribute: str
    values: frozenset[str]


@dataclass(frozen=True)
class Range:
    """A filter on `size`, `modified` or `date`: from `low`, up to but without `high`."""

    attribute: str
    low: float
    high: float


@dataclass(frozen=True)
class InFolder:
    name_or_path: str


@dataclass(frozen=True)
class Subset:
    """A filter that names files exactly, as reports do: `is`, `in`, `path`, `state` or `set`."""

    key: str
    value: str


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


Node = Text | Prefix | Fuzzy | Phrase | InField | OneOf | Range | InFolder | Subset | Not | AllOf | AnyOf | Clauses
