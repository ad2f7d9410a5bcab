"""Query expansion: the terms that stand for a word in each of the library's languages, and its other spellings."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from desktop_miner.engine.store import inverted
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.vocabulary import Vocabulary
from desktop_miner.engine.text.characters import spell_out_umlauts, unaccent
from desktop_miner.engine.text.languages import COMPOUNDING, ENGLISH, LANGUAGES, stems, stop_words
from desktop_miner.engine.text.numbers import digit_groups
from desktop_miner.engine.text.tokens import is_unspaced

# Weights of related terms, where an exact one has 1.
_OTHER_SPELLING = 0.6
_COMPOUND = 0.3
_SHORTEST_PART = 4
# Words that the library has as one are only tried apart where people often write a hyphen or an apostrophe.
_HYPHENATED = re.compile(r"(e|wi|co|non|x)([a-z]{2,})|([a-z]{3,})(up|out)")
_LONGEST_TO_SPLIT = 40
_MOST_PROBES = 30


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
        self._compounding = {LANGUAGES[code] for code in self.languages} & COMPOUNDING
        self._stop_words = [(code, stop_words(LANGUAGES[code])) for code in self.languages]

    def stop_in(self, word: str) -> list[int]:
        """The library's languages in which this is a stop word."""
        return [code for code, listed in self._stop_words if word in listed]

    def is_stop(self, word: str) -> bool:
        """Whether it is a stop word in most of the library. One French letter must not make `car` one."""
        return 2 * sum(self._documents[code] for code in self.stop_in(word)) > sum(self._documents.values())

    def exact(self, word: str) -> Expansion:
        folded, found, stop = unaccent(word), Expansion(), self.stop_in(word)
        stemmed = {code: stems([word], LANGUAGES[code])[0] for code in self.languages if code not in stop}
        ids = self._vocabulary.term_ids(set(stemmed.values()))
        for code, stem in stemmed.items():
            if stem in ids:
                found.exact[ids[stem]].add(code)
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
        parts = {
            stem for language in self._compounding for stem in stems([word], language) if len(stem) >= _SHORTEST_PART
        }
        if not parts and len(word) >= 2 * _SHORTEST_PART - 2:
            parts = {max(stems([word], ENGLISH)[0], unaccent(word)[:-2], key=len)}
        return self._vocabulary.compounds_of(parts) if parts and word.isalpha() else []


def other_spacings(index: Index, words: list[str], known: bool) -> list[list[str]]:
    """The same letters split elsewhere: `email` and `e-mail`, `1234.56` and `1,234.56`, an IBAN in fours.

    Each is a phrase of folded words. `known`: some document has `words` as they are.
    """
    whole = "".join(words)
    found = []
    if len(words) > 1:
        found += [[whole], ["".join(words[:-1]), words[-1]]]
    for place, word in enumerate(words[:4]):
        apart = [re.findall(r"\d+|\D+", word)]
        if word.isdigit():
            apart.append(digit_groups(word))
        elif parts := _HYPHENATED.fullmatch(word):
            apart.append([part for part in parts.groups() if part])
        found += [[*words[:place], *pieces, *words[place + 1 :]] for pieces in apart]
    if not known and 4 <= len(whole) <= _LONGEST_TO_SPLIT and (pieces := _split_as_written(index, whole)):
        found.append(pieces)
    return [list(row) for row in dict.fromkeys(map(tuple, found)) if list(row) != words]


def _split_as_written(index: Index, whole: str) -> list[str] | None:
    """Cuts `whole` into words that stand in a row in some document, trying long pieces first."""
    substrings = {whole[start:end] for start in range(len(whole)) for end in range(start + 1, len(whole) + 1)}
    # Stop words are not in the vocabulary, but the halves of `don't` are such.
    pieces = {word for _, _, word in index.vocabulary.among(substrings)} | substrings & {"don", "t", "s", "up", "out"}
    reach_the_end = {len(whole)}
    for start in reversed(range(len(whole))):
        if any(whole[start:end] in pieces for end in reach_the_end):
            reach_the_end.add(start)
    waiting: list[list[str]] = [[]]
    for _ in range(_MOST_PROBES):
        if not waiting:
            break
        row = waiting.pop()
        done = sum(map(len, row))
        if len(row) > 1 and not index.inverted.holds(inverted.phrase(row)):
            continue
        if done == len(whole):
            return row
        # A word is not a row of single letters, though a number may be one of digits.
        ends = (
            end for end in sorted(reach_the_end) if end > done + (0 < done < len(whole) - 1 and whole[done].isalpha())
        )
        waiting += [[*row, whole[done:end]] for end in ends if whole[done:end] in pieces]
    return None
