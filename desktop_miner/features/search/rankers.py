"""The rankers. Each is a list of stages, which add matches or add to the scores."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import Field, feature_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.vectors.retrieval import among_highest, highest
from desktop_miner.features.search import coverage, series
from desktop_miner.features.search.matcher import Matches
from desktop_miner.features.search.passages import Passages
from desktop_miner.features.search.scorer import Scorer
from desktop_miner.model import Ranker

_RERANKED = 50
_SHORT_QUERY_SHARE = 0.35
_FEEDBACK_DOCUMENTS = 10
_FEEDBACK_TERMS = 50
# As in relevance models, a top result counts steeply less the further it trails the first.
_FEEDBACK_STEEPNESS = 4
# LSI adds up to this many documents that have none of the words, from this cosine on.
_MOST_ADDED = 100
_LEAST_COSINE = 0.22

_CANDIDATES = 2000
"""Only this many matches are ranked by their passages. The others stay below, in the order of BM25."""

# `best` scales its word scores to at most 1. These weights are on that scale, and shrink as BM25's share does.
_FEEDBACK = 1.5
# These do not shrink.
_MEANING, _MEANING_FOR_LACK = 2.0, 3.0
"""Good and poor matches differ by about a third in their cosine, so this puts meaning near the words."""
_OPENED = 0.03
_DESCRIBED = 3.0
_LIKED = 4.0
_EXACT_NAME = 20.0
"""More than all that comes before it can add up to."""


@dataclass
class Ranking:
    """What the stages work on. Arrays are by document id, and lists hold ids."""

    scorer: Scorer
    matches: Matches
    exact_names: list[int] = field(default_factory=list)
    opened: list[int] = field(default_factory=list)
    liked: list[int] = field(default_factory=list)
    unliked: list[int] = field(default_factory=list)
    cosines: Array | None = None
    """With the whole query, from 0 to 1. Set by the stage that matches by LSI."""

    def __post_init__(self) -> None:
        self.scores = self.scorer.scores
        self.shares = self.scorer.shares
        """By word or bonus, if an explanation was asked for; they add up to `scores`."""
        weights = {marker: part.weight for part in self.matches.parts for marker in part.markers}
        self.passages = Passages(self.scorer.index.texts, self.scorer.markers, weights)
        self.bm25_share = 1 - coverage.share_of_score(self.matches.parts)
        self.candidates: Array = np.zeros(0, np.intp)
        """The matches that later stages may bring to the top."""

    def run(self, ranker: Ranker) -> None:
        for stage in STAGES[ranker]:
            self.scorer.checkpoint()
            stage(self)

    def add(self, label: str, values: Array | float, documents: Array | list[int] | slice = slice(None)) -> None:
        self.scores[documents] += values
        if self.shares is not None:
            self.shares.setdefault(label, np.zeros(len(self.scores), np.float32))[documents] += values


def _match_by_lsi(ranking: Ranking) -> None:
    from desktop_miner.engine.vectors import latent

    scorer, counts = ranking.scorer, Counter[int]()
    for word, times in scorer.words.items():
        for term in scorer.terms.exact(word).exact:
            counts[feature_of(term)] += times
    if scorer.words:
        ranking.cosines = cosines = latent.cosines(scorer.index, scorer.matrix, counts)
        near = np.flatnonzero(ranking.matches.allowed & (cosines >= _LEAST_COSINE))
        ranking.matches.mask[highest(near, cosines[near], _MOST_ADDED)] = True


def _drop_word_scores(ranking: Ranking) -> None:
    ranking.scores = np.zeros_like(ranking.scores)
    ranking.shares = None if ranking.shares is None else {}


def _scale_word_scores(ranking: Ranking) -> None:
    if top := float((ranking.scores * ranking.matches.mask).max(initial=0)):
        for values in (ranking.scores, *(ranking.shares or {}).values()):
            values *= ranking.bm25_share / top


def _score_passages(ranking: Ranking) -> None:
    """Chooses the candidates, and scores how much of the query each has in one passage and its name."""
    matches, ids = ranking.matches, ranking.matches.mask.nonzero()[0]
    if len(ids) > _CANDIDATES:
        keys = ranking.scores[ids] if matches.complete is None else ranking.scores[ids] + matches.complete[ids]
        ids = ids[among_highest(keys, _CANDIDATES)]
    ranking.candidates = ids
    if (share := 1 - ranking.bm25_share) and len(ids):
        covered = coverage.of(ranking.scorer, ranking.passages, matches.parts, ids, ranking.scores[ids] / share)
        ranking.add("(words together)", share * covered, ids)


def _score_lsi(ranking: Ranking) -> None:
    if ranking.cosines is not None:
        ranking.add("(all words together)", ranking.cosines)


def _score_meaning(ranking: Ranking) -> None:
    if (closeness := ranking.matches.closeness) is not None:
        ids = np.flatnonzero(ranking.matches.mask)
        # The less of the query even the best match has in words, the more meaning counts.
        lacking = 1 - min(1.0, float(ranking.scores[ids].max(initial=0)))
        ranking.add("(meaning)", (_MEANING + _MEANING_FOR_LACK * lacking) * closeness)
        ranking.candidates = np.union1d(ranking.candidates, highest(ids, closeness[ids], _MOST_ADDED))


def _pseudo_feedback(ranking: Ranking) -> None:
    """Pseudo-relevance feedback: among the top results, lift those that resemble the very first.

    Not for a short query, which usually names one file: it would lift the largest series instead.
    """
    matrix, ids = ranking.scorer.matrix, ranking.candidates
    if ranking.bm25_share > _SHORT_QUERY_SHARE and len(ids) > 2 and ranking.scores[ids].any():
        top = highest(ids, ranking.scores[ids], _RERANKED)
        rows = vectors.read(ranking.scorer.index.database, top.tolist())
        weights = (ranking.scores[top[:_FEEDBACK_DOCUMENTS]] / ranking.scores[top[0]]) ** _FEEDBACK_STEEPNESS
        centre = likeness.centroid(matrix, rows.first(len(weights)), _FEEDBACK_TERMS, weights)
        weight = _FEEDBACK * ranking.bm25_share**2
        ranking.add("(like the top results)", weight * likeness.of_some(matrix, centre, top, rows), top)


def _described_first(ranking: Ranking) -> None:
    if (described := ranking.matches.described) is not None:
        ranking.add("(fits all that was understood)", _DESCRIBED, np.flatnonzero(described & ranking.matches.mask))


def _newest_first(ranking: Ranking) -> None:
    matches, ids = ranking.matches, ranking.candidates
    if matches.parts and len(ids) > 1 and not any(one.names_a_time for one in matches.readings):
        before = ranking.scores[ids]
        after = series.newest_first(ranking.scorer.index, ranking.scorer.matrix, ids, before, matches.parts)
        ranking.add("(newest of its series)", after - before, ids)


def _bonuses(ranking: Ranking) -> None:
    """For documents opened before, or named as typed. A query of only filters gives none."""
    has_words = ranking.scorer.markers or ranking.scorer.words
    for label, bonus, documents in (
        ("(opened before)", _OPENED, ranking.opened),
        ("(exact name)", _EXACT_NAME, ranking.exact_names),
    ):
        if has_words and documents:
            ranking.add(label, bonus, documents)


def _user_feedback(ranking: Ranking) -> None:
    """The user's own "more like this" and "not this". It reorders the matches, and adds none."""
    for label, weight, examples in (
        ("(more like this)", _LIKED, ranking.liked),
        ("(not this)", -_LIKED, ranking.unliked),
    ):
        if examples:
            rows = vectors.read(ranking.scorer.index.database, examples)
            ranking.add(label, weight * likeness.to_centroid(ranking.scorer.matrix, rows, _FEEDBACK_TERMS))
    if ranking.unliked:
        ranking.add("(not this)", -3 * _EXACT_NAME - float(ranking.scores.max()), ranking.unliked)


