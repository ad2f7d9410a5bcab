"""Turns the lines that an OCR engine found into an upright page of rows.

Points are complex numbers, x + yj with y downwards, so that a multiplication turns them.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from desktop_miner.values.scans import Cell, Row, ScannedPage, Word

# These three are in line heights.
_SAME_ROW = 0.5
_CELL_GAP = 1.0
_PROSE_WIDTH = 9

_LINE_TO_INK = 1.3
"""A line is this much higher than its letters."""
_PROSE_ROWS = 5
"""Fewer rows of long text side by side are an address block or a table, and stay rows."""


class FoundWord(NamedTuple):
    text: str
    centre: complex
    width: float


class Line(NamedTuple):
    """A stretch of text without a wide gap, in the picture's pixels."""

    words: list[FoundWord]
    direction: complex
    """Of length 1: where the right side of the letters is."""
    length: float
    height: float
    confidence: float
    """From 0 to 1."""


@dataclass
class _Piece:
    """A line on the upright page."""

    words: list[Word]
    left: float
    right: float
    middle: float
    height: float
    slope: float

    @property
    def is_prose(self) -> bool:
        return self.right - self.left >= _PROSE_WIDTH * self.height


def arrange(lines: Sequence[Line], picture: tuple[int, int]) -> ScannedPage:
    lines = [line for line in lines if line.words]
    if not lines:
        return ScannedPage(picture=picture)
    direction = main_direction([line.direction for line in lines], [line.length for line in lines])
    page = ScannedPage(picture=picture, angle=round(float(np.angle(direction, deg=True)), 2))
    shift = complex(*page.size) / 2 - complex(*picture) / 2 / direction
    pieces = [_upright(line, direction, shift) for line in lines]
    _flatten(pieces)
    return replace(page, rows=tuple(map(_cells, _in_reading_order(_rows(pieces)))))


def main_direction(directions: Sequence[complex], lengths: Sequence[float]) -> complex:
    """The direction of most of the text. Long lines tell it best."""
    each, weights = np.array(directions), np.square(lengths)
    sample = each[np.argsort(-weights)[:50]]
    agree = (each / sample[:, None]).real > 0.95
    total = (each * weights)[agree[(agree @ weights).argmax()]].sum()
    return complex(total / abs(total))


def lines_of_boxes(rows: list[list[tuple[Word, float]]]) -> list[Line]:
    """For an engine that gives rows of words, each with its confidence and a box along the picture's edges."""

    def centre(word: Word) -> complex:
        return complex(word.left + word.width / 2, word.top + word.height / 2)

    spans = [
        (centre(row[-1][0]) - centre(row[0][0])) * (-1 if _is_right_to_left(word for word, _ in row) else 1)
        for row in rows
    ]
    spans = [span for span in spans if span] or [1]
    direction = main_direction([span / abs(span) for span in spans], [abs(span) for span in spans])
    sideways = abs(direction.imag) > abs(direction.real)
    lines = []
    for row in rows:
        found = [FoundWord(word.text, centre(word), word.height if sideways else word.width) for word, _ in row]
        height = _LINE_TO_INK * max(1, *(word.width if sideways else word.height for word, _ in row))
        gaps = [abs(b.centre - a.centre) - (a.width + b.width) / 2 for a, b in pairwise(found)]
        starts = [0, *(at for at, gap in enumerate(gaps, 1) if gap > _CELL_GAP * height), len(row)]
        for start, end in pairwise(starts):
            confidence = float(np.mean([sure for _, sure in row[start:end]]))
            length = max(1, sum(word.width for word in found[start:end]))
            lines.append(Line(found[start:end], direction, length, height, confidence))
    return lines


