"""Work that follows indexing. Each chore runs in a process of its own, so the watcher stays small and quick."""

import importlib
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Protocol, cast

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.model import Progress
from desktop_miner.system import log
from desktop_miner.system.children import Child, Link

_MODULES = (
    "features.filing.auto_filing",
    "features.documents.sensitive_pass",
    "features.profiles.profile_alerts",
    "engine.meaning.embedding",
)
_AFTER_FAILURE = 600
_GRACE = 0.4


class Chore(Protocol):
    """A module that offers background work. It must be light to import."""

    def is_due(self, space: Workspace) -> bool:
        """Asked in the watcher when it has read all files, after any change and every few minutes. Must be cheap."""

    def run(self, space: Workspace, report: Callable[[Progress], None]) -> float | None:
        """`report` raises when the watcher pauses or ends. May return the seconds after which to be asked again."""


def _load(name: str) -> Chore:
    return cast(Chore, importlib.import_module(f"desktop_miner.{name}"))


class Chores:
    def __init__(self, space: Workspace) -> None:
        self.errors: dict[str, str] = {}
        self._space = space
        self._running: dict[str, Child] = {}
        self._ask_at = dict.fromkeys(_MODULES, 0.0)

    @property
    def progress(self) -> Progress:
        return next((child.progress for child in self._running.values() if child.progress), Progress())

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
        for child in self._running.values():
            child.cancel()
        deadline = time.monotonic() + _GRACE
        for name, child in self._running.items():
            child.close(deadline - time.monotonic())
            self._ask_at[name] = 0
        self._running = {}

    def _start(self, name: str) -> None:
        # It reports seldom, so that the pipe never fills while the watcher is busy.
        child = Child(idle_seconds=0, report_seconds=1)
        child.start(partial(_run, name, self._space.home.path))
        self._running[name] = child

    def _listen(self, name: str) -> None:
        if not self._running[name].poll():
            return
        with closing(self._running.pop(name)) as child:
            try:
                if (seconds := child.result()) is not None:
                    self._ask_at.setdefault(name, time.monotonic() + seconds)
            except CancelledError:
                pass
            except MinerError as error:
                self._fail(name, str(error))
            except Exception:
                job = name.rpartition(".")[2].replace("_", " ")
                self._fail(name, f"The background job '{job}' crashed. It will be tried again.")

    def _fail(self, name: str, message: str) -> None:
        self.errors[name], self._ask_at[name] = message, time.monotonic() + _AFTER_FAILURE


def _run(name: str, home: Path, link: Link) -> float | None:
    with closing(Workspace(home)) as space:
        try:
            return _load(name).run(space, link.report)
        except MinerError:
            raise
        except Exception as error:
            log.write(home, "A background job crashed.", error)
            raise
