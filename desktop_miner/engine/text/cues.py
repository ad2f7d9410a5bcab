"""Finds many short strings in one pass over a text."""

import re
from collections.abc import Iterable

_COMMONEST_FIRST = b" etaoinsrhldcumfgpywbvkxjqz"


class Cues:
    """A pattern stops only at each cue's rarest letter, which is several times as fast as a search for each cue."""

    def __init__(self, cues: Iterable[bytes]) -> None:
        self._by_letter: dict[int, list[tuple[bytes, int]]] = {}
        for cue in dict.fromkeys(cues):
            rarity = [_COMMONEST_FIRST.find(letter) % (len(_COMMONEST_FIRST) + 1) for letter in cue]
            offset = rarity.index(max(rarity))
            self._by_letter.setdefault(cue[offset], []).append((cue, offset))
        branches = (
            b"%b(?:%b)" % (re.escape(bytes([letter])), b"|".join(_rest(cue, offset) for cue, offset in listed))
            for letter, listed in self._by_letter.items()
        )
        self._search = re.compile(b"|".join(branches)).search

    def places(self, text: bytes) -> dict[bytes, list[int]]:
        """Where each cue starts, in order, for those that the text has. They may overlap."""
        found: dict[bytes, list[int]] = {}
        at = -1
        while match := self._search(text, at + 1):
            at = match.start()
            for cue, offset in self._by_letter[text[at]]:
                if offset <= at and text.startswith(cue, at - offset):
                    found.setdefault(cue, []).append(at - offset)
        return found


def _rest(cue: bytes, offset: int) -> bytes:
    """The pattern for a cue once the letter at `offset` has matched."""
    return re.escape(cue[offset + 1 :]) + (b"(?<=%b)" % re.escape(cue) if offset else b"")
