"""From evidence to honest probabilities, in three steps that a large library fits on held-out documents.

1. The sources are mixed, which ranks the classes.
2. Does the document belong in any class? Held-out documents are also shown without their own class, as strangers.
3. If it does, is the first class the right one?

A small library keeps the priors: fitted to its few documents, they came out too sure.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_miner.features.filing.classifying.classifiers import Dense
from desktop_miner.features.filing.classifying.field_vectors import Indices
from desktop_miner.features.filing.classifying.priors import LARGE_MIX, Prior

Floats = NDArray[np.float64]

_STEPS = 25
_MISFILED = 0.003
_CANDIDATES = 20
_LEEWAY, _CLEAR = 0.2, 0.3
_TEMPERING = ("log cohesion", "log nearest", "familiarity")
_USUAL_MARGIN = -0.4
"""Stands in for the SVM's margin where there is no SVM."""
ABSENT = -1e4
"""The log odds of a class that does not exist."""


class Shortlist(NamedTuple):
    """Each document's likeliest classes, and the evidence for them."""

    classes: Indices
    """Of shape (documents, candidates), as are the others."""
    scores: dict[str, Dense]
    offsets: Dense
    """Added to the log odds."""

    def rows(self, chosen: NDArray[np.bool_]) -> "Shortlist":
        return Shortlist(self.classes[chosen], {k: v[chosen] for k, v in self.scores.items()}, self.offsets[chosen])


class Verdicts(NamedTuple):
    chances: Floats
    """For each candidate, if the document belongs in some class."""
    belongs: Floats
    right: Floats
    """That the first choice is right, if it belongs."""


class Trial(NamedTuple):
    """Held-out documents, as they are and as strangers, whose own class is taken away."""

    labels: Indices
    members: Shortlist
    strangers: Shortlist


def joined(lists: list[Shortlist]) -> Shortlist:
    scores = {name: np.concatenate([one.scores[name] for one in lists]) for name in lists[0].scores}
    return Shortlist(np.concatenate([one.classes for one in lists]), scores, np.concatenate([o.offsets for o in lists]))


