"""`library.thumbnails`: small pictures of photos and of the first pages of PDFs."""

import os
import threading
from contextlib import closing
from pathlib import Path

import numpy as np

from desktop_miner.engine.indexing.decoder import Decoder, TryLaterError
from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.store.catalog import FileRecord
from desktop_miner.engine.store.picture_cache import PictureCache, thumbnail_name
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.documents.api import Documents, kept_out
from desktop_miner.model import Place
from desktop_miner.system.files import absolute, is_placeholder
from desktop_miner.values.thumbnails import Thumbnail

SIDE = 320


class Thumbnails:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._decoder = Decoder()
        self._turn = threading.Lock()

    def of(self, document: Place | str | Path) -> Thumbnail:
        """Made in a child process, and kept while the file is unchanged. An offline file has the one that was kept."""
        path, member = (document.path, document.member) if isinstance(document, Place) else (document, None)
        place = Place(absolute(path), member)
        with self._space.reading() as index:
            file, found = index.catalog.file(place.path), index.catalog.document_id(place.path, member)
            if file is None or found is None:
                return Thumbnail()
            (record,) = index.catalog.documents([found])
            is_picture = record.kind == "picture"
            if not (is_picture or format_of(record.name) == "pdf"):
                return Thumbnail()
            # An IBAN is too small to read on a whole page, but may not be in a screenshot.
            sensitive = kept_out(self._space, np.array([found]))[found] or (
                is_picture and Documents(self._space).sensitive.count_on_page(place, 1)
            )
        name = thumbnail_name(member)
        with self._turn, closing(PictureCache(self._space.home)) as cache:
            if sensitive:
                cache.erase(file, name)
                return Thumbnail(withheld=True)
            jpeg = cache.get(file, name)
            if jpeg is None and _is_as_indexed(file):
                try:
                    jpeg = self._decoder.run("thumbnail", place, SIDE) or b""
                except TryLaterError:
                    return Thumbnail()
                cache.put(file, name, jpeg)
        return Thumbnail(jpeg or None)

    def close(self) -> None:
        self._decoder.close()


def _is_as_indexed(file: FileRecord) -> bool:
    """A changed file may hold a secret that is not known yet, and reading a cloud placeholder would download it."""
    try:
        status = os.stat(file.path)
    except OSError:
        return False
    return not is_placeholder(status) and stamp_of(status).size_and_time == file.stamp.size_and_time
