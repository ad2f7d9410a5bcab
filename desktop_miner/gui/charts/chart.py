"""The widget that shows a figure, with tooltips, keyboard focus and activation."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from desktop_miner.gui.charts.canvas import Canvas, ChartMark, Figure
from desktop_miner.gui.charts.ink import Ink
from desktop_miner.gui.plain import shown, tooltip
from desktop_miner.gui.theme import Theme

_KEY = Qt.Key
_ARROWS = {_KEY.Key_Left: (-1, 0), _KEY.Key_Right: (1, 0), _KEY.Key_Up: (0, -1), _KEY.Key_Down: (0, 1)}


class Chart(QWidget):
    activated = Signal(object)
    """The key of the mark that was clicked, or chosen with Enter."""
    toggled = Signal(object)
    """The same for Ctrl+click and Space."""
    back = Signal()
    """Backspace, or the mouse's back button."""

    def __init__(self, theme: Theme, name: str, spatial: bool = False) -> None:
        """Arrow keys step through the marks as they were drawn or, if `spatial`, to the nearest one that way."""
        super().__init__()
        self.figure: Figure | None = None
        self.marks: list[ChartMark] = []
        self.current: ChartMark | None = None
        self._theme = theme
        self._spatial = spatial
        self._hovered: ChartMark | None = None
        self._by_keyboard = False
        self._picture: QPixmap | None = None
        self.ink = Ink.load(theme.scheme, theme.font())
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        theme.changed.connect(self._restyle)

    def show_figure(self, figure: Figure | None) -> None:
        """Show this figure, or draw it again after a change. Focus stays on a mark with the same key."""
        self.figure = figure
        self._picture = None
        self.update()

    def mark_at(self, point: QPointF) -> ChartMark | None:
        self._drawn()
        return next((mark for mark in reversed(self.marks) if mark.shape.contains(point)), None)

    def paint_over(self, painter: QPainter) -> None:
        """For a subclass: what changes too often to draw the figure again, such as a lasso."""

    def paintEvent(self, event: QPaintEvent) -> None:
        picture = self._drawn()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            wash = QColor(self.ink.text)
            wash.setAlphaF(0.1)
            focused = self.current if self.hasFocus() and self._by_keyboard else None
            for mark in self.marks:
                if self._hovered and mark.key == self._hovered.key:
                    painter.fillPath(mark.shape, wash)
                if focused and mark.key == focused.key:
                    painter.strokePath(mark.shape, QPen(self.ink.ground, 4))
                    painter.strokePath(mark.shape, QPen(self.ink.text, 2))
            self.paint_over(painter)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            mark = self.mark_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(mark.tip) if mark else "", self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.mark_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._by_keyboard = False
        self.current = self.mark_at(event.position()) or self.current
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click may have changed the figure, and the second must not open what is there now.
        self.current = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        mark = self.mark_at(event.position())
        if event.button() == Qt.MouseButton.BackButton:
            self.back.emit()
        elif event.button() == Qt.MouseButton.LeftButton and mark and mark is self.current:
            held = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            (self.toggled if held else self.activated).emit(mark.key)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._drawn()
            self._focus(self.current or next(iter(self.marks), None))
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._drawn()
        key = event.key()
        if key == _KEY.Key_Backspace:
            self.back.emit()
        elif not self.marks:
            super().keyPressEvent(event)
        elif key in _ARROWS:
            self._focus(self._beside(*_ARROWS[_KEY(key)]))
        elif key in (_KEY.Key_Home, _KEY.Key_End):
            self._focus(self.marks[0 if key == _KEY.Key_Home else -1])
        elif self.current and key in (_KEY.Key_Return, _KEY.Key_Enter, _KEY.Key_Space):
            (self.toggled if key == _KEY.Key_Space else self.activated).emit(self.current.key)
        else:
            super().keyPressEvent(event)

    def _beside(self, across: int, down: int) -> ChartMark:
        here = self.current
        if here is None:
            return self.marks[0]
        if not self._spatial:
            keys: list[object] = []
            for mark in self.marks:
                if mark.key not in keys:
                    keys.append(mark.key)
            place = min(max(keys.index(here.key) + across + down, 0), len(keys) - 1)
            return next(mark for mark in self.marks if mark.key == keys[place])
        start = here.shape.boundingRect().center()

        def distance(mark: ChartMark) -> float:
            way = mark.shape.boundingRect().center() - start
            along, aside = way.x() * across + way.y() * down, way.x() * down + way.y() * across
            return along + 2 * abs(aside) if along > 0 and mark.key != here.key else math.inf

        nearest = min(self.marks, key=distance)
        return nearest if distance(nearest) < math.inf else here

    def _focus(self, mark: ChartMark | None) -> None:
        self.current, self._by_keyboard = mark, True
        if mark:
            self.setAccessibleDescription(shown(mark.tip))
            QToolTip.showText(self.mapToGlobal(mark.shape.boundingRect().center().toPoint()), tooltip(mark.tip), self)
        self.update()

    def _hover(self, mark: ChartMark | None) -> None:
        if mark is not self._hovered:
            self._hovered = mark
            self.setCursor(Qt.CursorShape.PointingHandCursor if mark else Qt.CursorShape.ArrowCursor)
            self.update()

    def _restyle(self) -> None:
        self.ink = Ink.load(self._theme.scheme, self._theme.font())
        self.show_figure(self.figure)

    def _drawn(self) -> QPixmap:
        ratio = self.devicePixelRatioF()
        size = self.size() * ratio
        if self._picture is None or self._picture.size() != size:
            self._picture = QPixmap(size)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
            with QPainter(self._picture) as painter:
                canvas = Canvas(painter, self.ink)
                if self.figure:
                    self.figure.draw(canvas, QRectF(self.rect()).adjusted(2, 2, -2, -2))
            self.marks, self._hovered, before = canvas.marks, None, self.current
            self.current = next((mark for mark in self.marks if before and mark.key == before.key), None)
        return self._picture
