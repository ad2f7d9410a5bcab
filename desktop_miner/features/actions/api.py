"""Planning, applying and undoing moves. One process moves files at a time, and the index is updated at once."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import filelock

from desktop_miner.engine.indexing.exclusions import lines_after_move
from desktop_miner.engine.presence import Presence
from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.actions.mover import Mover, Verify
from desktop_miner.features.actions.planning import UNFINISHED, Listing, Planner, why_left
from desktop_miner.features.actions.transfer import RefusedError, fingerprint, is_twin
from desktop_miner.model import Progress
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.values.filing import Batch, Plan

__all__ = ["UNFINISHED", "Listing", "RefusedError", "fingerprint", "is_twin", "why_left"]

Report = Callable[[Progress], None]
Pairs = Iterable[tuple[str | Path, str | Path]]


class Actions:
    """Moves that can be undone. `progress` may raise to stop; what has moved by then can be undone."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def plan(self, pairs: Pairs, trash: Pairs = ()) -> Plan:
        """What would happen if each file went to its folder. `trash` pairs a copy with the identical file to keep."""
        folders = {indexed_path(source): absolute(folder) for source, folder in pairs}
        return plan_moves(self._space, folders, {indexed_path(copy): absolute(kept) for copy, kept in trash})

    def apply(self, plan: Plan, progress: Report | None = None, suggested: Mapping[str, str] | None = None) -> Plan:
        """Returns what moved, and what was left. A file that goes elsewhere than was `suggested` is a correction."""
        with self._space.apart() as space:
            done, offered = apply_plan(space, plan, progress or no_progress), suggested or {}
            moves = (move for move in done.moves if move.source in offered and not move.trash)
            corrected = (move for move in moves if not is_inside(move.target, offered[move.source]))
            _note_corrections(space, ((move.target, offered[move.source]) for move in corrected))
        return done

    def undo(self, batch: int | None = None, paths: Iterable[str | Path] = (), progress: Report | None = None) -> Plan:
        """Put a batch back, by default the last that the user applied; or only these files of it."""
        only = set(map(indexed_path, paths))
        with self._space.apart() as space:
            journal = Journal(space.user.database)
            with _mover(space, progress or no_progress) as mover:
                if batch is None:
                    batch = _last_batch_with(journal, only) if only else journal.last_by_user()
                if batch is None:
                    return Plan()
                done = mover.undo(batch, only)
                _move_identities(space, done)
            files = [move for move in done.moves if not move.trash and not move.companion_of]
            # Undoing a whole batch of one's own is a change of mind, and no verdict on each file's folder.
            if only or len(files) == 1 or journal.is_automatic(batch):
                _note_corrections(space, ((move.target, os.path.dirname(move.source)) for move in files))
        return done

    def undo_batches(self, batches: Iterable[tuple[int, Sequence[str]]], progress: Report | None = None) -> Plan:
        """Undo several batches, newest first. Each comes with the files to put back, or with none for all of it."""
        done = [self.undo(batch, paths, progress) for batch, paths in sorted(batches, reverse=True)]
        return Plan([move for one in done for move in one.moves], [left for one in done for left in one.left])

    def history(self, limit: int | None = None) -> list[Batch]:
        """The batches of moves, newest first."""
        with self._space.apart() as space:
            recover(space)
            return Journal(space.user.database).batches(limit)

    def erase_history(self) -> None:
        """Forget all moves and corrections. They can then no longer be undone."""
        with self._space.apart() as space, _mover(space, no_progress):
            Journal(space.user.database).erase()

    def news(self) -> list[Batch]:
        """What auto-filing has moved since this was last called, in any process."""
        with self._space.lock:
            return Journal(self._space.user.database).take_news()


def no_progress(progress: Progress) -> None:
    """A progress callback that does nothing."""


def indexed_path(path: str | Path) -> str:
    """The path as the index spells it. A link in the last part is not followed, or the link's target would move."""
    folder, name = os.path.split(os.path.abspath(os.path.expanduser(path)))
    return os.path.join(absolute(folder), name)


