"""What speaks for each class, for a document: its words, meaning, issuer and type, and the class's own name."""

from collections.abc import Collection
from copy import copy
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array, hstack

from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors.points import unit
from desktop_miner.features.filing.classifying.calibration import softmax
from desktop_miner.features.filing.classifying.classifiers import (
    Bayes,
    CentredCentroid,
    Dense,
    Knn,
    Linear,
    NearestCentroid,
    OnProgress,
    Svm,
    class_sums,
    even_shares,
    strongest,
)
from desktop_miner.features.filing.classifying.field_vectors import Indices

LINEAR: dict[str, type[Linear]] = {"svm": Svm, "bayes": Bayes, "centroid": NearestCentroid}

_PEERS = 12
_SHARPNESS = 20
"""Turns cosines by meaning into log odds."""
_DEMAND_SMOOTHING = 3
_TYPE_SMOOTHING = 3
_SMALL, _LARGE = 10, 50
"""Documents in a class. The newer ones of a large class count more; all those of a small one count alike."""


class Documents(NamedTuple):
    """A row for each document."""

    words: csr_array
    meanings: Dense
    """Embeddings; zero where there is none. It has no columns while search by meaning is off."""
    issuers: Indices
    types: Indices
    """Both are numbers, and 0 where unknown."""

    def rows(self, chosen: Indices | slice) -> "Documents":
        return Documents(self.words[chosen], self.meanings[chosen], self.issuers[chosen], self.types[chosen])


class ClassNames(NamedTuple):
    """What each class's name says."""

    terms: csr_array
    """Of shape (classes, columns of raw counts): the share of the name that each term is."""
    meanings: Dense
    types: Indices
    """The type of paper that it names, or 0."""