def _score_tf_idf(ranking: Ranking) -> None:
    """The cosine of augmented tf-idf vectors (Salton and Buckley 1988), over the terms of the text.

    Each document is compared with the query as analysed in the document's language.
    """
    scorer, matrix, words = ranking.scorer, ranking.scorer.matrix, ranking.scorer.words
    idf, lengths = matrix.derived("cosine", lambda: _idf_and_lengths(matrix))
    expansion = {word: scorer.terms.exact(word).exact for word in words}
    for language in scorer.terms.languages:
        counts, spelt = Counter[int](), {}
        for word, times in words.items():
            for feature in (feature_of(term) for term, languages in expansion[word].items() if language in languages):
                if feature < len(idf):
                    counts[feature] += times
                    spelt[feature] = word
        features = np.array(list(counts), np.int64)
        times_asked = np.array(list(counts.values()))
        asked = _augmented(times_asked, times_asked.max(initial=1)) * idf[features]
        if not asked.any():
            continue
        for feature, weight in zip(counts, asked / np.linalg.norm(asked), strict=True):
            _, documents, held = matrix.postings(np.array([feature]))
            own = (matrix["language"][documents] == language) & (lengths[documents] > 0)
            documents = documents[own]
            weights = _augmented(held[own], matrix["peak"][documents]) * idf[feature] / lengths[documents]
            ranking.add(spelt[feature], np.bincount(documents, weight * weights, matrix.size).astype(np.float32))


def _augmented(counts: Array, peak: Array) -> Array:
    return 0.5 + 0.5 * counts / peak


def _idf_and_lengths(matrix: Matrix) -> tuple[Array, Array]:
    """Every change to the library changes every length, so they are not stored."""
    holding = matrix.exact_frequencies()
    idf = np.log(np.divide(max(matrix.with_text, 1), holding, out=np.ones(len(holding)), where=holding > 0))
    for label in Field:
        if label != Field.TEXT:
            idf[label :: len(Field)] = 0
    squares = np.zeros(matrix.size)
    for features, documents, counts in matrix.everything():
        weights = _augmented(counts, np.maximum(matrix["peak"][documents], 1)) * idf[features]
        squares += np.bincount(documents, weights * weights, matrix.size)
    return idf, np.sqrt(squares)


_BEST = (
    _scale_word_scores,
    _score_passages,
    _score_meaning,
    _pseudo_feedback,
    _described_first,
    _newest_first,
    _bonuses,
    _user_feedback,
)
STAGES: dict[Ranker, tuple[Callable[[Ranking], None], ...]] = {
    "best": _BEST,
    "meaning": _BEST,
    "bm25": (_user_feedback,),
    "cosine": (_drop_word_scores, _score_tf_idf, _user_feedback),
    "lsi": (_match_by_lsi, _drop_word_scores, _score_lsi, _user_feedback),
}
"""The scores start as the BM25 word scores that matching left in the scorer."""