def _upright(line: Line, direction: complex, shift: complex) -> _Piece:
    along = line.direction / direction
    sideways = abs(along.imag) > abs(along.real)
    words = []
    for text, centre, length in line.words:
        centre = centre / direction + shift
        width, height = (line.height, length) if sideways else (length, line.height)
        words.append(Word(text, *map(round, (centre.real - width / 2, centre.imag - height / 2, width, height))))
    left, right = min(word.left for word in words), max(word.left + word.width for word in words)
    middle = (words[0].top + words[0].height / 2 + words[-1].top + words[-1].height / 2) / 2
    return _Piece(words, left, right, middle, line.height, 0 if sideways else along.imag / along.real)


def _flatten(pieces: list[_Piece]) -> None:
    """On a photographed or curled page the slope changes from top to bottom. Each piece follows its neighbours'."""
    middles, slopes = np.array([piece.middle for piece in pieces]), np.array([piece.slope for piece in pieces])
    trust = np.array([(piece.right - piece.left) / piece.height for piece in pieces]) ** 3 + 1e-6
    centre = np.mean([piece.left + piece.right for piece in pieces]) / 2
    for piece in pieces:
        weights = trust / (1 + ((middles - piece.middle) / (6 * piece.height)) ** 2)
        piece.middle -= float(np.average(slopes, weights=weights) * ((piece.left + piece.right) / 2 - centre))


def _rows(pieces: list[_Piece]) -> list[list[_Piece]]:
    rows: list[list[_Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if rows and _fits(piece, rows[-1]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def _fits(piece: _Piece, row: list[_Piece]) -> bool:
    middle = sum(other.middle for other in row) / len(row)
    if piece.middle - middle > _SAME_ROW * min(piece.height, max(other.height for other in row)):
        return False
    return all(min(piece.right, other.right) - max(piece.left, other.left) < piece.height for other in row)


def _in_reading_order(rows: list[list[_Piece]]) -> list[list[_Piece]]:
    """Rows that run across columns of prose are cut at the gutter, so that sentences stay whole."""
    ordered: list[list[_Piece]] = []
    start = 0
    while start < len(rows):
        end, gutter = _columns_from(rows, start)
        if gutter is None:
            ordered.append(rows[start])
        else:
            pieces = [piece for row in rows[start:end] for piece in row]
            sides = [[piece for piece in pieces if (piece.left < gutter) == is_left] for is_left in (True, False)]
            for side in reversed(sides) if _is_right_to_left(_words(pieces)) else sides:
                ordered += _in_reading_order(_rows(side))
        start = end
    return ordered


def _columns_from(rows: list[list[_Piece]], start: int) -> tuple[int, float | None]:
    """Where the columns that begin with this row end, and their gutter; or the next row and None."""
    # The lines of two columns need not be level, so the first of each may be in different rows.
    near = [piece for row in rows[start : start + 4] for piece in row if piece.is_prose]
    for gutter in sorted(piece.left - piece.height / 2 for piece in near if any(p.right < piece.left for p in near)):
        end = start
        while end < len(rows) and not any(piece.left < gutter < piece.right - piece.height / 2 for piece in rows[end]):
            end += 1
        pieces = [piece for row in rows[start:end] for piece in row]
        sides = [[piece.is_prose for piece in pieces if (piece.left < gutter) == side] for side in (True, False)]
        if all(sum(side) >= max(_PROSE_ROWS, 0.6 * len(side)) for side in sides):
            return end, gutter
    return start + 1, None


def _cells(row: list[_Piece]) -> Row:
    cells: list[Cell] = []
    before = None
    for piece in sorted(row, key=lambda piece: piece.left + piece.right, reverse=_is_right_to_left(_words(row))):
        if before and max(piece.left - before.right, before.left - piece.right) < _CELL_GAP * piece.height:
            cells[-1] += tuple(piece.words)
        else:
            cells.append(tuple(piece.words))
        before = piece
    return tuple(cells)


def _words(pieces: list[_Piece]) -> list[Word]:
    return [word for piece in pieces for word in piece.words]


def _is_right_to_left(words: Iterable[Word]) -> bool:
    kinds = [unicodedata.bidirectional(word.text[0]) for word in words]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")
