"""The Topics page. Each tab is built when it is first chosen."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from desktop_miner.gui.context import Context
from desktop_miner.gui.page import Page
from desktop_miner.gui.topics.profiles_tab import ProfilesTab
from desktop_miner.gui.topics.tab import Tab
from desktop_miner.gui.topics.topics_tab import TopicsTab
from desktop_miner.gui.topics.trends_tab import TrendsTab
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.tabs import Tabs

_TABS: dict[str, Callable[[Context], Tab]] = {"Over time": TopicsTab, "Trends": TrendsTab, "Interests": ProfilesTab}


class TopicsPage(Page):
    title = "Topics"
    icon = "topics"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._built: dict[str, Tab] = {}
        self._stack = QStackedWidget()
        self._tabs = Tabs(list(_TABS))
        self._tabs.chosen.connect(self._open)
        bar = frame(row(self._tabs, None, margins=(10, 4, 10, 6)), "bar")
        self.setLayout(column(bar, self._stack, spacing=0, grow=self._stack))
        self.setAcceptDrops(True)
        self._tabs.choose(context.preferences.choice("topics_tab", _TABS))

    @property
    def tab(self) -> Tab:
        return self._built[self._tabs.current]

    def index_changed(self) -> None:
        for tab in self._built.values():
            tab.index_changed()

    def dropped(self, paths: list[str]) -> None:
        self.tab.dropped(paths)

    def _open(self, name: str) -> None:
        if name not in self._built:
            self._built[name] = _TABS[name](self.context)
            self._stack.addWidget(self._built[name])
        self._stack.setCurrentWidget(self._built[name])
        self.context.preferences.set("topics_tab", name)
