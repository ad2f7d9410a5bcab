"""How much each document resembles some others: the cosine to their centroid (Rocchio 1971).

Weights are SMART's lnc.ltc. Documents take 1 + log f alone, so their lengths stay true as the library changes;
the centroid carries the idf.
"""

from typing import NamedTuple

import numpy as np

from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import Field, field_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vectors import Rows
from desktop_miner.engine.vectors.retrieval import highest


class Centroid(NamedTuple):
    features: Array
    """Sorted ascending."""
    weights: Array
    """Of unit length."""


def centroid(matrix: Matrix, rows: Rows, terms: int, weights: Array | None = None) -> Centroid:
    """The `terms` heaviest terms of the rows' mean. `weights` weighs the rows."""
    in_text = np.flatnonzero(field_of(rows.features) == Field.TEXT)
    in_text = in_text[rows.features[in_text].argsort(kind="stable")]
    features, owners = rows.features[in_text], rows.owners()[in_text]
    holding = matrix.frequencies(features)
    # Smoothed, so that a library of two documents has likenesses too.
    idf = np.log((matrix.with_text + 1) / np.minimum(np.maximum(holding, 1), max(matrix.with_text, 1)))
    values = (1 + np.log(rows.counts[in_text])) * idf
    lengths = np.sqrt(np.bincount(owners, values * values, len(rows.sizes)))
    values *= ((1 if weights is None else weights) / np.maximum(lengths, 1e-9))[owners]
    firsts = np.flatnonzero(np.diff(features, prepend=np.uint32(0)))
    summed = np.add.reduceat(values, firsts)
    # A term that only one document has cannot lead to another.
    chosen = np.sort(highest(np.arange(len(firsts)), summed * (holding[firsts] > 1 if weights is None else 1), terms))
    summed = summed[chosen]
    return Centroid(features[firsts[chosen]], (summed / max(np.sqrt(summed @ summed), 1e-9)).astype(np.float32))


def to_centroid(matrix: Matrix, rows: Rows, terms: int) -> Array:
    """Every document's likeness to these rows, by id. It takes as long as their terms are common."""
    centre = centroid(matrix, rows, terms)
    which, documents, counts = matrix.postings(centre.features)
    products = np.bincount(documents, (1 + np.log(counts, dtype=np.float32)) * centre.weights[which], matrix.size)
    return (products / np.maximum(matrix["norm"], 1)).astype(np.float32)


def to_first(matrix: Matrix, documents: Array, rows: Rows) -> Array:
    """The cosine of each of these documents to the first, with no idf: high for papers made from one template."""
    first = rows.first(1)
    in_text = field_of(first.features) == Field.TEXT
    weights = (1 + np.log(first.counts[in_text])) / max(float(matrix["norm"][documents[0]]), 1)
    return of_some(matrix, Centroid(first.features[in_text], weights), documents, rows)


def of_some(matrix: Matrix, centre: Centroid, documents: Array, rows: Rows) -> Array:
    """The cosine of each of these documents to `centre`. The time does not depend on the library's size."""
    if not len(centre.features):
        return np.zeros(len(documents))
    # A table of the features' low bits rules out nearly all the others at once.
    possible = np.zeros(1 << 16, bool)
    possible[centre.features & 0xFFFF] = True
    places = np.flatnonzero(possible.take(rows.features & 0xFFFF))
    which = np.minimum(centre.features.searchsorted(rows.features[places]), len(centre.features) - 1)
    values = (
        (1 + np.log(rows.counts[places])) * centre.weights[which] * (centre.features[which] == rows.features[places])
    )
    owners = rows.sizes.cumsum().searchsorted(places, "right")
    return np.bincount(owners, values, len(documents)) / np.maximum(matrix["norm"][documents], 1)
