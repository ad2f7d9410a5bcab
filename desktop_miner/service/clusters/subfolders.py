"""Clusters as folders. Nothing moves here: the result is for the filing plan."""

import os
from collections.abc import Mapping, Sequence

import numpy as np

from desktop_miner.filing.planning import Listing
from desktop_miner.mining.clustering.kmeans import closeness
from desktop_miner.mining.weighting import Weighting
from desktop_miner.model import Place
from desktop_miner.service.workspace import Workspace
from desktop_miner.store import table
from desktop_miner.store.index import Index
from desktop_miner.system.names import safe_file_name
from desktop_miner.values.clusters import Cluster

_LEAST_LIKENESS = 0.05


def destinations(
    space: Workspace, folder: str, clusters: Sequence[Cluster], splits: Mapping[str, Sequence[Cluster]]
) -> list[tuple[str, str]]:
    """Only files directly in `folder`: what someone has already filed stays where it is."""
    found: dict[str, str] = {}
    sidecars = Listing(folder).leader
    for cluster in filter(_deserves_folder, clusters):
        own = os.path.join(folder, safe_file_name(cluster.label))
        parts = filter(_deserves_folder, splits.get(cluster.label, ()))
        inner = {place: os.path.join(own, safe_file_name(part.label)) for part in parts for place in part.places}
        with space.reading() as index:
            alike = _alike(index, cluster.places)
        for place in alike if len(alike) > 1 else ():
            # A message cannot move without its mailbox, and a sidecar goes where its file goes.
            home, name = os.path.split(place.path)
            if place.member is None and home == folder and name not in sidecars:
                found[place.path] = inner.get(place, own)
    return list(found.items())


def _deserves_folder(cluster: Cluster) -> bool:
    return bool(cluster.terms) and len(cluster.places) > 1


def _alike(index: Index, places: list[Place]) -> list[Place]:
    """Those that resemble the rest by the whole library's weights, in which the user's own address counts little."""
    matrix, weighting = index.snapshots.matrix(), Weighting()
    known = {place: key for place in places if (key := index.catalog.document_id(place.path, place.member))}
    found = table.table(index, np.array(list(known.values()), np.intp), least_documents=1)
    holding = np.maximum(matrix.frequencies(found.features), 1)
    weighting.term_weights_ = np.log((matrix.with_text + 1) / holding).astype(np.float32)
    near = closeness(weighting.transform(found.counts), np.zeros(len(known), np.intp), 1)[:, 0]
    return [place for place, cosine in zip(known, near, strict=True) if cosine >= _LEAST_LIKENESS]
