"""The tf-idf store as a SciPy matrix of raw counts: the one source for LSI, clusters, topics and filing."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Field, feature_of, field_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vectors import Rows

MOST_FEATURES = 100_000
_ROWS_AT_ONCE = 20_000


@dataclass
class Table:
    documents: Array
    """The document id of each row."""
    features: Array
    """The feature of each column, in rising order. A term's id is never used for another term."""
    counts: csr_array


def table(
    index: Index,
    documents: Array,
    fields: Collection[Field] = (Field.TEXT,),
    least_documents: int = 2,
    most_features: int = MOST_FEATURES,
) -> Table:
    """The counts of these documents, for the features that most of them hold."""
    pieces, holding = list(_pieces(index, documents)), np.zeros(feature_of(index.counter("terms") + 1), np.int32)
    for rows in pieces:
        holding += np.bincount(rows.features, minlength=len(holding))
    features = np.flatnonzero(holding >= max(least_documents, 1))
    features = features[np.isin(field_of(features), list(fields))]
    features = np.sort(features[np.argsort(-holding[features], kind="stable")[:most_features]])
    return Table(documents, features, _stacked([over(rows, features) for rows in pieces], features))


def rows_over(index: Index, documents: Array, features: Array) -> csr_array:
    """These documents in the columns of an earlier table."""
    return _stacked([over(rows, features) for rows in _pieces(index, documents)], features)


def over(rows: Rows, features: Array) -> csr_array:
    columns = np.full(int(max(features.max(initial=0), rows.features.max(initial=0))) + 1, -1, np.int32)
    columns[features] = np.arange(len(features))
    found = columns[rows.features]
    kept = found >= 0
    ends = np.concatenate([[0], np.cumsum(kept)])[np.concatenate([[0], np.cumsum(rows.sizes)])].astype(np.int32)
    return csr_array((rows.counts[kept].astype(np.float32), found[kept], ends), shape=(len(rows.sizes), len(features)))


def _pieces(index: Index, documents: Array) -> Iterator[Rows]:
    for start in range(0, len(documents), _ROWS_AT_ONCE):
        yield vectors.read(index.database, documents[start : start + _ROWS_AT_ONCE].tolist())


def _stacked(pieces: list[csr_array], features: Array) -> csr_array:
    return vstack(pieces, format="csr") if pieces else csr_array((0, len(features)), dtype=np.float32)
