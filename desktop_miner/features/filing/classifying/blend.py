"""Which class a document belongs to, how probably, and which training documents explain that."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.lsi import Lsi
from desktop_miner.engine.vectors.weighting import by_row
from desktop_miner.features.filing.classifying import priors
from desktop_miner.features.filing.classifying.calibration import ABSENT, Calibration, Shortlist, Trial, Verdicts
from desktop_miner.features.filing.classifying.classifiers import Dense, OnProgress, ignore_progress
from desktop_miner.features.filing.classifying.evidence import ClassNames, Documents, Evidence, peers_of
from desktop_miner.features.filing.classifying.field_vectors import FieldVectors, Indices
from desktop_miner.values.filing import Method, TermSelection, Weights

SURE = 0.93
_SURE_BY_SUBJECT = (0.86, 0.89)
"""By words and by meaning, what is sure for a document that is like a class of a small library as a whole, and not like
one of its documents. There the confidence already allows for many strangers."""
_CLOSE = (0.2, 0.3)
"""Cosines to the nearest document, between which that gives way to `SURE`."""
MOST_CONFIDENCE = 0.98
"""People misfile, and change their minds, so nothing that is learnt is more certain."""

_STRAY, _NOWHERE = 0.5, 0.25
"""The chance that a document belongs in any class: below the first it is unfamiliar, below the second it gets none."""
_LEAST_CONFIDENCE = 0.03
"""An unfamiliar document gets no class below this, and a long one gets none at all."""
_STRANGE, _FAINT = 0.05, 0.08
"""Cosines by words. Below the first, words alone are no reason for any class. A large library, which expects few
strangers, takes a document for one below the second."""
_ALIKE = 0.03
"""Below this cosine, a neighbour may share no more than its format, and explains nothing."""
_NAMED = 0.1
"""The least cosine between a document's meaning and the name of an empty class."""
_STRANGERS = (0.03, 0.25)
"""The least and greatest share of documents to come that are taken to fit no class."""
_MOST_SVM_CELLS = 1_000_000
"""Documents times classes. Beyond that, `auto` does without the SVM, which would take most of its time."""
_MOST_HELD_OUT, _MOST_HELD_OUT_PAIRS = 3000, 25_000_000
_MOST_COUNTED = 200
"""Of one class, so that a folder of thousands of photos neither makes a library large nor fills the held-out sample."""
_GROWING_UP = (300, 800)
"""Between these numbers of documents, the priors for a small library give way to those for a large one."""
_AT_ONCE, _PAIRS_AT_ONCE = 500, 5_000_000
_CHOICES, _REASONS = 5, 3
_REFUSAL = 10
"""What a correction subtracts from a class's log odds, for a document identical to the corrected one."""
_PAGE = 150
"""Terms in a letter of one page."""
_LONG = 5 * _PAGE
_DAY = 86_400


class ClassScore(NamedTuple):
    label: int
    probability: float
    neighbours: list[int]
    """Rows of training documents, nearest first. Empty if only meaning or the class's name speaks for it."""


class Prediction(NamedTuple):
    choices: list[ClassScore]
    """Best first; none for a document that resembles nothing."""
    familiar: bool
    """Whether it probably belongs in one of the classes."""
    sure: bool


@dataclass(frozen=True)
class BlendOptions:
    method: Method = "auto"
    weights: Weights = "tf-idf"
    selection: TermSelection = "df"
    terms: int = 100_000


