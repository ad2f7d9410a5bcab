"""What the shell gives to every page."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from desktop_miner.gui.calls import Workers, ignore
from desktop_miner.gui.files.actions import FileActions
from desktop_miner.gui.files.opener import Opener
from desktop_miner.gui.files.thumbnails import ThumbnailLoader
from desktop_miner.gui.monitor import Monitor
from desktop_miner.gui.preferences import Preferences
from desktop_miner.gui.preview.renderer import Renderer
from desktop_miner.gui.shell.search_box import SearchBox
from desktop_miner.gui.tags.actions import TagActions
from desktop_miner.gui.theme import Theme
from desktop_miner.model import SavedSearch


class Context(QObject):
    notice = Signal(object)
    page_requested = Signal(str, str)
    saved_searches_changed = Signal()
    profiles_changed = Signal()
    report_requested = Signal(object)
    """A `Selection` of files to report on."""

    def __init__(self, workers: Workers, preferences: Preferences, theme: Theme) -> None:
        super().__init__()
        self.workers = workers
        self.preferences = preferences
        self.theme = theme
        self.monitor = Monitor(workers)
        self.opener = Opener(workers.new(), self.notify)
        self.actions = FileActions(self)
        self.tags = TagActions(self)
        self.renderer = Renderer(workers.new())
        self.thumbnails = ThumbnailLoader(workers.new())
        self.monitor.index_changed.connect(self.thumbnails.recheck)
        self.search_box = SearchBox(theme, workers)
        self.saved_searches: list[SavedSearch] = []
        # Qt then deletes them with the window, and not Python's collector on whichever thread it runs.
        for part in (workers, theme, self.monitor, self.thumbnails, self.opener):
            part.setParent(self)
        workers.failed.connect(self.notice)
        # Renaming a tag, or undoing that, rewrites saved searches.
        self.actions.ended.connect(lambda *_: self._load_saved())
        self._load_saved()

    def notify(self, message: str) -> None:
        """Tell the user something for a few seconds."""
        self.notice.emit(message)

    def go_to(self, title: str, tab: str = "") -> None:
        self.page_requested.emit(title, tab)

    def search(self, query: str) -> None:
        """Show the Search page with this query."""
        self.search_box.set_query(query)

    def add_folders(self, paths: Sequence[str]) -> None:
        # A call each, so that one bad path does not stop the others.
        for path in paths:
            self._add_folder(path)

    def _add_folder(self, path: str) -> None:
        self.workers.quick.call(lambda library: library.folders.add(path), self.monitor.refresh)

    def save_search(self, name: str, query: str) -> None:
        self.workers.quick.call(lambda library: library.history.save(name, query), self._load_saved)

    def unsave_search(self, name: str) -> None:
        self.workers.quick.call(lambda library: library.history.unsave(name), self._load_saved)

    def _load_saved(self, _result: object = None) -> None:
        self.workers.quick.call(lambda library: library.history.saved(), self._take_saved, ignore)

    def _take_saved(self, searches: list[SavedSearch]) -> None:
        self.saved_searches = searches
        self.saved_searches_changed.emit()
