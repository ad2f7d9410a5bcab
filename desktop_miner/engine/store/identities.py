"""A file's identity: a number in user.db that stays with the file through edits, moves and a rebuilt index.

To hang something on files, give its table a column `file INTEGER REFERENCES identities`, with an index that starts
with it. Get the number from `Identities.assign`, and join `identities` for the file's present path. Such rows are
merged and erased with their file. `indexing.following` keeps the paths true.
"""

import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from desktop_miner.engine.store.catalog import UNDER, under
from desktop_miner.engine.store.database import Database, Row, listed
from desktop_miner.engine.store.records import Stamp, stamp_of
from desktop_miner.system.files import is_inside, rebased

TABLES = """
CREATE TABLE identities (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE, folder INTEGER NOT NULL DEFAULT 0,
    size INTEGER, mtime INTEGER, inode INTEGER, birth INTEGER, hash BLOB, former BLOB,
    lost INTEGER NOT NULL DEFAULT 0,
    fresh INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX identities_by_inode ON identities (inode);
CREATE INDEX identities_by_size ON identities (size);
CREATE INDEX fresh_identities ON identities (id) WHERE fresh;
CREATE INDEX folder_identities ON identities (id) WHERE folder;
CREATE INDEX identities_by_former ON identities (former) WHERE former NOT NULL;
-- Folders that an exclusion names by their path. forgotten: `forget` wrote that exclusion.
CREATE TABLE left_out (file INTEGER PRIMARY KEY REFERENCES identities, forgotten INTEGER NOT NULL);

INSERT OR IGNORE INTO identities (path, hash) SELECT path, hash FROM sensitive_marks;
INSERT INTO identities (path, size) SELECT path, size FROM corrections WHERE 1
    ON CONFLICT DO UPDATE SET size = excluded.size;
INSERT OR IGNORE INTO identities (path) SELECT path FROM opened UNION SELECT path FROM profile_examples
"""

_ROW = "SELECT id, path, size, mtime, inode, birth, hash, former, lost, fresh FROM identities o"
_TRASH_FOLDER = re.compile(rf"\.trashed-\d+{re.escape(os.sep)}")


def rehung(table: str, columns: str, definition: str) -> str:
    """SQL that replaces a table's `path` column with `file`. `definition` declares the `columns` that it keeps."""
    kept = ", ".join(f"old.{column}" for column in columns.split(", "))
    return f"""ALTER TABLE {table} RENAME TO old;
        CREATE TABLE {table} (file INTEGER NOT NULL REFERENCES identities, {definition});
        INSERT INTO {table} (file, {columns}) SELECT i.id, {kept} FROM old CROSS JOIN identities i USING (path);
        DROP TABLE old"""


class Identity(NamedTuple):
    """A file or folder as it was last seen."""

    id: int
    path: str
    size: int | None = None
    mtime: int | None = None
    inode: int | None = None
    birth: int | None = None
    hash: bytes | None = None
    former: str | None = None
    """Its path before it was renamed as an editor renames a backup."""
    lost: bool = False
    """It left its path, and has not turned up elsewhere."""
    fresh: bool = True
    """Not yet compared with the index."""

    @property
    def stamp(self) -> tuple[int | None, int | None, int | None]:
        return self.size, self.mtime, self.inode

    def seen_at(self, path: str, stamp: Stamp) -> "Identity":
        from desktop_miner.system.birth import birth_time

        # If the file has moved on already, the same inode still has the same birth.
        birth = birth_time(path) or (self.birth if stamp.inode == self.inode else None)
        return self._replace(path=path, size=stamp.size, mtime=stamp.mtime, inode=stamp.inode, birth=birth, lost=False)


def _identity(row: Row) -> Identity:
    number, path, size, mtime, inode, birth, digest, former, *flags = row
    return Identity(
        number, os.fsdecode(path), size, mtime, inode, birth, digest, former and os.fsdecode(former), *flags
    )


def _while_trashed(path: str, batch: int) -> str:
    """A path that no file has. It is in the same folder, so it follows that folder and is forgotten with it."""
    return os.path.join(os.path.dirname(path), f".trashed-{batch}", os.path.basename(path))


