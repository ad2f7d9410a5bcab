"""`library.actions`: changing files, with undo. One process does so at a time, and the index is updated at once."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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
from desktop_miner.features.actions.mover import Mover, Verify, Writers
from desktop_miner.features.actions.planning import UNFINISHED, Listing, Planner, require_name, why_left
from desktop_miner.features.actions.selection import Chosen, Document, indexed_path, place_of, sort_out, tally
from desktop_miner.features.actions.transfer import RefusedError, fingerprint, is_twin
from desktop_miner.model import Place, Progress, Report, as_list
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.values.filing import Batch, Exported, Left, Move, Plan, Tally

__all__ = [
    "UNFINISHED",
    "Document",
    "place_of",
    "Listing",
    "RefusedError",
    "fingerprint",
    "indexed_path",
    "is_twin",
    "require_name",
    "why_left",
]

Pairs = Iterable[tuple[str | Path, str | Path]]

_MANY_TO_READ = 20


class Actions:
    """Each action is one batch that can be undone, and never overwrites: a taken name gets a number.

    A document is a path, or the `Place` of a hit. A `Place` whose file has changed since it was indexed is not moved,
    renamed or trashed. `progress` may raise to stop; what was done by then can be undone.
    """

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def move(self, documents: Iterable[Document], to: str | Path, *, progress: Report | None = None) -> Plan:
        """Move files and folders, with their sidecars, into a folder that is made if need be."""
        with self._space.apart() as space:
            chosen = sort_out(space, as_list(documents), changing=True)
            return _carry_out(space, plan_moves(space, dict.fromkeys(chosen.paths, _folder(to)), {}), chosen, progress)

    def copy(self, documents: Iterable[Document], to: str | Path, *, progress: Report | None = None) -> Plan:
        """Like `move`. A message, attachment or archive entry is saved as a file of its own."""
        from desktop_miner.features.actions.exports import Members

        with self._space.apart() as space, Members(space) as members:
            chosen, folder = sort_out(space, as_list(documents)), _folder(to)
            planner = _planner(space, [*chosen.paths, folder], copying=True)
            plan = planner.plan(dict.fromkeys(chosen.paths, folder), {})
            writers = members.plan_saving(
                plan, chosen.members, partial(planner.reserve, folder), progress or no_progress
            )
            return _carry_out(space, plan, chosen, progress, writers)

    def rename(self, document: Document, name: str, *, progress: Report | None = None) -> Plan:
        """`name` is the whole new name, with its extension. Sidecars are renamed to match."""
        require_name(name)
        with self._space.apart() as space:
            chosen = sort_out(space, [document], changing=True)
            folders = {path: os.path.dirname(path) for path in chosen.paths}
            plan = _planner(space, folders).plan(folders, {}, new_names=dict.fromkeys(folders, name))
            return _carry_out(space, plan, chosen, progress)

    def trash(self, documents: Iterable[Document], *, progress: Report | None = None) -> Plan:
        """Send exactly these to the system's trash. Their sidecars and identical copies stay."""
        with self._space.apart() as space:
            chosen = sort_out(space, as_list(documents), changing=True)
            return _carry_out(space, _planner(space, chosen.paths).plan_trash(chosen.paths), chosen, progress)

    def export(self, documents: Iterable[Document], to: str | Path, *, progress: Report | None = None) -> Exported:
        """A `.zip` holds the documents; a `.csv` lists them with their facts."""
        from desktop_miner.features.actions.exports import export_of

        folder, name = os.path.split(indexed_path(to))
        require_name(name)
        with self._space.apart() as space:
            export = export_of(space, as_list(documents), name, progress or no_progress)
            path = _planner(space, [folder]).reserve(_folder(folder), name)
            plan = Plan([Move(path, path, action="export")])
            done = apply_plan(space, plan, no_progress, writers={path: export.write})
        if not done.moves:
            raise MinerError(f"{path} was not written. {done.left[0].reason}")
        return Exported(done.moves[0].target, export.files, export.left, done.batch)

    def tally(self, documents: Iterable[Document]) -> Tally:
        """How many they are and, as far as they are indexed, their size and the sums of their totals."""
        return tally(self._space, {one if isinstance(one, Place) else place_of(one) for one in as_list(documents)})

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
        only = set(map(indexed_path, as_list(paths)))
        with self._space.apart() as space:
            journal = Journal(space.user.database)
            with _mover(space, progress or no_progress) as mover:
                if batch is None:
                    batch = _last_batch_with(journal, only) if only else journal.last_by_user()
                if batch is None:
                    return Plan()
                if not journal.entries(batch):
                    return _undo_tags(space, batch, only)
                done = mover.undo(batch, only)
            if done.moves:
                # The tags that a filing rule gave the files as it moved them.
                space.user.tags.undo(batch, {move.target for move in done.moves})
            files = [move for move in done.moves if move.kind == "move" and not move.companion_of]
            # Undoing a whole batch of one's own is a change of mind, and no verdict on each file's folder.
            if only or len(files) == 1 or journal.is_automatic(batch):
                _note_corrections(space, ((move.target, os.path.dirname(move.source)) for move in files))
        return done

    def undo_recent(self, since: float, progress: Report | None = None) -> Plan:
        """Undo the user's last batch, unless it is older than `since`, in seconds since 1970."""
        with self._space.lock:
            batch = Journal(self._space.user.database).last_by_user(since)
        return Plan() if batch is None else self.undo(batch, (), progress)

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


