"""The tf-idf store by document: raw counts of features, weighted only on use."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_miner.engine.store.database import Database, Row, listed
from desktop_miner.engine.store.records import WordCounts, feature_of, field_of, term_of

# A row stores the differences between its features in 16 bits each, and its counts in 8. The highest value of either
# is an escape: the real one is the next in `large`, where a difference comes before its count.
_LIMITS = np.array([0xFFFF, 0xFF], np.uint32)

Packed = tuple[bytes, bytes, bytes]


class Rows(NamedTuple):
    """Several documents' features and counts, one after the other."""

    sizes: NDArray[np.intp]
    features: NDArray[np.uint32]
    counts: NDArray[np.uint32]

    def first(self, count: int) -> "Rows":
        end = self.sizes[:count].sum()
        return Rows(self.sizes[:count], self.features[:end], self.counts[:end])

    def chosen(self, mask: NDArray[np.bool_]) -> "Rows":
        postings = np.repeat(mask, self.sizes)
        return Rows(self.sizes[mask], self.features[postings], self.counts[postings])

    def owners(self) -> NDArray[np.intp]:
        """Which row each feature belongs to."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


def from_counts(counts: WordCounts, terms: NDArray[np.uint32]) -> Rows:
    """Words become terms: unknown ones go, and the forms of one stem add up."""
    kept = slice(None) if terms.all() else np.flatnonzero(terms)
    slots = counts.slots[kept]
    # A slot numbers a document's field as a feature numbers a term's, so `term_of` gives the document.
    keys = term_of(slots).astype(np.int64) << 32 | feature_of(terms[kept], field_of(slots))
    keys, values = _sorted_together(keys, counts.counts[kept])
    firsts = np.flatnonzero(np.concatenate([keys[:1] > 0, keys[1:] != keys[:-1]]))
    keys, summed = keys[firsts], np.add.reduceat(values, firsts, dtype=np.uint32)
    return Rows(np.diff(keys.searchsorted(np.arange(len(counts.languages) + 1) << 32)), keys.astype(np.uint32), summed)


def _sorted_together(
    keys: NDArray[np.int64], values: NDArray[np.uint32]
) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    bits = int(values.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = keys.argsort()
        return keys[order], values[order]
    # Sorting both as one number is several times as fast.
    both = keys << bits | values
    both.sort()
    return both >> bits, (both & (1 << bits) - 1).astype(np.uint32)


def pack(rows: Rows) -> Iterator[Packed]:
    ends = np.cumsum(rows.sizes)
    starts = (ends - rows.sizes)[rows.sizes > 0]
    pairs = np.column_stack([np.diff(rows.features, prepend=np.uint32(0)), rows.counts])
    pairs[starts, 0] = rows.features[starts]
    steps, counts = np.minimum(pairs, _LIMITS).T
    steps, counts = steps.astype("<u2").tobytes(), counts.astype(np.uint8).tobytes()
    places = np.flatnonzero(pairs >= _LIMITS)
    large, large_ends = pairs.ravel()[places].astype("<u4").tobytes(), places.searchsorted(2 * ends)
    for (start, end), (first, last) in zip(
        pairwise([0, *ends.tolist()]), pairwise([0, *large_ends.tolist()]), strict=True
    ):
        yield steps[2 * start : 2 * end], counts[start:end], large[4 * first : 4 * last]


def unpack(packed: Sequence[Row]) -> Rows:
    steps, counts, large = zip(*packed, strict=True) if packed else ((), (), ())
    sizes = np.fromiter(map(len, counts), np.intp, len(counts))
    values = [
        np.frombuffer(b"".join(column), kind).astype(np.uint32) for column, kind in ((steps, "<u2"), (counts, "u1"))
    ]
    if escaped := b"".join(large):
        places = [np.flatnonzero(column == limit) for column, limit in zip(values, _LIMITS, strict=True)]
        actual = np.empty(len(escaped) // 4, np.uint32)
        actual[np.concatenate([2 * places[0], 2 * places[1] + 1]).argsort()] = np.frombuffer(escaped, "<u4")
        values[0][places[0]], values[1][places[1]] = actual[: len(places[0])], actual[len(places[0]) :]
    # The running sum may wrap around; taking off its value at the row's start wraps it back.
    running = np.zeros(len(values[0]) + 1, np.uint32)
    values[0].cumsum(out=running[1:])
    return Rows(sizes, running[1:] - running[sizes.cumsum() - sizes].repeat(sizes), values[1])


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


def touch_documents(database: Database, documents: list[int]) -> None:
    database.run(
        """INSERT OR REPLACE INTO vectors (document, features, counts, large)
           SELECT document, features, counts, large FROM json_each(?) CROSS JOIN vectors ON document = value""",
        listed(documents),
    )


def touch_undated(database: Database, file: int, before: int) -> None:
    """The same for a grown mailbox: only for the kept members that take their date or size from the file."""
    database.run(
        """INSERT OR REPLACE INTO vectors (document, features, counts, large)
           SELECT document, features, counts, large FROM documents d CROSS JOIN vectors ON document = d.id
           WHERE d.file = ? AND position < ? AND member != '' AND (date IS NULL OR d.size IS NULL)""",
        *(file, before),
    )


def free_ids(database: Database, limit: int) -> list[int]:
    """The ids of dropped documents. They are used again, so that arrays by id stay short under endless edits."""
    return database.column("SELECT document FROM vectors WHERE features IS NULL ORDER BY document LIMIT ?", limit)


def next_id(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(document), 0) + 1 FROM vectors"))


def were_never_used(database: Database, ids: range) -> bool:
    return not database.value("SELECT 1 FROM vectors WHERE document >= ? AND document < ? LIMIT 1", ids.start, ids.stop)
