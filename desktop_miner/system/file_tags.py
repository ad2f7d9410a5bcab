"""The tags that a file manager has put on a file: Finder's on macOS, and `user.xdg.tags` on Linux."""

import ctypes
import errno
import os
import sys
from collections.abc import Callable
from functools import cache

HAS_FILE_TAGS = sys.platform in ("linux", "darwin")

_FINDER = b"com.apple.metadata:_kMDItemUserTags"
_NO_FOLLOW = 1
_LARGEST = 1 << 16
_NONE = (errno.ENOTSUP, getattr(errno, "ENOATTR", errno.ENODATA))


def file_tags(path: str) -> str | None:
    """The tags with commas between them. None if the file cannot be asked just now. Its content is not read."""
    try:
        if sys.platform == "linux":
            return os.fsdecode(os.getxattr(path, "user.xdg.tags", follow_symlinks=False))
        return finder_tags(_finder_attribute(path)) if sys.platform == "darwin" else ""
    except OSError as error:
        return "" if error.errno in _NONE else None


def finder_tags(attribute: bytes) -> str:
    """Finder keeps a property list of names, each perhaps with a colour's number on a second line."""
    import plistlib

    try:
        return ",".join(name.partition("\n")[0] for name in plistlib.loads(attribute, fmt=plistlib.FMT_BINARY))
    except (ValueError, TypeError, AttributeError, RecursionError):
        return ""


def _finder_attribute(path: str) -> bytes:
    value = ctypes.create_string_buffer(_LARGEST)
    length = _getxattr()(os.fsencode(path), _FINDER, value, ctypes.c_size_t(_LARGEST), 0, _NO_FOLLOW)
    if length < 0:
        raise OSError(ctypes.get_errno(), "getxattr")
    return value.raw[:length]


@cache
def _getxattr() -> Callable[..., int]:
    """Python has no `os.getxattr` on macOS."""
    return ctypes.CDLL(None, use_errno=True).getxattr
