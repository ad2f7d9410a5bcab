"""Which clusters of a search's results are worth offering as topics: those that a phrase of theirs really describes."""

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.languages import LANGUAGES, stop_words
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.features.clusters.cluster_labels import distinct_labels, names_a_subject
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.values.clusters import Cluster, Clustering

_LEAST_DOCUMENTS = 3
_LEAST_SHARE = 0.7
"""Of a cluster's documents, the share that must hold its phrase; and of the results that hold it, the share in it."""
_PHRASES_TRIED = 4


def good_topics(index: Index, found: Clustering) -> list[Cluster]:
    """Each is named by the phrases that describe it."""
    searcher = Searcher(index)
    results = searcher.ids(found.places)
    stop = {word for code in searcher.matrix.languages_with_text() for word in stop_words(LANGUAGES[code])}

    def describes(phrase: str, documents: list[int]) -> bool:
        if phrase.lower() in stop or not (is_unspaced(phrase) or names_a_subject(phrase)):
            return False
        holding = searcher.matching(Request('"{}"'.format(phrase.replace('"', " "))))
        inside = np.count_nonzero(holding[documents])
        return bool(inside >= _LEAST_SHARE * max(len(documents), int(holding[results].sum())))

    good = []
    for cluster in found.clusters:
        documents = searcher.ids(cluster.places)
        tried = cluster.terms[:_PHRASES_TRIED] if _LEAST_DOCUMENTS <= len(documents) < len(results) else []
        if phrases := [phrase for phrase in tried if describes(phrase, documents)]:
            good.append((phrases, cluster.places))
    labels = distinct_labels([phrases for phrases, _ in good], "")
    return [Cluster(label, *topic) for label, topic in zip(labels, good, strict=True)]
