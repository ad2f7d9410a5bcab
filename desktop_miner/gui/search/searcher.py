"""Runs the Search page's queries: merges keystrokes, drops superseded answers, fetches more."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal, SignalInstance

from desktop_miner.gui.calls import Latest, Workers, ignore
from desktop_miner.gui.search.request import Request
from desktop_miner.model import Results

_BATCH = 20
_DEBOUNCE_MS = 15
_SLOW_MS = 300
_PAUSE_MS = 200
"""Counts and further hits wait for a pause in the typing, since they would hold up the next keystroke."""


class Searcher(QObject):
    found = Signal(object)
    """`Results` of a new request."""
    refreshed = Signal(object)
    """`Results` of the same request, after the index changed."""
    extended = Signal(object)
    counted = Signal(object)
    """`Facets`."""
    failed = Signal(object)
    slow = Signal()

    def __init__(self, parent: QObject, workers: Workers, screenful: Callable[[], int]) -> None:
        super().__init__(parent)
        self._screenful = screenful
        self.request = Request()
        self.answered: Request | None = None
        """The request whose results, or failure, were last announced."""
        self._hits = Latest(workers.search)
        self._facets = Latest(workers.extras)
        self._loaded = 0
        self._more = False
        self._wanted = False
        """More hits were asked for when they could not be fetched."""
        self._stale = False
        self._debounce = QTimer(self, singleShot=True)
        self._debounce.timeout.connect(self._run)
        self._again = QTimer(self, singleShot=True)
        self._again.timeout.connect(self._refresh)
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(self.slow)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._follow_up)

    @property
    def settled(self) -> bool:
        return self.answered == self.request

    def ask(self, request: Request, typed: bool = False) -> None:
        self.request = request
        self._hits.cancel()
        self._facets.cancel()
        self._pause.stop()
        self._debounce.start(_DEBOUNCE_MS if typed else 0)
        if not self._slow.isActive():
            self._slow.start()

    def refresh(self) -> None:
        if not self._again.isActive():
            self._again.start(round(1000 * self._hits.rest_left))

    def _refresh(self) -> None:
        # Not by superseding: during a first index, changes may come faster than answers.
        self._stale = self._hits.busy or self._debounce.isActive()
        if not self._stale:
            self._fetch(0, max(self._loaded, _BATCH), self.refreshed)

    def fetch_more(self) -> None:
        self._wanted = self._pause.isActive() or self._hits.busy
        if self._more and self.settled and not self._wanted:
            self._fetch(self._loaded, _BATCH, self.extended)

    def _follow_up(self) -> None:
        if not self._facets.busy:
            self._facets.call(self.request.facets, self.counted.emit, ignore)
        if self._wanted or self._loaded < _BATCH:
            self.fetch_more()

    def _run(self) -> None:
        self._stale = self._wanted = False
        # Snippets are most of a search's cost, so the first answer holds only what can be seen.
        self._fetch(0, self._screenful(), self.found)

    def _fetch(self, offset: int, limit: int, announce: SignalInstance) -> None:
        request = self.request

        def take(results: Results) -> None:
            self._settle(request, offset + len(results.hits), results.more)
            if not offset and not self._pause.isActive():
                self._pause.start()
            announce.emit(results)
            if self._stale:
                self.refresh()

        def fail(message: str) -> None:
            self._settle(request, 0, False)
            self.failed.emit(message)

        self._hits.call(lambda library: request.find(library, offset, limit), take, fail)

    def _settle(self, request: Request, loaded: int, more: bool) -> None:
        self.answered, self._loaded, self._more = request, loaded, more
        self._slow.stop()
