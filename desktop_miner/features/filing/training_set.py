"""The filed documents that suggestions are learnt from, and what the classifiers see of them."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array, vstack
from xxhash import xxh3_64_intdigest

from desktop_miner.engine.meaning.embedding_index import EmbeddingIndex
from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import Field, field_of, term_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.features.filing import periods
from desktop_miner.features.filing.classifying.classifiers import strongest
from desktop_miner.features.filing.classifying.evidence import Documents

FIELD_WEIGHTS = (1.0, 0.3, 0.7, 0.6, 0.1)
"""Weights of the text, name, title, people and format features."""

COLUMNS = 2**31 - 1

_MOST_A_FOLDER, _MOST_TERMS = 5000, 500
_MOST_POSTINGS, _LEAST_COST, _LEAST_A_FOLDER = 5_000_000, 80, 5
"""Bounds time and memory: beyond these terms in all, the larger folders are learnt from their newest documents."""
_ROWS_AT_ONCE = 5000
_FORMAT_CODES = 1 << 20
_Ids = TypeVar("_Ids", int, Array)


@dataclass
class TrainingSet:
    documents: Array
    """Document ids, in ascending order."""
    keys: Array
    """Each document's subject (see `periods`), as `key_of` hashes it."""
    marks: Array
    """A checksum of each document, which changes with its content, facts or embedding, or when its id is reused."""
    subjects: dict[int, str]
    """By key: a folder, in which `{year}` may stand for several."""
    folders: dict[int, str]
    """The destinations, by id."""
    corrections: list[tuple[int, int]]
    """A document, and the key of a subject to which it does not belong."""
    embeddings: EmbeddingIndex | None
    empty: Array
    """The keys of the subjects that have only a name."""


def key_of(subject: str) -> int:
    return xxh3_64_intdigest(os.fsencode(subject)) >> 1


def gather(
    index: Index,
    folders: dict[int, str],
    unproven: Iterable[str],
    corrections: Sequence[tuple[str, str]],
    embeddings: EmbeddingIndex | None,
    empty: Collection[str],
) -> TrainingSet:
    """The files in `folders`, except the `unproven` (recently auto-filed) and members of mailboxes and archives."""
    matrix, subjects = index.snapshots.matrix(), periods.subjects([*folders.values(), *empty])
    by_folder = np.zeros(1 + max(int(matrix["folder"].max()), max(folders, default=0)), np.int64)
    by_folder[list(folders)] = [key_of(subjects[folder]) for folder in folders.values()]
    keys = np.where(matrix.live & ~matrix["member"], by_folder[matrix["folder"]], 0)
    keys[[found for path in unproven if (found := index.catalog.document_id(path, None))]] = 0
    documents = _newest(np.flatnonzero(keys), keys, matrix)
    facts = index.facts.columns()
    read = facts["issuer"].astype(np.int64) << 9 | facts["type"].astype(np.int64) << 1
    read |= embeddings.embedded(matrix) if embeddings else 0
    marks = (matrix["text"] ^ matrix["size"] ^ (matrix["modified"] << 20) ^ (read << 30))[documents]
    # A corrected folder may have been emptied since.
    wrong = periods.subjects({*subjects, *(folder for _, folder in corrections)}) if corrections else {}
    corrected = [(document, key_of(wrong[folder])) for document, folder in _corrected(index, corrections)]
    named = {key_of(subject): subject for subject in subjects.values()}
    unused = np.setdiff1d(np.array([key_of(subjects[folder]) for folder in empty], np.int64), keys[documents])
    return TrainingSet(documents, keys[documents], marks, named, folders, corrected, embeddings, unused)


def documents_of(index: Index, embeddings: EmbeddingIndex | None, ids: Array, counts: csr_array) -> Documents:
    """An id may be 0, for something of which only the counts are known."""
    facts, matrix = index.facts.columns(), index.snapshots.matrix()
    meanings = embeddings.of_documents(matrix, ids) if embeddings else np.zeros((len(ids), 0), np.float32)
    return Documents(counts, meanings, facts["issuer"][ids].astype(np.intp), facts["type"][ids].astype(np.intp))


def column_of(term: _Ids, field: _Ids) -> _Ids:
    column: _Ids = term * len(FIELD_WEIGHTS) + field
    return column


def counts_of(index: Index, documents: Array, tick: Callable[[], None] = lambda: None) -> csr_array:
    formats, pieces = index.snapshots.matrix()["format"], []
    for start in range(0, max(len(documents), 1), _ROWS_AT_ONCE):
        tick()
        some = documents[start : start + _ROWS_AT_ONCE]
        pieces.append(as_counts(vectors.read(index.database, some.tolist()), formats[some]))
    return vstack(pieces, format="csr")


def as_counts(rows: vectors.Rows, formats: Array | Collection[int]) -> csr_array:
    """In the columns of `FieldVectors`, with the format as a fifth field. A long text keeps its commonest terms."""
    terms, fields = term_of(rows.features).astype(np.int64), field_of(rows.features).astype(np.int64)
    ends = np.cumsum(rows.sizes)
    columns = np.insert(column_of(terms, fields), ends, column_of(np.asarray(formats) % _FORMAT_CODES, np.array(4)))
    # Only text terms may be cut, so the other fields count as infinite until the cut is made.
    values = np.insert(np.where(fields == Field.TEXT, rows.counts, np.inf), ends, np.inf).astype(np.float32)
    starts = np.concatenate([[0], ends + np.arange(1, len(ends) + 1)])
    parts = (values, columns.astype(np.int32), starts.astype(np.int32))
    counts = _commonest(csr_array(parts, shape=(len(ends), COLUMNS)))
    counts.data[np.isinf(counts.data)] = 1
    return counts


def _commonest(counts: csr_array) -> csr_array:
    """About `_MOST_TERMS` of each row. Terms of one count stay or go together: a choice among them would follow their
    ids, and so the order of indexing."""
    for row in np.flatnonzero(np.diff(counts.indptr) > _MOST_TERMS):
        own = counts.data[counts.indptr[row] : counts.indptr[row + 1]]
        least = np.partition(own, -_MOST_TERMS)[-_MOST_TERMS]
        ties_go = np.count_nonzero(own >= least) > 2 * _MOST_TERMS and np.count_nonzero(own > least) > _MOST_TERMS // 5
        own[own <= least if ties_go else own < least] = 0
    counts.eliminate_zeros()
    return strongest(counts, 2 * _MOST_TERMS)


def _newest(documents: Array, keys: Array, matrix: Matrix) -> Array:
    ordered = documents[np.lexsort((-matrix["date"][documents], keys[documents]))]
    places = np.arange(len(ordered)) - keys[ordered].searchsorted(keys[ordered])
    # About two thirds of the terms of a short text are distinct.
    costs = np.clip(matrix["length"][ordered] * 0.67, _LEAST_COST, _MOST_TERMS)
    affordable = np.count_nonzero(np.bincount(places, costs).cumsum() <= _MOST_POSTINGS)
    return np.sort(ordered[places < np.clip(affordable, _LEAST_A_FOLDER, _MOST_A_FOLDER)])


def _corrected(index: Index, corrections: Sequence[tuple[str, str]]) -> list[tuple[int, str]]:
    """A file that the user has since put into the folder after all is no longer a correction."""
    return [
        (document, folder)
        for path, folder in corrections
        if os.path.dirname(path) != folder and (document := index.catalog.document_id(path, None))
    ]
