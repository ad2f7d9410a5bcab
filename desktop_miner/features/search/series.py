"""Series of like papers, such as one sender's bills. Of those that fit a query equally, the newest is wanted."""

import time

import numpy as np

from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.vectors.retrieval import among_highest, highest
from desktop_miner.features.search.matcher import Part

_LEADERS = 3
"""The series of the first result is put in order, and those of the next ones if they have an issuer or a type."""
_LEAST_LIKENESS = 0.6
_ONE_SOURCE = 0.4
"""The least likeness for papers of the same issuer and type."""
_LENGTH_RATIO = 2
_MOST_COMPARED = 24
_DAY, _EVER = 86_400, 10**12


def newest_first(index: Index, matrix: Matrix, documents: Array, scores: Array, parts: list[Part]) -> Array:
    """New scores for `documents`: the papers of a series swap their places, and the other results keep theirs."""
    columns, changed = index.facts.columns(), scores.copy()
    dates, lengths = matrix["date"].take(documents), matrix["length"].take(documents)
    issuers, types = columns["issuer"].take(documents), columns["type"].take(documents)
    asked = [(part.fitting.take(documents), part.in_text) for part in parts if part.weight]
    free = np.ones(len(documents), bool)
    for rank, leader in enumerate(highest(np.arange(len(documents)), scores, _LEADERS).tolist()):
        length, placed = int(lengths[leader]), not free[leader]
        free[leader] = False
        if placed or not length or (rank and not (issuers[leader] or types[leader])):
            continue
        # First the tests that read nothing.
        possible = free & (lengths <= _LENGTH_RATIO * length) & (lengths >= -(-length // _LENGTH_RATIO))
        if types[leader]:
            possible &= (types == types[leader]) | (types == 0)
        for has, in_text in asked:
            if in_text[documents[leader]]:
                possible &= has
        others = possible.nonzero()[0]
        if not np.count_nonzero(dates.take(others) != dates[leader]):
            continue
        # What is dated in the future is not in force yet.
        recency = np.where(dates > int(time.time()) + _DAY, -dates, dates)
        same_source = (issuers == issuers[leader]) & (types == types[leader]) & bool(issuers[leader] and types[leader])
        if len(others) > _MOST_COMPARED:
            likely = among_highest(scores[others] + same_source[others], _MOST_COMPARED // 2)
            newest = among_highest(recency[others] + _EVER * same_source[others], _MOST_COMPARED // 2)
            others = others[sorted({*likely.tolist(), *newest.tolist()})]
        compared = documents[np.append(leader, others)]
        alike = likeness.to_first(matrix, compared, vectors.read(index.database, compared.tolist()))[1:]
        members = np.append(leader, others[alike >= np.where(same_source[others], _ONE_SOURCE, _LEAST_LIKENESS)])
        if len(members) == 1:
            continue
        for has, _ in asked:
            # A word in the name or folder of several papers describes the series, even a paper not yet filed.
            if has[leader] and np.count_nonzero(has[members]) < 2:
                members = members[:1]
        changed[members[np.lexsort((-scores[members], -recency[members]))]] = np.sort(scores[members])[::-1]
        free[members] = False
    return changed
