"""The top of the hierarchy, with a line that cuts it."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPen

from desktop_miner.gui.charts.canvas import RIGHT, Canvas, Figure
from desktop_miner.gui.clusters.level import Level
from desktop_miner.gui.clusters.tiles import ClusterChart, described
from desktop_miner.gui.theme import Theme
from desktop_miner.values import phrases
from desktop_miner.values.clusters import Dendrogram

_TREE_SHARE = 0.5


@dataclass
class Branches(Figure):
    level: Level
    tree: Dendrogram

    def __post_init__(self) -> None:
        homes = {place: number for number, cluster in enumerate(self.level.clusters) for place in cluster.places}
        self._owners = [homes[leaf.places[0]] for leaf in self.tree.leaves]
        self.count = len(set(self._owners))
        self.joins: list[float] = []
        """The x positions at which the joins were drawn, from left to right."""
        self.edge = 0.0

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        tree, ink, painter = self.tree, canvas.ink, canvas.painter
        top, self.edge = box.top() + canvas.line, box.left() + _TREE_SHARE * box.width()
        pitch = (box.bottom() - top) / len(tree.leaves)
        order = tree.under(2 * len(tree.merges))
        ends = [QPointF(self.edge, top + (order.index(leaf) + 0.5) * pitch) for leaf in range(len(order))]
        for leaf, end, owner in zip(tree.leaves, ends, self._owners, strict=True):
            line = QRectF(self.edge + 14, end.y() - pitch / 2, box.right() - self.edge - 18, pitch)
            canvas.fill(QRectF(self.edge, end.y() - 4, 8, 8), ink.color(owner), 4)
            canvas.text(
                line.adjusted(0, 0, -44, 0), "✓ " * (owner in self.level.ticked) + leaf.label, font=canvas.small
            )
            canvas.text(line, f"{len(leaf.places):,}", RIGHT, ink.muted, canvas.small)
        for owner in dict.fromkeys(self._owners[leaf] for leaf in order):
            heights = [end.y() for end, each in zip(ends, self._owners, strict=True) if each == owner]
            band = QRectF(self.edge - 3, min(heights) - pitch / 2, box.right() - self.edge + 2, len(heights) * pitch)
            canvas.mark(band, owner, described(self.level.clusters[owner]), 4)
        self.joins = self._across(box.left() + 10)
        for number, (merge, across) in enumerate(zip(tree.merges, reversed(self.joins), strict=True)):
            one, other = ends[merge.left], ends[merge.right]
            inside = number < len(order) - self.count
            painter.setPen(QPen(ink.color(self._owners[tree.under(merge.left)[0]]) if inside else ink.muted, 1.5))
            painter.drawPolyline([one, QPointF(across, one.y()), QPointF(across, other.y()), other])
            ends.append(QPointF(across, (one.y() + other.y()) / 2))
        stops = [box.left(), *self.joins, self.edge]
        cut = (stops[self.count - 1] + stops[self.count]) / 2
        painter.setPen(QPen(ink.accent, 2, Qt.PenStyle.DashLine))
        painter.drawLine(QPointF(cut, top), QPointF(cut, box.bottom()))
        hint = f"{phrases.count(self.count, 'group')}. Drag the line, or press + or −"
        canvas.text(
            QRectF(box.left() + 4, box.top(), box.width(), canvas.line), hint, color=ink.muted, font=canvas.small
        )

    def _across(self, left: float) -> list[float]:
        """By distance, but with room for the line between any two joins."""
        distances = [merge.distance for merge in reversed(self.tree.merges)]
        span = (distances[0] - distances[-1] or 1) if distances else 1
        shares = (0.6 * (distances[0] - far) / span + 0.35 * at / len(distances) for at, far in enumerate(distances))
        return [left + share * (self.edge - left) for share in shares]


class DendrogramChart(ClusterChart):
    cut = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Dendrogram", spatial=False)
        self._dragging = False

    def show_level(self, level: Level) -> None:
        tree = level.found.dendrogram if level.found else None
        self.setMinimumHeight((len(tree.leaves) + 1) * (self.fontMetrics().height() - 1) if tree else 0)
        self.show_figure(Branches(level, tree) if tree else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._dragging = isinstance(self.figure, Branches) and event.position().x() < self.figure.edge - 3
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self._dragging and event.buttons() & Qt.MouseButton.LeftButton and isinstance(self.figure, Branches):
            self._cut_into(1 + sum(across < event.position().x() for across in self.figure.joins))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {"+": 1, "=": 1, "-": -1}.get(event.text())
        if step and isinstance(self.figure, Branches):
            self._cut_into(self.figure.count + step)
        else:
            super().keyPressEvent(event)

    def _cut_into(self, count: int) -> None:
        if (
            isinstance(self.figure, Branches)
            and count != self.figure.count
            and 1 <= count <= len(self.figure.tree.leaves)
        ):
            self.cut.emit(count)
