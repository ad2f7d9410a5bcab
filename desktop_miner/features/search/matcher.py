"""Evaluating a query tree on the index: which documents match, and how well each word fits them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import assert_never

import numpy as np

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.store import inverted
from desktop_miner.engine.store.segment import Array, format_code
from desktop_miner.engine.text import marking
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.features.search.fact_filters import from_issuer
from desktop_miner.features.search.plain_words import Reading
from desktop_miner.features.search.query import (
    AllOf,
    AnyOf,
    Clauses,
    Filter,
    Fuzzy,
    InField,
    Node,
    Not,
    OneOf,
    PlainWord,
    Prefix,
    Quoted,
)
from desktop_miner.features.search.questions import ASKING, CUES, Wanted, wanted_by
from desktop_miner.features.search.scorer import MOST_PARTS, Scorer
from desktop_miner.values.facts import TYPES

_SHORT_QUERY = 3
"""With up to this many words, a list in another order than relevance starts with the documents that have them all."""
_LONGEST_STOP_WORD_PHRASE = 20
_CUE = 0.4
"""The share of its weight that a word such as `end` or `cost` keeps in a question."""
_RARE = 2
"""A word in no more documents than this may be a typo."""


@dataclass(frozen=True)
class Part:
    """One thing that a query asks for: a word, or words that were understood together. Arrays are masks."""

    node: Node | None
    weight: float
    """Its idf; 0 if it tells nothing, as a stop word or a word that no document has."""
    found: Array
    in_text: Array
    """`found`, without the documents that have it only in a name, title, person or folder."""
    settled: Array
    """The documents that have it as a whole, as in their name, and not just in one passage."""
    markers: list[marking.Marker]
    is_stop: bool = False
    text_share: float = 1
    """What it counts in a document that has it only as text."""
    implied: Array | None = None
    """The documents that are what it names, as an invoice is a `bill`, whether or not they have the word."""
    is_bonus: bool = False
    """It stands for no words of its own."""

    @property
    def fitting(self) -> Array:
        return self.found if self.implied is None else self.found | self.implied


@dataclass
class Matches:
    mask: Array
    allowed: Array
    """What the query's filters, phrases and exclusions let through, whatever its plain words."""
    needs_a_word: bool = False
    """Whether a document matches only by having one of the plain words."""
    complete: Array | None = None
    """For a query of few words, the documents that have them all."""
    having: dict[str, bytes] = field(default_factory=dict)
    """For each plain word as it was typed, the documents that have it, as packed bits."""
    possible_typos: dict[PlainWord, int] = field(default_factory=dict)
    """Where no document has all plain words: the rare ones, each with its number of documents."""
    parts: list[Part] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    described: Array | None = None
    """If the query only names a type of paper, perhaps with a time or a sender: the documents that fit all of it."""
    wanted: Wanted | None = None
    """What the query asks for, if it is a question."""
    corrected: str | None = None
    """The query that was matched, if a word of the typed one was respelt."""
    suggested: str | None = None
    """A respelling that was not taken, because the typed words mean something."""
    closeness: Array | None = None
    """With search by meaning, how close each document is to the query, from 0 to 1."""
    related: set[int] = field(default_factory=set)
    """The matches that are close in meaning, but lack some or all of the words."""

    def missing(self, document: int) -> list[str]:
        byte, bit = document >> 3, 128 >> (document & 7)
        return [word for word, bits in self.having.items() if not bits[byte] & bit]

    def with_all_words(self) -> Array:
        """A mask of the matches for which `missing` is empty."""
        having = (np.unpackbits(np.frombuffer(bits, np.uint8), count=len(self.mask)) for bits in self.having.values())
        return reduce(np.logical_and, having, self.mask)


def _is_filter(node: Node) -> bool:
    if isinstance(node, AllOf | AnyOf | Clauses):
        return all(map(_is_filter, node.children))
    return isinstance(node, OneOf | Filter | InField | Not)


def _is_required(node: Node) -> bool:
    if isinstance(node, AnyOf):
        return all(_is_required(child) or _is_filter(child) for child in node.children)
    if isinstance(node, Clauses):
        return any(_is_required(child) or _is_filter(child) for child in node.children)
    return isinstance(node, Quoted | AllOf)


