"""File events. An event only says where to look; the scan decides what happened."""

import errno
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from watchdog import events
from watchdog.observers.api import ObservedWatch

from desktop_miner.engine.home import Home
from desktop_miner.engine.indexing.exclusions import MARKERS, Rules
from desktop_miner.system import files, trees, watching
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


_QUIET = 0.25
# A path that changes again soon after it was read waits longer, so that one written every second is read
# at most every `_LONGEST_WAIT` seconds. It is still short enough for a second save to be found within two.
_RECENT = 5.0
_QUIET_IF_RECENT = 1.3
_LONGEST_WAIT = 30.0
_MOST_PATHS = 2000


@dataclass
class _Wait:
    first: float
    last: float
    quiet: float

    @property
    def due(self) -> float:
        return min(self.last + self.quiet, self.first + _LONGEST_WAIT)


class Pending:
    """Changed paths, held back until they have been quiet for a moment.

    Safe to use from several threads. Times are those of one monotonic clock.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, _Wait] = {}
        self._taken: dict[str, float] = {}
        self._bursts: set[str] = set()

    def add(self, path: str, root: str, now: float, together_with: str | None = None) -> None:
        """`together_with` is the other end of a move: both come out at once, so that it is seen as one."""
        with self._lock:
            if root in self._bursts or len(self._waiting) >= _MOST_PATHS:
                # In a burst, one look at the whole folder costs less than one at each path.
                if root not in self._bursts:
                    self._bursts.add(root)
                    inside = os.path.join(root, "")
                    self._waiting = {path: wait for path, wait in self._waiting.items() if not path.startswith(inside)}
                path = root
            recent = now - self._taken.get(path, -_RECENT) < _RECENT
            wait = self._waiting.setdefault(path, _Wait(now, now, _QUIET_IF_RECENT if recent else _QUIET))
            wait.last = now
            if together_with and path != root:
                self._waiting[together_with] = wait

    def take(self, now: float) -> list[str]:
        with self._lock:
            due = [path for path, wait in self._waiting.items() if wait.due <= now]
            if due:
                self._taken = {path: then for path, then in self._taken.items() if now - then < _RECENT}
            for path in due:
                del self._waiting[path]
                self._taken[path] = now
                self._bursts.discard(path)
            return due

    def next_due(self) -> float | None:
        with self._lock:
            return min((wait.due for wait in self._waiting.values()), default=None)


@dataclass
class _Watch:
    identity: object
    """Unmounting, remounting and renaming a folder send no event, but they change this."""
    handle: ObservedWatch | None = None
    needs_polling: str | None = None
    """Why events are not enough here."""
    outdated: bool = False


class _Handler(events.FileSystemEventHandler):
    def __init__(self, on_event: Callable[[events.FileSystemEvent], None]) -> None:
        self.dispatch = on_event  # type: ignore[assignment, method-assign]


class Watcher:
    """`wake` is called, from another thread, whenever `pending` gets a path or a request lands in `home`."""

    def __init__(self, rules: Rules, home: Home, wake: Callable[[], None]) -> None:
        self.pending = Pending()
        self._rules, self._wake = rules, wake
        self._watches: dict[str, _Watch] = {}
        self._observer = watching.observer(self._folders_to_watch, self._over_limit)
        self._observer.start()
        requests = {str(path) for path in (home.settings, home.wake, home.damage_mark)}

        def on_event(event: events.FileSystemEvent) -> None:
            if event.src_path in requests or event.dest_path in requests:
                wake()

        # Past the watch limit, requests only wait for the next turn.
        with suppress(OSError, queue.Empty):
            self._observer.schedule(_Handler(on_event), str(home.path), event_filter=_REQUEST_EVENTS)

    def follow(self, rules: Rules) -> list[str]:
        """Watch the folders of `rules`. Returns those that are new, back or gone, and so need a scan."""
        other_exclusions = rules.settings.exclusions != self._rules.settings.exclusions
        self._rules, mounts = rules, files.mounts()
        running = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for root in self._watches.keys() - rules.roots.keys():
            self._unwatch(self._watches.pop(root))
        changed = []
        for root in rules.roots:
            inner = sorted(mount for mount in mounts if is_inside(mount, root))
            identity, old = (_identity(root), inner), self._watches.get(root)
            stopped = old and old.handle and old.handle not in running
            if old is None or old.identity != identity or old.outdated or other_exclusions or stopped:
                if old:
                    self._unwatch(old)
                holder = max((mount for mount in mounts if is_inside(root, mount)), key=len, default="")
                silent = trees.is_network_path(root) or any(mounts.get(mount) for mount in (holder, *inner))
                self._watches[root] = _Watch(identity, needs_polling=_SILENT if silent else None)
                if identity[0]:
                    self._watch(root, self._watches[root])
                changed.append(root)
        return changed

    def needs_polling(self) -> dict[str, str]:
        """The folders that must be scanned from time to time, each with the reason."""
        return {root: watch.needs_polling for root, watch in self._watches.items() if watch.needs_polling}

    def attached(self) -> list[str]:
        """Folders and drives that are still the ones being watched: if these are empty, their files were deleted."""
        return [
            folder
            for root, watch in self._watches.items()
            if isinstance(watch.identity, tuple) and watch.handle and not watch.needs_polling
            if watch.identity[0] == _identity(root)
            for folder in (root, *filter(os.path.ismount, watch.identity[1]))
        ]

    def close(self) -> None:
        self._observer.stop()

    def _watch(self, root: str, watch: _Watch) -> None:
        def on_event(event: events.FileSystemEvent) -> None:
            self._on_event(root, watch, event)

        try:
            watch.handle = self._observer.schedule(_Handler(on_event), root, recursive=True, event_filter=_EVENTS)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except PermissionError:
            watch.needs_polling = "cannot be watched for lack of permission"
        except (OSError, queue.Empty) as error:
            # On Windows, a drive that does not answer gives queue.Empty.
            over_limit = getattr(error, "errno", None) in (errno.ENOSPC, errno.EMFILE)
            watch.needs_polling = _OVER_LIMIT if over_limit else _SILENT

    def _folders_to_watch(self, top: str) -> Iterator[str]:
        """Each is given before it is listed, so that no subfolder made meanwhile is missed."""
        rules = self._rules
        # A new mail folder such as `.Sent` counts as hidden until its own `cur` is made, which must be seen.
        if os.path.isdir(os.path.join(os.path.dirname(top), "cur")):
            yield top
        # A folder with a marker is watched itself, to see the marker's removal, but nothing below it.
        if top not in rules.roots and (
            rules.why_excluded(top, True) or rules.why_excluded(os.path.dirname(top), True, look=True)
        ):
            return
        waiting = [top]
        while waiting:
            yield (folder := waiting.pop())
            names, subfolders = trees.names_in(folder)
            own = rules.of(folder)
            if own and (folder in rules.roots or MARKERS.keys().isdisjoint(names)):
                paths = (os.path.join(folder, name) for name in subfolders)
                waiting += [path for path in paths if path != rules.home and not own.reason(path, True)]

    def _unwatch(self, watch: _Watch) -> None:
        if watch.handle:
            with suppress(KeyError):
                self._observer.unschedule(watch.handle)

    def _on_event(self, root: str, watch: _Watch, event: events.FileSystemEvent) -> None:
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
            removed = event.event_type in (events.EVENT_TYPE_DELETED, events.EVENT_TYPE_MOVED)
            if (
                paths
                and removed
                and os.path.basename(os.fsdecode(event.src_path)) in MARKERS
                and os.path.isdir(paths[-1])
            ):
                # Its subfolders belong now, and have no watches yet.
                watch.outdated = True
            elif paths and event.is_directory and paths[0].endswith(os.sep + "cur") and not removed:
                # Its parent may just have become a mail folder.
                watch.outdated = True
        if paths:
            self.pending.add(paths[0], root, time.monotonic(), *paths[1:])
            self._wake()

    def _over_limit(self, path: str) -> None:
        for root, watch in list(self._watches.items()):
            if is_inside(path, root):
                watch.needs_polling = _OVER_LIMIT


def _identity(folder: str) -> tuple[int, int] | None:
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _what_to_scan(path: str) -> str:
    folder, name = os.path.split(path)
    return folder if name in MARKERS else os.path.join(folder, files.name_behind_stub(name) or name)
