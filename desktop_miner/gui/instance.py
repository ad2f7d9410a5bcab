"""One window a home: a lock elects it, and a local socket lets later starts talk to it."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from desktop_miner.errors import MinerError
from desktop_miner.system.display import SOCKETS_ARE_FILES

_LONGEST_SOCKET_PATH = 80
"""Unix allows about 100 bytes, and Qt first makes the socket in a subfolder."""
_PATIENCE_SECONDS = 5


class StartRequest(NamedTuple):
    """What a start of the app asks of the window."""

    action: Literal["show", "stay", "toggle", "quick"]
    query: str | None = None
    folder: str | None = None


class Instance(QObject):
    asked = Signal(object)
    """A later start sent this `StartRequest`."""

    def __init__(self, home: Path) -> None:
        super().__init__()
        home = home.resolve()
        self._lock = QLockFile(str(home / "window.lock"))
        # A lock is stale when its process is gone, however old it is.
        self._lock.setStaleLockTime(0)
        self._address = _address(home)
        self._server: QLocalServer | None = None

    def claim(self, request: StartRequest) -> bool:
        """Become the home's window, or else send `request` to the one there is and return False."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        # The holder may be starting and not listen yet, or be about to quit.
        while time.monotonic() < deadline:
            if self._lock.tryLock(0):
                return True
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                return True  # A read-only home can still be searched.
            if self._send(request):
                return False
            time.sleep(0.05)
        raise MinerError("Desktop Miner is already running but does not answer. End it, then start it again.")

    def listen(self) -> None:
        if self._lock.isLocked():
            QLocalServer.removeServer(self._address)
            self._server = QLocalServer(self)
            self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
            self._server.newConnection.connect(self._accept)
            self._server.listen(self._address)

    def release(self) -> None:
        if self._server:
            self._server.close()
        self._lock.unlock()

    def _send(self, request: StartRequest) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._address)
        if not socket.waitForConnected(500):
            return False
        socket.write(f"{json.dumps(request._asdict())}\n".encode())
        # On Windows this lasts until the window has read it.
        socket.waitForBytesWritten(_PATIENCE_SECONDS * 1000)
        socket.disconnectFromServer()
        return True

    def _accept(self) -> None:
        while self._server and (socket := self._server.nextPendingConnection()):
            socket.readyRead.connect(self._read)
            socket.disconnected.connect(socket.deleteLater)
        self._read()

    def _read(self) -> None:
        for socket in self.findChildren(QLocalSocket):
            if socket.canReadLine():
                # Another version of the app may word its requests differently.
                request = StartRequest("show")
                with suppress(ValueError, TypeError):
                    request = StartRequest(**json.loads(bytes(socket.readLine().data())))
                self.asked.emit(request)


def _address(home: Path) -> str:
    inside = str(home / "window.socket")
    if SOCKETS_ARE_FILES and inside.isascii() and len(inside) <= _LONGEST_SOCKET_PATH:
        return inside
    return "desktop-miner-" + hashlib.sha256(os.fsencode(home)).hexdigest()[:16]
