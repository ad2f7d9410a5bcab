"""What clustering reads from the index, and the groups that it remembers from run to run."""

import hashlib
import io
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from desktop_miner.engine.store.database import listed
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.model import Place
from desktop_miner.system.files import write_atomically

_MOST_REMEMBERED = 16


def places(index: Index, documents: Array) -> list[Place]:
    """In the order of `documents`. Far lighter than their whole records."""
    rows = index.database.run(
        """SELECT f.folder, f.name, member FROM json_each(?) CROSS JOIN documents d ON d.id = value
           CROSS JOIN files f ON f.id = d.file""",
        listed(documents.tolist()),
    )
    folders = {
        key: os.path.join(path, "") for key, path in index.catalog.folder_paths({row[0] for row in rows}).items()
    }
    return [Place(folders[folder] + os.fsdecode(name), member or None) for folder, name, member in rows]


def mere_signs(index: Index, terms: Array) -> list[int]:
    """The given terms that are numbers or single Latin letters, and so say nothing of a subject."""
    return index.database.column(
        """SELECT value FROM json_each(?) WHERE
           (SELECT word < 'a' OR (length(word) = 1 AND word <= 'z') FROM words WHERE term = value LIMIT 1)""",
        listed(terms.tolist()),
    )


class Remembered:
    """A cache of the cluster of each text, by text hash, from the last full run with the same scope and options."""

    def __init__(self, index: Index, options: object) -> None:
        self._path = index.home.cache / f"clusters-{hashlib.sha256(ascii(options).encode()).hexdigest()[:16]}.npz"

    def load(self) -> tuple[Array, Array] | None:
        try:
            with open(self._path, "rb") as file, np.load(file) as saved:
                return saved["texts"], saved["labels"]
        except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile):
            return None

    def save(self, texts: Array, labels: Array) -> None:
        np.savez(content := io.BytesIO(), texts=texts, labels=labels.astype(np.int16))
        with suppress(OSError):
            self._path.parent.mkdir(exist_ok=True)
            write_atomically(self._path, content.getbuffer(), durable=False)
            for old in sorted(self._path.parent.glob("clusters-*.npz"), key=_changed)[:-_MOST_REMEMBERED]:
                old.unlink()


def _changed(path: Path) -> float:
    return path.stat().st_mtime
