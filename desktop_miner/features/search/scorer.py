"""Finding a query's words in texts, names and folders, and adding up what each gives to a document's score."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal

import numpy as np

from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store import inverted
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix, Postings
from desktop_miner.engine.store.records import LONGEST_WORD, Field, feature_of, field_of, term_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text import marking
from desktop_miner.engine.text.characters import fold, unaccent
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES, stem
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.engine.vectors.retrieval import K1, B
from desktop_miner.features.search import spacing
from desktop_miner.features.search.query import Fuzzy, Node, PlainWord, Prefix
from desktop_miner.features.search.terms import Expansion, TermLookup
from desktop_miner.features.search.word_suggestions import near_spellings

# In the text, one mention is worth 1 in a document of average length, and endless mentions K1 + 1.
# Labels (name, title and people) are scored apart from the text, so that its length cannot dilute them.
_LABEL_WEIGHTS = np.array([0, 2.0, 1.3, 0.9], np.float32)
# However long the document, a mention is worth this much (after Lv and Zhai 2011).
_FLOOR = 0.25
# Weights of the other ways in which a word can match, on the same scale.
_TAG_OR_NOTE = 2.0
_FOLDER = 0.7
_PART_OF_NAME = 0.45
_COMPLETION = 0.7
_NEAR_SPELLING = 0.7
_OTHER_SPACING = 0.8
_LIKELY_NUMBER = 0.4
_LITERAL = 0.2
_IN_A_ROW = 1.5
_SHORT_PREFIX = 2
_MOST_NUMBERS = 24
"""Other spellings are sought for this many numbers of a query. A pasted table has hundreds."""

MOST_PARTS = 24
"""A query of more different words is ranked by BM25 alone."""
_SHORTEST_LATER_PREFIX = 5
"""Anything shorter starts too many of the identifiers in a table."""
_FIELDS = tuple(field.value for field in Field)

_Labelled = tuple[Array, Array | np.float32]
"""Documents that have a word in a label, and its weight there."""


class Scorer:
    """Each method that finds a word returns its mask, and adds to `scores` and `markers`.

    `mode`: `best` scores all that a word matches; `bm25` only its exact terms in the text; `strict` is for rules and
    exclusions, which must not hit a file for a variant of a word or for the name of a folder above it,
    a tag or a note.
    `checkpoint` is called for each word, and may raise to stop the search.
    """

    def __init__(
        self,
        index: Index,
        matrix: Matrix,
        mode: Literal["best", "bm25", "strict"],
        explain: bool = False,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        self.index, self.matrix = index, matrix
        self.terms = TermLookup(index.vocabulary, matrix)
        self.scores = np.zeros(matrix.size, np.float32)
        self.shares: dict[str, Array] | None = {} if explain else None
        """What each word added to `scores`."""
        self.words = Counter[str]()
        """The words that the query asks for."""
        self.typed: list[str] = []
        """The same in their order, as they were typed."""
        self.markers: list[marking.Marker] = []
        self.labelled: dict[str, tuple[Array, Array] | None] = {}
        """For the first few words: the documents that have it in a name, title, person or folder; and only there.

        None if there are none.
        """
        self._mode, self.checkpoint = mode, checkpoint
        self._numbers_left = _MOST_NUMBERS

    def mask(self, documents: Array | list[int]) -> Array:
        mask = np.zeros(self.matrix.size, bool)
        mask[documents] = True
        return mask

    def idf(self, mask: Array) -> float:
        return _idf(self.matrix, int(np.count_nonzero(mask)))

    def stop_languages(self, node: PlainWord) -> list[int]:
        """The library's languages in which `node` is nothing but stop words."""
        languages = [self.terms.stop_in(word) for word in node.words]
        return [code for code in languages[0] if all(code in others for others in languages[1:])]

    def text(self, node: PlainWord, times: int = 1, expand: bool = True, literal: bool = False) -> Array:
        """`expand`: also find variants of the word, which pays in a short query. `literal`: stop words count too."""
        words, masks = node.words, []
        expand = expand and self._mode != "strict"
        self.typed.append(node.typed)
        # A name from source code, such as getUser, is often the start of a longer one.
        open_end = node.unfinished or (expand and re.search("[a-z][A-Z]", node.typed) is not None)
        for place, word in enumerate(words):
            counts = literal or not self.terms.is_stop(word)
            mask = self._word(word, times, expand, open_end and place == len(words) - 1, literal)
            if counts or len(words) == 1:
                masks.append(mask)
        # Nobody can tell where the words of a Chinese sentence end, so any pair of its characters will do.
        unspaced = any(map(is_unspaced, words))
        combine = np.logical_or if unspaced and self._mode != "strict" else np.logical_and
        mask = combine.reduce(masks) if len(masks) > 1 else masks[0] if masks else self.mask([])
        too_long = any(len(word.encode()) > LONGEST_WORD for word in words)
        is_number = not unspaced and re.search(r"\d", "".join(words)) is not None
        if literal or too_long or (len(words) > 1 and masks and expand):
            in_a_row = self.in_a_row(node.typed, words, node.unfinished and len(words) > 1)
            if is_number:
                in_a_row |= self.other_spellings(node.typed, words, in_a_row)
            # The pieces of a number or an address mean nothing apart, once some document has them together.
            is_code = not unspaced and re.search(r"\d|\w[.@]\w", node.typed) and "/" not in node.typed
            mask = in_a_row if is_code and len(words) > 1 and in_a_row.any() else mask | in_a_row
        elif is_number:
            mask = mask | self.other_spellings(node.typed, words, mask)
        if expand and (literal or not all(map(self.terms.is_stop, words))):
            mask = self._add_variants(node, mask, not unspaced and not is_number)
        return mask

    def in_a_row(self, label: str, words: Sequence[str], open_end: bool = False) -> Array:
        """The documents that have these very words in this order, which earns them a bonus."""
        folded = list(map(unaccent, words))
        expression = inverted.phrase(folded, open_end)
        if len(words) == 1 and self.terms.stop_in(words[0]):
            # Most texts have it, so finding them is slow, and the next keystroke asks again.
            bits = self.matrix.derived(expression, lambda: np.packbits(self.holding(expression)))
            mask = np.unpackbits(bits, count=self.matrix.size).view(bool)
        else:
            mask = self.holding(expression)
        self._add_bonus(label, mask, _IN_A_ROW if len(words) > 1 else _LITERAL)
        if len(words) > 1:
            self.markers.append(marking.Phrase(folded))
        return mask

    def holding(self, expression: str) -> Array:
        """A mask of the documents that match an expression of the inverted index."""
        return self.mask(self.index.inverted.anywhere(expression))

    def other_spellings(
        self, typed: str, words: Sequence[str], as_typed: Array | None, exact: bool = False, weight: int = 1
    ) -> Array:
        """The documents that write this number in another way.

        `as_typed` has those that write it as typed, or is None for a number typed with spaces, whose first word must
        not be dropped as a prefix. `exact` allows only other groups, and only for a long number.
        """
        folded, mask, exact = tuple(map(unaccent, words)), self.mask([]), exact or self._mode == "strict"
        if not self._numbers_left or (exact and not spacing.is_long_number(folded)):
            return mask
        self._numbers_left -= 1
        known = as_typed is None or bool(as_typed.any())
        equal, likely = spacing.number_spellings(self.index, typed, folded, known, as_typed is not None)
        if exact:
            equal, likely = [row for row in equal if "".join(row) == "".join(folded)], []
        seen = mask if as_typed is None else as_typed
        for rows, worth in ((equal, _OTHER_SPACING), (likely, _LIKELY_NUMBER)):
            if rows:
                added = self.holding(inverted.any_of(map(inverted.phrase, rows))) & ~seen
                mask, seen = mask | added, seen | added
                self._add_bonus(typed, added, weight * worth, int(np.count_nonzero(seen)))
                self.markers += [marking.Phrase(list(row)) for row in rows if len(row) > 1]
                if single := [row[0] for row in rows if len(row) == 1]:
                    self.markers.append(marking.Words(single))
        return mask

    def numbers_in_groups(self, nodes: Sequence[Node]) -> dict[Node, tuple[Array, list[marking.Marker]]]:
        """For each word that is a group of a number: the documents that group it otherwise, and their markers."""
        found: dict[Node, tuple[Array, list[marking.Marker]]] = {}
        for attempts in spacing.typed_in_groups(nodes):
            for run in attempts:
                typed, words = " ".join(node.typed for node in run), [word for node in run for word in node.words]
                marked = len(self.markers)
                if (mask := self.other_spellings(typed, words, None, weight=len(run))).any():
                    found |= dict.fromkeys(run, (mask, self.markers[marked:]))
                    break
        return found

    def _add_variants(self, node: PlainWord, mask: Array, respace: bool) -> Array:
        found = [(self.name_holds(node.typed), _PART_OF_NAME)]
        words = tuple(map(unaccent, node.words))
        for row in spacing.other_spacings(self.index, words, bool(mask.any())) if respace else ():
            if len(documents := self.index.inverted.anywhere(inverted.phrase(row))):
                found.insert(0, (documents, _OTHER_SPACING))
                self.markers.append(marking.Phrase(list(row)))
        for documents, weight in found:
            if len(documents):
                added = self.mask(documents) & ~mask
                mask = mask | added
                self._add_bonus(node.typed, added, weight, int(np.count_nonzero(mask)))
        return mask

    def prefix(self, node: Prefix) -> Array:
        self.score_words(node.words[:-1])
        expansion = Expansion()
        self.terms.add_completions(expansion, node.words[-1], 1.0)
        scored = self._add(node.typed, expansion, 1, folder_expression=None)
        self.markers.append(marking.Words([], expansion.prefix))
        expression = inverted.phrase(list(map(unaccent, node.words)), prefix=True)
        is_short = len(node.words) == 1 and len(expansion.prefix) <= _SHORT_PREFIX and self._mode != "strict"
        mask = self._starting_with(expansion, scored) if is_short else self.holding(expression)
        if self._mode != "strict":
            mask |= folders.in_folders(self.matrix, self.index.inverted.folders(expression))
        return mask | self.in_tags(node.typed, node.words, open_end=True)

    def _starting_with(self, expansion: Expansion, mask: Array) -> Array:
        """The documents with a word that has the prefix. For a short one, the inverted index is many times slower.

        `mask` has those with one of the expansion's terms. The inverted index is asked only for stop words, and for
        words that share their term with one that lacks the prefix.
        """
        prefix, vocabulary = expansion.prefix, self.index.vocabulary
        mixed = vocabulary.with_other_start(expansion.related, prefix)
        words = {form for _, _, form in vocabulary.forms(mixed)} | self.terms.all_stop_words()
        if mixed:
            terms = np.array([term for term in expansion.related if term not in mixed], np.int64)
            mask = self.mask(self.matrix.postings(feature_of(terms)).documents)
        mask[self.index.inverted.beside_first_parts(inverted.phrase([prefix], prefix=True))] = True
        for word in words:
            if word.startswith(prefix):
                mask[self.index.inverted.in_first_parts(inverted.phrase([word]))] = True
        return mask

    def fuzzy(self, node: Fuzzy) -> Array:
        expansion = self.terms.exact(node.word)
        near = near_spellings(self.index.vocabulary, unaccent(node.word), node.edits)
        expansion.related = {term: _NEAR_SPELLING for term, _, _ in near}
        forms = {form for _, _, form in self.index.vocabulary.forms(expansion.related)}
        self.markers.append(marking.Words(expansion.forms | forms))
        return self._add(node.typed, expansion, 1, folder_expression=None)

    def score_words(self, words: Iterable[str]) -> None:
        """For words whose matches are decided elsewhere."""
        if self._mode != "strict":
            for word, times in Counter(words).items():
                self.words[word] += times
                self.typed.append(word)
                self._add(word, self.terms.exact(word), times, folder_expression=None)

    def in_tags(self, label: str, phrase: Sequence[str], open_end: bool = False) -> Array:
        """The documents that have these words in a row in a tag or their note."""
        if self._mode == "strict":
            return self.mask([])
        words = " ".join(map(unaccent, phrase))
        mask = self.mask(self.index.tagged.saying([words], words if open_end else ""))
        if mask.any():
            self._add_bonus(label, mask, _TAG_OR_NOTE)
        return mask

    def name_holds(self, typed: str) -> Array:
        part = " ".join(fold(typed).split())
        return self.index.inverted.name_holds(part) if len(part) >= 3 else np.zeros(0, np.intp)

    def _word(self, word: str, times: int, expand: bool, unfinished: bool, literal: bool) -> Array:
        expansion, is_stop = self.terms.exact(word), self.terms.is_stop(word)
        self.words[word] += times
        if expand and not is_stop:
            self.terms.add_related(expansion, word)
        if unfinished and len(word) > 1:
            self.terms.add_completions(expansion, word, _COMPLETION)
        expression = tagged = None
        if self._mode != "strict" and not is_stop:
            forms = expansion.forms | {stem(word, ENGLISH)}
            expression = inverted.any_of(inverted.phrase([form], form == expansion.prefix) for form in forms)
            tagged = self.index.tagged.saying(forms, expansion.prefix) if self.index.tagged.any() else None
        if literal or not is_stop or expansion.exact or expansion.related:
            stop_in = () if literal or expansion.prefix else self.terms.stop_in(word)
            self.markers.append(marking.Words(expansion.forms | expansion.related_forms, expansion.prefix, stop_in))
        return self._add(word, expansion, times, expression, tagged)

    def _add(
        self, label: str, expansion: Expansion, times: int, folder_expression: str | None, tagged: Array | None = None
    ) -> Array:
        self.checkpoint()
        gains, labels = _bm25(self.matrix, expansion)
        if len(found := self._in_long_texts(label, expansion)):
            gains[found] = np.maximum(gains[found], _FLOOR)
        if folder_expression and len(found := self.index.inverted.folders(folder_expression)):
            labels.append((folders.in_folders(self.matrix, found).nonzero()[0], np.float32(_FOLDER)))
        if tagged is not None and len(tagged):
            labels.append((tagged, np.float32(_TAG_OR_NOTE)))
        masks = None
        if labels:
            best = np.zeros_like(gains)
            for documents, weights in labels:
                np.maximum.at(best, documents, weights)
            masks = (in_labels := best > 0), in_labels & (gains == 0)
            gains += best
        if self._mode == "best" and len(self.labelled) < MOST_PARTS:
            self.labelled[label] = masks
        mask: Array = gains > 0
        if self._mode == "bm25":
            gains = _bm25(self.matrix, Expansion(expansion.exact) if expansion.exact else expansion, plain=True)[0]
        holding = int(np.count_nonzero(gains > 0 if self._mode == "bm25" else mask))
        # Stop words are not indexed, so count every document of a language in which this is one.
        holding += sum(map(self.matrix.languages.__getitem__, self.terms.stop_in(label)))
        gains *= times * _idf(self.matrix, holding)
        self.credit(label, gains)
        return mask

    def _in_long_texts(self, word: str, expansion: Expansion) -> Array:
        """The long texts that have the word after their first part, where not all words are counted."""
        if not self.index.inverted.has_later_parts():
            return np.zeros(0, np.intp)
        phrases = [inverted.phrase([form]) for form in expansion.forms if not self.terms.stop_in(word)]
        if len(expansion.prefix) >= _SHORTEST_LATER_PREFIX:
            phrases.append(inverted.phrase([expansion.prefix], prefix=True))
        return self.index.inverted.in_later_parts(inverted.any_of(phrases)) if phrases else np.zeros(0, np.intp)

    def _add_bonus(self, label: str, mask: Array, weight: float, holding: int | None = None) -> None:
        if self._mode == "best":
            holding = int(np.count_nonzero(mask)) if holding is None else holding
            self.credit(label, mask * np.float32(weight * _idf(self.matrix, holding)))

    def credit(self, label: str, gains: Array) -> None:
        self.scores += gains
        if self.shares is not None:
            self.shares[label] = self.shares.get(label, 0) + gains


