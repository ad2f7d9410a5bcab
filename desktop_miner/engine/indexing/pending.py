"""Paths that changed, held back until they have been quiet for a moment."""

import os
import threading
from dataclasses import dataclass

_QUIET = 0.25
# A path that changes again soon after it was read waits longer, so that one written every second is read
# at most every `_LONGEST_WAIT` seconds. It is still short enough for a second save to be found within two.
_RESTLESS = 5.0
_QUIET_WHEN_RESTLESS = 1.3
_LONGEST_WAIT = 30.0
_MOST_PATHS = 2000


@dataclass
class _Wait:
    first: float
    last: float
    quiet: float

    @property
    def due(self) -> float:
        return min(self.last + self.quiet, self.first + _LONGEST_WAIT)


class Pending:
    """Safe to use from several threads. Times are those of one monotonic clock."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, _Wait] = {}
        self._taken: dict[str, float] = {}
        self._crowded: set[str] = set()

    def add(self, path: str, root: str, now: float, together_with: str | None = None) -> None:
        """`together_with` is the other end of a move: both come out at once, so that it is seen as one."""
        with self._lock:
            if root in self._crowded or len(self._waiting) >= _MOST_PATHS:
                # In a burst, one look at the whole folder costs less than one at each path.
                if root not in self._crowded:
                    self._crowded.add(root)
                    inside = os.path.join(root, "")
                    self._waiting = {path: wait for path, wait in self._waiting.items() if not path.startswith(inside)}
                path = root
            restless = now - self._taken.get(path, -_RESTLESS) < _RESTLESS
            wait = self._waiting.setdefault(path, _Wait(now, now, _QUIET_WHEN_RESTLESS if restless else _QUIET))
            wait.last = now
            if together_with and path != root:
                self._waiting[together_with] = wait

    def take(self, now: float) -> list[str]:
        with self._lock:
            due = [path for path, wait in self._waiting.items() if wait.due <= now]
            if due:
                self._taken = {path: then for path, then in self._taken.items() if now - then < _RESTLESS}
            for path in due:
                del self._waiting[path]
                self._taken[path] = now
                self._crowded.discard(path)
            return due

    def next_due(self) -> float | None:
        with self._lock:
            return min((wait.due for wait in self._waiting.values()), default=None)
