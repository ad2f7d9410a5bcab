"""Puts a PDF page's lines in reading order: prose column by column, and the rows of a bill as rows.

pdfium gives text in the order in which the page draws it. That is kept unless it shows one of those two faults.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from desktop_miner.engine.readers.pdf_text.layer import Box, TextLayer
from desktop_miner.engine.text.characters import LINE_HYPHEN

# pdfium puts no line break after the hyphens that it marks.
_EDGE = f"[^ \r\n\xa0{LINE_HYPHEN}]"
_LINE = re.compile(f"(?:\r(?=[a-z])|{_EDGE})(?:[^\n{LINE_HYPHEN}]*{_EDGE})?{LINE_HYPHEN}?")
# In `TextLayer.shape`: a short line that starts like an amount or a date.
_LONE_FIGURE = re.compile(
    rb"\n(?=([ (+-]*+(?:[a$]{1,3}+\.? ?)?-?0[0 ']*+(?:[.,/-]00|a\r| a\r|(?<=[a$]0)|(?<=[a$]00))[^\n]{0,40}+)(?:\n|$))"
)
_AMOUNT = re.compile(r"\d[.,]\d\d(?!\d|[.,]\d)|[$£¥€₹₩円元] ?\d|\d ?[$£¥€₹₩円元]")
_DATE = re.compile(r"\d[./-]\d\d?[./-]\d\d")
_NUMBER = re.compile(r"\S*\d[^:]*")
_WORD = re.compile(r"[^\W\d_]{4}")
_WRITTEN_DATE = re.compile(r"(?:\d\d?\.? [^\W\d_]+\.?|[^\W\d_]+\.? \d\d?,) \d{4}")
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u06d3]")
_GUTTER = 0.7
"""The narrowest gap between columns, in line heights."""
_SHORTEST_COLUMN = 4
_WORDS_ACROSS = 6
_SHORTEST_PROSE = 30
_LONGEST_CELL = 45


class _Line(NamedTuple):
    start: int
    end: int
    box: Box


def in_reading_order(layer: TextLayer, text: str) -> str:
    """`text` is the layer's own, with characters replaced one for one."""
    has_columns, has_cells = _may_have_columns(layer), _has_loose_cells(layer)
    if not (has_columns or has_cells):
        return text.replace("\r\n", "\n")
    drawn = [_line(layer, *found.span()) for found in _LINE.finditer(layer.text)]
    lines = _split_columns(layer, drawn) if has_columns else drawn
    rows = _rows(layer, lines) if has_cells else [[line] for line in lines]
    if lines == drawn and len(rows) == len(drawn):
        return text.replace("\r\n", "\n")
    joined = "\n".join(" ".join(text[line.start : line.end] for line in row) for row in rows)
    return joined.replace(f"{LINE_HYPHEN}\n", LINE_HYPHEN).replace(f"{LINE_HYPHEN} ", "- ")


def _line(layer: TextLayer, start: int, end: int) -> _Line:
    first, last = layer.box(start), layer.box(end - 1)
    # A line that does not run across the page gets no height, and so is level with no other.
    top = first.top if first.is_level_with(last) else first.bottom
    return _Line(start, end, Box(min(first.left, last.left), first.bottom, max(first.right, last.right), top))


