"""The Organize page."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from desktop_miner.gui.context import Context
from desktop_miner.gui.organize.accuracy import AccuracyTab
from desktop_miner.gui.organize.choices import ChoicesTab
from desktop_miner.gui.organize.history import HistoryTab
from desktop_miner.gui.organize.inbox import InboxTab
from desktop_miner.gui.page import Page
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.tabs import Tabs

_INBOX = "To file"


class OrganizePage(Page):
    title = "Organize"
    icon = "organize"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.inbox, self.history = InboxTab(context), HistoryTab(context)
        self.choices, self.accuracy = ChoicesTab(context), AccuracyTab(context)
        self._views: dict[str, InboxTab | HistoryTab | ChoicesTab | AccuracyTab] = {
            _INBOX: self.inbox,
            "History": self.history,
            "Auto-filing and rules": self.choices,
            "Accuracy": self.accuracy,
        }
        self.tabs, self._stack = Tabs(list(self._views)), QStackedWidget()
        for view in self._views.values():
            self._stack.addWidget(view)
        self.setLayout(column(frame(row(self.tabs, None, margins=(14, 7, 14, 8)), "bar"), self._stack, spacing=0))
        self.setAcceptDrops(True)
        self.tabs.chosen.connect(self._open)

    def index_changed(self) -> None:
        self._views[self.tabs.current].refresh()

    def dropped(self, paths: list[str]) -> None:
        self.tabs.choose(_INBOX)
        self.inbox.choose(paths[0])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.index_changed()

    def _open(self, tab: str) -> None:
        self._stack.setCurrentWidget(self._views[tab])
        self.index_changed()
