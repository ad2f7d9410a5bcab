"""Series of like papers, such as one sender's bills. Of those that fit a query equally, the newest is wanted."""

import time

import numpy as np

from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vectors import Rows
from desktop_miner.engine.vectors import likeness
from desktop_miner.features.search.matcher import Part

_LEADERS = 3
"""Only the series of the first few results are put in order."""
_LEAST_LIKENESS = 0.6
_DAY = 86_400


def newest_first(matrix: Matrix, documents: Array, rows: Rows, scores: Array, parts: list[Part]) -> Array:
    """New scores for `documents`: the papers of a series swap their places, and the other results keep theirs."""
    dates, changed = matrix["date"][documents], scores.copy()
    # What is dated in the future is not in force yet.
    recency = np.where(dates > time.time() + _DAY, -dates, dates)
    free = np.ones(len(documents), bool)
    for leader in np.argsort(-scores, kind="stable")[:_LEADERS].tolist():
        if not free[leader]:
            continue
        members = free & (dates != dates[leader])
        # Cheap tests first: most queries have no series, and likeness costs more.
        for part in parts:
            if part.in_text[documents[leader]]:
                members &= part.found[documents]
        if not members.any():
            continue
        members &= likeness.to_row(matrix, leader, documents, rows) >= _LEAST_LIKENESS
        members[leader] = True
        for part in parts:
            # A word in the name or folder of several papers describes the series, even a paper not yet filed.
            has = part.found[documents]
            if has[leader] and np.count_nonzero(has & members) < 2:
                members &= has
        places = np.flatnonzero(members)
        by_date = places[np.lexsort((-scores[places], -recency[places]))]
        changed[by_date] = np.sort(scores[places])[::-1]
        free[places] = False
    return changed
