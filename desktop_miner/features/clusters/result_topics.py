"""The clusters of a search's results that are worth offering as topics: a subject or a phrase describes them."""

from dataclasses import replace

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.features.clusters.cluster_labels import named, names_a_subject
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.values.clusters import Cluster, Clustering

_LEAST_DOCUMENTS = 3
_LEAST_SHARE = 0.7
"""Of a cluster's documents, the share that must hold its phrase; and of the results that hold it, the share in it."""
_NEARLY_ALL = 0.9
_PHRASES_TRIED = 4


def good_topics(index: Index, found: Clustering, held_by: float = _LEAST_SHARE) -> list[Cluster]:
    """Each is named by its everyday subject, or by the phrases that describe it, `held_by` this share of it."""
    searcher = Searcher(index)
    results = searcher.ids(found.places)

    def describes(phrase: str, documents: list[int]) -> bool:
        if not (is_unspaced(phrase) or names_a_subject(phrase)):
            return False
        holding = searcher.matching(Request('"{}"'.format(phrase.replace('"', " "))))
        inside, anywhere = int(holding[documents].sum()), int(holding[results].sum())
        return inside >= max(held_by * len(documents), _LEAST_SHARE * anywhere) and anywhere < _NEARLY_ALL * len(
            results
        )

    subjects = [subject for cluster in found.clusters for subject in cluster.subjects]
    good = []
    for cluster in found.clusters:
        documents = searcher.ids(cluster.places)
        if _LEAST_DOCUMENTS <= len(documents) < len(results):
            phrases = [phrase for phrase in cluster.terms[:_PHRASES_TRIED] if describes(phrase, documents)]
            # A chip "Car" must lead to all the results about cars.
            alone = subjects.count(cluster.subject or "") == 1
            if phrases or alone:
                good.append(replace(cluster, terms=phrases, subjects=cluster.subjects if alone else ()))
    return named(good)
