"""Reading what is left of an index that was set aside. Whatever a damaged page holds is passed over."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import apsw

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.catalog import Catalog, DocumentRecord, FileRecord
from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.texts import Texts
from desktop_miner.errors import MinerError


class StoredFile(NamedTuple):
    file: FileRecord
    passwords: frozenset[str]
    """The ids of those that opened it."""
    documents: list[tuple[DocumentRecord, int | None, str]]
    """Each with its size as a member, and its text. The file's own document is the first."""


class _ReadOnlyDatabase(Database):
    def _connect(self) -> apsw.Connection:
        if self._connection is None:
            flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
            self._connection = apsw.Connection(f"{self.path.as_uri()}?immutable=1", flags)
            # Without this, SQLite refuses all of a file that is cut short.
            self._connection.execute("PRAGMA writable_schema = ON")
        return self._connection

    def _finish_erasing(self) -> None:
        """It has no log."""


class DamagedIndex:
    def __init__(self, home: Home) -> None:
        self._database = _ReadOnlyDatabase(home, home.damaged_index, ())
        self._catalog, self._texts = Catalog(self._database), Texts(self._database)

    def mounts(self) -> set[str]:
        with self._trying():
            return self._catalog.mounts()
        return set()

    def files(self, top: str, most_blocks: int) -> Iterator[StoredFile]:
        """Those at or below `top` that can be read whole, with at most so many blocks of each text."""
        folders: dict[str, int] = {}
        with self._trying():
            folders = self._catalog.folders(top)
        for folder in folders.values():
            files = []
            with self._trying():
                files = self._catalog.files_in(folder)
            yield from filter(None, (self._stored(file, most_blocks) for file in files))

    def close(self) -> None:
        self._database.close()

    def _stored(self, file: FileRecord, most_blocks: int) -> StoredFile | None:
        with self._trying():
            rows = self._database.run("SELECT id, size FROM documents WHERE file = ? ORDER BY member", file.id)
            sizes: dict[int, int | None] = dict(rows)
            documents = [
                (one, sizes[one.id], self._texts.text(one.id, 0, min(one.blocks, most_blocks))[1])
                for one in self._catalog.documents(sizes)
            ]
            passwords = frozenset(self._database.column("SELECT password FROM unlocked WHERE file = ?", file.id))
            return StoredFile(file, passwords, documents) if documents else None
        return None

    @contextmanager
    def _trying(self) -> Iterator[None]:
        # A damaged row may hold a value of any type.
        with suppress(MinerError, apsw.Error, ValueError, TypeError, AttributeError), self._database.reading():
            yield
