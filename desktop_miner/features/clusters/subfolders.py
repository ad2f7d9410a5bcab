"""Clusters as folders. Nothing moves here: the result is for the filing plan."""

import os
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from desktop_miner.engine.store import table
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.vectors.kmeans import closeness, sums
from desktop_miner.engine.vectors.weighting import Weighting
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.actions.api import Listing
from desktop_miner.model import Place
from desktop_miner.system.names import safe_file_name
from desktop_miner.values.clusters import Cluster

_LEAST_LIKENESS = 0.05
_LEAST_LEAD = 1.5
"""How many times nearer a file must be to its cluster's files than to the others. K-means places every misfit too."""


def destinations(
    space: Workspace, folder: str, clusters: Sequence[Cluster], splits: Mapping[str, Sequence[Cluster]]
) -> list[tuple[str, str]]:
    """Only files directly in `folder`: what someone has already filed stays where it is."""
    found: dict[str, str] = {}
    sidecars = Listing(folder).leader
    deserving = list(filter(_deserves_folder, clusters))
    with space.reading() as index:
        fitting = _fitting(index, deserving) if deserving else set()
    for cluster in deserving:
        own = os.path.join(folder, safe_file_name(cluster.label))
        parts = filter(_deserves_folder, splits.get(cluster.label, ()))
        inner = {place: os.path.join(own, safe_file_name(part.label)) for part in parts for place in part.places}
        alike = [place for place in cluster.places if place in fitting]
        for place in alike if len(alike) > 1 else ():
            # A message cannot move without its mailbox, and a sidecar goes where its file goes.
            home, name = os.path.split(place.path)
            if place.member is None and home == folder and name not in sidecars:
                found[place.path] = inner.get(place, own)
    return list(found.items())


def _deserves_folder(cluster: Cluster) -> bool:
    return bool(cluster.terms) and len(cluster.places) > 1


def _fitting(index: Index, clusters: list[Cluster]) -> set[Place]:
    """Those that resemble their cluster. By the whole library's weights, the user's own address counts little."""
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
