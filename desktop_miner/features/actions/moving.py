"""Moves, joined to the index: one mover at a time, and search follows at once."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import filelock

from desktop_miner.engine.drives import presence_of
from desktop_miner.engine.indexing.exclusions import lines_after_move
from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.actions.mover import Mover, Verify
from desktop_miner.features.actions.planning import Planner
from desktop_miner.model import Progress
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.values.filing import Batch, Plan

Report = Callable[[Progress], None]


def quiet(progress: Progress) -> None:
    """For work that nobody watches."""


def located(path: str | Path) -> str:
    """As the index names it. A link itself is not followed, or its target would move."""
    folder, name = os.path.split(os.path.abspath(os.path.expanduser(path)))
    return os.path.join(absolute(folder), name)


def plan(
    space: Workspace,
    pairs: Mapping[str, str],
    copies: Mapping[str, str] | None = None,
    confidences: Mapping[str, float] | None = None,
) -> Plan:
    settings, home = space.settings.load(), str(space.home.path)
    if any(is_inside(path, home) for pair in pairs.items() for path in pair):
        raise MinerError(f"{home} is Desktop Miner's own folder. Nothing can be moved into it or out of it.")
    fixed = [home, *(root.path for root in settings.folders), *(inbox.path for inbox in settings.inboxes)]
    planned = Planner(fixed).plan(pairs, copies or {}, confidences)
    _remember_drives(space, planned)
    return planned


def apply(
    space: Workspace,
    plan: Plan,
    report: Report,
    suggested: Mapping[str, str] | None = None,
    automatic: bool = False,
    verify: Verify | None = None,
) -> Plan:
    with _mover(space, report) as mover:
        _remember_drives(space, plan)
        done = mover.apply(plan, automatic, verify)
        _move_identities(space, done)
    offered = suggested or {}
    _note_corrections(
        space,
        (
            (move.target, offered[move.source])
            for move in done.moves
            if move.source in offered and not move.trash and not is_inside(move.target, offered[move.source])
        ),
    )
    return done


def undo(space: Workspace, batch: int | None, only: Collection[str], report: Report) -> Plan:
    journal = Journal(space.user.database)
    with _mover(space, report) as mover:
        if batch is None and only:
            moved = (
                one
                for one in journal.batches()
                for move in one.moves
                if not move.undone and (move.source if move.trash else move.target) in only
            )
            batch = next((one.batch for one in moved), None)
            if batch is None:
                raise MinerError(f"No batch has moved a file to {min(only)}.")
        batch = journal.last_by_user() if batch is None else batch
        if batch is None:
            return Plan()
        done = mover.undo(batch, only)
        _move_identities(space, done)
    files = [move for move in done.moves if not move.trash and not move.companion_of]
    # Who takes back a large batch of their own has changed their mind, and not judged each file.
    if only or len(files) == 1 or journal.is_automatic(batch):
        _note_corrections(space, ((move.target, os.path.dirname(move.source)) for move in files))
    return done


def history(space: Workspace, limit: int | None) -> list[Batch]:
    recover(space)
    return Journal(space.user.database).batches(limit)


def erase(space: Workspace) -> None:
    with _mover(space, quiet):
        Journal(space.user.database).erase()


def recover(space: Workspace) -> None:
    """Settle what a crash left half done. Moves that another process is making now are left to it."""
    if Journal(space.user.database).open_entries():
        with suppress(filelock.Timeout), _mover(space, quiet, wait=False):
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


def _remember_drives(space: Workspace, plan: Plan) -> None:
    if plan.moves:
        space.home.create()
        presence_of(space).remember(path for move in plan.moves for path in (move.source, move.target))


@contextmanager
def _mover(space: Workspace, report: Report, wait: bool = True) -> Iterator[Mover]:
    space.home.create()
    mover = Mover(Journal(space.user.database), presence_of(space).is_offline, report, partial(_keep_excluded, space))
    try:
        with filelock.FileLock(space.home.path / "moves.lock", blocking=wait):
            mover.recover()
            yield mover
    finally:
        if mover.touched:
            # The files have moved whatever the index says, and its next scan will see that.
            with suppress(MinerError):
                catch_up(space, mover.touched, quiet)


def _keep_excluded(space: Workspace, origin: str, goal: str) -> None:
    """Before the move, or a watcher could be quicker. The old lines stay, for an undo."""
    lines = lines_after_move(space.settings.load(), origin, goal)
    if lines and not os.path.lexists(goal):
        space.settings.update(lambda now: replace(now, exclusions=tuple(dict.fromkeys((*now.exclusions, *lines)))))


def _move_identities(space: Workspace, done: Plan) -> None:
    """A scan would have to guess, and does not see a move out of the library."""
    space.user.identities.relocate((move.source, move.target) for move in done.moves if not move.trash)


def _note_corrections(space: Workspace, corrections: Iterable[tuple[str, str]]) -> None:
    found = [(path, folder) for path, folder in corrections if os.path.isfile(path)]
    Journal(space.user.database).note_corrections(found)
