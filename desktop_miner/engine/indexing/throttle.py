"""Spaces out the readings of a large text that keeps changing, such as a log. Each one rewrites all of its text."""

from dataclasses import dataclass

_CHARACTERS_A_SECOND = 250_000
"""After a text is read, it rests for its length divided by this: 40 s for 10 MB."""
_SHORTEST_TEXT = 50_000
_MOST_DOUBLINGS = 5
_CALM = 60.0
"""A file starts afresh once it has not changed for its rest, and then for as long again plus these seconds."""


@dataclass
class _Rest:
    until: float
    forgotten: float
    doublings: int
    has_changed: bool = False


class Throttle:
    """A file's rest doubles for as long as it keeps changing. Times are those of one monotonic clock."""

    def __init__(self) -> None:
        self._rests: dict[str, _Rest] = {}

    def note_read(self, path: str, characters: int, now: float) -> None:
        before = self._rests.pop(path, None)
        if characters >= _SHORTEST_TEXT:
            doublings = min(before.doublings + 1, _MOST_DOUBLINGS) if before and now < before.forgotten else 0
            seconds = characters / _CHARACTERS_A_SECOND * 2**doublings
            self._rests[path] = _Rest(now + seconds, now + 2 * seconds + _CALM, doublings)

    def holds_back(self, path: str, now: float) -> bool:
        """Whether this changed file must wait. If so, `release` gives it later."""
        if not (rest := self._rests.get(path)):
            return False
        rest.has_changed = now < rest.until
        return rest.has_changed

    def release(self, now: float) -> list[str]:
        """The files that were held back, and whose rest is over."""
        due = [path for path, rest in self._rests.items() if rest.has_changed and rest.until <= now]
        for path in due:
            self._rests[path].has_changed = False
        self._rests = {path: rest for path, rest in self._rests.items() if now < rest.forgotten}
        return due

    @property
    def is_holding(self) -> bool:
        return any(rest.has_changed for rest in self._rests.values())
