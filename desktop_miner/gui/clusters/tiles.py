"""Clusters as tiles, and what all three charts of the page share."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from desktop_miner.gui import wording
from desktop_miner.gui.charts.canvas import Datum
from desktop_miner.gui.charts.chart import Chart
from desktop_miner.gui.charts.treemap import Treemap
from desktop_miner.gui.clusters.level import Level
from desktop_miner.gui.theme import Theme
from desktop_miner.values.clusters import Cluster

_LEAST_SHARE = 0.03


def described(cluster: Cluster) -> str:
    return "\n".join((cluster.label, wording.count(len(cluster.places), "file"), ", ".join(cluster.terms))).strip()


def short_label(cluster: Cluster, longest: int) -> str:
    """The label's first two phrases if they fit, else its first."""
    phrases = cluster.label.split(", ")
    return two if len(two := ", ".join(phrases[:2])) <= longest else phrases[0]


def other_terms(cluster: Cluster) -> str:
    """The cluster's terms that are not in its label."""
    return ", ".join(cluster.terms[cluster.label.count(", ") + 1 :])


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
                painter.strokePath(mark.shape, QPen(self.ink.text, 2))


class Tiles(ClusterChart):
    def show_level(self, level: Level) -> None:
        # The smallest groups get more than their share, to have room for a name.
        data, least = [], _LEAST_SHARE * sum(len(cluster.places) for cluster in level.clusters)
        for number, cluster in enumerate(level.clusters):
            note = wording.joined(wording.count(len(cluster.places), "file"), other_terms(cluster))
            shade, ticked = number if cluster.terms else "other", number in level.ticked
            area = max(len(cluster.places), least)
            data.append(Datum(number, cluster.label, area, shade, note, described(cluster), ticked))
        self.show_figure(Treemap(data))
