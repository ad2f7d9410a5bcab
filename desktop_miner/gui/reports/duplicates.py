"""The Duplicates tab: groups, their files side by side, and trashing copies."""

import time
from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from desktop_miner.features.filing.api import Filing
from desktop_miner.features.reports import tables
from desktop_miner.features.reports.api import Reports
from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.tree import Row, Tree
from desktop_miner.gui.long_work import LongWork, feature_job
from desktop_miner.gui.reports.comparison import Comparison
from desktop_miner.gui.reports.stats_views import Cards
from desktop_miner.gui.widgets.buttons import Button, Handler, Menu, Switch, shortcut
from desktop_miner.gui.widgets.dialogs import confirm
from desktop_miner.gui.widgets.labels import Banner, Label, Line
from desktop_miner.gui.widgets.layout import column, frame, row, scrolling
from desktop_miner.gui.widgets.message import Message
from desktop_miner.gui.widgets.sortable_table import Column, SortableTable
from desktop_miner.model import Progress
from desktop_miner.values import phrases
from desktop_miner.values.filing import Plan
from desktop_miner.values.reports import Copy, Duplicates, Selection, Trashed

_LEAST_PAUSE = 2.0


class DuplicatesView(QFrame):
    name = "Duplicates"

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._selection = Selection()
        self.groups: list[Duplicates] | None = None
        """None until they are known for this selection."""
        self._ticked: dict[tuple[str, int, float], Duplicates] = {}
        self._batches: list[int] = []
        """What was trashed from here and can be undone, oldest first."""
        self._outdated, self._stopped, self._next_search_at = True, False, 0.0
        self._finding = LongWork(context.workers, self._show_finding)
        self._trashing = LongWork(context.workers, self._show_trashing, gentle=True)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._find)

        columns = [
            Column("File", self._name_with_tick, _name),
            Column[Duplicates]("Files", _how_many, lambda group: len(group.copies), 7),
            Column[Duplicates]("To free", lambda g: phrases.size(g.reclaimable), lambda group: group.reclaimable, 8),
        ]
        self.table = SortableTable(
            context.theme, "Groups of duplicates", columns, lambda g: g.copies[0].kind, lambda g: g.copies[0].path
        )
        self.comparison = Comparison(context, lambda copy: _key(copy) in self._ticked, self._tick)
        self.table.moved.connect(lambda: self.comparison.show_group(self.table.current))
        self._near = Switch(context.theme, "Include versions", lambda _on: self._start_over())
        self._summary, self._banner, self._message = Line(), Banner(context.theme), Message(context.theme)
        self._choose = Button("Tick…", self._offer_ticks)
        self._trash = Button("", self._ask, "primary")
        self._stop = Button("Stop", self._trashing.cancel)
        self._undo = Button("Undo", self._restore)
        self._undo.setAccessibleName("Undo trashing")
        shortcut(self, "Ctrl+Z", self._restore)
        both = Cards((frame(column(self.table, margins=6), "card"), 4), (self.comparison, 6))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._message)
        self._stack.addWidget(scrolling(column(both)))
        tools = row(
            self._near,
            Label("Include versions"),
            12,
            self._summary,
            self._undo,
            self._choose,
            self._trash,
            self._stop,
            grow=self._summary,
        )
        self.setLayout(column(tools, self._banner, self._stack, spacing=10, margins=(14, 10, 14, 10), grow=self._stack))
        self.setProperty("role", "ground")
        self._start_over()

    def look_at(self, selection: Selection) -> None:
        if selection != self._selection:
            self._selection = selection
            self._start_over()

    def index_changed(self) -> None:
        self._outdated = True
        self._find_soon()

    def showEvent(self, event: QShowEvent) -> None:
        self._find_soon()

    def _start_over(self) -> None:
        self._finding.cancel()
        self.groups, self._ticked, self._stopped, self._next_search_at = None, {}, False, 0.0
        self._banner.say(None)
        self._show_finding(Progress())
        self._show_tools()
        self._timer.stop()
        self.index_changed()

    def _find_soon(self) -> None:
        if self._outdated and not self._timer.isActive():
            self._timer.start(round(1000 * max(0.0, self._next_search_at - time.monotonic())))

    def _find(self) -> None:
        if self.isVisible() and not (self._stopped or self._finding.busy or self._trashing.busy):
            self._outdated = False
            job = feature_job("reports", Reports.duplicates, self._selection, near=self._near.isChecked())
            self._finding.start(job, partial(self._found, time.monotonic()), self._failed)

    def _show_finding(self, progress: Progress) -> None:
        if self.groups is None:
            what = "texts" if progress.phase == "mining" else "files"
            detail = f"Comparing {what}: {progress.done:,} of {progress.total:,}. " if progress.total else ""
            self._say(
                "search", "Looking for duplicates", detail + "The next search will be quicker.", ("Stop", self._halt)
            )

    def _halt(self) -> None:
        self._finding.cancel()
        self._stopped = True
        self._say("pause", "Stopped", "What was compared so far is remembered.", ("Go on", self._start_over))

    def _failed(self, message: str) -> None:
        self.groups, self._ticked, self._stopped = None, {}, True
        self._say("warning", "The search for duplicates failed", message, ("Try again", self._start_over))
        self._show_tools()

    def _found(self, started: float, groups: list[Duplicates]) -> None:
        # Searches after an index change take at most a fifth of the time, so that indexing goes on.
        self._next_search_at = time.monotonic() + max(_LEAST_PAUSE, 4 * (time.monotonic() - started))
        self.groups, before = groups, self._ticked
        self._ticked = {_key(c): g for g in (groups if before else ()) for c in g.copies if _key(c) in before}
        self.table.show_items(groups)
        if groups:
            self._stack.setCurrentIndex(1)
            if self.table.current is None:
                self.table.selectRow(0)
        elif self._near.isChecked():
            self._say(
                "done", "No duplicates", "No two of these files are identical, or versions of one document or picture."
            )
        else:
            detail = "Edited versions, resized pictures, and the same document in another format, may still be there."
            self._say("done", "No identical files", detail, ("Look for versions", self._near.click))
        self.comparison.show_group(self.table.current)
        self._show_tools()
        self._find_soon()

    def _say(self, icon: str, heading: str, detail: str, action: tuple[str, Handler] | None = None) -> None:
        self._message.say(icon, heading, detail, action)
        self._stack.setCurrentWidget(self._message)

    def _show_tools(self) -> None:
        busy = self._trashing.busy
        self._summary.setText("Checking each file…" if busy else tables.waste(self.groups) if self.groups else "")
        self._trash.set_label(f"Trash {phrases.count(len(self._ticked), 'file')}…" if self._ticked else "Trash…")
        self._trash.setEnabled(bool(self._ticked))
        for button in (self._choose, self._trash):
            button.setVisible(bool(self.groups) and not busy)
        self._stop.setVisible(busy)
        self._undo.setVisible(bool(self._batches) and not busy)
        for widget in (self._stack, self._near):
            widget.setEnabled(not busy)
        self.comparison.show_ticks()
        self.table.viewport().update()

    def _name_with_tick(self, group: Duplicates) -> str:
        return "✓ " * any(_key(copy) in self._ticked for copy in group.copies) + _name(group)

    def _tick(self, copy: Copy, on: bool) -> None:
        group = self.comparison.group
        assert group is not None
        staying = (one for one in group.copies if one.path != copy.path and _key(one) not in self._ticked)
        if not on:
            self._ticked.pop(_key(copy), None)
        elif any(one.standing in ("here", "backup") for one in staying):
            self._ticked[_key(copy)] = group
        else:
            self._context.notify("One copy on this computer has to stay.")
        self._show_tools()

    def _offer_ticks(self) -> None:
        menu, group = Menu(self, "Tick"), self.comparison.group
        if group:
            menu.add("The spare copies of this group", partial(self._tick_spare, [group]))
        identical = [each for each in self.groups or () if each.identical]
        menu.add("The spare copies of all identical files", partial(self._tick_spare, identical) if identical else None)
        pictures = [each for each in self.groups or () if each.of_one_picture]
        if pictures:
            menu.add("The lesser copies of all pictures", partial(self._tick_spare, pictures))
        menu.add("Nothing", self._untick)
        menu.show_below(self._choose)

    def _tick_spare(self, groups: list[Duplicates]) -> None:
        for group in groups:
            for copy in group.copies:
                self._ticked.pop(_key(copy), None)
            self._ticked |= {_key(copy): group for copy in group.copies if copy.spare}
        self._show_tools()

    def _untick(self) -> None:
        self._ticked = {}
        self._show_tools()

    def _ask(self) -> None:
        ticked = {path: group for (path, _, _), group in self._ticked.items()}
        groups = list({id(group): group for group in ticked.values()}.values())
        size, roots = sum(size for _, size, _ in self._ticked), self._context.monitor.indexing.folders
        _confirm_trash(self, ticked, size, roots, partial(self._send, list(ticked), groups))

    def _send(self, paths: list[str], groups: list[Duplicates]) -> None:
        self._finding.cancel()
        self._banner.say(None)
        self._trashing.start(feature_job("reports", Reports.trash, paths, groups), self._sent, self._finish_trashing)
        self._show_tools()

    def _show_trashing(self, progress: Progress) -> None:
        if progress.phase == "tidying":
            self._summary.setText(f"Comparing and trashing: {progress.done:,} of {progress.total:,}")

    def _sent(self, outcome: Trashed) -> None:
        if outcome.batch:
            self._batches.append(outcome.batch)
            self._context.notify(f"{phrases.count(len(outcome.trashed), 'file')} moved to the trash")
        reasons = wording.some([f"{wording.file_name(path)}: {reason}" for path, reason in outcome.left.items()])
        self._finish_trashing(
            "\n".join([f"{phrases.count(len(outcome.left), 'file')} stayed.", *reasons]) if reasons else None
        )

    def _restore(self) -> None:
        if self._batches and not self._trashing.busy:
            self._finding.cancel()
            self._trashing.start(
                feature_job("filing", Filing.undo_batches, [(self._batches.pop(), ())]),
                self._restored,
                self._finish_trashing,
            )
            self._show_tools()

    def _restored(self, done: Plan) -> None:
        if not done.left:
            self._context.notify(words.undone(done))
        self._finish_trashing(f"{words.undone(done)} Try again under Organize, History." if done.left else None)

    def _finish_trashing(self, trouble: str | None) -> None:
        self._banner.say(trouble)
        self._untick()
        if self.isVisible():
            (self._undo if self._batches else self.table).setFocus()
        self._outdated = True
        self._find()
        self._context.monitor.refresh()