def plan_moves(
    space: Workspace,
    pairs: Mapping[str, str],
    copies: Mapping[str, str],
    confidences: Mapping[str, float] | None = None,
) -> Plan:
    """See `Planner.plan`. All paths must be spelt as in the index."""
    settings, home = space.settings.load(), str(space.home.path)
    if any(is_inside(path, home) for pair in pairs.items() for path in pair):
        raise MinerError(f"{home} is Desktop Miner's own folder. Nothing can be moved into it or out of it.")
    fixed = [home, *(root.path for root in settings.folders), *(inbox.path for inbox in settings.inboxes)]
    planned = Planner(fixed).plan(pairs, copies, confidences)
    _remember_drives(space, planned)
    return planned


def apply_plan(
    space: Workspace, plan: Plan, report: Report, automatic: bool = False, verify: Verify | None = None
) -> Plan:
    """Carry out a plan as one batch of the journal. `automatic` marks a batch that the user did not ask for."""
    with _mover(space, report) as mover:
        _remember_drives(space, plan)
        done = mover.apply(plan, automatic, verify)
        _move_identities(space, done)
    return done


def recover(space: Workspace) -> None:
    """Finish or roll back the moves that a crash interrupted, unless another process is moving files now."""
    if Journal(space.user.database).open_entries():
        with suppress(filelock.Timeout), _mover(space, no_progress, wait=False):
            pass


def catch_up(space: Workspace, paths: Iterable[str], report: Report) -> None:
    """Bring the index up to date at these paths."""
    from desktop_miner.engine.indexing.indexer import Indexer

    indexer, paths = Indexer(space.index, space.settings, report), list(paths)
    try:
        # An inbox that we have emptied is not offline.
        emptied = [root for root in indexer.rules.roots if os.path.isdir(root)]
        indexer.scan([path for path in paths if indexer.rules.of(path)], emptied)
        while indexer.busy:
            indexer.step(0.1)
    finally:
        indexer.rest()
    space.index.snapshots.save()


def _last_batch_with(journal: Journal, paths: Collection[str]) -> int:
    for batch in journal.batches():
        if any(not move.undone and (move.source if move.trash else move.target) in paths for move in batch.moves):
            return batch.batch
    raise MinerError(f"No batch has moved a file to {min(paths)}.")


def _remember_drives(space: Workspace, plan: Plan) -> None:
    if plan.moves:
        space.home.create()
        Presence(space).remember(path for move in plan.moves for path in (move.source, move.target))


@contextmanager
def _mover(space: Workspace, report: Report, wait: bool = True) -> Iterator[Mover]:
    space.home.create()
    mover = Mover(Journal(space.user.database), Presence(space).is_offline, report, partial(_keep_excluded, space))
    try:
        with filelock.FileLock(space.home.path / "moves.lock", blocking=wait):
            mover.recover()
            yield mover
    finally:
        if mover.touched:
            # A failure to index must not fail the moves. The next scan finds the files.
            with suppress(MinerError):
                catch_up(space, mover.touched, no_progress)


def _keep_excluded(space: Workspace, origin: str, goal: str) -> None:
    """Exclude an excluded file's new path before it moves, or a watcher could index it. Old lines stay, for undo."""
    lines = lines_after_move(space.settings.load(), origin, goal)
    if lines and not os.path.lexists(goal):
        space.settings.update(lambda now: replace(now, exclusions=tuple(dict.fromkeys((*now.exclusions, *lines)))))


def _move_identities(space: Workspace, done: Plan) -> None:
    """Record the files' new paths. A scan would have to guess them, and does not see a move out of the library."""
    space.user.identities.relocate((move.source, move.target) for move in done.moves if not move.trash)


def _note_corrections(space: Workspace, corrections: Iterable[tuple[str, str]]) -> None:
    found = [(path, folder) for path, folder in corrections if os.path.isfile(path)]
    Journal(space.user.database).note_corrections(found)
