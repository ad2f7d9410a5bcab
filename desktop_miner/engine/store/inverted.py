"""Which documents hold these exact words. Only folded words get here, so typed text is never FTS5 syntax."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from desktop_miner.engine.store.database import Database

Ids = NDArray[np.int64]

TABLES = ("text_index", "field_index", "name_parts", "folder_index", "stem_parts")


def phrase(words: Sequence[str], prefix: bool = False) -> str:
    """These words in a row; with `prefix`, the last may go on."""
    return '"' + " ".join(words) + ('"*' if prefix else '"')


def near(words: list[str], distance: int) -> str:
    """These words in any order, with at most `distance` others among them."""
    distinct = list(dict.fromkeys(words))
    return f"NEAR({' '.join(phrase([word]) for word in distinct)}, {distance + max(len(distinct) - 2, 0)})"


def any_of(expressions: Iterable[str]) -> str:
    return "(" + " OR ".join(expressions) + ")"


class InvertedIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def anywhere(self, expression: str) -> Ids:
        """Documents with a match in their text, name, title or people. One may come twice."""
        return np.concatenate([self._match("text_index", expression), self._match("field_index", expression)])

    def in_field(self, field: str, expression: str) -> Ids:
        return self._match("field_index", f"{field} : {expression}")

    def name_holds(self, part: str) -> Ids:
        """Documents whose name holds this folded text of three characters or more, even inside a word."""
        return self._match("name_parts", phrase([part]))

    def folders(self, expression: str) -> Ids:
        return self._match("folder_index", expression)

    def holds(self, expression: str) -> bool:
        return any(
            self._database.run(f"SELECT 1 FROM {table} WHERE {table} MATCH ? LIMIT 1", expression)
            for table in ("text_index", "field_index")
        )

    def some_texts_with(self, word: str, limit: int) -> list[int]:
        return self._database.column(
            "SELECT rowid FROM text_index WHERE text_index MATCH ? LIMIT ?", phrase([word]), limit
        )

    def frequency(self, word: str) -> int:
        """The number of texts that hold this very form."""
        return int(self._database.value("SELECT doc FROM text_words WHERE term = ?", word) or 0)

    def _match(self, table: str, expression: str) -> Ids:
        found = self._database.value(f"SELECT group_concat(rowid) FROM {table} WHERE {table} MATCH ?", expression)
        return np.fromstring(found or "", np.int64, sep=",")
