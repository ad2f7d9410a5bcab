"""Which documents hold these exact words. Only folded words get here, so typed text is never FTS5 syntax."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from desktop_miner.engine.store.blocks import NUMBER_BITS
from desktop_miner.engine.store.database import Database, listed

Ids = NDArray[np.int64]

TABLES = ("text_index", "later_index", "field_index", "name_parts", "folder_index", "stem_parts")
# Most libraries have no long text. This finds that out in a fraction of the time of a MATCH.
_ANY_LATER = "EXISTS (SELECT 1 FROM later_index_docsize)"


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
        return np.concatenate([self.in_first_parts(expression), self.beside_first_parts(expression)])

    def in_first_parts(self, expression: str) -> Ids:
        """Texts with a match in their first part, which is all of most."""
        return self._match("text_index", expression)

    def beside_first_parts(self, expression: str) -> Ids:
        return np.concatenate([self._match("field_index", expression), self.in_later_parts(expression)])

    def in_later_parts(self, expression: str) -> Ids:
        """Long texts with a match after their first part, where the tf-idf store lacks the numbers."""
        return self._match("later_index", expression, _ANY_LATER) >> NUMBER_BITS

    def has_later_parts(self) -> bool:
        return self._database.once("later parts", lambda: bool(self._database.value(f"SELECT {_ANY_LATER}")))

    def among_later_words(self, words: Iterable[str]) -> list[str]:
        """Those of `words` that a long text has after its first part."""
        return self._database.column(
            f"SELECT term FROM json_each(?) CROSS JOIN later_words ON term = value WHERE {_ANY_LATER}", listed(words)
        )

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
        ) or bool(len(self.in_later_parts(expression)))

    def some_texts_with(self, word: str, limit: int) -> list[int]:
        return self._database.column(
            "SELECT rowid FROM text_index WHERE text_index MATCH ? LIMIT ?", phrase([word]), limit
        )

    def frequency(self, word: str) -> int:
        """The number of texts that hold this very form."""
        return int(self._database.value("SELECT doc FROM text_words WHERE term = ?", word) or 0)

    def _match(self, table: str, expression: str, only_if: str = "1") -> Ids:
        found = self._database.value(
            f"SELECT group_concat(rowid) FROM {table} WHERE {only_if} AND {table} MATCH ?", expression
        )
        return np.fromstring(found, np.int64, sep=",") if found else np.zeros(0, np.int64)
