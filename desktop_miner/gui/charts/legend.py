"""What the colours of a chart stand for."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from desktop_miner.gui.charts.canvas import Canvas, Datum, Figure


@dataclass(frozen=True)
class WithLegend(Figure):
    """A figure, and below it as many lines of swatches as they need."""

    figure: Figure
    entries: Sequence[Datum]

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        places, x, y = [], 0.0, 0.0
        for entry in self.entries:
            width = min(canvas.width(entry.label, canvas.small) + 30, box.width())
            if x + width > box.width():
                x, y = 0.0, y + canvas.line + 2
            places.append(QRectF(x, y, width, canvas.line))
            x += width
        top = box.bottom() - y - canvas.line
        self.figure.draw(canvas, box.adjusted(0, 0, 0, top - 8 - box.bottom()))
        for entry, place in zip(self.entries, places, strict=True):
            place.translate(box.left(), top)
            canvas.fill(QRectF(place.left() + 2, place.center().y() - 5, 10, 10), canvas.ink.color(entry.shade), 3)
            canvas.text(place.adjusted(17, 0, 0, 0), entry.label, color=canvas.ink.muted, font=canvas.small)
