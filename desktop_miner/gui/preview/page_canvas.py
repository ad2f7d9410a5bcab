"""A drawn page with its marks, its covered secrets, and words that can be selected."""

from itertools import chain

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.preview.page_words import PageWord, copied
from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.buttons import Menu, key_names
from desktop_miner.values.scans import Box

MARGIN = 10


class PageCanvas(QWidget):
    double_clicked = Signal()
    """Not on a word, which a double click selects."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.image = QImage()
        self.marks: tuple[tuple[Box, ...], ...] = ()
        self.current: int | None = None
        self.secrets: tuple[tuple[Box, ...], ...] = ()
        self.withheld = False
        """Hide the whole page: it has a secret whose position is not known, as in a scan."""
        self.revealed = False
        self._words: tuple[PageWord, ...] = ()
        self._anchor, self._selected = 0, slice(0)
        self.setAccessibleName("Page")
        self.setAccessibleDescription("Select all and copy work on its words.")
        self.setMouseTracking(True)

    @property
    def words(self) -> tuple[PageWord, ...]:
        return () if self.withheld and not self.revealed else self._words

    def set_words(self, words: tuple[PageWord, ...]) -> None:
        if words != self._words:
            self._words = words
            self._select(slice(0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if words else Qt.FocusPolicy.NoFocus)

    def copy(self) -> None:
        if text := copied(self.words[self._selected], self.revealed):
            QGuiApplication.clipboard().setText(text)

    def rect_of(self, box: Box) -> QRectF:
        size = self.image.deviceIndependentSize()
        left, top, width, height = box
        rect = QRectF(left * size.width(), top * size.height(), width * size.width(), height * size.height())
        return rect.translated(MARGIN, MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet, colors = self.rect_of((0, 0, 1, 1)), self._theme.colors
        with QPainter(self) as painter:
            if self.image.isNull():
                painter.setPen(colors.muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            painter.fillRect(sheet.adjusted(-1, -1, 1, 1), colors.accent if self.hasFocus() else colors.border)
            if self.withheld and not self.revealed:
                painter.fillRect(sheet, colors.border)
                painter.setPen(colors.text)
                note = "This shows a secret that cannot be covered. Choose Reveal to see it, or Text to read the rest."
                flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(sheet.adjusted(30, min(60, sheet.height() / 4), -30, 0), flags, note)
                return
            painter.fillRect(sheet, Qt.GlobalColor.white)
            painter.drawImage(sheet.topLeft(), self.image)
            for box in () if self.revealed else chain(*self.secrets):
                painter.fillRect(self.rect_of(box).adjusted(-2, -2, 2, 2), Qt.GlobalColor.darkGray)
            # Like a highlighter pen: paper is white in either theme.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for number, boxes in enumerate(self.marks):
                painter.setOpacity(1 if number == self.current else 0.4)
                for box in boxes:
                    painter.fillRect(self.rect_of(box).adjusted(-1.5, -1.5, 1.5, 1.5), colors.mark_current)
            painter.setOpacity(0.3)
            for word in self.words[self._selected]:
                painter.fillRect(self.rect_of(word.box).adjusted(-1, 0, 1, 0), colors.fill)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.words:
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._extend_to(event.position())
            else:
                self._anchor = self._nearest(event.position())
                self._select(slice(0))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        on_word = self._is_on_word(event.position())
        self.setCursor(Qt.CursorShape.IBeamCursor if on_word else Qt.CursorShape.ArrowCursor)
        if event.buttons() & Qt.MouseButton.LeftButton and self.words:
            self._extend_to(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._is_on_word(event.position()):
            self._extend_to(event.position())
        else:
            self.double_clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._select(slice(None))
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.words:
            menu = Menu(self, "Page")
            menu.add("Copy", self.copy if self.words[self._selected] else None, key_names("Ctrl+C"))
            menu.add("Select all", lambda: self._select(slice(None)), key_names("Ctrl+A"))
            menu.popup(event.globalPos())

    def _select(self, words: slice) -> None:
        self._selected = words
        self.update()

    def _extend_to(self, point: QPointF) -> None:
        first, last = sorted((self._anchor, self._nearest(point)))
        self._select(slice(first, last + 1))

    def _is_on_word(self, point: QPointF) -> bool:
        return bool(self.words) and self.rect_of(self.words[self._nearest(point)].box).contains(point)

    def _nearest(self, point: QPointF) -> int:
        """A word on the same line counts as nearer than one above or below."""
        sheet, words = self.rect_of((0, 0, 1, 1)), self.words
        x, y = (point.x() - MARGIN) / sheet.width(), (point.y() - MARGIN) / sheet.height()

        def distance(number: int) -> float:
            left, top, width, height = words[number].box
            return max(left - x, x - left - width, 0) + 20 * max(top - y, y - top - height, 0)

        return min(range(len(words)), key=distance)
