"""Clusters as folders. Nothing moves here: the result is for the filing plan."""

import os
from collections.abc import Mapping, Sequence

from desktop_miner.system.names import safe_file_name
from desktop_miner.values.clusters import Cluster


def destinations(
    folder: str, clusters: Sequence[Cluster], splits: Mapping[str, Sequence[Cluster]]
) -> list[tuple[str, str]]:
    """Only files directly in `folder`: what someone has already filed stays where it is."""
    found: dict[str, str] = {}
    for cluster in filter(_deserves_folder, clusters):
        own = os.path.join(folder, safe_file_name(cluster.label))
        parts = filter(_deserves_folder, splits.get(cluster.label, ()))
        inner = {place: os.path.join(own, safe_file_name(part.label)) for part in parts for place in part.places}
        for place in cluster.places:
            # A message cannot move without its mailbox.
            if place.member is None and os.path.dirname(place.path) == folder:
                found[place.path] = inner.get(place, own)
    return list(found.items())


def _deserves_folder(cluster: Cluster) -> bool:
    return bool(cluster.terms) and len(cluster.places) > 1
