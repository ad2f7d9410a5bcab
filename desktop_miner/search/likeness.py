"""How much each document resembles some others: the cosine to their centroid (Rocchio 1971).

Weights are SMART's lnc.ltc. Documents take 1 + log f alone, so their lengths stay true as the library changes;
the centroid carries the idf.
"""

import numpy as np

from desktop_miner.store.matrix import Matrix
from desktop_miner.store.records import Field
from desktop_miner.store.segment import Array
from desktop_miner.store.vectors import Rows


def to_centroid(matrix: Matrix, rows: Rows, terms: int, weights: Array | None = None) -> Array:
    """By document id. Only the centroid's `terms` heaviest terms count; `weights` weighs the rows."""
    in_text = rows.features & 3 == Field.TEXT
    owners = rows.owners()[in_text]
    features, places = np.unique(rows.features[in_text], return_inverse=True)
    holding = matrix.frequencies(features)
    # Smoothed, so that a library of two documents has likenesses too.
    idf = np.log((matrix.with_text + 1) / np.clip(holding, 1, max(matrix.with_text, 1)))
    values = (1 + np.log(rows.counts[in_text])) * idf[places]
    values /= np.sqrt(np.bincount(owners, values * values))[owners]
    centroid = np.bincount(places, values if weights is None else values * weights[owners], len(features))
    # A term that only one document has cannot lead to another.
    chosen = np.argsort(-centroid * (holding > 1), kind="stable")[:terms]
    if not len(chosen):
        return np.zeros(matrix.size, np.float32)
    asked = (centroid[chosen] / np.linalg.norm(centroid[chosen])).astype(np.float32)
    which, documents, counts = matrix.postings(features[chosen])
    products = np.bincount(documents, (1 + np.log(counts, dtype=np.float32)) * asked[which], matrix.size)
    return (products / np.maximum(matrix["norm"], 1)).astype(np.float32)
