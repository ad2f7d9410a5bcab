"""Postal addresses, found by their shape: a postcode with its town, and the street and name above it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from desktop_miner.engine.text.characters import fold

Span = tuple[int, int]

_CAPITAL = "[A-ZÀ-ÞĀ-ſΑ-ΩА-Я]"
_POSTCODE = re.compile(
    r"\d(?:"
    # Before the town, as in most of Europe. The digits start a line or follow a separator.
    r"(?:(?<![^\n\t]\d)|(?<=[,·•|–-] \d)|(?<=[A-Z]-\d))"
    rf"(?:\d{{3,5}}|\d{{3}}-\d{{3}}|\d-\d{{3}}|\d{{4}}-\d{{3}}|\d\d \d\d)(?= {{1,2}}{_CAPITAL}[^\W\d])"
    # Britain and Canada.
    r"|(?<=[A-Z]\d)[A-Z\d]? \d(?:[A-Z]{2}|[A-Z]\d)\b"
    # After a state or a town, at the end of a line.
    r"|(?:(?<=[^\W\d] \d)\d{4,5}|(?<=[A-Z]{2} \d)\d{3})(?:-\d{4})?(?=[ \r]*(?:[\n\t,·•|]|\Z)))"
)
# A comma separates, but not a house number from its street: "14, rue Haute", "Calle Mayor, 14".
_SEPARATOR = re.compile(
    r"\s*[\n\t·•|]\s*| [–-] | {3,}|,(?<!\n\d,)(?<!\n\d\d,)(?<!\n\d{3},) +(?!\d{1,3}\w?\b(?! [^\W\d]|[ -]\d))"
)
_WORDS = r"[^\W\d][^\d:=€£$%]{2,40}?"
_STREET = re.compile(
    rf"\d{{1,5}}[a-zA-Z]?(?:[/-]\d{{1,3}})?,? (?:\d+(?:st|nd|rd|th) )?{_WORDS}(?: #?\d{{1,3}}\w?)?"
    rf"|{_WORDS} \d{{1,3}} ?[a-zA-Z]?(?:[/,-] ?\d{{1,3}}\W{{0,2}}\w{{0,4}})?"
)
_REACH = 160
_MOST_LINES = 4
_MOST_WORDS = 7


class Address(NamedTuple):
    key: str
    """Equal for the spellings of one address: its postcode, the start of its street's longest word, and its number."""
    lines: list[Span]
    """From the street to the postcode's line. A part between commas counts as a line."""
    above: Span | None
    """The line before the street, which names the addressee."""
    below: Span | None
    """The line after the postcode, which may be the town or the country."""


def addresses(text: str) -> Iterator[Address]:
    done = 0
    for code in _POSTCODE.finditer(text):
        if code.start() < done:
            continue
        start = max(done, code.start() - _REACH)
        lines = _lines(text, start, min(code.end() + _REACH // 2, len(text)))
        last = next((at for at, (_, end) in enumerate(lines) if end >= code.end()), None)
        if last is None or not _is_short(text[slice(*lines[last])]):
            continue
        for first in range(last - 1, max(last - _MOST_LINES, -1), -1):
            line = text[slice(*lines[first])]
            if not _is_short(line):
                break
            if _STREET.fullmatch(line):
                words = fold(line).split()
                number = next((word for word in words if word[0].isdigit()), "")
                key = f"{code[0].replace(' ', '')} {max(words, key=len)[:4]} {number}"
                below = lines[last + 1] if last + 1 < len(lines) else None
                yield Address(key, lines[first : last + 1], lines[first - 1] if first else None, below)
                done = lines[last][1]
                break
        else:
            # A house with a name and no number. Only a postcode with letters is proof enough without a street.
            if last and not code[0][-3:].isdigit():
                has_house = text[lines[last - 1][1]] == "," and len(text[slice(*lines[last - 1])].split()) <= 3
                yield Address(code[0].replace(" ", ""), lines[last - has_house : last + 1], None, None)
                done = lines[last][1]


def _lines(text: str, start: int, end: int) -> list[Span]:
    found = []
    for separator in _SEPARATOR.finditer(text, start, end):
        found.append((start, separator.start()))
        start = separator.end()
    found.append((start, start + len(text[start:end].rstrip())))
    return [(first, last) for first, last in found if first < last]


def _is_short(line: str) -> bool:
    return len(line.split()) <= _MOST_WORDS and ":" not in line
