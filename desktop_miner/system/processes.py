"""Measuring processes, and limiting their priority and memory."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import subprocess


class UsageMeter:
    """Reads how a process has spent its time, and its memory."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._processor_seconds: float | None = None

    def read(self, seconds: float) -> tuple[float, int]:
        """How much of the `seconds` since the last reading the process could use, and its resident bytes."""
        import psutil

        try:
            process = psutil.Process(self._pid)
            status, used, resident = process.status(), sum(process.cpu_times()[:2]), process.memory_info().rss
        except psutil.Error:
            return seconds, 0
        before, self._processor_seconds = self._processor_seconds, used
        if status == psutil.STATUS_STOPPED:
            return 0, resident
        # Waiting for a core is not hanging. Only Linux tells that from waiting for anything else.
        if status == psutil.STATUS_RUNNING and sys.platform == "linux" and before is not None:
            return min(seconds, used - before), resident
        return seconds, resident


def output_of(process: "subprocess.Popen[bytes]", given: bytes, seconds: float) -> bytes:
    """Feed another program and read its answer. It is killed after `seconds`, counted in ticks that leave out sleep."""
    ended = threading.Event()

    def guard() -> None:
        if not any(ended.wait(0.1) for _ in range(int(seconds * 10))):
            process.kill()

    threading.Thread(target=guard, daemon=True).start()
    try:
        return process.communicate(given)[0]
    finally:
        ended.set()
        process.kill()


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def give_way(to_all: bool = False) -> None:
    """Give this process a low CPU priority, below its parent's. Children inherit it.

    `to_all` takes the lowest, which also gives way to the workers.
    """
    with suppress(OSError):
        if sys.platform == "win32":
            import psutil

            psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if to_all else psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            # The scale ends at 19, so a child of the watcher must leave room below itself.
            os.nice(19 if to_all else max(2, 10 - os.nice(0)))


def lower_priority() -> None:
    """Lower this process's CPU and disk priority, so that the user's own work comes first."""
    import psutil

    give_way()
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            psutil.Process().ionice(psutil.IOPRIO_LOW)
        elif sys.platform == "linux":
            psutil.Process().ionice(psutil.IOPRIO_CLASS_BE, 7)


def limit_memory(size: int) -> None:
    """Make allocations past `size` fail. Only Linux enforces this; elsewhere `Child.run` has to notice."""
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
