"""Locates analysed words and phrases in the original text, for highlighting."""

import re
import sys
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from os.path import commonprefix

from desktop_miner.engine.text.characters import PLUS_PLUS, SHARP, UNSPACED, beyond_ascii, fold, fold_character
from desktop_miner.engine.text.tokens import has_unspaced, is_unspaced
from desktop_miner.model import Span


class FoldedText:
    """A text's folded form, with a mapping back to the original offsets."""

    def __init__(self, text: str) -> None:
        self._original = text
        self.text = f" {fold(text)} "
        self.is_ascii = text.isascii() and self.text.isascii()
        """Then each character has its place in the original, plus one."""
        self.all_spaced = self.is_ascii or not has_unspaced(self.text)
        self._shifts: tuple[list[int], list[int]] | None = None

    def original(self, start: int, end: int) -> Span:
        # One character and a space stand for `++`.
        start, end = start - 1, end - (self.text[end - 1] != PLUS_PLUS)
        if self._original.isascii():
            return start, end
        if self._shifts is None:
            self._shifts = self._find_shifts()
        places, shifts = self._shifts
        return start + shifts[bisect_right(places, start)], end + shifts[bisect_right(places, end)]

    def _find_shifts(self) -> tuple[list[int], list[int]]:
        """Where, in the folded text, each character that changed its length ends; and the offset from there on."""
        places, shifts = [], [0]
        resized = {one: size for one in set(beyond_ascii(self._original)) if (size := len(fold_character(one))) != 1}
        for end, size in sorted((end, size) for one, size in resized.items() for end in _ends(self._original, one)):
            shifts.append(shifts[-1] + 1 - size)
            places.append(end - shifts[-1])
        return places, shifts


def _ends(text: str, character: str) -> Iterator[int]:
    end = 0
    while end := text.find(character, end) + 1:
        yield end


class Words:
    """Finds the folded `forms` and words that start with `prefix`. `stop_in`: languages where it is a stop word."""

    def __init__(self, forms: Iterable[str], prefix: str = "", stop_in: Collection[int] = ()) -> None:
        self.forms = frozenset(forms)
        self.prefix, self.stop_in = prefix, stop_in
        groups: dict[str, list[str]] = {}
        for form in self.forms | ({prefix} if prefix else set()):
            groups.setdefault(form[:2], []).append(form)
        # A word's forms share their start, so one pass of str.find serves them all.
        self._starts = [(commonprefix(group), is_unspaced(group[0])) for group in groups.values()]
        self._needles = [" " + start for start, unspaced in self._starts if not unspaced]

    def find(self, folded: FoldedText, most: int = sys.maxsize) -> list[Span]:
        """At most so many places in the original text."""
        if not folded.all_spaced:
            return [folded.original(*span) for span in islice(self._among_unspaced(folded.text), most)]
        found: list[Span] = []
        text = folded.text
        for needle in self._needles:
            end = 0
            while (at := text.find(needle, end)) >= 0 and len(found) < most:
                end = text.find(" ", at + 1)
                if (word := text[at + 1 : end]) in self.forms or (self.prefix and word.startswith(self.prefix)):
                    found.append((at, end - 1) if folded.is_ascii else folded.original(at + 1, end))
        return found

    def _among_unspaced(self, text: str) -> Iterator[Span]:
        """In a text with Chinese or the like, a word also ends where such a script starts."""
        for start, unspaced in self._starts:
            at = -1
            while (at := text.find(start, at + 1)) >= 0:
                if unspaced:
                    yield at, at + len(start)
                elif text[at - 1] == " " or is_unspaced(text[at - 1]):
                    end = text.find(" ", at)
                    end = next((place for place in range(at, end) if is_unspaced(text[place])), end)
                    if (word := text[at:end]) in self.forms or (self.prefix and word.startswith(self.prefix)):
                        yield at, end


class Phrase:
    """Finds folded words in a row."""

    prefix = ""
    stop_in = ()

    def __init__(self, tokens: list[str]) -> None:
        self.forms = frozenset(tokens)
        letters = [
            token[0]
            if is_unspaced(token) and after[:1] == token[1:]
            else " *".join(token)
            if is_unspaced(token)
            else token
            for token, after in zip(tokens, [*tokens[1:], " "], strict=True)
        ]
        edge = f"[^ {UNSPACED}]" if not "".join(tokens).isascii() else f"[a-z0-9{PLUS_PLUS}{SHARP}]"
        before = "" if is_unspaced(tokens[0]) else f"(?<!{edge})"
        after = "" if is_unspaced(tokens[-1]) else f"(?!{edge})"
        # No space at all is needed between words: a hyphen at a line's end leaves none.
        self._pattern = re.compile(before + " *".join(letters) + after)
        self._first = tokens[0][0] if is_unspaced(tokens[0]) else tokens[0]

    def find(self, folded: FoldedText, most: int = sys.maxsize) -> list[Span]:
        """At most so many places in the original text."""
        if (at := folded.text.find(self._first)) < 0:
            return []
        return [folded.original(*match.span()) for match in islice(self._pattern.finditer(folded.text, at), most)]


Marker = Words | Phrase


def in_language(markers: list[Marker], language: int) -> list[Marker]:
    return [marker for marker in markers if language not in marker.stop_in]