def _key(copy: Copy) -> tuple[str, int, float]:
    """A tick does not outlast a change to its file."""
    return copy.path, copy.size, copy.modified


def _name(group: Duplicates) -> str:
    return wording.file_name(group.copies[0].path)


def _how_many(group: Duplicates) -> str:
    return f"{len(group.copies):,}" + ("" if group.identical else " alike")


def _confirm_trash(
    parent: QWidget, ticked: Mapping[str, Duplicates], size: int, roots: Sequence[str], confirmed: Handler
) -> None:
    """Lists every ticked file beside the copy that stays."""
    listing, rows = Tree("Files to trash", ["To the trash", "The copy that stays"]), []
    listing.setRootIsDecorated(False)
    for path, group in ticked.items():
        kept = group.staying(ticked)
        stays = _place(kept, path, roots) + " (a version)" * (not group.identical) if kept else "None: it will be left"
        rows.append(Row(path, wording.trail(path, roots), stays))
        rows[-1].explain(0, path)
        rows[-1].explain(1, kept or stays)
    listing.show_rows(rows)
    detail = "Each is checked again first, and one copy always stays. Undo brings them back from the trash."
    if not all(group.identical for group in ticked.values()):
        detail += " Versions differ from the file that stays, so what only they hold goes with them."
    question = f"Move {phrases.count(len(ticked), 'file')} ({phrases.size(size)}) to the trash?"
    confirm(parent, question, detail, "Move to trash", confirmed, frame(column(listing, margins=6), "card"))


def _place(kept: str, going: str, roots: Sequence[str]) -> str:
    if wording.file_name(kept) == wording.file_name(going):
        return f"In {wording.folder_trail(kept, roots)}"
    return wording.trail(kept, roots)
