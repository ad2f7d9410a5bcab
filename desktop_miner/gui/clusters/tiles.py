"""Clusters as tiles, and what all three charts of the page share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter, QPen, QResizeEvent, QTransform

from desktop_miner.gui import wording
from desktop_miner.gui.charts.canvas import RIGHT, Canvas, Figure
from desktop_miner.gui.charts.chart import Chart
from desktop_miner.gui.charts.ink import blend
from desktop_miner.gui.charts.treemap import squarify
from desktop_miner.gui.clusters.level import Level
from desktop_miner.gui.theme import Theme
from desktop_miner.values import phrases
from desktop_miner.values.clusters import Cluster

_LEAST_AREA = 22
"""Of a tile, in squares of a line's height."""
_LEGIBLE_AREA = 16
"""In the same unit. Where the tiles would be smaller, the chart grows taller and scrolls."""
_STRETCHES = (2.4, 3.2, 1.8, 4.4)
"""How much wider than high the tiles are laid out. The first that gives the most labels room is taken."""
_TYPICAL, _LOOKED_AT = 5, 40


def described(cluster: Cluster) -> str:
    return "\n".join((cluster.label, phrases.count(len(cluster.places), "file"), ", ".join(cluster.terms))).strip()


def short_label(cluster: Cluster, longest: int) -> str:
    """The label's first two phrases if they fit, else its first."""
    parts = cluster.label.split(", ")
    return two if len(two := ", ".join(parts[:2])) <= longest else parts[0]


def typical_names(cluster: Cluster) -> list[str]:
    """The names of its most typical files. Of those that differ only in their digits, the first."""
    names: dict[str, str] = {}
    for place in cluster.places[:_LOOKED_AT]:
        name = wording.file_name(place.path)
        names.setdefault(re.sub(r"\d+", "", name), name)
    # "Water 2023.pdf" says more than "scan0139.pdf".
    return sorted(names.values(), key=lambda name: not re.search(r"[^\W\d_]{3} \w", name))[:_TYPICAL]


