"""The part of the status line that tells of the selected files, and of the action that is running or has just ended."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest, ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import one_line, shortened
from desktop_miner.gui.widgets.buttons import Button, key_names
from desktop_miner.gui.widgets.labels import Label, ProgressBar
from desktop_miner.gui.widgets.layout import row
from desktop_miner.model import Progress
from desktop_miner.values import phrases
from desktop_miner.values.filing import Tally

_SETTLE_MS = 60
_OUTCOME_MS = 12_000
_LONGEST = 80
_MOST_CURRENCIES = 3


class SelectionLine(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._actions, self._counting = context.actions, Latest(context.workers.new())
        self._doing = self._outcome = self._tally = ""
        self._can_undo = False
        self.text, self._meter = Label(), ProgressBar("Progress of the action")
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.text.setMinimumWidth(1)
        self._meter.setFixedWidth(120)
        self._cancel = Button("Cancel", self._actions.cancel, "link")
        self._undo = Button("Undo", self._actions.undo, "link")
        self._undo.setAccessibleName("Take the last action back")
        self._undo.setToolTip(key_names("Ctrl+Z"))
        self._offer = Button("Actions", self._show_menu, "link")
        self.setLayout(row(self.text, self._meter, self._cancel, self._undo, self._offer))
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._count)
        self._fade = QTimer(self, singleShot=True, interval=_OUTCOME_MS)
        self._fade.timeout.connect(lambda: self._on_ended("", False))
        self._actions.selection_changed.connect(self._settle.start)
        self._actions.started.connect(self._on_started)
        self._actions.progressed.connect(self._on_progress)
        self._actions.ended.connect(self._on_ended)
        self._show()

    def _count(self) -> None:
        files = self._actions.selection.files() if self._actions.selection else None
        self._counting.cancel()
        if files and (len(files.places) > 1 or files.rest):
            self._counting.call(
                lambda library: library.actions.tally(files.all(library)),
                lambda tally: self._take(_described(tally)),
                ignore,
            )
        else:
            self._take("")

    def _take(self, tally: str) -> None:
        if tally and self._tally != tally and not self._just_ended():
            self._outcome, self._can_undo = "", False
        self._tally = tally
        self._show()

    def _just_ended(self) -> bool:
        """An action changes the selection too, which must not hide its outcome."""
        return self._fade.remainingTime() > _OUTCOME_MS * 3 // 4

    def _on_started(self, doing: str) -> None:
        self._doing = doing

    def _on_progress(self, now: Progress) -> None:
        if now.phase == "reading":
            self._doing = "Reading"
        self._meter.set(now.done, now.total)
        self._show(f"{now.done:,} of {now.total:,}" if now.total > 1 else "")

    def _on_ended(self, outcome: str, can_undo: bool) -> None:
        self._outcome, self._can_undo = outcome, can_undo
        self._show()
        if outcome:
            self._fade.start()
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, one_line(outcome)))

    def _show(self, progress: str = "") -> None:
        busy = self._actions.busy
        text = f"{self._doing}… {progress}" if busy else self._outcome or self._tally
        self.text.setText(one_line(shortened(text, _LONGEST)))
        self._meter.setVisible(busy)
        self._cancel.setVisible(busy)
        self._undo.setVisible(self._can_undo and not busy)
        self._offer.setVisible(self._actions.selection is not None and not busy)

    def _show_menu(self) -> None:
        if menu := self._actions.selection and self._actions.selection.menu():
            corner = self._offer.mapToGlobal(self._offer.rect().topRight())
            menu.popup(corner - QPoint(menu.sizeHint().width(), menu.sizeHint().height()))


def _described(tally: Tally) -> str:
    sums = " + ".join(wording.some([phrases.money(total) for total in tally.totals], _MOST_CURRENCIES))
    selected = f"{tally.files:,} selected"
    if tally.copies:
        selected += f", without {phrases.count(tally.copies, 'copy', 'copies')}"
    return phrases.joined(selected, phrases.size(tally.bytes), sums and f"Total {sums}")
