"""The search box at the top of every page."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from desktop_miner.gui.calls import Latest, Workers, ignore
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.buttons import Menu, icon_button
from desktop_miner.gui.widgets.labels import Glyph
from desktop_miner.gui.widgets.layout import row

_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1, Qt.Key.Key_PageDown: 6, Qt.Key.Key_PageUp: -6}


class SearchBox(QLineEdit):
    """Arrows and Enter act on the results, so a completion is shown in the line and not in a list."""

    edited = Signal()
    replaced = Signal()
    """A whole new query was put in, such as a saved search."""
    stepped = Signal(int)
    entered = Signal(bool)
    """True with Ctrl."""

    def __init__(self, theme: Theme, workers: Workers, escape_clears: bool = True) -> None:
        super().__init__(placeholderText="Search your files")
        self._theme = theme
        self._escape_clears = escape_clears
        self._completer = Latest(workers.extras)
        self.completions: list[str] = []
        self.setProperty("role", "search")
        self.setAccessibleName("Search your files")
        self.setTextMargins(38, 0, 36, 0)
        self._clear = icon_button(theme, "close", "Clear the search", lambda: self.set_query(""))
        self._clear.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._clear.setCursor(Qt.CursorShape.ArrowCursor)
        self.setLayout(row(Glyph(theme, "search", size=20), None, self._clear, margins=(12, 0, 6, 0)))
        self._clear.hide()
        self.textChanged.connect(lambda text: self._clear.setVisible(bool(text)))
        self.textEdited.connect(self._on_edited)

    def set_query(self, query: str) -> None:
        self._put(query)
        self.replaced.emit()

    def correct(self, query: str) -> None:
        """Change the text as typing would, which keeps the filters."""
        self._put(query)
        self.edited.emit()

    def take_focus(self) -> None:
        self.setFocus()
        self.selectAll()

    def suggestion(self) -> str:
        """What Tab would add."""
        text = self.text()
        if self.hasSelectedText() or self.cursorPosition() < len(text):
            return ""
        fitting = (each for each in self.completions if each.lower().startswith(text.lower()))
        return next(fitting, "")[len(text) :]

    def event(self, event: QEvent) -> bool:
        # Tab never reaches keyPressEvent.
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key()
        if pressed in (Qt.Key.Key_Tab, Qt.Key.Key_Right) and (rest := self.suggestion()):
            self.correct(self.text() + rest)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if key in _STEPS:
            self.stepped.emit(_STEPS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit(control)
        elif key == Qt.Key.Key_Escape and self._escape_clears:
            self.set_query("")
        elif key == Qt.Key.Key_Space and control:
            self._offer_completions()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and not self.text().isspace() and (rest := self.suggestion()):
            cursor = self.cursorRect()
            room = cursor.adjusted(cursor.width() // 2, 0, 0, 0)
            room.setRight(self.width() - self.textMargins().right())
            with QPainter(self) as painter:
                painter.setPen(self._theme.colors.muted)
                painter.setOpacity(0.7)
                painter.drawText(room, Qt.AlignmentFlag.AlignTop, one_line(rest))

    def _put(self, query: str) -> None:
        self._completer.cancel()
        self.completions = []
        self.setText(one_line(query))
        self.setFocus()

    def _on_edited(self, text: str) -> None:
        self.edited.emit()
        if text[-1:].isalnum():
            self._completer.call(lambda library: library.search.complete(text), self._take_completions, ignore)
        else:
            self._completer.cancel()
            self.completions = []

    def _take_completions(self, completions: list[str]) -> None:
        self.completions = completions
        self.update()

    def _offer_completions(self) -> None:
        menu = Menu(self, "Completions")
        for completion in self.completions:
            menu.add(completion, partial(self.correct, completion))
        if not self.completions:
            menu.add("No word in your files starts like that")
        menu.show_below(self)
