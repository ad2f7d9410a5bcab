"""`library.reports`"""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import QueryError
from desktop_miner.model import Progress
from desktop_miner.system.files import absolute
from desktop_miner.values.reports import LEAST_SIMILARITY, USUAL_SIMILARITY, Duplicates, Selection, Stats, Trashed

_EVERYTHING = Selection()


class Reports:
    """A `Selection` limits a report to a folder, a search or given files. `progress` may raise to stop."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def stats(self, selection: Selection = _EVERYTHING, *, limit: int = 20) -> Stats:
        """What the files are and where the space went. `limit` is how many of the largest and oldest are listed."""
        from desktop_miner.features.reports import selection as reports

        if limit < 0:
            raise QueryError("The limit cannot be negative.")
        return reports.stats(self._space, selection, limit)

    def duplicates(
        self,
        selection: Selection = _EVERYTHING,
        *,
        near: bool = False,
        similarity: float = USUAL_SIMILARITY,
        progress: Callable[[Progress], object] | None = None,
    ) -> list[Duplicates]:
        """Groups of identical files, the most wasteful first. `near` also groups versions of one document."""
        from desktop_miner.features.reports import duplicates

        if not LEAST_SIMILARITY <= similarity <= 1:
            raise QueryError(f"The similarity must be from {LEAST_SIMILARITY} to 1.")
        with self._space.apart() as space:
            return duplicates.find(space, selection, similarity if near else None, progress or (lambda _: None))

    def trash(
        self,
        paths: Iterable[str | Path],
        groups: Sequence[Duplicates],
        *,
        progress: Callable[[Progress], object] | None = None,
    ) -> Trashed:
        """Send these copies to the trash, each only if another of its group in `groups` stays and is still the same."""
        from desktop_miner.features.reports import duplicates

        # The last part is not resolved: naming a link must never trash the file that it points to.
        split = (os.path.split(os.path.expanduser(path)) for path in paths)
        whole = [os.path.join(absolute(folder), name) for folder, name in split]
        with self._space.apart() as space:
            return duplicates.trash(space, whole, groups, progress or (lambda _: None))
