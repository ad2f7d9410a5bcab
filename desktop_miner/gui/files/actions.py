"""The window's one set of actions on selected files: their questions, their progress, and undo."""

import os
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from desktop_miner.features.actions.api import Actions
from desktop_miner.gui import wording
from desktop_miner.gui.calls import Failed, Job
from desktop_miner.gui.long_work import LongJob, LongWork, feature_job
from desktop_miner.gui.plain import shortened
from desktop_miner.gui.widgets.buttons import Menu, key_names
from desktop_miner.gui.widgets.dialogs import ask_name, confirm, inform, pick_new_file
from desktop_miner.library import Library
from desktop_miner.model import Place, Progress
from desktop_miner.system.files import is_inside
from desktop_miner.values import phrases, step_phrases
from desktop_miner.values.filing import Exported, Left, Plan

if TYPE_CHECKING:
    from desktop_miner.gui.context import Context
    from desktop_miner.gui.files.selection import FileSelection

TAG_KEYS = "Ctrl+T"
TRASH_KEYS = ("Del", "Ctrl+Backspace")
_MOST_UNASKED = 10
"""Trashing more files than this asks first, as does trashing files that have no row of their own."""


@dataclass(frozen=True)
class SelectedFiles:
    places: tuple[Place, ...] = ()
    """The documents of the selected rows that are loaded."""
    rows: int = 0
    copies: int = 0
    """How many identical files are folded into those rows. They are not selected."""
    rest: Job[list[Place]] | None = None
    """After "Select all", lists the results that are not loaded."""

    @property
    def single(self) -> Place | None:
        return self.places[0] if len(self.places) == 1 and not self.rest else None

    def all(self, library: Library) -> list[Place]:
        return [*self.places, *(self.rest(library) if self.rest else ())]


class _Action(NamedTuple):
    doing: str
    job: LongJob[Any]
    done: Callable[[Any], object]
    ask_again: Failed | None


