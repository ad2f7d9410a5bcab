"""The Organize page."""

from PySide6.QtGui import QShowEvent

from desktop_miner.gui.context import Context
from desktop_miner.gui.filing.accuracy_tab import AccuracyTab
from desktop_miner.gui.filing.history_tab import HistoryTab
from desktop_miner.gui.filing.inbox_tab import InboxTab
from desktop_miner.gui.filing.settings_tab import SettingsTab
from desktop_miner.gui.page import Page
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.tabs import Tabs, TabViews

Tab = InboxTab | HistoryTab | SettingsTab | AccuracyTab
_INBOX = "To file"
_OTHERS: dict[str, type[Tab]] = {"History": HistoryTab, "Auto-filing and rules": SettingsTab, "Accuracy": AccuracyTab}


class OrganizePage(Page):
    title = "Organize"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.inbox = InboxTab(context)
        self.tabs = Tabs([_INBOX, *_OTHERS])
        self._views = TabViews[Tab](lambda name: self.inbox if name == _INBOX else _OTHERS[name](context))
        self.setLayout(column(frame(row(self.tabs, None, margins=(14, 7, 14, 8)), "bar"), self._views, spacing=0))
        self._views.open(_INBOX)
        self.setAcceptDrops(True)
        self.tabs.chosen.connect(self._open)

    @property
    def tab(self) -> Tab:
        return self._views.built[self.tabs.current]

    def index_changed(self) -> None:
        self.tab.refresh()

    def dropped(self, paths: list[str]) -> None:
        self.tabs.choose(_INBOX)
        self.inbox.choose(paths[0])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.index_changed()

    def _open(self, tab: str) -> None:
        self._views.open(tab)
        self.index_changed()
