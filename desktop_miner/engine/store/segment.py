"""The tf-idf store by feature, for one range of changes: immutable arrays, in memory or mapped from a file."""

import json
import mmap
import os
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.records import Field, feature_of, field_of, term_of
from desktop_miner.engine.text.word_arrays import ranges
from desktop_miner.system.files import write_atomically

Array = NDArray[Any]

# What filters, sorting and ranking need to know of each document.
ATTRIBUTES = {
    "file": "<u4",
    "folder": "<u4",
    "language": "u1",
    "size": "<i8",
    "modified": "<i8",
    "date": "<i8",
    "member": "?",  # a message, attachment or archive entry, not a file itself
    "text": "<i8",  # equal for equal words in the same order; 0 without text
    "kind": "u1",
    "format": "<u4",
    "content": "<u8",  # equal for files with equal bytes; 0 for members and where it is not known
    "length": "<u4",  # of the text, in terms
    "peak": "<u4",  # the count of its commonest term
    "norm": "<f4",  # the length of its vector under 1 + log f
}
# Counts are stored as bytes. From this value on, the real count is in `large_counts`.
_LARGE = 255
_PIECE = 500
_FORMAT = 1
_HEADER_SIZE = 2048
# The window has a workspace for each thread. They share each file's mapping, or its pages would count once for each.
_MAPPED: "WeakValueDictionary[tuple[Path, int, int, int], mmap.mmap]" = WeakValueDictionary()


def format_code(format: str) -> int:
    return crc32(format.encode())


class Segment:
    """`ids` are its documents, and `dropped` those deleted in its range. Both override earlier segments."""

    def __init__(self, first: int, last: int, arrays: dict[str, Array]) -> None:
        self.first, self.last = first, last
        self.arrays = arrays
        self.ids, self.dropped = arrays["ids"], arrays["dropped"]
        self.features, self.starts = arrays["features"], arrays["starts"]
        self.documents, self._counts = arrays["documents"], arrays["counts"]

    @classmethod
    def build(cls, database: Database, first: int, last: int) -> "Segment":
        rows = database.run(
            """SELECT d.id, d.file, folder, language, coalesce(d.size, f.size), mtime / 1000000,
                      coalesce(date, mtime / 1000000), member != '', text_hash, kind, format,
                      iif(member = '' AND f.size AND prefix_hash IS NULL, hash, NULL),
                      features, counts, large
               FROM vectors CROSS JOIN documents d ON d.id = document CROSS JOIN files f ON f.id = d.file
               WHERE change BETWEEN ? AND ?""",
            *(first, last),
        )
        dropped = database.column(
            "SELECT document FROM vectors NOT INDEXED WHERE change BETWEEN ? AND ? AND features IS NULL", first, last
        )
        # In pieces, whose temporary arrays stay in the processor's cache.
        pieces = [
            vectors.unpack([row[-3:] for row in rows[at : at + _PIECE]]) for at in range(0, len(rows) or 1, _PIECE)
        ]
        measures = map(np.concatenate, zip(*map(_measure, pieces), strict=True))
        table = vectors.Rows(*map(np.concatenate, zip(*pieces, strict=True)))
        del pieces
        ids, *plain, kinds, formats, hashes = list(zip(*rows, strict=True))[:-3] if rows else [()] * 12
        codes = {format: format_code(format) for format in set(formats)}
        described = [
            *plain,
            [KINDS.index(kind) for kind in kinds],
            [codes[format] for format in formats],
            [int.from_bytes(digest[:8]) if digest else 0 for digest in hashes],
            *measures,
        ]
        arrays = {
            name: np.array(values, kind) for (name, kind), values in zip(ATTRIBUTES.items(), described, strict=True)
        }
        arrays |= {"ids": np.array(ids, "<u4"), "dropped": np.array(dropped, "<u4")}
        return cls(first, last, arrays | _by_feature(table, arrays["ids"]))

    @classmethod
    def load(cls, path: Path, first: int, last: int) -> "Segment | None":
        """None if the file is gone, cut short or of another format. It is only a cache."""
        try:
            with open(path, "rb") as file:
                status = os.fstat(file.fileno())
                key = (path, status.st_ino, status.st_size, status.st_mtime_ns)
                if (mapped := _MAPPED.get(key)) is None:
                    mapped = _MAPPED[key] = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            header = json.loads(mapped[:_HEADER_SIZE])
            if header["format"] != _FORMAT:
                return None
            arrays = {name: np.frombuffer(mapped, *place) for name, place in header["arrays"].items()}
            return cls(first, last, arrays)
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def save(self, path: Path) -> None:
        places, offset = {}, _HEADER_SIZE
        parts: list[bytes | memoryview] = []
        for name, array in self.arrays.items():
            places[name] = (array.dtype.str, len(array), offset)
            padding = -array.nbytes % 8
            parts += [array.data, bytes(padding)]
            offset += array.nbytes + padding
        header = json.dumps({"format": _FORMAT, "arrays": places}).encode()
        write_atomically(path, header.ljust(_HEADER_SIZE), *parts)

    def postings(self, starts: Array, sizes: Array) -> tuple[Array, Array]:
        """The documents and counts of these ranges of postings, one after the other."""
        if len(starts) < 100 or sizes.sum() > 100 * len(starts):
            slices = [slice(start, start + size) for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)]
            documents = np.concatenate([self.documents[one] for one in slices], dtype=np.intp)
            counts = np.concatenate([self._counts[one] for one in slices], dtype=np.float32)
        else:
            places = ranges(starts, sizes)
            documents, counts = self.documents[places].astype(np.intp), self._counts[places].astype(np.float32)
        if len(large := (counts == _LARGE).nonzero()[0]):
            ends = sizes.cumsum()
            places = large + (starts + sizes - ends)[ends.searchsorted(large, "right")]
            counts[large] = self.arrays["large_counts"][self.arrays["large_places"].searchsorted(places)]
        return documents, counts

    def everything(self) -> tuple[Array, Array, Array]:
        """The feature, document and count of every posting."""
        whole = self.postings(np.zeros(1, np.intp), np.array([len(self.documents)]))
        return np.repeat(self.features, np.minimum(np.diff(self.starts), len(self.ids))), *whole

    def locate(self, features: Array) -> tuple[Array, Array, Array]:
        """Of the features that it has: their places among those asked for, where their postings start, and how many."""
        at = self.features.searchsorted(features)
        which = (self.features.take(at, mode="clip") == features).nonzero()[0] if len(self.features) else at[:0]
        at = at.take(which)
        starts = self.starts.take(at).astype(np.intp)
        return which, starts, self.starts.take(at + 1) - starts

    def locate_terms(self, terms: Array) -> tuple[Array, Array, Array]:
        """As `locate` for these terms in each field in turn. It is quicker for many terms, of which it lacks most."""
        if not len(self.features):
            return self.locate(terms)
        nearest = self.features.take(self.features.searchsorted(feature_of(terms)), mode="clip")
        rows = (term_of(nearest) == terms).nonzero()[0]
        fields = np.arange(len(Field), dtype=np.uint32)
        which, starts, sizes = self.locate(feature_of(terms.take(rows)[:, None], fields).ravel())
        return feature_of(rows.take(term_of(which)), field_of(which)), starts, sizes