class FileActions(QObject):
    """Actions run one after another, in a child process."""

    selection_changed = Signal()
    started = Signal(str)
    progressed = Signal(object)
    ended = Signal(object, bool)
    """What to tell the user, and whether there is something to undo."""
    changed = Signal(object, bool)
    """The `Plan` that was carried out, and whether that was an undo."""

    def __init__(self, context: "Context") -> None:
        super().__init__(context)
        self._context, self._since = context, time.time()
        self.selection: FileSelection | None = None
        """The selection of the list that was used last. "Actions", F2 and Ctrl+T act on it."""
        self._work = LongWork(context.workers, self.progressed.emit, gentle=True)
        self._waiting: deque[_Action] = deque()
        self._stopping = False

    @property
    def busy(self) -> bool:
        return self._work.busy

    def offer(self, selection: "FileSelection") -> None:
        self.selection = selection
        self.selection_changed.emit()

    def withdraw(self, selection: "FileSelection") -> None:
        if self.selection is selection:
            self.selection = None
            self.selection_changed.emit()

    def fill_menu(self, menu: Menu, parent: QWidget, files: SelectedFiles) -> None:
        own = any(not place.member for place in files.places) or files.rest is not None

        def entry(action: Callable[[QWidget, SelectedFiles], None], possible: bool = True) -> Callable[[], None] | None:
            return partial(action, parent, files) if possible else None

        menu.add("Tags and note…", entry(self.tag), key_names(TAG_KEYS))
        menu.addSeparator()
        menu.add("Move to…", entry(self.move, own))
        menu.add("Copy to…" if own else "Save to…", entry(self.copy))
        menu.add("Rename…", entry(self.rename, own and files.single is not None), key_names("F2"))
        menu.add("Move to the trash", entry(self.trash, own), key_names(TRASH_KEYS[0]))
        menu.addSeparator()
        menu.add("Zip…", entry(self.zip))
        menu.add("Export the list…", entry(self.export_list))

    def resolve(self, files: SelectedFiles, done: Callable[[list[Place]], object]) -> None:
        """Calls `done` with all the selected documents, if there are any."""
        if files.rest:
            self._context.workers.slow(files.all, done)
        elif files.places:
            done(list(files.places))

    def tag(self, parent: QWidget, files: SelectedFiles) -> None:
        self.resolve(files, lambda places: self._context.tags.edit(parent, _named(places), places))

    def move(self, parent: QWidget, files: SelectedFiles) -> None:
        self._to_folder(parent, files, "Move", "Moving", Actions.move, files.copies)

    def copy(self, parent: QWidget, files: SelectedFiles) -> None:
        self._to_folder(parent, files, "Copy", "Copying", Actions.copy, 0)

    def rename(self, parent: QWidget, files: SelectedFiles) -> None:
        place = files.single

        def ask(name: str, complaint: str = "") -> None:
            ask_name(parent, "Rename", name, "Rename", answered, complaint)

        def answered(name: str) -> None:
            if place and name != os.path.basename(place.path):
                self.run(
                    "Renaming", feature_job("actions", Actions.rename, place, name), self._tell, partial(ask, name)
                )

        if place and not place.member:
            ask(os.path.basename(place.path))
        elif place:
            self._context.notify("It is inside another file, so it cannot be renamed. It can be saved by itself.")
        elif files.places:
            self._context.notify("Select one file to rename it.")

    def trash(self, parent: QWidget, files: SelectedFiles) -> None:
        def ask(places: list[Place]) -> None:
            job = feature_job("actions", Actions.trash, places)
            start = partial(self.run, "Moving to the trash", job, partial(self._tell, copies=files.copies))
            if len(places) > _MOST_UNASKED or len(places) > files.rows:
                question = f"Move {_named(places)} to the trash?"
                confirm(parent, question, "You can undo this until the trash is emptied.", "Move to the trash", start)
            else:
                start()

        self.resolve(files, ask)

    def zip(self, parent: QWidget, files: SelectedFiles) -> None:
        self._export(parent, files, "Zip", "Zipping", "Files.zip")

    def export_list(self, parent: QWidget, files: SelectedFiles) -> None:
        self._export(parent, files, "Export a list of", "Listing", "Files.csv")

    def undo(self) -> None:
        """Only what was done since the window opened: a stray key must not undo last week's work."""
        self.run("Undoing", feature_job("actions", Actions.undo_recent, self._since), self._tell_undone)

    def cancel(self) -> None:
        """Stop the running action and drop those that wait, except those that hold something the user typed."""
        self._waiting = deque(action for action in self._waiting if action.ask_again)
        self._stopping = self._work.busy
        self._work.cancel()

    def run(
        self, doing: str, job: LongJob[Any], done: Callable[[Any], object], ask_again: Failed | None = None
    ) -> None:
        """`done` gets the job's result, and emits `ended`.

        A job made from what the user typed has `ask_again`, which is told of a failure in place of a dialog.
        """
        self._waiting.append(_Action(doing, job, done, ask_again))
        self._start_next()

    def _start_next(self) -> None:
        if self._waiting and not self._work.busy:
            doing, job, done, ask_again = self._waiting.popleft()
            self._stopping = False
            self._work.start(job, partial(self._finish, done), partial(self._finish, partial(self._fail, ask_again)))
            self.started.emit(doing)
            self.progressed.emit(Progress("filing"))

    def _finish(self, done: Callable[[Any], object], result: object) -> None:
        done(result)
        self._context.monitor.refresh()
        self._start_next()

    def _to_folder(
        self, parent: QWidget, files: SelectedFiles, verb: str, doing: str, action: Callable[..., Plan], copies: int
    ) -> None:
        from desktop_miner.gui.filing.picker import FolderPicker

        def ask(places: list[Place]) -> None:
            def picked(folder: str) -> None:
                self.run(doing, feature_job("actions", action, places, folder), partial(self._tell, copies=copies))

            roots, path = self._context.monitor.indexing.folders, places[0].path
            base = next((root for root in roots if is_inside(path, root)), os.path.dirname(path))
            FolderPicker(parent, self._context, base, picked, f"{verb} {_named(places)} to which folder?").ask()

        self.resolve(files, ask)

    def _export(self, parent: QWidget, files: SelectedFiles, verb: str, doing: str, name: str) -> None:
        def ask(places: list[Place]) -> None:
            def picked(path: str) -> None:
                self.run(doing, feature_job("actions", Actions.export, places, path), self.tell_exported)

            pick_new_file(parent, f"{verb} {_named(places)}", name, picked, ask_to_replace=False)

        self.resolve(files, ask)

    def _tell(self, done: Plan, copies: int = 0) -> None:
        moves = done.moves
        told = step_phrases.what_was_done(moves) if moves else "Nothing was changed"
        if moves and moves[0].kind == "rename":
            told = f"Renamed to {wording.file_name(moves[0].target)}"
        elif moves and not moves[0].trash:
            told += f" to {wording.file_name(os.path.dirname(moves[0].target))}"
        if moves and copies:
            told += ". Identical copies stayed"
        self.changed.emit(done, False)
        self._end(f"{told}.", bool(moves), done.left)

    def tell_exported(self, done: Exported) -> None:
        self._end(f"Exported {phrases.count(done.files, 'file')} to {wording.short_path(done.path)}.", True, done.left)

    def _tell_undone(self, done: Plan) -> None:
        self.changed.emit(done, True)
        nothing = "Nothing to undo. Earlier changes are under Organize, History."
        self._end(step_phrases.what_was_undone(done.moves) if done.batch else nothing, False, done.left)

    def _fail(self, ask_again: Failed | None, message: str) -> None:
        if self._stopping:
            self.ended.emit("Stopped. What was done is under Organize, History.", False)
        else:
            self.ended.emit("", False)
            (ask_again or partial(self._inform, "That could not be done"))(message)

    def _end(self, told: str, can_undo: bool, left: list[Left]) -> None:
        self.ended.emit(told, can_undo)
        if left:
            reasons = [f"{shortened(wording.file_name(one.path), 60)}: {one.reason}" for one in left]
            self._inform(f"{phrases.count(len(left), 'file')} had to be left", "\n".join(wording.some(reasons, 8)))

    def _inform(self, heading: str, detail: str) -> None:
        if isinstance(window := self._context.parent(), QWidget):
            inform(window, heading, detail)


def _named(places: list[Place]) -> str:
    if len(places) > 1:
        return phrases.count(len(places), "file")
    return f"“{shortened(wording.file_name(places[0].member or places[0].path), 40)}”"
