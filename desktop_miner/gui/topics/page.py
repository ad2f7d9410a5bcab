"""The Topics page. Each tab is built when it is first chosen."""

from collections.abc import Callable

from desktop_miner.gui.context import Context
from desktop_miner.gui.page import Page
from desktop_miner.gui.topics.profiles_tab import ProfilesTab
from desktop_miner.gui.topics.tab import Tab
from desktop_miner.gui.topics.topics_tab import TopicsTab
from desktop_miner.gui.topics.trends_tab import TrendsTab
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.tabs import Tabs, TabViews

_TABS: dict[str, Callable[[Context], Tab]] = {"Over time": TopicsTab, "Trends": TrendsTab, "Interests": ProfilesTab}


class TopicsPage(Page):
    title = "Topics"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._views = TabViews(lambda name: _TABS[name](context))
        self._tabs = Tabs(list(_TABS))
        self._tabs.chosen.connect(self._open)
        bar = frame(row(self._tabs, None, margins=(14, 7, 14, 8)), "bar")
        self.setLayout(column(bar, self._views, spacing=0, grow=self._views))
        self.setAcceptDrops(True)
        self._tabs.choose(context.preferences.choice("topics_tab", _TABS))

    @property
    def tab(self) -> Tab:
        return self._views.built[self._tabs.current]

    def index_changed(self) -> None:
        for tab in self._views.built.values():
            tab.index_changed()

    def dropped(self, paths: list[str]) -> None:
        self.tab.dropped(paths)

    def _open(self, name: str) -> None:
        self._views.open(name)
        self.context.preferences.set("topics_tab", name)
