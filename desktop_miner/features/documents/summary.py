"""Summaries made of a text's own sentences."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from math import log, sqrt
from typing import NamedTuple

from desktop_miner.engine.text.languages import stems, stop_words
from desktop_miner.engine.text.letters import letter_body
from desktop_miner.engine.text.secrets import MASK
from desktop_miner.engine.text.sentences import sentences
from desktop_miner.engine.text.tokens import words

IdfLookup = Callable[[Collection[str]], Mapping[str, float]]
"""Gives the idf of these stems in the library."""

_ENDS = re.compile(r"[.!?。！？؟।][\"'”’»)\]]*$")
# Notes, captions, lines of contents, code, and the notices at a foot. A sentence may be about copyright.
_NOT_PROSE = re.compile(
    r"^\[\d+\]|^(?:Fig(?:ure|\.)|Table) \d+[.:]|(?:\. ?){4}|[{}]|\.\.\.$"
    r"|^(?:©|copyright (?:©|\(c\)|\d{4})|all rights reserved|to unsubscribe|if you are not the intended recipient)",
    re.IGNORECASE,
)
_NEEDS_CONTEXT = re.compile(
    r"(?:He|She|It|They|These|Those|That|But|And|However|Thus|Hence|Therefore|Then|Also|So|For (?:example|instance))\b"
)
_BULLET = re.compile(r"^(?:[-*•–▪◦●#]{1,4} )")
_REPEAT = 0.6
"""From this cosine on, a sentence counts as a repeat of another."""
_USUAL_LENGTH = 12
_LONGEST = 600
_CANDIDATES = 30


class _Sentence(NamedTuple):
    document: int
    position: int
    text: str
    terms: frozenset[str]


def summarize(
    texts: Sequence[tuple[str, str]], length: int, idf_of: IdfLookup, query: str = ""
) -> list[tuple[int, str]]:
    """At most `length` sentences of these (text, language), in their own order, each with its text's number.

    A sentence scores by its terms' weight in the whole and by its position (centroid summaries: Radev, Jing, Styś
    and Tam 2004). Terms that have been covered count for less (SumBasic: Nenkova and Vanderwende 2005).
    """
    candidates: list[_Sentence] = []
    counts: Counter[str] = Counter()
    for number, (text, language) in enumerate(texts):
        found = _sentences(number, text, language)
        own = Counter(term for sentence in found for term in sentence.terms)
        # In a set, count a term once per document, so that a long document does not dominate.
        counts.update(own if len(texts) == 1 else own.keys())
        candidates += _candidates(found, length)
    idf = idf_of(counts)
    weights = {term: log(count + 0.1) * idf[term] for term, count in counts.items()}
    top = max(weights.values(), default=0)
    asked = {term for language in {language for _, language in texts} for term in terms_of(query, language)}
    weights |= dict.fromkeys(asked & weights.keys(), top)
    return [(sentence.document, sentence.text) for sentence in sorted(_choose(candidates, weights, length, asked))]


def terms_of(text: str, language: str) -> list[str]:
    stop = stop_words(language)
    return stems([word for word in words(text) if word not in stop and len(word) > 1 and not word.isdigit()], language)


def _sentences(number: int, text: str, language: str) -> list[_Sentence]:
    return [
        _Sentence(number, position, _BULLET.sub("", sentence), frozenset(terms_of(sentence, language)))
        for position, sentence in enumerate(sentences(letter_body(text), language))
    ]


def _candidates(found: list[_Sentence], length: int) -> list[_Sentence]:
    """Whole sentences; or, where a text has hardly any, as on slides, its lines."""
    lines = [
        sentence for sentence in found if sentence.terms and len(sentence.text) <= _LONGEST and _is_words(sentence.text)
    ]
    lines = [sentence for sentence in lines if not _NOT_PROSE.search(sentence.text)] or lines
    # After a salutation, many languages go on in small letters.
    begun = [line for line in lines if not (line.position and line.text[0].islower())]
    whole = [line for line in begun if _ENDS.search(line.text) and len(line.terms) > 1]
    enough = len(whole) >= length or 3 * _size(whole) >= _size(lines)
    return [sentence._replace(position=position) for position, sentence in enumerate(whole if enough else lines)]


def _is_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= 0.55 * (len(text) - text.count(MASK))


def _size(found: list[_Sentence]) -> int:
    return sum(len(sentence.text) for sentence in found)


def _choose(candidates: list[_Sentence], weights: dict[str, float], length: int, asked: set[str]) -> list[_Sentence]:
    def fitness(sentence: _Sentence) -> float:
        size = len(sentence.terms)
        early = 1 + 0.6 / sqrt(1 + sentence.position)
        alone = 0.8 if _NEEDS_CONTEXT.match(sentence.text) or sentence.text.endswith("?") else 1
        wanted = 1 + 4 * len(asked & sentence.terms) / max(1, len(asked))
        # Penalise fragments, and keep long sentences from winning by length alone.
        bulk = sqrt(size) if size <= _USUAL_LENGTH else size / sqrt(_USUAL_LENGTH)
        return early * alone * wanted * min(1, size / 6) / bulk

    def score(sentence: _Sentence) -> float:
        # Sorted, so that rounding never depends on the order of a set.
        return factors[sentence] * sum(sorted(map(weights.__getitem__, sentence.terms)))

    factors = {sentence: fitness(sentence) for sentence in candidates}
    pool = sorted(candidates, key=score, reverse=True)[: _CANDIDATES * length]
    chosen: list[_Sentence] = []
    while pool and len(chosen) < length:
        chosen.append(best := max(pool, key=score))
        pool = [other for other in pool if _cosine(other.terms, best.terms) < _REPEAT]
        for term in best.terms:
            weights[term] *= 0.7
        if len({sentence.document for sentence in pool}) > 1:
            factors |= {other: factors[other] * 0.7 for other in pool if other.document == best.document}
    return chosen


def _cosine(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / sqrt(len(one) * len(other))