class Matcher:
    """Masks are arrays of booleans by document id. Scores and markers collect in the scorer."""

    def __init__(self, scorer: Scorer, all_words: bool = False) -> None:
        """With `all_words`, only the plain words outside brackets are optional; see `Matches.with_all_words`."""
        self._scorer, self._all_words = scorer, all_words
        self._index, self._matrix = scorer.index, scorer.matrix

    def match(self, clauses: Clauses) -> Matches:
        """Filters and required parts must all hold. Where nothing is required, one plain word must match."""
        allowed, optional, required = self._matrix.live.copy(), Counter[Node](), False
        for child in _joined_filters(clauses.children):
            if _is_filter(child) or _is_required(child) or (self._all_words and not isinstance(child, PlainWord)):
                allowed &= self._mask(child)
                required |= not _is_filter(child)
            else:
                optional[child] += 1
        matches = Matches(allowed, allowed)
        if optional:
            some = self._match_optional(optional, clauses, matches, required)
            texts = [child for child in clauses.children if isinstance(child, PlainWord)]
            words = [word for text in texts for word in text.words]
            if 1 < len(texts) <= _LONGEST_STOP_WORD_PHRASE and all(map(self._scorer.terms.is_stop, words)):
                # Only their order can tell "to be or not to be" from any other text.
                self._scorer.in_a_row("(in this order)", words)
            matches.wanted = wanted_by(list(map(unaccent, words))) if 1 < len(texts) <= MOST_PARTS else None
            matches.mask, matches.needs_a_word = allowed if required else allowed & some, not required
        return matches

    def _match_optional(self, optional: Counter[Node], clauses: Clauses, matches: Matches, required: bool) -> Array:
        stop = {node: self._scorer.stop_languages(node) if isinstance(node, PlainWord) else [] for node in optional}
        only_stop_words = all(stop.values()) and not required
        some, complete = self._scorer.mask([]), self._matrix.live.copy()
        idle = set() if only_stop_words else _idle_words(stop)
        is_question = any(isinstance(node, PlainWord) and unaccent(node.words[0]) in ASKING for node in idle)
        expand = len(optional) - len(idle) <= 2 * _SHORT_QUERY
        regrouped = self._scorer.numbers_in_groups(clauses.children)
        for node, times in optional.items():
            marked = len(self._scorer.markers)
            if isinstance(node, PlainWord):
                mask = self._scorer.text(node, times, expand=expand, literal=only_stop_words)
            else:
                mask = self._mask(node)
            markers = self._scorer.markers[marked:]
            if node in regrouped:
                others, their_markers = regrouped[node]
                mask, markers = mask | others, markers + their_markers
            some |= mask
            exempt = None
            if stop[node] and not only_stop_words:
                # A document cannot lack what is a stop word in its language.
                if not mask.any():
                    continue
                exempt = reduce(np.logical_or, [self._matrix["language"] == code for code in stop[node]])
                mask = mask | exempt
            is_cue = is_question and isinstance(node, PlainWord) and unaccent(node.words[0]) in CUES
            if len(optional) <= MOST_PARTS:
                part = self._part(node, mask, exempt, markers, node in idle)
                matches.parts.append(replace(part, weight=part.weight * _CUE) if is_cue else part)
            if node in idle or is_cue:
                continue
            complete &= mask
            if isinstance(node, PlainWord):
                matches.having[node.bare] = np.packbits(mask).tobytes()
                if (holding := int(np.count_nonzero(mask))) <= _RARE:
                    matches.possible_typos[node] = holding
        if matches.possible_typos and complete.any():
            matches.possible_typos = {}
        if sum(not languages for languages in stop.values()) <= _SHORT_QUERY:
            matches.complete = complete
        return some

    def _part(self, node: Node, found: Array, exempt: Array | None, markers: list[marking.Marker], idle: bool) -> Part:
        scorer = self._scorer
        words = node.words if isinstance(node, PlainWord) else ()
        labels = [scorer.labelled[word] for word in words if word in scorer.labelled and not scorer.terms.is_stop(word)]
        settled, in_text = np.zeros(len(found), bool), found
        if labels and all(labels):
            settled, only_there = (reduce(np.logical_and, masks) for masks in zip(*labels, strict=True))
            settled, in_text = settled & found, found & ~only_there
        weight = scorer.idf(found) if np.count_nonzero(found) and not idle else 0
        return Part(node, weight, found, in_text, settled if exempt is None else settled | exempt, markers, idle)

    def _mask(self, node: Node) -> Array:
        scorer, matrix = self._scorer, self._matrix
        match node:
            case PlainWord():
                return scorer.text(node, literal=bool(scorer.stop_languages(node)))
            case Prefix():
                return scorer.prefix(node)
            case Fuzzy():
                return scorer.fuzzy(node)
            case Quoted():
                return self._phrase(node)
            case InField():
                return self._in_field(node)
            case OneOf("type", types):
                return np.isin(self._index.facts.columns()["type"], list(map(TYPES.index, types)))
            case OneOf():
                code = KINDS.index if node.attribute == "kind" else format_code
                masks: list[Array] = [matrix[node.attribute] == code(value) for value in node.values]
                return reduce(np.logical_or, masks)
            case Filter():
                return node.select(self._index, matrix, node.value)
            case Not():
                return ~Matcher(Scorer(self._index, matrix, "strict"))._mask(node.child)
            case AllOf():
                return reduce(np.logical_and, map(self._mask, node.children))
            case AnyOf():
                return reduce(np.logical_or, map(self._mask, node.children))
            case Clauses():
                matches = self.match(node)
                return matches.with_all_words() if self._all_words else matches.mask
            case _:
                assert_never(node)

    def _phrase(self, node: Quoted) -> Array:
        words = list(map(unaccent, node.words))
        if node.distance is None:
            self._scorer.markers.append(marking.Phrase(words))
        else:
            self._scorer.markers += [marking.Words([word]) for word in words]
        self._scorer.score_words(node.words)
        mask = self._scorer.holding(_expression(node))
        mask |= self._scorer.other_spellings(" ".join(words), words, mask, exact=True)
        return mask | self._scorer.in_tags(" ".join(words), words)

    def _in_field(self, node: InField) -> Array:
        value, index = node.value, self._index.inverted
        expression = _expression(value)
        if isinstance(value, PlainWord) and len(value.words) == 1:
            forms = self._scorer.terms.exact(value.words[0]).forms
            expression = inverted.any_of([expression, *(inverted.phrase([form]) for form in forms)])
        mask = self._scorer.mask(index.in_field(node.field, expression))
        if node.field == "name" and isinstance(value, PlainWord):
            mask[self._scorer.name_holds(value.typed)] = True
        if node.field == "sender":
            open_end = isinstance(value, Prefix) or (isinstance(value, PlainWord) and value.unfinished)
            mask |= from_issuer(self._index, self._matrix, value.words, open_end)
        self._scorer.score_words(value.words)
        return mask


