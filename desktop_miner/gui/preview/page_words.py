"""The words of a drawn page and where they stand, so that they can be selected."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from desktop_miner.engine.text import secrets
from desktop_miner.values.scans import Box, ScannedPage

_MOST_CHARACTERS = 50_000
_STEPS = 10_000
"""PDFium gives positions in whole pixels, of a page that is taken to be this wide and high."""
# A word; or one character of a script without spaces.
_WORD = re.compile(r"([\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+)\s*")


class PageWord(NamedTuple):
    text: str
    """With the white space that follows it."""
    masked: str
    box: Box


def of_scan(scan: ScannedPage) -> tuple[PageWord, ...]:
    return _words(scan.text, lambda start, end: _around(scan.boxes(start, end)))


def of_pdf(path: Path, number: int, password: str) -> tuple[PageWord, ...]:
    """`number` counts from 0. QtPdf would parse the page anew for each word."""
    import pypdfium2  # type: ignore[import-untyped]

    with open(path, "rb") as stream, pypdfium2.PdfDocument(stream, password=password or None) as document:
        page = document[number]
        letters, to_picture = page.get_textpage(), pypdfium2.PdfPosConv(page, (0, 0, _STEPS, _STEPS, 0)).to_bitmap
        count = min(letters.count_chars(), _MOST_CHARACTERS)
        text = "".join(chr(min(pypdfium2.raw.FPDFText_GetUnicode(letters, at), 0x10FFFF)) for at in range(count))

        def box(start: int, end: int) -> Box:
            edges = [letters.get_charbox(at, loose=True) for at in (start, end - 1)]
            corners = [to_picture(*corner) for edge in edges for corner in (edge[:2], edge[2:])]
            return _around(tuple((x / _STEPS, y / _STEPS, 0, 0) for x, y in corners))

        return _words(text, box)


def copied(words: tuple[PageWord, ...], reveal: bool) -> str:
    text = "".join(word.text if reveal else word.masked for word in words)
    # PDFium marks a hyphen at the end of a line with a control character, and gives an emoji as two halves.
    text = re.sub("[\x02\ufffe]", "-", text).replace("\r\n", "\n").replace("\0", "").strip()
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _words(text: str, box: Callable[[int, int], Box]) -> tuple[PageWord, ...]:
    masked = secrets.mask(text)
    return tuple(PageWord(m[0], masked[m.start() : m.end()], box(*m.span(1))) for m in _WORD.finditer(text))


def _around(boxes: tuple[Box, ...]) -> Box:
    left, top = (min((box[side] for box in boxes), default=0) for side in (0, 1))
    right, bottom = (max((box[side] + box[side + 2] for box in boxes), default=0) for side in (0, 1))
    return left, top, right - left, bottom - top
