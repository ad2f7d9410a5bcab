"""What every ranking of documents shares: top-k selection, and the parameters of BM25."""

import numpy as np

from desktop_miner.engine.store.segment import Array

K1, B = 1.5, 0.75


def highest(ids: Array, keys: Array, count: int) -> Array:
    """The `count` ids with the highest keys, in order. Equal keys keep the order of `ids`."""
    if count < len(ids):
        kept = among_highest(keys, count)
        ids, keys = ids[kept], keys[kept]
    return ids[(-keys).argsort(kind="stable")]


def among_highest(keys: Array, count: int) -> Array:
    """The places of the `count` highest keys, in ascending order of place. Of equal keys, the first are taken."""
    if not 0 < count < len(keys):
        return np.arange(min(count, len(keys)))
    ordered = keys.copy()
    ordered.partition(-count)
    is_kept: Array = keys > ordered[-count]
    is_kept[(keys == ordered[-count]).nonzero()[0][: count - np.count_nonzero(is_kept)]] = True
    return is_kept.nonzero()[0]
