"""Whether a path's drive is away. A file put under a bare mount point vanishes when the drive returns."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from desktop_miner.system import drives, files


class Presence:
    """Looks at the disk at each question, since a drive may leave at any time.

    `roots` are the indexed folders and `mounts` the mount points that the index knows. The file `record` lists
    those that moves have used, by digest, so that it gives away no name.
    """

    def __init__(self, record: Path, roots: Iterable[str], mounts: Iterable[str]) -> None:
        self._record, self._roots, self._mounts = record, set(roots), {*mounts, *files.mounts()}
        self._used: set[str] = set()
        with suppress(OSError):
            self._used = set(record.read_text("ascii", "replace").split())
        self._needs = cache(self._find_needs)

    def remember(self, paths: Iterable[str]) -> None:
        """Note the drives that these paths are on, for a later move or undo."""
        new = set(map(_digest, drives.points_above(map(os.path.dirname, paths)))) - self._used
        if new:
            self._used |= new
            with suppress(OSError):
                files.write_atomically(self._record, "\n".join(sorted(self._used)).encode())

    def is_offline(self, path: str) -> bool:
        roots, mounts, used = self._needs(os.path.dirname(path))
        return (
            not all(map(os.path.isdir, roots))
            or not all(map(drives.is_mounted, mounts))
            # A former mount point that holds files has become an ordinary folder.
            or any(not drives.is_mounted(point) and drives.is_bare(point) for point in used)
        )

    def _find_needs(self, folder: str) -> tuple[set[str], set[str], set[str]]:
        above = {folder, *map(str, Path(folder).parents)}
        return above & self._roots, above & self._mounts, {step for step in above if _digest(step) in self._used}


def _digest(point: str) -> str:
    return sha256(os.fsencode(point)).hexdigest()
