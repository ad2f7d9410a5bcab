"""Stands in for content that is missing, on its way or failed."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.buttons import Button, Handler
from desktop_miner.gui.widgets.labels import Glyph, Label
from desktop_miner.gui.widgets.layout import centred, column, row

_SHORTEST, _WITH_ICON = 110, 220


class Message(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._glyph = Glyph(theme, "info", size=44)
        self.heading = Label(role="heading", wrap=True)
        self.detail = Label(role="muted", wrap=True)
        self.button = Button("", lambda: self._action and self._action())
        self._action: Handler | None = None
        for label in (self.heading, self.detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = column(row(None, self._glyph, None), self.heading, self.detail, 4, row(None, self.button, None))
        self.setLayout(column(None, centred(words, 400), None, margins=(20, 4, 20, 4)))
        self.button.hide()

    def minimumSizeHint(self) -> QSize:
        return QSize(super().minimumSizeHint().width(), _SHORTEST)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._glyph.setVisible(self.height() >= _WITH_ICON)

    def say(self, icon: str, heading: str, detail: str = "", action: tuple[str, Handler] | None = None) -> None:
        """`action` is the way forward: a button's text, and what it does."""
        self._glyph.set(icon, "warning" if icon == "warning" else "outline")
        self.heading.setText(heading)
        self.detail.setText(detail)
        text, self._action = action or ("", None)
        self.button.set_label(text)
        self.button.setVisible(action is not None)
