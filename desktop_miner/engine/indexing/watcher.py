"""Hearing of changes on disk. An event only says where to look; the scan decides what happened."""

import errno
import os
import queue
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from watchdog import events
from watchdog.observers.api import ObservedWatch

from desktop_miner.engine.home import Home
from desktop_miner.engine.indexing.exclusions import MARKERS, Rules
from desktop_miner.engine.indexing.pending import Pending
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


@dataclass
class _Watch:
    identity: object
    """Unmounting, remounting and renaming a folder send no event, but they change this."""
    handle: ObservedWatch | None = None
    deaf: str | None = None
    """Why events are not enough here."""
    outdated: bool = False


class _Handler(events.FileSystemEventHandler):
    def __init__(self, hear: Callable[[events.FileSystemEvent], None]) -> None:
        self.dispatch = hear  # type: ignore[assignment, method-assign]


class Watcher:
    """`ring` is called, from another thread, whenever `pending` gets a path or a request lands in `home`."""

    def __init__(self, rules: Rules, home: Home, ring: Callable[[], None]) -> None:
        self.pending = Pending()
        self._rules, self._ring = rules, ring
        self._watches: dict[str, _Watch] = {}
        self._observer = watching.observer(self._folders_to_watch, self._over_limit)
        self._observer.start()
        requests = {str(path) for path in (home.settings, home.wake, home.damage_mark)}

        def hear(event: events.FileSystemEvent) -> None:
            if event.src_path in requests or event.dest_path in requests:
                ring()

        # Past the watch limit, requests only wait for the next turn.
        with suppress(OSError, queue.Empty):
            self._observer.schedule(_Handler(hear), str(home.path), event_filter=_REQUEST_EVENTS)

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
                self._watches[root] = _Watch(identity, deaf=_SILENT if silent else None)
                if identity[0]:
                    self._watch(root, self._watches[root])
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

    def _watch(self, root: str, watch: _Watch) -> None:
        def hear(event: events.FileSystemEvent) -> None:
            self._hear(root, watch, event)

        try:
            watch.handle = self._observer.schedule(_Handler(hear), root, recursive=True, event_filter=_EVENTS)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except PermissionError:
            watch.deaf = "cannot be watched for lack of permission"
        except (OSError, queue.Empty) as error:
            # On Windows, a drive that does not answer gives queue.Empty.
            over_limit = getattr(error, "errno", None) in (errno.ENOSPC, errno.EMFILE)
            watch.deaf = _OVER_LIMIT if over_limit else _SILENT

    def _folders_to_watch(self, top: str) -> Iterator[str]:
        """Each is given before it is listed, so that no subfolder made meanwhile is missed."""
        rules = self._rules
        # A new mail folder such as `.Sent` counts as hidden until its own `cur` is made, which must be heard.
        if os.path.isdir(os.path.join(os.path.dirname(top), "cur")):
            yield top
        # A folder with a marker is watched itself, to hear of the marker's removal, but nothing below it.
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
