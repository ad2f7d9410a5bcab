"""Work that follows indexing. Each chore runs in a process of its own, so the watcher stays small and quick."""

import importlib
import signal
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnProcess
from pathlib import Path
from typing import Protocol, cast

from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.model import Progress
from desktop_miner.service.workspace import Workspace
from desktop_miner.system import log, processes

_MODULES = ("filing.auto_filing", "sensitive.sensitive_pass", "profiles.profile_alerts", "embedding")
_AFTER_FAILURE = 600
_GRACE = 0.4


class Chore(Protocol):
    """A module of `service`, light to import."""

    def is_due(self, space: Workspace) -> bool:
        """Asked in the watcher when it has read all files, after any change and every few minutes. Must be cheap."""

    def run(self, space: Workspace, report: Callable[[Progress], None]) -> float | None:
        """`report` raises when the watcher pauses or ends. May return the seconds after which to be asked again."""


def _load(name: str) -> Chore:
    return cast(Chore, importlib.import_module(f"desktop_miner.service.{name}"))


class Chores:
    def __init__(self, space: Workspace) -> None:
        self.errors: dict[str, str] = {}
        self._space = space
        self._running: dict[str, tuple[SpawnProcess, Connection]] = {}
        self._progress: dict[str, Progress] = {}
        self._ask_at = dict.fromkeys(_MODULES, 0.0)

    @property
    def progress(self) -> Progress:
        return next(iter(self._progress.values()), Progress())

    @property
    def running(self) -> bool:
        return bool(self._running)

    def note_change(self) -> None:
        self._ask_at |= dict.fromkeys(set(_MODULES) - set(self.errors), 0.0)

    def tend(self, start: bool) -> None:
        """Hear from the chores that run, and start those that are due."""
        for name in list(self._running):
            self._listen(name)
        for name, when in list(self._ask_at.items()):
            if start and name not in self._running and when <= time.monotonic():
                del self._ask_at[name]
                self.errors.pop(name, None)
                try:
                    if _load(name).is_due(self._space):
                        self._start(name)
                except CancelledError:
                    self._ask_at[name] = 0
                    raise
                except MinerError as error:
                    self._fail(name, str(error))

    def stop(self) -> None:
        for process, _ in self._running.values():
            process.terminate()
        deadline = time.monotonic() + _GRACE
        for name, (process, _) in self._running.items():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
            process.join()
            self._ask_at[name] = 0
        self._running, self._progress = {}, {}

    def _start(self, name: str) -> None:
        spawner = processes.Spawner()
        ours, theirs = spawner.Pipe(duplex=False)
        process = spawner.Process(target=_run, args=[name, self._space.home.path, theirs])
        process.start()
        theirs.close()
        self._running[name] = (process, ours)

    def _listen(self, name: str) -> None:
        process, pipe = self._running[name]
        try:
            while pipe.poll():
                message = pipe.recv()
                if isinstance(message, Progress):
                    self._progress[name] = message
                elif isinstance(message, str):
                    self._fail(name, message)
                elif message is not None:
                    self._ask_at.setdefault(name, time.monotonic() + message)
        except (EOFError, OSError):
            process.join()
            del self._running[name]
            self._progress.pop(name, None)
            if process.exitcode:
                job = name.rpartition(".")[2].replace("_", " ")
                self._fail(name, f"The background job '{job}' crashed. It will be tried again.")

    def _fail(self, name: str, message: str) -> None:
        self.errors[name], self._ask_at[name] = message, time.monotonic() + _AFTER_FAILURE


def _run(name: str, home: Path, pipe: Connection) -> None:
    stop, told = threading.Event(), 0.0
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    processes.on_signal(stop.set, signal.SIGTERM)
    processes.when_parent_ends(stop.set)

    def report(progress: Progress) -> None:
        nonlocal told
        if stop.is_set():
            raise CancelledError("Stopped.")
        # Seldom, so that the pipe never fills while the watcher is busy.
        if time.monotonic() > told + 1:
            told = time.monotonic()
            pipe.send(progress)

    with closing(Workspace(home)) as space, suppress(CancelledError, BrokenPipeError):
        try:
            pipe.send(_load(name).run(space, report))
        except CancelledError:
            raise
        except MinerError as error:
            pipe.send(str(error))
        except Exception as error:
            log.write(home, "A background job crashed.", error)
            raise