def _measure(table: vectors.Rows) -> tuple[Array, Array, Array]:
    counts, filled = table.counts * (field_of(table.features) == Field.TEXT), table.sizes > 0
    starts = (table.sizes.cumsum() - table.sizes)[filled]
    weights = np.log(np.maximum(counts, 1), dtype=np.float32) + (counts > 0)
    length, peak, squares = np.zeros((3, len(filled)))
    length[filled], peak[filled] = np.add.reduceat(counts, starts), np.maximum.reduceat(counts, starts)
    squares[filled] = np.add.reduceat(weights * weights, starts)
    return length, peak, np.sqrt(squares)


def _by_feature(table: vectors.Rows, ids: Array) -> dict[str, Array]:
    # Sorting feature, row and count as one number is several times as fast as an argsort. Rows are fewer than 2**24.
    packed = np.empty((len(table.features), 2), "<u4")
    packed[:, 0] = (np.arange(len(ids), dtype=np.uint32) << 8).repeat(table.sizes) | np.minimum(table.counts, _LARGE)
    packed[:, 1] = table.features
    packed.view("<u8").ravel().sort()
    rows_and_counts, features = packed.T
    firsts = np.flatnonzero(np.concatenate([features[:1] > 0, features[1:] != features[:-1]]))
    counts, large = rows_and_counts.astype(np.uint8), np.flatnonzero(table.counts >= _LARGE)
    return {
        "features": features[firsts],
        "starts": np.append(firsts, len(features)).astype(np.uint32),
        "documents": ids.astype(np.min_scalar_type(ids.max(initial=0)))[rows_and_counts >> 8],
        "counts": counts,
        "large_places": np.flatnonzero(counts == _LARGE),
        "large_counts": table.counts[large[table.features[large].argsort(kind="stable")]],
    }
