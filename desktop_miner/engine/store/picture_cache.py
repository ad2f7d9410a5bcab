"""Thumbnails, and what the search for similar pictures computed. Each is kept while its file is unchanged."""

from collections.abc import Iterable
from contextlib import suppress

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.catalog import FileRecord, FileSummary
from desktop_miner.engine.store.database import listed
from desktop_miner.engine.store.digests import CacheDatabase, DamagedCacheError
from desktop_miner.engine.store.index import Index

MOST_BYTES = 256 << 20
_THUMBNAIL = "thumbnail "
_MIGRATIONS = (
    """CREATE TABLE cached (
           number INTEGER PRIMARY KEY, file INTEGER, name TEXT, size INTEGER, mtime INTEGER, inode INTEGER,
           value BLOB NOT NULL, UNIQUE (file, name)
       )""",
)
File = FileRecord | FileSummary


def thumbnail_name(member: str | None) -> str:
    return _THUMBNAIL + (member or "")


class PictureCache:
    """Bytes by file and name. Past `MOST_BYTES`, the oldest thumbnails go."""

    def __init__(self, home: Home) -> None:
        self._database = CacheDatabase(home, "pictures.db", _MIGRATIONS)

    def get(self, file: File, name: str) -> bytes | None:
        query = "SELECT value FROM cached WHERE (file, name, size, mtime, inode) = (?, ?, ?, ?, ?)"
        with suppress(DamagedCacheError), self._database.reading():
            found: bytes | None = self._database.value(query, file.id, name, *file.stamp)
            return found
        return None

    def put(self, file: File, name: str, value: bytes) -> None:
        database = self._database
        with suppress(DamagedCacheError), database.writing():
            database.run(
                "INSERT OR REPLACE INTO cached VALUES (NULL, ?, ?, ?, ?, ?, ?)", file.id, name, *file.stamp, value
            )
            used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, "
            if database.value(used + "pragma_page_size") > MOST_BYTES:
                oldest = "SELECT number FROM cached WHERE name GLOB ? ORDER BY number LIMIT 100"
                database.run(f"DELETE FROM cached WHERE number IN ({oldest})", _THUMBNAIL + "*")

    def erase(self, file: File, name: str) -> None:
        self._erase("file = ? AND name = ?", file.id, name)

    def erase_files(self, files: Iterable[int]) -> None:
        self._erase("file IN (SELECT value FROM json_each(?))", listed(files))

    def purge(self, index: Index) -> None:
        """Erase what was kept for files that have changed or left the index."""
        with suppress(DamagedCacheError), index.reading():
            with self._database.reading():
                kept = set(self._database.run("SELECT file, size, mtime, inode FROM cached"))
            query = "SELECT f.id, size, mtime, inode FROM json_each(?) JOIN files f ON f.id = value"
            gone = kept - set(index.database.run(query, listed(row[0] for row in kept)))
            self.erase_files(row[0] for row in gone)

    def close(self) -> None:
        self._database.close()

    def _erase(self, where: str, *parameters: object) -> None:
        with suppress(DamagedCacheError):
            with self._database.writing():
                erased = self._database.column(f"DELETE FROM cached WHERE {where} RETURNING 1", *parameters)
            if erased:
                self._database.shrink()
