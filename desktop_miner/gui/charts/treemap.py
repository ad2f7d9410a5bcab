"""Tiles with areas in proportion to their values."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from desktop_miner.gui.charts.canvas import Canvas, Datum, Figure
from desktop_miner.gui.charts.ink import text_on


@dataclass(frozen=True)
class Treemap(Figure):
    data: Sequence[Datum]

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        data = sorted((datum for datum in self.data if datum.value > 0), key=lambda datum: -datum.value)
        bold = canvas.ink.sized(bold=True)
        for datum, room in zip(data, squarify([datum.value for datum in data], box), strict=True):
            gap = min(1.5, room.width() / 4, room.height() / 4)
            tile = room.adjusted(gap, gap, -gap, -gap)
            fill = canvas.ink.color(datum.shade)
            color = text_on(fill)
            canvas.fill(tile, fill, 4)
            canvas.mark(tile, datum.key, datum.description, 4)
            inside = tile.adjusted(8, 5, -6, -3)
            heading = QRectF(inside)
            heading.setHeight(min(inside.height(), 2.2 * canvas.line))
            if used := canvas.wrapped(heading, datum.label, color, bold):
                canvas.wrapped(inside.adjusted(0, used, 0, 0), datum.note, color, canvas.small)


def squarify(values: Sequence[float], box: QRectF) -> list[QRectF]:
    """A rectangle for each positive value, as nearly square as Bruls, Huizing and van Wijk (2000) make them.

    Give the largest first.
    """
    tiles: list[QRectF] = []
    rest = QRectF(box)
    while (start := len(tiles)) < len(values):
        side = min(rest.width(), rest.height())
        if side <= 0:
            return tiles + [QRectF(rest.left(), rest.top(), 0, 0) for _ in values[start:]]
        scale = rest.width() * rest.height() / sum(values[start:])
        row = [values[start] * scale]
        for value in values[start + 1 :]:
            if _worst([*row, value * scale], side) > _worst(row, side):
                break
            row.append(value * scale)
        depth, along = sum(row) / side, 0.0
        upright = rest.width() >= rest.height()
        for area in row:
            x, y, length = rest.left(), rest.top(), area / depth
            tiles.append(QRectF(x, y + along, depth, length) if upright else QRectF(x + along, y, length, depth))
            along += length
        rest.adjust(depth * upright, depth * (not upright), 0, 0)
    return tiles


def _worst(areas: Sequence[float], side: float) -> float:
    """The most stretched aspect ratio in a row of these areas."""
    square = (sum(areas) / side) ** 2
    return max(max(areas) / square, square / min(areas))
