"""Axes with round numbers and labels that leave each other room."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from desktop_miner.gui.charts.canvas import CENTRE, RIGHT, Canvas


@dataclass(frozen=True)
class Plot:
    """The room inside the axes."""

    box: QRectF
    low: float
    high: float

    def y(self, value: float) -> float:
        return self.box.bottom() - (value - self.low) / (self.high - self.low) * self.box.height()


def ticks(low: float, high: float, most: int, whole: bool = False) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten that cover the range in about `most` steps."""
    if high <= low:
        high = low + (abs(low) or 1)
    rough = (high - low) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough), float(whole))
    return [number * step for number in range(math.floor(low / step), math.ceil(high / step) + 1)]


def value_axis(
    canvas: Canvas, box: QRectF, low: float, high: float, wording: Callable[[float], str], whole: bool = False
) -> Plot:
    """Draw grid lines with their values at the left, and leave a line below for `label_axis`."""
    values = ticks(low, high, min(5, int(box.height() / (2 * canvas.line))), whole)
    margin = max(canvas.width(wording(value), canvas.small) for value in values)
    plot = Plot(box.adjusted(margin + 8, canvas.line / 2, 0, -canvas.line - 6), values[0], values[-1])
    for value in values:
        y = round(plot.y(value))
        canvas.fill(QRectF(plot.box.left(), y, plot.box.width(), 1), canvas.ink.grid)
        place = QRectF(box.left(), y - canvas.line / 2, margin, canvas.line)
        canvas.text(place, wording(value), RIGHT, canvas.ink.muted, canvas.small)
    return plot


def label_axis(canvas: Canvas, box: QRectF, labels: Sequence[tuple[float, str]]) -> None:
    """Write (x, text) labels below a box: all of them, or every second, third and so on where room is short."""
    if not labels:
        return
    widest = max(canvas.width(text, canvas.small) for _, text in labels) + 12
    apart = (labels[-1][0] - labels[0][0]) / (len(labels) - 1) if len(labels) > 1 else widest
    for x, text in labels[:: math.ceil(widest / max(apart, 0.001))]:
        width = canvas.width(text, canvas.small)
        place = QRectF(min(x - width / 2, box.right() - width), box.bottom() + 6, width, canvas.line)
        canvas.text(place, text, CENTRE, canvas.ink.muted, canvas.small)
