"""The clusters that are worth offering as topics of a search, or as folders: a subject or a phrase describes them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.features.clusters.cluster_labels import PHOTOS, named, names_a_subject
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.values.clusters import Cluster, Clustering

_LEAST_DOCUMENTS = 3
_LEAST_SHARE = 0.7
"""Of a cluster's documents, the share that must hold its phrase; and of the results that hold it, the share in it."""
_NEARLY_ALL = 0.9
_PHRASES_TRIED = 4
_LARGE_CLUSTER = 8
_FAR_COMMONER = 3


@dataclass(frozen=True)
class _Spread:
    """How many documents hold a phrase: `inside` of a cluster's `size`, and `anywhere` of the `total`."""

    phrase: str
    inside: int
    size: int
    anywhere: int
    total: int

    @property
    def is_exclusive(self) -> bool:
        return self.inside >= _LEAST_SHARE * self.anywhere and self.anywhere < _NEARLY_ALL * self.total

    @property
    def is_typical(self) -> bool:
        return self.inside / self.size >= _FAR_COMMONER * (self.anywhere - self.inside) / (self.total - self.size)


def good_topics(index: Index, found: Clustering) -> list[Cluster]:
    """Each is named by its everyday subject, or by the phrases that most of it and few other documents hold."""

    def phrases(spreads: list[_Spread]) -> list[str]:
        return [one.phrase for one in spreads if one.is_exclusive and one.inside >= _LEAST_SHARE * one.size]

    # The chip of their kind already leads to the photos.
    return [cluster for cluster in _described(index, found, phrases) if cluster.subject != PHOTOS]


def good_folders(index: Index, found: Clustering) -> list[Cluster]:
    """Each is named by its everyday subject, or by one or two phrases that half of it holds."""

    def phrases(spreads: list[_Spread]) -> list[str]:
        held = [one for one in spreads if one.inside >= max(one.size / 2, _LEAST_DOCUMENTS)]
        # Long texts mention each other's subjects in passing, so no phrase may be a large cluster's own. Two then do.
        typical = [one.phrase for one in held if one.is_typical and one.size >= _LARGE_CLUSTER][:2]
        if len(typical) == 2 and " " not in typical[0]:
            return typical
        return [one.phrase for one in held if one.is_exclusive][:1] or typical * (len(typical) == 2)

    return _described(index, found, phrases)


def _described(index: Index, found: Clustering, choose: Callable[[list[_Spread]], list[str]]) -> list[Cluster]:
    searcher = Searcher(index)
    results = searcher.ids(found.places)

    def spread(phrase: str, documents: list[int]) -> _Spread:
        holding = searcher.matching(Request('"{}"'.format(phrase.replace('"', " "))))
        return _Spread(phrase, int(holding[documents].sum()), len(documents), int(holding[results].sum()), len(results))

    subjects = [subject for cluster in found.clusters for subject in cluster.subjects]
    good = []
    for cluster in found.clusters:
        documents = searcher.ids(cluster.places)
        if _LEAST_DOCUMENTS <= len(documents) < len(results):
            tried = [term for term in cluster.terms[:_PHRASES_TRIED] if is_unspaced(term) or names_a_subject(term)]
            phrases = choose([spread(phrase, documents) for phrase in tried])
            # A chip "Car" must lead to all the results about cars.
            alone = subjects.count(cluster.subject or "") == 1
            if phrases or alone:
                good.append(replace(cluster, terms=phrases, subjects=cluster.subjects if alone else ()))
    return named(good)
