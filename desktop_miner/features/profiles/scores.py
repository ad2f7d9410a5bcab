"""How well each document fits a profile, by each method. Scores are by document id."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from desktop_miner.engine.store import table, vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import Field
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vectors import Rows
from desktop_miner.engine.vectors import kmeans, latent, likeness, points
from desktop_miner.engine.vectors.retrieval import K1, B, highest
from desktop_miner.engine.vectors.weighting import Weighting
from desktop_miner.features.profiles.discriminant import Discriminant, smoothed
from desktop_miner.features.profiles.examples import Sample, joined, stacked, transactions
from desktop_miner.features.profiles.patterns import PatternTaxonomy, Transactions
from desktop_miner.values.profiles import Method

_TERMS = 300
_SVM_TERMS = 2000
_LIBRARY_SAMPLE = 10_000
_SMOOTHED = 5000
_PRESUMED_UNLIKED = 50
# The latent space knows subjects; the terms add the names and rare words that it leaves out.
_TERMS_SHARE = 0.3
_FOLDS = 4
# A match must reach this much of the score that liked examples get when they are held out.
_MATCH = 0.8
_LEAST_MATCH = 0.15
_HELD_OUT_ALONE = 0.3


class Scoring:
    """Lives for one read transaction."""

    def __init__(self, index: Index, samples: list[Sample]) -> None:
        self.index, self.matrix, self.samples = index, index.snapshots.matrix(), samples
        self.liked = [each for each in samples if each.example.liked]
        self.unliked = [each for each in samples if not each.example.liked]
        texts = self.matrix["text"]
        self.others: Array = (self.matrix["length"] > 0) & ~np.isin(texts, [texts[each.document] for each in samples])
        """A mask of the documents with text, without the examples and their copies."""

    def by(self, method: Method) -> Array:
        methods: dict[Method, Callable[[], Array]] = {
            "best": self._smoothed,
            "patterns": self._patterns,
            "rocchio": self._rocchio,
            "bm25": self._bm25,
            "svm": self._svm,
        }
        return methods[method]()

    def matches(self) -> Array:
        """A mask of the documents that fit about as well as a liked example that the profile has not seen."""
        known, held_out = [each for each in self.liked if each.document], []
        for fold in range(min(_FOLDS, len(known)) if len(self.liked) > 1 else 0):
            hidden = [each.document for each in known[fold::_FOLDS]]
            rest = Scoring(self.index, [each for each in self.samples if each.document not in hidden])
            rest.others = self.others
            held_out += rest._best()[hidden].tolist()
        scores = self._best()
        least = max(_MATCH * float(np.median(held_out or _HELD_OUT_ALONE)), _LEAST_MATCH)
        least = scores[[each.document for each in self.unliked if each.document]].max(initial=least)
        return np.asarray(self.others & (scores > least))

    @cached_property
    def liked_paragraphs(self) -> list[Transactions]:
        return [transactions(self.index, each) for each in self.liked]

    def taxonomy(self) -> PatternTaxonomy:
        return PatternTaxonomy().fit(self.liked_paragraphs, [transactions(self.index, each) for each in self.unliked])

    def idf(self, features: Array) -> Array:
        documents = self.matrix.with_text
        return np.asarray(np.log((documents + 1) / np.clip(self.matrix.frequencies(features), 1, max(documents, 1))))

    def _points(self, documents: Array) -> Array:
        found: Array = latent.space_of(self.index, self.matrix).points[documents].astype(np.float32)
        found /= np.maximum(np.linalg.norm(found, axis=1, keepdims=True), 1)
        return found

    def _smoothed(self) -> Array:
        scores, documents = self._best(), np.flatnonzero(self.matrix["length"])
        best = highest(documents, scores[documents], _SMOOTHED)
        scores[best] = smoothed(self._points(best), scores[best])
        return scores

    def _best(self) -> Array:
        """About 0 for the usual unrelated document, and about 1 for the liked examples themselves."""
        space = latent.space_of(self.index, self.matrix)
        liked, unliked = (
            space.lsi.transform(space.weighting.transform(table.over(stacked(group), space.features)))
            for group in (self.liked, self.unliked)
        )
        sampled = kmeans.sample(np.flatnonzero(self.others), _LIBRARY_SAMPLE)
        axis = Discriminant().fit(liked, unliked, self._points(sampled)).axis_
        near = points.cosines(space.points, axis)[: self.matrix.size]
        by_subject = _levelled(near, sampled, float(np.median(liked @ axis)))
        by_terms = self._rocchio()
        own = [by_terms[each.document] for each in self.liked if each.document] or [by_terms.max()]
        return (1 - _TERMS_SHARE) * by_subject + _TERMS_SHARE * _levelled(by_terms, sampled, float(np.median(own)))

    def _rocchio(self) -> Array:
        toward, away = (
            likeness.to_centroid(self.matrix, stacked(group), _TERMS) for group in (self.liked, self.unliked)
        )
        return np.asarray(toward - 0.5 * away)

    def _patterns(self) -> Array:
        """With idf and a document's length taken into account, which the published model leaves out."""
        weights = self.taxonomy().weights_
        features = np.array(list(weights), np.intp)
        return _cosines(self.matrix, features, np.array(list(weights.values())) * self.idf(features))

    def _bm25(self) -> Array:
        """The terms with the best offer weight, under their relevance weights (Robertson and Spärck Jones 1976)."""
        rows, liked = stacked(self.liked), len(self.liked)
        features, held = np.unique(_text_features(rows), return_counts=True)
        elsewhere = np.maximum(self.matrix.frequencies(features) - held, 0)
        rest = np.maximum(self.matrix.with_text - liked - elsewhere, 0)
        weights = np.log((held + 0.5) * (rest + 0.5) / ((liked - held + 0.5) * (elsewhere + 0.5)))
        best = np.argsort(-weights * held * (elsewhere > 0), kind="stable")[:_TERMS]
        which, documents, counts = self.matrix.postings(features[best])
        lengths = self.matrix["length"][documents] / (self.matrix["length"].sum() / self.matrix.with_text)
        gains = counts * (K1 + 1) / (counts + K1 * (1 - B + B * lengths))
        return np.bincount(documents, gains * np.maximum(weights[best], 0)[which], self.matrix.size)

    def _svm(self) -> Array:
        """Without unliked examples, a few documents of the library stand in for them."""
        from sklearn.svm import LinearSVC

        presumed = kmeans.sample(np.flatnonzero(self.others), 0 if self.unliked else _PRESUMED_UNLIKED)
        rows = joined([stacked(self.liked + self.unliked), vectors.read(self.index.database, presumed.tolist())])
        features = np.unique(_text_features(rows))
        if len(rows.sizes) == len(self.liked) or not len(features):
            return np.zeros(self.matrix.size)
        weighting = Weighting()
        weighting.term_weights_ = self.idf(features).astype(np.float32)
        examples, liked = weighting.transform(table.over(rows, features)), np.arange(len(rows.sizes)) < len(self.liked)
        weights = LinearSVC(class_weight="balanced", random_state=0).fit(examples, liked).coef_[0]
        best = np.argsort(-np.abs(weights), kind="stable")[:_SVM_TERMS]
        return _cosines(self.matrix, features[best], (weights * weighting.term_weights_)[best])


def _text_features(rows: Rows) -> Array:
    return np.asarray(rows.features[rows.features % len(Field) == Field.TEXT])


def _cosines(matrix: Matrix, features: Array, weights: Array) -> Array:
    which, documents, counts = matrix.postings(features)
    products = np.bincount(documents, (1 + np.log(counts, dtype=np.float32)) * weights[which], matrix.size)
    return np.asarray(products / np.maximum(matrix["norm"], 1) / max(float(np.linalg.norm(weights)), 1e-12))


def _levelled(scores: Array, library: Array, liked: float) -> Array:
    """From 0 at the library's median to 1 at `liked`. Where most of the library is liked, its median is no zero."""
    usual = min(float(np.median(scores[library])), liked / 4) if len(library) else 0.0
    return (scores - usual) / (liked - usual) if liked > usual else np.zeros(len(scores))
