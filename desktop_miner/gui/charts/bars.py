"""Horizontal bars and vertical columns, plain or stacked."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from desktop_miner.gui.charts.axes import label_axis, value_axis
from desktop_miner.gui.charts.canvas import RIGHT, Canvas, Datum, Figure

_THINNEST = 2.0


@dataclass(frozen=True)
class Bars(Figure):
    """A row each: label, bar and note."""

    data: Sequence[Datum]

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        if not self.data:
            return
        labels = min(max(canvas.width(datum.label) for datum in self.data), 0.4 * box.width())
        notes = min(max(canvas.width(datum.note, canvas.small) for datum in self.data), 0.4 * box.width())
        room, highest = box.width() - labels - notes - 28, max(datum.value for datum in self.data)
        for datum, row in zip(self.data, canvas.rows(box, len(self.data), 1.7), strict=True):
            height = row.height()
            canvas.mark(row, datum.key, datum.description, 4)
            canvas.text(QRectF(row.left() + 4, row.top(), labels, height), datum.label)
            note = QRectF(row.right() - notes - 4, row.top(), notes, height)
            canvas.text(note, datum.note, RIGHT, canvas.ink.muted, canvas.small)
            length = max(room * datum.value / highest, _THINNEST) if datum.value else 0.0
            for color, start, extent in _stacked(canvas, datum, length):
                canvas.fill(
                    QRectF(row.left() + labels + 14 + start, row.top() + 0.2 * height, extent, 0.6 * height), color
                )


@dataclass(frozen=True)
class Columns(Figure):
    """For a timeline. A datum whose key is None only keeps its place."""

    data: Sequence[Datum]
    wording: Callable[[float], str]

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        if not self.data:
            return
        plot = value_axis(canvas, box, 0, max(datum.value for datum in self.data), self.wording, whole=True)
        slot = plot.box.width() / len(self.data)
        width, labels = min(0.75 * slot, 56), []
        for place, datum in enumerate(self.data):
            middle = plot.box.left() + (place + 0.5) * slot
            labels.append((middle, datum.label))
            if datum.key is None:
                continue
            reach = min(slot, width + 16)
            canvas.mark(
                QRectF(middle - reach / 2, plot.box.top(), reach, plot.box.height()), datum.key, datum.description
            )
            length = max(plot.box.bottom() - plot.y(datum.value), _THINNEST) if datum.value else 0.0
            for color, start, extent in _stacked(canvas, datum, length):
                canvas.fill(QRectF(middle - width / 2, plot.box.bottom() - start - extent, width, extent), color)
        label_axis(canvas, plot.box, labels)


def _stacked(canvas: Canvas, datum: Datum, length: float) -> Iterator[tuple[QColor, float, float]]:
    """Colour, start and extent of each part, with a hairline between them where there is room."""
    start = 0.0
    for shade, value in (datum.parts or [(datum.shade, datum.value)]) if length else ():
        extent = length * value / datum.value
        yield canvas.ink.color(shade), start, extent - (extent > 4)
        start += extent
