"""Which class a document belongs to, how probably, and which training documents explain that."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from desktop_miner.engine.vectors.lsi import Lsi
from desktop_miner.engine.vectors.weighting import by_row
from desktop_miner.features.filing.classifying.calibration import Floats, fit_mix, softmax, trust_evidence
from desktop_miner.features.filing.classifying.classifiers import (
    Bayes,
    Dense,
    Knn,
    Linear,
    NearestCentroid,
    OnProgress,
    Svm,
    ignore_progress,
    strongest,
)
from desktop_miner.features.filing.classifying.field_vectors import FieldVectors, Indices
from desktop_miner.values.filing import Method, TermSelection, Weights

SURE = 0.93

# Each method's sources of evidence, with the weights they start from.
_PRIORS: dict[Method, dict[str, float]] = {
    "auto": {"knn": 2.0, "svm": 2.0, "bayes": 0.2, "centroid": 8.0, "activity": 0.3},
    "knn": {"knn": 7.0},
    "centroid": {"centroid": 30.0},
    "bayes": {"bayes": 0.8},
    "svm": {"svm": 4.5},
}
_LINEAR: dict[str, type[Linear]] = {"svm": Svm, "bayes": Bayes, "centroid": NearestCentroid}
_TRUST, _TRUST_SPREAD = np.array([1.0, 0.0, 0.0]), np.array([0.2, 0.5, 0.3])
_ENOUGH, _MOST_HELD_OUT, _AT_ONCE = 20, 3000, 250
_CHOICES, _REASONS = 5, 3
# Cosines: below the first a document resembles nothing; below the second it is never sure.
_STRANGE, _FAINT = 0.05, 0.08
_REFUSAL = 10
"""What a correction subtracts from a class's log odds, for a document identical to the corrected one."""
_DAY = 86_400


class ClassScore(NamedTuple):
    label: int
    probability: float
    neighbours: list[int]
    """Rows of training documents, nearest first."""


class Prediction(NamedTuple):
    choices: list[ClassScore]
    """Best first; none for a document that resembles nothing."""
    familiar: bool
    """Whether it is about as near to the first class as that class's own documents are."""
    likely: bool
    """Whether the classifiers are confident of that class."""

    @property
    def sure(self) -> bool:
        return self.familiar and self.likely


@dataclass(frozen=True)
class BlendOptions:
    method: Method = "auto"
    weights: Weights = "tf-idf"
    selection: TermSelection = "df"
    terms: int = 100_000


