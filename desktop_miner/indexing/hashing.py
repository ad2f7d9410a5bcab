"""Telling by its bytes whether a file is the one that was read."""

from io import BytesIO
from typing import BinaryIO

import xxhash

from desktop_miner.system.files import open_to_read

_PIECE = 1 << 20
_PROBE = 1 << 16
_PROBES = 1024


def whole(stream: BinaryIO, size: int | None = None) -> bytes:
    """The hash of the first `size` bytes, or of all. The stream stays where it was."""
    if isinstance(stream, BytesIO):
        return xxhash.xxh3_128_digest(stream.getvalue()[:size])
    hasher, place = xxhash.xxh3_128(), stream.tell()
    stream.seek(0)
    while piece := stream.read(_PIECE if size is None else min(_PIECE, size - stream.tell())):
        hasher.update(piece)
    stream.seek(place)
    return hasher.digest()


def of_path(path: str) -> bytes | None:
    try:
        with open(open_to_read(path), "rb") as stream:
            return whole(stream)
    except OSError:
        return None


def mailbox_key(stream: BinaryIO) -> bytes:
    """Stays the same as mail is added."""
    return whole(stream, 4096)


def seal(stream: BinaryIO, end: int) -> bytes:
    """Stays the same while the bytes before `end` do.

    Past 64 MB it is a sample. That still sees a message removed or resized, since all after it shifts.
    """
    if end <= _PROBE * _PROBES:
        return whole(stream, end)
    hasher, place = xxhash.xxh3_128(), stream.tell()
    for number in range(_PROBES + 1):
        stream.seek((end - 4096) * number // _PROBES)
        hasher.update(stream.read(4096))
    stream.seek(place)
    return hasher.digest()
