"""Whether a path's drive is away. A file put under a bare mount point vanishes when the drive returns."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import DamagedIndexError
from desktop_miner.system import drives, files


class Presence:
    """Looks at the disk at each question, since a drive may leave at any time.

    The home's file `drives` lists the mount points that moves have used, by digest, so that it gives away no name.
    """

    def __init__(self, space: Workspace) -> None:
        self._record, self._mounts = space.home.path / "drives", set(files.mounts())
        self._roots = {root.path for root in space.settings.load().folders}
        with suppress(DamagedIndexError), space.reading() as index:
            self._mounts |= index.catalog.mounts()
        self._used: set[str] = set()
        with suppress(OSError):
            self._used = set(self._record.read_text("ascii", "replace").split())
        self._requirements = cache(self._find_requirements)

    def remember(self, paths: Iterable[str]) -> None:
        """Note the drives that these paths are on, for a later move or undo."""
        new = set(map(_digest, drives.points_above(map(os.path.dirname, paths)))) - self._used
        if new:
            self._used |= new
            with suppress(OSError):
                files.write_atomically(self._record, "\n".join(sorted(self._used)).encode())

    def is_offline(self, path: str) -> bool:
        roots, mounts, used = self._requirements(os.path.dirname(path))
        return (
            not all(map(os.path.isdir, roots))
            or not all(map(drives.is_mounted, mounts))
            # A former mount point that holds files has become an ordinary folder.
            or any(not drives.is_mounted(point) and drives.is_bare(point) for point in used)
        )

    def _find_requirements(self, folder: str) -> tuple[set[str], set[str], set[str]]:
        """Among the folder and its parents: the added folders, the known mount points, and those used before."""
        above = {folder, *map(str, Path(folder).parents)}
        return above & self._roots, above & self._mounts, {step for step in above if _digest(step) in self._used}


def _digest(point: str) -> str:
    return sha256(os.fsencode(point)).hexdigest()
