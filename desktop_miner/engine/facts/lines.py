"""A paper as lines of folded words, and the lookup of labels in them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from desktop_miner.engine.text.characters import fold

_LONGEST_LINE = 400
# Typographic spaces and hyphens, and the invisible marks that Windows and web pages put into dates and numbers.
_PLAIN_CHARACTERS = {
    **dict.fromkeys("\xa0\u2009\u202f", " "),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u200b\u200e\u200f", ""),
    "：": ":",
}
_CELL_GAP = re.compile(r"\s*\t\s*| {2,}")


def words_of(text: str) -> list[str]:
    return fold(text).split()


def listed(text: str) -> list[str]:
    """The phrases of a list that is written with commas."""
    return [phrase for part in text.split(",") if (phrase := " ".join(part.split()))]


class Line(NamedTuple):
    text: str
    words: list[str]

    @property
    def cells(self) -> list[str]:
        return _CELL_GAP.split(self.text)

    @property
    def is_prose(self) -> bool:
        """Whether it reads as a sentence, not as a heading or a row of a form."""
        return len(self.words) > 6 and sum(word.islower() for word in self.text.split()) > 5


def lines_of(text: str) -> list[Line]:
    for odd, plain in _PLAIN_CHARACTERS.items():
        text = text.replace(odd, plain)
    stripped = (line.strip(" \t*#_>|=")[:_LONGEST_LINE] for line in text.splitlines())
    return [Line(line, words) for line in stripped if line and (words := words_of(line))]


class Label(NamedTuple):
    start: int
    end: int
    """It is `words[start:end]`."""
    meaning: str


class Labels:
    """Finds known phrases among folded words. It is built from lists of phrases, each under its meaning."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        self._meanings: dict[str, str] = {}
        self._longest: dict[str, int] = {}
        for meaning, text in phrases.items():
            for phrase in listed(text):
                words = phrase.split()
                # Joined as well, because OCR drops spaces, and Dutch and German compounds are written both ways.
                for form in (words, ["".join(words)]) if len(phrase) > 6 else (words,):
                    self._meanings.setdefault(" ".join(form), meaning)
                    self._longest[form[0]] = max(len(form), self._longest.get(form[0], 0))

    def find(self, words: Sequence[str]) -> list[Label]:
        """In order, each as long as possible, and never overlapping."""
        found: list[Label] = []
        if self._longest.keys().isdisjoint(words):
            return found
        done = 0
        for start, word in enumerate(words):
            if start >= done and word in self._longest:
                for end in range(min(len(words), start + self._longest[word]), start, -1):
                    if meaning := self._meanings.get(" ".join(words[start:end])):
                        found.append(Label(start, end, meaning))
                        done = end
                        break
        return found

    def may_start(self, word: str) -> bool:
        return word in self._longest

    def meanings(self, words: Sequence[str]) -> list[str]:
        return [label.meaning for label in self.find(words)]