class Blend:
    """One classifier or several, mixed and calibrated on the newest fifth of the documents, then fitted on all.

    Documents come with raw counts as their words. A document with an embedding is judged by a calibration of its own.
    The nearest neighbours are always kept, to explain each prediction.
    """

    def __init__(self, field_weights: Sequence[float], options: BlendOptions) -> None:
        self.options = options
        scheme = "tf-idf" if options.weights == "lsi" else options.weights
        self.fields = FieldVectors(field_weights, scheme, options.selection, options.terms)
        self._lsi = Lsi(100) if options.weights == "lsi" else None
        self._calibrations = [Calibration(priors.BY_WORDS[options.method])]
        if options.method == "auto":
            self._calibrations.append(Calibration(priors.BY_MEANING))
        # Naive Bayes needs counts, and LSI's coordinates can be negative.
        sources = {name for one in self._calibrations for name in one.prior.mix} - {"bayes" if self._lsi else ""}
        self._evidence = Evidence(sources, dense=self._lsi is not None)

    def fit(
        self,
        documents: Documents,
        labels: Indices,
        names: ClassNames,
        times: Indices,
        emphasis: Dense,
        tick: OnProgress = ignore_progress,
    ) -> Self:
        """`times` are in seconds. `emphasis` multiplies a document's weight."""
        tick(0)
        days, classes = times // _DAY, len(names.types)
        if self.options.method == "auto" and len(labels) * classes > _MOST_SVM_CELLS:
            self._evidence.linear.pop("svm", None)
        vectors = self.fields.fit(documents.words, labels).transform(documents.words)
        if self._lsi:
            vectors = csr_array(self._lsi.fit(vectors).transform(vectors))
        weighted = documents._replace(words=vectors)
        self._evidence.knn.index(vectors)
        self.typical_ = _typical(vectors, labels)
        self.maturity_ = np.interp(np.minimum(np.bincount(labels), _MOST_COUNTED).sum(), _GROWING_UP, (0, 1))
        for calibration in self._calibrations:
            calibration.start(float(self.maturity_))
        if self.maturity_ and len(held := _held_out(labels, days)):
            rest = emphasis.copy()
            rest[held] = 0
            self._evidence.fit(weighted, labels, days, rest, lambda done: tick(done / 2))
            trials = zip(*self._trials(documents.rows(held), labels[held], names), strict=True)
            # The smaller the classes, the likelier it is that the next document starts a new one.
            strangers = float(np.clip(2 * classes / len(labels), *_STRANGERS))
            for calibration, own in zip(self._calibrations, trials, strict=True):
                calibration.fit(own, strangers)
        self._evidence.fit(weighted, labels, days, emphasis, lambda done: tick((1 + done) / 2))
        return self

    def vectors(self, counts: csr_array) -> csr_array:
        vectors = self.fields.transform(counts)
        return csr_array(self._lsi.transform(vectors)) if self._lsi else vectors

    def predict(
        self, documents: Documents, names: ClassNames, refused: Dense | None = None, skip: Indices | None = None
    ) -> Iterator[Prediction]:
        """`refused`, of shape (documents, classes), is the cosine to the nearest document that the user took out of
        that class. `skip` is, for each document, a training row that must not count as its neighbour, or -1."""
        for part, scores, cosines in self._scored(documents, names, skip):
            against = np.zeros_like(scores["knn"]) if refused is None else refused[part]
            # A class that has no documents must have its name speak for it.
            unnamed = scores["empty"] * (scores["name's words"] == 0) * (scores["name's meaning"] < _NAMED)
            offsets = ABSENT * unnamed - _REFUSAL * np.square(against)
            judged = []
            for calibration in self._calibrations:
                listed = calibration.shortlist(scores, offsets)
                judged.append((listed, calibration.judge(listed)))
            for row, which in enumerate(self._calibration_of(documents.meanings[part])):
                own = slice(*cosines.indptr[row : row + 2])
                near = cosines.indices[own], cosines.data[own]
                listed, verdicts = judged[which]
                yield self._prediction(listed, verdicts, row, near, against[row], by_meaning=which > 0)

    def updated(self, labels: Indices, new: Documents, classes: int) -> "Blend":
        """A copy whose neighbours are current, without learning again. `labels` are those of the old rows, -1 where
        one is gone, then those of the `new` rows. Classes may have been added at the end, and may be empty."""
        changed = copy(self)
        changed._evidence = self._evidence.updated(labels, new._replace(words=self.vectors(new.words)), classes)
        changed.typical_ = np.pad(self.typical_, (0, classes - len(self.typical_)), "median")
        return changed

    def arrays(self) -> dict[str, NDArray[Any]]:
        """All that was learnt, as plain numbers. Not for LSI."""
        arrays: dict[str, NDArray[Any]] = {}
        for prefix, owner in self._parts().items():
            for name, value in vars(owner).items():
                if isinstance(value, csr_array):
                    parts = ("data", "indices", "indptr", "shape")
                    arrays |= {f"{prefix}.{name}.{part}": np.asarray(getattr(value, part)) for part in parts}
                elif name.endswith("_"):
                    arrays[f"{prefix}.{name}"] = np.asarray(value)
        return arrays

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> Self:
        if "svm.intercepts_" not in arrays:
            self._evidence.linear.pop("svm", None)
        owners = self._parts()
        for key in arrays:
            match key.split("."):
                case [prefix, name]:
                    setattr(owners[prefix], name, arrays[key][()])
                case [prefix, name, "shape"]:
                    parts = tuple(arrays[f"{prefix}.{name}.{part}"] for part in ("data", "indices", "indptr"))
                    setattr(owners[prefix], name, csr_array(parts, shape=tuple(arrays[key])))
        return self

    def _parts(self) -> dict[str, object]:
        evidence = self._evidence
        calibrations = {f"calibration{number}": one for number, one in enumerate(self._calibrations)}
        own = {
            "blend": self,
            "fields": self.fields,
            "evidence": evidence,
            "knn": evidence.knn,
            "centred": evidence.centred,
        }
        return {**own, **evidence.linear, **calibrations}

    def _calibration_of(self, meanings: Dense) -> Indices:
        usable = len(self._calibrations) > 1 and self._evidence.meanings_.any()
        return np.asarray(meanings.any(axis=1) & usable, np.intp)

    def _scored(
        self, documents: Documents, names: ClassNames, skip: Indices | None = None
    ) -> Iterator[tuple[Indices, dict[str, Dense], csr_array]]:
        """A lot of documents at a time: their rows, their scores, and their cosines to the training documents."""
        count, evidence = len(documents.types), self._evidence
        at_once = int(np.clip(_PAIRS_AT_ONCE // len(evidence.types_), 20, _AT_ONCE))
        for part in np.array_split(np.arange(count), -(-count // at_once)) if count else ():
            some = documents.rows(part)
            weighted = some._replace(words=self.vectors(some.words))
            cosines = evidence.cosines(weighted.words, None if skip is None else skip[part])
            scores = evidence.scores(weighted, cosines, names, self._named(some.words, names.terms))
            # The lot's own words count here, though no training document has them.
            own = FieldVectors(self.fields.field_weights).fit(some.words, np.zeros(len(part), np.intp))
            peers = peers_of(own.transform(some.words))
            scores |= {"peers' words": peers @ scores["centred"], "peers' meaning": peers @ scores["meaning"]}
            lengths = by_row(np.add, some.words.data, some.words)[:, None]
            scores["long"] = np.broadcast_to(lengths > _LONG, scores["knn"].shape).astype(np.float32)
            yield part, scores | {"typical": np.broadcast_to(self.typical_, scores["knn"].shape)}, cosines

    def _named(self, counts: csr_array, terms: csr_array) -> Dense:
        """How much of each class's name each document holds. A rare word counts more, and one that is repeated."""
        columns, places = np.unique(terms.indices, return_inverse=True)
        shares = csr_array(
            (terms.data * self.fields.rarity(terms), places, terms.indptr), (terms.shape[0], len(columns))
        )
        entries = counts.tocoo()
        held = np.isin(entries.col, columns)
        # A long text mentions many things in passing.
        pages = np.maximum(np.bincount(entries.row, entries.data, counts.shape[0]) / _PAGE, 1)
        strengths = entries.data[held] / (entries.data[held] + pages[entries.row[held]])
        found = csr_array(
            (strengths, (entries.row[held], columns.searchsorted(entries.col[held]))), (counts.shape[0], len(columns))
        )
        return np.asarray(np.minimum((found @ shares.T).toarray(), 1))

    def _trials(self, held: Documents, labels: Indices, names: ClassNames) -> Iterator[list[Trial]]:
        """For each lot of the held-out documents, a trial for each calibration."""
        for part, scores, cosines in self._scored(held, names):
            without = scores | {"knn": self._evidence.votes_without(cosines, labels[part])}
            absent = np.float32(ABSENT) * (labels[part, None] == np.arange(len(names.types)))
            usable = self._calibration_of(held.meanings[part])
            yield [
                Trial(
                    labels[part][usable >= number],
                    calibration.shortlist(scores, np.zeros_like(absent)).rows(usable >= number),
                    # With one class there is no other to show a stranger.
                    calibration.shortlist(without, absent).rows((usable >= number) & (len(names.types) > 1)),
                )
                for number, calibration in enumerate(self._calibrations)
            ]

    def _prediction(
        self,
        listed: Shortlist,
        verdicts: Verdicts,
        row: int,
        near: tuple[Indices, Dense],
        against: Dense,
        by_meaning: bool,
    ) -> Prediction:
        (rows, cosines), chances, belongs = near, verdicts.chances[row], float(verdicts.belongs[row])
        nearest, issuer, named, empty = (listed.scores[k][row] for k in ("nearest", "issuer", "name's words", "empty"))
        supported = ((issuer > 0) | (named > 0) | by_meaning) & (listed.offsets[row] > ABSENT / 2)
        best, right = int(chances.argmax()), float(verdicts.right[row])
        if nearest[best] >= _CLOSE[1] and (close := np.count_nonzero(nearest >= _CLOSE[1])) > 1:
            # Among several classes with a close match, the first is at least as good as a guess.
            right = max(right, min(float(chances[best]), 1 / close))
        resembles = nearest.max() >= _STRANGE or supported.any()
        if not resembles or belongs < _NOWHERE:
            return Prediction([], False, False)
        long = listed.scores["long"][row, best]
        if long and nearest[best] < _FAINT and not issuer[best]:
            # A long text is a little like everything, so a faint likeness says less than for a short one.
            belongs /= 2
        if belongs < _STRAY and (long or belongs * right < _LEAST_CONFIDENCE):
            return Prediction([], False, False)
        if against[listed.classes[row, best]] > nearest[best]:
            # The user has corrected this very prediction for a closer neighbour.
            right = min(right, 0.5)
        ranked = [place for place in np.argsort(-chances, kind="stable") if nearest[place] > _ALIKE or supported[place]]
        shares = np.minimum(chances * (1 - right) / max(1 - chances[best], 1e-4), right)
        shares[best] = right
        labels, choices = self._evidence.knn.labels_[rows], []
        for place in ranked[:_CHOICES]:
            label = int(listed.classes[row, place])
            own = np.flatnonzero((labels == label) & (cosines > _ALIKE))
            own = own[np.argsort(-cosines[own])[:_REASONS]]
            choices.append(ClassScore(label, min(belongs * float(shares[place]), MOST_CONFIDENCE), rows[own].tolist()))
        caution = max(self.maturity_, np.interp(nearest[best], _CLOSE, (0, 1)))
        needed = np.interp(caution, (0, 1), (_SURE_BY_SUBJECT[int(by_meaning)], SURE))
        # No file shows yet what the user means by an empty folder's name.
        sure = bool(ranked[0] == best and choices[0].probability >= needed and not empty[best])
        faint = not supported[best] and nearest[best] < _FAINT * self.maturity_
        return Prediction(choices, sure or (belongs >= _STRAY and not faint), sure)


def _typical(vectors: csr_array, labels: Indices) -> Dense:
    """For each class, the median of a sample's cosines to their nearest neighbour in the class."""
    order, sizes = np.lexsort((np.random.default_rng(0).random(len(labels)), labels)), np.bincount(labels)
    typical, each = np.zeros(len(sizes), np.float32), int(np.clip(3000 // len(sizes), 3, 20))
    # The sample is spread over one dense array that is used again. Transposing it would cost as much for each class.
    dense = np.zeros((vectors.shape[1], each), np.float32)
    for label, rows in enumerate(np.split(order, np.cumsum(sizes)[:-1])):
        own, count = vectors[rows], min(len(rows), each)
        end = own.indptr[count]
        places = own.indices[:end], np.repeat(np.arange(count), np.diff(own.indptr[: count + 1]))
        dense[places] = own.data[:end]
        cosines = (own @ dense)[:, :count]
        dense[places] = 0
        np.fill_diagonal(cosines, 0)
        typical[label] = np.median(cosines.max(axis=0))
    # In a class of one document, only a copy of it is known to fit.
    return np.where(sizes > 1, typical, np.float32(1))


def _held_out(labels: Indices, days: Indices) -> Indices:
    """The newest fifth, at random where dates tie. Each class keeps its older half."""
    random = np.random.default_rng(0)
    newest = np.lexsort((random.random(len(days)), -days))[: len(days) // 5]
    by_class = newest[np.argsort(labels[newest], kind="stable")]
    place = np.arange(len(by_class)) - labels[by_class].searchsorted(labels[by_class])
    held = by_class[place < np.minimum(np.bincount(labels) // 2, _MOST_COUNTED)[labels[by_class]]]
    return np.sort(random.permutation(held)[: min(_MOST_HELD_OUT, _MOST_HELD_OUT_PAIRS // len(labels))])
