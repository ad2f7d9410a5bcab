"""Evaluating a query tree on the stores: which documents match, and how well each word fits them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import assert_never

import numpy as np

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store import inverted, subsets
from desktop_miner.engine.store.segment import Array, format_code
from desktop_miner.engine.text import marking
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.features.search import query
from desktop_miner.features.search.query import (
    AllOf,
    AnyOf,
    Clauses,
    InField,
    InFolder,
    Node,
    Not,
    OneOf,
    Range,
    Subset,
    Text,
)
from desktop_miner.features.search.scoring import Scorer
from desktop_miner.model import State

_MOST_WORDS_FOR_ALL = 3
_LONGEST_SAYING = 20
_NEXT_TO_NONE = 2


@dataclass
class Matches:
    mask: Array
    allowed: Array
    """What the query's filters, phrases and exclusions let through, whatever its plain words."""
    complete: Array | None = None
    """For a query of few words, the documents that have them all."""
    having: dict[str, bytes] = field(default_factory=dict)
    """For each plain word as it was typed, the documents that have it, as packed bits."""
    doubtful: dict[Text, int] = field(default_factory=dict)
    """Where no document has all plain words: those that next to none has, with the number of documents."""

    def missing(self, document: int) -> list[str]:
        return [word for word, bits in self.having.items() if not bits[document >> 3] & (128 >> (document & 7))]


def _is_filter(node: Node) -> bool:
    if isinstance(node, AllOf | AnyOf | Clauses):
        return all(map(_is_filter, node.children))
    return isinstance(node, OneOf | Range | InFolder | Subset | InField | Not)


def _is_required(node: Node) -> bool:
    if isinstance(node, AnyOf):
        return all(_is_required(child) or _is_filter(child) for child in node.children)
    if isinstance(node, Clauses):
        return any(_is_required(child) or _is_filter(child) for child in node.children)
    return isinstance(node, query.Phrase | AllOf)


