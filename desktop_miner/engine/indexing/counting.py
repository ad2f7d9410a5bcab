"""Counts the words of many documents at once, with NumPy. A Python object for each word takes four times as long."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from desktop_miner.engine.store.records import Field, Labels, WordCounts, field_of, term_of
from desktop_miner.engine.text import languages
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.engine.text.word_arrays import Array, WordArray


class _Entries(NamedTuple):
    """How often each word is in each slot. A slot numbers a document's field as a feature numbers a term's."""

    words: Array
    slots: Array
    counts: Array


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
        words, keys, entries = self._count()
        codes = self._detect(words, keys, entries)
        # Each language gets a list of the words that its documents have.
        present, numbers = np.unique(np.array(codes, np.intp), return_inverse=True)
        pairs = (numbers * len(keys))[term_of(entries.slots)] + entries.words
        used = np.zeros((len(present), len(keys)), bool)
        used.ravel()[pairs] = True
        lists = dict(zip(present.tolist(), map(np.flatnonzero, used), strict=True))
        return WordCounts(
            words={code: words.chosen(own).joined() for code, own in lists.items()},
            keys={code: keys[own] for code, own in lists.items()},
            places=used.cumsum(dtype=np.uint32)[pairs] - 1,
            slots=entries.slots,
            counts=entries.counts,
            languages=codes,
        )

    def _count(self) -> tuple[WordArray, Array, _Entries]:
        """The distinct words, their hashes, and their counts."""
        tokens = WordArray.split(b" ".join(self._slots))
        bounds = tokens.starts.searchsorted(np.cumsum([0, *(len(slot) + 1 for slot in self._slots)]))
        slots = np.arange(len(self._slots), dtype=np.uint32).repeat(np.diff(bounds))
        hashes = tokens.hashes()
        order = _grouped(hashes)
        hashes, slots = hashes[order], slots[order]
        is_new_word = _differs(hashes)
        firsts = np.flatnonzero(is_new_word | _differs(slots))
        counts = np.diff(firsts, append=len(order)).astype(np.uint32)
        if self._counted:
            weights = np.ones(len(order), np.uint32)
            for slot, known in self._counted.items():
                weights[bounds[slot] : bounds[slot] + len(known)] = known
            counts = np.add.reduceat(weights[order], firsts, dtype=np.uint32)
        slots = slots[firsts]
        counts[field_of(slots) != Field.TEXT] = 1
        entries = _Entries(is_new_word[firsts].cumsum() - 1, slots, counts)
        return tokens.chosen(order[is_new_word]), hashes[is_new_word], entries

    def _detect(self, words: WordArray, keys: Array, entries: _Entries) -> list[int]:
        """Texts that are plainly English are known all at once. Only the others are looked at one by one."""
        in_text, documents, size = field_of(entries.slots) == Field.TEXT, term_of(entries.slots), len(self._languages)

        def totals(kind: Array) -> tuple[Array, Array]:
            """For each text, how many words of this kind it has, and how often."""
            own = np.flatnonzero(kind[entries.words] & in_text)
            return np.bincount(documents[own], minlength=size), np.bincount(documents[own], entries.counts[own], size)

        foreign, english = (totals(np.isin(keys, known)) for known in _telling_hashes())
        other_script = totals(words.first_bytes() >= languages.OTHER_SCRIPTS[0])[0]
        is_open = languages.may_be_foreign(*foreign, english[1]) | (other_script > 0)
        found = dict.fromkeys(range(size), ENGLISH)
        if is_open.any():
            own = np.flatnonzero(is_open[documents] & in_text)
            own = own[documents[own].argsort()]
            spelt = words.joined().split()
            for one in np.split(own, np.flatnonzero(_differs(documents[own]))[1:]):
                own_words = map(spelt.__getitem__, entries.words[one].tolist())
                counts = dict(zip(own_words, entries.counts[one].tolist(), strict=True))
                found[int(documents[one[0]])] = languages.detect(counts)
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


@cache
def _telling_hashes() -> list[Array]:
    def hashes(words: Iterable[bytes]) -> Array:
        return WordArray.split(b" ".join(words)).hashes()

    return list(map(hashes, languages.telling_words()))
