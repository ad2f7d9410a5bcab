"""The files of the chosen group, and what can be done with them."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.list import FileList
from desktop_miner.gui.files.selection import places_among
from desktop_miner.gui.preview.summaries import show_summary
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.labels import Line
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.model import Hit
from desktop_miner.values import phrases
from desktop_miner.values.clusters import Cluster
from desktop_miner.values.reports import Selection

_BATCH = 40


class ClusterFiles(QWidget):
    split_wanted = Signal()
    tick_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._latest = Latest(context.workers.search)
        self._loaded = 0
        self.cluster = Cluster("", [], [])
        self.heading = Line(role="strong")
        self.tick = Button("Tick", self.tick_wanted.emit, "quiet")
        self.tick.setToolTip("Tick several groups to gather them (Space, or Ctrl+click)")
        self._split = Button("Split", self.split_wanted.emit, "quiet")
        self._split.setToolTip("Sort these files into groups of their own (double click)")
        self._summarize = Button("Summarize", self._show_summary, "quiet")
        self._report = Button("Report", self._show_report, "quiet")
        self.files = FileList(context, "Files of the group", snippet_lines=0)
        self.files.selection.all_places = lambda _loose: places_among(self.cluster.places[self._loaded :])
        self.files.more_wanted.connect(self._fetch)
        tools = (self.heading, self._split, self.tick, self._summarize, self._report)
        self.setLayout(column(row(*tools, spacing=0, margins=(16, 4, 8, 2), grow=self.heading), self.files, spacing=0))

    def show_cluster(self, cluster: Cluster | None, has_text: bool = True) -> None:
        cluster = cluster or Cluster("", [], [])
        self.heading.setText(phrases.joined(cluster.label, phrases.count(len(cluster.places), "file")))
        self.setVisible(bool(cluster.places))
        self._split.setVisible(has_text and len(cluster.places) > 2)
        self._summarize.setVisible(has_text)
        if cluster != self.cluster:
            self.cluster, self._loaded = cluster, 0
            self._latest.cancel()
            # The old rows stay until the new ones come. "Select all" must not span both groups meanwhile.
            self.files.clearSelection()
            self._fetch()
            if not cluster.places:
                self.files.show_hits([])

    def _fetch(self) -> None:
        places = self.cluster.places[self._loaded : self._loaded + _BATCH]
        if places and not self._latest.busy:
            self._latest.call(lambda library: library.clusters.hits(places), self._take, self._context.notify)

    def _take(self, hits: list[Hit]) -> None:
        first, self._loaded = not self._loaded, self._loaded + _BATCH
        if first:
            self.files.show_hits(hits)
        else:
            self.files.rows.extend(hits)
        if not hits:
            self._fetch()

    def _show_summary(self) -> None:
        show_summary(self, self._context, self.cluster.label, self.cluster.places)

    def _show_report(self) -> None:
        self._context.report_requested.emit(Selection(paths=tuple(self.cluster.paths), title=self.cluster.label))
