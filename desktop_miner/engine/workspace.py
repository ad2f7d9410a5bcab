"""The settings and databases of one open home."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from desktop_miner.engine.home import Home
from desktop_miner.engine.settings import SettingsFile
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.user import UserData

P = ParamSpec("P")
T = TypeVar("T")


class Closable(Protocol):
    def close(self) -> None: ...


class Workspace:
    """Making one touches no file. Hold `lock` while using `index` or `user`."""

    def __init__(self, home: str | Path | None = None) -> None:
        self.home = Home(home)
        self.settings = SettingsFile(self.home)
        self.user = UserData(self.home)
        self.index = Index(self.home, self.user)
        self.lock = threading.RLock()
        self.attached: dict[str, Closable] = {}
        """What higher layers keep open as long as the workspace, by name."""

    @contextmanager
    def reading(self) -> Iterator[Index]:
        with self.lock, self.index.reading():
            yield self.index

    @contextmanager
    def apart(self) -> Iterator["Workspace"]:
        """The same library on connections of its own, for long work that must not hold up searches."""
        other = Workspace(self.home.path)
        try:
            yield other
        finally:
            other.close()

    def close(self) -> None:
        with self.lock:
            while self.attached:
                self.attached.popitem()[1].close()
            self.index.close()
            self.user.close()


def mining(work: Callable[Concatenate[Workspace, P], T]) -> Callable[Concatenate[Workspace, P], T]:
    """Decorates long read-only work, so that it can use `Index.released`. The work may be run twice."""

    @wraps(work)
    def run(space: Workspace, /, *arguments: P.args, **options: P.kwargs) -> T:
        with space.lock:
            return space.index.mine(lambda: work(space, *arguments, **options))

    return run
