"""Tags for some documents, voted for by the tagged documents that are most like them."""

import numpy as np

from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.vectors.retrieval import highest

_TERMS = 100
_NEIGHBOURS = 10
_LEAST_LIKENESS = 0.15
"""As a share of the documents' likeness to themselves."""
_NEAR_THE_BEST = 0.6
_LEAST_VOTES = 0.4


def suggested(index: Index, documents: list[int]) -> list[str]:
    """The likeliest first. It may include tags that the documents have."""
    if not documents or not (by_tag := index.tagged.by_tag()):
        return []
    scores = likeness.to_centroid(index.snapshots.matrix(), vectors.read(index.database, documents), _TERMS)
    tagged = np.setdiff1d(np.concatenate(list(by_tag.values())), documents)
    least = max(_LEAST_LIKENESS * scores[documents].mean(), _NEAR_THE_BEST * scores[tagged].max(initial=0))
    near = tagged[scores[tagged] > least]
    if not len(near):
        return []
    voters, weights = highest(near, scores[near], _NEIGHBOURS), np.zeros_like(scores)
    weights[voters] = scores[voters] / scores[voters].sum()
    votes = {tag: float(weights[ids].sum()) for tag, ids in by_tag.items()}
    return sorted((tag for tag in votes if votes[tag] >= _LEAST_VOTES), key=lambda tag: -votes[tag])
