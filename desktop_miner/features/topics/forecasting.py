"""Which words come before which trend: a language model for each, and Bayes' rule (Lavrenko and others 2000)."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax, xlogy

from desktop_miner.engine.vectors.kmeans import Labels, sums
from desktop_miner.engine.vectors.lsi import Dense

_TREND_WEIGHT = 0.5
_STAGES = 5
_SHUFFLES = 2000
# The critical value of chi-square with one degree of freedom, at 1%.
_SIGNIFICANT = 6.63


class TrendModel:
    """Each trend's word frequencies, smoothed with those of all documents (Jelinek and Mercer 1980).

    A word counts once in a document, so that no single document dominates a trend.
    """

    def fit(self, counts: csr_array, labels: Labels) -> Self:
        self.classes_, classes = np.unique(labels, return_inverse=True)
        held = sums(counts.sign(), classes, len(self.classes_))
        overall = held.sum(0) / max(held.sum(), 1)
        own = held / np.maximum(held.sum(1, keepdims=True), 1)
        # A word that no document had is equally likely under every trend.
        self._log_likelihoods = np.log(_TREND_WEIGHT * own + (1 - _TREND_WEIGHT) * overall + (overall == 0)).T
        self._log_priors = np.log(np.bincount(classes) / len(classes))
        return self

    def predict_proba(self, counts: csr_array) -> Dense:
        """Documents by `classes_`."""
        return np.asarray(softmax(counts.sign() @ self._log_likelihoods + self._log_priors, axis=1))


class Backtest(NamedTuple):
    accuracy: float
    baseline: float
    tested: int
    chance: float
    """The p-value: how often shuffling the segments' trends does as well."""


def backtest(counts: csr_array, segments: Labels, trends: Labels) -> Backtest | None:
    """Tests on the later half of the segments in stages, each learning from all before it. None with under four.

    `segments` has each document's segment, and `trends` each segment's trend. The documents of one segment are
    not independent, so chance is judged by shuffling whole segments.
    """
    order, labels = np.unique(segments), trends[segments]
    if len(order) < 4:
        return None
    later = order[len(order) // 2 :]
    guesses = np.zeros((len(trends), trends.max() + 1))
    for stage in np.array_split(later, min(_STAGES, len(later))):
        known, asked = np.flatnonzero(segments < stage[0]), np.flatnonzero(np.isin(segments, stage))
        model = TrendModel().fit(counts[known], labels[known])
        np.add.at(guesses, (segments[asked], model.classes_[model.predict_proba(counts[asked]).argmax(1)]), 1)
    right, truth = guesses[later, trends[later]].sum(), labels[segments >= later[0]]
    random = np.random.default_rng(0)
    chance = np.mean([guesses[later, random.permutation(trends[later])].sum() >= right for _ in range(_SHUFFLES)])
    return Backtest(float(right / len(truth)), float(np.bincount(truth).max() / len(truth)), len(truth), float(chance))


def predictive_terms(counts: csr_array, segments: Labels, chosen: np.ndarray, most: int) -> Labels:
    """The columns that the `chosen` documents hold more often than the others, by G² (Dunning 1993).

    A term must precede two segments, if there are two. Otherwise it marks one period and not a trend.
    """
    inside, outside = counts[chosen].sign(), counts[~chosen].sign()
    if not (inside.shape[0] and outside.shape[0]):
        return np.zeros(0, np.intp)
    sizes = np.array([[inside.shape[0]], [outside.shape[0]]], np.float64)
    held = np.array([inside.sum(0), outside.sum(0)], np.float64)
    scores = 2 * sum(
        xlogy(seen, seen / np.maximum(sizes * seen.sum(0) / sizes.sum(), 1e-12)).sum(0) for seen in (held, sizes - held)
    )
    entries = inside.tocoo()
    by_segment = csr_array(
        (entries.data, (segments[chosen][entries.row], entries.col)), (segments.max() + 1, held.shape[1])
    )
    recurring = by_segment.sign().sum(0) >= min(2, len(np.unique(segments[chosen])))
    scores = scores * (recurring & (held[0] / sizes[0] > held[1] / sizes[1]))
    best = np.argsort(-scores, kind="stable")[:most]
    return np.asarray(best[scores[best] >= _SIGNIFICANT])
