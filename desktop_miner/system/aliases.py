"""Whether two paths lead to one directory entry, without relying on inodes.

exFAT through FUSE, and some shares, give each spelling of a name its own inode. Only a folder's listing is reliable.
"""

import os
import unicodedata
from pathlib import Path


def loose_key(path: str) -> str:
    """Equal for all spellings that some file system takes for one name: case, accents' encoding, trailing dots."""
    parts = unicodedata.normalize("NFC", path.upper().casefold()).split(os.sep)
    return os.sep.join(part.rstrip(". ") for part in parts)


def is_one_entry(one: str, other: str) -> bool:
    """True also where that cannot be ruled out. Hard links are separate entries."""
    one, other = os.path.realpath(one), os.path.realpath(other)
    if loose_key(one) != loose_key(other):
        return False
    folder = ""
    for first, second in zip(Path(one).parts, Path(other).parts, strict=True):
        if first != second and {first, second} <= _names_in(folder):
            return False
        folder = os.path.join(folder, first)
    return True


def is_spelt_as_listed(path: str) -> bool:
    return all(step.name in _names_in(str(step.parent)) for step in (Path(path), *Path(path).parents[:-1]))


def outlived(kept: str, removed: str) -> bool:
    """Whether `kept` is still there now that `removed` is gone. The kernel may remember a spelling that is gone."""
    folder, name = os.path.split(kept)
    if loose_key(name) != loose_key(os.path.basename(removed)):
        return os.path.lexists(kept)
    names = _names_in(folder)
    return os.path.lexists(kept) and (name in names or loose_key(name) in map(loose_key, names))


def _names_in(folder: str) -> set[str]:
    try:
        return set(os.listdir(folder))
    except OSError:
        return set()
