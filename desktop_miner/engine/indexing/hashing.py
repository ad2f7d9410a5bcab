"""Content hashes, which tell whether a file is still the one that was read."""

from io import BytesIO
from typing import BinaryIO

import xxhash

from desktop_miner.system.files import open_to_read

_PIECE = 1 << 20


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
    """The hash of a mailbox's start, which stays the same as mail is added."""
    return whole(stream, 4096)


def prefix_hash(stream: BinaryIO, end: int, start: int = 0, before: bytes | None = None) -> bytes:
    """A hash of the bytes before `end`. Given the one up to `start` as `before`, it reads only from there.

    It is the XOR of the hashes of numbered pieces, so the last piece can be taken out again and replaced.
    """
    place, first = stream.tell(), start // _PIECE if before else 0

    def pieces(stop: int) -> int:
        total = 0
        stream.seek(first * _PIECE)
        for offset in range(first * _PIECE, stop, _PIECE):
            total ^= xxhash.xxh3_128_intdigest(stream.read(min(_PIECE, stop - offset)), seed=offset)
        return total

    value = pieces(end) ^ (int.from_bytes(before) ^ pieces(start) if before else 0)
    stream.seek(place)
    return value.to_bytes(16)