class Calibration:
    def __init__(self, prior: Prior) -> None:
        self.prior = prior

    def start(self, maturity: float) -> None:
        """`maturity` runs from 0 for a small library to 1 for a large one."""
        signs = self.prior.belongs, self.prior.right
        self.mix_ = _weights(self.prior.mix)
        self.belongs_, self.right_ = (
            np.array([weight + maturity * (large.get(name, 0) - weight) for name, weight in small.items()])
            for small, large in zip(signs, self.prior.large_signs or signs, strict=True)
        )
        if len(self.prior.mix) > 1:
            self.mix_ += maturity * (_weights({k: LARGE_MIX.get(k, v) for k, v in self.prior.mix.items()}) - self.mix_)
        self._maturity = maturity

    def shortlist(self, scores: Mapping[str, Dense], offsets: Dense) -> Shortlist:
        odds = sum(
            (np.float32(w) * scores[name] for name, w in zip(self.prior.mix, self.mix_, strict=True) if name in scores),
            offsets,
        )
        most = min(_CANDIDATES, odds.shape[1])
        classes = np.argpartition(-odds, most - 1, axis=1)[:, :most]
        picked = {name: np.take_along_axis(one, classes, 1) for name, one in scores.items()}
        return Shortlist(classes, picked, np.take_along_axis(offsets, classes, 1))

    def fit(self, trials: Sequence[Trial], stranger_share: float) -> None:
        """`stranger_share` of the documents to come are taken to fit no class."""
        labels = np.concatenate([one.labels for one in trials])
        members, strangers = joined([one.members for one in trials]), joined([one.strangers for one in trials])
        own = members.classes == labels[:, None]
        listed = own.any(axis=1)
        evidence = self._evidence(members.rows(listed))
        # Evidence for a class never counts against it.
        self.mix_ = np.maximum(fit_mix(evidence, own[listed].argmax(axis=1), self.mix_, self._spread(self.mix_)), 0)
        chances = self._chances(members)
        signs = self.signs(members, chances)
        right = own[np.arange(len(own)), chances.argmax(axis=1)]
        self.right_ = fit_mix(
            _yes_or_no(self.prior.right, signs), right.astype(np.intp), self.right_, self._spread(self.right_, _LEEWAY)
        )
        strange = self.signs(strangers, self._chances(strangers))
        both = {name: np.append(signs[name], strange[name]) for name in signs}
        belongs = np.arange(len(labels) + len(strangers.classes)) < len(labels)
        weights = np.where(belongs, 1 - stranger_share, stranger_share)
        spread = self._spread(self.belongs_, _LEEWAY)
        self.belongs_ = fit_mix(
            _yes_or_no(self.prior.belongs, both), belongs.astype(np.intp), self.belongs_, spread, weights
        )

    def judge(self, listed: Shortlist) -> Verdicts:
        chances = self._chances(listed)
        signs = self.signs(listed, chances)
        belongs = softmax(_yes_or_no(self.prior.belongs, signs) @ self.belongs_)[:, 1]
        return Verdicts(chances, belongs, softmax(_yes_or_no(self.prior.right, signs) @ self.right_)[:, 1])

    def signs(self, listed: Shortlist, chances: Floats) -> dict[str, Floats]:
        """What tells whether the first choice is right (Platt 1999): its odds, and how strong its evidence is."""
        rows, first = np.arange(len(chances)), chances.argmax(axis=1)
        signs = {name: one[rows, first].astype(float) for name, one in listed.scores.items()}
        # People misfile. Unbounded, the odds of a few such documents would flatten the curve for all the others.
        best = np.clip(chances[rows, first], _MISFILED, 1 - _MISFILED)
        present = listed.offsets > ABSENT / 2
        rivals = present & (np.arange(chances.shape[1]) != first[:, None])
        nearest = np.log(signs["nearest"] + 0.02)
        rival = listed.scores["nearest"].max(axis=1, where=rivals, initial=0)
        # The logarithms are shifted to lie around 0, so that fitting one weight leaves the others alone.
        signs |= {
            "constant": np.ones(len(rows)),
            "odds": np.log(best / (1 - best)),
            "svm": signs.get("svm", np.full(len(rows), _USUAL_MARGIN)),
            "log nearest": nearest + 2,
            "log centred": np.log(np.maximum(signs["centred"], 0) + 0.02) + 2,
            "log cohesion": np.log(np.minimum(signs["cohesion"], _CLEAR)) + 3,
            "log classes": np.log(present.sum(axis=1).clip(1, _CANDIDATES)) - 2,
            "familiarity": np.clip(nearest - np.log(signs["typical"] + 0.02), -3, 0.5),
            "rival's nearest": np.minimum(rival, _CLEAR),
            "shared match": np.clip(np.minimum(rival, signs["nearest"]) - _CLEAR, 0, _CLEAR),
            "clear lead": np.clip(signs["nearest"] - rival - _CLEAR, 0, _CLEAR),
        }
        # Where papers come in series, a close match is common, and high odds mean less.
        return signs | {f"odds by {name}": signs["odds"] * signs[name] for name in _TEMPERING}

    def _spread(self, prior: Floats, leeway: float = 0.05) -> Floats:
        """How far each weight may stray from its prior."""
        return (np.abs(prior) * 0.3 + leeway) * self._maturity

    def _evidence(self, listed: Shortlist) -> Dense:
        missing = np.zeros_like(listed.offsets)
        return np.stack([listed.scores.get(name, missing) for name in self.prior.mix], axis=-1)

    def _chances(self, listed: Shortlist) -> Floats:
        return softmax(self._evidence(listed) @ self.mix_ + listed.offsets)


def _weights(prior: Mapping[str, float]) -> Floats:
    return np.array(list(prior.values()))


def _yes_or_no(prior: Mapping[str, float], signs: Mapping[str, Floats]) -> Floats:
    """The signs as the evidence for two classes, of which the second is "yes"."""
    yes = np.column_stack([signs[name] for name in prior])
    return np.stack([np.zeros_like(yes), yes], axis=1)


def softmax(logits: Floats) -> Floats:
    """Along the last axis. Importing SciPy's would add 30 ms to each `suggest`."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def fit_mix(
    evidence: Dense | Floats, labels: Indices, prior: Floats, spread: Floats, counts: Floats | None = None
) -> Floats:
    """The weights under which `softmax(evidence @ weights)` best predicts `labels` (McFadden's conditional logit).

    `evidence` has shape (documents, classes, sources). `counts` say how much each document counts. The prior is normal.
    Newton's method, with halved steps.
    """
    rows, weights = np.arange(len(labels)), prior.copy()
    each = (np.ones(len(labels)) if counts is None else counts)[:, None]

    def loss(trial: Floats) -> float:
        likelihood = np.log(softmax(evidence @ trial)[rows, labels] + 1e-300) @ each[:, 0]
        return float(np.square((trial - prior) / spread).sum() / 2 - likelihood)

    for _ in range(_STEPS if len(labels) else 0):
        weighted = softmax(evidence @ weights)[..., None] * evidence
        means = weighted.sum(axis=1)
        slope = (each * (means - evidence[rows, labels])).sum(axis=0) + (weights - prior) / spread**2
        curve = np.tensordot(weighted * each[..., None], evidence, ((0, 1), (0, 1))) - means.T @ (each * means)
        curve += np.diag(spread**-2)
        step, before = np.linalg.solve(curve, slope), loss(weights)
        while np.abs(step).max() > 1e-3 and loss(weights - step) > before:
            step /= 2
        if np.abs(step).max() <= 1e-3:
            break
        weights -= step
    return weights
