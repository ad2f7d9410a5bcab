"""Gets PDF pages and pictures from a child process.

A thread is not enough: QtPdf holds the interpreter's lock while it draws, which freezes the window,
and a damaged file can crash or hang a decoder.
"""

import threading
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from desktop_miner.errors import MinerError
from desktop_miner.gui.calls import Worker
from desktop_miner.gui.preview.drawing import Drawing, Order, serve
from desktop_miner.system.processes import Spawner

_PATIENCE_SECONDS = 15


class Renderer:
    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        """The one thread that may call `draw`."""
        self._lock = threading.Lock()
        self._child: tuple[BaseProcess, Connection] | None = None
        self._closed = False

    def draw(self, order: Order) -> Drawing:
        connection = self._connect()
        try:
            connection.send(order)
            answer = connection.recv() if connection.poll(_PATIENCE_SECONDS) else None
        except (EOFError, OSError):
            answer = None
        if answer is None:
            self._end_child()
            raise MinerError("This file could not be drawn. It may be damaged or very large.")
        if not isinstance(answer, Drawing):
            raise MinerError(answer)
        return answer

    def close(self) -> None:
        self._closed = True
        self._end_child()

    def _connect(self) -> Connection:
        with self._lock:
            if self._closed:
                raise MinerError("The window is closing.")
            if not (self._child and self._child[0].is_alive()):
                spawner = Spawner()
                ours, theirs = spawner.Pipe()
                process = spawner.Process(target=serve, args=(theirs,), daemon=True)
                with theirs:
                    process.start()
                self._child = process, ours
            return self._child[1]

    def _end_child(self) -> None:
        with self._lock:
            if self._child:
                self._child[0].kill()
                self._child[0].join()
                self._child = None
