"""What was worked out from a document's text, kept by the hash of that text, so that it outlives the index."""

from collections.abc import Iterable, Iterator

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.database import Database, listed
from desktop_miner.errors import MinerError

_MIGRATIONS = ("CREATE TABLE kept (number INTEGER PRIMARY KEY AUTOINCREMENT, key INTEGER UNIQUE, value BLOB NOT NULL)",)


class _KeptDatabase(Database):
    def damaged(self, error: Exception) -> MinerError:
        return MinerError(f"{self.path} is damaged ({error}). Delete it; its contents will be worked out again.")


class Kept:
    """Bytes by `matrix["text"]`. The purge drops those of texts that are gone."""

    def __init__(self, home: Home, name: str) -> None:
        self.database = _KeptDatabase(home, home.path / f"kept-{name}.db", _MIGRATIONS)

    @classmethod
    def existing(cls, home: Home) -> list["Kept"]:
        return [cls(home, path.stem.removeprefix("kept-")) for path in home.path.glob("kept-*.db")]

    def keys(self) -> list[int]:
        with self.database.reading():
            return self.database.column("SELECT key FROM kept")

    def get(self, keys: Iterable[int]) -> dict[int, bytes]:
        with self.database.reading():
            return dict(
                self.database.run(
                    "SELECT k.key, k.value FROM json_each(?) j JOIN kept k ON k.key = j.value", listed(keys)
                )
            )

    def since(self, number: int) -> Iterator[tuple[int, int, bytes]]:
        """Number, key and value of all that was put after the entry with this number."""
        with self.database.reading():
            yield from self.database.stream("SELECT * FROM kept WHERE number > ?", number)

    def put(self, items: Iterable[tuple[int, bytes]]) -> None:
        with self.database.writing():
            self.database.run_many("INSERT OR REPLACE INTO kept (key, value) VALUES (?, ?)", items)

    def drop(self, keys: Iterable[int]) -> None:
        with self.database.writing():
            self.database.run("DELETE FROM kept WHERE key IN (SELECT value FROM json_each(?))", listed(keys))
        self.database.shrink()

    def close(self) -> None:
        self.database.close()
