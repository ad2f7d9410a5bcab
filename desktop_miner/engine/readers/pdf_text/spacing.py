"""Takes out the spaces that a PDF's text layer has inside words."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from desktop_miner.engine.readers.pdf_text.layer import TextLayer

_SPACED_LETTERS = re.compile(r"(?<!\S)[^\W\d_](?: [^\W\d_]){3,}(?!\S)")
_HAN_OR_KANA = "\u2e80-\u2fdf\u3005-\u3007\u3041-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
# Gaps are in line heights. Letters further apart than this are the cells of a table.
_WIDEST_TRACKING = 0.8
_NARROW_SPACE = 0.6
# A form spreads a label of two or three characters over the width of a longer one.
_WIDEST_SPREAD = 3


def false_spaces(layer: TextLayer) -> Iterator[int]:
    """Their positions in `layer.text`."""
    text, end = layer.text, 0
    while (found := layer.shape.find(b" a a a", end)) >= 0:
        start = text.rfind("\n", 0, found) + 1
        end = text.find("\n", found) % (len(text) + 1)
        if runs := list(_SPACED_LETTERS.finditer(text, start, end)):
            yield from _in_spaced_line(layer, start, end, runs)
    if layer.unusual and re.search(f"[{_HAN_OR_KANA}]", layer.unusual):
        yield from _between_ideographs(layer)


def _in_spaced_line(layer: TextLayer, start: int, end: int, runs: list[re.Match[str]]) -> Iterator[int]:
    """Words still end where the gap is clearly wider than that between the line's single letters."""
    tracking = median(layer.gap(at, at + 2) for run in runs for at in range(run.start(), run.end() - 1, 2))
    if tracking > _WIDEST_TRACKING:
        return

    def is_spaced(piece: re.Match[str]) -> bool:
        """Kerning keeps some letters of a spaced word together, as in `V E RT RAG`."""
        letters = range(piece.start(), piece.start() + len(piece[0].rstrip(".,:;!?)")))
        gaps = [layer.gap(*pair) for pair in pairwise(letters)]
        return not gaps or median(gaps) > max(tracking / 4, 0.02)

    for first, second in pairwise(re.compile(r"\S+").finditer(layer.text, start, end)):
        is_close = layer.gap(first.end() - 1, second.start()) < 1.3 * max(tracking, 0) + 0.1
        if is_close and is_spaced(first) and is_spaced(second):
            yield from range(first.end(), second.start())


def _between_ideographs(layer: TextLayer) -> Iterator[int]:
    """Chinese and Japanese have no spaces between words. A wide one parts the cells of a table, and stays."""
    for first, second in pairwise(re.finditer(f"[{_HAN_OR_KANA}]+", layer.text)):
        if not layer.text[first.end() : second.start()].strip(" \u3000"):
            widest = _WIDEST_SPREAD if len(first[0]) == len(second[0]) == 1 else _NARROW_SPACE
            if layer.gap(first.end() - 1, second.start()) < widest:
                yield from range(first.end(), second.start())
