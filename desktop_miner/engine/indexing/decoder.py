"""Runs the functions of `readers.pixels` in a child process, so that a bad file costs only its own result."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from desktop_miner.system.children import Child, ChildDiedError, Link
from desktop_miner.system.processes import core_count

_SECONDS = 20
_MEMORY = 2 << 30
_IDLE_SECONDS = 60
_MOST_AT_ONCE = 4
"""Comparing two large photos takes some hundred megabytes."""


class TryLaterError(Exception):
    """The file could not be read now, through no fault of its content."""


class Decoder:
    def __init__(self) -> None:
        self._child = Child(idle_seconds=_IDLE_SECONDS, disposable=True)

    def run(self, function: str, *arguments: object) -> Any:
        """None if the file cannot be decoded. The function goes by its name, so that only the child loads Pillow."""
        try:
            return self._child.run(partial(_call, function, arguments), lambda _step: _SECONDS, _MEMORY)
        except ChildDiedError as error:
            if error.was_killed:
                raise TryLaterError from error
        except (TimeoutError, MemoryError):
            pass
        return None

    def close(self) -> None:
        self._child.close()


class Decoders:
    """Shares calls among the cores. A process starts only when a call finds none idle."""

    def __init__(self) -> None:
        self._all = [Decoder() for _ in range(min(core_count(), _MOST_AT_ONCE))]
        self._idle, self._threads = list(self._all), ThreadPoolExecutor(len(self._all))

    def submit(self, function: str, *arguments: object) -> Future[Any]:
        """The future ends as `Decoder.run` does."""
        return self._threads.submit(self._run, function, arguments)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for decoder in self._all:
            decoder.close()
        self._threads.shutdown()

    def _run(self, function: str, arguments: tuple[object, ...]) -> Any:
        decoder = self._idle.pop()
        try:
            return decoder.run(function, *arguments)
        finally:
            self._idle.append(decoder)


def _call(function: str, arguments: tuple[object, ...], _link: Link) -> object:
    from desktop_miner.engine.readers import pixels

    work: Callable[..., object] = getattr(pixels, function)
    try:
        return work(*arguments)
    except ImportError as error:
        raise TryLaterError from error
    except Exception as error:  # A decoder may raise anything on a damaged file.
        if isinstance(error, OSError) and error.errno:
            raise TryLaterError from error
        return None
