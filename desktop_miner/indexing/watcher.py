"""Hearing of changes on disk. An event only says where to look; the scan decides what happened."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from desktop_miner.home import Home
from desktop_miner.indexing.exclusions import MARKERS, Rules
from desktop_miner.indexing.pending import Pending
from desktop_miner.system import files
from desktop_miner.system.files import is_inside

# Without a filter, our own reads would come back as events.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileAttribEvent, events.FileMovedEvent),
    *(events.FileDeletedEvent, events.DirCreatedEvent, events.DirAttribEvent, events.DirMovedEvent),
    *(events.DirDeletedEvent, events.EventsLostEvent),
]
# Not modifications: every write to the index would be one.
_REQUEST_EVENTS: list[type[events.FileSystemEvent]] = [events.FileCreatedEvent, events.FileMovedEvent]
_OVER_LIMIT = "has more subfolders than the system lets a program watch"
_SILENT = "is on a share or drive that does not report all changes"


@dataclass
class _Watch:
    identity: object
    """Unmounting, remounting and renaming a folder send no event, but they change this."""
    handle: ObservedWatch | None = None
    deaf: str | None = None
    """Why events are not enough here."""


class _Handler(events.FileSystemEventHandler):
    def __init__(self, hear: Callable[[events.FileSystemEvent], None]) -> None:
        self.dispatch = hear  # type: ignore[assignment, method-assign]


class _LimitListener(logging.Handler):
    """Once it runs, watchdog tells of the watch limit only in its log."""

    def __init__(self, hear: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._hear = hear

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Unable to") and isinstance(record.args, tuple):
            self._hear(os.fsdecode(record.args[0]))  # type: ignore[arg-type]


class Watcher:
    """`ring` is called, from another thread, whenever `pending` gets a path or a request lands in `home`."""

    def __init__(self, rules: Rules, home: Home, ring: Callable[[], None]) -> None:
        self.pending = Pending()
        self._rules, self._ring = rules, ring
        self._watches: dict[str, _Watch] = {}
        self._listener = _LimitListener(self._over_limit)
        logging.getLogger("watchdog").addHandler(self._listener)
        self._observer = Observer(timeout=30)
        self._observer.start()
        requests = {str(path) for path in (home.settings, home.wake, home.damage_mark)}

        def hear(event: events.FileSystemEvent) -> None:
            if event.src_path in requests or event.dest_path in requests:
                ring()

        # Past the watch limit, requests only wait for the next turn.
        with suppress(OSError):
            self._observer.schedule(_Handler(hear), str(home.path), event_filter=_REQUEST_EVENTS)

    def follow(self, rules: Rules) -> list[str]:
        """Watch the folders of `rules`. Returns those that are new, back or gone, and so need a scan."""
        self._rules, mounts = rules, files.mounts()
        for root in self._watches.keys() - rules.roots.keys():
            self._unwatch(self._watches.pop(root))
        changed = []
        for root in rules.roots:
            inner = sorted(mount for mount in mounts if is_inside(mount, root))
            identity, old = (_identity(root), inner), self._watches.get(root)
            if old is None or old.identity != identity:
                if old:
                    self._unwatch(old)
                holder = max((mount for mount in mounts if is_inside(root, mount)), key=len, default="")
                silent = any(mounts.get(mount) for mount in (holder, *inner))
                self._watches[root] = self._watch(root, _Watch(identity, deaf=_SILENT if silent else None))
                changed.append(root)
        return changed

    def deaf(self) -> dict[str, str]:
        """The folders that must be scanned from time to time, each with the reason."""
        return {root: watch.deaf for root, watch in self._watches.items() if watch.deaf}

    def attached(self) -> list[str]:
        """Folders and drives that are still the ones being watched: if these are empty, their files were deleted."""
        return [
            folder
            for root, watch in self._watches.items()
            if isinstance(watch.identity, tuple) and watch.handle and not watch.deaf
            if watch.identity[0] == _identity(root)
            for folder in (root, *filter(os.path.ismount, watch.identity[1]))
        ]

    def close(self) -> None:
        self._observer.stop()
        logging.getLogger("watchdog").removeHandler(self._listener)

    def _watch(self, root: str, watch: _Watch) -> _Watch:
        def hear(event: events.FileSystemEvent) -> None:
            self._hear(root, watch, event)

        try:
            watch.handle = self._observer.schedule(_Handler(hear), root, recursive=True, event_filter=_EVENTS)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except PermissionError:
            watch.deaf = "cannot be watched for lack of permission"
        except OSError:
            watch.deaf = _OVER_LIMIT
        return watch

    def _unwatch(self, watch: _Watch) -> None:
        if watch.handle:
            with suppress(KeyError):
                self._observer.unschedule(watch.handle)

    def _hear(self, root: str, watch: _Watch, event: events.FileSystemEvent) -> None:
        if event.is_synthetic:
            return
        if isinstance(event, events.EventsLostEvent):
            paths = [root]
        elif isinstance(event, events.DirDeletedEvent) and event.src_path == root:
            # A new folder in its place could get the same inode, but not the watch.
            watch.identity, paths = None, [root]
        else:
            ends = (_what_to_scan(os.fsdecode(path)) for path in (event.dest_path, event.src_path) if path)
            paths = [path for path in ends if not self._rules.why_excluded(path, event.is_directory)]
        if paths:
            self.pending.add(paths[0], root, time.monotonic(), *paths[1:])
            self._ring()

    def _over_limit(self, path: str) -> None:
        for root, watch in list(self._watches.items()):
            if is_inside(path, root):
                watch.deaf = _OVER_LIMIT


def _identity(folder: str) -> tuple[int, int] | None:
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _what_to_scan(path: str) -> str:
    folder, name = os.path.split(path)
    return folder if name in MARKERS else os.path.join(folder, files.name_behind_stub(name) or name)
