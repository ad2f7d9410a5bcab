"""The Library page: what is indexed, what could not be read, and the settings."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card
from desktop_miner.gui.library.exclusions import Exclusions
from desktop_miner.gui.library.folders import Folders, Indexing
from desktop_miner.gui.library.general import Doctor, General
from desktop_miner.gui.library.meaning import Meaning
from desktop_miner.gui.library.problems import Lookup, Problems
from desktop_miner.gui.library.reading import Languages, Ocr
from desktop_miner.gui.library.sensitive import SensitiveFiles
from desktop_miner.gui.library.sites import Sites
from desktop_miner.gui.page import Page
from desktop_miner.gui.widgets.layout import centred, column, frame, row, scrolling
from desktop_miner.gui.widgets.tabs import Tabs

CARDS: tuple[type[Card], ...] = (
    Indexing,
    Folders,
    Exclusions,
    Problems,
    Lookup,
    SensitiveFiles,
    Ocr,
    Meaning,
    Languages,
    Sites,
    General,
    Doctor,
)


class LibraryPage(Page):
    title = "Library"
    icon = "library"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._cards: dict[str, list[Card]] = {}
        self._stack = QStackedWidget()
        self.tabs = Tabs(list(dict.fromkeys(card.tab for card in CARDS)))
        self.setLayout(column(frame(row(self.tabs, None, margins=(14, 7, 14, 8)), "bar"), self._stack, spacing=0))
        self.setAcceptDrops(True)
        self.tabs.chosen.connect(self._open)
        context.monitor.changed.connect(self._refresh)
        self._open(self.tabs.current)

    def dropped(self, paths: list[str]) -> None:
        self.context.add_folders(paths)
        self.tabs.choose(Folders.tab)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.context.monitor.refresh()
        self._refresh()

    def _open(self, tab: str) -> None:
        if tab not in self._cards:
            self._cards[tab] = [card(self.context) for card in CARDS if card.tab == tab]
            cards = column(*self._cards[tab], spacing=14)
            self._stack.addWidget(scrolling(column(centred(cards, 860), None, margins=18)))
        self._stack.setCurrentIndex(list(self._cards).index(tab))
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            for card in self._cards[self.tabs.current]:
                card.refresh()
