"""Going through folders, however deep they are and however long their paths."""

import os
import sys
from collections.abc import Iterator

_WINDOWS_SHORT_PATH = 248  # The limit for folders; that for files is 260.
_LONG_PREFIX = "\\\\?\\"


def is_network_path(path: str) -> bool:
    """A Windows share. Resolving a path turns a mapped drive letter into this form, which no list of drives has."""
    return path.startswith("\\\\")


def long_form(path: str) -> str:
    """Windows finds a long path only with a prefix."""
    if sys.platform != "win32" or len(path) < _WINDOWS_SHORT_PATH or path.startswith(_LONG_PREFIX):
        return path
    return _LONG_PREFIX + ("UNC" + path[1:] if is_network_path(path) else path)


def names_in(folder: str) -> tuple[list[str], list[str]]:
    """The names of all its entries, and of its subfolders that are not links. Both empty if it cannot be listed."""
    try:
        with os.scandir(long_form(folder)) as listing:
            entries = list(listing)
        return [one.name for one in entries], [one.name for one in entries if one.is_dir(follow_symlinks=False)]
    except OSError:
        return [], []


def files_below(top: str) -> Iterator[str]:
    """Everything but folders, in the order of their names. os.walk() fails on deep trees before Python 3.12."""
    waiting = [top]
    while waiting:
        names, subfolders = names_in(folder := waiting.pop())
        yield from (os.path.join(folder, name) for name in sorted(set(names) - set(subfolders)))
        waiting += [os.path.join(folder, name) for name in sorted(subfolders, reverse=True)]
