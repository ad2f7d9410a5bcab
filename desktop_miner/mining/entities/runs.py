"""Runs of capitalised words, which may be names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from desktop_miner.mining.entities.gazetteer import ORGANISATIONS

PARTICLES = ("van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "du", "bin", "al")
LINKS = ("of", "for", "and", "the", "&", "für")

_CAPITAL = "[A-ZÀ-ÖØ-ÞĆČĐİŁŐŘŚŞŠŹŻŽ]"
_SHORTENED = "Mrs?|Ms|Mx|Dr|DR|Prof|PROF|Rev|Sen|Rep|Gov|Gen|Col|Capt|Lt|Sgt|St|Mt|Dept|Univ|Mme|Sra|Dott|Dhr"
_WORD = (
    rf"(?:(?:{_SHORTENED})\.|{_CAPITAL}\.(?:-?{_CAPITAL}\.)*+"
    rf"|{_CAPITAL}[^\W\d_]*+(?:[&-]{_CAPITAL}[^\W\d_]*+|['’]{_CAPITAL}[^\W\d_]++)*+(?![\w@]|-[a-z]))"
)
_SPACE = r"(?: {1,2}| ?\n)"
_RUN = re.compile(
    rf"(?={_CAPITAL})(?<![\w@.\\-]){_WORD}"
    rf"(?:(?:{_SPACE}(?:{'|'.join(PARTICLES + LINKS)})){{0,2}}{_SPACE}{_WORD}){{0,11}}"
    r"(?:,? (?:Inc|Ltd|LLC|plc)\b)?"
)
_TOKEN = re.compile(r"[^\s,]+")
_WRAPPED_WIDTHS = range(55, 160)


class Word(NamedTuple):
    start: int
    end: int
    text: str
    """Without a closing full stop. In a run of capitals alone, as a name is usually written."""
    dotted: bool


def runs(text: str) -> Iterator[list[Word]]:
    """A run goes on over a line's end only in wrapped prose."""
    for run in _RUN.finditer(text):
        words: list[Word] = []
        shouted = run[0].isupper() and " " in run[0]
        for token in _TOKEN.finditer(text, *run.span()):
            if words and "\n" in text[words[-1].end : token.start()] and not wraps(text, words[-1].end):
                yield words
                words = []
            word = token[0].removesuffix(".")
            if shouted and len(word) > 1 and "." not in word and word not in ORGANISATIONS:
                word = word.lower() if word.lower() in LINKS else word.title()
            words.append(Word(*token.span(), word, token[0][-1] == "."))
        yield words


def joined(words: list[Word]) -> str:
    return " ".join([word.text for word in words])


def wraps(text: str, end: int) -> bool:
    """Whether the line that ends here is prose that goes on in the next."""
    line = text[max(0, end - 200) : end].rpartition("\n")[2].strip()
    return len(line) in _WRAPPED_WIDTHS and sum(map(str.islower, line.split())) > 3
