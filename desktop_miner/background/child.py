"""The watcher as a child process, so that indexing never holds a window's interpreter."""

import signal
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from desktop_miner.engine.home import Home
from desktop_miner.errors import MinerError
from desktop_miner.system import processes
from desktop_miner.system.children import Child, Link

_GRACE = 0.8


class WatcherProcess:
    def __init__(self, home: Home) -> None:
        # Fails here, where the user can be told, if the home cannot be written to.
        home.create()
        try:
            home.watcher_lock.touch()
        except OSError as error:
            raise home.cannot_write(error) from error
        self._child = Child(processes.lower_priority, idle_seconds=0)
        self._child.start(partial(_watch, home.path))

    @property
    def running(self) -> bool:
        return not self._child.poll()

    def stop(self) -> None:
        # Whatever it is writing is one transaction, so a kill leaves nothing half done.
        self._child.close(_GRACE)


def _watch(home: Path, link: Link) -> None:
    from desktop_miner.background.watch import WatchService
    from desktop_miner.engine.workspace import Workspace

    processes.on_signal(link.stop.set, signal.SIGTERM)
    with closing(Workspace(home)) as space, suppress(MinerError):
        WatchService(space, link.stop).run()
