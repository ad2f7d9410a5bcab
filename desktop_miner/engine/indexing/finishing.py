"""The end of a run: once all files are read, the workers help with what is derived from them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from desktop_miner.engine.indexing.pool import Pool
from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress

A = TypeVar("A")
T = TypeVar("T")


class Finisher:
    """Starts renewing the caches: the snapshots and, if asked, the recurring text.

    Without a `pool`, all is done in this process. So is anything that a worker fails at.
    """

    def __init__(
        self, index: Index, pool: Pool | None, recurring_too: bool, report: Callable[[Progress], None]
    ) -> None:
        self._index, self._pool, self._recurring_too, self._report = index, pool, recurring_too, report
        self._has_caches = False
        self._renewal = pool.start_aside(_renew_caches_of, index.home.path, recurring_too) if pool else None

    def await_caches(self) -> None:
        if self._has_caches:
            return
        if self._renewal:
            self._has_succeeded(self._renewal)
        # Next to no work, if the worker has done it.
        _renew_caches(self._index, self._recurring_too)
        self._has_caches = True

    def map(self, function: Callable[[A], T], parts: Iterable[A]) -> Iterator[T]:
        """As the built-in, on all workers. Only a few parts are in memory at once."""
        parts = iter(parts)
        first = list(islice(parts, 2))
        if not self._pool or len(first) < 2:
            yield from map(function, chain(first, parts))
            return
        running: deque[tuple[A, futures.Future[T]]] = deque()

        def oldest() -> T:
            part, future = running.popleft()
            return future.result() if self._has_succeeded(future) else function(part)

        for part in chain(first, parts):
            running.append((part, self._pool.start_aside(function, part)))
            if len(running) > 4 * self._pool.size:
                yield oldest()
        while running:
            yield oldest()

    def _has_succeeded(self, future: futures.Future[T]) -> bool:
        while futures.wait([future], 0.5).not_done:
            self._report(Progress("mining"))
        return future.exception() is None


def _renew_caches(index: Index, recurring_too: bool) -> None:
    index.snapshots.save()
    if recurring_too:
        recurring.current(index)


def _renew_caches_of(home: Path, recurring_too: bool) -> None:
    with closing(Workspace(home)) as space:
        _renew_caches(space.index, recurring_too)
