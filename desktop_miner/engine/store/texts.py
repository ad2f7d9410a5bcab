"""Reading stored text back."""

from array import array
from collections.abc import Iterable
from itertools import product

import zstandard

from desktop_miner.engine.store.blocks import NUMBER_BITS, PART_BLOCKS, sketch
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.database import Database, listed
from desktop_miner.engine.store.inverted import any_of, phrase


def page_starts(document: DocumentRecord) -> "array[int]":
    """The offset in the text at which each page starts."""
    return array("I", document.pages or b"")


class Texts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._decompressor = zstandard.ZstdDecompressor()

    def blocks(self, wanted: Iterable[tuple[int, int]]) -> dict[tuple[int, int], tuple[int, str]]:
        """Start and text, by document and block number."""
        ids = listed([(document << NUMBER_BITS) + number for document, number in wanted])
        rows = self._database.run("SELECT b.id, start, text FROM json_each(?) JOIN blocks b ON b.id = value", ids)
        try:
            return {
                divmod(key, 1 << NUMBER_BITS): (start, self._decompressor.decompress(data).decode())
                for key, start, data in rows
            }
        except (zstandard.ZstdError, UnicodeDecodeError) as error:
            raise self._database.damaged(error) from error

    def text(self, document: int, first: int, count: int) -> tuple[int, str]:
        """Start and text of `count` blocks in a row."""
        found = list(self.blocks((document, number) for number in range(first, first + count)).values())
        return found[0][0] if found else 0, "".join(text for _, text in found)

    def likely(self, document: int, wanted: list[list[list[str]]]) -> list[list[bool]]:
        """For each block of a long document, which of the conditions in `wanted` its sketch meets.

        A condition is several lists of folded words, and needs one word from each list, in a row.
        """
        marks = [[[sketch([word.encode()]) for word in words] for words in lists] for lists in wanted]
        sketches = self._database.column(
            "SELECT sketch FROM blocks WHERE id >= ? AND id < ?", document << NUMBER_BITS, (document + 1) << NUMBER_BITS
        )
        found = [[all(any(map(known.__contains__, words)) for words in lists) for lists in marks] for known in sketches]
        if len(sketches) > PART_BLOCKS:
            self._rule_out_parts(document, wanted, found)
        return found

    def _rule_out_parts(self, document: int, wanted: list[list[list[str]]], found: list[list[bool]]) -> None:
        """Of a thousand sketches, dozens match by chance. The inverted index knows which later parts really do."""
        bounds = document << NUMBER_BITS, (document + 1) << NUMBER_BITS
        select = f"SELECT (rowid - ?1) / {PART_BLOCKS} FROM later_index WHERE rowid >= ?1 AND rowid < ?2"
        stored = set(self._database.column(select, *bounds))
        for place, lists in enumerate(wanted):
            if lists and all(lists):
                expression = any_of(map(phrase, product(*lists)))
                for part in stored - set(
                    self._database.column(f"{select} AND later_index MATCH ?3", *bounds, expression)
                ):
                    for flags in found[part * PART_BLOCKS : (part + 1) * PART_BLOCKS]:
                        flags[place] = False
