"""Text classifiers: nearest neighbours, and linear ones with `fit` and `decision_function`.

Documents are rows of unit length, and `weights` say how much each counts. Classes are numbered from 0, and each has a
document. `decision_function` gives scores of shape (documents, classes); higher is likelier.
"""

import warnings
from collections.abc import Callable
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from desktop_miner.engine.vectors.weighting import by_row, unit_rows
from desktop_miner.features.filing.classifying.field_vectors import Indices

Dense = NDArray[np.float32]
_Rows = TypeVar("_Rows", csr_array, Dense)
OnProgress = Callable[[float], None]
"""Called with the share of the work that is done. It may raise to stop."""

_MOST_COEFFICIENTS = 3_000_000
_MOST_POSTINGS = 2000
_MOST_SAY = 20
"""In the library's mean, a class counts as this many documents at most."""
_LEAST_SQUARE, _LEAST_COHESION = 0.01, 0.003
_MOST_CELLS, _MOST_RIVALS, _RIVAL_TERMS = 1_000_000, 1200, 50


def ignore_progress(done: float) -> None:
    """A progress callback that does nothing."""


class Knn:
    """The `k` nearest documents vote for their classes, each by its cosine squared (Yang 1999).

    A term lists only the 2,000 documents in which it weighs most, so a search costs the same in any library.
    `dense` is for vectors without zeros, as LSI makes them; these are all compared.
    """

    labels_: Indices
    """Of each indexed document; -1 for one that does not count."""
    weights_: Dense
    classes_: int

    def __init__(self, k: int = 30, dense: bool = False) -> None:
        self.k, self.dense = k, dense

    def index(self, vectors: csr_array) -> Self:
        self.by_term_ = vectors.T.tocsr() if self.dense else strongest(vectors.T.tocsr(), _MOST_POSTINGS)
        return self

    def cosines(self, vectors: csr_array) -> csr_array:
        if self.dense:
            return csr_array(np.maximum(vectors.toarray() @ self.by_term_.toarray(), 0))
        return vectors @ self.by_term_

    def votes(self, neighbours: csr_array) -> Dense:
        """Each class's share of the vote."""
        votes = np.zeros((neighbours.shape[0], self.classes_), np.float32)
        rows, voters = np.repeat(np.arange(len(votes)), np.diff(neighbours.indptr)), neighbours.indices
        np.add.at(votes, (rows, self.labels_[voters]), np.square(neighbours.data) * self.weights_[voters])
        return np.asarray(votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-12))


