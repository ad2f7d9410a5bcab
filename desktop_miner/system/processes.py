"""Starting child processes, and keeping them modest."""

import multiprocessing
import os
import signal
import sys
import threading
import types
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any


class _Process(SpawnProcess):
    def start(self) -> None:
        # A spawned child imports the parent's main script, which would run a user's unguarded script again.
        main = sys.modules["__main__"]
        sys.modules["__main__"] = types.ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = main

    def __reduce__(self) -> tuple[object, ...]:
        return SpawnProcess, (), self.__dict__


class Spawner(SpawnContext):
    """Starts fresh interpreters: forking a process that has threads, Qt or an open database is not safe."""

    def __init__(self) -> None:
        self.started: list[SpawnProcess] = []

    def Process(self, **arguments: Any) -> SpawnProcess:  # type: ignore[override]
        self.started.append(_Process(**arguments))
        return self.started[-1]


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def give_way() -> None:
    """Take the processor only after processes of the usual priority. Children inherit this."""
    with suppress(OSError):
        if sys.platform == "win32":
            import psutil

            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(10)


def lower_priority() -> None:
    """Give way to the user's own work, on the processor and on the disk."""
    import psutil

    give_way()
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            psutil.Process().ionice(psutil.IOPRIO_LOW)
        elif sys.platform == "linux":
            psutil.Process().ionice(psutil.IOPRIO_CLASS_BE, 7)


def limit_memory(size: int) -> None:
    """Make allocations past `size` fail. Only Linux enforces this."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (size, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def kill_children(pid: int) -> None:
    """End what one of our workers has started, such as Tesseract."""
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def on_signal(action: Callable[[], None], *signals: int) -> None:
    """Call `action` from a new thread: the main one may hold the very lock that it needs."""
    for number in signals:
        signal.signal(number, lambda *_: threading.Thread(target=action, daemon=True).start())


def when_parent_ends(action: Callable[[], None]) -> None:
    """In a spawned process: call `action` from another thread once the parent is gone, however it went."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def wait() -> None:
        parent.join()
        action()

    threading.Thread(target=wait, daemon=True).start()
