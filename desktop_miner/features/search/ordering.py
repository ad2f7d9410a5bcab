"""Putting matches in order, only as far as they are shown, with identical copies as one."""

from collections.abc import Callable

import numpy as np

from desktop_miner.engine.store.catalog import Catalog
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.model import Sort

_FEW_TO_SORT = 20_000


def first(catalog: Catalog, matrix: Matrix, mask: Array, scores: Array, sort: Sort, count: int) -> list[int]:
    """The first `count` matches. Of identical copies, only the first stays."""
    ids = np.flatnonzero(mask)
    take: Callable[[int], Array]
    if sort == "name":
        take = lambda count: _by_name(catalog, mask, ids, count)  # noqa: E731
    else:
        # The date is scaled far below what a score can tell apart, so it only breaks ties.
        keys = scores[ids] + matrix["date"][ids] * 1e-18 if sort == "relevance" else matrix[sort][ids]
        take = lambda count: highest(ids, keys, count)  # noqa: E731
    fetched = count + count // 4
    while True:
        found = take(fetched)
        distinct: dict[int, int] = {}
        for document, content in zip(found.tolist(), matrix["content"][found].tolist(), strict=True):
            distinct.setdefault(content or -document, document)
        if len(distinct) >= count or fetched >= len(ids):
            return list(distinct.values())[:count]
        fetched *= 4


def copies(matrix: Matrix, mask: Array, shown: list[int]) -> dict[int, list[int]]:
    """For the shown documents that have any: the other matches with the same bytes."""
    content = matrix["content"]
    repeated = matrix.derived("repeated content", lambda: _repeated(content))
    found = {}
    for document in shown:
        if int(content[document]) in repeated:
            found[document] = [
                other for other in np.flatnonzero(mask & (content == content[document])).tolist() if other != document
            ]
    return found


def _repeated(content: Array) -> set[int]:
    ordered = np.sort(content)
    return set(ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] > 0)].tolist())


def _by_name(catalog: Catalog, mask: Array, ids: Array, count: int) -> Array:
    found: list[int] = []
    # With many matches, walking the index of all names reaches enough of them sooner than sorting them would.
    for stretch in catalog.by_name(ids.tolist() if len(ids) < _FEW_TO_SORT else None):
        found += np.array(stretch)[mask[stretch]].tolist()
        if len(found) >= count:
            break
    return np.array(found[:count], np.intp)