class Blend:
    """One classifier or several, mixed and calibrated on the newest fifth of the documents, then fitted on all.

    Recent documents weigh more, and those of small classes. The nearest neighbours are always kept, to explain
    each prediction.
    """

    def __init__(self, field_weights: Sequence[float], options: BlendOptions) -> None:
        self.field_weights, self.options = field_weights, options
        # Naive Bayes needs counts, and LSI's coordinates can be negative.
        self._prior = {k: v for k, v in _PRIORS[options.method].items() if (k, options.weights) != ("bayes", "lsi")}
        scheme = "tf-idf" if options.weights == "lsi" else options.weights
        self.fields = FieldVectors(field_weights, scheme, options.selection, options.terms)
        self._lsi = Lsi(100) if options.weights == "lsi" else None
        self._knn = Knn(dense=self._lsi is not None)
        self._linear = {name: _LINEAR[name]() for name in self._prior if name in _LINEAR}
        self.mix_, self.trust_ = np.array(list(self._prior.values())), _TRUST
        self.least_margin_ = np.array(-np.inf)

    def fit(
        self, counts: csr_array, labels: Indices, times: Indices, emphasis: Dense, tick: OnProgress = ignore_progress
    ) -> Self:
        """`times` are in seconds. `emphasis` multiplies a document's weight."""
        days = times // _DAY
        held = _held_out(labels, days)
        if len(held):
            rest, trial = np.delete(np.arange(len(labels)), held), Blend(self.field_weights, self.options)
            trial._learn(counts[rest], labels[rest], days[rest], emphasis[rest], lambda done: tick(done / 2))
            self._calibrate(trial, counts[held], labels[held])
        self._learn(counts, labels, days, emphasis, lambda done: tick((1 + done) / 2))
        return self

    def vectors(self, counts: csr_array) -> csr_array:
        vectors = self.fields.transform(counts)
        return csr_array(self._lsi.transform(vectors)) if self._lsi else vectors

    def predict(
        self, vectors: csr_array, refused: Dense | None = None, skip: Indices | None = None
    ) -> Iterator[Prediction]:
        """`refused`, of shape (documents, classes), is the cosine to the nearest document that the user took out of
        that class. `skip` is, for each document, a training row that must not count as its neighbour, or -1."""
        for start in range(0, vectors.shape[0], _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            evidence, cosines = self._evidence(vectors[part], None if skip is None else skip[part])
            against = np.zeros(evidence.shape[:2], np.float32) if refused is None else refused[part]
            logits = evidence @ self.mix_ - _REFUSAL * np.square(against)
            claimed = self._margins(evidence) >= self.least_margin_
            for row, chances in enumerate(softmax(logits)):
                own = slice(*cosines.indptr[row : row + 2])
                yield self._prediction(chances, cosines.indices[own], cosines.data[own], claimed[row], against[row])

    def updated(self, labels: Indices, counts: csr_array, classes: int) -> "Blend":
        """A copy whose neighbours are current, without learning again. `labels` are those of the old rows, -1 where
        one is gone, then those of the new rows in `counts`. Classes may have been added at the end."""
        new, knn = copy(self), copy(self._knn)
        if counts.shape[0]:
            knn.by_term_ = hstack([knn.by_term_, self.vectors(counts).T.tocsr()], format="csr")
            knn.weights_ = np.append(knn.weights_, np.full(counts.shape[0], np.quantile(knn.weights_, 0.9)))
        knn.labels_, knn.classes_, new._knn = labels, classes, knn
        new.activity_, new.typical_ = (
            np.pad(one, (0, classes - len(one)), "median") for one in (self.activity_, self.typical_)
        )
        return new

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that was learnt, as plain numbers. Not for LSI."""
        arrays: dict[str, NDArray[Any]] = {}
        for key, owner, name in self._learnt():
            value = getattr(owner, name)
            if isinstance(value, csr_array):
                arrays |= {
                    f"{key}.{part}": np.asarray(getattr(value, part)) for part in ("data", "indices", "indptr", "shape")
                }
            else:
                arrays[key] = np.asarray(value)
        return arrays

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> Self:
        for key, owner, name in self._learnt():
            if key in arrays:
                setattr(owner, name, arrays[key])
            else:
                parts = tuple(arrays[f"{key}.{part}"] for part in ("data", "indices", "indptr"))
                setattr(owner, name, csr_array(parts, shape=tuple(arrays[f"{key}.shape"])))
        self._knn.classes_ = len(self.typical_)
        return self

    def _learnt(self) -> Iterator[tuple[str, object, str]]:
        parts = {
            "blend": (self, "mix_ trust_ least_margin_ activity_ typical_"),
            "fields": (self.fields, "features_ term_weights_"),
            "knn": (self._knn, "by_term_ labels_ weights_"),
            **{name: (linear, "coefficients_ slopes_ intercepts_") for name, linear in self._linear.items()},
        }
        return ((f"{key}.{name}", owner, name) for key, (owner, names) in parts.items() for name in names.split())

    def _learn(self, counts: csr_array, labels: Indices, days: Indices, emphasis: Dense, tick: OnProgress) -> None:
        tick(0)
        vectors = self.fields.fit(counts, labels).transform(counts)
        if self._lsi:
            vectors = csr_array(self._lsi.fit(vectors).transform(vectors))
        # Age is the share of documents that are newer, so it means the same in a busy library and in a quiet one.
        age = 1 - np.sort(days).searchsorted(days, "right") / len(days)
        weights = 0.1 + 0.9 * 0.5 ** (age / 0.15)
        weights /= np.sqrt(np.bincount(labels, weights))[labels]
        scaled = (emphasis * weights / weights.mean()).astype(np.float32)
        self.activity_ = np.log(np.bincount(labels, 0.5 ** (age / 0.05)) + 0.1).astype(np.float32)
        self._knn.fit(vectors, labels, scaled)
        for linear in self._linear.values():
            linear.fit(vectors, labels, scaled, tick)
        self.typical_ = self._typical(vectors, labels)

    def _typical(self, vectors: csr_array, labels: Indices) -> Dense:
        """For each class, the 20th percentile of a sample's cosines to their nearest neighbour in the class."""
        order, sizes = np.lexsort((np.random.default_rng(0).random(len(labels)), labels)), np.bincount(labels)
        typical, each = np.zeros(len(sizes), np.float32), int(np.clip(3000 // len(sizes), 3, 20))
        for label, start in enumerate(np.cumsum(sizes) - sizes):
            rows = order[start : start + min(sizes[label], each)]
            cosines = (vectors[order[start : start + sizes[label]]] @ vectors[rows].T).toarray()
            np.fill_diagonal(cosines, 0)
            typical[label] = np.quantile(cosines.max(axis=0), 0.2)
        # In a class of one document, only a copy of it is known to fit.
        return np.where(sizes > 1, typical, np.float32(1))

    def _calibrate(self, trial: "Blend", counts: csr_array, labels: Indices) -> None:
        parts, nearest = [], []
        for start in range(0, len(labels), _AT_ONCE):
            evidence, cosines = trial._evidence(trial.vectors(counts[start : start + _AT_ONCE]), None)
            parts.append(evidence)
            nearest.append(by_row(np.maximum, cosines.data, cosines))
        evidence = np.concatenate(parts)
        self.mix_ = np.maximum(fit_mix(evidence, labels, self.mix_, self.mix_ / 4), 0)
        chances = softmax(evidence @ self.mix_)
        right = (chances.argmax(axis=1) == labels).astype(np.intp)
        trust = trust_evidence(chances.max(axis=1), np.concatenate(nearest))
        self.trust_ = fit_mix(trust, right, _TRUST, _TRUST_SPREAD)
        if right.sum() >= _ENOUGH:
            self.least_margin_ = np.minimum(np.quantile(self._margins(evidence)[right > 0], 0.05), 0)

    def _margins(self, evidence: Dense) -> Dense:
        """The best SVM margin. Probabilities only compare classes; this says whether any class fits at all."""
        if "svm" not in self._prior:
            return np.zeros(len(evidence), np.float32)
        return np.asarray(evidence[..., list(self._prior).index("svm")].max(axis=1))

    def _evidence(self, vectors: csr_array, skip: Indices | None) -> tuple[Dense, csr_array]:
        """Scores of shape (documents, classes, sources), and the cosines to the training documents."""
        cosines = self._knn.cosines(vectors)
        if (gone := self._knn.labels_ < 0).any():
            cosines.data[gone[cosines.indices]] = 0
        if skip is not None and (skip >= 0).any():
            cosines.data[cosines.indices == _owners(cosines, skip)] = 0
        votes = self._knn.votes(strongest(cosines, self._knn.k))
        sources = {"knn": np.sqrt(votes), "activity": np.broadcast_to(self.activity_, votes.shape)}
        for name, linear in self._linear.items():
            scores = linear.decision_function(vectors)
            # A class that is newer than the linear model ranks there as it does among the neighbours.
            low, high = scores.min(axis=1, keepdims=True), scores.max(axis=1, keepdims=True)
            sources[name] = np.hstack([scores, low + (high - low) * sources["knn"][:, scores.shape[1] :]])
        return np.stack([sources[name] for name in self._prior], axis=-1), cosines

    def _prediction(self, chances: Floats, rows: Indices, cosines: Dense, claimed: bool, against: Dense) -> Prediction:
        nearest = cosines.max(initial=0, keepdims=True)
        if nearest[0] < _STRANGE:
            return Prediction([], False, False)
        trusted = softmax(trust_evidence(chances.max(keepdims=True), nearest) @ self.trust_)[0, 1]
        best, labels, choices = int(chances.argmax()), self._knn.labels_[rows], []
        closest = float(cosines[labels == best].max(initial=0))
        familiarity = closest / max(_FAINT, float(self.typical_[best]) / 3)
        if against[best] > closest:
            # The user has corrected this very prediction for a closer neighbour.
            trusted = min(trusted, 0.5)
        ranked = np.argsort(-chances)[: 2 * _CHOICES].tolist()
        chances = np.minimum(chances * (1 - trusted) / max(1 - chances[best], 1e-4), trusted)
        chances[best] = trusted
        for label in ranked:
            own = np.flatnonzero(labels == label)
            own = own[np.argsort(-cosines[own])[:_REASONS]]
            if len(own := own[cosines[own] > 0]):
                choices.append(ClassScore(label, float(chances[label]), rows[own].tolist()))
            if len(choices) == _CHOICES:
                break
        if familiarity < 1 and choices:
            # The odds only say which class fits best, and not that any does.
            scale = min(1, max(0.5 * familiarity**2, 0.05) / choices[0].probability)
            choices = [choice._replace(probability=choice.probability * scale) for choice in choices]
        return Prediction(choices, familiarity >= 1, bool(choices and claimed and trusted >= SURE))


def _owners(matrix: csr_array, values: Indices) -> Indices:
    """For each stored entry, its row's value."""
    return np.repeat(values, np.diff(matrix.indptr))


def _held_out(labels: Indices, days: Indices) -> Indices:
    """The newest fifth, at random where dates tie. Each class keeps its older half."""
    random = np.random.default_rng(0)
    newest = np.lexsort((random.random(len(days)), -days))[: len(days) // 5]
    by_class = newest[np.argsort(labels[newest], kind="stable")]
    place = np.arange(len(by_class)) - labels[by_class].searchsorted(labels[by_class])
    held = by_class[place < np.bincount(labels)[labels[by_class]] // 2]
    return np.sort(random.permutation(held)[:_MOST_HELD_OUT])