class Identities:
    """A file has an identity only while another table refers to it. Methods join the caller's transaction, if any."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def assign(self, paths: Sequence[str], folder: bool = False) -> list[int]:
        """The identity of each path, made if need be. Store what refers to it in the same transaction."""
        with self._database.writing():
            known = {one.path: one.id for one in self.at(paths)}
            for path in dict.fromkeys(path for path in paths if path not in known):
                known[path] = self._database.value(
                    "INSERT INTO identities (path) VALUES (?) RETURNING id", os.fsencode(path)
                )
                try:
                    stamp = stamp_of(os.lstat(path))
                except OSError:
                    continue
                self._update(Identity(known[path], path).seen_at(path, stamp))
            self._database.run_many(
                "UPDATE identities SET folder = ? WHERE id = ?", [(folder, number) for number in known.values()]
            )
        return [known[path] for path in paths]

    def at(self, paths: Iterable[str]) -> list[Identity]:
        """The identities of those of `paths` that have one."""
        return self._read("path = ?", [(os.fsencode(path),) for path in paths])

    def has_files(self) -> bool:
        return bool(self._read("NOT folder LIMIT 1"))

    def resembling(self, files: Sequence[tuple[str, Stamp]]) -> list[Identity]:
        """The identities that share an inode or a size with one of these files, or were renamed from one's path."""
        among = "IN (SELECT value FROM json_each(?))"
        keys = listed(stamp.inode for _, stamp in files), listed({stamp.size for _, stamp in files})
        found = self._read(f"NOT folder AND (inode {among} OR size {among})", [keys])
        paths = {path for path, _ in files}
        return found + [one for one in self._read("former NOT NULL") if one.former in paths]

    def files(self) -> list[Identity]:
        return self._read("NOT folder")

    def fresh(self) -> list[Identity]:
        return self._read("fresh AND NOT folder")

    def example_texts(self, identity: Identity) -> list[int]:
        """The text hashes under which it is a profile's example."""
        with self._database.reading():
            return self._database.column(
                "SELECT text_hash FROM profile_examples WHERE file = ? AND text_hash", identity.id
            )

    def left_out(self) -> dict[Identity, bool]:
        """The folders that are kept out of the index, and whether by `forget`."""
        if not (folders := self._read("folder")):
            return {}
        with self._database.reading():
            forgotten: dict[int, int] = dict(self._database.run("SELECT file, forgotten FROM left_out"))
        return {one: bool(forgotten[one.id]) for one in folders if one.id in forgotten}

    def leave_out(self, folder: str, forgotten: bool) -> None:
        with self._database.writing():
            self._database.run("INSERT OR REPLACE INTO left_out VALUES (?, ?)", *self.assign([folder], True), forgotten)

    def save(self, identities: Sequence[Identity]) -> None:
        """An identity that moves to another's path takes over that one's rows: its file replaced the other."""
        if not identities:
            return
        database = self._database
        with database.writing():
            # They all leave their paths first, since two files may have swapped names.
            identities = [
                one
                for one in identities
                if database.run("UPDATE identities SET path = id WHERE id = ? RETURNING 1", one.id)
            ]
            for one in identities:
                for other in self.at([one.path]):
                    for table in self._dependents():
                        database.run(f"UPDATE OR IGNORE {table} SET file = ? WHERE file = ?", one.id, other.id)
                    self.erase([other.id])
                self._update(one)

    def set_hashes(self, hashes: dict[int, bytes]) -> None:
        if hashes:
            with self._database.writing():
                self._database.run_many("UPDATE identities SET hash = ?2 WHERE id = ?1", hashes.items())

    def relocate(self, moves: Iterable[tuple[str, str]]) -> None:
        """Everything at or below the first path of each pair is now at or below the second."""
        self.save([one._replace(path=rebased(one.path, old, new)) for old, new in moves for one in self.under(old)])

    def trash(self, files: Iterable[tuple[str, int]]) -> None:
        """Free these paths, each trashed in this batch, so that the next file there takes nothing over."""
        self.save(
            [
                one._replace(path=rebased(one.path, path, _while_trashed(path, batch)), lost=True)
                for path, batch in files
                for one in self._read(f"NOT folder AND ({UNDER})", [under(path)])
            ]
        )

    def restore(self, files: Iterable[tuple[str, int]]) -> None:
        self.relocate((_while_trashed(path, batch), path) for path, batch in files)

    def trashed_from(self, folder: str) -> list[Identity]:
        """The identities that were at or below this path when they went to the trash."""
        return [one for one in self._read("lost") if is_inside(_TRASH_FOLDER.sub("", one.path), folder)]

    def under(self, folder: str) -> list[Identity]:
        return self._read(UNDER, [under(folder)])

    def erase(self, ids: Sequence[int]) -> None:
        """These identities, and all rows that refer to them."""
        if ids:
            with self._database.writing():
                for table, column in (*((table, "file") for table in self._dependents()), ("identities", "id")):
                    self._database.run(
                        f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))", listed(ids)
                    )

    def prune(self) -> None:
        """Drop the identities that no row refers to any longer, and with them their paths."""
        with self._database.writing():
            unused = " AND ".join(f"id NOT IN (SELECT file FROM {table})" for table in self._dependents())
            self._database.run(f"DELETE FROM identities WHERE {unused}")

    def _dependents(self) -> list[str]:
        return self._database.column(
            """SELECT t.name FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
               WHERE t.type = 'table' AND k."table" = 'identities'"""
        )

    def _update(self, one: Identity) -> None:
        self._database.run(
            """UPDATE identities SET (path, size, mtime, inode, birth, hash, former, lost, fresh)
               = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?""",
            *(os.fsencode(one.path), *one.stamp, one.birth, one.hash, one.former and os.fsencode(one.former)),
            *(one.lost, one.fresh, one.id),
        )

    def _read(self, where: str, parameters: Sequence[Row] = ((),)) -> list[Identity]:
        if not parameters or not self._database.exists():
            return []
        with self._database.reading():
            return list(map(_identity, self._database.run_many(f"{_ROW} WHERE {where}", parameters)))