class Linear:
    """A score is `vector @ coefficients_ + vector.sum() * slopes_ + intercepts_`."""

    coefficients_: csr_array
    slopes_: Dense
    intercepts_: Dense

    def fit(self, vectors: csr_array, labels: Indices, weights: Dense, tick: OnProgress = ignore_progress) -> Self:
        self.slopes_, self.intercepts_ = np.zeros((2, labels.max() + 1), np.float32)
        by_class = self._learn(vectors, labels, weights, tick)
        self.coefficients_ = strongest(by_class, _MOST_COEFFICIENTS // by_class.shape[0]).T.tocsr()
        return self

    def decision_function(self, vectors: csr_array) -> Dense:
        products = (vectors @ self.coefficients_).toarray()
        return np.asarray(products + np.outer(vectors.sum(axis=1), self.slopes_) + self.intercepts_)

    def _learn(self, vectors: csr_array, labels: Indices, weights: Dense, tick: OnProgress) -> csr_array:
        """The coefficients, of shape (classes, terms)."""
        raise NotImplementedError


class NearestCentroid(Linear):
    """The cosine to each class's mean (Han and Karypis 2000)."""

    def _learn(self, vectors: csr_array, labels: Indices, weights: Dense, tick: OnProgress) -> csr_array:
        return unit_rows(class_sums(vectors, labels, weights))


class CentredCentroid:
    """The projection of a document on each class's mean, both taken from the library's mean.

    The mean of a few documents is mostly what all documents share, so plain cosines favour the larger classes.
    """

    def fit(self, vectors: csr_array, labels: Indices, weights: Dense) -> Self:
        own, shares = weights / np.bincount(labels, weights)[labels], even_shares(labels, weights)
        means, self.middle_ = class_sums(vectors, labels, own.astype(np.float32)), shares @ vectors
        self.means_ = strongest(means, _MOST_COEFFICIENTS // means.shape[0]).T.tocsr()
        squares, overlaps = by_row(np.add, np.square(means.data), means), means @ self.middle_
        square = self.middle_ @ self.middle_
        self.scales_ = np.maximum(squares - 2 * overlaps + square, _LEAST_SQUARE) ** -0.5
        # A training document's product with itself says nothing about new documents, so it is taken out of each sum.
        itself = by_row(np.add, np.square(vectors.data), vectors)
        usual = square - itself @ np.square(shares)
        self.offsets_ = usual - overlaps + np.bincount(labels, itself * shares * own)
        pairs = 1 - np.bincount(labels, np.square(own))
        within = (squares - np.bincount(labels, itself * np.square(own))) / np.maximum(pairs, 1e-6)
        self.cohesion_ = np.maximum(np.mean(within[pairs > 0.1] - usual) if (pairs > 0.1).any() else 0, _LEAST_COHESION)
        """How much more alike two documents of one class are than any two."""
        return self

    def decision_function(self, vectors: csr_array) -> Dense:
        products = (vectors @ self.means_).toarray() - (vectors @ self.middle_)[:, None]
        return np.asarray((products + self.offsets_) * self.scales_, np.float32)


class Bayes(Linear):
    """Multinomial naive Bayes (McCallum and Nigam 1998), on weighted counts and with equal priors."""

    def __init__(self, smoothing: float = 0.01) -> None:
        self.smoothing = smoothing

    def _learn(self, vectors: csr_array, labels: Indices, weights: Dense, tick: OnProgress) -> csr_array:
        sums = class_sums(vectors, labels, weights)
        self.slopes_[:] = -np.log1p(sums.sum(axis=1) / (self.smoothing * max(vectors.shape[1], 1)))
        sums.data = np.log1p(sums.data / self.smoothing)
        return sums


class Svm(Linear):
    """A linear support vector machine for each class against the rest (Joachims 1998), by LIBLINEAR.

    In a large collection, "the rest" are the documents nearest to the class and a sample of the others, so time is
    linear in documents plus classes, not in their product.
    """

    def __init__(self, cost: float = 1.5) -> None:
        self.cost = cost

    def _learn(self, vectors: csr_array, labels: Indices, weights: Dense, tick: OnProgress) -> csr_array:
        from sklearn import config_context
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        classes, random = len(self.intercepts_), np.random.default_rng(0)
        if classes < 2 or not vectors.nnz:
            return csr_array((classes, vectors.shape[1]), dtype=np.float32)
        sampled = len(labels) > 3 * _MOST_RIVALS and classes * len(labels) > _MOST_CELLS
        if sampled:
            knn = Knn().index(vectors)
            centres = strongest(NearestCentroid()._learn(vectors, labels, weights, tick), _RIVAL_TERMS)
        vectors, rows = vectors.astype(np.float64), []
        with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
            warnings.simplefilter("ignore", ConvergenceWarning)
            for label in range(classes):
                tick(label / classes)
                own, taken = labels == label, weights
                if sampled:
                    near, others = knn.cosines(centres[[label]]), np.flatnonzero(~own)
                    near.data[own[near.indices]] = 0
                    taken, share = np.zeros_like(weights), min(1, _MOST_RIVALS / len(others))
                    taken[random.choice(others, min(_MOST_RIVALS, len(others)), replace=False)] = min(1 / share, 10)
                    taken[strongest(near, _MOST_RIVALS).indices] = taken[own] = 1
                    taken *= weights
                used = np.flatnonzero(taken)
                machine = LinearSVC(C=self.cost, dual=True, tol=0.1, max_iter=100, random_state=0)
                machine.fit(vectors[used], own[used], taken[used])
                self.intercepts_[label] = machine.intercept_[0]
                rows.append(strongest(csr_array(machine.coef_.astype(np.float32)), _MOST_COEFFICIENTS // classes))
        return vstack(rows, format="csr")


def strongest(matrix: csr_array, most: int) -> csr_array:
    """Each row's `most` entries of the greatest magnitude."""
    sizes = np.diff(matrix.indptr)
    if sizes.max(initial=0) <= most:
        return matrix
    kept = np.repeat(sizes <= most, sizes)
    for row in np.flatnonzero(sizes > most):
        start, end = matrix.indptr[row : row + 2]
        kept[start + np.argpartition(np.abs(matrix.data[start:end]), -most)[-most:]] = True
    ends = np.concatenate([[0], np.cumsum(np.minimum(sizes, most))]).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], ends), shape=matrix.shape)


def even_shares(labels: Indices, weights: Dense) -> Dense:
    """Each document's share in the library's mean, so that one folder of thousands does not make up all of it."""
    used = weights > 0
    shares = used * np.minimum(1, _MOST_SAY / np.maximum(np.bincount(labels, used), 1))[labels]
    return np.asarray(shares / max(shares.sum(), 1), np.float32)


def class_sums(vectors: _Rows, labels: Indices, weights: Dense) -> _Rows:
    members = csr_array((weights, (labels.astype(np.int32), np.arange(len(labels), dtype=np.int32))))
    sums: _Rows = members @ vectors
    return sums
