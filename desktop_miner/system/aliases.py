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


def differ_in_case(one: str, other: str) -> bool:
    """Whether these are names in one folder that differ in case, and in nothing else."""
    first, second = (unicodedata.normalize("NFC", path) for path in (one, other))
    same_folder = os.path.dirname(one) == os.path.dirname(other)
    return same_folder and first != second and first.upper().casefold() == second.upper().casefold()


def is_other_case(path: str, other: str) -> bool:
    """Whether `other` is taken only by `path` itself, on a drive that ignores case."""
    return differ_in_case(path, other) and os.path.lexists(other) and is_one_entry(path, other)


def is_listed(path: str) -> bool:
    """Whether its folder lists the name in this case."""
    folder, name = os.path.split(path)
    return unicodedata.normalize("NFC", name) in {unicodedata.normalize("NFC", one) for one in _names_in(folder)}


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
