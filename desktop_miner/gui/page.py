"""The base class of pages, and their list. Each is imported when it is first shown, so that starting pays for one."""

from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QFrame

from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import dropped_paths


class Page(QFrame):
    """Built when it is first shown. List its title in `PAGES` to give it a place in the sidebar."""

    title: ClassVar[str]

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self._missed_a_change = False
        self.setAccessibleName(self.title)
        context.monitor.index_changed.connect(self._on_index_changed)

    def index_changed(self) -> None:
        """Bring the page up to date. A hidden page is told when it is next shown."""

    def open_tab(self, name: str) -> None:
        """For a page that other pages lead into."""

    def dropped(self, paths: list[str]) -> None:
        """Files or folders were dropped on a page that called `setAcceptDrops(True)`."""

    def showEvent(self, event: QShowEvent) -> None:
        if self._missed_a_change:
            self._on_index_changed()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        # Accepting a move would let the file manager delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.dropped(dropped_paths(event.mimeData()))

    def _on_index_changed(self) -> None:
        self._missed_a_change = not self.isVisible()
        if self.isVisible():
            self.index_changed()


@dataclass(frozen=True)
class PageEntry:
    """The page titled Search is `SearchPage` in its package's page.py; its icon is resources/icons/search.svg."""

    title: str
    package: str

    @property
    def icon(self) -> str:
        return self.title.lower()

    def load(self) -> type[Page]:
        module = import_module(f"{__package__}.{self.package}.page")
        page: type[Page] = getattr(module, f"{self.title}Page")
        return page


WELCOME = PageEntry("Welcome", "welcome")
SEARCH = PageEntry("Search", "search")
REPORTS = PageEntry("Reports", "reports")
TOPICS = PageEntry("Topics", "topics")
PAGES = (
    SEARCH,
    PageEntry("Clusters", "clusters"),
    PageEntry("Organize", "filing"),
    REPORTS,
    TOPICS,
    PageEntry("Library", "library"),
)
"""In the order of the sidebar, and of Ctrl+1 and up."""


def entry_titled(title: str) -> PageEntry:
    return next(entry for entry in (WELCOME, *PAGES) if entry.title == title)
