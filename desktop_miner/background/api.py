"""`library.background`"""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Activity

if TYPE_CHECKING:
    from desktop_miner.background.child import WatcherProcess


class Background:
    """The watcher. One works on a home at a time; the controls reach it in whichever process it runs."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._child: WatcherProcess | None = None

    def start(self) -> None:
        """Start a watcher in a child process, at low priority. It stands by while another one works."""
        from desktop_miner.background.child import WatcherProcess

        if self._child is None or not self._child.running:
            self._child = WatcherProcess(self._space.home)

    def stop(self) -> None:
        """End the watcher that `start` started, within a second."""
        child, self._child = self._child, None
        if child:
            child.stop()

    def run(self, stop: threading.Event, report: Callable[[Activity], None] | None = None) -> None:
        """Be the watcher in this thread until `stop` is set."""
        from desktop_miner.background.watch import WatchService

        self._space.settings.load()
        with self._space.apart() as space:
            WatchService(space, stop, report).run()

    def activity(self) -> Activity:
        from desktop_miner.background import activity

        now, child = activity.read(self._space.home), self._child
        if child and not child.running and not now.watching:
            return replace(now, error="The watcher has stopped unexpectedly. Start Desktop Miner again.")
        return now

    def pause(self) -> None:
        """It stays paused across restarts, until `resume`."""
        self._space.settings.update(lambda settings: replace(settings, paused=True))

    def resume(self) -> None:
        self._space.settings.update(lambda settings: replace(settings, paused=False))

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
