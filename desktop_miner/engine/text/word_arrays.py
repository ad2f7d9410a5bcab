"""Many words as offsets into one string of bytes, so that NumPy can hash, sort and choose them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

HASHED_BYTES = 136
"""Longer words that start with the same bytes have the same hash."""

_SPACE = ord(" ")
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
# The constants of SplitMix64 (Steele, Lea and Flood 2014).
_GOLDEN, _MIX_1, _MIX_2 = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


class WordArray(NamedTuple):
    data: bytes
    """It ends in eight spaces, so eight bytes can be read anywhere in a word."""
    starts: Array
    sizes: Array

    @classmethod
    def split(cls, text: bytes) -> "WordArray":
        """The words between the spaces of `text`."""
        data = text + b" " * 8
        is_letter = np.frombuffer(b" " + data, np.uint8) != _SPACE
        edges = np.flatnonzero(is_letter[1:] != is_letter[:-1])
        return cls(data, edges[::2].copy(), edges[1::2] - edges[::2])

    @classmethod
    def split_each(cls, texts: list[bytes]) -> tuple["WordArray", Array]:
        """The words of all, and the index of each text's first word. A last one is the number of words."""
        words = cls.split(b" ".join(texts))
        return words, words.starts.searchsorted(np.cumsum([0, *(len(text) + 1 for text in texts)]))

    def chosen(self, which: Array) -> "WordArray":
        return WordArray(self.data, self.starts[which], self.sizes[which])

    def joined(self) -> bytes:
        """Each word, followed by a space."""
        return np.frombuffer(self.data, np.uint8).take(ranges(self.starts, self.sizes + 1)).tobytes()

    def first_bytes(self) -> Array:
        return np.frombuffer(self.data, np.uint8)[self.starts]

    def rough_order(self) -> Array:
        """The order of their first eight bytes."""
        return self._eight_bytes(0).byteswap().argsort()

    def hashes(self) -> Array:
        """Of 64 bits. Words of up to eight bytes never share one."""
        hashes = self._eight_bytes(0)
        hashes *= _GOLDEN
        longer = np.flatnonzero(self.sizes > 8)
        for offset in range(8, HASHED_BYTES, 8):
            if not len(longer):
                break
            hashes[longer] = (_mixed(hashes[longer]) + self.chosen(longer)._eight_bytes(offset)) * _GOLDEN
            longer = longer[self.sizes[longer] > offset + 8]
        return hashes

    def eight_at(self, places: Array) -> Array:
        """The eight bytes from each of these places in `data` on, as a little-endian number."""
        found: Array = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))[places]
        return found

    def _eight_bytes(self, offset: int) -> Array:
        """Of each word from `offset` on, with zeros after its end."""
        starts, sizes = (self.starts + offset, self.sizes - offset) if offset else (self.starts, self.sizes)
        found = self.eight_at(starts)
        found &= _MASKS.take(sizes, mode="clip")
        return found


def ranges(starts: Array, sizes: Array) -> Array:
    """The numbers of these ranges, one range after the other."""
    found: Array = np.arange(sizes.sum()) + (starts + sizes - sizes.cumsum()).repeat(sizes)
    return found


def _mixed(values: Array) -> Array:
    for shift, factor in ((30, _MIX_1), (27, _MIX_2), (31, 1)):
        values = (values ^ values >> shift) * factor
    return values
