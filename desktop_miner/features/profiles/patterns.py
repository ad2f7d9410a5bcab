"""The pattern taxonomy model (Zhong, Li and Wu 2012): closed sequential patterns, deployed and evolved."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import NDArray

Pattern = tuple[int, ...]
Transactions = Sequence[Sequence[int]]
"""A document: its paragraphs, each as its terms in order."""

_MOST_TERMS = 60
_MOST_PATTERNS = 3000
_LONGEST = 8
_MOST_SUPPORT = 5
_SHIFT = 0.5


def closed_patterns(transactions: Transactions, least_share: float = 0.2) -> dict[Pattern, int]:
    """The sequences of terms that recur in paragraphs, and that no longer one matches in support.

    The support asked for is `least_share` of the paragraphs, but between two and five of them: in a long document
    no term reaches a fixed share. Patterns grow a term at a time on projected paragraphs (Pei and others 2001).
    The work is bounded: the commonest terms only, and of each length the best-supported patterns only.
    """
    least = min(max(2, ceil(least_share * len(transactions))), _MOST_SUPPORT)
    holding = Counter(term for terms in transactions for term in dict.fromkeys(terms))
    frequent = [term for term, count in holding.most_common(_MOST_TERMS) if count >= least]
    after, starts = _next_positions(transactions, frequent)
    found: dict[Pattern, int] = {}
    # For each pattern, the position after its earliest match in each paragraph that holds it.
    level: dict[Pattern, NDArray[np.int32]] = {(): starts}
    for _ in range(_LONGEST):
        grown = [
            (support, pattern, column)
            for pattern, positions in level.items()
            for column, support in enumerate(np.count_nonzero(after[positions], axis=0).tolist())
            if support >= least and frequent[column] not in pattern
        ]
        longer = {
            (*pattern, frequent[column]): after[level[pattern], column]
            for _, pattern, column in sorted(grown, key=lambda each: -each[0])[: _MOST_PATTERNS // _LONGEST]
        }
        level = {pattern: positions[positions > 0] for pattern, positions in longer.items()}
        found |= {pattern: len(positions) for pattern, positions in level.items()}
    absorbed = {
        shorter
        for pattern, support in found.items()
        for at in range(len(pattern))
        if found.get(shorter := pattern[:at] + pattern[at + 1 :]) == support
    }
    return {pattern: support for pattern, support in found.items() if pattern not in absorbed}


def _next_positions(transactions: Transactions, frequent: list[int]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Positions by terms: the position after the term's next use in that paragraph, or 0. Also paragraph starts."""
    columns = {term: column for column, term in enumerate(frequent)}
    rows = [row for terms in transactions if (row := [columns[term] for term in terms if term in columns])]
    bounds = np.cumsum([0, *(len(row) + 1 for row in rows)], dtype=np.int32)
    after = np.zeros((bounds[-1], len(frequent)), np.int32)
    for start, row in zip(bounds.tolist(), rows, strict=False):
        last: dict[int, int] = {}
        for position, column in enumerate(row, start + 1):
            after[last.get(column, start) : position, column] = position
            last[column] = position
    return after, bounds[:-1]


def supports(patterns: Sequence[Pattern], transactions: Transactions) -> list[int]:
    """How many of the paragraphs hold each pattern."""
    holding = defaultdict(set)
    for row, terms in enumerate(transactions):
        for term in terms:
            holding[term].add(row)
    return [
        sum(_holds(transactions[row], pattern) for row in set.intersection(*(holding[term] for term in pattern)))
        for pattern in patterns
    ]


def _holds(terms: Sequence[int], pattern: Pattern) -> bool:
    rest = iter(terms)
    return all(term in rest for term in pattern)


class PatternTaxonomy:
    """A document scores the sum of the weights of the terms that it holds.

    Deploying: a term's weight in a liked document is its share of that document's closed patterns.
    Evolving: an unliked document that scores as high as the weakest liked one is noise. A deployed pattern that it
    wholly contains is dropped; in one that it partly contains, half the weight of the shared terms goes to the others.
    Departure: a text too short to repeat anything stands as one pattern of all its terms.
    """

    def fit(self, liked: Sequence[Transactions], unliked: Sequence[Transactions]) -> Self:
        mined = [closed_patterns(document) for document in liked]
        deployed = [_deploy(list(found) or [tuple(_terms(text))]) for found, text in zip(mined, liked, strict=True)]
        self.weights_ = _summed(deployed)
        weakest = min(self._score(_terms(document)) for document in liked)
        for noise in [terms for terms in map(_terms, unliked) if self._score(terms) >= weakest]:
            deployed = [_evolve(weights, noise) for weights in deployed]
        self.weights_ = _summed(deployed)
        self.patterns_ = {
            pattern for found, weights in zip(mined, deployed, strict=True) if weights for pattern in found
        }
        """The closed patterns of the liked documents that were not dropped."""
        return self

    def _score(self, terms: set[int]) -> float:
        return sum(self.weights_.get(term, 0) for term in terms)


def _terms(document: Transactions) -> set[int]:
    return {term for terms in document for term in terms}


def _deploy(patterns: list[Pattern]) -> dict[int, float]:
    counts = Counter(term for pattern in patterns for term in pattern)
    total = counts.total()
    return {term: count / total for term, count in counts.items()}


def _evolve(weights: dict[int, float], noise: set[int]) -> dict[int, float]:
    others = sum(weight for term, weight in weights.items() if term not in noise)
    if not others:
        return {}
    gain = 1 + _SHIFT * (sum(weights.values()) - others) / others
    return {term: weight * (1 - _SHIFT if term in noise else gain) for term, weight in weights.items()}


def _summed(deployed: list[dict[int, float]]) -> dict[int, float]:
    total: dict[int, float] = defaultdict(float)
    for weights in deployed:
        for term, weight in weights.items():
            total[term] += weight
    return dict(total)
