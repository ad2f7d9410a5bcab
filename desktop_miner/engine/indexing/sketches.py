"""`blocks.sketch` for the blocks of a long text, with NumPy. A Python object for each word takes four times as long."""

from binascii import crc_hqx
from functools import cache

import numpy as np

from desktop_miner.engine.text.word_arrays import Array, WordArray

_LONGEST = 64
"""In bytes. The few longer words are taken one by one."""


def sketches(texts: list[bytes]) -> list[bytes]:
    """Each text has words between spaces. A sketch has each hash once, in rising order."""
    words, bounds = WordArray.split_each(texts)
    keys = (np.arange(len(texts), dtype=np.uint32) << 16).repeat(np.diff(bounds)) | _checksums(words)
    keys.sort()
    keys = keys[np.diff(keys, append=~np.uint32(0)) != 0]
    ends = keys.searchsorted(np.arange(1, len(texts), dtype=np.uint32) << 16)
    return [own.tobytes() for own in np.split(keys.astype(np.uint16), ends)]


def _checksums(words: WordArray) -> Array:
    """`crc_hqx` of each word, eight bytes at a time. Zeros before a word leave it unchanged, so they fill it up."""
    zeros = -words.sizes & 7
    found = _of_eight(words.eight_at(words.starts) << (zeros << 3).astype(np.uint64))
    longer, done = np.flatnonzero(words.sizes > 8), 8
    while len(longer) and done < _LONGEST:
        following = words.eight_at(words.starts[longer] - zeros[longer] + done)
        found[longer] = _of_eight(following ^ found[longer].byteswap())
        done += 8
        longer = longer[words.sizes[longer] > done]
    found[longer] = [crc_hqx(word, 0) for word in words.chosen(longer).joined().split()]
    return found


def _of_eight(values: Array) -> Array:
    """A checksum is linear: that of eight bytes is the XOR of those of its four pairs, each among zeros."""
    pairs = values.astype("<u8", copy=False).view("<u2").reshape(-1, 4).T
    first, second, third, fourth = map(np.take, _tables(), pairs)
    found: Array = first ^ second ^ third ^ fourth
    return found


@cache
def _tables() -> list[Array]:
    single = np.array(
        [[crc_hqx(bytes([byte]) + bytes(7 - at), 0) for byte in range(256)] for at in range(8)], np.uint16
    )
    return [(single[at] ^ single[at + 1, :, None]).ravel() for at in range(0, 8, 2)]
