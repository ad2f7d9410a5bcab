"""Which files are close enough to their cluster to be moved into its folder."""

from itertools import compress

import numpy as np

from desktop_miner.engine.store import table
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.vectors.kmeans import closeness, sums
from desktop_miner.engine.vectors.weighting import Weighting
from desktop_miner.model import Place
from desktop_miner.values.clusters import Cluster

_LEAST_LIKENESS = 0.05
_LEAST_LEAD = 1.5
"""How many times nearer a file must be to its cluster's files than to the others. K-means also assigns misfits."""


def close_members(index: Index, clusters: list[Cluster]) -> set[Place]:
    """The idf comes from the whole library, so that recurring text such as the user's address counts little."""
    matrix, weighting = index.snapshots.matrix(), Weighting()
    homes = {place: number for number, cluster in enumerate(clusters) for place in cluster.places}
    known = {place: key for place in homes if (key := index.catalog.document_id(place.path, place.member))}
    found = table.table(index, np.array(list(known.values()), np.intp), least_documents=1)
    holding = np.maximum(matrix.frequencies(found.features), 1)
    weighting.term_weights_ = np.log((matrix.with_text + 1) / holding).astype(np.float32)
    weighted, labels = weighting.transform(found.counts), np.array([homes[place] for place in known], np.intp)
    own, sizes = (np.arange(len(labels)), labels), np.bincount(labels)[labels]
    cosines = weighted @ sums(weighted, labels, len(clusters)).T
    inside = (cosines[own] - 1) / np.maximum(sizes - 1, 1)
    outside = (cosines.sum(1) - cosines[own]) / np.maximum(len(labels) - sizes, 1)
    fits = (closeness(weighted, labels, len(clusters))[own] >= _LEAST_LIKENESS) & (inside >= _LEAST_LEAD * outside)
    return set(compress(known, fits))
