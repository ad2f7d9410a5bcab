"""Which cluster a file that is in none of them belongs to, if any."""

from collections.abc import Sequence

import numpy as np

from desktop_miner.engine.meaning.embedding_index import EmbeddingIndex
from desktop_miner.engine.store import clusters as store
from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Field, ReadBatch, field_of
from desktop_miner.engine.subjects.everyday import Subjects, subject_of_each
from desktop_miner.engine.text.languages import LANGUAGES, stop_words
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.values.clusters import Cluster

_NEIGHBOURS = 10
_TERMS = 200
_LOOKED_UP_AT_ONCE = 500
_LEAST_LIKENESS = 0.25
"""The least cosine to a cluster's nearest document. Unrelated texts share enough words to come close to it."""


def matching_cluster(
    index: Index, embeddings: EmbeddingIndex | None, batch: ReadBatch, clusters: Sequence[Cluster]
) -> Cluster | None:
    """A cluster of the file's everyday subject, unless it has a close neighbour elsewhere; else its neighbours'."""
    votes, nearest = _votes(index, batch, clusters)
    (subject,) = subject_of_each(Subjects(index, embeddings).of_unindexed(batch)[None])
    named = np.array([subject in cluster.subjects for cluster in clusters])
    fitting = np.flatnonzero(named | (nearest >= _LEAST_LIKENESS * (2 if named.any() else 1)))
    return clusters[fitting[votes[fitting].argmax()]] if len(fitting) else None


def _known_share(batch: ReadBatch, example: vectors.Rows) -> float:
    """The share of the file's words that the library has. A cosine over those alone flatters a stranger."""
    stops = {word for code in set(batch.counts.languages) for word in stop_words(LANGUAGES[code])}
    words = {word for document in batch.documents for word in document.text_words.decode().split()} - stops
    known = np.unique(example.features[field_of(example.features) == Field.TEXT])
    return min(len(known) / max(len(words), 1), 1)


def _votes(index: Index, batch: ReadBatch, clusters: Sequence[Cluster]) -> tuple[np.ndarray, np.ndarray]:
    """For each cluster, the votes of the nearest neighbours, and the highest cosine. A close one outvotes several."""
    cluster_of = {place: number for number, cluster in enumerate(clusters) for place in cluster.places}
    example = vectors.from_counts(batch.counts, index.vocabulary.known_terms(batch.counts))
    scores = likeness.to_centroid(index.snapshots.matrix(), example, _TERMS) * _known_share(batch, example) ** 0.5
    alike = np.flatnonzero(scores > 0)
    alike = highest(alike, scores[alike], len(alike))
    neighbours: list[tuple[int, float]] = []
    for start in range(0, len(alike), _LOOKED_UP_AT_ONCE):
        some = alike[start : start + _LOOKED_UP_AT_ONCE]
        found = zip(store.places(index, some), scores[some], strict=True)
        neighbours += [(cluster_of[place], score) for place, score in found if place in cluster_of]
        if len(neighbours) >= _NEIGHBOURS:
            break
    votes, nearest = np.zeros((2, len(clusters)))
    for number, score in neighbours[:_NEIGHBOURS]:
        votes[number] += score**3
        nearest[number] = max(nearest[number], score)
    return votes, nearest
