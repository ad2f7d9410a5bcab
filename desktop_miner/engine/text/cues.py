"""Finds many short strings in one pass over a text."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

_LETTERS = bytes(code if chr(code).isalpha() and code < 128 else 32 for code in range(256)).lower()
_COMMONEST_FIRST = b" etaoinsrhldcumfgpywbvkxjqz"
_PIECE = 1 << 16
"""A long text is hashed in pieces of this size, which stay in the processor's cache."""

Places = dict[bytes, list[int]]


class Cues:
    """A cue has at least four small ASCII letters or spaces. A space stands for any other character, or a text's end.

    Every four bytes of a text are hashed at once, and only those that may be a cue's rarest four are looked at.
    """

    def __init__(self, cues: Iterable[bytes]) -> None:
        self._by_four: dict[bytes, list[tuple[bytes, int]]] = defaultdict(list)
        for cue in dict.fromkeys(cues):
            rarity = list(map(_COMMONEST_FIRST.index, cue))
            offset = max(range(len(cue) - 3), key=lambda at: sum(rarity[at : at + 4]))
            self._by_four[cue[offset : offset + 4]].append((cue, offset))
        self._is_wanted = np.zeros(1 << 16, bool)
        self._is_wanted[_hashes(b"".join(self._by_four))[::4]] = True

    def places(self, text: bytes) -> Places:
        """Where each cue's first letter stands, in order, for those that the text has. They may overlap."""
        found: Places = {}
        letters = b" %b " % text.translate(_LETTERS)
        for start in range(0, len(letters) - 3, _PIECE):
            for at in self._is_wanted.take(_hashes(letters[start : start + _PIECE + 3])).nonzero()[0].tolist():
                at += start
                for cue, offset in self._by_four.get(letters[at : at + 4], ()):
                    if offset <= at and letters.startswith(cue, at - offset):
                        found.setdefault(cue, []).append(at - offset - (cue[0] != 32))
        return found


def _hashes(text: bytes) -> NDArray[np.uint32]:
    """Sixteen bits for the four bytes at each place (Knuth's multiplicative hash)."""
    fours: NDArray[np.uint32] = np.ndarray(len(text) - 3, "<u4", text, strides=1) * np.uint32(2_654_435_761)
    fours >>= np.uint32(16)
    return fours
