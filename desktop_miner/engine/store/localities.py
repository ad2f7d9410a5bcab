"""The places of photos and videos, as an array by document id, for filters, chips and groups."""

from typing import NamedTuple

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.characters import fold
from desktop_miner.values.localities import Locality


class Localities(NamedTuple):
    distinct: list[Locality]
    """The first is empty, and stands for no place."""
    codes: Array
    """For each document, its index in `distinct`."""


def localities(index: Index, matrix: Matrix) -> Localities:
    def read() -> Localities:
        found = Localities([Locality()], np.zeros(matrix.size, np.uint32))
        query = "SELECT locality, group_concat(id) FROM documents WHERE locality != '' GROUP BY locality"
        for stored, ids in index.database.run(query):
            found.codes[np.fromstring(ids, np.intp, sep=",")] = len(found.distinct)
            found.distinct.append(Locality.from_stored(stored))
        return found

    return matrix.derived("localities", read)


def taken_in(index: Index, matrix: Matrix, name: str) -> Array:
    """A mask of the documents whose place has each name of `Paris, Texas`, in any case and without accents.

    A name may be the start of a longer one, as `New York` is of `New York City`; `York` is not.
    """
    found, wanted = localities(index, matrix), [_words(part) for part in name.split(",")]
    parts = matrix.derived("locality words", lambda: [list(map(_words, filter(None, one))) for one in found.distinct])
    fits = [all(any(part.startswith(words) for part in own) for words in wanted) for own in parts]
    return np.asarray(np.array(fits)[found.codes])


def _words(name: str) -> str:
    return "".join(f"{word} " for word in fold(name).split())
