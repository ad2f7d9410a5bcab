"""Hashes that the search for duplicates had to compute, kept while their files are unchanged."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.database import Database, listed
from desktop_miner.engine.store.records import Stamp
from desktop_miner.errors import MinerError

_MIGRATIONS = (
    """CREATE TABLE digests (
           file INTEGER PRIMARY KEY, size INTEGER, mtime INTEGER, inode INTEGER, ends BLOB, whole BLOB
       )""",
)


class Digest(NamedTuple):
    stamp: Stamp
    ends: bytes | None = None
    """The hash of the first and last few thousand bytes."""
    whole: bytes | None = None


class DamagedCacheError(MinerError):
    pass


class CacheDatabase(Database):
    """A database in the cache folder. A damaged one is thrown away."""

    def __init__(self, home: Home, name: str, migrations: Sequence[str]) -> None:
        home.create()
        try:
            home.cache.mkdir(exist_ok=True)
        except OSError as error:
            raise home.cannot_write(error) from error
        super().__init__(home, home.cache / name, migrations)

    def damaged(self, error: Exception) -> MinerError:
        with suppress(OSError):
            for ending in ("-wal", "-shm", ""):
                Path(f"{self.path}{ending}").unlink(missing_ok=True)
        return DamagedCacheError()


class Digests:
    """By file id."""

    def __init__(self, home: Home) -> None:
        self._database = CacheDatabase(home, "digests.db", _MIGRATIONS)

    def get(self, files: Iterable[int]) -> dict[int, Digest]:
        with suppress(DamagedCacheError), self._database.reading():
            rows = self._database.run("SELECT d.* FROM json_each(?) JOIN digests d ON file = value", listed(files))
            return {row[0]: Digest(Stamp(*row[1:4]), *row[4:]) for row in rows}
        return {}

    def put(self, digests: dict[int, Digest]) -> None:
        with suppress(DamagedCacheError), self._database.writing():
            self._database.run_many(
                "INSERT OR REPLACE INTO digests VALUES (?, ?, ?, ?, ?, ?)",
                [(file, *digest.stamp, digest.ends, digest.whole) for file, digest in digests.items()],
            )

    def keep_only(self, files: Iterable[int]) -> None:
        with suppress(DamagedCacheError), self._database.writing():
            self._database.run("DELETE FROM digests WHERE file NOT IN (SELECT value FROM json_each(?))", listed(files))

    def close(self) -> None:
        self._database.close()
