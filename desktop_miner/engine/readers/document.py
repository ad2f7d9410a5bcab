"""The options that readers are given, and the document that they fill in."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol

from desktop_miner.engine.metadata import Metadata
from desktop_miner.model import State
from desktop_miner.reasons import Reason
from desktop_miner.values.scans import Recognised


class OcrCache(Protocol):
    """Recognised text of one file's pages. `page` names a page within the file, members included."""

    def get(self, page: str) -> Recognised | None: ...

    def put(self, page: str, found: Recognised) -> None: ...


@dataclass(slots=True)
class Options:
    scratch: Path | None = None
    """The only folder that a reader may write in; the system's temporary folder if None."""
    ocr_cache: OcrCache | None = None
    ocr_languages: tuple[str, ...] = ()
    """ISO 639-1 codes of the languages to expect. While empty, pages that are not in the cache await OCR."""
    ocr_all_pictures: bool = False
    """Whether every picture is for OCR, and not only those that show print."""
    on_progress: Callable[[], None] = lambda: None
    """Called between pages of slow work. It may raise to stop the reading."""
    start: int = 0
    """The byte offset at which to go on reading a mailbox: an earlier document's `resume`."""
    passwords: Callable[[], Mapping[str, str]] = dict
    """Gives the user's passwords by their ids. It is called only when something is locked."""
    on_unlock: Callable[[str], None] = lambda key: None
    """Called with the id of each password that opens something."""
    in_pieces: bool = False
    """Whether the caller reads `Document.rest`, so that a large text file need not be in memory at once."""


@dataclass
class Document(Metadata):
    """A file's own text, or that of a message, attachment or archive entry in it."""

    pages: list[str] = field(default_factory=list)
    rest: Iterator[str] | None = None
    """With `Options.in_pieces`: the text that follows `pages`. Read it before asking for the next document."""
    paged: bool = False
    """Whether `pages` are pages, slides or sheets that a person would count."""
    member: str | None = None
    """Stable and unique within the file, such as `papers.zip/letters/tax.txt`. None for the file itself."""
    name: str = ""
    """A member's file name, with the extension of its format."""
    size: int = 0
    """A member's size in bytes."""
    date: datetime | None = None
    state: State = State.INDEXED
    reason: Reason | None = None
    awaits_ocr: bool = False
    """Whether OCR would add text. Set beside `state`, since a scan can also be cut short."""
    ocr_improvable: bool = False
    """Whether OCR could do better than the stored text: it has no boxes, or a language may have been missing."""
    reader: str = ""
    """Name and version of the reader, such as `pdf:1`."""
    resume: int | None = None
    """On a mailbox's messages: the `Options.start` that yields this message again, and those after it."""