class ClusterChart(Chart):
    """The key of a mark is a cluster's number."""

    opened = Signal(object)
    """A double click, or Enter on the cluster that is already chosen."""
    stepped = Signal(QPoint)
    """A key was pressed, and the current mark is here."""

    def __init__(self, theme: Theme, name: str, spatial: bool = True) -> None:
        super().__init__(theme, name, spatial)
        self.chosen: int | None = None

    def show_level(self, level: Level) -> None:
        raise NotImplementedError

    def choose(self, number: int | None) -> None:
        self.chosen = number
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        if mark := self.mark_at(event.position()):
            self.opened.emit(mark.key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current and self.current.key == self.chosen:
            self.opened.emit(self.chosen)
        else:
            super().keyPressEvent(event)
            if self.current and event.isAccepted():
                self.stepped.emit(self.current.shape.boundingRect().center().toPoint())

    def paint_over(self, painter: QPainter) -> None:
        for mark in self.marks:
            if mark.key == self.chosen:
                painter.strokePath(mark.shape, QPen(self.ink.accent, 2))


@dataclass(frozen=True)
class ClusterTiles(Figure):
    """A card for each cluster, as large as the cluster, with the names of its most typical files."""

    clusters: Sequence[Cluster]
    ticked: frozenset[int]

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        sizes = [len(cluster.places) for cluster in self.clusters]
        # The smallest groups get more than their share, to have room for a name.
        least = _LEAST_AREA * canvas.line**2 / max(box.width() * box.height(), 1)
        areas = _shares(sizes, least)
        order = sorted(range(len(areas)), key=lambda number: -areas[number])
        falling = [areas[number] for number in order]
        words = (self.clusters[number].label.partition(", ")[0].split() for number in order)
        small = canvas.ink.sized(0.85, bold=True)
        widths = [max((canvas.width(word, small) for word in own), default=0) for own in words]

        def legible(tiles: list[QRectF]) -> int:
            pairs = zip(tiles, widths, strict=True)
            return sum(tile.width() >= width + 12 and tile.height() > canvas.line for tile, width in pairs)

        tiles = max((_laid_out(falling, box, stretch) for stretch in _STRETCHES), key=legible)
        for number, tile in zip(order, tiles, strict=True):
            self._draw_tile(canvas, number, tile)

    def _draw_tile(self, canvas: Canvas, number: int, tile: QRectF) -> None:
        cluster, ink, ticked = self.clusters[number], canvas.ink, number in self.ticked
        color = ink.color(number if cluster.terms or cluster.subjects else "other")
        canvas.fill(tile, blend(ink.ground, color, 0.3 if ticked else 0.11), 6)
        canvas.mark(tile, number, described(cluster), 6)
        margin = min(7, max(0, (tile.height() - canvas.line) / 2 - 0.5))
        inside = tile.adjusted(7, margin, -4, -min(margin, 2))
        whole, heading = "✓ " * ticked + cluster.label, inside.adjusted(13, 0, 0, 0)
        if canvas.fits(heading, whole, ink.sized(bold=True)):
            canvas.fill(QRectF(inside.left(), inside.top() + canvas.line / 2 - 4, 8, 8), color, 4)
        else:
            heading = inside
        label, font = _fitted(canvas, whole, heading)
        used = canvas.wrapped(heading, label, ink.text, font)
        lines = [(name, blend(ink.text, ink.muted, 0.4)) for name in typical_names(cluster)]
        count = phrases.count(len(cluster.places), "file")
        beside = QRectF(heading.left(), heading.top(), heading.width() - 3, canvas.line)
        if used and canvas.width(f"{label}  {count}", font) < beside.width():
            canvas.text(beside, count, RIGHT, ink.muted, canvas.small)
        else:
            lines.insert(0, (count, ink.muted))
        height = canvas.metrics(canvas.small).height() + 1
        for at, (text, shade) in enumerate(lines[: int((inside.height() - used) / height)] if used else ()):
            row = QRectF(inside.left(), inside.top() + used + at * height, inside.width(), height)
            canvas.text(row, text, color=shade, font=canvas.small)


def _laid_out(areas: list[float], box: QRectF, stretch: float) -> list[QRectF]:
    """Words need width, so squares are laid out in a narrower box and then stretched."""
    to_box, tiles = QTransform().translate(box.left(), box.top()).scale(stretch, 1), []
    for room in map(to_box.mapRect, squarify(areas, QRectF(0, 0, box.width() / stretch, box.height()))):
        gap = min(2.5, room.width() / 4, room.height() / 4)
        tiles.append(room.adjusted(gap, gap, -gap, -gap))
    return tiles


def _shares(sizes: Sequence[int], least: float) -> list[float]:
    """In proportion to the sizes, but none below `least`; equal, if there is no room for that."""
    total, room = sum(sizes), 1.0
    for size in sorted(sizes)[:-1]:
        if size * room / max(total, 1) < least:
            total, room = total - size, room - least
    return [max(size * room / max(total, 1), least) for size in sizes]


def _fitted(canvas: Canvas, label: str, box: QRectF) -> tuple[str, QFont]:
    """The whole label if it fits, in a smaller font if need be; else without its last phrases."""
    parts, small = label.split(", "), canvas.ink.sized(0.85, bold=True)
    for count in range(len(parts), 0, -1):
        for font in (canvas.ink.sized(bold=True), small):
            if canvas.fits(box, text := ", ".join(parts[:count]), font):
                return text, font
    return parts[0], small


class Tiles(ClusterChart):
    def show_level(self, level: Level) -> None:
        self.show_figure(ClusterTiles(level.clusters, frozenset(level.ticked)))
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _fit_height(self) -> None:
        count = len(self.figure.clusters) if isinstance(self.figure, ClusterTiles) else 0
        self.setMinimumHeight(count * _LEGIBLE_AREA * self.fontMetrics().height() ** 2 // max(self.width(), 1))
