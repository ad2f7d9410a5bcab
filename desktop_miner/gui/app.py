"""Starts and ends the window's process."""

import os
from pathlib import Path

from PySide6.QtWidgets import QApplication

from desktop_miner.engine.home import Home
from desktop_miner.errors import MinerError
from desktop_miner.gui.instance import Instance, StartRequest
from desktop_miner.system import desktop
from desktop_miner.system.files import absolute


def run(home: Path | None = None, hidden: bool = False, query: str | None = None, folder: Path | None = None) -> int:
    """Open the window, or raise the one that is open. With `hidden`, start in the tray.

    The window searches for `query`, and within `folder`. It offers to add a folder that is not indexed.
    """
    return _start(home, StartRequest("stay" if hidden else "show", query, absolute(folder) if folder else None))


def toggle(home: Path | None = None, quick: bool = False) -> int:
    """Show or hide the window, or with `quick` the small search box. Starts the app if it is not running."""
    return _start(home, StartRequest("quick" if quick else "toggle"))


def _start(home: Path | None, request: StartRequest) -> int:
    own = Home(home)
    own.create()
    folder = own.path
    instance = Instance(folder)
    if not instance.claim(request):
        return 0
    try:
        if not desktop.has_display():
            raise MinerError("There is no display to open the window on. `desktop-miner --help` lists the commands.")
        # Imported late, so that a second start hands over without building anything.
        from desktop_miner.gui.session import Session

        session = Session(application(), folder)
        instance.asked.connect(session.answer)
        instance.listen()
        tidy = session.run(request)
    finally:
        instance.release()
    if not tidy:
        # A thread is still inside a library call, and the interpreter cannot be shut down safely under it.
        # The stores take this as they take a kill: nothing that was committed is lost.
        os._exit(0)
    return 0


def application() -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication([desktop.APP_ID])
    app.setApplicationName(desktop.APP_NAME)
    app.setDesktopFileName(desktop.APP_ID)
    app.setQuitOnLastWindowClosed(False)
    return app
