"""The order of matches: by score, or by one of their columns. They are sorted only as far as they are shown."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from desktop_miner.engine.store.catalog import Catalog
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.characters import fold
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.model import Sort
from desktop_miner.values.facts import TYPES

_FEW_TO_SORT = 20_000


def sorter(
    index: Index, matrix: Matrix, mask: Array, scores: Array, sort: Sort, reverse: bool
) -> Callable[[int], Array]:
    """A function that gives the first so many ids of `mask`. Documents that lack the fact come last, either way."""
    ids, sign = mask.nonzero()[0], -1 if reverse else 1
    if sort == "name":
        return partial(_by_name, index.catalog, mask, ids, reverse)
    if sort == "relevance":
        # The date is scaled far below what a score can tell apart, so it only breaks ties.
        keys = scores.take(ids) + matrix.derived("tie breakers", lambda: matrix["date"] * 1e-18).take(ids)
        return partial(highest, ids, -keys if reverse else keys)
    if sort in ("date", "size"):
        return partial(highest, ids, sign * matrix[sort][ids])
    # NaN sorts last. Equal values go by date.
    columns = [-matrix["date"][ids], sign * _keys(index, matrix, ids, sort)]
    ordered = ids[np.lexsort([*columns, _currencies(index)[ids]] if sort == "total" else columns)]
    return lambda count: ordered[:count]


def _currencies(index: Index) -> Array:
    """By id, the rank of each total's currency, the library's commonest first. A total without one counts as that."""
    columns = index.facts.columns()
    ranks, named = np.where(np.isnan(columns["total"]), np.nan, 0), columns["currency"] != ""
    _, places, counts = np.unique(columns["currency"][named], return_inverse=True, return_counts=True)
    ranks[named] += np.argsort(np.argsort(-counts, kind="stable"))[places]
    return ranks


def _keys(index: Index, matrix: Matrix, ids: Array, sort: Sort) -> Array:
    """The lowest comes first; NaN where there is none."""
    if sort == "folder":
        folders = matrix["folder"][ids]
        return _alphabetical(folders, index.catalog.folder_paths(np.unique(folders).tolist()))
    facts = index.facts.columns()
    values: Array = facts[sort][ids]
    if sort == "total":
        return -values
    if sort == "due":
        return np.where(np.isnat(values), np.nan, values.astype(float))
    return _alphabetical(values, facts.issuers if sort == "issuer" else dict(enumerate(TYPES)))


def _alphabetical(codes: Array, names: Mapping[int, str]) -> Array:
    """The rank of each code's name. Code 0 has none."""
    distinct, places = np.unique(codes, return_inverse=True)
    named = sorted((fold(names[code]), at) for at, code in enumerate(distinct.tolist()) if code and code in names)
    ranks = np.full(len(distinct), np.nan)
    ranks[[at for _, at in named]] = range(len(named))
    return ranks[places]


def _by_name(catalog: Catalog, mask: Array, ids: Array, reverse: bool, count: int) -> Array:
    found: list[int] = []
    # With many matches, walking the index of all names reaches enough of them sooner than sorting them would.
    for batch in catalog.by_name(ids.tolist() if len(ids) < _FEW_TO_SORT else None, reverse):
        found += np.array(batch)[mask[batch]].tolist()
        if len(found) >= count:
            break
    return np.array(found[:count], np.intp)
