"""Which words and phrases of a library can name a subject."""

from collections.abc import Iterable
from functools import cache
from string import digits

import numpy as np

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.subjects.everyday import folded_words, subject_list
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.dates import MONTHS
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES, stop_words
from desktop_miner.engine.text.tagging import lexicon
from desktop_miner.engine.text.tokens import is_unspaced

_MOST_TAG_TERMS = 20


class LabelWords:
    """Rules out the words of forms and of grammar, stray letters, and the user's own name and address."""

    def __init__(self, index: Index) -> None:
        spoken = (LANGUAGES[code] for code in index.snapshots.matrix().languages_with_text())
        self._recurring = recurring.known(index)
        self._own = set(self._recurring.own_words)
        # English nouns stay: "war" and "car" are also function words of other languages.
        stops = {word for language in spoken if language != ENGLISH for word in map(unaccent, stop_words(language))}
        self._empty = vague_words() | stop_words(ENGLISH) | {word for word in stops if not _is_english_noun(word)}

    def allows(self, phrase: str) -> bool:
        folded = folded_words(phrase)
        if is_unspaced(phrase):
            return True
        if not folded or self._own.intersection(folded) or self._recurring.is_own(phrase):
            return False
        if len(folded) > 1:
            whole = all(end not in self._empty or _is_english_noun(end) for end in (folded[0], folded[-1]))
            return whole and any(len(word) > 2 and word not in self._empty for word in folded)
        word = folded[0]
        if word.rstrip(digits) in self._empty or len(word) < 3:
            return False
        return len(word) > 3 or phrase.isupper() or _is_english_noun(word)

    def among(self, phrases: Iterable[str]) -> list[str]:
        return list(filter(self.allows, phrases))


def are_photos(index: Index, documents: Array) -> Array:
    """A mask of the pictures without print, whose words name little more than a camera and a place."""
    matrix = index.snapshots.matrix()
    is_short = matrix["length"][documents] <= _MOST_TAG_TERMS
    return np.asarray(is_short & (matrix["kind"][documents] == KINDS.index("picture")))


@cache
def vague_words() -> frozenset[str]:
    # "May" and the short forms, such as "mar", are left to the other rules.
    return subject_list().vague | {word for word in folded_words(" ".join(MONTHS)) if len(word) > 3}


def _is_english_noun(word: str) -> bool:
    return lexicon().get(word, "").startswith("NN")
