"""The topics of a search's best results, as a line of chips for the Search page."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from desktop_miner.gui.calls import Latest
from desktop_miner.gui.clusters.tiles import described, short_label
from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import one_line, shortened, tooltip
from desktop_miner.gui.widgets.buttons import Button, Menu
from desktop_miner.gui.widgets.focus import ChipRow
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import row
from desktop_miner.values.clusters import LEAST_FOR_TOPICS, Cluster

_MOST_CHIPS = 8
_CHIP_EXTRA = 32
"""A chip's padding and gap, in pixels."""


class TopicChips(ChipRow):
    """Its space is reserved when the results appear, so that they do not jump when the topics arrive."""

    picked = Signal(object)
    """A `Cluster` to narrow the results to, or None for all of them again."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._latest = Latest(context.workers.new())
        self._asked: tuple[str, bool] | None = None
        self._enough = self._found_none = self._compact = False
        self.topics: list[Cluster] = []
        self.chosen: Cluster | None = None
        self.buttons = [Button("", partial(self._click, number), "chip") for number in range(_MOST_CHIPS)]
        self._all = Button("Topics", self._offer_all, "quiet").with_icon(context.theme, "clusters")
        self._caption = Label("Finding topics…", "muted")
        self.setProperty("role", "bar")
        self.setLayout(row(self._caption, *self.buttons, None, self._all, spacing=6, margins=(14, 0, 10, 1)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self.fontMetrics().height() + 26)
        for button in self.buttons:
            button.setCheckable(True)
        self.forget()

    def set_compact(self, compact: bool) -> None:
        """Only the menu, to stand at the end of another line."""
        self._compact, policy = compact, QSizePolicy.Policy
        self.setSizePolicy(policy.Fixed if compact else policy.Ignored, policy.Fixed)
        self._arrange()

    def forget(self) -> None:
        """The search has changed."""
        self._latest.cancel()
        self._asked = self.chosen = None
        self.topics, self._found_none = [], False
        self._arrange()

    def expect(self, results: int) -> None:
        """Show the line if that many results can be grouped."""
        self._enough = results >= LEAST_FOR_TOPICS
        self._arrange()

    def follow(self, query: str, typing: bool) -> None:
        """Find the topics, once typing has paused. They do not change while one is chosen."""
        if self._enough and not self.chosen and not (self._latest.busy and self._asked == (query, typing)):
            self._asked = query, typing
            self._latest.call(
                lambda library: library.clusters.topics(query, typing=typing),
                self._take,
                lambda _message: self._take([]),
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _take(self, topics: list[Cluster]) -> None:
        self.topics = topics
        self._found_none = not self.topics
        self._arrange()

    def _arrange(self) -> None:
        self.setVisible(bool(self.chosen) or (self._enough and not self._found_none))
        self._caption.setVisible(not (self.topics or self._compact))
        room = 0 if self._compact else self.width() - self._all.sizeHint().width() - 30
        for number, button in enumerate(self.buttons):
            if number < len(self.topics):
                topic = self.topics[number]
                text = f"{shortened(short_label(topic, 22), 28)} ({len(topic.places)})"
                room -= self.fontMetrics().horizontalAdvance(text) + _CHIP_EXTRA
                button.set_label(text)
                button.setAccessibleName(one_line(f"Topic: {topic.label}"))
                button.setToolTip(tooltip(described(topic)))
                button.setChecked(topic is self.chosen)
            button.setVisible(number < len(self.topics) and room >= 0)
        self._all.set_label(shortened(self.chosen.label, 20) if self.chosen else "Topics")
        self._all.setEnabled(bool(self.topics))
        self._all.setVisible(bool(self.topics) or self._compact)

    def _click(self, number: int) -> None:
        self._latest.cancel()
        self.chosen = None if self.chosen is self.topics[number] else self.topics[number]
        self._arrange()
        self.picked.emit(self.chosen)

    def _offer_all(self) -> None:
        self._latest.cancel()
        menu = Menu(self.window(), "Topics of the best results")
        for number, topic in enumerate(self.topics):
            menu.add(topic.label, partial(self._click, number), str(len(topic.places)), topic is self.chosen)
        menu.show_below(self._all)
