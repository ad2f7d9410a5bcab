"""Runs the Search page's queries: merges keystrokes, stops superseded searches, fetches more."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal, SignalInstance

from desktop_miner.gui.calls import Job, Latest, Workers, ignore
from desktop_miner.library import Library
from desktop_miner.model import Facet, Facets, Place, Ranker, Results, Sort
from desktop_miner.values.reports import SearchOptions, Selection

_BATCH = 20
_LARGEST_BATCH = 500
_DEBOUNCE_MS = 15
_SLOW_MS = 300
_PAUSE_MS = 200
"""Counts and further hits wait for a pause in the typing, since they would hold up the next keystroke."""


@dataclass(frozen=True)
class SearchState:
    """Everything that the Search page asks for, as one value."""

    text: str = ""
    filters: tuple[Facet, ...] = ()
    ranker: Ranker = "best"
    sort: Sort = "relevance"
    reverse: bool = False
    like: tuple[Place, ...] = ()
    unlike: tuple[Place, ...] = ()
    by_meaning: bool = False
    """Whether search by meaning is on. The library knows; this makes a change ask again."""
    topic: tuple[Place, ...] = ()
    """The results of the topic chip that is chosen."""
    as_text: tuple[str, ...] = ()
    """Words that the user wants neither understood nor corrected."""

    @property
    def query(self) -> str:
        # Filters go first: the word being typed must stay last, and an unclosed quote would swallow them.
        return " ".join(filter(None, (*(facet.filter for facet in self.filters), self.text)))

    @property
    def typing(self) -> bool:
        return bool(self.text) and not self.text[-1].isspace()

    @property
    def selection(self) -> Selection:
        """The results, for a report."""
        return Selection(query=self.query, search=SearchOptions(self.ranker, self.typing, self.as_text))

    def find(
        self,
        library: Library,
        offset: int,
        limit: int,
        explain: bool = False,
        cancelled: Callable[[], bool] | None = None,
    ) -> Results:
        return library.search.find(
            self.query,
            limit=limit,
            offset=offset,
            ranker=self.ranker,
            sort=self.sort,
            reverse=self.reverse,
            typing=self.typing,
            like=self.like,
            unlike=self.unlike,
            explain=explain,
            among=self.topic,
            cancelled=cancelled,
            as_text=self.as_text,
        )

    def places(self, library: Library, loose: bool, corrected: str | None) -> list[Place]:
        """`corrected` is the respelt query, if the results on show are those of one."""
        query = self.query if loose else corrected or self.query
        return library.search.places(
            query,
            ranker=self.ranker,
            sort=self.sort,
            typing=self.typing,
            among=self.topic,
            as_text=self.as_text,
            loose=loose,
        )

    def facets(self, library: Library) -> Facets:
        return library.search.facets(self.query, typing=self.typing, ranker=self.ranker, as_text=self.as_text)

    def explain(self, place: Place, row: int, library: Library) -> dict[str, float] | None:
        # Neighbours too, in case the index has changed the order a little.
        hits = self.find(library, max(0, row - 5), 11, explain=True).hits
        return next((hit.explanation for hit in hits if hit.place == place), None)

    def without_filters(self, query: str) -> str:
        """The typed part of a corrected query."""
        for facet in self.filters:
            query = query.removeprefix(facet.filter).lstrip()
        return query


class SearchRunner(QObject):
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
        self.request = SearchState()
        self.answered: SearchState | None = None
        """The request whose results, or failure, were last announced."""
        self._hits = Latest(workers.search)
        self._extras = workers.extras
        self._facets = Latest(workers.extras)
        self._corrected: str | None = None
        self._loaded = 0
        self._more = False
        self._more_pending = False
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

    def all_places(self, loose: bool) -> Job[list[Place]] | None:
        """The job that lists all the results on show, unless they are all loaded."""
        if not (self.answered and self._more):
            return None
        return partial(self.answered.places, loose=loose, corrected=self._corrected)

    def ask(self, request: SearchState, typed: bool = False) -> None:
        if request.by_meaning and not self.request.by_meaning:
            self._extras.call(lambda library: library.search.warm_up(), failed=ignore)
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
        # It waits for a running search: during a first index, changes may come faster than answers.
        self._stale = self._hits.busy or self._debounce.isActive()
        if not self._stale:
            self._fetch(0, max(self._loaded, _BATCH), self.refreshed)

    def fetch_more(self) -> None:
        self._more_pending = self._pause.isActive() or self._hits.busy
        if self._more and self.settled and not self._more_pending:
            # Whoever has scrolled far is likely to go on.
            self._fetch(self._loaded, min(max(self._loaded // 2, _BATCH), _LARGEST_BATCH), self.extended)

    def _follow_up(self) -> None:
        if not self._facets.busy:
            self._facets.call(self.request.facets, self.counted.emit, ignore)
        if self._more_pending or self._loaded < _BATCH:
            self.fetch_more()

    def _run(self) -> None:
        self._stale = self._more_pending = False
        # Snippets are most of a search's cost, so the first answer holds only what can be seen.
        self._fetch(0, self._screenful(), self.found)

    def _fetch(self, offset: int, limit: int, announce: SignalInstance) -> None:
        request = self.request

        def take(results: Results) -> None:
            self._note_answer(request, offset + len(results.hits), results.more)
            self._corrected = results.did_you_mean if results.corrected else None
            if not offset and not self._pause.isActive():
                self._pause.start()
            announce.emit(results)
            if self._stale:
                self.refresh()

        def fail(message: str) -> None:
            self._note_answer(request, 0, False)
            self.failed.emit(message)

        def superseded() -> bool:
            return self.request is not request

        self._hits.call(lambda library: request.find(library, offset, limit, cancelled=superseded), take, fail)

    def _note_answer(self, request: SearchState, loaded: int, more: bool) -> None:
        self.answered, self._loaded, self._more = request, loaded, more
        self._slow.stop()