def _idf(matrix: Matrix, holding: int) -> float:
    return math.log(1 + (max(matrix.count - holding, 0) + 0.5) / (holding + 0.5))


def _bm25(matrix: Matrix, expansion: Expansion, plain: bool = False) -> tuple[Array, list[_Labelled]]:
    """One word's BM25 term weight (Robertson and Zaragoza 2009) in each text, and its weights in labels.

    Of several terms, a document's best counts. `plain` is textbook BM25, with no floor.
    """
    text, labels = np.zeros(matrix.size, np.float32), list[_Labelled]()
    for (which, documents, gains), factors in _weighted_postings(matrix, expansion):
        # In place, since a short prefix has millions of postings.
        divisors = matrix.derived("length norms", lambda: _length_norms(matrix)).take(documents)
        divisors += gains
        gains *= K1 + 1
        gains /= divisors
        if not plain:
            np.maximum(gains, _FLOOR, out=gains)
        gains *= factors
        if len(labelled := field_of(which).astype(bool).nonzero()[0]):
            labels.append((documents[labelled], _LABEL_WEIGHTS[field_of(which[labelled])] * factors[labelled]))
            gains[labelled] = 0
        # Floats that are not negative compare as their bits do, and integers are quicker.
        np.maximum.at(text.view(np.int32), documents, gains.view(np.int32))
    return text, labels


