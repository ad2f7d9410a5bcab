"""What the workers hand to the writer. Light to import, and cheap to pickle."""

import os
from array import array
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.text.characters import fold, legible
from desktop_miner.engine.text.tokens import name_words

Stamp = tuple[int, int, int]
"""Size, modified time in microseconds, and inode. A file is unchanged while these are."""

UNFINISHED = -1
"""In the place of the inode, while only part of a file is in the index."""


def stamp_of(status: os.stat_result) -> Stamp:
    # SQLite's integers are signed and 64 bits wide; inodes and nanoseconds can be wider.
    return status.st_size, status.st_mtime_ns // 1000, status.st_ino & 0x7FFF_FFFF_FFFF_FFFF


class Field(IntEnum):
    """Where in a document a term stands. A feature of the tf-idf store is `term * 4 + field`."""

    TEXT = 0
    NAME = 1
    TITLE = 2
    PEOPLE = 3


class Ocr(IntEnum):
    NONE = 0
    AWAITED = 1
    """A scan, or a picture that looks like a page."""
    OPTIONAL = 2
    """Any other picture."""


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


class Entry(NamedTuple):
    """An analysed document."""

    row: tuple[object, ...]
    """The columns of `documents` from `member` on."""
    name: Name
    fields: list[bytes]
    """The words of title, author, sender and recipients."""
    text_words: bytes
    blocks: list[tuple[int, bytes | None, bytes]]


@dataclass
class Counts:
    """The distinct words of several documents, with their counts, one document after the other."""

    words: dict[int, bytes] = field(default_factory=dict)
    """By language: every word once, however many documents have it, and followed by a space."""
    keys: dict[int, "array[int]"] = field(default_factory=dict)
    """A 64-bit hash of each of those and its language. The writer looks words up by these, an array at a time."""
    places: "array[int]" = field(default_factory=lambda: array("I"))
    """Of each document's words, among those of its language."""
    counts: "array[int]" = field(default_factory=lambda: array("I"))
    sizes: list[int] = field(default_factory=list)
    """The number of words in each `Field`: four a document."""
    languages: list[int] = field(default_factory=list)
    """One a document."""


@dataclass
class Reading:
    """One file as it was read, or the share of it that is in one batch."""

    path: str
    stamp: Stamp
    start: int = 0
    """What the index holds from this position of a mailbox on is replaced."""
    opens: bool = True
    """False when earlier entries of this reading came in an earlier batch."""
    closes: bool = True
    entries: int = 0
    state: str = ""
    reason: str | None = None
    hash: bytes | None = None
    resume: int = 0
    seal: bytes | None = None
    unfinished: bool = False
    """The worker stopped at the end of a slice; the rest is still to be read."""
    postponed: bool = False
    """OCR ran out of its turn. There is nothing to store yet."""
    passing: bool = False
    """It could not be read, for a cause that may go away."""
    placeholder: bool = False


@dataclass
class Batch:
    readings: list[Reading] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
