"""Stored text, in compressed blocks, so that a snippet from a huge document reads a block or two."""

import re
from array import array
from binascii import crc_hqx
from collections.abc import Iterable, Iterator
from itertools import islice, repeat
from typing import NamedTuple

import zstandard

BLOCK_SIZE = 32_768
NUMBER_BITS = 24
"""A block's id is its document's id, shifted by these bits, plus its number."""
PART_BLOCKS = 64
"""A longer text is analysed and stored in *parts* of this many blocks, so that memory does not grow with its size."""

# The best place to cut is a space: a line break may be inside a Chinese word, and a full stop inside a number.
_BREAKS = (re.compile(r"[ \t。、，]"), re.compile(r"[\s,;.]"))


class Block(NamedTuple):
    start: int
    """Its offset in the whole text, in characters."""
    sketch: bytes | None
    """None if it is the document's only block."""
    compressed: bytes

    def text(self) -> str:
        return zstandard.decompress(self.compressed).decode()


def split(text: str) -> Iterator[tuple[int, str]]:
    """Each block's start and text. Words stay whole."""
    start = 0
    while len(text) - start > BLOCK_SIZE:
        limit = start + BLOCK_SIZE
        found = next(filter(None, (pattern.search(text, limit - 1024, limit) for pattern in _BREAKS)), None)
        end = found.end() if found else limit
        yield start, text[start:end]
        start = end
    if start < len(text):
        yield start, text[start:]


def split_in_parts(pieces: Iterable[str]) -> Iterator[list[tuple[int, str]]]:
    """As `split`, for a text that comes in pieces, with the blocks of one part at a time."""

    def all_blocks() -> Iterator[tuple[int, str]]:
        start, last = 0, ""
        for piece in pieces:
            text, last = last + piece, ""
            for _, block in split(text):
                if last:
                    yield start, last
                start, last = start + len(last), block
        if last:
            yield start, last

    found = all_blocks()
    while part := list(islice(found, PART_BLOCKS)):
        yield part


def sketch(words: Iterable[bytes]) -> bytes:
    """A two-byte hash of each word. A block does not hold a word whose hash is missing from its sketch."""
    return array("H", map(crc_hqx, words, repeat(0))).tobytes()
