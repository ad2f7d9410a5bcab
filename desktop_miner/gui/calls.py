"""Runs library calls off the UI thread, and hands their results back on it."""

import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from desktop_miner.errors import MinerError
from desktop_miner.library import Library
from desktop_miner.system import log

T = TypeVar("T")
Job = Callable[[Library], T]
Failed = Callable[[str], object]

_LONGEST_REST = 5.0


class Worker:
    """A thread with a `Library` of its own. Its jobs run in order; it starts with the first."""

    def __init__(self, workers: "Workers") -> None:
        self._workers = workers
        self._jobs: queue.SimpleQueue[Job[None] | None] = queue.SimpleQueue()
        self.thread = threading.Thread(target=self._serve, daemon=True)

    def call(self, job: Job[T], done: Callable[[T], object] | None = None, failed: Failed | None = None) -> None:
        """Run `job` here, then `done` or `failed` on the UI thread. Without `failed`, the user is told the message."""

        def run(library: Library) -> None:
            try:
                result = job(library)
            except Exception as error:
                self._workers.post(partial(failed or self._workers.failed.emit, _message(error, library.home)))
            else:
                if done:
                    self._workers.post(partial(done, result))

        self._jobs.put(run)
        if self.thread.ident is None:
            self.thread.start()

    def finish(self) -> None:
        """End the thread after the jobs it has."""
        self._jobs.put(None)

    def _serve(self) -> None:
        with Library(self._workers.home) as library:
            while job := self._jobs.get():
                job(library)


class Workers(QObject):
    """The window's threads. They are separate so that a slow call never holds up a keystroke."""

    failed = Signal(object)
    _posted = Signal(object)

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.home = home
        self.closed = False
        self._all: list[Worker] = []
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.search = self.new()
        """Runs nothing but the searches for hits."""
        self.preview = self.new()
        self.extras = self.new()
        """What may follow the hits: counts, similar files, explanations."""
        self.quick = self.new()
        """Settings, history and polling."""

    def new(self) -> Worker:
        self._all = [each for each in self._all if each.thread.ident is None or each.thread.is_alive()]
        self._all.append(Worker(self))
        return self._all[-1]

    def slow(self, job: Job[T], done: Callable[[T], object] | None = None, failed: Failed | None = None) -> None:
        """Run a long job on a thread of its own."""
        worker = self.new()
        worker.call(job, done, failed)
        worker.finish()

    def post(self, action: Callable[[], object]) -> None:
        """Run `action` on the UI thread. Any thread may call this."""
        if not self.closed:
            self._posted.emit(action)

    def close(self, seconds: float) -> bool:
        """Deliver nothing more, and wait that long for the threads. Returns whether they all ended."""
        self.closed = True
        deadline = time.monotonic() + seconds
        for worker in self._all:
            worker.finish()
        running = [worker.thread for worker in self._all if worker.thread.is_alive()]
        for thread in running:
            thread.join(max(0.0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in running)

    def _deliver(self, action: Callable[[], object]) -> None:
        if not self.closed:
            action()


class Latest:
    """Calls of which only the newest counts: an older one is skipped, or its result is dropped."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._current: object | None = None
        self._rested_at = 0.0

    @property
    def busy(self) -> bool:
        return self._current is not None

    @property
    def rest_left(self) -> float:
        """Seconds to wait before a repeat that nobody asked for, so that slow repeats leave the processor to others."""
        return max(0.0, self._rested_at - time.monotonic())

    def call(self, job: Job[T], done: Callable[[T], object], failed: Failed) -> None:
        token = self._current = object()

        def run(library: Library) -> Callable[[], object] | None:
            if self._current is not token:
                return None
            start = time.monotonic()
            result = job(library)
            self._rested_at = time.monotonic() + min(4 * (time.monotonic() - start), _LONGEST_REST)
            return partial(done, result)

        def settle(action: Callable[[], object] | None) -> None:
            if action and self._current is token:
                self._current = None
                action()

        self._worker.call(run, settle, lambda message: settle(partial(failed, message)))

    def cancel(self) -> None:
        self._current = None


def ignore(_message: str) -> None:
    """For an optional extra whose failure the main call reports anyway."""


def _message(error: Exception, home: Path) -> str:
    if isinstance(error, MinerError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror}: {error.filename}" if error.strerror and error.filename else str(error)
    log.write(home, "A call of the window failed.", error)
    return f"Something went wrong ({type(error).__name__}: {error}). “Check the index” in Library may find the cause."
