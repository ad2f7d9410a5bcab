"""watchdog's observer, set up so that on every platform it reports promptly and says when it has lost events."""

import sys
from collections.abc import Callable, Iterable
from typing import Any

from watchdog.events import EventsLostEvent
from watchdog.observers.api import BaseObserver, EventEmitter

# Seconds. On Windows, watchdog collects events for this long before it hands them over.
_BATCH = 0.5
_FSEVENTS_LOST = 0x1 | 0x2 | 0x4  # MustScanSubDirs, UserDropped, KernelDropped

Subfolders = Callable[[str], Iterable[str]]
"""Gives the folders to watch at and below a folder, each after its parent."""


class _ReportsLosses(EventEmitter):
    def queue_events(self, *arguments: Any, **options: Any) -> None:
        try:
            super().queue_events(*arguments, **options)
        except RecursionError:
            # watchdog goes through a moved folder with os.walk(), which is recursive before Python 3.12.
            self._report_loss()

    def events_callback(self, paths: list[bytes], inodes: list[int], flags: list[int], ids: list[int]) -> None:
        """Only macOS calls this. watchdog ignores the flags by which that system tells of lost events."""
        if any(flag & _FSEVENTS_LOST for flag in flags):
            self._report_loss()
        super().events_callback(paths, inodes, flags, ids)  # type: ignore[misc]

    def _report_loss(self) -> None:
        self.queue_event(EventsLostEvent(self.watch.path, is_directory=True))


def observer(folders_to_watch: Subfolders, over_limit: Callable[[str], None]) -> BaseObserver:
    """Both callbacks are for Linux, where each folder takes one of a limited number of watches."""
    if sys.platform == "linux":
        from desktop_miner.system.inotify import SelectiveEmitter, SelectiveObserver

        return SelectiveObserver(_reporting_losses(SelectiveEmitter), folders_to_watch, over_limit)
    from watchdog.observers import Observer

    return batching_observer(Observer()._emitter_class)


def batching_observer(emitter: type[EventEmitter]) -> BaseObserver:
    """For systems that watch a whole tree at once."""
    return BaseObserver(_reporting_losses(emitter), timeout=_BATCH)


def _reporting_losses(emitter: type[EventEmitter]) -> type[EventEmitter]:
    return type(emitter.__name__, (_ReportsLosses, emitter), {})
