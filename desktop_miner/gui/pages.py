"""The pages that the window has. Each is imported when it is first shown, so that starting pays for one."""

from dataclasses import dataclass
from importlib import import_module

from desktop_miner.gui.page import Page


@dataclass(frozen=True)
class Entry:
    """The page titled Search is `SearchPage` in search/page.py, and its icon is resources/icons/search.svg."""

    title: str

    @property
    def icon(self) -> str:
        return self.title.lower()

    def load(self) -> type[Page]:
        module = import_module(f"{__package__}.{self.title.lower()}.page")
        page: type[Page] = getattr(module, f"{self.title}Page")
        return page


WELCOME, SEARCH, REPORTS, TOPICS = map(Entry, ("Welcome", "Search", "Reports", "Topics"))
PAGES = (SEARCH, Entry("Clusters"), Entry("Organize"), REPORTS, TOPICS, Entry("Library"))
"""In the order of the sidebar, and of Ctrl+1 and up."""
