"""Series: papers made from one template, such as a year of payslips. Many of them say no more than a few."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from desktop_miner.engine.store.segment import Array

# The least cosine between two papers of a series: of one issuer, and of any.
_SAME_ISSUER, _ANY_ISSUER = 0.25, 0.8
_MOST_COMPARED = 1_500


def series_of(weighted: csr_array, issuers: Array) -> Array:
    """A number from 0 up for each unit row. `issuers` is 0 where unknown.

    In a large library, only papers with a known issuer are compared, 1,500 at a time in order of issuer.
    """
    count = len(issuers)
    compared = np.arange(count) if count <= _MOST_COMPARED else np.flatnonzero(issuers)
    compared = compared[np.argsort(issuers[compared], kind="stable")]
    series = np.arange(count)
    for start in range(0, len(compared), _MOST_COMPARED):
        rows = compared[start : start + _MOST_COMPARED]
        same = (issuers[rows, None] == issuers[rows]) & (issuers[rows] > 0)
        alike = (weighted[rows] @ weighted[rows].T).toarray() > np.where(same, _SAME_ISSUER, _ANY_ISSUER)
        series[rows] = count + start + connected_components(csr_array(alike), directed=False)[1]
    _, firsts, numbers = np.unique(series, return_index=True, return_inverse=True)
    # In order of their first rows, so that without any series each row has its own number.
    return np.asarray(np.argsort(np.argsort(firsts))[numbers])


def thinned(rows: Array, series: Array) -> Array:
    """These rows, in the same order, with a series of n cut to its first square root of n."""
    own = series[rows]
    order = np.argsort(own, kind="stable")
    ranks = np.empty(len(rows), np.intp)
    ranks[order] = np.arange(len(rows)) - own[order].searchsorted(own[order])
    return np.asarray(rows[ranks < np.sqrt(np.bincount(own)[own])])
