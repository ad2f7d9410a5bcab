"""The tf-idf store by document: raw counts of features, weighted only on use."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_miner.store.database import Database, Row, listed
from desktop_miner.store.records import Counts

# A count is one byte; this value says that it is the next one in `large`.
_LARGE = 255

Packed = tuple[bytes, bytes, bytes]


class Rows(NamedTuple):
    """Several documents' features and counts, one after the other."""

    sizes: NDArray[np.intp]
    features: NDArray[np.uint32]
    counts: NDArray[np.uint32]

    def owners(self) -> NDArray[np.intp]:
        """Which row each feature belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


def from_counts(counts: Counts, terms: NDArray[np.uint32]) -> Rows:
    """Words become terms: stop words go, and the forms of one stem add up."""
    sizes = np.frombuffer(counts.sizes, np.uint32)
    slots = np.arange(len(sizes), dtype=np.int64)
    found = terms[np.frombuffer(counts.numbers, np.uint32)]
    keys = (np.repeat((slots >> 2 << 32) + (slots & 3), sizes) + found.astype(np.int64) * 4)[found > 0]
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    summed = np.add.reduceat(np.frombuffer(counts.counts, np.uint32)[found > 0][order], firsts, dtype=np.uint32)
    return Rows(np.bincount(keys[firsts] >> 32, minlength=len(sizes) // 4), keys[firsts].astype(np.uint32), summed)


def pack(rows: Rows) -> Iterator[Packed]:
    features, small = rows.features.astype("<u4").tobytes(), np.minimum(rows.counts, _LARGE).astype(np.uint8).tobytes()
    start = 0
    for end in np.cumsum(rows.sizes).tolist():
        counts, large = small[start:end], b""
        if _LARGE in counts:
            own = rows.counts[start:end]
            large = own[own >= _LARGE].astype("<u4").tobytes()
        yield features[4 * start : 4 * end], counts, large
        start = end


def unpack(packed: Sequence[Row]) -> Rows:
    features, small, large = zip(*packed, strict=True) if packed else ((), (), ())
    counts = np.frombuffer(b"".join(small), np.uint8).astype(np.uint32)
    if any(large):
        counts[counts == _LARGE] = np.frombuffer(b"".join(large), "<u4")
    sizes = np.fromiter(map(len, small), np.intp, len(small))
    return Rows(sizes, np.frombuffer(b"".join(features), "<u4"), counts)


def read(database: Database, documents: list[int]) -> Rows:
    """The rows of these documents, in this order."""
    return unpack(
        database.run(
            "SELECT features, counts, large FROM json_each(?) CROSS JOIN vectors ON document = value", listed(documents)
        )
    )


def write(database: Database, documents: list[int], rows: Rows) -> None:
    database.run_many(
        "INSERT OR REPLACE INTO vectors (document, features, counts, large) VALUES (?, ?, ?, ?)",
        [(document, *packed) for document, packed in zip(documents, pack(rows), strict=True)],
    )


def drop(database: Database, documents: list[int]) -> None:
    database.run("INSERT OR REPLACE INTO vectors (document) SELECT value FROM json_each(?)", listed(documents))


def touch(database: Database, files: list[int]) -> None:
    """Mark these files' documents as changed, since snapshots also hold their folder, size and date."""
    database.run(
        """INSERT OR REPLACE INTO vectors (document, features, counts, large)
           SELECT document, features, counts, large FROM json_each(?)
           CROSS JOIN documents d ON d.file = value CROSS JOIN vectors ON document = d.id""",
        listed(files),
    )


def new_ids(database: Database, count: int) -> list[int]:
    """Rising ids for new documents. Dropped ones come first, so that arrays by id stay short under endless edits."""
    free = database.column("SELECT document FROM vectors WHERE features IS NULL ORDER BY document LIMIT ?", count)
    fresh = database.value("SELECT coalesce(max(document), 0) + 1 FROM vectors")
    return free + list(range(fresh, fresh + count - len(free)))
