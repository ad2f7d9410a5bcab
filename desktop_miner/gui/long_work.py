"""Long work in a child process, with progress and cancel: a thread would hold the window's interpreter."""

import signal
import threading
import time
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.util import Finalize
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.library import Library
from desktop_miner.model import Progress
from desktop_miner.system import log, memory, processes

# The child imports this module, and needs no Qt.
if TYPE_CHECKING:
    from desktop_miner.gui.calls import Failed, Workers

T = TypeVar("T")
Report = Callable[[Progress], None]
LongJob = Callable[[Library, Report], T]
"""Sent to the child, so a module-level function or a `partial` of one; best from a module that imports no Qt."""

_TICK = 0.1
_WARM_SECONDS = 90
_STOP = "stop"


class LongWork:
    """Runs one job at a time; a new job cancels the one before. The child stays a while, so the next starts at once.

    Cancelling kills the child. For work that writes, `gentle` makes the job's `progress` raise `CancelledError`
    instead, and the job's own ending is delivered.
    """

    def __init__(self, workers: "Workers", progress: Callable[[Progress], object], gentle: bool = False) -> None:
        self._workers, self._worker = workers, workers.new()
        self._progress, self._gentle = progress, gentle
        self._cancelled: threading.Event | None = None
        self._superseded = threading.Event()
        self._child: _Child | None = None

    @property
    def busy(self) -> bool:
        return self._cancelled is not None

    def start(self, job: LongJob[T], done: Callable[[T], object], failed: "Failed") -> None:
        """`progress`, then `done` or `failed`, are called on the UI thread."""
        self.cancel()
        self._superseded.set()
        cancelled = self._cancelled = threading.Event()
        superseded = self._superseded = threading.Event()

        def settle(action: Callable[[Any], object], value: object) -> None:
            if self._cancelled is cancelled:
                self._cancelled = None
                action(value)

        self._worker.call(lambda _: self._run(job, cancelled), partial(settle, done), partial(settle, failed))
        self._worker.call(lambda _: self._linger(superseded))

    def cancel(self) -> None:
        if self._cancelled:
            self._cancelled.set()
            if not self._gentle:
                self._cancelled = None

    def _run(self, job: LongJob[T], cancelled: threading.Event) -> Any:
        def stopping() -> bool:
            return cancelled.is_set() or self._workers.closed

        if stopping():
            raise CancelledError("Cancelled.")
        if not (self._child and self._child.process.is_alive()):
            self._child = _Child(self._workers.home)
        pipe, asked = self._child.pipe, False
        try:
            pipe.send(job)
            while self._gentle or not stopping():
                if stopping() and not asked:
                    pipe.send(_STOP)
                    asked = True
                if pipe.poll(_TICK):
                    kind, value = pipe.recv()
                    if kind != "progress":
                        break
                    self._workers.post(partial(self._tell, cancelled, value))
            else:
                self._end_child(kill=True)
                raise CancelledError("Cancelled.")
        except (EOFError, OSError) as error:
            self._end_child(kill=True)
            raise MinerError("The work stopped unexpectedly, perhaps for lack of memory.") from error
        if kind == "error":
            raise value
        return value

    def _tell(self, cancelled: threading.Event, progress: Progress) -> None:
        if self._cancelled is cancelled:
            self._progress(progress)

    def _linger(self, superseded: threading.Event) -> None:
        deadline = time.monotonic() + _WARM_SECONDS
        while self._child and not self._workers.closed and time.monotonic() < deadline:
            if superseded.wait(2 * _TICK):
                return
        # When quitting, an idle child is not waited for: unloading its libraries can take seconds.
        self._end_child(kill=self._workers.closed)

    def _end_child(self, kill: bool) -> None:
        if child := self._child:
            self._child = None
            child.pipe.close()
            if kill and child.process.pid and child.process.is_alive():
                processes.kill_children(child.process.pid)
                child.process.kill()
                child.process.join()


class _Child:
    def __init__(self, home: Path) -> None:
        spawner = processes.Spawner()
        self.pipe, theirs = spawner.Pipe()
        self.process = spawner.Process(target=_serve, args=[home, theirs])
        self.process.start()
        theirs.close()
        # Python waits for its children at exit, and this one ends when its pipe does.
        Finalize(self, self.pipe.close, exitpriority=1)


def _serve(home: Path, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with Library(home) as library:
        try:
            while True:
                if (job := pipe.recv()) != _STOP:
                    pipe.send(_outcome(job, library, pipe))
                    memory.release_memory()
        except (EOFError, OSError):
            return


def _outcome(job: LongJob[object], library: Library, pipe: Connection) -> tuple[str, object]:
    last = 0.0

    def report(progress: Progress) -> None:
        nonlocal last
        # Only a request to stop, or the end of the pipe, can arrive during a job.
        if pipe.poll():
            raise CancelledError("Cancelled.")
        if time.monotonic() - last >= _TICK / 2:
            last = time.monotonic()
            pipe.send(("progress", progress))

    try:
        return "result", job(library, report)
    except (MinerError, OSError) as error:
        return "error", error
    except MemoryError:
        return "error", MinerError("There is not enough memory for this. Try it on one folder.")
    except Exception as error:
        log.write(library.home, "Long work failed.", error)
        return "error", MinerError(f"Something went wrong ({type(error).__name__}: {error}).")
