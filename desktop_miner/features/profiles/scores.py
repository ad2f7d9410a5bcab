"""Scores documents against a profile, by each method. Scores are arrays by document id."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np

from desktop_miner.engine.store import table, vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import Field, field_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.user_profiles import Example, ProfileStore, Stored, state_of
from desktop_miner.engine.store.vectors import Rows
from desktop_miner.engine.vectors import kmeans, latent, likeness, points
from desktop_miner.engine.vectors.retrieval import K1, B, highest
from desktop_miner.engine.vectors.weighting import Weighting
from desktop_miner.errors import MinerError
from desktop_miner.features.documents.api import safe_words
from desktop_miner.features.profiles import example_files
from desktop_miner.features.profiles.discriminant import Discriminant, smoothed
from desktop_miner.features.profiles.example_files import LoadedExample, joined, stacked, transactions
from desktop_miner.features.profiles.patterns import PatternTaxonomy, Transactions, supports
from desktop_miner.values.profiles import Interest, Method, Pattern, Term

_TERMS = 300
_SVM_TERMS = 2000
_LIBRARY_SAMPLE = 10_000
_SMOOTHED = 5000
_PRESUMED_UNLIKED = 50
# The weight of the term score. LSI captures subjects; terms add the names and rare words that it leaves out.
_TERMS_SHARE = 0.3
_FOLDS = 4
# A match must reach this much of the score that liked examples get when they are held out.
_MATCH = 0.8
_LEAST_MATCH = 0.15
_HELD_OUT_ALONE = 0.3
_SHOWN = 30
_TRIED = 300


class ProfileScorer:
    """A profile fitted to its examples. Valid for one read transaction."""

    def __init__(self, index: Index, samples: list[LoadedExample]) -> None:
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
            rest = ProfileScorer(self.index, [each for each in self.samples if each.document not in hidden])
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
        by_subject = _rescaled(near, sampled, float(np.median(liked @ axis)))
        by_terms = self._rocchio()
        own = [by_terms[each.document] for each in self.liked if each.document] or [by_terms.max()]
        return (1 - _TERMS_SHARE) * by_subject + _TERMS_SHARE * _rescaled(by_terms, sampled, float(np.median(own)))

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
    return np.asarray(rows.features[field_of(rows.features) == Field.TEXT])


def _cosines(matrix: Matrix, features: Array, weights: Array) -> Array:
    which, documents, counts = matrix.postings(features)
    products = np.bincount(documents, (1 + np.log(counts, dtype=np.float32)) * weights[which], matrix.size)
    return np.asarray(products / np.maximum(matrix["norm"], 1) / max(float(np.linalg.norm(weights)), 1e-12))


def _rescaled(scores: Array, library: Array, liked: float) -> Array:
    """From 0 at the library's median to 1 at `liked`. Zero is capped, since most of a library may be liked."""
    usual = min(float(np.median(scores[library])), liked / 4) if len(library) else 0.0
    return (scores - usual) / (liked - usual) if liked > usual else np.zeros(len(scores))


def flag_new_matches(store: ProfileStore, index: Index, stored: Stored) -> None:
    """Flag the matches among the documents that came or changed since the last time."""
    now = state_of(index)
    if stored.reviewed == now:
        return
    given, (identity, change) = example_files.relocated(index, store.examples(stored.name)), stored.reviewed
    arrivals, matches = np.array(index.catalog.changed_since(change if identity == now[0] else 0)[0], np.intp), []
    if len(arrivals) and (scoring := _load(index, given)).liked and scoring.matrix.with_text:
        matches = scoring.matrix["text"][arrivals[scoring.matches()[arrivals]]].tolist()
    store.review(stored, now, matches)


def _load(index: Index, given: list[Example], strict: bool = False) -> ProfileScorer:
    """With `strict`, a file outside the library that cannot be read is an error; else the profile does without it."""
    samples = []
    for example, document in filter(None, (example_files.locate(index, example) for example in given)):
        with suppress(*(() if strict or document else (MinerError,))):
            samples.append(example_files.load(index, example, document))
    return ProfileScorer(index, samples)


def scoring_for(index: Index, name: str, given: list[Example], strict: bool = False) -> ProfileScorer:
    scoring = _load(index, given, strict)
    if not scoring.liked:
        raise MinerError(f"The liked files of '{name}' are no longer in the library. Give it new ones.")
    if not scoring.matrix.with_text:
        raise MinerError("The library has no text yet.")
    return scoring


def interest_of(scoring: ProfileScorer) -> Interest:
    taxonomy = scoring.taxonomy()
    features = np.array(list(taxonomy.weights_), np.intp)
    weights = np.array(list(taxonomy.weights_.values())) * scoring.idf(features)
    worth = dict(zip(features.tolist(), (weights / max(weights.sum(), 1e-12)).tolist(), strict=True))
    # Rank a pattern by its weakest word, so that a distinctive word cannot carry a common one.
    weakest = {pattern: min(worth[feature] for feature in pattern) for pattern in sorted(taxonomy.patterns_)}
    tried = sorted(weakest, key=lambda pattern: (len(pattern) == 1, -weakest[pattern]))[:_TRIED]
    held = np.array([supports(tried, paragraphs) for paragraphs in scoring.liked_paragraphs]).T.tolist()
    counted = {pattern: (sum(map(bool, row)), sum(row)) for pattern, row in zip(tried, held, strict=True)}
    ordered = sorted(tried, key=lambda each: (len(each) == 1, -counted[each][0] * weakest[each] * len(each)))[:_SHOWN]
    terms = sorted(worth, key=lambda feature: -worth[feature])[:_SHOWN]
    shown = list({*terms, *(feature for pattern in ordered for feature in pattern)})
    words = dict(zip(shown, safe_words(scoring.index, np.array(shown, np.intp)), strict=True))
    patterns = [Pattern([words[feature] for feature in each], *counted[each]) for each in ordered]
    return Interest(
        [pattern for pattern in patterns if all(pattern.words)],
        [Term(words[feature], worth[feature]) for feature in terms if words[feature]],
    )
