"""The pages that the window has. Each is imported when it is first shown, so that starting pays for one."""

from dataclasses import dataclass
from importlib import import_module

from desktop_miner.gui.page import Page


@dataclass(frozen=True)
class Entry:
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


WELCOME = Entry("Welcome", "welcome")
SEARCH = Entry("Search", "search")
REPORTS = Entry("Reports", "reports")
TOPICS = Entry("Topics", "topics")
PAGES = (
    SEARCH,
    Entry("Clusters", "clusters"),
    Entry("Organize", "filing"),
    REPORTS,
    TOPICS,
    Entry("Library", "library"),
)
"""In the order of the sidebar, and of Ctrl+1 and up."""


def entry_titled(title: str) -> Entry:
    return next(entry for entry in (WELCOME, *PAGES) if entry.title == title)
