"""Carrying out a plan and undoing it. The journal is written first, so that a crash can be recovered from."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count

from desktop_miner.engine.store.user_filing import Entry, Journal
from desktop_miner.errors import MinerError
from desktop_miner.features.actions import transfer
from desktop_miner.features.actions.planning import numbered, why_left
from desktop_miner.features.actions.transfer import RefusedError
from desktop_miner.model import Progress
from desktop_miner.system import aliases, renaming, trash
from desktop_miner.values.filing import Left, Move, Plan

_MOVES_A_SAVE = 200
_OFFLINE = "The drive that it should go to is offline."
AWAY = "Its drive is offline."
_SAME_FILE = "It and its copy are one file, under two spellings of its name."

Verify = Callable[[str], str]
"""Given a file that is about to be trashed, names the file that stays for it, or raises RefusedError."""
Writers = Mapping[str, Callable[[str], None]]
"""By the planned target of an export, what writes its content to a given path."""


class Mover:
    """Only one may work on a journal at a time. `report` may raise to stop: what has moved by then can be undone."""

    def __init__(
        self,
        journal: Journal,
        is_offline: Callable[[str], bool],
        report: Callable[[Progress], None],
        announce: Callable[[str, str], None] = lambda origin, goal: None,
    ) -> None:
        """`announce` is called with the old and the new path before each move."""
        self._journal, self._is_offline, self._report, self._announce = journal, is_offline, report, announce
        self.touched: set[str] = set()
        """Paths that files have left or reached."""
        self.relocated: list[tuple[str, str]] = []
        """The old and the new path of each file that was moved or renamed."""
        self.trashed: list[tuple[str, int]] = []
        """The path and the batch of each file that went to the trash."""
        self.restored: list[tuple[str, int]] = []
        """The same for those that came back from it."""
        self.applied = Plan()
        """The moves that `apply` has made, also if it was stopped."""

    def apply(
        self, plan: Plan, automatic: bool = False, verify: Verify | None = None, writers: Writers | None = None
    ) -> Plan:
        """`verify` replaces the comparison of a file to be trashed with its target."""
        if not plan.moves:
            return plan
        entries = self._journal.begin(plan.moves, automatic)
        try:
            left = self._run(entries, verify, writers)
        finally:
            moves = [
                replace(move, target=entry.target)
                for move, entry in zip(plan.moves, entries, strict=True)
                if entry.state == "moved"
            ]
            self.applied = Plan(moves, batch=entries[0].batch if moves else None)
        return replace(self.applied, left=plan.left + left)

    def undo(self, batch: int, only: Collection[str] = ()) -> Plan:
        """All of a batch, or the files that `only` names by their old or new paths, with their sidecars."""
        entries = [entry for entry in self._journal.entries(batch) if entry.state in ("moved", "lost")]
        if only:
            named = {one.leader or one.source for one in entries if one.source in only or one.target in only}
            entries = [entry for entry in entries if (entry.leader or entry.source) in named]
        if not entries:
            raise MinerError(f"Batch {batch} has {'no such file' if only else 'nothing'} to undo.")
        left, returning, staying, trashed = [], [], set(), trash.Contents()
        for entry in entries:
            try:
                if entry.leader in staying:
                    raise RefusedError("It stays with the file that it belongs to.")
                self._prepare_return(entry, trashed)
                returning.append(entry)
            except OSError as error:
                staying.add(entry.source)
                left.append(Left(entry.source if entry.trash else entry.target, why_left(error)))
        self._journal.save(entries)
        left += self._run(returning)
        back = [entry for entry in returning if entry.state == "undone"]
        moves = [
            Move(one.in_trash or one.target, one.source, companion_of=one.leader, trash=one.trash, action=one.kind)
            for one in back
        ]
        return Plan(moves, left, batch)

    def recover(self) -> None:
        """Finish or roll back the moves that a crash interrupted. Those on an offline drive wait for it."""
        entries = self._journal.open_entries()
        entries = [one for one in entries if not (self._is_offline(one.source) or self._is_offline(one.target))]
        stranded = []
        for entry in entries:
            began = entry.state
            if not self._settle(entry) and entry.leader:
                stranded.append((entry, began))
        self._remove_empty_folders(entries)
        self._save(entries)
        # A sidecar follows its file, if that got through.
        for batch in {entry.batch for entry, _ in stranded}:
            states = {entry.source: entry.state for entry in self._journal.entries(batch)}
            late = [
                replace(entry, state=began)
                for entry, began in stranded
                if entry.batch == batch and states[entry.leader or ""] == ("moved" if began == "moving" else "undone")
            ]
            self._journal.save(late)
            self._run(late)
        # A scan may have followed these files since the crash.
        self.relocated.clear()
        self.trashed.clear()

    def _prepare_return(self, entry: Entry, trashed: trash.Contents) -> None:
        if self._is_offline(entry.source):
            raise RefusedError(AWAY)
        if entry.trash:
            entry.in_trash = _find_in_trash(entry, trashed)
        if not entry.in_trash:
            self._require_target(entry)
        if not entry.creates:
            if os.path.lexists(entry.source) and (entry.trash or not aliases.is_other_case(entry.target, entry.source)):
                raise RefusedError(f"Another file now has its old name, {entry.source}.")
            if not _is_copied_back(entry):
                entry.fingerprint = transfer.fingerprint(entry.in_trash or entry.target)
        entry.state, entry.copied = "returning", False

    def _require_target(self, entry: Entry) -> None:
        """Undo takes a moved file from its target, and copies the target for a copy that has left the trash."""
        if entry.kind != "trash":
            if self._is_offline(entry.target):
                raise RefusedError(AWAY)
            if later := self._journal.later_move(entry):
                raise RefusedError(f"Batch {later.batch} has moved it on, or put another file there. Undo that first.")
            if os.path.lexists(entry.target) and (not entry.trash or self._kept_copy_is_unchanged(entry)):
                return
        entry.state = "lost"
        raise RefusedError("It was not found in the trash." if entry.trash else "It is no longer where it was filed.")

    def _kept_copy_is_unchanged(self, entry: Entry) -> bool:
        now = transfer.fingerprint(entry.target)
        same_size = now.split(":")[0] == entry.fingerprint.split(":")[0]
        return same_size and _modified(now) <= self._journal.time_of(entry.batch)

    def _run(self, entries: list[Entry], verify: Verify | None = None, writers: Writers | None = None) -> list[Left]:
        left, staying, saved = [], set(), 0
        together = {entry.leader for entry in entries}
        try:
            for number, entry in enumerate(entries):
                if not entry.leader:
                    self._report(Progress("filing", number, len(entries)))
                try:
                    if entry.leader in staying:
                        raise RefusedError("It stays with the file that it belongs to.")
                    may_number = not entry.leader and entry.source not in together
                    if _is_trashing(entry):
                        self._trash(entry, verify)
                    elif not entry.creates:
                        self._move(entry, may_number)
                    elif entry.state == "moving":
                        self._create(entry, writers or {}, may_number)
                    else:
                        _remove_created(entry)
                    self._record_outcome(entry, True)
                except OSError as error:
                    origin, goal, _ = _ends(entry)
                    untried = _is_trashing(entry) or isinstance(error, FileExistsError | FileNotFoundError)
                    if not self._settle(entry, tried=not untried):
                        staying.add(entry.source)
                        left.append(Left(origin, _OFFLINE if self._is_offline(goal) else why_left(error)))
                if number + 1 - saved >= _MOVES_A_SAVE:
                    self._save(entries[saved : number + 1])
                    saved = number + 1
        finally:
            for entry in entries[saved:]:
                if entry.state in ("moving", "returning"):
                    self._settle(entry)
            self._remove_empty_folders(entries)
            self._save(entries[saved:])
        return left

    def _trash(self, entry: Entry, verify: Verify | None) -> None:
        self._require_online(entry.target)
        if entry.kind == "trash" and entry.target == entry.source and not verify:
            self._send_to_trash(entry)
            return
        if verify:
            entry.target = verify(entry.source)
        elif entry.kind == "trash-copy" and not transfer.is_twin(entry.source, entry.target):
            raise RefusedError(f"It is not an identical copy of {entry.target}.")
        if aliases.is_one_entry(entry.source, entry.target):
            raise RefusedError(_SAME_FILE)
        self._send_to_trash(entry)
        # Two paths may be one file, as on a share mounted twice. That may show only when both vanish.
        if not aliases.outlived(entry.target, entry.source) and _take_back(entry):
            raise RefusedError("The copy that should stay vanished with it, so it was put back.")

    def _send_to_trash(self, entry: Entry) -> None:
        transfer.require_unchanged(entry.source, entry.fingerprint)
        entry.in_trash = _trash_file(entry.source)
        if entry.in_trash:
            self._journal.save([entry])

    def _create(self, entry: Entry, writers: Writers, may_number: bool) -> None:
        """The new file gets its name only when it is whole, and the journal knows its fingerprint."""
        scratch = _scratch_beside(entry.target, entry)
        self._require_online(entry.target)
        self._make_folder_of(entry.target, remember=True)
        if entry.kind == "copy":
            transfer.copy_unchanged(entry.source, scratch, entry.fingerprint)
        else:
            writers[entry.target](scratch)
            renaming.sync_file(scratch)
        entry.fingerprint, entry.copied = transfer.fingerprint(scratch), True
        while True:
            self._journal.save([entry])
            self._require_online(entry.target)
            self._announce(entry.source, entry.target)
            try:
                return transfer.rename(scratch, entry.target)
            except FileExistsError:
                if not may_number:
                    raise
            entry.target = _next_free(entry, os.path.isdir(scratch))

    def _move(self, entry: Entry, may_number: bool) -> None:
        origin, goal, scratch = _ends(entry)
        self._require_online(goal)
        self._make_folder_of(goal, remember=entry.state == "moving")
        if _is_copied_back(entry):
            transfer.copy_new(origin, goal, scratch, _modified(entry.fingerprint))
            return

        def note_copied() -> None:
            entry.copied = True
            self._journal.save([entry])

        while True:
            try:
                if not entry.trash:
                    self._announce(origin, goal)
                transfer.move(origin, goal, entry.fingerprint, scratch, note_copied)
                if self._is_offline(goal) and os.path.lexists(goal):
                    # The drive left at the last instant, and the file lies under the bare mount point.
                    transfer.move(
                        goal, origin, transfer.fingerprint(goal), _scratch_beside(origin, entry), lambda: None
                    )
                    raise RefusedError(_OFFLINE)
                return
            except FileExistsError:
                entry.copied = False
                if not (may_number and entry.state == "moving"):
                    raise
            entry.target = goal = _next_free(entry, os.path.isdir(origin))
            self._journal.save([entry])

    def _settle(self, entry: Entry, tried: bool = True) -> bool:
        origin, goal, scratch = _ends(entry)
        if _is_trashing(entry):
            arrived = tried and not os.path.lexists(origin)
        elif entry.creates and entry.state == "moving":
            # By fingerprint: a file that another program has put there must not pass for ours.
            arrived = entry.copied and _is_as_created(entry)
            transfer.discard(scratch)
        elif entry.creates:
            arrived = not os.path.lexists(origin)
        elif _is_copied_back(entry):
            transfer.discard(scratch)
            arrived = tried and transfer.same_bytes(origin, goal)
        else:
            arrived = (tried or entry.copied) and transfer.settle(
                origin, goal, entry.fingerprint, scratch, entry.copied
            )
        self._record_outcome(entry, arrived)
        return arrived

    def _record_outcome(self, entry: Entry, arrived: bool) -> None:
        if arrived and not (entry.trash or entry.creates):
            self.relocated.append(_ends(entry)[:2])
        elif arrived and entry.trash:
            (self.trashed if entry.state == "moving" else self.restored).append((entry.source, entry.batch))
        if entry.state == "moving":
            entry.state = "moved" if arrived else "left"
        elif entry.state == "returning":
            entry.state = "undone" if arrived else "moved"
            if arrived and entry.in_trash:
                trash.drop_record(entry.in_trash)
        entry.copied = False
        if arrived:
            self.touched |= {entry.source, entry.target}

    def _save(self, entries: list[Entry]) -> None:
        # The disk first: after a power cut, the journal must not be ahead of it.
        for folder in {os.path.dirname(path) for entry in entries for path in (entry.source, entry.target)}:
            renaming.sync_folder(folder)
        self._journal.save(entries)

    def _require_online(self, goal: str) -> None:
        if self._is_offline(goal):
            raise RefusedError(_OFFLINE)

    def _make_folder_of(self, goal: str, remember: bool) -> None:
        missing, step = [], os.path.dirname(goal)
        while not os.path.lexists(step) and step != os.path.dirname(step):
            missing.append(step)
            step = os.path.dirname(step)
        if missing:
            self._journal.note_made(missing if remember else ())
        # Folders may be missing because their drive has just left.
        for folder in reversed(missing):
            self._require_online(goal)
            with suppress(FileExistsError), transfer.checking_name(folder):
                os.mkdir(folder)

    def _remove_empty_folders(self, entries: Iterable[Entry]) -> None:
        """Remove the folders that were made for moves which did not happen, or were undone."""
        unused = {os.path.dirname(entry.target) for entry in entries if entry.state in ("left", "undone")}
        gone = []
        for folder in self._journal.made() if unused else ():
            if folder in unused:
                with suppress(OSError):
                    os.rmdir(folder)
                if not os.path.lexists(folder):
                    unused.add(os.path.dirname(folder))
                    gone.append(folder)
        self._journal.drop_made(gone)


def _ends(entry: Entry) -> tuple[str, str, str]:
    """Where the file is coming from, where it is going, and the path of its unfinished copy."""
    there = entry.in_trash or entry.target
    origin, goal = (entry.source, there) if entry.state == "moving" else (there, entry.source)
    return origin, goal, _scratch_beside(goal, entry)


def _scratch_beside(path: str, entry: Entry) -> str:
    return os.path.join(os.path.dirname(path), entry.scratch)


def _next_free(entry: Entry, is_folder: bool) -> str:
    """For a target whose name was taken at the last instant."""
    name = os.path.basename(entry.source if entry.kind in ("move", "copy") else entry.target)
    paths = (os.path.join(os.path.dirname(entry.target), numbered(name, number, is_folder)) for number in count(2))
    return next(path for path in paths if not os.path.lexists(path))


def _trash_file(path: str) -> str | None:
    try:
        return trash.send_to_trash(path)
    except MinerError as error:
        raise RefusedError(str(error)) from error


def _is_as_created(entry: Entry) -> bool:
    with suppress(OSError):
        return _alike(transfer.fingerprint(entry.target), entry.fingerprint)
    return False


def _remove_created(entry: Entry) -> None:
    """A copy is removed only while its original has the same bytes. An unchanged export goes to the trash."""
    if entry.kind == "copy" and transfer.remove_copy(entry.target, entry.source):
        return
    if entry.kind == "export" and _is_as_created(entry):
        _trash_file(entry.target)
        return
    # The next undo passes over it, and goes on to the batch before.
    entry.state = "lost"
    if _is_as_created(entry):
        raise RefusedError("Its original has changed or is gone, so the copy is kept.")
    raise RefusedError("It has been changed since, so it is kept.")


def _alike(one: str, other: str) -> bool:
    """Fingerprints by size and modified time: the inode changes on some drives, and when the trash is on another."""
    return one.split(":")[:2] == other.split(":")[:2]


def _modified(fingerprint: str) -> int:
    return int(fingerprint.split(":")[1])


def _is_trashing(entry: Entry) -> bool:
    return entry.trash and entry.state == "moving"


def _is_copied_back(entry: Entry) -> bool:
    """Whether undo restores this trashed copy from the file that stayed, because the trash no longer has it."""
    return entry.trash and not entry.in_trash


def _find_in_trash(entry: Entry, trashed: trash.Contents) -> str | None:
    """By fingerprint, since the trash may hold several files from one path, and reuses freed names."""
    alike = None
    for path in filter(None, (entry.in_trash, *trashed.find(entry.source))):
        with suppress(OSError):
            found = transfer.fingerprint(path)
            if found == entry.fingerprint:
                return path
            if _alike(found, entry.fingerprint):
                alike = alike or path
    return alike


def _take_back(entry: Entry) -> bool:
    """Return a file that has just been trashed. If that fails, it counts as trashed and undo can try again."""
    if found := _find_in_trash(entry, trash.Contents()):
        with suppress(OSError):
            transfer.move(
                found, entry.source, transfer.fingerprint(found), _scratch_beside(entry.source, entry), lambda: None
            )
            trash.drop_record(found)
            entry.in_trash = None
            return True
    return False
