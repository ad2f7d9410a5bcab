"""What the user said about sensitive files: their own words, and the files that they marked or cleared."""

import os
from typing import NamedTuple

from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.identities import Identities, rehung

TABLES = """
CREATE TABLE sensitive_words (word TEXT PRIMARY KEY COLLATE NOCASE) WITHOUT ROWID;
CREATE TABLE sensitive_marks (path BLOB PRIMARY KEY, hash BLOB, sensitive INTEGER NOT NULL) WITHOUT ROWID
"""
ON_IDENTITIES = rehung(
    "sensitive_marks", "hash, sensitive", "hash BLOB, sensitive INTEGER NOT NULL, PRIMARY KEY (file)"
)


class Mark(NamedTuple):
    path: str
    hash: bytes | None
    """The hash of a marked file as it was last read, or of a cleared one as the user saw it."""
    sensitive: bool


class SensitiveChoices:
    def __init__(self, database: Database) -> None:
        self._database = database

    def words(self) -> list[str]:
        return [word for (word,) in self._database.read("SELECT word FROM sensitive_words ORDER BY word")]

    def add_word(self, word: str) -> None:
        with self._database.writing():
            self._database.run("INSERT OR IGNORE INTO sensitive_words VALUES (?)", word)

    def remove_word(self, word: str) -> bool:
        with self._database.writing():
            removed = self._database.run("DELETE FROM sensitive_words WHERE word = ? RETURNING 1", word)
        self._database.shrink()
        return bool(removed)

    def marks(self) -> list[Mark]:
        rows = self._database.read(
            """SELECT path, iif(sensitive AND NOT fresh, coalesce(i.hash, m.hash), m.hash), sensitive
               FROM sensitive_marks m CROSS JOIN identities i ON id = file"""
        )
        return [Mark(os.fsdecode(path), digest, bool(sensitive)) for path, digest, sensitive in rows]

    def replace(self, old: list[Mark], new: list[Mark]) -> None:
        identities = Identities(self._database)
        with self._database.writing():
            self._database.run_many(
                "DELETE FROM sensitive_marks WHERE file = ?", [(one.id,) for one in identities.at(m.path for m in old)]
            )
            files = identities.assign([mark.path for mark in new])
            self._database.run_many(
                "INSERT OR REPLACE INTO sensitive_marks VALUES (?, ?, ?)",
                [(file, mark.hash, mark.sensitive) for file, mark in zip(files, new, strict=True)],
            )
            if old:
                identities.prune()
