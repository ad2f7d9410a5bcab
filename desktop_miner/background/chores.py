"""Runs the chores that features offer. Each has a process of its own, so the watcher stays small and quick."""

import importlib
import pkgutil
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from desktop_miner import features
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.features import Chore
from desktop_miner.model import Progress
from desktop_miner.system import log
from desktop_miner.system.children import Child, Link

_RETRY_SECONDS = 600
_GRACE_SECONDS = 0.4


def offered_chores() -> list[Chore]:
    names = (f"{features.__name__}.{module.name}" for module in pkgutil.iter_modules(features.__path__))
    packages = map(importlib.import_module, names)
    return [chore for package in packages if hasattr(package, "chores") for chore in package.chores()]


class ChoreRunner:
    def __init__(self, space: Workspace) -> None:
        self.errors: dict[str, str] = {}
        self._space = space
        self._chores = {chore.name: chore for chore in offered_chores()}
        self._running: dict[str, Child] = {}
        self._ask_at = dict.fromkeys(self._chores, 0.0)
        self._saving_power = False
        self._held: set[str] = set()

    @property
    def held_work(self) -> list[str]:
        """What the chores that wait for mains power would do."""
        return sorted(self._chores[name].slow_work for name in self._held)

    def save_power(self, saving: bool) -> None:
        """Stop and hold the slow chores, or let them go on."""
        self._saving_power = saving
        self._ask_at |= dict.fromkeys(self._held, 0.0)
        self._held.clear()
        if saving:
            self._stop([name for name in self._running if self._chores[name].slow_work])

    @property
    def progress(self) -> Progress:
        return next((child.progress for child in self._running.values() if child.progress), Progress())

    @property
    def running(self) -> bool:
        return bool(self._running)

    def note_change(self) -> None:
        self._ask_at |= dict.fromkeys(set(self._chores) - set(self.errors), 0.0)

    def poll(self, start: bool) -> None:
        """Collect the results of finished chores and, if `start`, start those that are due."""
        for name in list(self._running):
            self._collect(name)
        for name, when in list(self._ask_at.items()):
            if start and name not in self._running and when <= time.monotonic():
                del self._ask_at[name]
                self.errors.pop(name, None)
                self._held.discard(name)
                try:
                    if not self._chores[name].is_due(self._space):
                        continue
                    if self._saving_power and self._chores[name].slow_work:
                        self._held.add(name)
                    else:
                        self._start(name)
                except CancelledError:
                    self._ask_at[name] = 0
                    raise
                except MinerError as error:
                    self._fail(name, str(error))

    def stop(self) -> None:
        self._stop(list(self._running))

    def _stop(self, names: list[str]) -> None:
        for name in names:
            self._running[name].cancel()
        deadline = time.monotonic() + _GRACE_SECONDS
        for name in names:
            self._running.pop(name).close(deadline - time.monotonic())
            self._ask_at[name] = 0

    def _start(self, name: str) -> None:
        # It reports seldom, so that the pipe never fills while the watcher is busy.
        child = Child(idle_seconds=0, report_seconds=1)
        child.start(partial(_run, self._chores[name], self._space.home.path))
        self._running[name] = child

    def _collect(self, name: str) -> None:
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
                self._fail(name, f"The background job '{name}' crashed. It will be tried again.")

    def _fail(self, name: str, message: str) -> None:
        self.errors[name], self._ask_at[name] = message, time.monotonic() + _RETRY_SECONDS


def _run(chore: Chore, home: Path, link: Link) -> float | None:
    with closing(Workspace(home)) as space:
        try:
            return chore.run(space, link.report)
        except MinerError:
            raise
        except Exception as error:
            log.write(home, "A background job crashed.", error)
            raise