class Evidence:
    """The classifiers and tallies that are learnt from the training documents, whose words are unit vectors."""

    def __init__(self, sources: Collection[str], dense: bool) -> None:
        self.knn = Knn(dense=dense)
        self.linear = {name: kind() for name, kind in LINEAR.items() if name in sources}
        self.centred = CentredCentroid()

    def fit(self, documents: Documents, labels: Indices, days: Indices, emphasis: Dense, tick: OnProgress) -> Self:
        """A document whose `emphasis` is 0 is left out. Each class must keep one."""
        used = emphasis > 0
        sizes = np.bincount(labels, used)
        # Age is the share of documents that are newer, so it means the same in a busy library and in a quiet one.
        age = np.maximum(1 - np.sort(days[used]).searchsorted(days, "right") / used.sum(), 0)
        fading = np.interp(sizes, (_SMALL, _LARGE), (0, 0.9))[labels]
        weights = used * (1 - fading * (1 - 0.5 ** (age / 0.15)))
        weights /= np.sqrt(np.bincount(labels, weights))[labels]
        weights = (emphasis * weights / weights[used].mean()).astype(np.float32)
        self.activity_ = np.log(np.bincount(labels, used * 0.5 ** (age / 0.05)) + 0.1).astype(np.float32)
        self.issuers_, self.types_ = documents.issuers, documents.types
        self.knn.labels_, self.knn.weights_, self.knn.classes_ = np.where(used, labels, -1), weights, len(sizes)
        for linear in self.linear.values():
            linear.fit(documents.words, labels, weights, tick)
        self.centred.fit(documents.words, labels, weights)
        embedded = weights * documents.meanings.any(axis=1)
        self.middle_ = even_shares(labels, embedded) @ documents.meanings
        totals = np.bincount(labels, embedded).astype(np.float32)[:, None]
        sums = class_sums(documents.meanings, labels, embedded)
        self.meanings_ = unit(sums - totals * self.middle_)
        return self

    def updated(self, labels: Indices, new: Documents, classes: int) -> "Evidence":
        """A copy with other neighbours, issuers and types. See `Blend.updated`."""
        changed, knn = copy(self), copy(self.knn)
        if count := len(new.types):
            knn.by_term_ = hstack([knn.by_term_, new.words.T.tocsr()], format="csr")
            knn.weights_ = np.append(knn.weights_, np.full(count, np.quantile(knn.weights_, 0.9)))
        knn.labels_, knn.classes_, changed.knn = labels, classes, knn
        changed.issuers_, changed.types_ = np.append(self.issuers_, new.issuers), np.append(self.types_, new.types)
        return changed

    def cosines(self, words: csr_array, skip: Indices | None = None) -> csr_array:
        """To the training documents. `skip` is, for each document, a training row that must not count, or -1."""
        cosines = self.knn.cosines(words)
        if (gone := self.knn.labels_ < 0).any():
            cosines.data[gone[cosines.indices]] = 0
        if skip is not None and (skip >= 0).any():
            cosines.data[cosines.indices == _owners(cosines, skip)] = 0
        return cosines

    def scores(self, documents: Documents, cosines: csr_array, names: ClassNames, named: Dense) -> dict[str, Dense]:
        """By source, an array of shape (documents, classes). `named` is how much of a class's name a document holds."""
        labels, classes = self.knn.labels_, self.knn.classes_
        sizes = np.bincount(labels[labels >= 0], minlength=classes).astype(np.float32)
        votes = self.votes(cosines)
        nearest = np.zeros(votes.size, np.float32)
        cells = _owners(cosines, np.arange(len(votes)) * classes) + np.maximum(labels, 0)[cosines.indices]
        np.maximum.at(nearest, cells, cosines.data)
        meanings = unit(documents.meanings - self.middle_) * documents.meanings.any(axis=1, keepdims=True)
        found: dict[str, Array] = {
            name: linear.decision_function(documents.words) for name, linear in self.linear.items()
        }
        found["centred"] = self.centred.decision_function(documents.words)
        found["meaning"] = meanings @ self.meanings_.T
        # A document's group is its nearest in meaning within the lot. They bear out a true match, not a chance one.
        group = _nearest(meanings @ meanings.T)
        found["group's meaning"] = unit(meanings + group @ meanings) @ self.meanings_.T
        for name, scores in found.items():
            # A class that is newer than these models ranks in them as it does among the neighbours.
            low = scores.min(axis=1, keepdims=True) if name in LINEAR else 0
            high = scores.max(axis=1, keepdims=True)
            found[name] = np.hstack([scores, low + (high - low) * votes[:, scores.shape[1] :]])
        issuers = self._tally(self.issuers_, documents.issuers)
        types = self._tally(self.types_, documents.types)
        usual = (types.sum(axis=1, keepdims=True) + 1) / (sizes.sum() + 1)
        lift = np.log((types / usual + _TYPE_SMOOTHING) / (sizes + _TYPE_SMOOTHING))
        typed = documents.types[:, None] > 0
        found |= {
            "knn": votes,
            "nearest": nearest.reshape(votes.shape),
            "issuer": issuers / (issuers.sum(axis=1, keepdims=True) + 1),
            "new issuer": ((documents.issuers > 0) & ~issuers.any(axis=1))[:, None],
            "type": typed * np.maximum(lift, -1),
            "name's words": np.maximum(named, typed & (documents.types[:, None] == names.types)),
            "name's meaning": meanings @ names.meanings.T,
            "group's pull": found["group's meaning"] - found["meaning"],
            "demand": _demand(found["group's meaning"][meanings.any(axis=1)]),
            "activity": np.pad(self.activity_, (0, classes - len(self.activity_)), "median"),
            "relative size": np.log((sizes + 1) / (sizes.mean() + 1)).clip(-1, 1.5),
            "fewness": 1 / np.maximum(sizes, 1),
            "empty": sizes == 0,
            "cohesion": self.centred.cohesion_,
        }
        found["empty, words"] = found["empty"] * found["name's words"]
        found["empty, meaning"] = found["empty"] * found["name's meaning"]
        return {name: np.broadcast_to(np.asarray(one, np.float32), votes.shape) for name, one in found.items()}

    def votes(self, cosines: csr_array) -> Dense:
        return np.sqrt(self.knn.votes(strongest(cosines, self.knn.k)))

    def votes_without(self, cosines: csr_array, absent: Indices) -> Dense:
        """The votes if each document's `absent` class did not exist."""
        others = cosines.copy()
        others.data[self.knn.labels_[others.indices] == _owners(others, absent)] = 0
        return self.votes(others)

    def _tally(self, known: Indices, asked: Indices) -> Dense:
        """For each asked value, how many training documents of each class have it."""
        rows = np.flatnonzero((self.knn.labels_ >= 0) & (known > 0) & np.isin(known, asked))
        values, places = np.unique(asked, return_inverse=True)
        table = np.zeros((len(values), self.knn.classes_), np.float32)
        np.add.at(table, (values.searchsorted(known[rows]), self.knn.labels_[rows]), 1)
        return table[places]


def peers_of(words: csr_array) -> Dense:
    """A matrix that gives the step from each document's scores to their mean with those of its nearest peers.

    Papers of one lot that resemble each other tend to belong together, and one of them may be a clear case.
    """
    cosines = (words @ words.T).toarray()
    means = cosines.mean(axis=0)
    near = _nearest(cosines - means - means[:, None] + means.mean())
    totals = near.sum(axis=1)
    return np.asarray((near - np.diag(totals)) / (totals + 1)[:, None])


def _nearest(cosines: Dense) -> Dense:
    """The cosines within a lot, with 0 for all but each document's nearest others."""
    near = np.maximum(cosines, 0)
    np.fill_diagonal(near, 0)
    near[near < np.sort(near, axis=1)[:, -_PEERS:][:, :1]] = 0
    return np.asarray(near)


def _demand(cosines: Dense) -> Dense:
    """For each class, the log of how many of a lot's documents it draws, against an even share.

    Strangers swell the class that they resemble most. A busy class does the same, so this counts only up to a point.
    """
    drawn = softmax(_SHARPNESS * cosines.astype(float)).sum(axis=0)
    return np.asarray(np.log((drawn + _DEMAND_SMOOTHING) / (drawn.mean() + _DEMAND_SMOOTHING)).clip(-1, 1), np.float32)


def _owners(matrix: csr_array, values: Indices) -> Indices:
    """For each stored entry, its row's value."""
    return np.repeat(values, np.diff(matrix.indptr))
