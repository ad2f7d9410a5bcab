"""Topics with their words and files, and their course over time."""

import os
from functools import partial

from PySide6.QtCore import Qt

from desktop_miner.gui import wording
from desktop_miner.gui.charts.chart import Chart
from desktop_miner.gui.context import Context
from desktop_miner.gui.topics import topic_jobs
from desktop_miner.gui.topics.stream import Stream, in_order_of_time
from desktop_miner.gui.topics.tab import FolderChoice, Tab, left_out
from desktop_miner.gui.widgets.buttons import Button, Choice
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.gui.widgets.sortable_table import Column, SortableTable
from desktop_miner.values import phrases
from desktop_miner.values.topics import Topic, TopicModel

_COUNTS = {"": "Auto"} | {str(count): str(count) for count in (2, 3, 5, 8, 12, 20, 30, 50)}
_HEIGHTS = {"share": "Share", "documents": "Documents"}


class TopicsTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "topic")
        theme = context.theme
        self.model = TopicModel([], {}, [], [], 0, 0)
        self._shades: dict[str, int] = {}
        self._folder = FolderChoice(context, "In", "Whole library", self._find)
        self._other = FolderChoice(context, "Compare with", "Nothing", self._find)
        self._count = Choice(theme, "Topics", _COUNTS, "")
        self._height = Choice(theme, "Height", _HEIGHTS, "documents")
        self._update = Button("The library has changed. Update", self._find, "link")
        self._status = Label(role="muted", wrap=True)
        self._status.setContentsMargins(8, 6, 0, 0)
        columns: list[Column[Topic]] = [
            Column("Topic", lambda topic: topic.label, lambda topic: topic.label),
            Column("Share", _share, lambda topic: min(topic.folder_shares or [topic.share]), 5),
        ]
        self.table = SortableTable(
            theme, "Topics", columns, lambda topic: self._shades[topic.label], lambda topic: topic.label
        )
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.chart = Chart(theme, "Topics over time")
        self.words = Label(wrap=True, selectable=True)
        self.heading = Line(role="strong")
        self._all_periods = Button("All periods", self._show_topic, "link")
        choices = (row(each, None) for each in (self._folder, self._other, self._count, self._update))
        self.arrange(
            column(*choices, self.table, self._status, spacing=2, margins=(6, 6, 6, 8), grow=self.table),
            column(row(self.words, self._height, grow=self.words), self.chart, margins=(14, 8, 12, 6), grow=self.chart),
            row(self.heading, self._all_periods, margins=(16, 6, 8, 4), grow=self.heading),
        )
        self._count.changed.connect(self._find)
        self._height.changed.connect(self._draw)
        self.table.moved.connect(self._show_topic)
        self.chart.activated.connect(self._on_chart)
        self._find()

    def _find(self) -> None:
        under = self._folder.path
        if under is None:
            self._other.take(None)
        self._other.setVisible(under is not None)
        self._update.hide()
        self._take(TopicModel([], {}, [], [], 0, 0))
        self.say_busy("Finding topics…", self._find)
        k = int(self._count.value) if self._count.value else None
        self.work.start(partial(topic_jobs.topics, k, under, self._other.path), self._take, self._fail)

    def index_changed(self) -> None:
        super().index_changed()
        if self.model.topics or self.work.busy:
            self._update.show()
        else:
            self._find()

    def dropped(self, paths: list[str]) -> None:
        if folders := [path for path in paths if os.path.isdir(path)]:
            self._folder.take(folders[0])
            self._other.take(folders[1] if folders[1:] else None)
            self._find()

    def _fail(self, message: str) -> None:
        if self.context.monitor.indexing.folders:
            self.say("topics", "No topics", message, ("Try again", self._find))
        else:
            add = ("Add a folder", partial(self.context.go_to, "Library"))
            self.say("topics", "No topics yet", "Topics are found in the folders of your library.", add)

    def _take(self, model: TopicModel) -> None:
        self.model = model
        self._shades = {model.topics[number].label: shade for shade, number in enumerate(in_order_of_time(model))}
        self.table.show_items(model.topics)
        self.table.horizontalHeader().setVisible(bool(model.topics))
        self.table.setColumnWidth(
            1, self.fontMetrics().horizontalAdvance("∩ 100/100%" if model.folders[1:] else "Share") + 20
        )
        common = None
        if len(model.folders) == 2:
            shared = phrases.count(sum(topic.common for topic in model.topics), "common topic")
            common = f"{shared} (∩), by share of {' and '.join(map(wording.file_name, model.folders))}"
        self._status.say(
            phrases.joined(
                common, model.documents and phrases.count(model.documents, "document") or None, left_out(model.left_out)
            )
        )
        if model.topics:
            self.show_content()
            self._show_topic()
        else:
            self._fail(f"{model.message} Add a folder, or look in another.")

    def _on_chart(self, key: tuple[int, str | None]) -> None:
        self.table.selectRow(self.table.rows.items.index(self.model.topics[key[0]]))
        if key[1]:
            self._show_topic(key[1])

    def _show_topic(self, period: str | None = None) -> None:
        topic = self.table.current
        self._draw()
        self._all_periods.setVisible(period is not None)
        # The chart has all the room until there are files to list.
        self.panes.setVisible(topic is not None)
        if topic is None:
            self.words.setText("Choose a topic to see its words and files.")
            self.heading.setText("")
            self.show_hits([], "")
            return
        places = [each.place for each in topic.documents if period in (None, each.period)]
        self.words.setText(", ".join(each.word for each in topic.words))
        self.heading.setText(phrases.joined(topic.label, period, phrases.count(len(places), "document")))
        self.show_places(places, "No document is mainly about this topic" + (f" in {period}." if period else "."))

    def _draw(self) -> None:
        topic = self.table.current
        chosen = self.model.topics.index(topic) if topic in self.model.topics else None
        self.chart.show_figure(Stream(self.model, self._height.value == "documents", chosen))


def _share(topic: Topic) -> str:
    if not topic.folder_shares:
        return f"{topic.share:.0%}"
    return "∩ " * topic.common + "/".join(f"{100 * share:.0f}" for share in topic.folder_shares) + "%"
