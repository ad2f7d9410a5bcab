"""Thumbnails for the rows and tiles that are in sight."""

import time
from collections import OrderedDict
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from desktop_miner.engine.kinds import format_of
from desktop_miner.errors import MinerError
from desktop_miner.gui.calls import Worker
from desktop_miner.library import Library
from desktop_miner.model import Hit, Place

_MOST_KEPT = 800
"""More than a large screen shows."""
_BATCH_SECONDS = 0.08
_Key = tuple[Place, int, int]
"""A document, its size, and the thumbnail's longer side in pixels."""


class Picture(NamedTuple):
    image: QImage | None = None
    withheld: bool = False


class ThumbnailLoader(QObject):
    """There is no queue: a view asks again when it paints, so what was scrolled past is never made."""

    loaded = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._kept: OrderedDict[_Key, Picture] = OrderedDict()
        self._outdated: set[_Key] = set()
        self._wanted: dict[_Key, None] = {}
        self._busy = self._overtaken = False
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._fetch)

    def picture(self, hit: Hit, side: int) -> Picture:
        """What is known now. `loaded` tells when to ask again."""
        if hit.kind != "picture" and format_of(hit.name) != "pdf":
            return Picture()
        key = (hit.place, hit.size, side)
        if key in self._kept:
            self._kept.move_to_end(key)
        if (key not in self._kept or key in self._outdated) and not self._busy:
            self._wanted[key] = None
            self._soon.start()
        return self._kept.get(key, Picture())

    def recheck(self) -> None:
        """Files may have changed, or become sensitive. The old thumbnails show until the new ones are there."""
        self._outdated, self._overtaken = set(self._kept), self._busy
        self.loaded.emit()

    def _fetch(self) -> None:
        wanted, self._wanted, self._busy = list(self._wanted), {}, True
        self._worker.call(partial(_load, wanted), self._take, lambda _: self._take(dict.fromkeys(wanted, Picture())))

    def _take(self, pictures: dict[_Key, Picture]) -> None:
        self._kept.update(pictures)
        self._outdated = self._outdated | set(pictures) if self._overtaken else self._outdated - set(pictures)
        while len(self._kept) > _MOST_KEPT:
            self._kept.popitem(last=False)
        self._busy = self._overtaken = False
        self.loaded.emit()


def _load(wanted: list[_Key], library: Library) -> dict[_Key, Picture]:
    pictures, deadline = {}, time.monotonic() + _BATCH_SECONDS
    for key in wanted:
        place, _, side = key
        pictures[key] = Picture()
        with suppress(MinerError):
            found = library.thumbnails.of(place)
            # Not the file's own bytes: the child process wrote this JPEG.
            image = QImage.fromData(found.jpeg or b"")
            fit = (Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
            pictures[key] = Picture(None if image.isNull() else image.scaled(side, side, *fit), found.withheld)
        if time.monotonic() > deadline:
            break
    return pictures
