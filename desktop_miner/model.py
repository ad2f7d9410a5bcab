"""The plain values that the public API takes and returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import PurePath
from typing import Literal, TypeVar, cast

T = TypeVar("T")

Span = tuple[int, int]
"""Start and end of a stretch of text, in characters."""

Ranker = Literal["best", "cosine", "bm25", "lsi", "meaning"]
Sort = Literal["relevance", "date", "name", "size", "issuer", "type", "total", "due", "folder"]


class State(StrEnum):
    """How much of a file can be found."""

    INDEXED = "indexed"
    PARTIAL = "partial"
    NAME_ONLY = "name-only"
    LOCKED = "locked"
    NEEDS_OCR = "needs-ocr"
    FAILED = "failed"
    OFFLINE = "offline"
    ONLINE_ONLY = "online-only"
    EXCLUDED = "excluded"
    UNKNOWN = "unknown"


@dataclass
class Changes:
    """What an indexing run found, in files on disk."""

    added: int = 0
    updated: int = 0
    moved: int = 0
    removed: int = 0
    unchanged: int = 0


@dataclass(frozen=True)
class Progress:
    """Where long work stands. `total` is 0 while it is not known."""

    phase: Literal[
        "idle",
        "paused",
        "scanning",
        "reading",
        "ocr",
        "downloading",
        "meaning",
        "mining",
        "filing",
        "crawling",
        "tidying",
    ] = "idle"
    done: int = 0
    total: int = 0
    seconds_left: float | None = None


Report = Callable[[Progress], None]
"""A progress callback. It may raise to stop the work."""


@dataclass(frozen=True)
class Activity:
    """What the watcher is doing, in whichever process it runs."""

    watching: bool = False
    progress: Progress = Progress()
    notes: tuple[str, ...] = ()
    """Standing facts, such as a share that is re-scanned because it sends no events."""
    error: str | None = None
    """Why indexing is held up, such as a full disk or a typo in the settings."""
    awaits_power: bool = False
    """Slow work waits because the computer runs on its battery. One of the `notes` says which."""


@dataclass(frozen=True)
class FolderStatus:
    path: str
    online: bool
    files: int
    ocr_pictures: bool
    forget_offline: bool


@dataclass(frozen=True)
class Status:
    folders: list[FolderStatus]
    files: int
    states: dict[State, int]
    languages: dict[str, int]
    """Documents by language, as ISO 639-1 codes, commonest first."""
    unreadable: list["FileStatus"] = field(default_factory=list)
    """Folders that could not be looked into. What was read from them before stays searchable."""


@dataclass(frozen=True)
class FileStatus:
    path: str
    state: State
    reason: str | None
    code: str | None = None
    """The kind of reason, such as `password`. Compare this: the wording of `reason` may change."""


@dataclass(frozen=True)
class OcrStatus:
    installed: bool
    """Whether there is any engine."""
    languages: list[str]
    """The library's languages that can be read here."""
    missing: list[str]
    advice: str | None
    """How to get Tesseract or the missing languages on this system."""
    engines: list[str] = field(default_factory=list)
    """`RapidOCR`, `Tesseract`, both or neither."""


@dataclass(frozen=True)
class MeaningStatus:
    available: bool
    """Whether it can run on this machine."""
    enabled: bool
    done: int
    total: int
    advice: str | None
    model: str | None = None
    """The name of the model that answers searches."""
    next_model: str | None = None
    """The one that takes over once `done` reaches `total`."""
    download_mb: int = 0
    """What `enable` would download now. While `enabled`, that is a model for more of the library's languages."""
    largest_download_mb: int = 0
    """What it would download for a library that is not all in English."""
    requested: bool = False
    """Whether a download waits for the files to be read; see `Meaning.enable_later`."""


@dataclass(frozen=True)
class Place:
    """Names a document: a file on disk, or one member of it."""

    path: str
    member: str | None = None

    def __post_init__(self) -> None:
        if self.member and not self.member.isascii():
            # No member's key has undecodable bytes, and SQLite refuses them.
            object.__setattr__(self, "member", self.member.encode(errors="replace").decode())