def plan_moves(
    space: Workspace,
    pairs: Mapping[str, str],
    copies: Mapping[str, str],
    confidences: Mapping[str, float] | None = None,
    new_names: Mapping[str, str] | None = None,
) -> Plan:
    """See `Planner.plan`. All paths must be spelt as in the index."""
    planned = _planner(space, [*pairs, *pairs.values()]).plan(pairs, copies, confidences, new_names)
    _remember_drives(space, planned)
    return planned


def apply_plan(
    space: Workspace,
    plan: Plan,
    report: Report,
    automatic: bool = False,
    verify: Verify | None = None,
    writers: Writers | None = None,
) -> Plan:
    """Carry out a plan as one batch of the journal. `automatic` marks a batch that the user did not ask for."""
    with _mover(space, report) as mover:
        _remember_drives(space, plan)
        return mover.apply(plan, automatic, verify, writers)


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


def _planner(space: Workspace, paths: Iterable[str], copying: bool = False) -> Planner:
    """For a plan that involves these paths."""
    settings, home = space.settings.load(), str(space.home.path)
    if any(is_inside(path, home) for path in paths):
        raise MinerError(f"{home} is Desktop Miner's own folder. Nothing can be moved into it or out of it.")
    fixed = [home, *(root.path for root in settings.folders), *(inbox.path for inbox in settings.inboxes)]
    return Planner(fixed, copying)


def _folder(path: str | Path) -> str:
    folder = absolute(path)
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise MinerError(f"{folder} is not a folder.")
    return folder


def _carry_out(
    space: Workspace, plan: Plan, chosen: Chosen, progress: Report | None, writers: Writers | None = None
) -> Plan:
    if chosen.changed:
        catch_up(space, chosen.changed, no_progress)
    return apply_plan(space, replace(plan, left=chosen.left + plan.left), progress or no_progress, writers=writers)


def _undo_tags(space: Workspace, batch: int, only: Collection[str]) -> Plan:
    done, left = space.user.tags.undo(batch, only)
    if not done and not left:
        raise MinerError(f"Batch {batch} has {'no such file' if only else 'nothing'} to undo.")
    for old, new in {(step.old, step.new) for step in done if step.kind == "tag"}:
        # A renamed tag. Searches and rules go back with its last document.
        if old and new and new not in space.user.tags.names():
            from desktop_miner.features.search.api import follow_tag

            follow_tag(space, new, old)
    # For a file with both, the tag is named.
    kinds = {step.place.path: step.kind for step in sorted(done, key=lambda step: step.kind)}
    stayed = [Left(step.place.path, "Its note has changed again since. Undo that first.") for step in left]
    return Plan([Move(path, path, action=kind) for path, kind in kinds.items()], stayed, batch)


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
    finished = False

    def report_reading(now: Progress) -> None:
        """Copies and files back from the trash have to be read, which can take long. After a stop, it would raise."""
        if finished and now.phase == "reading" and now.total >= _MANY_TO_READ:
            report(now)

    try:
        with filelock.FileLock(space.home.path / "moves.lock", blocking=wait):
            mover.recover()
            try:
                yield mover
                finished = True
            finally:
                # A scan would have to guess the files' new paths, and does not see a move out of the library.
                space.user.identities.trash(mover.trashed)
                space.user.identities.relocate(mover.relocated)
                space.user.identities.restore(mover.restored)
    finally:
        try:
            if mover.touched:
                # A failure to index must not fail the moves. The next scan finds the files.
                with suppress(MinerError):
                    catch_up(space, mover.touched, report_reading)
        finally:
            _tag_moved(space, mover.applied)


def _tag_moved(space: Workspace, done: Plan) -> None:
    """Give the files that have moved the tags of their rules, in the same batch, so that undo takes both back."""
    for tags in {move.tags for move in done.moves if move.tags}:
        from desktop_miner.features.tags.api import tag_files

        tag_files(space, (move.target for move in done.moves if move.tags == tags), tags, done.batch)


def _keep_excluded(space: Workspace, origin: str, goal: str) -> None:
    """Exclude an excluded file's new path before it moves, or a watcher could index it. Old lines stay, for undo."""
    lines = lines_after_move(space.settings.load(), origin, goal)
    if lines and not os.path.lexists(goal):
        space.settings.update(lambda now: replace(now, exclusions=tuple(dict.fromkeys((*now.exclusions, *lines)))))


def _note_corrections(space: Workspace, corrections: Iterable[tuple[str, str]]) -> None:
    found = [(path, folder) for path, folder in corrections if os.path.isfile(path)]
    Journal(space.user.database).note_corrections(found)
