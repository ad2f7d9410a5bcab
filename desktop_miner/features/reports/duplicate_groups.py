"""A group of duplicates as it stands on the disk now: which copy to keep, and what the others waste."""

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from desktop_miner.engine.settings import Settings
from desktop_miner.engine.store.catalog import FileSummary
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.system import aliases
from desktop_miner.system.files import is_placeholder
from desktop_miner.values.reports import Copy, Duplicates

# How file managers and browsers name a second copy.
_COPY_NAME = re.compile(r"\bcop(?:y|ie|ia)\b|\bkopie\b|\(\d+\)|\.(?:bak|old|orig)$|~$", re.IGNORECASE)


class DiskFile(NamedTuple):
    file: FileSummary
    standing: Literal["here", "backup", "offline", "online-only"]
    inode: object
    """Equal for the hard links of one file."""
    links: int = 1
    rank: int = 0
    """Its folder's `Destinations.rank`: the lower, the better filed."""
    managed: bool = False
    """An app or a source tree needs it where it is."""


def backups(settings: Settings) -> tuple[str, ...]:
    """What the paths of the files in backup folders start with."""
    return tuple(os.path.join(root.path, "") for root in settings.folders if root.backup)


class DiskCheck:
    def __init__(self, settings: Settings, offline: Sequence[str], assess: Callable[[str], tuple[int, bool]]) -> None:
        """`assess` gives a folder's `DiskFile.rank` and `DiskFile.managed`."""
        self._assess = cache(assess)
        self._backups, self._offline = backups(settings), tuple(os.path.join(folder, "") for folder in offline)

    def is_offline(self, path: str) -> bool:
        return path.startswith(self._offline)

    def look(self, files: list[FileSummary], still_holds: Callable[[FileSummary], bool]) -> list[DiskFile]:
        """Look at the files on the disk. Those gone or changed since indexing are dropped, as are second spellings."""
        spellings: dict[str, list[DiskFile]] = {}
        for seen in filter(None, (self._look(file, still_holds) for file in files)):
            spellings.setdefault(aliases.loose_key(seen.file.path), []).append(seen)
        return [seen for alike in spellings.values() for seen in _without_aliases(alike)]

    def _look(self, file: FileSummary, still_holds: Callable[[FileSummary], bool]) -> DiskFile | None:
        if self.is_offline(file.path):
            return DiskFile(file, "offline", file.id)
        try:
            status = os.lstat(file.path)
        except OSError:
            return DiskFile(file, "online-only", file.id) if file.placeholder else None
        if is_placeholder(status):
            return DiskFile(file, "online-only", file.id)
        if not stat.S_ISREG(status.st_mode):
            return None
        if (stamp := stamp_of(status)).size_and_time != file.stamp.size_and_time:
            if stamp.size != file.stamp.size or not still_holds(file):
                return None
            file = file._replace(stamp=stamp)
        standing: Literal["here", "backup"] = "backup" if file.path.startswith(self._backups) else "here"
        inode = (status.st_dev, status.st_ino) if status.st_ino else file.id
        return DiskFile(file, standing, inode, status.st_nlink, *self._assess(os.path.dirname(file.path)))


def _without_aliases(alike: list[DiskFile]) -> list[DiskFile]:
    if len(alike) == 1:
        return alike
    distinct: list[DiskFile] = []
    for one in sorted(alike, key=lambda one: not aliases.is_spelt_as_listed(one.file.path)):
        if not any(aliases.is_one_entry(one.file.path, other.file.path) for other in distinct):
            distinct.append(one)
    return distinct


def describe(
    seen: list[DiskFile],
    similarity: Callable[[int, int], float] | None = None,
    replaces: Callable[[FileSummary, FileSummary], bool] = lambda kept, other: True,
    quality: Callable[[FileSummary], tuple[int, ...]] = lambda file: (),
    pixels: Mapping[int, tuple[int, int]] | None = None,
) -> Duplicates | None:
    """None if there is only one file, by any name.

    For a group of versions, `similarity` compares two text hashes. For one of pictures, the highest `quality` stays,
    and `pixels` has their sizes by file id.
    """
    if len({one.inode for one in seen}) < 2:
        return None
    names = Counter(one.inode for one in seen if one.standing == "here")
    # A file with a hard link outside the group, or in a backup, stays on the disk whatever is trashed.
    lasting = {one.inode for one in seen if one.links > names[one.inode] or one.managed}
    # Copies of one version are equally new, so that the filed one comes first.
    newest = {one.file.text_hash: one.file.stamp.mtime for one in sorted(seen, key=lambda one: one.file.stamp.mtime)}

    def keep_order(one: DiskFile) -> tuple[object, ...]:
        path = one.file.path
        marked = bool(_COPY_NAME.search(path, path.rfind(os.sep) + 1))
        age = -newest[one.file.text_hash] if similarity else 0
        return (
            one.standing != "here",
            age,
            [-value for value in quality(one.file)],
            one.rank,
            one.inode not in lasting,
            marked,
            one.file.stamp.mtime,
            len(path),
            path,
        )

    seen = sorted(seen, key=keep_order)
    first = seen[0]
    spare = {
        one.inode: one.file.stamp.size
        for one in seen
        if one.standing == "here"
        and one.inode != first.inode
        and one.inode not in lasting
        and one.rank >= first.rank
        and replaces(first.file, one.file)
    }
    copies = [
        Copy(
            *(file.path, file.kind, file.stamp.size, file.stamp.mtime / 1e6, standing, links > 1, inode in spare),
            similarity(first.file.text_hash, file.text_hash) if similarity else 1.0,
            pixels[file.id] if pixels else None,
        )
        for file, standing, inode, links, *_ in seen
    ]
    return Duplicates(copies, similarity is None and pixels is None, sum(spare.values()))
