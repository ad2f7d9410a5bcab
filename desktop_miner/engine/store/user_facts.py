"""The facts that the user has corrected."""

import os
from collections.abc import Mapping

from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.identities import Identities
from desktop_miner.model import Place

TABLES = """
CREATE TABLE fact_corrections (
    id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES identities, member TEXT NOT NULL, fact TEXT NOT NULL,
    value TEXT NOT NULL, UNIQUE (file, member, fact)
)
"""


class FactCorrections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[Place, dict[str, str]]:
        """The document that was corrected last comes last."""
        rows = self._database.read(
            """SELECT path, member, fact, value FROM fact_corrections c CROSS JOIN identities i ON i.id = file
               ORDER BY c.id"""
        )
        found: dict[Place, dict[str, str]] = {}
        for path, member, fact, value in rows:
            place = Place(os.fsdecode(path), member or None)
            found[place] = found.pop(place, {}) | {fact: value}
        return found

    def set(self, place: Place, values: Mapping[str, str | None]) -> None:
        """None takes a correction back."""
        identities = Identities(self._database)
        with self._database.writing():
            (file,) = identities.assign([place.path])
            for fact, value in values.items():
                key = (file, place.member or "", fact)
                self._database.run("DELETE FROM fact_corrections WHERE (file, member, fact) = (?, ?, ?)", *key)
                if value is not None:
                    self._database.run("INSERT INTO fact_corrections VALUES (NULL, ?, ?, ?, ?)", *key, value)
            if None in values.values():
                identities.prune()
