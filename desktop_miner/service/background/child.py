"""The watcher as a child process, so that indexing never holds a window's interpreter."""

import signal
import threading
from contextlib import closing, suppress
from multiprocessing.util import Finalize
from pathlib import Path

from desktop_miner.errors import MinerError
from desktop_miner.home import Home
from desktop_miner.system import processes

_GRACE = 0.8


class WatcherProcess:
    def __init__(self, home: Home) -> None:
        # Fails here, where the user can be told, if the home cannot be written to.
        home.create()
        try:
            home.watcher_lock.touch()
        except OSError as error:
            raise home.cannot_write(error) from error
        self._process = processes.Spawner().Process(target=_watch, args=[home.path])
        self._process.start()
        # Python waits for its children at exit, and this one would never end by itself.
        Finalize(self, self._process.terminate, exitpriority=1)

    @property
    def running(self) -> bool:
        return self._process.is_alive()

    def stop(self) -> None:
        self._process.terminate()
        self._process.join(_GRACE)
        if self._process.pid and self.running:
            # Whatever it was writing is one transaction, so nothing is left half done.
            processes.kill_children(self._process.pid)
            self._process.kill()
            self._process.join()


def _watch(home: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    processes.lower_priority()

    from desktop_miner.service.background.watch import WatchService
    from desktop_miner.service.workspace import Workspace

    stop = threading.Event()
    processes.on_signal(stop.set, signal.SIGTERM)
    processes.when_parent_ends(stop.set)
    with closing(Workspace(home)) as space, suppress(MinerError):
        WatchService(space, stop).run()
