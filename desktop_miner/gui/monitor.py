"""Polls the state of the index and of the watcher, which runs in another process."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from desktop_miner.gui.calls import Latest, Workers
from desktop_miner.library import Library
from desktop_miner.model import Activity, MeaningStatus, State, Status

_BUSY_MS = 400
_IDLE_MS = 1000
_BEHIND_MS = 2000
_HIDDEN_MS = 30_000
_START_SECONDS = 10
"""How long the watcher may take to come up before it counts as stopped."""
_NOTICE_SECONDS = 3


@dataclass(frozen=True)
class IndexingState:
    """The state of the index and the watcher, as far as it is cheap enough to poll."""

    generation: int | None = None
    activity: Activity = field(default_factory=Activity)
    paused: bool = False
    folders: tuple[str, ...] = ()
    error: str | None = None
    stopped: bool = False
    starting: bool = False
    """The watcher has yet to come up, or to notice a new folder."""

    @property
    def working(self) -> bool:
        return self.activity.watching and not self.paused and self.activity.progress.phase not in ("idle", "paused")

    @property
    def reading(self) -> bool:
        """Whether files may still be missing from the index. Scans and other slow work come after that."""
        return self.starting or (self.working and self.activity.progress.phase in ("scanning", "reading"))


class Monitor(QObject):
    changed = Signal()
    """`indexing`, `status` or `meaning` is new."""
    index_changed = Signal()
    noticed = Signal(str)
    """Something that the user must not miss, such as a restored backup."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.indexing = IndexingState()
        self.status: Status | None = None
        self.meaning: MeaningStatus | None = None
        self.ready = False
        """Whether `indexing` has been read yet."""
        self._workers = workers
        self._watcher = workers.new()
        self._poll = Latest(workers.quick)
        self._count = Latest(workers.new())
        self._visible = False
        self._status_is_old = True
        self._expected_by = self._noticed_by = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.CoarseTimer)
        self._timer.timeout.connect(self._poll_now)

    @property
    def by_meaning(self) -> bool:
        return bool(self.meaning and self.meaning.enabled and self.meaning.available)

    @property
    def unread(self) -> int:
        """How many files and folders could not be read at all."""
        if self.status is None:
            return 0
        return sum(self.status.states.get(state, 0) for state in (State.FAILED, State.LOCKED)) + len(
            self.status.unreadable
        )

    def start_watcher(self) -> None:
        self._expected_by = time.monotonic() + _START_SECONDS
        self._watcher.call(lambda library: library.background.start(), self.refresh)

    def stop_watcher(self, stopped: Callable[[], object]) -> None:
        """`stopped` is called on the worker's thread, since no events are handled while quitting."""

        def stop(library: Library) -> None:
            try:
                library.background.stop()
            finally:
                stopped()

        self._timer.stop()
        self._watcher.call(stop)

    def set_visible(self, visible: bool) -> None:
        self._visible = visible
        if visible:
            self.refresh()

    def toggle_pause(self) -> None:
        paused = self.indexing.paused
        self._workers.quick.call(
            lambda library: library.background.resume() if paused else library.background.pause(), self.refresh
        )

    def continue_on_battery(self) -> None:
        self._workers.quick.call(lambda library: library.background.continue_on_battery(), self.refresh)

    def refresh(self, _result: object = None) -> None:
        """Poll now. It can serve as the `done` of a call that changes the library."""
        self._status_is_old = True
        self._poll_now()

    def _poll_now(self) -> None:
        if self._visible:
            self._workers.quick.call(Library.take_notices, self._emit_notices)
        self._poll.call(_read, self._take, lambda message: self._take(replace(self.indexing, error=message)))

    def _emit_notices(self, notices: list[str]) -> None:
        if notices:
            self.noticed.emit("\n\n".join(notices))

    def _take(self, indexing: IndexingState) -> None:
        before, now = self.indexing, time.monotonic()
        first, self.ready = not self.ready, True
        if not first and set(indexing.folders) - set(before.folders):
            self._noticed_by = now + _NOTICE_SECONDS
        elif indexing.working or indexing.generation != before.generation:
            self._noticed_by = 0.0
        watching = indexing.activity.watching
        starting = now < (self._noticed_by if watching else self._expected_by)
        self.indexing = indexing = replace(indexing, starting=starting, stopped=not (watching or starting))
        if indexing != before:
            self._status_is_old = True
        resting = self._count.busy or (indexing.working and self._count.rest_left)
        if self._status_is_old and self._visible and not resting:
            self._status_is_old = False
            self._count.call(_count, lambda counts: self._take_counts(*counts), self._count_failed)
        self._timer.start(self._interval())
        if first or indexing != before:
            self.changed.emit()
        if not first and (indexing.generation, indexing.folders, indexing.error) != (
            before.generation,
            before.folders,
            before.error,
        ):
            self.index_changed.emit()

    def _interval(self) -> int:
        if not self._visible:
            return _HIDDEN_MS
        if self.indexing.working or self.indexing.starting or self._status_is_old:
            return _BUSY_MS
        return _IDLE_MS if QGuiApplication.focusWindow() else _BEHIND_MS

    def _take_counts(self, status: Status, meaning: MeaningStatus) -> None:
        if (status, meaning) != (self.status, self.meaning):
            self.status, self.meaning = status, meaning
            self.changed.emit()

    def _count_failed(self, message: str) -> None:
        if message != self.indexing.error:
            self._workers.failed.emit(message)


def _count(library: Library) -> tuple[Status, MeaningStatus]:
    return library.status(), library.meaning.status()


def _read(library: Library) -> IndexingState:
    activity = library.background.activity()
    folders = tuple(library.folders.paths())
    return IndexingState(library.generation(), activity, library.background.paused(), folders, activity.error)
