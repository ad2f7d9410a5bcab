"""When a file was created. With its inode, this tells a file from a later one that got the same inode."""

import ctypes
import os
import struct
import sys
from collections.abc import Callable
from functools import cache

_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _STATX_BTIME = -100, 0x100, 0x800
_STATX_SIZE, _BTIME_OFFSET = 256, 80


def birth_time(path: str) -> int | None:
    """In microseconds. None if the file is missing, or its file system does not keep the time."""
    if sys.platform == "linux":
        statx, result = _statx(), ctypes.create_string_buffer(_STATX_SIZE)
        if not statx or statx(_AT_FDCWD, os.fsencode(path), _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, result):
            return None
        seconds, nanoseconds = struct.unpack_from("qI", result, _BTIME_OFFSET)
        known = struct.unpack_from("I", result)[0] & _STATX_BTIME and seconds
        return seconds * 1_000_000 + nanoseconds // 1000 if known else None
    try:
        status = os.lstat(path)
    except OSError:
        return None
    # Before Python 3.12, Windows gives the time of creation as st_ctime.
    return int(getattr(status, "st_birthtime", status.st_ctime) * 1e6) or None


@cache
def _statx() -> Callable[..., int] | None:
    return getattr(ctypes.CDLL(None), "statx", None)
