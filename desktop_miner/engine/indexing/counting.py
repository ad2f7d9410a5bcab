"""Counts the words of many documents at once, with NumPy. A Python object for each word takes four times as long."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from desktop_miner.engine.store.records import LONGEST_WORD, Field, Labels, WordCounts, field_of, term_of
from desktop_miner.engine.text import languages
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.engine.text.tokens import BARRIER
from desktop_miner.engine.text.word_arrays import Array, WordArray, ranges


class _Entries(NamedTuple):
    """How often each word is in each slot. A slot numbers a document's field as a feature numbers a term's."""

    starts: Array
    """Where each word's entries start, and where the last one's end."""
    slots: Array
    counts: Array

    def of_words(self, wanted: Array) -> Array:
        """The entries that the words of this mask have in texts."""
        own = ranges(self.starts[:-1][wanted], np.diff(self.starts)[wanted])
        return own.compress(field_of(self.slots[own]) == Field.TEXT.value)


class WordCounter:
    """Builds the `WordCounts` of several documents."""

    def __init__(self) -> None:
        self._slots: list[bytes] = []
        self._languages: list[int | None] = []
        self._counted: dict[int, list[int]] = {}

    def add(
        self, text: bytes, labels: Labels, counted: Mapping[bytes, int] | None = None, language: int | None = None
    ) -> None:
        """`text` has words between spaces, and `counted` more of them. Without a `language`, it is detected."""
        if counted:
            self._counted[len(self._slots)] = list(counted.values())
            text = b" ".join([*counted, text])
        title, *people = labels.metadata
        # In the order of `Field`.
        self._slots += text, labels.name.spaced, title, b" ".join(people)
        self._languages.append(language)

    def finished(self) -> WordCounts:
        """Without stop words, and words that are too long for the vocabulary."""
        words, keys, entries = self._count()
        codes = self._detect(words, keys, entries)
        # Each language gets a list of the words that its documents have. A cell is a word in a language.
        present = sorted(set(codes))
        rows = np.searchsorted(present, codes).repeat(len(Field)) * len(keys)
        cells = rows.take(entries.slots) + np.arange(len(keys)).repeat(np.diff(entries.starts))
        used = np.zeros((len(present), len(keys)), bool)
        used.ravel()[cells] = True
        for row, code in zip(used, present, strict=True):
            row &= (words.sizes <= LONGEST_WORD) & ~_among(keys, _stop_hashes(code))
        kept = np.flatnonzero(used.take(cells))
        lists = dict(zip(present, map(np.flatnonzero, used), strict=True))
        return WordCounts(
            words={code: words.chosen(own).joined() for code, own in lists.items()},
            keys={code: keys[own] for code, own in lists.items()},
            places=(used.cumsum(dtype=np.uint32) - 1).take(cells.take(kept)),
            slots=entries.slots.take(kept),
            counts=entries.counts.take(kept),
            languages=codes,
        )

    def _count(self) -> tuple[WordArray, Array, _Entries]:
        """The distinct words, their hashes, and their counts."""
        tokens, bounds = WordArray.split_each(self._slots)
        slots = np.arange(len(self._slots), dtype=np.uint32).repeat(np.diff(bounds))
        hashes = tokens.hashes()
        order = _grouped(hashes)
        hashes, slots = hashes.take(order), slots.take(order)
        is_new_word = _differs(hashes)
        firsts = np.flatnonzero(is_new_word | _differs(slots))
        counts = np.diff(firsts, append=len(order)).astype(np.uint32)
        if self._counted:
            weights = np.ones(len(order), np.uint32)
            for slot, known in self._counted.items():
                weights[bounds[slot] : bounds[slot] + len(known)] = known
            counts = np.add.reduceat(weights[order], firsts, dtype=np.uint32)
        slots = slots.take(firsts)
        counts[field_of(slots) != Field.TEXT.value] = 1
        starts = np.flatnonzero(is_new_word.take(firsts))
        firsts = firsts[starts]
        return tokens.chosen(order[firsts]), hashes[firsts], _Entries(np.append(starts, len(slots)), slots, counts)

    def _detect(self, words: WordArray, keys: Array, entries: _Entries) -> list[int]:
        """Texts that are plainly English are known all at once. Only the others are looked at one by one."""
        size = len(self._languages)

        def totals(kind: Array) -> tuple[Array, Array]:
            """For each text, how many words of this kind it has, and how often."""
            own = entries.of_words(kind)
            documents = term_of(entries.slots[own])
            return np.bincount(documents, minlength=size), np.bincount(documents, entries.counts[own], size)

        def in_texts(kind: Array, wanted: Array) -> Array:
            own = entries.of_words(kind if wanted.any() else np.zeros_like(kind))
            return own[wanted[term_of(entries.slots[own])]]

        is_foreign, is_english = (_among(keys, known) for known in _telling_hashes())
        by_stop_words = languages.may_be_foreign(*totals(is_foreign), totals(is_english)[1])
        by_script = ~by_stop_words & (totals(words.first_bytes() >= languages.OTHER_SCRIPTS[0])[0] > 0)
        is_stop_word = is_foreign | is_english | _among(keys, _stop_hashes(LANGUAGES.index(ENGLISH)))
        own = np.concatenate([in_texts(is_stop_word, by_stop_words), in_texts(np.ones(len(keys), bool), by_script)])
        found = dict.fromkeys(range(size), ENGLISH)
        if len(own):
            own = own[entries.slots[own].argsort()]
            spelt = words.chosen(entries.starts.searchsorted(own, "right") - 1).joined().split()
            documents, counts = term_of(entries.slots[own]), entries.counts[own].tolist()
            for start, end in pairwise([*np.flatnonzero(_differs(documents)).tolist(), len(own)]):
                own_counts = dict(zip(spelt[start:end], counts[start:end], strict=True))
                found[int(documents[start])] = languages.detect(own_counts)
        return [LANGUAGES.index(found[at]) if given is None else given for at, given in enumerate(self._languages)]


def _grouped(hashes: Array) -> Array:
    """An order in which equal hashes follow each other, each run in its old order.

    Sorting the high bits and the place as one number is many times as fast as a stable argsort. If two words share
    these bits, their runs may be split. Such a word is then listed twice, and `vectors.from_counts` adds its counts up.
    """
    low = np.uint64((1 << len(hashes).bit_length()) - 1)
    both = hashes & ~low
    both |= np.arange(len(hashes), dtype=np.uint64)
    both.sort()
    both &= low
    return both.view(np.int64)


def _differs(values: Array) -> Array:
    """Whether each is the first of a run of equal values."""
    return np.concatenate([np.ones(min(1, len(values)), bool), values[1:] != values[:-1]])


def _among(keys: Array, known: Array) -> Array:
    """`np.isin` for a short, sorted `known`, and several times as fast."""
    found: Array = known.take(known.searchsorted(keys), mode="clip") == keys
    return found


def _sorted_hashes(words: Iterable[bytes]) -> Array:
    return np.sort(WordArray.split(b" ".join(words)).hashes())


@cache
def _telling_hashes() -> list[Array]:
    return list(map(_sorted_hashes, languages.telling_words()))


@cache
def _stop_hashes(code: int) -> Array:
    return _sorted_hashes(word.encode() for word in (*languages.stop_words(LANGUAGES[code]), BARRIER))
