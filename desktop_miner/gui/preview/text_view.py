"""A document's text, with the matches marked."""

import re
from bisect import bisect_left
from itertools import accumulate

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QResizeEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from desktop_miner.engine.kinds import format_of
from desktop_miner.gui.plain import qt_spans, shown
from desktop_miner.gui.theme import Theme
from desktop_miner.model import Span

_LONG_LINE = re.compile(r"([^\n]{1500}[^\n ]*) ")
_BREAK_IN_SENTENCE = re.compile(r"(?<=[^\n]{40})\n(?=[a-zß-ÿ])")
_WRAPPED_LINE = re.compile(r"^([^\n\t]{54,79}[a-z,] ?\r?)\n(?=[a-zß-ÿ])", re.MULTILINE)
_TAB, _WIDEST_COLUMN, _COLUMN_GAP = 32, 280, 20
_MOST_COLUMNS = 64


def reflowed(text: str, name: str) -> str:
    """Joins lines that were broken to fit a page, since they would wrap raggedly here.

    A CSV file's separators become tabs. The length is unchanged, so the offsets of matches still hold.
    """
    format = format_of(name)
    if format == "csv":
        separator = max(",;\t", key=text.partition("\n")[0].count)
        return re.sub(f'("[^"]*")|{separator}', lambda match: match[1] or "\t", text)
    if format == "pdf":
        return _BREAK_IN_SENTENCE.sub(" ", text)
    return _WRAPPED_LINE.sub("\\1 ", text) if format in ("txt", "eml", "msg", "mbox") else text


class TextView(QPlainTextEdit):
    def __init__(self, theme: Theme) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self._theme = theme
        self._text = ""
        self._marks: list[Span] = []
        self._current: int | None = None
        self.setProperty("role", "reader")
        self.setAccessibleName("Text of the document")
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(10)
        self.verticalScrollBar().valueChanged.connect(self._mark_visible)
        theme.changed.connect(self._mark_visible)

    def show_text(self, text: str, marks: list[Span], current: int | None, in_columns: bool = False) -> None:
        """Scrolls only if the text or the current mark is new."""
        place = qt_spans(text, marks)
        if (text, place, current) == (self._text, self._marks, self._current):
            return
        self._marks, self._current = [], current
        if text != self._text:
            self._text = text
            self.clear()
            self._set_columns(_longest_cells(text) if in_columns else [])
            # Qt lays out a paragraph at a time, so one endless line would stall it.
            self.setPlainText("\n".join(_LONG_LINE.sub("\\1\n", line) for line in shown(text).split("\n")))
        self._marks = place
        if current is not None:
            self.setTextCursor(self._cursor(place[current][0], place[current][0]))
            self.centerCursor()
        self._mark_visible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._mark_visible()

    def _set_columns(self, longest: list[str]) -> None:
        """Tab stops that line a sheet's cells up. Its rows are not wrapped, which would mix them."""
        self.setLineWrapMode(self.LineWrapMode.NoWrap if longest else self.LineWrapMode.WidgetWidth)
        widths = (min(self.fontMetrics().horizontalAdvance(cell), _WIDEST_COLUMN) + _COLUMN_GAP for cell in longest)
        option = self.document().defaultTextOption()
        option.setTabStopDistance(_TAB)
        option.setTabArray(list(accumulate(widths)))
        self.document().setDefaultTextOption(option)

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _mark_visible(self) -> None:
        """Only what is in sight is marked, since a part can hold thousands of matches."""
        colors = self._theme.colors
        first = self.cursorForPosition(QPoint(0, 0)).position()
        last = self.cursorForPosition(self.viewport().rect().bottomRight()).position()
        selections = []
        for number in range(bisect_left(self._marks, (first - 300, 0)), bisect_left(self._marks, (last + 300, 0))):
            current = number == self._current
            selection = QTextEdit.ExtraSelection()
            selection.cursor = self._cursor(*self._marks[number])
            selection.format.setBackground(colors.mark_current if current else colors.mark)
            selection.format.setForeground(Qt.GlobalColor.black if current else colors.on_mark)
            selections.append(selection)
        self.setExtraSelections(selections)


def _longest_cells(text: str) -> list[str]:
    """The longest cell of each column but the last."""
    longest: dict[int, str] = {}
    for line in text.split("\n"):
        for number, cell in enumerate(line.split("\t", _MOST_COLUMNS)[:-1]):
            if len(cell) >= len(longest.get(number, "")):
                longest[number] = cell
    return [shown(cell[:100]) for cell in longest.values()]
