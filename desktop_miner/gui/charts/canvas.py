"""What a figure draws on: text that never overlaps, and marks that a person can point at."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath

from desktop_miner.gui.charts.ink import Ink
from desktop_miner.gui.plain import one_line

LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight


@dataclass(frozen=True)
class ChartMark:
    key: object
    """What the chart's signals carry. Marks with equal keys light up together and are one keyboard stop."""
    shape: QPainterPath
    tip: str
    """Plain text, for the tooltip and for screen readers."""


@dataclass(frozen=True)
class Datum:
    """One tile, slice or bar."""

    key: object
    label: str
    value: float
    shade: int | str = 0
    """A kind of file or a series' number: see `Ink.color`."""
    note: str = ""
    """Shown with the label where there is room."""
    tip: str = ""
    parts: Sequence[tuple[int | str, float]] = ()
    """Shades and values that add up to `value`, for a stacked bar."""

    @property
    def description(self) -> str:
        return self.tip or f"{self.label}\n{self.note}".strip()


class Figure:
    """A chart's data and the way to draw it. It knows no widget, so it draws as well into a PDF."""

    def draw(self, canvas: "Canvas", box: QRectF) -> None:
        raise NotImplementedError


class Canvas:
    def __init__(self, painter: QPainter, ink: Ink) -> None:
        self.painter = painter
        self.ink = ink
        self.marks: list[ChartMark] = []
        self.written: list[tuple[QRectF, str]] = []
        self.small = ink.sized(0.9)
        self.line = self.metrics().height()
        """The height of a line of text."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def metrics(self, font: QFont | None = None) -> QFontMetricsF:
        return QFontMetricsF(font or self.ink.font, self.painter.device())

    def width(self, text: str, font: QFont | None = None) -> float:
        return self.metrics(font).horizontalAdvance(one_line(text)) + 1

    def rows(self, box: QRectF, count: int, tallest: float) -> list[QRectF]:
        """Rows from the top of a box, at most `tallest` lines high. However thin, their text stays in the box."""
        inset = self.line / 2 if box.height() < count * self.line else 0.0
        height = min((box.height() - 2 * inset) / count, tallest * self.line)
        return [QRectF(box.left(), box.top() + inset + place * height, box.width(), height) for place in range(count)]

    def fill(self, shape: QRectF | QPainterPath, color: QColor, radius: float = 0.0) -> None:
        self.painter.fillPath(_path(shape, radius), color)

    def mark(self, shape: QRectF | QPainterPath, key: object, tip: str, radius: float = 0.0) -> None:
        """Make a shape answer the pointer and the keyboard. Where marks overlap, the later one is on top."""
        self.marks.append(ChartMark(key, _path(shape, radius), tip))

    def text(
        self,
        box: QRectF,
        text: str,
        align: Qt.AlignmentFlag = LEFT,
        color: QColor | None = None,
        font: QFont | None = None,
    ) -> bool:
        """Write a line in a box, cut short to fit. If it would touch other text, skip it and return False."""
        metrics = self.metrics(font)
        whole = one_line(text)
        line = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, box.width())
        if not line or box.width() <= 0 or (line != whole and len(line) < 3):
            return False
        width = metrics.horizontalAdvance(line)
        left = box.left() + (box.width() - width) * {CENTRE: 0.5, RIGHT: 1.0}.get(align, 0.0)
        place = QRectF(left, box.center().y() - metrics.height() / 2, width, metrics.height())
        room = place.adjusted(-2, 1, 2, -1)
        if any(room.intersects(taken) for taken, _ in self.written):
            return False
        self.written.append((place, line))
        self.painter.setFont(font or self.ink.font)
        self.painter.setPen(color or self.ink.text)
        self.painter.drawText(QPointF(left, place.top() + metrics.ascent()), line)
        return True

    def label(
        self, anchor: QPointF, text: str, within: QRectF, color: QColor | None = None, font: QFont | None = None
    ) -> bool:
        """Write on a backdrop at the free place nearest to a point, if there is one. Label the largest first."""
        size = QSizeF(min(self.width(text, font) + 10, within.width()), self.metrics(font).height() + 2)
        for across, down in ((0, 0), (0, -1), (0, 1), (0.6, 0), (-0.6, 0), (0, -2), (0, 2)):
            left = anchor.x() + (across - 0.5) * size.width()
            top = anchor.y() + (down * 1.1 - 0.5) * size.height()
            left = max(within.left(), min(left, within.right() - size.width()))
            top = max(within.top(), min(top, within.bottom() - size.height()))
            plate = QRectF(QPointF(left, top), size)
            if not any(plate.intersects(taken) for taken, _ in self.written):
                ground = QColor(self.ink.ground)
                ground.setAlphaF(0.85)
                self.fill(plate, ground, 4)
                return self.text(plate.adjusted(4, 0, -4, 0), text, CENTRE, color, font)
        return False

    def wrapped(self, box: QRectF, text: str, color: QColor | None = None, font: QFont | None = None) -> float:
        """Write as many lines as fit from the top of a box, and return the height that they took."""
        height = self.metrics(font).height()
        lines, most = self._lines(text, box.width(), font), int(box.height() / height)
        if 0 < most < len(lines):
            lines[most - 1] = " ".join(lines[most - 1 :])
        used = 0.0
        for line in lines[: max(most, 0)]:
            if not self.text(QRectF(box.left(), box.top() + used, box.width(), height), line, LEFT, color, font):
                break
            used += height
        return used

    def fits(self, box: QRectF, text: str, font: QFont | None = None) -> bool:
        """Whether `wrapped` would write all of it."""
        lines = self._lines(text, box.width(), font)
        is_low = len(lines) * self.metrics(font).height() <= box.height()
        return is_low and all(self.width(line, font) <= box.width() for line in lines)

    def _lines(self, text: str, width: float, font: QFont | None) -> list[str]:
        lines: list[str] = []
        for word in filter(None, one_line(text).split(" ")):
            if lines and self.width(f"{lines[-1]} {word}", font) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines


def _path(shape: QRectF | QPainterPath, radius: float) -> QPainterPath:
    if isinstance(shape, QPainterPath):
        return shape
    path = QPainterPath()
    path.addRoundedRect(shape, radius, radius)
    return path
