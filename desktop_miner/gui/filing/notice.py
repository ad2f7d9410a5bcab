"""Tells the user what auto-filing has moved, with a way to undo it."""

import os

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QSystemTrayIcon

from desktop_miner.features.filing.api import Filing
from desktop_miner.gui import wording
from desktop_miner.gui.calls import ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing import words
from desktop_miner.gui.long_work import LongWork, feature_job
from desktop_miner.gui.widgets.buttons import Button, Handler, icon_button
from desktop_miner.gui.widgets.labels import Glyph, Line
from desktop_miner.gui.widgets.layout import row
from desktop_miner.system.desktop import APP_NAME
from desktop_miner.values import phrases
from desktop_miner.values.filing import Batch


class FiledNotice(QFrame):
    """A bar that stays until it is answered. While the window is not in front, the tray shows a message too."""

    def __init__(self, context: Context, bring_up: Handler) -> None:
        super().__init__()
        self._context, self._bring_up = context, bring_up
        self._batches: list[Batch] = []
        self._tray: QSystemTrayIcon | None = None
        self._work = LongWork(context.workers, lambda _: None, gentle=True)
        self._text, self._undo = Line(), Button("Undo", self._undo_all)
        self._undo.setAccessibleName("Undo auto-filing")
        close = icon_button(context.theme, "close", "Dismiss", self._dismiss)
        glyph = Glyph(context.theme, "organize", "accent")
        self.setLayout(row(glyph, self._text, self._undo, close, margins=(14, 6, 10, 6), grow=self._text))
        self.setProperty("role", "bar")
        self.hide()
        context.monitor.index_changed.connect(self._ask)
        self._ask()

    def _ask(self) -> None:
        self._context.workers.quick.call(lambda library: library.filing.news(), self._tell, ignore)

    def _tell(self, news: list[Batch]) -> None:
        if not news:
            return
        self._batches += news
        moves = [move for batch in self._batches for move in batch.moves if not move.undone]
        folders = {os.path.dirname(move.target) for move in moves}
        files = phrases.count(len(moves), "file")
        where = words.trail_of(min(folders), self._context) if len(folders) == 1 else f"{len(folders)} folders"
        self._text.setText(
            f"Auto-filed {wording.file_name(moves[0].target) if len(moves) == 1 else files} into {where}."
        )
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self._text.text()))
        if self._tray is None and (tray := self.window().findChild(QSystemTrayIcon)):
            self._tray = tray
            tray.messageClicked.connect(self._bring_up)
        if self._tray and not self.isActiveWindow():
            # Without names: some desktops read a notification as markup.
            self._tray.showMessage(APP_NAME, f"Auto-filed {files}. Click to see where, or to undo.")

    def _dismiss(self) -> None:
        self._batches = []
        self.hide()

    def _undo_all(self) -> None:
        if not self._work.busy:
            job, notify = (
                feature_job("filing", Filing.undo_batches, [(batch.batch, ()) for batch in self._batches]),
                self._context.notify,
            )
            self._work.start(job, lambda done: notify(words.undone(done)), notify)
            self._dismiss()
