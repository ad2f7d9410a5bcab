"""Builds the window, runs the event loop, and stops all threads and child processes at the end."""

import gc
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, QTimer
from PySide6.QtWidgets import QApplication

from desktop_miner.engine.store.database import share_cache
from desktop_miner.gui.calls import Workers
from desktop_miner.gui.context import Context
from desktop_miner.gui.instance import StartRequest
from desktop_miner.gui.preferences import Preferences
from desktop_miner.gui.shell.quick_search import QuickSearch
from desktop_miner.gui.shell.tray import Tray
from desktop_miner.gui.theme import Theme
from desktop_miner.gui.window import Window
from desktop_miner.system import memory

_PAGE_CACHE = 24 << 20
"""For all threads together. Each would otherwise fill a cache of its own with the same pages."""


class Session:
    def __init__(self, app: QApplication, home: Path) -> None:
        self._app = app
        memory.share_heap()
        share_cache(_PAGE_CACHE)
        preferences = Preferences(home)
        self.context = Context(Workers(home), preferences, Theme(app, preferences))
        self.window = Window(self.context)
        self.quick_search = QuickSearch(self.context)
        self.quick_search.window_wanted.connect(self.window.search)
        self.window.destroyed.connect(self.quick_search.deleteLater)

    def run(self, request: StartRequest) -> bool:
        """Handle events until the user or a signal ends it. Returns what `close` does."""
        # Painting takes the GIL many times; at the default interval, each would wait 5 ms behind a busy thread.
        sys.setswitchinterval(0.0005)
        self.window.quit_requested.connect(self._quit)
        with self._quitting_on_signals(), _short_collections():
            Tray(self.window, self.quick_search.toggle).show()
            self.context.monitor.start_watcher()
            self.answer(request)
            self._app.exec()
            return self.close()

    def answer(self, request: StartRequest) -> None:
        """Do what this or a later start of the app asks for."""
        if request.folder:
            self.window.search_folder(request.folder, request.query or "")
        elif request.query is not None:
            self.window.search(request.query)
        elif request.action == "quick":
            self.quick_search.toggle()
        elif request.action == "toggle":
            self.window.toggle()
        elif request.action == "show":
            self.window.bring_up()

    def close(self, seconds: float = 0.4) -> bool:
        """Stop every child process. Returns whether the threads, too, ended in that time."""
        stopped = threading.Event()
        self.context.monitor.stop_watcher(stopped.set)
        self.window.hide()
        self.quick_search.hide()
        self.context.preferences.save()
        self.context.renderer.close()
        ended = self.context.workers.close(seconds)
        stopped.wait(2)
        return ended or self.context.workers.close(0.05)

    def _quit(self) -> None:
        # Through a timer, since exit() does nothing before the event loop has begun.
        QTimer.singleShot(0, lambda: self._app.exit(0))

    @contextmanager
    def _quitting_on_signals(self) -> Iterator[None]:
        # Python runs a handler only when Python code runs. The socket wakes Qt for that, with no polling.
        reader, writer = socket.socketpair()
        with reader, writer:
            writer.setblocking(False)
            notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
            notifier.activated.connect(lambda: reader.recv(64))
            wakeup = signal.set_wakeup_fd(writer.fileno())
            before = {each: signal.signal(each, lambda *_: self._quit()) for each in (signal.SIGINT, signal.SIGTERM)}
            try:
                yield
            finally:
                notifier.setEnabled(False)
                signal.set_wakeup_fd(wakeup)
                for each, handler in before.items():
                    signal.signal(each, handler)


@contextmanager
def _short_collections() -> Iterator[None]:
    """Keep loaded modules out of garbage collection, which stops every thread while it goes through them."""
    modules = len(sys.modules)

    def freeze(phase: str, info: dict[str, int]) -> None:
        nonlocal modules
        if phase == "stop" and info["generation"] == 2 and len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()

    gc.freeze()
    gc.callbacks.append(freeze)
    try:
        yield
    finally:
        gc.callbacks.remove(freeze)
