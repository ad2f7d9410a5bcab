"""`library.background`"""

import signal
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.model import Activity

if TYPE_CHECKING:
    from desktop_miner.system.children import Child, Link


_GRACE_SECONDS = 0.8


class Background:
    """The watcher. One works on a home at a time; the controls reach it in whichever process it runs."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._child: Child | None = None

    def start(self) -> None:
        """Start a watcher in a child process, at low priority, so that indexing never holds up this interpreter.

        It stands by while another one works.
        """
        from desktop_miner.system import children, processes

        if self._child and not self._child.poll():
            return
        # Fails here, where the user can be told, if the home cannot be written to.
        home = self._space.home
        home.create()
        try:
            home.watcher_lock.touch()
        except OSError as error:
            raise home.cannot_write(error) from error
        child = children.Child(processes.lower_priority, idle_seconds=0)
        child.start(partial(_watch, home.path))
        self._child = child

    def stop(self) -> None:
        """End the watcher that `start` started, within a second."""
        child, self._child = self._child, None
        if child:
            # Whatever it is writing is one transaction, so a kill leaves nothing half done.
            child.close(_GRACE_SECONDS)

    def run(self, stop: threading.Event, report: Callable[[Activity], None] | None = None) -> None:
        """Be the watcher in this thread until `stop` is set."""
        from desktop_miner.background.loop import WatcherLoop

        self._space.settings.load()
        with self._space.apart() as space:
            WatcherLoop(space, stop, report).run()

    def activity(self) -> Activity:
        from desktop_miner.background import activity

        now, child = activity.read(self._space.home), self._child
        if child and child.poll() and not now.watching:
            return replace(now, error="The watcher has stopped unexpectedly. Start Desktop Miner again.")
        return now

    def pause(self) -> None:
        """It stays paused across restarts, until `resume`."""
        self._space.settings.update(lambda settings: replace(settings, paused=True))

    def resume(self) -> None:
        self._space.settings.update(lambda settings: replace(settings, paused=False))

    def continue_on_battery(self) -> None:
        """Let OCR, embeddings and facts go on without mains power, until the computer is next plugged in."""
        self._space.settings.update(lambda settings: replace(settings, on_battery=True))

    def paused(self) -> bool:
        return self._space.settings.load().paused

    def rescan(self) -> None:
        """Ask the watcher to look at every folder now."""
        self._space.home.touch_wake()

    def ocr_enabled(self) -> bool:
        return self._space.settings.load().ocr

    def set_ocr(self, on: bool) -> None:
        """Whether the watcher reads scans."""
        self._space.settings.update(lambda settings: replace(settings, ocr=on))


def _watch(home: Path, link: "Link") -> None:
    from desktop_miner.background.loop import WatcherLoop
    from desktop_miner.system import processes

    processes.on_signal(link.stop.set, signal.SIGTERM)
    with closing(Workspace(home)) as space, suppress(MinerError):
        WatcherLoop(space, link.stop).run()
