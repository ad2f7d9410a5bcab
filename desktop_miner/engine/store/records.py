"""The rows that workers hand to the writer. Light to import, and cheap to pickle."""

import os
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.metadata import Metadata
from desktop_miner.engine.store.blocks import Block
from desktop_miner.engine.store.text_segment import TextSegment
from desktop_miner.engine.text.characters import fold, legible
from desktop_miner.engine.text.tokens import name_words, without_accents

if TYPE_CHECKING:
    from desktop_miner.engine.text.word_arrays import Array

_Ids = TypeVar("_Ids", bound=Any)
"""One number, or a NumPy array of them."""


class Stamp(NamedTuple):
    """A file counts as unchanged while these are."""

    size: int
    mtime: int
    """In microseconds."""
    inode: int

    @property
    def size_and_time(self) -> tuple[int, int]:
        return self[:2]


UNFINISHED = -1
"""Stored as the inode while only part of a file is in the index, so that a scan after a kill reads the rest."""


def stamp_of(status: os.stat_result) -> Stamp:
    # SQLite's integers are signed and 64 bits wide; inodes and nanoseconds can be wider.
    # A scan makes a stamp for every file, and `tuple.__new__` takes half the time of `Stamp(...)`.
    return tuple.__new__(Stamp, (status.st_size, status.st_mtime_ns // 1000, status.st_ino & 0x7FFF_FFFF_FFFF_FFFF))


def stamp_at(path: str) -> Stamp | None:
    """None if nothing can be seen there. A link is not followed."""
    try:
        return stamp_of(os.lstat(path))
    except OSError:
        return None


class Field(IntEnum):
    """The part of a document that a term is in. A *feature* of the tf-idf store is a term in a field.

    Stored features keep the field in their lowest `FIELD_BITS`, and every value is taken. So a new `Metadata` field
    ranks as one of these.
    """

    TEXT = 0
    NAME = 1
    TITLE = 2
    PEOPLE = 3


FIELD_BITS = 2
LONGEST_WORD = 128
"""In bytes. Anything longer is encoded data, and no term; the inverted index still finds it."""


def feature_of(term: _Ids, field: Any = Field.TEXT.value) -> _Ids:
    return cast(_Ids, term << FIELD_BITS | field)


def term_of(feature: _Ids) -> _Ids:
    return cast(_Ids, feature >> FIELD_BITS)


def field_of(feature: _Ids) -> _Ids:
    return cast(_Ids, feature & (1 << FIELD_BITS) - 1)


class OcrNeed(IntEnum):
    NONE = 0
    AWAITED = 1
    """A scan, or a picture that shows print."""
    OPTIONAL = 2
    """Any other picture."""
    IMPROVABLE = 3
    """It has recognised text, but OCR could do better."""


class Name(NamedTuple):
    key: str
    """Equal for names that differ only in case, accents, punctuation or extension."""
    format: str
    spaced: bytes
    """Its words, as `tokens.name_words` gives them."""
    folded: str
    """For a search inside words."""


def name_of(name: str) -> Name:
    name = legible(name)
    format, words = format_of(name), fold(name).split()
    return Name("".join(words[:-1] if format else words), format, name_words(name), " ".join(words))


@dataclass(kw_only=True)
class DocumentRow(Metadata):
    """A row of the table `documents`, without its id and file. The columns are explained in `schema.py`."""

    member: str
    position: int
    name: str
    name_key: str
    format: str
    kind: str
    size: int | None
    date: int | None
    language: int
    pages: bytes | None
    blocks: int
    text_hash: int
    state: str
    reason: str | None
    reader: str
    ocr: int


DOCUMENT_COLUMNS = [column.name for column in fields(DocumentRow)]
row_values = attrgetter(*DOCUMENT_COLUMNS)


class Labels(NamedTuple):
    """The words by which a document is found, apart from its text."""

    name: Name
    metadata: list[bytes]
    """The words of each of `metadata.SEARCH_COLUMNS`."""

    def folded(self) -> tuple[bytes, ...]:
        """The columns of `field_index`."""
        return tuple(without_accents(b"\n".join([self.name.spaced, *self.metadata])).split(b"\n"))


class AnalysedText(NamedTuple):
    words: bytes
    """Folded, for the inverted index."""
    sketches: list[bytes | None]
    hash: int


class TextPart(NamedTuple):
    """One of the parts of a long text after the first; see `blocks.PART_BLOCKS`."""

    words: bytes
    """Folded, for the inverted index. They begin with the last words of the part before, so no phrase is cut."""
    blocks: list[Block]


class SpooledParts(NamedTuple):
    """Where a worker has put the later parts of a text."""

    file: Path
    offsets: list[int]

    def load(self) -> Iterator[TextPart]:
        with open(self.file, "rb") as file:
            for offset in self.offsets:
                file.seek(offset)
                yield pickle.load(file)


class AnalysedDocument(NamedTuple):
    """Of a long text, `text_words` and `blocks` hold only the first part."""

    row: DocumentRow
    text_words: bytes
    """The folded words of the text, for the inverted index."""
    blocks: list[Block]


@dataclass
class WordCounts:
    """How often each word is in each field of several documents. `places`, `slots` and `counts` are of one length."""

    words: dict[int, bytes]
    """The word list of each language: each word followed by a space."""
    keys: dict[int, "Array"]
    """A 64-bit hash of each listed word. The writer looks words up by these, an array at a time."""
    places: "Array"
    """Which word: its index in all the lists, one after the other."""
    slots: "Array"
    """Which document and field, numbered as a feature numbers a term and field."""
    counts: "Array"
    languages: list[int]
    """The language of each document."""


@dataclass(slots=True)
class FileResult:
    """The outcome of reading one file. A large container's documents span several batches, with a result in each."""

    path: str
    stamp: Stamp
    start: int = 0
    """In a mailbox: the stored messages from this offset on are replaced."""
    is_first: bool = True
    is_last: bool = True
    """Whether this batch holds the file's first documents, and its last."""
    document_count: int = 0
    text_size: int = 0
    """The characters of text that were read from the file so far."""
    state: str = ""
    reason: str | None = None
    hash: bytes | None = None
    resume: int = 0
    """In a mailbox: the offset of the last message that was read."""
    prefix_hash: bytes | None = None
    """In a mailbox: the hash of the bytes before `resume`."""
    unfinished: bool = False
    """The worker stopped at the end of a slice; the rest is still to be read."""
    postponed: bool = False
    """OCR used up its time and gives way to other files. There is nothing to store yet."""
    transient: bool = False
    """It could not be read, for a cause that may go away, such as a lock."""
    placeholder: bool = False
    passwords: frozenset[str] = frozenset()
    """The ids of the passwords that opened it or its members."""

    def __reduce__(self) -> tuple[object, ...]:
        # Several times as fast as the default, which pickles each field's name.
        return _file_result, (self.path, tuple(self.stamp), _result_details(self))


_result_details = attrgetter(*[one.name for one in fields(FileResult)][2:])


def _file_result(path: str, stamp: tuple[int, int, int], details: tuple[Any, ...]) -> FileResult:
    return FileResult(path, tuple.__new__(Stamp, stamp), *details)


@dataclass
class ReadBatch:
    """The lists after `files` have an entry for each document. They hold plain tuples, as SQLite takes them."""

    files: list[FileResult]
    rows: list[tuple[Any, ...]]
    """The values of each `DocumentRow`."""
    labels: list[tuple[bytes, ...]]
    """`Labels.folded`."""
    names: list[str]
    """`Name.folded`."""
    text_words: Iterable[bytes]
    blocks: list[list[tuple[Any, ...]]]
    """The values of each `Block`."""
    later_parts: list[SpooledParts | None]
    counts: WordCounts
    segment: TextSegment | None = None
    """The inverted index of `text_words`, if the worker has built it."""

    @cached_property
    def documents(self) -> list[AnalysedDocument]:
        """With named values, for those who read a file without storing it."""
        rows = (DocumentRow(**dict(zip(DOCUMENT_COLUMNS, row, strict=True))) for row in self.rows)
        blocks = (list(map(Block._make, each)) for each in self.blocks)
        return list(map(AnalysedDocument, rows, self.text_words, blocks))