class Matcher:
    """Masks are arrays of booleans by document id. Scores and markers collect in the scorer."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._index, self._matrix = scorer.index, scorer.matrix

    def match(self, clauses: Clauses) -> Matches:
        """Filters and required parts must all hold. Where nothing is required, one plain word must match."""
        allowed, loose, required = self._matrix.live.copy(), Counter[Node](), False
        for child in _joined_filters(clauses.children):
            if _is_filter(child) or _is_required(child):
                allowed &= self._mask(child)
                required |= not _is_filter(child)
            else:
                loose[child] += 1
        matches = Matches(allowed, allowed)
        if loose:
            some = self._match_loose(loose, matches, required)
            texts = [child for child in clauses.children if isinstance(child, Text)]
            words = [word for text in texts for word in text.words]
            if 1 < len(texts) <= _LONGEST_SAYING and all(map(self._scorer.terms.is_stop, words)):
                # Only their order can tell "to be or not to be" from any other text.
                self._scorer.in_a_row("(in this order)", words)
            matches.mask = allowed if required else allowed & some
        return matches

    def _match_loose(self, loose: Counter[Node], matches: Matches, required: bool) -> Array:
        stop = {node: self._scorer.stop_languages(node) if isinstance(node, Text) else [] for node in loose}
        only_stop_words = all(stop.values()) and not required
        some, complete = self._scorer.mask([]), self._matrix.live.copy()
        for node, times in loose.items():
            if isinstance(node, Text):
                mask = self._scorer.text(
                    node, times, few=len(loose) <= 2 * _MOST_WORDS_FOR_ALL, literal=only_stop_words
                )
            else:
                mask = self._mask(node)
            some |= mask
            if stop[node] and not only_stop_words:
                # A document cannot lack what is a stop word in its language.
                if not mask.any():
                    continue
                mask = mask | np.isin(self._matrix["language"], stop[node])
            complete &= mask
            if isinstance(node, Text):
                matches.having[node.typed.strip("\"'.,;:!?¿¡") or node.typed] = np.packbits(mask).tobytes()
                if (holding := int(np.count_nonzero(mask))) <= _NEXT_TO_NONE:
                    matches.doubtful[node] = holding
        if matches.doubtful and complete.any():
            matches.doubtful = {}
        if sum(not languages for languages in stop.values()) <= _MOST_WORDS_FOR_ALL:
            matches.complete = complete
        return some

    def _mask(self, node: Node) -> Array:
        scorer, matrix = self._scorer, self._matrix
        match node:
            case Text():
                return scorer.text(node, literal=bool(scorer.stop_languages(node)))
            case query.Prefix():
                return scorer.prefix(node)
            case query.Fuzzy():
                return scorer.fuzzy(node)
            case query.Phrase():
                return self._phrase(node)
            case InField():
                return self._in_field(node)
            case OneOf():
                code = KINDS.index if node.attribute == "kind" else format_code
                return _any([matrix[node.attribute] == code(value) for value in node.values])
            case Range():
                values = matrix[node.attribute]
                return (values >= int(max(node.low, -(2**62)))) & (values < int(min(node.high, 2**62)))
            case InFolder():
                return folders.named(self._index, matrix, node.name_or_path)
            case Subset():
                return self._subset(node)
            case Not():
                return ~Matcher(Scorer(self._index, matrix, "strict"))._mask(node.child)
            case AllOf():
                return ~_any([~self._mask(child) for child in node.children])
            case AnyOf():
                return _any([self._mask(child) for child in node.children])
            case Clauses():
                return self.match(node).mask
            case _:
                assert_never(node)

    def _subset(self, node: Subset) -> Array:
        index, matrix = self._index, self._matrix
        if node.key == "is":
            return subsets.files(matrix)
        if node.key == "in":
            return folders.directly_in(index, matrix, node.value)
        if node.key == "path":
            file = index.catalog.file(node.value)
            # A folder's path means what `folder:` does.
            return subsets.holding(matrix, [file.id]) if file else folders.named(index, matrix, node.value)
        if node.key == "state":
            return np.asarray(subsets.state_codes(index, matrix) == subsets.STATES.index(State(node.value)))
        return subsets.saved(index, matrix, node.value)

    def _phrase(self, node: query.Phrase) -> Array:
        words = list(map(unaccent, node.words))
        if node.distance is None:
            self._scorer.markers.append(marking.Phrase(words))
        else:
            self._scorer.markers += [marking.Words([word]) for word in words]
        self._scorer.score_words(node.words)
        return self._scorer.mask(self._index.inverted.anywhere(_expression(node)))

    def _in_field(self, node: InField) -> Array:
        value, index = node.value, self._index.inverted
        expression = _expression(value)
        if isinstance(value, Text) and len(value.words) == 1:
            forms = self._scorer.terms.exact(value.words[0]).forms
            expression = inverted.any_of([expression, *(inverted.phrase([form]) for form in forms)])
        mask = self._scorer.mask(index.in_field(node.field, expression))
        if node.field == "name" and isinstance(value, Text):
            mask[self._scorer.name_holds(value.typed)] = True
        self._scorer.score_words(value.words)
        return mask


def _expression(node: Text | query.Prefix | query.Phrase) -> str:
    words = list(map(unaccent, node.words))
    if isinstance(node, query.Phrase) and node.distance is not None:
        return inverted.near(words, node.distance)
    open_end = isinstance(node, query.Prefix) or (isinstance(node, Text) and node.unfinished)
    return inverted.phrase(words, prefix=open_end or (len(words[-1]) == 1 and is_unspaced(words[-1])))


def _any(masks: list[Array]) -> Array:
    for mask in masks[1:]:
        masks[0] = masks[0] | mask
    return masks[0]


def _joined_filters(children: tuple[Node, ...]) -> list[Node]:
    """No file has two extensions or two kinds, so `ext:pdf ext:docx` can only mean either."""
    values: dict[str, frozenset[str]] = {}
    for child in children:
        if isinstance(child, OneOf):
            values[child.attribute] = values.get(child.attribute, frozenset()) | child.values
    return [*(child for child in children if not isinstance(child, OneOf)), *map(OneOf, values, values.values())]