def _idle_words(stop: dict[Node, list[int]]) -> set[Node]:
    """The words that only hold a sentence together: those that ask, and the stop words of the query's language.

    `stop` has the languages in which each is a stop word. One is no proof of a language: `car` is French for "because".
    """
    asking = {node for node in stop if isinstance(node, PlainWord) and unaccent(" ".join(node.words)) in ASKING}
    votes = Counter(code for node, codes in stop.items() for code in codes)
    spoken = {code for code, count in votes.items() if count == max(2, *votes.values())}
    idle: set[Node] = {*asking, *(node for node, codes in stop.items() if not spoken.isdisjoint(codes))}
    return idle if len(idle) < len(stop) else set()


def _expression(node: PlainWord | Prefix | Quoted) -> str:
    words = list(map(unaccent, node.words))
    if isinstance(node, Quoted) and node.distance is not None:
        return inverted.near(words, node.distance)
    open_end = isinstance(node, Prefix) or (isinstance(node, PlainWord) and node.unfinished)
    return inverted.phrase(words, prefix=open_end or (len(words[-1]) == 1 and is_unspaced(words[-1])))


def _joined_filters(children: tuple[Node, ...]) -> list[Node]:
    """`ext:pdf ext:docx` becomes `ext:pdf,docx`."""
    values: dict[str, frozenset[str]] = {}
    for child in children:
        if isinstance(child, OneOf):
            values[child.attribute] = values.get(child.attribute, frozenset()) | child.values
    return [*(child for child in children if not isinstance(child, OneOf)), *map(OneOf, values, values.values())]
