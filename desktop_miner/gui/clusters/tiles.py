"""Clusters as tiles, and what all three charts of the page share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from desktop_miner.gui import wording
from desktop_miner.gui.charts.canvas import Canvas, Figure
from desktop_miner.gui.charts.chart import Chart
from desktop_miner.gui.charts.ink import blend
from desktop_miner.gui.charts.treemap import squarify
from desktop_miner.gui.clusters.level import Level
from desktop_miner.gui.theme import Theme
from desktop_miner.values import phrases
from desktop_miner.values.clusters import Cluster

_LEAST_SHARE = 0.03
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
        areas = [max(size, _LEAST_SHARE * sum(sizes)) for size in sizes]
        order = sorted(range(len(areas)), key=lambda number: -areas[number])
        for number, room in zip(order, squarify([areas[number] for number in order], box), strict=True):
            gap = min(2.5, room.width() / 4, room.height() / 4)
            self._draw_tile(canvas, number, room.adjusted(gap, gap, -gap, -gap))

    def _draw_tile(self, canvas: Canvas, number: int, tile: QRectF) -> None:
        cluster, ink, ticked = self.clusters[number], canvas.ink, number in self.ticked
        color = ink.color(number if cluster.terms or cluster.subjects else "other")
        canvas.fill(tile, blend(ink.ground, color, 0.3 if ticked else 0.11), 6)
        canvas.mark(tile, number, described(cluster), 6)
        inside = tile.adjusted(10, 7, -8, -4)
        if inside.height() >= canvas.line:
            canvas.fill(QRectF(inside.left(), inside.top() + canvas.line / 2 - 4, 8, 8), color, 4)
        heading = inside.adjusted(14, 0, 0, 0)
        heading.setHeight(min(inside.height(), 2.2 * canvas.line))
        used = canvas.wrapped(heading, "✓ " * ticked + cluster.label, ink.text, ink.sized(bold=True))
        lines = [(phrases.count(len(cluster.places), "file"), ink.muted)]
        lines += [(name, blend(ink.text, ink.muted, 0.4)) for name in typical_names(cluster)]
        height = canvas.metrics(canvas.small).height() + 1
        for at, (text, shade) in enumerate(lines[: int((inside.height() - used) / height)] if used else ()):
            row = QRectF(inside.left(), inside.top() + used + at * height, inside.width(), height)
            canvas.text(row, text, color=shade, font=canvas.small)


class Tiles(ClusterChart):
    def show_level(self, level: Level) -> None:
        self.show_figure(ClusterTiles(level.clusters, frozenset(level.ticked)))
