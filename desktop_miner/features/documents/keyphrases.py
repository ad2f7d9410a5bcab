"""Key phrases: noun phrases with their variants merged, weighted against the library."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import log, sqrt
from typing import NamedTuple

from desktop_miner.engine.text import tagging
from desktop_miner.engine.text.dates import MONTHS, WEEKDAYS
from desktop_miner.engine.text.languages import ENGLISH, stems, stop_words
from desktop_miner.engine.text.sentences import sentences
from desktop_miner.engine.text.tokens import is_unspaced, words
from desktop_miner.engine.text.word_lists import word_list
from desktop_miner.features.documents.entities.abbreviations import abbreviations
from desktop_miner.features.documents.summary import IdfLookup

_LONGEST = 5
_CANDIDATES = 20
_LONE_WORD = 0.7
# J: adjective, N: noun, P: proper noun, o: `of`.
_CHUNK = re.compile(r"(?<![JNP])P{1,2}oP{1,2}(?![JNP])|[JNP]*[NP]")
_MEASURE = re.compile(r"\d[\d.,:-]*[a-z]{0,2}")
_WORD_OR_MARK = re.compile(r"[^\s!-,./:-@\[-`{-~\u2010-\u205e\u3000-\u303f\uff01-\uff20«»]+|\S")
# Adjectives that point or count, and so are no part of a term. `First`, `current` and `small` can be.
_VAGUE_ADJECTIVES = word_list(
    "dear able above additional appropriate available certain corresponding different entire existing few following "
    "former further given important interesting last latter least less likely many more most much necessary next "
    "other overall own particular possible previous recent same several similar so-called specific such suitable "
    "typical useful various very whole using"
)
# Nouns that say nothing alone. In a large library their idf would rule them out; in a small one it cannot.
_VAGUE_NOUNS = word_list(
    "anyone anything case chapter day everyone everything example fact figure kind lot mr mrs ms dr prof nothing "
    "number one page part problem result section someone something thank thanks thing time today type use way week year"
)


class _Chunk(NamedTuple):
    words: tuple[str, ...]
    """In the dictionary form."""
    sentence: int


@dataclass
class _Phrase:
    first: int
    count: float = 0
    forms: Counter[tuple[str, ...]] = field(default_factory=Counter)


def key_phrases(text: str, language: str, limit: int, idf_of: IdfLookup) -> list[str]:
    """The best first.

    Candidates are runs of adjectives and nouns (Hulth 2003); in other languages than English, short runs of words
    between stop words. A phrase scores by the tf-idf of its words (Hasan and Ng 2010), by how often it recurs and by
    how early it stands.
    """
    split = sentences(text, language)
    chunks = list(_noun_phrases(split) if language == ENGLISH else _word_runs(split, language))
    stem_of = _stems({word for chunk in chunks for word in chunk.words}, language)
    counts = Counter(term for chunk in chunks for word in chunk.words for term in stem_of[word])
    idf = idf_of(counts)
    phrases = _merged(chunks, stem_of)
    for short, long in abbreviations("\n".join(split)).items():
        _merge_abbreviation(phrases, *(tuple(stems(words(form), language)) for form in (short, long)))

    weights = {term: sqrt((1 + log(count)) * idf[term]) for term, count in counts.items()}

    def score(terms: tuple[str, ...]) -> float:
        phrase = phrases[terms]
        shape = _LONE_WORD if len(terms) == 1 else 1 / sqrt(len(terms))
        early = 1 + 1 / sqrt(1 + phrase.first)
        return sum(map(weights.__getitem__, terms)) * shape * log(1 + phrase.count) * early

    pool = sorted(phrases, key=score, reverse=True)[: _CANDIDATES * limit]
    chosen: list[str] = []
    while pool and len(chosen) < limit:
        best = max(pool, key=score)
        chosen.append(" ".join(phrases[best].forms.most_common(1)[0][0]))
        pool = [terms for terms in pool if set(terms) != set(best) and not (len(terms) == 1 and terms[0] in best)]
        # So that one subject does not fill the list.
        for term in set(best):
            weights[term] *= 0.75
    return chosen


def _noun_phrases(split: list[str]) -> Iterator[_Chunk]:
    tagged = [tagging.tag(sentence) for sentence in split]
    # A word that the text also writes in small letters, or only capitalises where it must, is not a name.
    small = {token for tokens, _ in tagged for token in tokens if token.islower()}
    names = {
        token for tokens, _ in tagged if not tagging.is_heading(tokens) for token in tokens[1:] if token[0].isupper()
    }
    stop = stop_words(ENGLISH)
    roles: dict[tuple[str, str], str] = {}
    for number, (tokens, tags) in enumerate(tagged):
        pairs, heading = list(zip(tokens, tags, strict=True)), tagging.is_heading(tokens)
        # Inside a sentence, a capital makes any adjective part of a name: `New York`, `Last Night`.
        pairs[1:] = [
            (word, "NNP" if tag.startswith("JJ") and word.istitle() and not heading else tag) for word, tag in pairs[1:]
        ]
        roles |= {pair: _role(*pair, stop) for pair in pairs if pair not in roles}
        for run in _CHUNK.finditer("".join(map(roles.__getitem__, pairs))):
            start, end = max(run.start(), run.end() - _LONGEST), run.end()
            found = tokens[start:end]
            if heading and not _is_name(found, small):
                found = [word.lower() if _is_plain(word, small, names) else word for word in found]
            elif not heading and not start and run[0][1:2] != "P" and _is_plain(found[0], small, names):
                found[0] = found[0].lower()
            if tags[end - 1] == "NNS":
                found[-1] = tagging.singular(found[-1])
            if len(found) > 1 or (len(found[0]) > 2 and not _is_vague(found[0].lower())):
                yield _Chunk(tuple(found), number)


def _is_vague(noun: str) -> bool:
    return noun in _VAGUE_NOUNS or noun in MONTHS or noun in WEEKDAYS


def _is_name(found: list[str], small: set[str]) -> bool:
    """`Mill Lane` on a line of its own looks like a heading, but the text never has its words in small letters."""
    return len(found) > 1 and all(map(str.istitle, found)) and not all(word.lower() in small for word in found)


def _is_plain(word: str, small: set[str], names: set[str]) -> bool:
    if word.isupper():
        return len(word) > 3 and word not in names and tagging.is_common(word)
    parts = word.split("-")
    common = word.lower() in small or (word not in names and all(map(tagging.is_common, parts)))
    return common and all(part[1:].islower() for part in parts)


def _role(word: str, tag: str, stop: frozenset[str]) -> str:
    lowered = word.lower()
    if word == "of":
        return "o"
    is_vague = lowered in _VAGUE_ADJECTIVES and (tag != "NNP" or lowered == "dear")
    if len(word) < 2 or len(word) > 40 or is_vague or (lowered in stop and not word.isupper()):
        return " "
    if (
        "@" in word
        or "_" in word
        or _MEASURE.fullmatch(word)
        or lowered in ("et", "al", "e.g", "i.e", "etc")
        or lowered.startswith(("www.", "http"))
    ):
        return " "
    return "P" if tag == "NNP" else "N" if tag.startswith("NN") else "J" if tag == "JJ" else " "


def _word_runs(split: list[str], language: str) -> Iterator[_Chunk]:
    """Without a tagger, several words are a phrase only if they recur. German marks its nouns with capitals."""
    stop, runs = stop_words(language), []
    inner = {token for sentence in split for token in _WORD_OR_MARK.findall(sentence)[1:]}
    for number, sentence in enumerate(split):
        tokens = _WORD_OR_MARK.findall(sentence)
        if any(map(is_unspaced, tokens)):
            runs += [_Chunk((word,), number) for word in words(sentence) if len(word) > 1 and not word.isdigit()]
            continue
        roles = "".join(
            " "
            if len(token) < 3 or not token[0].isalpha() or token.casefold() in stop
            else "J"
            if language == "de" and (token[0].islower() or (not at and token not in inner))
            else "N"
            for at, token in enumerate(tokens)
        )
        runs += [_Chunk(tuple(tokens[slice(*run.span())]), number) for run in _CHUNK.finditer(roles)]
    seen = Counter(" ".join(run.words).lower() for run in runs)
    for run in runs:
        if 1 < len(run.words) <= 3 and seen[" ".join(run.words).lower()] > 1:
            yield run
        else:
            yield from (_Chunk((word,), run.sentence) for word in run.words if language != "de" or word[0].isupper())


def _stems(distinct: set[str], language: str) -> dict[str, tuple[str, ...]]:
    """The stems of each word. `Tax-free` and `tax free` get the same."""
    parts = {word: words(word)[:1] if is_unspaced(word) else words(word) for word in distinct}
    lowered = list({part for each in parts.values() for part in each})
    stemmed = dict(zip(lowered, stems(lowered, language), strict=True))
    return {word: tuple(map(stemmed.__getitem__, each)) for word, each in parts.items()}


def _merged(chunks: list[_Chunk], stem_of: dict[str, tuple[str, ...]]) -> dict[tuple[str, ...], _Phrase]:
    """Phrases grouped by their stems. A phrase also counts by half where it ends a longer one."""
    phrases: dict[tuple[str, ...], _Phrase] = {}
    for found, sentence in chunks:
        if terms := tuple(term for word in found for term in stem_of[word]):
            phrase = phrases.setdefault(terms, _Phrase(sentence))
            phrase.forms[found] += 1
            phrase.count += 1
    for terms, count in [(terms, phrase.count) for terms, phrase in phrases.items()]:
        for start in range(1, len(terms) - 1):
            if terms[start:] in phrases:
                phrases[terms[start:]].count += count / 2
    return phrases


def _merge_abbreviation(phrases: dict[tuple[str, ...], _Phrase], short: tuple[str, ...], long: tuple[str, ...]) -> None:
    if short != long and short in phrases and long in phrases:
        phrases[long].count += phrases.pop(short).count
