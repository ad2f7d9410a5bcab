"""The cluster that a file belongs to."""

import numpy as np

from desktop_miner.engine.indexing.unindexed import read_apart
from desktop_miner.engine.store import clusters as store
from desktop_miner.engine.store import vectors
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.model import Place
from desktop_miner.values.clusters import Cluster, Clustering

_NEIGHBOURS = 10
_TERMS = 200
_LOOKED_UP_AT_ONCE = 500


def match(space: Workspace, path: str, among: Clustering) -> Cluster:
    """Its own, if it is in one. Else its nearest neighbours in the clusters vote, each with its cosine."""
    homes = {place: number for number, cluster in enumerate(among.clusters) for place in cluster.places}
    if Place(path) in homes:
        return among.clusters[homes[Place(path)]]
    counts = read_apart(space.home, path).counts
    if not homes:
        raise MinerError(among.message or "There are no clusters to match it with.")
    votes: list[tuple[int, float]] = []
    with space.reading() as index:
        example = vectors.from_counts(counts, index.vocabulary.known_terms(counts))
        scores = likeness.to_centroid(index.snapshots.matrix(), example, _TERMS)
        alike = np.flatnonzero(scores > 0)
        alike = highest(alike, scores[alike], len(alike))
        for start in range(0, len(alike), _LOOKED_UP_AT_ONCE):
            some = alike[start : start + _LOOKED_UP_AT_ONCE]
            places = store.places(index, some)
            votes += [
                (homes[place], score) for place, score in zip(places, scores[some], strict=True) if place in homes
            ]
            if len(votes) >= _NEIGHBOURS:
                break
    if not votes:
        raise MinerError(f"{path} has no words in common with any of the clusters.")
    numbers, weights = zip(*votes[:_NEIGHBOURS], strict=True)
    return among.clusters[int(np.bincount(numbers, weights).argmax())]
