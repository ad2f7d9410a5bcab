"""Paragraphs and sentences of text as it is stored: wrapped at some width, or a paragraph to a line."""

import re
from collections.abc import Iterator

import sentencex

from desktop_miner.engine.text.characters import LINE_HYPHEN, UNSPACED
from desktop_miner.engine.text.languages import ENGLISH
from desktop_miner.engine.text.letters import GREETING

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*|\f")
_ITEM = re.compile(r"(?:[-*•–▪◦●]|\(?\d{1,2}[.)]|\(?[a-z]\)|\[\d+\]|#+)\s")
_UNFINISHED = re.compile(
    r"(?:[,(&、，-]|\b(?:the|an?|of|and|or|to|in|for|by|with|at|on|from|that|Dr\.|Mrs?\.|Prof\.))$"
)
_GREETING = re.compile(GREETING + ".{0,40},")
_UNSPACED_BREAK = re.compile(f"(?<=[{UNSPACED}、。，])\n(?=[{UNSPACED}])")
_WIDEST_WRAP = 160
_NARROWEST_WRAP = 30
_CHUNK = 20_000


def paragraphs(text: str) -> list[str]:
    """Each on one line, with single spaces. Headings, list items and table rows are paragraphs of their own."""
    text = text.replace(LINE_HYPHEN, "").replace("\u00ad", "")
    return [paragraph for block in _BLANK_LINE.split(text) for paragraph in _unwrapped(block)]


def sentences(text: str, language: str = ENGLISH) -> list[str]:
    """Each on one line. None runs from one paragraph into the next."""
    return [sentence for paragraph in paragraphs(text) for sentence in split(paragraph, language)]


def split(paragraph: str, language: str = ENGLISH) -> list[str]:
    """The sentences of one of `paragraphs`."""
    found: list[str] = []
    rest = ""
    # The segmenter's time grows faster than its input, so a very long paragraph is fed in chunks.
    for start in range(0, len(paragraph), _CHUNK):
        *whole, rest = sentencex.segment(language, rest + paragraph[start : start + _CHUNK]) or [""]
        found += whole
        if len(rest) > _CHUNK:
            found, rest = [*found, rest], ""
    return [stripped for sentence in (*found, rest) if (stripped := sentence.strip())]


def _unwrapped(block: str) -> Iterator[str]:
    lines = [line for line in map(str.strip, block.splitlines()) if line]
    widths = sorted(map(len, lines))
    width = widths[len(widths) * 4 // 5] if lines else 0
    pending: list[str] = []
    for line in lines:
        if pending and not _continues(pending[-1], line, width):
            yield _joined(pending)
            pending = []
        pending.append(line)
    if pending:
        yield _joined(pending)


def _continues(line: str, following: str, width: int) -> bool:
    if _ITEM.match(following) or ("\t" in line and "\t" in following):
        return False
    if _GREETING.fullmatch(line):
        return False
    if following[0].islower() or _UNFINISHED.search(line[-8:]):
        return True
    # A line that was wrapped had no room for the next word.
    room = width - len(line) - len(following.split(None, 1)[0])
    return _NARROWEST_WRAP <= width <= _WIDEST_WRAP and len(line) <= _WIDEST_WRAP and room < width * 0.2


def _joined(lines: list[str]) -> str:
    text = "\n".join(lines)
    return " ".join((text if text.isascii() else _UNSPACED_BREAK.sub("", text)).split())