def _weighted_postings(matrix: Matrix, expansion: Expansion) -> Iterator[tuple[Postings, Array]]:
    """Those of the exact terms and of the related ones, in all fields, with what each posting counts."""
    if expansion.exact:
        found = matrix.postings(np.array([feature_of(term, field) for term in expansion.exact for field in _FIELDS]))
        in_language = np.zeros((len(expansion.exact), len(LANGUAGES)), np.float32)
        for row, languages in enumerate(expansion.exact.values()):
            for language in languages:
                in_language[row, language] = 1
        places = term_of(found.which) * len(LANGUAGES) + matrix["language"].take(found.documents)
        yield found, in_language.take(places)
    if count := len(expansion.related):
        found = matrix.term_postings(np.fromiter(expansion.related, np.uint32, count))
        yield found, np.fromiter(expansion.related.values(), np.float32, count).repeat(len(_FIELDS)).take(found.which)


def _length_norms(matrix: Matrix) -> Array:
    """BM25's K1 (1 - B + B length / average length), by document."""
    lengths = matrix["length"]
    sample = np.sort(lengths[lengths > 0][:: 1 + matrix.size // 50_000])
    # A few huge files would otherwise make every book count as short.
    average = (
        float(np.minimum(sample, sample[len(sample) * 95 // 100 - (len(sample) > 2)]).mean()) if len(sample) else 1
    )
    return K1 * (1 - B + B / average * lengths.astype(np.float32))
