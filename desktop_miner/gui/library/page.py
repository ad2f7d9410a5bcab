"""The Library page: what is indexed, what could not be read, and the settings."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.context import Context
from desktop_miner.gui.library.card import Card
from desktop_miner.gui.library.exclusions import ExclusionsCard
from desktop_miner.gui.library.folders import FoldersCard, IndexingCard
from desktop_miner.gui.library.general import DoctorCard, GeneralCard
from desktop_miner.gui.library.meaning import MeaningCard
from desktop_miner.gui.library.passwords import PasswordsCard
from desktop_miner.gui.library.problems import LookupCard, ProblemsCard
from desktop_miner.gui.library.reading import LanguagesCard, OcrCard
from desktop_miner.gui.library.sensitive import SensitiveFilesCard
from desktop_miner.gui.library.sites import SitesCard
from desktop_miner.gui.page import Page
from desktop_miner.gui.widgets.layout import centred, column, frame, row, scrolling
from desktop_miner.gui.widgets.tabs import Tabs, TabViews

CARDS: tuple[type[Card], ...] = (
    IndexingCard,
    FoldersCard,
    ExclusionsCard,
    ProblemsCard,
    PasswordsCard,
    LookupCard,
    SensitiveFilesCard,
    OcrCard,
    MeaningCard,
    LanguagesCard,
    SitesCard,
    GeneralCard,
    DoctorCard,
)


class LibraryPage(Page):
    title = "Library"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._cards: dict[str, list[Card]] = {}
        self._views = TabViews(self._build)
        self.tabs = Tabs(list(dict.fromkeys(card.tab for card in CARDS)))
        self.setLayout(column(frame(row(self.tabs, None, margins=(14, 7, 14, 8)), "bar"), self._views, spacing=0))
        self.setAcceptDrops(True)
        self.tabs.chosen.connect(self._open)
        context.monitor.changed.connect(self._refresh)
        self._open(self.tabs.current)

    def open_tab(self, name: str) -> None:
        self.tabs.choose(name)

    def dropped(self, paths: list[str]) -> None:
        self.context.add_folders(paths)
        self.tabs.choose(FoldersCard.tab)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.context.monitor.refresh()
        self._refresh()

    def _build(self, tab: str) -> QWidget:
        self._cards[tab] = [card(self.context) for card in CARDS if card.tab == tab]
        return scrolling(column(centred(column(*self._cards[tab], spacing=14), 860), None, margins=18))

    def _open(self, tab: str) -> None:
        self._views.open(tab)
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            unread = self.context.monitor.unread
            self.tabs.buttons[ProblemsCard.tab].set_label(ProblemsCard.tab + f" ({unread:,})" * bool(unread))
            for card in self._cards[self.tabs.current]:
                card.refresh()
