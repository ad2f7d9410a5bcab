"""The library's LSI space, kept on disk. New documents and queries are folded into it."""

import os
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from desktop_miner.engine.store import table
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vectors import Rows
from desktop_miner.engine.vectors import points
from desktop_miner.engine.vectors.lsi import Lsi
from desktop_miner.engine.vectors.weighting import Weighting

_DIMENSIONS = 200
_MOST_DOCUMENTS = 20_000
_MOST_TERMS = 30_000
_SMALL_LIBRARY = 500
_FOLD_AT_ONCE = 20_000
# The space is fitted again once this share of the library was folded in.
_STALE = 0.25


@dataclass
class Space:
    features: Array
    weighting: Weighting
    lsi: Lsi
    points: Array
    """By document id."""
    change: int
    """The last change that `points` has taken in."""
    budget: int
    """How many more documents may be folded in."""


def space_of(index: Index, matrix: Matrix) -> Space:
    return matrix.derived("latent space", lambda: _current(index, matrix))


def cosines(index: Index, matrix: Matrix, counts: Mapping[int, int]) -> Array:
    """Each document's cosine with a text, given as the count of each feature. Negative ones are 0."""
    space = space_of(index, matrix)
    row = Rows(np.array([len(counts)]), np.array(list(counts), np.uint32), np.array(list(counts.values()), np.uint32))
    point = space.lsi.transform(space.weighting.transform(table.over(row, space.features)))[0]
    return np.maximum(points.cosines(space.points, point), 0) * matrix.live


def _current(index: Index, matrix: Matrix) -> Space:
    space, last = _load(index), index.catalog.last_change()
    changed = np.array(index.catalog.changed_since(space.change)[0] if space else [], np.intp)
    if space is None or space.change > last or len(changed) > space.budget:
        space, changed = _fit(index, matrix), np.flatnonzero(matrix["length"])
    else:
        space.budget -= len(changed)
    if len(space.points) < matrix.size:
        space.points = np.pad(space.points, ((0, matrix.size - len(space.points)), (0, 0)))
    for start in range(0, len(changed), _FOLD_AT_ONCE):
        documents = changed[start : start + _FOLD_AT_ONCE]
        weighted = space.weighting.transform(table.rows_over(index, documents, space.features))
        space.points[documents] = points.to_bytes(space.lsi.transform(weighted))
    space.change = last
    if len(changed) > _SMALL_LIBRARY:
        _save(index, space)
    return space


def _fit(index: Index, matrix: Matrix) -> Space:
    documents = np.flatnonzero(matrix["length"])
    sample = documents[:: 1 + len(documents) // (_MOST_DOCUMENTS + 1)]
    found = table.table(index, sample, least_documents=1 + (len(sample) > _SMALL_LIBRARY), most_features=_MOST_TERMS)
    weighting = Weighting().fit(found.counts)
    # With as many dimensions as documents, nothing would be merged, and this would be plain cosine.
    lsi = Lsi(min(_DIMENSIONS, max(2, (len(sample) + 1) // 2))).fit(weighting.transform(found.counts))
    empty = np.zeros((matrix.size, lsi.axes_.shape[1]), np.int8)
    return Space(found.features, weighting, lsi, empty, 0, int(_STALE * len(documents)))


def _save(index: Index, space: Space) -> None:
    path = index.home.latent_space
    temporary = path.with_suffix(f".{os.getpid()}.npz")
    # It is only a cache, so a full disk or a read-only home need not stop a search.
    with suppress(OSError):
        try:
            path.parent.mkdir(exist_ok=True)
            np.savez(
                temporary,
                numbers=[index.counter("identity"), space.change, space.budget],
                features=space.features,
                weights=space.weighting.term_weights_,
                axes=space.lsi.axes_,
                points=space.points,
            )
            os.replace(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)


def _load(index: Index) -> Space | None:
    try:
        with np.load(index.home.latent_space) as saved:
            identity, change, budget = saved["numbers"].tolist()
            if identity != index.counter("identity"):
                return None
            weighting, lsi = Weighting(), Lsi()
            weighting.term_weights_, lsi.axes_ = saved["weights"], saved["axes"]
            return Space(saved["features"], weighting, lsi, saved["points"], change, budget)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
