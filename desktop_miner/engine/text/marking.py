"""Locates analysed words and phrases in the original text, for highlighting."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from os.path import commonprefix

from desktop_miner.engine.text.characters import PLUS_PLUS, SHARP, UNSPACED, beyond_ascii, fold, fold_character
from desktop_miner.engine.text.tokens import has_unspaced, is_unspaced
from desktop_miner.model import Span


class FoldedText:
    """A text's folded form, with a mapping back to the original offsets."""

    def __init__(self, text: str) -> None:
        self._original = text
        self.text = f" {fold(text)} "
        self.all_spaced = not has_unspaced(self.text)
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

    def find(self, folded: FoldedText) -> Iterator[Span]:
        text, plain = folded.text, folded.all_spaced
        for start, unspaced in self._starts:
            needle = " " + start if plain else start
            at = text.find(needle)
            while at >= 0:
                at += plain
                end = at + len(start) if unspaced else text.find(" ", at)
                if unspaced:
                    yield at, end
                elif plain or text[at - 1] == " " or is_unspaced(text[at - 1]):
                    if not plain:
                        end = next((place for place in range(at, end) if is_unspaced(text[place])), end)
                    word = text[at:end]
                    if word in self.forms or (self.prefix and word.startswith(self.prefix)):
                        yield at, end
                at = text.find(needle, at + 1)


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

    def find(self, folded: FoldedText) -> Iterator[Span]:
        text = folded.text
        at = text.find(self._first)
        return (match.span() for match in self._pattern.finditer(text, at)) if at >= 0 else iter(())


Marker = Words | Phrase


def in_language(markers: list[Marker], language: int) -> list[Marker]:
    return [marker for marker in markers if language not in marker.stop_in]
