"""The History tab: what was moved, copied, renamed, trashed or exported, and undo by batch or by file."""

import os
from datetime import datetime

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QAbstractItemView, QStackedWidget, QTreeWidgetItem, QWidget

from desktop_miner.features.filing.api import Filing
from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.tree import Row, Tree
from desktop_miner.gui.long_work import LongWork, feature_job
from desktop_miner.gui.widgets.buttons import Button, shortcut
from desktop_miner.gui.widgets.dialogs import confirm
from desktop_miner.gui.widgets.labels import Banner, Line, ProgressBar
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.message import Message
from desktop_miner.values import phrases, step_phrases
from desktop_miner.values.filing import TAG_KINDS, Batch, PastMove, Plan

_BATCHES_AT_ONCE = 100
HistoryRow = Row[tuple[Batch, PastMove | None]]


class HistoryTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.batches: list[Batch] = []
        self._limit, self._opened = _BATCHES_AT_ONCE, set[int]()
        self._just_opened = True
        """The newest batch is then selected. Afterwards, a new batch must not take the selection from under Undo."""
        self._latest, self._meter = Latest(context.workers.new()), ProgressBar("Progress")
        self._work = LongWork(context.workers, lambda now: self._meter.set(now.done, now.total), gentle=True)
        self.tree = Tree("Past moves", ["What", "To", ""], (0, 0, 120))
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._message, self._trouble = Message(context.theme), Banner(context.theme)
        self._undo, self._older = Button("Undo", self._undo_selected, "primary"), Button("Show older", self._show_older)
        erase = Button("Erase history…", self._ask_to_erase, "quiet")
        hint = Line("Select batches, or open one and select files.", "muted")
        tools = row(self._undo, hint, self._older, erase, grow=hint)
        self._listing = frame(column(tools, self._trouble, self._meter, self.tree, margins=(14, 7, 14, 0)), "sheet")
        self._stack = QStackedWidget()
        self._stack.addWidget(self._message)
        self._stack.addWidget(self._listing)
        self.setLayout(column(self._stack))
        self._meter.hide()
        self._message.say("clock", "Reading the history…")
        shortcut(self, "Ctrl+Z", self._undo.click)
        self.tree.itemExpanded.connect(self._fill)
        self.tree.itemCollapsed.connect(lambda line: self._opened.discard(line.value[0].batch))
        self.tree.itemSelectionChanged.connect(self._enable)

    def refresh(self) -> None:
        limit = self._limit
        self._latest.call(
            lambda library: library.filing.history(limit),
            self._show,
            lambda message: self._message.say("warning", "The history cannot be read", message),
        )

    def hideEvent(self, event: QHideEvent) -> None:
        self._just_opened = True

    def _show(self, batches: list[Batch]) -> None:
        self._message.say(
            "clock",
            "Nothing has been moved yet",
            "Each move, copy, rename, trashing, export, tag and note is listed here, and can be undone.",
        )
        self._stack.setCurrentWidget(self._listing if batches else self._message)
        self._older.setVisible(len(batches) == self._limit)
        if batches and batches != self.batches:
            selected = set() if self._just_opened else set(map(_key, self._selected_lines()))
            lines = list(map(self._heading, batches))
            self.tree.show_rows(lines)
            for line in lines:
                line.setExpanded(line.value[0].batch in self._opened)
            files = (line.child(number) for line in lines for number in range(line.childCount()))
            again = [line for line in (*lines, *files) if isinstance(line, Row) and _key(line) in selected] or lines[:1]
            self.tree.setCurrentItem(again[0])
            for line in again:
                line.setSelected(True)
        self.batches, self._just_opened = batches, False

    def _heading(self, batch: Batch) -> HistoryRow:
        when = f"{wording.day(batch.time)}, {datetime.fromtimestamp(batch.time):%H:%M}"
        kind = batch.moves[0].kind
        sources = {os.path.dirname(move.source) for move in batch.moves}
        origin = (
            f" from {wording.file_name(min(sources))}"
            if len(sources) == 1 and kind not in ("export", *TAG_KINDS)
            else ""
        )
        files = f"{step_phrases.STEP_NAMES[kind]} {phrases.count(len(batch.moves), 'file')}{origin}"
        what = phrases.joined(when, files, "auto-filed" * batch.automatic)
        folders = {move.change or ("" if move.trash else os.path.dirname(move.target)) for move in batch.moves}
        where = (
            self._where(batch.moves[0])
            if len(folders) == 1
            else phrases.count(len(folders), "change" if kind in TAG_KINDS else "folder")
        )
        undone = sum(move.undone for move in batch.moves)
        line = HistoryRow((batch, None), what, where, "Undone" if batch.undone else f"{undone:,} undone" * bool(undone))
        line.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return line

    def _where(self, move: PastMove) -> str:
        if move.change:
            return move.change
        if move.kind in ("rename", "export"):
            return wording.trail(move.target, self._context.monitor.indexing.folders)
        return "Trash" if move.trash else words.trail_of(os.path.dirname(move.target), self._context)

    def _fill(self, line: HistoryRow) -> None:
        batch, roots = line.value[0], self._context.monitor.indexing.folders
        self._opened.add(batch.batch)
        if not line.childCount():
            line.addChildren(
                [
                    HistoryRow(
                        (batch, move), wording.trail(move.source, roots), self._where(move), "Undone" * move.undone
                    )
                    for move in batch.moves
                ]
            )

    def _selected_lines(self) -> list[HistoryRow]:
        return [line for line in self.tree.selectedItems() if isinstance(line, Row)]

    def _selected(self) -> list[tuple[int, list[str]]]:
        chosen = [line.value for line in self._selected_lines()]
        whole = {batch.batch for batch, move in chosen if move is None and not batch.undone}
        files: dict[int, list[str]] = {number: [] for number in whole}
        for batch, move in chosen:
            if move and not move.undone and batch.batch not in whole:
                files.setdefault(batch.batch, []).append(move.source)
        return list(files.items())

    def _enable(self) -> None:
        self._undo.setEnabled(bool(self._selected()) and not self._work.busy)

    def _undo_selected(self) -> None:
        self._meter.set(0, 0)
        self._meter.show()
        self._work.start(feature_job("filing", Filing.undo_batches, self._selected()), self._undone, self._finish)
        self._enable()

    def _undone(self, done: Plan) -> None:
        self._context.actions.changed.emit(done, True)
        if not done.left:
            self._context.notify(words.undone(done))
        self._finish(words.undone(done) if done.left else None)

    def _finish(self, trouble: str | None) -> None:
        self._trouble.say(trouble)
        self._meter.hide()
        self._enable()
        self.refresh()

    def _show_older(self) -> None:
        self._limit += _BATCHES_AT_ONCE
        self.refresh()

    def _ask_to_erase(self) -> None:
        def erase() -> None:
            self._context.workers.slow(lambda library: library.filing.erase_history(), lambda _: self.refresh())

        detail = "The files stay where they are, and their moves can no longer be undone."
        confirm(self, "Erase the history of moves?", detail, "Erase", erase)


def _key(line: HistoryRow) -> tuple[int, str | None]:
    batch, move = line.value
    return batch.batch, move.source if move else None
