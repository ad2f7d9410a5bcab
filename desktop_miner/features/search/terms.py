"""Query expansion: the terms that stand for a word in each of the library's languages."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.vocabulary import Vocabulary
from desktop_miner.engine.text.characters import spell_out_umlauts, unaccent
from desktop_miner.engine.text.languages import COMPOUNDING, ENGLISH, LANGUAGES, stem, stop_words
from desktop_miner.engine.text.tokens import is_unspaced

# Weights of related terms, where an exact one has 1.
_OTHER_SPELLING = 0.6
_COMPOUND = 0.3
_SHORTEST_PART = 4


@dataclass
class Expansion:
    """What to look for, for one word."""

    exact: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    """Terms, each with the languages in which it is this word: `server` is `serv` in German, but not in English."""
    related: dict[int, float] = field(default_factory=dict)
    """Other spellings, compounds and completions, each with its weight."""
    forms: set[str] = field(default_factory=set)
    """The folded words of the exact terms."""
    related_forms: set[str] = field(default_factory=set)
    prefix: str = ""


class TermLookup:
    def __init__(self, vocabulary: Vocabulary, matrix: Matrix) -> None:
        self._vocabulary = vocabulary
        self._documents = matrix.languages
        self.languages = list(matrix.languages)
        self._compounding = COMPOUNDING.intersection(map(LANGUAGES.__getitem__, self.languages))
        self._stop_words = matrix.derived(
            "stop words", lambda: [(code, stop_words(LANGUAGES[code])) for code in self.languages]
        )
        self._stop_in: dict[str, list[int]] = {}

    def stop_in(self, word: str) -> list[int]:
        """The library's languages in which this is a stop word."""
        if word not in self._stop_in:
            self._stop_in[word] = [code for code, listed in self._stop_words if word in listed]
        return self._stop_in[word]

    def all_stop_words(self) -> set[str]:
        """Those of the library's languages, folded."""
        return {unaccent(word) for _, listed in self._stop_words for word in listed}

    def is_stop(self, word: str) -> bool:
        """Whether it is a stop word in most of the library. One French letter must not make `car` one."""
        codes = self.stop_in(word)
        return bool(codes) and 2 * sum(map(self._documents.__getitem__, codes)) > sum(self._documents.values())

    def exact(self, word: str) -> Expansion:
        folded, found, stop = unaccent(word), Expansion(), self.stop_in(word)
        stemmed = {code: stem(word, LANGUAGES[code]) for code in self.languages if code not in stop}
        ids = self._vocabulary.term_ids(set(stemmed.values()))
        for code, own in stemmed.items():
            if own in ids:
                found.exact[ids[own]].add(code)
        # Stemmers need the accents that the user may have left out.
        for term, code, _ in self._vocabulary.look_up(folded):
            found.exact[term].add(code)
        found.forms = {folded} | {
            form for term, code, form in self._vocabulary.forms(found.exact) if code in found.exact[term]
        }
        if len(word) == 1 and is_unspaced(word):
            self.add_completions(found, word, 1.0)
        return found

    def add_related(self, found: Expansion, word: str) -> None:
        """`Mueller` for `Müller` and back, and compounds that hold the word."""
        related = dict.fromkeys(self._compounds(word), _COMPOUND)
        if (spelt_out := spell_out_umlauts(word)) != word:
            related |= dict.fromkeys(self.exact(spelt_out).exact, _OTHER_SPELLING)
        if (short := re.sub("(?<=[aou])e|(?<=a)a", "", word)) != word:
            for candidate in {
                short,
                *(word[: at.start()] + word[at.end() :] for at in re.finditer("(?<=[aou])e", word)),
            }:
                for _, _, spelling in self._vocabulary.look_up(unaccent(candidate)):
                    if unaccent(spell_out_umlauts(spelling)) == unaccent(word):
                        related |= dict.fromkeys(self.exact(spelling).exact, _OTHER_SPELLING)
        if related:
            found.related = related | found.related
            found.related_forms |= {form for _, _, form in self._vocabulary.forms(related)}

    def add_completions(self, found: Expansion, prefix: str, weight: float) -> None:
        found.prefix = unaccent(prefix)
        found.related |= dict.fromkeys(self._vocabulary.terms_starting_with(found.prefix).tolist(), weight)

    def _compounds(self, word: str) -> list[int]:
        parts = {own for language in self._compounding if len(own := stem(word, language)) >= _SHORTEST_PART}
        if not parts and len(word) >= 2 * _SHORTEST_PART - 2:
            parts = {max(stem(word, ENGLISH), unaccent(word)[:-2], key=len)}
        return self._vocabulary.compounds_of(parts) if parts and word.isalpha() else []
