"""The watcher's chore that keeps the recurring text current."""

import time
from collections.abc import Callable

from desktop_miner.engine.recurring import stored
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress

_REST_SECONDS = 60


def is_due(space: Workspace) -> bool:
    """Not at every save of a file: a run costs a process."""
    try:
        if abs(time.time() - space.home.recurring.stat().st_mtime) < _REST_SECONDS:
            return False
    except OSError:
        pass
    with space.lock:
        return space.home.index.exists() and stored.is_stale(space.index)


def run(space: Workspace, report: Callable[[Progress], None]) -> None:
    stored.current(space.index)
