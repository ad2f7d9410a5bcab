"""user.db: what the user did and chose. It outlives the index, so it names files by their identity."""

import os
import time
from collections.abc import Iterable

from desktop_miner.engine.home import Home
from desktop_miner.engine.store import identities, user_facts, user_filing, user_profiles, user_sensitive, user_tags
from desktop_miner.engine.store.backups import BackedUpDatabase
from desktop_miner.engine.store.records import Stamp
from desktop_miner.model import Place, SavedSearch
from desktop_miner.system.files import is_inside, rebased

_HISTORY = """
CREATE TABLE opened (path BLOB, member TEXT, time REAL NOT NULL, PRIMARY KEY (path, member)) WITHOUT ROWID;
CREATE TABLE recent_searches (query TEXT PRIMARY KEY, time REAL NOT NULL) WITHOUT ROWID;
CREATE TABLE saved_searches (name TEXT PRIMARY KEY, query TEXT NOT NULL) WITHOUT ROWID
"""
# A released migration never changes; add another.
_FIRST = [_HISTORY, user_filing.TABLES, user_sensitive.TABLES, user_profiles.TABLES]
_SECOND = [
    user_filing.STEP_KINDS,
    identities.TABLES,
    identities.rehung("opened", "member, time", "member TEXT, time REAL NOT NULL, PRIMARY KEY (file, member)"),
    user_filing.ON_IDENTITIES,
    user_sensitive.ON_IDENTITIES,
    user_profiles.ON_IDENTITIES,
    user_facts.TABLES,
    user_tags.TABLES,
]
MIGRATIONS = (";".join(_FIRST), ";".join(_SECOND))

_PATH_COLUMNS = {
    "moves": ("source", "target", "leader"),
    "made_folders": ("path",),
    "corrections": ("folder",),
}
_MOST_OPENED = 500
_MOST_RECENT = 100


class UserData:
    def __init__(self, home: Home) -> None:
        self.database = BackedUpDatabase(home, home.user, MIGRATIONS)
        self.identities = identities.Identities(self.database)
        self.tags = user_tags.TagStore(self.database)

    def note_opened(self, place: Place) -> None:
        with self.database.writing():
            self.database.run(
                "INSERT OR REPLACE INTO opened VALUES (?, ?, ?)",
                *self.identities.assign([place.path]),
                place.member or "",
                time.time(),
            )
            if self._keep_newest("opened", _MOST_OPENED):
                self.identities.prune()

    def opened(self) -> list[Place]:
        rows = self.database.read("SELECT path, member FROM opened CROSS JOIN identities ON id = file")
        return [Place(os.fsdecode(path), member or None) for path, member in rows]

    def opened_version(self) -> object:
        """Changes whenever a file is opened or the history is erased."""
        return tuple(self.database.read("SELECT count(*), max(time) FROM opened"))

    def note_search(self, query: str) -> None:
        with self.database.writing():
            self.database.run("INSERT OR REPLACE INTO recent_searches VALUES (?, ?)", query, time.time())
            self._keep_newest("recent_searches", _MOST_RECENT)

    def recent_searches(self) -> list[str]:
        return [query for (query,) in self.database.read("SELECT query FROM recent_searches ORDER BY time DESC")]

    def saved_searches(self) -> list[SavedSearch]:
        return [
            SavedSearch(*row)
            for row in self.database.read("SELECT name, query FROM saved_searches ORDER BY name COLLATE NOCASE")
        ]

    def save_search(self, name: str, query: str) -> None:
        with self.database.writing():
            self.database.run("INSERT OR REPLACE INTO saved_searches VALUES (?, ?)", name, query)

    def unsave_search(self, name: str) -> None:
        with self.database.writing():
            self.database.run("DELETE FROM saved_searches WHERE name = ?", name)

    def erase_history(self) -> None:
        if self.database.exists():
            with self.database.writing():
                self.database.run("DELETE FROM opened; DELETE FROM recent_searches")
                self.identities.prune()
            self.database.shrink()

    def forget(self, folder: str, stamps: Iterable[Stamp]) -> bool:
        """Erase all that names a path at or below `folder`, or one of its files, which have these stamps.

        Returns whether there was anything.
        """
        if not self.database.exists():
            return False
        with self.database.writing():
            before = self.database.connection.total_changes()
            files = self.identities.under(folder) + self.identities.trashed_from(folder)
            self.identities.erase([one.id for one in files])
            user_filing.Journal(self.database).forget(folder, stamps)
            erased = self.database.connection.total_changes() > before
            self.identities.prune()
        self.database.shrink()
        return erased

    def relocate(self, old: str, new: str) -> None:
        """Everything at or below `old` is now at or below `new`."""
        with self.database.writing():
            self.identities.relocate([(old, new)])
            for table, column in ((table, one) for table, columns in _PATH_COLUMNS.items() for one in columns):
                rows = self.database.run(f"SELECT {column} FROM {table} WHERE {column} IS NOT NULL")
                paths = {os.fsdecode(path) for (path,) in rows}
                self.database.run_many(
                    f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?",
                    [(os.fsencode(rebased(one, old, new)), os.fsencode(one)) for one in paths if is_inside(one, old)],
                )

    def close(self) -> None:
        self.database.close()

    def _keep_newest(self, table: str, count: int) -> bool:
        """Returns whether any row was dropped."""
        self.database.run(
            f"DELETE FROM {table} WHERE time < (SELECT time FROM {table} ORDER BY time DESC LIMIT 1 OFFSET ?)",
            count - 1,
        )
        return bool(self.database.connection.changes())
