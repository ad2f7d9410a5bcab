"""Hands documents over to the desktop."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from desktop_miner.gui.calls import Worker, ignore
from desktop_miner.gui.plain import path_text
from desktop_miner.library import Library
from desktop_miner.model import Place
from desktop_miner.system import desktop


class Opener(QObject):
    used = Signal()
    """A document was opened, shown, dragged or its path copied."""

    def __init__(self, worker: Worker, notify: Callable[[str], object]) -> None:
        super().__init__()
        # Temporary copies of attachments last as long as this worker's library, so until the app quits.
        self._worker = worker
        self._notify = notify

    def open(self, place: Place) -> None:
        def launch(library: Library) -> bool:
            return desktop.open_file(library.search.file_for(place))

        def finish(opened: bool) -> None:
            if not opened:
                self._notify("Opening that file could run it, so it is shown in its folder instead.")
            self._worker.call(lambda library: library.history.opened(place), failed=ignore)

        self._worker.call(launch, finish)
        self.used.emit()

    def show_in_folder(self, path: str) -> None:
        self._worker.call(lambda _library: desktop.show_in_folder(Path(path)))
        self.used.emit()

    def copy_path(self, *paths: str) -> None:
        # Not setMimeData(), after which PySide crashes on exit.
        QGuiApplication.clipboard().setText("\n".join(map(path_text, paths)))
        self._notify("Path copied" if len(paths) == 1 else f"{len(paths):,} paths copied")
        self.used.emit()

    def fetch(self, places: Sequence[Place], done: Callable[[list[Path]], object]) -> None:
        """Get a real file for each document, which for an attachment is a copy."""
        self._worker.call(lambda library: list(map(library.search.file_for, places)), done)
        self.used.emit()
