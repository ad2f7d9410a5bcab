"""Long work in a child process, with progress and cancel: a thread would hold the window's interpreter."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.library import Library
from desktop_miner.model import Progress, Report
from desktop_miner.system import log, memory
from desktop_miner.system.children import Child, ChildDiedError, Link

# The child imports this module, and needs no Qt.
if TYPE_CHECKING:
    from desktop_miner.gui.calls import Failed, Workers

T = TypeVar("T")
P = ParamSpec("P")
LongJob = Callable[[Library, Report], T]
"""Sent to the child, so a module-level function or a `partial` of one; best from a module that imports no Qt."""

_TICK = 0.1
_WARM_SECONDS = 90


def feature_job(
    feature: str, method: Callable[Concatenate[Any, P], T], *args: P.args, **kwargs: P.kwargs
) -> LongJob[T]:
    """A job that calls a method of `library.<feature>` with these arguments and `progress`."""
    return partial(_call_feature, feature, method.__name__, args, kwargs)


def _call_feature(
    feature: str, method: str, args: tuple[object, ...], kwargs: dict[str, object], library: Library, progress: Report
) -> Any:
    return getattr(getattr(library, feature), method)(*args, **kwargs, progress=progress)


class LongWork:
    """Runs one job at a time; a new job cancels the one before. The child stays a while, so the next starts at once.

    Cancelling kills the child. For work that writes, `gentle` makes the job's `progress` raise `CancelledError`
    instead, and the job's own ending is delivered.
    """

    def __init__(self, workers: "Workers", progress: Callable[[Progress], object], gentle: bool = False) -> None:
        self._workers, self._worker = workers, workers.new()
        self._progress, self._gentle = progress, gentle
        self._cancelled: threading.Event | None = None
        self._child = Child(partial(Library, workers.home), idle_seconds=_WARM_SECONDS)

    @property
    def busy(self) -> bool:
        return self._cancelled is not None

    def start(self, job: LongJob[T], done: Callable[[T], object], failed: "Failed") -> None:
        """`progress`, then `done` or `failed`, are called on the UI thread."""
        self.cancel()
        cancelled = self._cancelled = threading.Event()

        def settle(action: Callable[[Any], object], value: object) -> None:
            if self._cancelled is cancelled:
                self._cancelled = None
                action(value)

        self._worker.call(lambda _: self._run(job, cancelled), partial(settle, done), partial(settle, failed))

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
        child, told = self._child, None
        child.start(partial(_work, job))
        ended = False
        while not ended:
            ended = child.poll(_TICK)
            if child.progress and child.progress is not told:
                told = child.progress
                self._workers.post(partial(self._tell, cancelled, told))
            if stopping() and self._gentle:
                child.cancel()
            elif stopping() and not ended:
                child.kill()
                raise CancelledError("Cancelled.")
        try:
            return child.result()
        except ChildDiedError as error:
            raise MinerError("The work stopped unexpectedly, perhaps for lack of memory.") from error

    def _tell(self, cancelled: threading.Event, progress: Progress) -> None:
        if self._cancelled is cancelled:
            self._progress(progress)


def _work(job: LongJob[T], link: Link) -> T:
    library: Library = link.state
    try:
        return job(library, link.report)
    except (MinerError, OSError):
        raise
    except MemoryError:
        raise MinerError("There is not enough memory for this. Try it on one folder.") from None
    except Exception as error:
        log.write(library.home, "Long work failed.", error)
        raise MinerError(f"Something went wrong ({type(error).__name__}: {error}).") from None
    finally:
        memory.release_memory()
