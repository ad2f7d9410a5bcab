"""Linux: watching only the folders that matter.

watchdog has no option to skip folders, and tells of the watch limit only in its log. These classes override some of
its private methods, so pyproject.toml limits its version and its tests cover each override.
"""

import errno
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from watchdog.observers.api import EventEmitter
from watchdog.observers.inotify import InotifyEmitter, InotifyObserver, InotifyWatchGroup
from watchdog.observers.inotify_c import InotifyEvent


@dataclass(kw_only=True)
class _SelectiveGroup(InotifyWatchGroup):
    folders_to_watch: Callable[[str], Iterable[str]]
    over_limit: Callable[[str], None]

    def _add_all_callbacks(self, path: bytes) -> None:
        if path == self.path:
            self._add_callback(path)
        if not self.is_recursive:
            return
        for folder in self.folders_to_watch(os.fsdecode(path)):
            try:
                self._watch_folder(os.fsencode(folder))
            except OSError as error:
                # The scan deals with a folder that is gone or unreadable.
                if error.errno == errno.ENOSPC:
                    self.over_limit(folder)
                    return

    def _watch_folder(self, path: bytes) -> None:
        known = self._find_node_by_path(path)
        if known is None or known.wd < 0:
            self._insert_node(path, self._inotify_fd.add_callback(path, self.event_mask, self, self._id))

    def _move_watches(self, move_src_path: bytes, move_dst_path: bytes) -> bool:
        moved = super()._move_watches(move_src_path, move_dst_path)
        if moved:
            # Other exclusions may hold at the new place.
            self._add_all_callbacks(move_dst_path)
        return moved

    def _recursive_simulate(self, src_path: bytes) -> list[InotifyEvent]:
        """A new folder is scanned whole, so no events need to be made up for what is in it."""
        return []


class SelectiveEmitter(InotifyEmitter):
    def __init__(self, *arguments: Any, callbacks: dict[str, Any], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._callbacks = callbacks

    def on_thread_start(self) -> None:
        self._inotify = _SelectiveGroup(
            self._inotify_fd,
            os.fsencode(self.watch.path),
            event_mask=self.get_event_mask_from_filter(),
            is_recursive=self.watch.is_recursive,
            **self._callbacks,
        )


class SelectiveObserver(InotifyObserver):
    def __init__(
        self,
        emitter: type[EventEmitter],
        folders_to_watch: Callable[[str], Iterable[str]],
        over_limit: Callable[[str], None],
    ) -> None:
        super().__init__()
        self._emitter_class = emitter
        self._emitter_kwargs["callbacks"] = {"folders_to_watch": folders_to_watch, "over_limit": over_limit}
