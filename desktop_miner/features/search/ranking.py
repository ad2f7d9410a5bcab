"""The rankers: from matches and word scores to the score that orders them."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.records import Field
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.features.search import cosine
from desktop_miner.features.search.matching import Matches
from desktop_miner.features.search.scoring import Scorer

# `best` scales its word scores to at most 1. The bonuses are on that scale.
_RERANKED = 50
_FEEDBACK_DOCUMENTS = 10
_FEEDBACK_TERMS = 50
_FEEDBACK = 1.5
# As in relevance models, a leader counts steeply less the further it trails the first.
_FEEDBACK_STEEPNESS = 4
_OPENED = 0.08
_LIKED = 4.0
# Good and poor matches differ by about a third in their cosine, so this puts meaning on a par with the words.
_MEANING = 3.0
# Each of these is more than all that comes before it can add up to.
_ALL_WORDS = 10.0
_EXACT_NAME = 20.0


@dataclass
class Scores:
    total: Array
    shares: dict[str, Array] | None = None
    """By word or bonus; they add up to `total`."""

    def add(self, label: str, values: Array) -> None:
        self.total += values
        if self.shares is not None:
            self.shares[label] = self.shares.get(label, 0) + values

    def add_to(self, label: str, documents: Array | list[int], values: Array | float) -> None:
        if len(documents):
            self.total[documents] += values
            if self.shares is not None:
                self.shares.setdefault(label, np.zeros(len(self.total), np.float32))[documents] += values

    def explain(self, document: int) -> dict[str, float] | None:
        if self.shares is None:
            return None
        return {label: float(values[document]) for label, values in self.shares.items() if values[document]}


@dataclass
class Context:
    """What `best` knows beside the words."""

    exact_names: list[int] = field(default_factory=list)
    opened: list[int] = field(default_factory=list)
    liked: list[int] = field(default_factory=list)
    unliked: list[int] = field(default_factory=list)
    meaning: Array | None = None
    """Each document's nearness in meaning, from 0 to 1."""


def by_bm25(scorer: Scorer) -> Scores:
    return Scores(scorer.scores, scorer.shares)


def by_cosine(scorer: Scorer) -> Scores:
    scores = Scores(np.zeros(scorer.matrix.size, np.float32), None if scorer.shares is None else {})
    for word, share in cosine.shares(scorer.matrix, scorer.terms, scorer.words):
        scores.add(word, share)
    return scores


def by_nearness(scorer: Scorer, context: Context) -> Scores:
    scores = Scores(np.zeros(scorer.matrix.size, np.float32), None if scorer.shares is None else {})
    if context.meaning is not None:
        scores.add("(all words together)", context.meaning)
    return scores


def by_best(scorer: Scorer, matches: Matches, context: Context) -> Scores:
    """BM25 over text and labels, then feedback from the top results, then what must come first."""
    ids, scores = np.flatnonzero(matches.mask), Scores(scorer.scores, scorer.shares)
    top = float(scores.total[ids].max(initial=0))
    for values in (scores.total, *(scores.shares or {}).values()) if top else ():
        values /= top
    if context.meaning is not None:
        scores.add("(meaning)", _MEANING * context.meaning)
    keys = scores.total[ids]
    if len(ids) > 2 and keys.any():
        keys = keys if matches.complete is None else keys + matches.complete[ids] * np.float32(_ALL_WORDS)
        near_top = highest(ids, keys, _RERANKED)
        rows, leaders = vectors.read(scorer.index.database, near_top.tolist()), near_top[:_FEEDBACK_DOCUMENTS]
        weights = scores.total[leaders] ** _FEEDBACK_STEEPNESS
        centre = likeness.centroid(scorer.matrix, rows.first(len(leaders)), _FEEDBACK_TERMS, weights)
        scores.add_to(
            "(like the top results)", near_top, _FEEDBACK * likeness.of_some(scorer.matrix, centre, near_top, rows)
        )
    scores.add_to("(opened before)", context.opened, _OPENED)
    if matches.complete is not None and not matches.complete[ids].all():
        scores.add("(has all words)", matches.complete * np.float32(_ALL_WORDS))
    scores.add_to("(exact name)", context.exact_names, _EXACT_NAME)
    return scores


def add_feedback(scorer: Scorer, scores: Scores, context: Context) -> None:
    """The user's own "more like this" and "not this". It reorders the matches, and adds none."""
    if context.liked:
        scores.add("(more like this)", _LIKED * _likeness(scorer, context.liked))
    if context.unliked:
        scores.add("(not this)", -_LIKED * _likeness(scorer, context.unliked))
        scores.add_to("(not this)", context.unliked, -2 * (_ALL_WORDS + _EXACT_NAME) - float(scores.total.max()))


def _likeness(scorer: Scorer, documents: list[int]) -> Array:
    rows = vectors.read(scorer.index.database, documents)
    return likeness.to_centroid(scorer.matrix, rows, _FEEDBACK_TERMS)


def latent_cosines(scorer: Scorer) -> Array:
    from desktop_miner.engine.vectors import latent

    counts = Counter[int]()
    for word, times in scorer.words.items():
        for term in scorer.terms.exact(word).exact:
            counts[term * len(Field)] += times
    return latent.cosines(scorer.index, scorer.matrix, counts)
