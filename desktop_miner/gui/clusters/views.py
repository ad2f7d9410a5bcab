"""The four views of one level, and the message that replaces them while there are no clusters."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_miner.gui.clusters.dendrogram import DendrogramChart
from desktop_miner.gui.clusters.level import Level
from desktop_miner.gui.clusters.map import Map
from desktop_miner.gui.clusters.tiles import ClusterChart, Tiles
from desktop_miner.gui.clusters.tree import ClusterTree
from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.buttons import Button, Handler
from desktop_miner.gui.widgets.labels import Line, ProgressBar
from desktop_miner.gui.widgets.layout import column, row, scrolling
from desktop_miner.gui.widgets.message import Message
from desktop_miner.gui.widgets.tabs import Tabs
from desktop_miner.values import phrases
from desktop_miner.values.clusters import Cluster, Clustering

DENDROGRAM = "Dendrogram"


class ClusterViews(QWidget):
    aside_picked = Signal(object, bool)
    """Files that are in no group, as a `Cluster`, and whether they have text."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._found = Clustering()
        self.tiles, self.tree, self.map = Tiles(theme, "Groups"), ClusterTree(), Map(theme)
        self.dendrogram = DendrogramChart(theme)
        self.charts = (self.tiles, self.map, self.dendrogram)
        tiles, tall = _scrolled(self.tiles), _scrolled(self.dendrogram)
        self._panes: dict[str, QWidget] = {"Tiles": tiles, "Tree": self.tree, "Map": self.map, DENDROGRAM: tall}
        self.tabs = Tabs(list(self._panes))
        self.message = Message(theme)
        self._stack = QStackedWidget()
        for pane in (self.message, *self._panes.values()):
            self._stack.addWidget(pane)
        self.gather = Button("", role="primary")
        self.refresh = Button("Update", role="link")
        self.refresh.setToolTip("Files have changed since they were grouped")
        self.meter = ProgressBar("Grouping")
        self.meter.setFixedWidth(110)
        self.cancel = Button("Cancel", role="quiet")
        self._outliers = Button("", partial(self._pick_aside, True), "link")
        self._no_text = Button("", partial(self._pick_aside, False), "link")
        self.members = Button("", role="link")
        self.members.setToolTip("Messages, attachments and archive entries are left out, or they would drown the files")
        self._note = Line(role="muted", elide=Qt.TextElideMode.ElideRight)
        top = row(self.tabs, None, self.refresh, self.meter, self.cancel, self.gather, spacing=4)
        foot = row(self._outliers, self._no_text, self.members, self._note, spacing=2, grow=self._note)
        self.setLayout(column(top, self._stack, foot, spacing=4, margins=(10, 6, 10, 0), grow=self._stack))
        self.refresh.hide()
        self.show_busy(False)

    def show_busy(self, busy: bool) -> None:
        self.meter.set(0, 0)
        for widget in (self.meter, self.cancel):
            widget.setVisible(busy)

    def show_level(self, level: Level, ticked: int) -> None:
        found = self._found = level.found or Clustering()
        for view in (self.tree, self.tiles):
            view.show_level(level)
        # These two take a pass over all documents.
        if slow := {"Map": self.map, DENDROGRAM: self.dendrogram}.get(self.tabs.current):
            slow.show_level(level)
        if level.clusters:
            self._stack.setCurrentWidget(self._panes[self.tabs.current])
        for button, count, text in (
            (self.gather, ticked, f"Gather {phrases.count(ticked, 'group')}"),
            (self._outliers, len(found.outliers), phrases.count(len(found.outliers), "outlier")),
            (self._no_text, len(found.no_text), f"{len(found.no_text):,} without text"),
            (self.members, found.members_left_out, f"Add {found.members_left_out:,} from mail and archives"),
        ):
            button.set_label(text)
            button.setVisible(bool(count))
        sensitive = (
            f"{phrases.count(found.sensitive, 'sensitive file')} kept out of labels" if found.sensitive else None
        )
        self._note.setText(phrases.joined(found.message if found.clusters else None, sensitive))

    def choose(self, number: int | None) -> None:
        for view in (self.tree, *self.charts):
            view.choose(number)

    def say(self, icon: str, heading: str, detail: str = "", action: tuple[str, Handler] | None = None) -> None:
        self.message.say(icon, heading, detail, action)
        self._stack.setCurrentWidget(self.message)

    def _pick_aside(self, outliers: bool) -> None:
        label, places = ("Outliers", self._found.outliers) if outliers else ("Without text", self._found.no_text)
        self.aside_picked.emit(Cluster(label, [], places), outliers)


def _scrolled(chart: ClusterChart) -> QWidget:
    area = scrolling(column(chart), "sheet")
    chart.stepped.connect(lambda point: area.ensureVisible(point.x(), point.y()))
    return area
