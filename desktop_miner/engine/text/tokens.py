"""Text to words."""

import re
import unicodedata
from functools import cache

from desktop_miner.engine.text.characters import (
    LINE_HYPHEN,
    UNSPACED,
    beyond_ascii,
    keep_signs,
    lower,
    lower_ascii,
    unaccent,
)

ANALYSER_VERSION = 2
"""Raise it whenever a text gives other words than before. Stored texts are then analysed again."""

BARRIER = "¦"
"""A token that no query can hold. It keeps a phrase from running from one run of words into the next."""

_CONTEXT = 8
_BELOW_THREE_BYTES = bytes(range(0xE0))
_NAME_BREAK = re.compile(r"(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")


@cache
def _unspaced_run() -> re.Pattern[str]:
    # Lines of such text wrap anywhere, so a line break does not end a run.
    return re.compile(f"[{UNSPACED}](?:(?:\r?\n)?[{UNSPACED}])*")


def is_unspaced(text: str) -> bool:
    """Whether `text` starts in a script without spaces, which is indexed as pairs of characters."""
    return text >= UNSPACED[0] and _unspaced_run().match(text) is not None


def has_unspaced(text: str) -> bool:
    # These scripts take three or four bytes a character. That rules out most texts without the slow pattern.
    if text.isascii() or not text.encode().translate(None, _BELOW_THREE_BYTES):
        return False
    return _unspaced_run().search(beyond_ascii(text)) is not None


def _unwrap(run: re.Match[str]) -> str:
    return "".join(run[0].split())


def _pairs(run: re.Match[str]) -> str:
    # The last character also stands alone, so that every character starts a token.
    text = run[0]
    return " " + " ".join([text[at : at + 2] for at in range(len(text))]) + " "


def spaced(text: str) -> bytes:
    """The words of `text` in lower case, accents kept, as UTF-8 between spaces."""
    if text.isascii():
        return lower_ascii(keep_signs(text))
    if has_unspaced(text):
        text = _unspaced_run().sub(_unwrap, text)
    lowered = unicodedata.normalize("NFC", lower(text))
    return (_unspaced_run().sub(_pairs, lowered) if has_unspaced(lowered) else lowered).encode()


def without_accents(words: bytes) -> bytes:
    return words if words.isascii() else unaccent(words.decode()).encode()


def words(text: str) -> list[str]:
    """The words of `text` in lower case, accents kept."""
    return spaced(text).decode().split()


def query_words(text: str) -> list[str]:
    """As `words`, for text that may stop in the middle of a document's unspaced run."""
    found = words(text)
    if len(found) > 1 and len(found[-1]) == 1 and is_unspaced(found[-1]) and found[-2][1:] == found[-1]:
        found.pop()
    return found


def split_name(name: str) -> str:
    """A name with spaces at its inner capitals and digits: `TaxReturn2023` gives `Tax Return 2023`."""
    if not name[1:].islower():
        following = name[1:] + " "
        name = "".join(
            " " + this if this.isupper() and (before.islower() or (before.isupper() and after.islower())) else this
            for before, this, after in zip(" " + name, name, following, strict=False)
        )
    return _NAME_BREAK.sub(" ", name)


def name_words(name: str) -> bytes:
    """As `spaced`, with both readings of a name: `McDonald` is two words, and one."""
    whole, split = spaced(name), spaced(split_name(name))
    return whole if whole == split else b" ".join((split, BARRIER.encode(), whole))


def hyphenated_readings(text: str) -> list[tuple[bytes, bytes]]:
    """For each hyphen at a line's end, the reading that keeps it: (the two halves, the words around them)."""
    readings = []
    at = text.find(LINE_HYPHEN)
    while at >= 0:
        before = spaced(text[max(0, at - 120) : at]).split()[-_CONTEXT:]
        after = spaced(text[at + 1 : at + 120]).split()[:_CONTEXT]
        if before and after:
            readings.append((before[-1] + b" " + after[0], b" ".join(before + after)))
        at = text.find(LINE_HYPHEN, at + 1)
    return readings
