"""What every ranking of documents shares: top-k selection, and the parameters of BM25."""

import numpy as np

from desktop_miner.engine.store.segment import Array

K1, B = 1.5, 0.75


def highest(ids: Array, keys: Array, count: int) -> Array:
    """The `count` ids with the highest keys, in order. Equal keys keep the order of `ids`."""
    if count < len(ids):
        threshold = np.partition(keys, -count)[-count]
        above, level = (keys > threshold).nonzero()[0], (keys == threshold).nonzero()[0]
        kept = np.concatenate([above, level[: count - len(above)]])
        ids, keys = ids[kept], keys[kept]
    return ids[(-keys).argsort(kind="stable")]
