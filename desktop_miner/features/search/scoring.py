"""Finding a query's words in texts, names and folders, and adding up what each gives to a document's score."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store import inverted
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vocabulary import LONGEST_WORD
from desktop_miner.engine.text import marking
from desktop_miner.engine.text.characters import fold, unaccent
from desktop_miner.engine.text.languages import ENGLISH, stems
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.features.search import evidence, spacing, spelling
from desktop_miner.features.search.query import Fuzzy, Prefix, Text
from desktop_miner.features.search.terms import Meanings, Terms

# Worths, on the scale of `evidence`.
_FOLDER = 0.7
_PART_OF_NAME = 0.45
_COMPLETION = 0.7
_NEAR_SPELLING = 0.7
_OTHER_SPACING = 0.8
_LITERAL = 0.2
_IN_A_ROW = 1.5


class Scorer:
    """`mode`: `best` scores all that a word matches; `bm25` only its exact terms in the text; `strict` is for
    exclusions, which must not hit a file for a lookalike word or for the name of a folder above it."""

    def __init__(
        self, index: Index, matrix: Matrix, mode: Literal["best", "bm25", "strict"], explain: bool = False
    ) -> None:
        self.index, self.matrix = index, matrix
        self.terms = Terms(index.vocabulary, matrix)
        self.scores = np.zeros(matrix.size, np.float32)
        self.shares: dict[str, Array] | None = {} if explain else None
        """What each word added to `scores`."""
        self.words = Counter[str]()
        """The words that the query asks for."""
        self.typed: list[str] = []
        """The same in their order, as they were typed."""
        self.markers: list[marking.Marker] = []
        self._mode = mode

    def mask(self, documents: Array | list[int]) -> Array:
        mask = np.zeros(self.matrix.size, bool)
        mask[documents] = True
        return mask

    def stop_languages(self, node: Text) -> list[int]:
        """The library's languages in which `node` is nothing but stop words."""
        languages = [self.terms.stop_in(word) for word in node.words]
        return [code for code in languages[0] if all(code in others for others in languages[1:])]

    def text(self, node: Text, times: int = 1, few: bool = True, literal: bool = False) -> Array:
        """`few`: the query is short, so lookalikes are worth finding. `literal`: stop words count too."""
        words, masks = node.words, []
        few = few and self._mode != "strict"
        self.typed.append(node.typed)
        # A name from source code, such as getUser, is often the start of a longer one.
        open_end = node.unfinished or (few and re.search("[a-z][A-Z]", node.typed) is not None)
        for place, word in enumerate(words):
            counts = literal or not self.terms.is_stop(word)
            mask = self._word(word, times, few, open_end and place == len(words) - 1, literal)
            if counts or len(words) == 1:
                masks.append(mask)
        # Nobody can tell where the words of a Chinese sentence end, so any pair of its characters will do.
        unspaced = any(map(is_unspaced, words))
        combine = np.logical_or if unspaced and self._mode != "strict" else np.logical_and
        mask = combine.reduce(masks) if len(masks) > 1 else masks[0] if masks else self.mask([])
        too_long = any(len(word.encode()) > LONGEST_WORD for word in words)
        if literal or too_long or (len(words) > 1 and masks and few):
            in_a_row = self.in_a_row(node.typed, words, node.unfinished and len(words) > 1)
            # The pieces of a number or an address mean nothing apart, once some document has them together.
            is_code = not unspaced and re.search(r"\d|\w[.@]\w", node.typed) and "/" not in node.typed
            mask = in_a_row if is_code and len(words) > 1 and in_a_row.any() else mask | in_a_row
        if few and (literal or not all(map(self.terms.is_stop, words))):
            mask = self._add_lookalikes(node, mask, not unspaced)
        return mask

    def in_a_row(self, label: str, words: Sequence[str], open_end: bool = False) -> Array:
        """The documents that have these very words in this order, which earns them a bonus."""
        folded = list(map(unaccent, words))
        mask = self.mask(self.index.inverted.anywhere(inverted.phrase(folded, open_end)))
        self._add_bonus(label, mask, _IN_A_ROW if len(words) > 1 else _LITERAL)
        if len(words) > 1:
            self.markers.append(marking.Phrase(folded))
        return mask

    def _add_lookalikes(self, node: Text, mask: Array, respace: bool) -> Array:
        found = [(self.name_holds(node.typed), _PART_OF_NAME)]
        for row in (
            spacing.other_spacings(self.index, list(map(unaccent, node.words)), bool(mask.any())) if respace else ()
        ):
            if len(documents := self.index.inverted.anywhere(inverted.phrase(row))):
                found.insert(0, (documents, _OTHER_SPACING))
                self.markers.append(marking.Phrase(row))
        for documents, worth in found:
            if len(documents):
                added = self.mask(documents) & ~mask
                mask = mask | added
                self._add_bonus(node.typed, added, worth, int(np.count_nonzero(mask)))
        return mask

    def prefix(self, node: Prefix) -> Array:
        self.score_words(node.words[:-1])
        meanings = Meanings()
        self.terms.add_completions(meanings, node.words[-1], 1.0)
        self._add(node.typed, meanings, 1, folder_expression=None)
        self.markers.append(marking.Words([], meanings.prefix))
        expression = inverted.phrase(list(map(unaccent, node.words)), prefix=True)
        mask = self.mask(self.index.inverted.anywhere(expression))
        if self._mode != "strict":
            mask |= folders.in_folders(self.matrix, self.index.inverted.folders(expression))
        return mask

    def fuzzy(self, node: Fuzzy) -> Array:
        meanings = self.terms.exact(node.word)
        near = spelling.near(self.index.vocabulary, unaccent(node.word), node.edits)
        meanings.related = {term: _NEAR_SPELLING for term, _, _ in near}
        forms = {form for _, _, form in self.index.vocabulary.forms(meanings.related)}
        self.markers.append(marking.Words(meanings.forms | forms))
        return self._add(node.typed, meanings, 1, folder_expression=None)

    def score_words(self, words: Iterable[str]) -> None:
        """For words whose matches are decided elsewhere."""
        if self._mode != "strict":
            for word, times in Counter(words).items():
                self.words[word] += times
                self.typed.append(word)
                self._add(word, self.terms.exact(word), times, folder_expression=None)

    def name_holds(self, typed: str) -> Array:
        part = " ".join(fold(typed).split())
        return self.index.inverted.name_holds(part) if len(part) >= 3 else np.zeros(0, np.intp)

    def _word(self, word: str, times: int, few: bool, unfinished: bool, literal: bool) -> Array:
        meanings, is_stop = self.terms.exact(word), self.terms.is_stop(word)
        self.words[word] += times
        if few and not is_stop:
            self.terms.add_related(meanings, word)
        if unfinished and len(word) > 1:
            self.terms.add_completions(meanings, word, _COMPLETION)
        if literal or not is_stop or meanings.exact or meanings.related:
            stop_in = () if literal or meanings.prefix else self.terms.stop_in(word)
            self.markers.append(marking.Words(meanings.forms | meanings.related_forms, meanings.prefix, stop_in))
        expression = None
        if self._mode != "strict" and not is_stop:
            forms = meanings.forms | {stems([word], ENGLISH)[0]}
            expression = inverted.any_of(inverted.phrase([form], form == meanings.prefix) for form in forms)
        return self._add(word, meanings, times, expression)

    def _add(self, label: str, meanings: Meanings, times: int, folder_expression: str | None) -> Array:
        text, labels = evidence.gather(self.matrix, meanings)
        if folder_expression and len(found := self.index.inverted.folders(folder_expression)):
            np.maximum(labels, folders.in_folders(self.matrix, found) * np.float32(_FOLDER), out=labels)
        gains = np.add(text, labels, out=text)
        mask: Array = gains > 0
        if self._mode == "bm25":
            gains = evidence.gather(
                self.matrix, Meanings(meanings.exact) if meanings.exact else meanings, plain=True
            ).text
        holding = int(np.count_nonzero(gains > 0 if self._mode == "bm25" else mask))
        # Where it is a stop word it was not counted, but it is surely there.
        holding += sum(self.matrix.languages[code] for code in self.terms.stop_in(label))
        gains *= times * evidence.idf(self.matrix, holding)
        self._credit(label, gains)
        return mask

    def _add_bonus(self, label: str, mask: Array, worth: float, holding: int | None = None) -> None:
        if self._mode == "best":
            holding = int(np.count_nonzero(mask)) if holding is None else holding
            self._credit(label, mask * np.float32(worth * evidence.idf(self.matrix, holding)))

    def _credit(self, label: str, gains: Array) -> None:
        self.scores += gains
        if self.shares is not None:
            self.shares[label] = self.shares.get(label, 0) + gains