def _may_have_columns(layer: TextLayer) -> bool:
    """Whether, at one of two places on the page, two lines in a row have a gutter near their middle."""
    text = layer.text

    def has_gutter(start: int) -> bool:
        end = text.find("\n", start) % (len(text) + 1)
        middle = start + (end - start) // 4, end - (end - start) // 4
        is_wordy = layer.shape.count(b"aaa ", start, end) >= _WORDS_ACROSS
        return is_wordy and not layer.is_one_piece(*middle) and any(_gutters(layer, *middle))

    starts = (text.rfind("\n", 0, len(text) * third // 3) + 1 for third in (1, 2))
    return any(has_gutter(start) and has_gutter(text.find("\n", start) + 1) for start in starts)


def _gutters(layer: TextLayer, start: int, end: int) -> Iterator[int]:
    """The positions of the wide spaces."""
    while (start := layer.text.find(" ", start + 1, end - 1)) >= 0:
        if not layer.is_one_piece(start - 1, start + 2) and layer.gap(start - 1, start + 1) > _GUTTER:
            yield start


def _split_columns(layer: TextLayer, lines: list[_Line]) -> list[_Line]:
    """Where lines run across columns of prose, gives one column after the other."""
    ordered: list[_Line] = []
    done = 0
    while done < len(lines):
        is_wordy = layer.shape.count(b"aaa ", lines[done].start, lines[done].end) >= _WORDS_ACROSS // 2
        left, right, count = _columns_from(layer, lines[done:]) if is_wordy else ([], [], 1)
        if _is_prose(layer, left) and _is_prose(layer, right):
            ordered += left + _split_columns(layer, right)
        else:
            ordered += lines[done : done + count]
        done += count
    return ordered


def _columns_from(layer: TextLayer, lines: list[_Line]) -> tuple[list[_Line], list[_Line], int]:
    """The two sides of the first line's first gutter, and the number of lines that leave this gutter clear."""
    sides: tuple[list[_Line], list[_Line]] = [], []
    edge = None
    for count, line in enumerate(lines):
        if edge is not None and not line.box.left < edge < line.box.right:
            sides[line.box.left >= edge].append(line)
            continue
        for at in _gutters(layer, line.start, line.end):
            before, after = _line(layer, line.start, at), _line(layer, at + 1, line.end)
            # Half a line's height before the second column, which leaves room for a hanging quotation mark.
            edge = after.box.left - after.box.height / 2 if edge is None else edge
            if before.box.right <= edge <= after.box.left:
                sides[0].append(before)
                sides[1].append(after)
                break
        else:
            return *sides, max(count, 1)
    return *sides, len(lines)


def _is_prose(layer: TextLayer, lines: list[_Line]) -> bool:
    """Unlike the cells of a table, most of its lines go on with a sentence."""
    texts = [layer.text[line.start : line.end] for line in lines]
    flowing = sum(text[:1].islower() and text.count(" ") >= 2 and not _AMOUNT.search(text) for text in texts)
    return len(lines) >= _SHORTEST_COLUMN and flowing > 0.4 * len(lines)


def _has_loose_cells(layer: TextLayer) -> bool:
    lines = (layer.text[slice(*found.span(1))].strip() for found in _LONE_FIGURE.finditer(layer.shape))
    return any((_AMOUNT.search(line) or _DATE.search(line)) and _is_value(line) for line in lines)


def _is_value(text: str) -> bool:
    """An amount, a number or a date, without a label."""
    if _WORD.search(text):
        return bool(_WRITTEN_DATE.fullmatch(text) or re.match(r"\d{6}", text))
    return bool(_AMOUNT.search(text) or _NUMBER.fullmatch(text) or _WRITTEN_DATE.fullmatch(text))


def _rows(layer: TextLayer, lines: list[_Line]) -> list[list[_Line]]:
    """Joins the lines that are cells of one row. The row takes the place of its first cell."""
    texts = {line: layer.text[line.start : line.end] for line in lines}
    prose = {line for line, below in pairwise(lines) if _runs_on(texts[line], texts[below])}
    backwards = len(_RIGHT_TO_LEFT.findall(layer.unusual)) > layer.shape.count(b"a") / 2
    rows = {line: [line] for line in lines}
    for level in _levels(lines):
        cells = sorted(level, key=lambda line: line.box.left, reverse=backwards)
        # From the row's end, since an amount there is what shows that the words before it are cells.
        for cell, following in reversed(list(pairwise(cells))):
            label, rest = texts[cell], [texts[line] for line in rows[following]]
            overlap = min(cell.box.right, following.box.right) - max(cell.box.left, following.box.left)
            is_priced = len(label) <= _LONGEST_CELL and any(_is_value(text) and _AMOUNT.search(text) for text in rest)
            belongs = _is_value(rest[0]) or label.endswith(":") or is_priced
            if belongs and not {cell, following} & prose and (overlap < cell.box.height or _is_value(rest[0])):
                rows[cell] += rows.pop(following)
    return list(rows.values())


def _runs_on(text: str, below: str) -> bool:
    """Whether a line is in the middle of a paragraph, which a figure beside it must not interrupt."""
    if len(text) > _LONGEST_CELL and (below[0].islower() or text.endswith(LINE_HYPHEN)):
        return True
    return len(text) > _SHORTEST_PROSE and text[0].islower() and not _is_value(below)


def _levels(lines: list[_Line]) -> list[list[_Line]]:
    """The lines in groups that stand side by side."""
    levels: list[list[_Line]] = []
    for line in sorted((line for line in lines if line.box.height), key=lambda line: line.box.bottom + line.box.top):
        if levels and levels[-1][0].box.is_level_with(line.box):
            levels[-1].append(line)
        else:
            levels.append([line])
    return levels
