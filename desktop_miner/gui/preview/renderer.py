"""Gets PDF pages and pictures from a child process.

A thread is not enough: QtPdf holds the interpreter's lock while it draws, which freezes the window,
and a damaged file can crash or hang a decoder.
"""

from functools import partial

from desktop_miner.errors import MinerError
from desktop_miner.gui.calls import Worker
from desktop_miner.gui.preview.drawing import Drawing, Order, prepare, serve
from desktop_miner.system.children import Child

_PATIENCE_SECONDS = 15
_IDLE_SECONDS = 300


class Renderer:
    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        """The one thread that may call `draw`."""
        self._child = Child(prepare, idle_seconds=_IDLE_SECONDS, disposable=True)

    def draw(self, order: Order) -> Drawing:
        try:
            return self._child.run(partial(serve, order), lambda _: _PATIENCE_SECONDS)
        except MinerError:
            raise
        except Exception as error:
            raise MinerError("This file could not be drawn. It may be damaged or very large.") from error

    def close(self) -> None:
        self._child.close()
