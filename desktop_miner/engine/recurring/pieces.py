"""Text cut into the pieces that recur whole: sentences, lines, and the parts of a footer."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from desktop_miner.engine.text.characters import fold
from desktop_miner.engine.text.tokens import has_unspaced

_SMALL = "a-zß-ÿąćęłńśźżčďěňřšťůžőűα-ωа-я"
# A line that starts with a small letter continues the one before, so wrapping seldom changes the pieces.
_BREAK = re.compile(
    rf"\n(?:(?![{_SMALL}])|(?<=[.!?\d]\n))\s*|[\t\f·•|。]\s*"
    rf"|[.!?](?:(?<=[{_SMALL}\d]{{3}}.)|(?<= \d\d.)) +(?![{_SMALL}\d])"
)
_LINK = r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+\.[\w.-]+"
# Five digits or more, but no date and no amount.
_LONG_NUMBER = r"(?<![\d.,/-])(?!\d{4}-\d\d-\d\d\b|\d\d-\d\d-\d{4}\b)\d(?:[ ()-]{0,2}\d){4,}+(?![.,]\d)"
_CONTACT = re.compile(f"{_LINK}|{_LONG_NUMBER}")
_MAY_HAVE_CONTACT = re.compile(r"\d\d|@|www\.|://")
_SOME_NUMBER = re.compile(r"\d(?:[ ()-]{0,2}\d){4}")
_NO_DIGITS = bytes.maketrans(b"0123456789", b" " * 10)
_SHORTEST_SENTENCE = 2
_SHORTEST_UNENDED = 9
_LONGEST = 600


class Piece(NamedTuple):
    start: int
    end: int
    key: str
    """Its folded words if it could be small print, else "". A sentence's key has no links or long numbers."""
    is_sentence: bool


def pieces(text: str, start: int = 0, end: int | None = None) -> Iterator[Piece]:
    end = len(text) if end is None else min(end, len(text))
    for found in _BREAK.finditer(text, start, end):
        stop = found.start() + (found[0][0] in ".!?。")
        if stop > start:
            yield Piece(start, stop, *_keyed(text[start:stop].strip()))
        start = found.end()
    if start < end:
        yield Piece(start, end, *_keyed(text[start:end].strip()))


LINK_ONLY = "@"
"""The key of a piece that has no words but a link."""


class KeyFilter:
    """Tells quickly that no piece of a text has one of these keys, since cutting a text into pieces is slow."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = frozenset(keys)
        # Without digits, since a key lacks the long numbers that may be joined to its words.
        words = [set(_letters(key)) for key in self._keys - {LINK_ONLY}]
        self._has_bare_number = not all(words)
        self._by_longest: dict[bytes, list[set[bytes]]] = {}
        for own in filter(None, words):
            self._by_longest.setdefault(max(own, key=len), []).append(own)

    def spans(self, text: str, start: int, end: int) -> list[tuple[int, int]]:
        """The pieces that have one of the keys."""
        if not (self._keys and self._may_have(text[start:end])):
            return []
        return [(one.start, one.end) for one in pieces(text, start, end) if one.key in self._keys]

    def _may_have(self, text: str) -> bool:
        if "@" in text or "www." in text or "://" in text:
            return True
        words = set(_letters(fold(text)))
        if any(own <= words for word in words & self._by_longest.keys() for own in self._by_longest[word]):
            return True
        return self._has_bare_number and _SOME_NUMBER.search(text) is not None


def _letters(folded: str) -> list[bytes]:
    return folded.encode().translate(_NO_DIGITS).split()


@lru_cache(maxsize=2048)
def _keyed(piece: str) -> tuple[str, bool]:
    if len(piece) > _LONGEST:
        return "", True
    bare = _CONTACT.sub(" ", piece) if _MAY_HAVE_CONTACT.search(piece) else piece
    ended = piece.endswith((".", "!", "?", "。"))
    # A company's name may end in a full stop too.
    ended = ended and not (piece.count(" ") < 6 and all(word[0].isupper() or word == "&" for word in piece.split()))
    if not ended and piece.count(" ") < _SHORTEST_UNENDED - 1 and bare == piece and piece.isascii():
        return "", False
    words = fold(bare).split()
    size = sum(map(len, words)) // 2 if has_unspaced(bare) else sum(map(str.isalpha, words))
    if size >= (_SHORTEST_SENTENCE if ended else _SHORTEST_UNENDED):
        return " ".join(words), True
    if bare == piece:
        return "", False
    # With its number, so that "Tel. 0123 456789" recurs and "Invoice 0088213" does not.
    return " ".join(fold(piece).split()) if words or not re.search(_LINK, piece) else LINK_ONLY, False
