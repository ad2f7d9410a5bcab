"""Interest profiles: their examples, and the matches that were flagged. No word of any document is kept."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.identities import Identities, rehung
from desktop_miner.engine.store.index import Index
from desktop_miner.model import Place

TABLES = """
-- identity, change: the state of the index up to which arrivals were judged.
CREATE TABLE profiles (
    name TEXT PRIMARY KEY COLLATE NOCASE, identity INTEGER NOT NULL, change INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE profile_examples (
    profile TEXT NOT NULL COLLATE NOCASE, path BLOB NOT NULL, member TEXT NOT NULL,
    text_hash INTEGER NOT NULL, liked INTEGER NOT NULL
);
CREATE TABLE profile_matches (
    profile TEXT COLLATE NOCASE, text_hash INTEGER, new INTEGER NOT NULL, PRIMARY KEY (profile, text_hash)
) WITHOUT ROWID
"""
ON_IDENTITIES = (
    rehung(
        "profile_examples",
        "profile, member, text_hash, liked",
        """profile TEXT NOT NULL COLLATE NOCASE, member TEXT NOT NULL, text_hash INTEGER NOT NULL,
           liked INTEGER NOT NULL""",
    )
    + "; CREATE INDEX examples_by_file ON profile_examples (file)"
)


class Example(NamedTuple):
    place: Place
    text_hash: int
    """Finds a message again in its mailbox. 0 for a file outside the library."""
    liked: bool


class Stored(NamedTuple):
    name: str
    reviewed: tuple[int, int]
    """The index's identity and last change."""


def state_of(index: Index) -> tuple[int, int]:
    return index.counter("identity"), index.catalog.last_change()


class ProfileStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def profiles(self, name: str | None = None) -> list[Stored]:
        rows = self._database.read(
            "SELECT name, identity, change FROM profiles WHERE name = coalesce(?, name) ORDER BY 1", name
        )
        return [Stored(found, (identity, change)) for found, identity, change in rows]

    def examples(self, name: str) -> list[Example]:
        rows = self._database.read(
            """SELECT path, member, text_hash, liked FROM profile_examples e CROSS JOIN identities ON id = file
               WHERE profile = ? ORDER BY e.rowid""",
            name,
        )
        return [
            Example(Place(os.fsdecode(path), member or None), text, bool(liked)) for path, member, text, liked in rows
        ]

    def flagged(self, name: str) -> list[int]:
        return [
            text
            for (text,) in self._database.read("SELECT text_hash FROM profile_matches WHERE profile = ? AND new", name)
        ]

    def count_flagged(self) -> dict[str, int]:
        """For every profile."""
        return dict(
            self._database.read(
                "SELECT name, (SELECT count(*) FROM profile_matches WHERE profile = name AND new) FROM profiles"
            )
        )

    def save(self, profile: Stored, examples: list[Example], matches: Iterable[int]) -> None:
        """`matches` exist already, so they are never flagged as new."""
        with self._database.writing():
            self._database.run("INSERT OR REPLACE INTO profiles VALUES (?, ?, ?)", profile.name, *profile.reviewed)
            self._put_examples(profile.name, examples)
            self._add_matches(profile.name, matches, False)

    def review(self, before: Stored, now: tuple[int, int], matches: Iterable[int]) -> None:
        """Flag the matches that are not known. Does nothing if the profile was changed or deleted meanwhile."""
        with self._database.writing():
            if self.profiles(before.name) == [before]:
                self._database.run("UPDATE profiles SET identity = ?, change = ? WHERE name = ?", *now, before.name)
                self._add_matches(before.name, matches, True)

    def follow_texts(self, hashes: list[tuple[int, int]]) -> None:
        """Each pair is a text's old hash and its new one. A match that is known must not be flagged as new again."""
        if hashes and self.profiles():
            with self._database.writing():
                for table in ("profile_examples", "profile_matches"):
                    self._database.run_many(f"UPDATE OR IGNORE {table} SET text_hash = ?2 WHERE text_hash = ?1", hashes)

    def mark_seen(self, name: str) -> None:
        with self._database.writing():
            self._database.run("UPDATE profile_matches SET new = 0 WHERE profile = ? AND new", name)

    def delete(self, name: str) -> None:
        with self._database.writing():
            self._database.run("DELETE FROM profiles WHERE name = ?", name)
            for table in ("profile_examples", "profile_matches"):
                self._database.run(f"DELETE FROM {table} WHERE profile = ?", name)
            Identities(self._database).prune()
        self._database.shrink()

    def _put_examples(self, name: str, examples: list[Example]) -> None:
        self._database.run("DELETE FROM profile_examples WHERE profile = ?", name)
        identities = Identities(self._database)
        files = identities.assign([example.place.path for example in examples])
        self._database.run_many(
            "INSERT INTO profile_examples VALUES (?, ?, ?, ?, ?)",
            [
                (file, name, place.member or "", text, liked)
                for file, (place, text, liked) in zip(files, examples, strict=True)
            ],
        )
        identities.prune()

    def _add_matches(self, name: str, texts: Iterable[int], new: bool) -> None:
        self._database.run_many(
            "INSERT OR IGNORE INTO profile_matches VALUES (?, ?, ?)", [(name, text, new) for text in texts]
        )
