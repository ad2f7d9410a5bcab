"""`library.filing`"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from desktop_miner.model import Progress
from desktop_miner.service.workspace import Workspace
from desktop_miner.system.files import absolute
from desktop_miner.values.filing import Batch, Plan

Watching = Callable[[Progress], None] | None
Pairs = Iterable[tuple[str | Path, str | Path]]


class Filing:
    """Where files belong, and moves that can be undone. `progress` may raise to stop; what has moved can be undone."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def plan(self, pairs: Pairs, trash: Pairs = ()) -> Plan:
        """What would happen if each file went to its folder. `trash` pairs a copy with the identical file that stays."""
        from desktop_miner.service import moving

        return moving.plan(
            self._space,
            {moving.located(source): absolute(folder) for source, folder in pairs},
            {moving.located(copy): absolute(kept) for copy, kept in trash},
        )

    def apply(self, plan: Plan, progress: Watching = None, suggested: Mapping[str, str] | None = None) -> Plan:
        """Returns what moved, and what was left. A file that goes elsewhere than was `suggested` is a correction."""
        from desktop_miner.service import moving

        with self._space.apart() as space:
            return moving.apply(space, plan, progress or moving.quiet, suggested)

    def undo(self, batch: int | None = None, paths: Iterable[str | Path] = (), progress: Watching = None) -> Plan:
        """Put a batch back, by default the last that the user applied; or only these files of it."""
        from desktop_miner.service import moving

        with self._space.apart() as space:
            return moving.undo(space, batch, set(map(moving.located, paths)), progress or moving.quiet)

    def history(self, limit: int | None = None) -> list[Batch]:
        """Newest first."""
        from desktop_miner.service import moving

        with self._space.apart() as space:
            return moving.history(space, limit)
