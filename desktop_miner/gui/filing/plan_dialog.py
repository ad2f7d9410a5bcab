"""The plan that is shown before anything moves."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QDialog, QTreeWidgetItem, QWidget

from desktop_miner.errors import MinerError
from desktop_miner.features.actions.api import require_name
from desktop_miner.features.filing.api import Filing
from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.picker import FolderPicker
from desktop_miner.gui.filing.tree import MOST_OPEN, Row, Tree
from desktop_miner.gui.long_work import LongWork, feature_job
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.widgets.buttons import Button, Handler, shortcut
from desktop_miner.gui.widgets.dialogs import ask_name, ask_text, fit_window
from desktop_miner.gui.widgets.labels import Banner, Label, ProgressBar
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.model import Progress
from desktop_miner.values import phrases
from desktop_miner.values.filing import Left, Move, Plan

Pairs = Iterable[tuple[str, str]]
PlanRow = Row[list[str]]


def review_plan(
    parent: QWidget,
    context: Context,
    pairs: Pairs,
    title: str,
    changed: Handler | None = None,
    trash: Pairs = (),
    suggested: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
) -> "PlanDialog":
    """`pairs` are files and their folders; see `Filing.plan` and `apply`. `changed` follows a move or an undo."""
    dialog = PlanDialog(parent, context, title, changed, dict(pairs), dict(trash), suggested or {}, dict(names or {}))
    dialog.open()
    return dialog


def left_rows(left: list[Left]) -> list[PlanRow]:
    if not left:
        return []
    heading = PlanRow([], f"Left in place ({len(left):,})", heading=True)
    for one in left:
        heading.addChild(line := PlanRow([], wording.file_name(one.path), one.reason))
        line.explain(1, one.reason)
    return [heading]


class PlanDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        context: Context,
        title: str,
        changed: Handler | None,
        pairs: dict[str, str],
        trash: dict[str, str],
        suggested: Mapping[str, str],
        names: dict[str, str],
    ) -> None:
        super().__init__(parent.window())
        self._context, self._changed = context, changed
        self._pairs, self._trash, self._suggested, self._names = pairs, trash, suggested, names
        self._unticked: set[str] = set()
        self._plan, self._open, self._asked = Plan(), True, 0
        self._batch = 0
        self._groups: list[list[Move]] = []
        """The moves under each heading."""
        self._work = LongWork(context.workers, self._show_progress, gentle=True)

        self.summary = Label(role="muted", wrap=True)
        self.warning = Banner(context.theme)
        self.tree = Tree("Planned moves", ["Into", "Note"], (340, 0))
        self._meter = ProgressBar("Progress")
        self._rename = Button("Rename folder…", self._ask_name)
        self._change = Button("Other folder…", self._ask_folder)
        self.undo_button = Button("Undo", self._undo)
        shortcut(self.undo_button, "Ctrl+Z", self._undo)
        self.close_button = Button("Cancel", self.reject)
        self.move_button = Button("Move", self._apply, "primary")
        buttons = (self._rename, self._change, self.undo_button, self.close_button, self.move_button)
        for button in buttons:
            button.setAutoDefault(False)
        body = (Label(title, "heading"), self.summary, self.warning, self.tree, self._meter)
        self.setLayout(column(*body, row(*buttons[:2], None, *buttons[2:]), margins=20, grow=self.tree))
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fit_window(self, 780, 520)
        self.undo_button.hide()
        shortcut(self._rename, "F2", self._rename.click)
        shortcut(self, "Ctrl+Return", self.move_button.click)
        self.tree.itemChanged.connect(self._on_ticked)
        self.tree.currentItemChanged.connect(self._enable_edits)
        self.tree.itemExpanded.connect(self._fill)
        self._replan()

    def reject(self) -> None:
        """While files move, this stops between two of them, and the dialog stays to tell what happened."""
        if self._work.busy:
            self._work.cancel()
        else:
            self._open = False
            super().reject()

    def _replan(self) -> None:
        self._asked = asked = self._asked + 1
        pairs, trash, names = list(self._pairs.items()), list(self._trash.items()), dict(self._names)
        self._set_busy("Making the plan…")
        self._context.workers.slow(
            lambda library: library.filing.plan(pairs, trash, names),
            lambda plan: self._show_plan(plan) if self._open and asked == self._asked else None,
            lambda message: self._failed(message) if self._open else None,
        )

    def _set_busy(self, text: str) -> None:
        self.summary.setText(text)
        self._meter.set(0, 0)
        self._meter.show()
        self.tree.setEnabled(False)
        self.move_button.setEnabled(False)
        self.undo_button.setEnabled(False)

    def _show_plan(self, plan: Plan) -> None:
        self._plan = plan
        groups: dict[str | None, list[Move]] = defaultdict(list)
        for move in sorted(plan.moves, key=lambda move: (move.trash, os.path.dirname(move.target).casefold())):
            groups[None if move.trash else os.path.dirname(move.target)].append(move)
        parent, names = words.under_one_parent([folder for folder in groups if folder], self._context)
        self.tree.setHeaderLabels([one_line(f"Into {parent}") if parent else "Into", "Note"])
        rows = [self._group(names[folder] if folder else "Trash", moves) for folder, moves in groups.items()]
        self._groups = list(groups.values())
        rows += left_rows(plan.left)
        self.tree.show_rows(rows, rows if len(plan.moves) <= MOST_OPEN or len(groups) == 1 else rows[len(groups) :])
        for group in rows[: len(groups)]:
            self._show_ticks(group)
        self._meter.hide()
        self.tree.setEnabled(True)
        self._sum_up()
        self._enable_edits()
        (self.move_button if self.move_button.isEnabled() else self.close_button).setFocus()

    def _group(self, name: str, moves: list[Move]) -> PlanRow:
        note = phrases.joined(phrases.count(len(moves), "file"), moves[0].warning)
        group = Row([move.source for move in moves if move.source in self._pairs], name, note, heading=True)
        group.explain(0, name)
        group.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return group

    def _fill(self, group: PlanRow) -> None:
        """A group gets its lines when it is opened: thousands at once would stall the window."""
        if not group.childCount():
            group.addChildren([self._line(move) for move in self._moves_under(group)])

    def _line(self, move: Move) -> PlanRow:
        old, new = wording.file_name(move.source), wording.file_name(move.target)
        taken = os.path.basename(move.target) != self._names.get(move.source, os.path.basename(move.source))
        note = f"The name is taken, so it becomes {new}" if taken else f"Becomes {new}" * (old != new)
        note = phrases.joined(note, ", ".join(move.tags) and f"Tagged {', '.join(move.tags)}")
        if move.trash:
            kept = wording.trail(move.target, self._context.monitor.indexing.folders)
            note = f"A copy of {kept}" if move.identical else f"Unpacked in {kept}"
        elif move.companion_of:
            note = f"Goes with {wording.file_name(move.companion_of)}"
        line = Row([move.companion_of or move.source], old, note)
        line.explain(1, note)
        if not move.companion_of:
            line.tick(move.source not in self._unticked)
        return line

    def _moves_under(self, group: PlanRow) -> list[Move]:
        return self._groups[self.tree.indexOfTopLevelItem(group)]

    def _show_ticks(self, group: PlanRow) -> None:
        moves = self._moves_under(group)
        ticks = [(move.companion_of or move.source) not in self._unticked for move in moves]
        with QSignalBlocker(self.tree):
            group.tick_share(sum(ticks), len(ticks))
            for number in range(group.childCount()):
                if isinstance(line := group.child(number), Row) and not moves[number].companion_of:
                    line.tick(ticks[number])

    def _chosen(self) -> list[Move]:
        return [move for move in self._plan.moves if (move.companion_of or move.source) not in self._unticked]

    def _on_ticked(self, line: PlanRow) -> None:
        group = line.parent() or line
        assert isinstance(group, Row)
        sources = [move.source for move in self._moves_under(group)] if line is group else line.value
        (self._unticked.difference_update if line.ticked else self._unticked.update)(sources)
        self._show_ticks(group)
        self._sum_up()

    def _sum_up(self) -> None:
        moves = self._chosen()
        flagged, files = sum(bool(move.warning) for move in moves), phrases.count(len(moves), "file")
        self.summary.setText(
            "Nothing has moved yet. No file is overwritten, and all of this can be undone."
            if self._plan.moves
            else "There is nothing that can move."
        )
        told = f"{phrases.count(flagged, 'file')} would enter another volume or a synced folder."
        self.warning.say(told if flagged else None)
        self.move_button.set_label(f"Move {files}")
        self.move_button.setEnabled(bool(moves))

    def _selected(self) -> list[str]:
        current = self.tree.currentItem()
        return [source for source in current.value if source in self._pairs] if isinstance(current, Row) else []

    def _enable_edits(self) -> None:
        for button in (self._rename, self._change):
            button.setEnabled(bool(self._selected()))
        self._rename.set_label("Rename file…" if self._on_a_file() else "Rename folder…")

    def _on_a_file(self) -> bool:
        line = self.tree.currentItem()
        return line is not None and line.parent() is not None

    def _ask_file_name(self, source: str) -> None:
        def ask(name: str, complaint: str = "") -> None:
            ask_name(self, "File it under the name", name, "Rename", rename, complaint)

        def rename(name: str) -> None:
            try:
                require_name(name)
            except MinerError as error:
                ask(name, str(error))
            else:
                self._names[source] = name
                self._replan()

        ask(self._names.get(source, os.path.basename(source)))

    def _ask_name(self) -> None:
        if self._on_a_file():
            self._ask_file_name(self._selected()[0])
            return
        folder = self._pairs[self._selected()[0]]
        sources = [source for source, each in self._pairs.items() if each == folder]

        def rename(name: str) -> None:
            self._send(sources, os.path.join(os.path.dirname(folder), name.strip("/" + os.sep)))

        ask_text(self, "Put these files in a folder named", wording.file_name(folder), "Rename", rename)

    def _ask_folder(self) -> None:
        sources = self._selected()
        FolderPicker(self, self._context, os.path.dirname(self._pairs[sources[0]]), partial(self._send, sources)).ask()

    def _send(self, sources: list[str], folder: str) -> None:
        self._pairs |= dict.fromkeys(sources, folder)
        self._replan()

    def _apply(self) -> None:
        self._set_busy("Moving…")
        for button in (self._rename, self._change, self.move_button):
            button.hide()
        self.close_button.set_label("Stop")
        job = feature_job("filing", Filing.apply, Plan(self._chosen()), suggested=self._suggested)
        self._work.start(job, self._applied, self._failed)

    def _applied(self, done: Plan) -> None:
        self._batch = done.batch or 0
        self._tell(f"Moved {phrases.count(len(done.moves), 'file')}.", done, can_undo=done.batch is not None)

    def _undo(self) -> None:
        self._set_busy("Putting the files back…")
        self.close_button.set_label("Stop")
        self._work.start(feature_job("filing", Filing.undo_batches, [(self._batch, ())]), self._undone, self._failed)

    def _undone(self, done: Plan) -> None:
        self._tell(f"Put back {phrases.count(len(done.moves), 'file')}.", done, can_undo=bool(done.left))

    def _failed(self, message: str) -> None:
        started = self.move_button.isHidden()
        self._tell(message + " What has moved can be undone under Organize › History." * started, Plan(), False)

    def _tell(self, text: str, done: Plan, can_undo: bool) -> None:
        folders: dict[str, int] = defaultdict(int)
        for move in done.moves:
            trashed = move.trash and move.source in self._trash
            folders["Trash" if trashed else words.trail_of(os.path.dirname(move.target), self._context)] += 1
        rows = [PlanRow([], name, phrases.count(files, "file")) for name, files in sorted(folders.items())]
        self.tree.setHeaderLabels(["Now in", "Note"])
        left = left_rows(done.left)
        self.tree.show_rows(left + rows, left)
        self.tree.setEnabled(True)
        self.summary.setText(text)
        self.warning.say(f"{phrases.count(len(done.left), 'file')} had to be left." if done.left else None)
        self._meter.hide()
        self.undo_button.setEnabled(True)
        self.undo_button.setVisible(can_undo)
        self.close_button.set_label("Close")
        self.close_button.setFocus()
        self._context.monitor.refresh()
        if self._changed:
            self._changed()

    def _show_progress(self, progress: Progress) -> None:
        self._meter.set(progress.done, progress.total)