def as_list(given: Iterable[T]) -> list[T]:
    """An API argument that may be one value or several. Iterating one path would give `.` and `/` as paths."""
    return [cast(T, given)] if isinstance(given, str | PurePath | Place) else list(given)


@dataclass(frozen=True)
class Money:
    amount: str
    """A decimal number, such as `1234.56`. Negative for a refund."""
    currency: str | None = None
    """An ISO 4217 code; or `$`, `¥` or `kr` where the paper does not say which one."""

    def __str__(self) -> str:
        return f"{self.amount} {self.currency or ''}".strip()


# Not frozen, since that makes one five times as slow to build.
@dataclass
class Hit:
    path: str
    member: str | None
    name: str
    """The file's name, or the member's."""
    title: str
    """The document's own title, else its name."""
    kind: str
    size: int
    date: float
    """The document's own date, else the modified time, in seconds since 1970."""
    score: float
    page: int | None
    snippet: str
    marks: list[Span]
    """The query's words in `snippet`."""
    missing: list[str]
    offline: bool
    copies: list[str]
    """Other files with the same bytes."""
    explanation: dict[str, float] | None = None
    """What each word or bonus gave to the score, when asked for."""
    issuer: str | None = None
    """Who it is from: a paper's issuer, or a mail's sender. This and the next four are as in `values.facts.Facts`."""
    type: str | None = None
    total: Money | None = None
    due: str | None = None
    reference: str | None = None
    related: bool = False
    """Whether it lacks words of the query, but is close to it in meaning."""
    locality: str | None = None
    """The town in which a photo or video was taken."""
    tags: list[str] = field(default_factory=list)
    note: str | None = None

    @property
    def place(self) -> Place:
        return Place(self.path, self.member)


@dataclass(frozen=True)
class Understood:
    """Plain words of a query that were read as a filter. It lifts the documents that fit, and excludes none."""

    words: str
    filter: str
    """Query text that would keep only those documents, such as `date:2024-03`."""
    label: str


@dataclass(frozen=True)
class Results:
    query: str
    total: int
    """Matching documents, identical copies included."""
    took_ms: float
    did_you_mean: str | None
    hits: list[Hit]
    more: bool = False
    """Whether a higher `offset` would give further hits."""
    corrected: bool = False
    """Whether the hits are those of `did_you_mean`, because no document has a word of `query`."""
    understood: list[Understood] = field(default_factory=list)
    related: int = 0
    """How many of `total` are there for their meaning; see `Hit.related`."""


@dataclass(frozen=True)
class Facet:
    """One way to narrow a search."""

    label: str
    count: int
    filter: str
    """Query text that narrows to it, such as `kind:mail`."""


@dataclass(frozen=True)
class Facets:
    kinds: list[Facet] = field(default_factory=list)
    folders: list[Facet] = field(default_factory=list)
    dates: list[Facet] = field(default_factory=list)
    places: list[Facet] = field(default_factory=list)
    senders: list[Facet] = field(default_factory=list)
    types: list[Facet] = field(default_factory=list)
    tags: list[Facet] = field(default_factory=list)


@dataclass(frozen=True)
class Preview:
    """One part of a document's stored text. Long documents come in parts, so that any size shows at once."""

    place: Place
    state: State
    reason: str | None
    title: str
    author: str
    sender: str
    recipients: str
    date: datetime | None
    text: str
    marks: list[Span]
    pages: list[tuple[int, int]]
    """(offset in `text`, 1-based page) wherever a page starts, and at offset 0. Empty where there are no pages."""
    part: int
    parts: int
    marked_parts: list[int]
    """The parts that hold a word of the query."""
    has_secrets: bool = False
    """Whether this part or the title holds a card number, a password or the like. They are masked unless revealed."""
    code: str | None = None
    """The kind of `reason`, as in `FileStatus`."""
    locality: str = ""
    """Where a photo or video was taken: `Whitby, North Yorkshire, England, United Kingdom`."""


@dataclass(frozen=True)
class SavedSearch:
    name: str
    query: str


@dataclass(frozen=True)
class Finding:
    """One thing that `doctor` checked."""

    check: str
    ok: bool
    detail: str
