"""The passage of a document that best shows why it matched."""

from bisect import bisect_right
from itertools import islice
from typing import NamedTuple

from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.texts import Texts, page_starts
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import LINE_HYPHEN
from desktop_miner.engine.text.marking import FoldedText, Marker, Phrase, in_language
from desktop_miner.model import Span

_LENGTH = 200
_LEAD = 50
_MOST_MARKS = 40
_MOST_MARKERS = 24
_MOST_BLOCKS = 200
_CONTROLS = {**dict.fromkeys([*range(32), *range(127, 160)], " "), **dict.fromkeys(map(ord, LINE_HYPHEN + "\u00ad"))}


class Snippet(NamedTuple):
    text: str
    marks: list[Span]
    page: int | None
    block: int


class _Passage(NamedTuple):
    marker_count: int
    """How many different markers it has."""
    marks: list[Span]
    """In the block's own offsets."""


def likely_markers(texts: Texts, document: DocumentRecord, markers: list[Marker]) -> list[int]:
    """For each block, how many of the markers may be in it."""
    if document.blocks < 2:
        return [len(markers)] * document.blocks
    groups = [
        [[form] for form in m.forms] if isinstance(m, Phrase) else [] if m.prefix else [list(m.forms)] for m in markers
    ]
    return texts.likely(document.id, groups)


def snippets(texts: Texts, documents: list[DocumentRecord], markers: list[Marker]) -> list[Snippet]:
    by_language = {code: in_language(markers, code)[:_MOST_MARKERS] for code in {one.language for one in documents}}
    firsts = texts.blocks((document.id, 0) for document in documents if document.blocks == 1)
    found = []
    for document in documents:
        markers = by_language[document.language]
        if document.blocks == 1:
            number, (start, text) = 0, firsts[document.id, 0]
            passage = _best_passage(text, markers)
        else:
            number, start, text, passage = _best_block(texts, document, markers)
        page = (
            bisect_right(page_starts(document), start + passage.marks[0][0])
            if document.pages and passage.marks
            else None
        )
        # Masking needs the first block: a table of passwords is known by its heading.
        head = texts.text(document.id, 0, 1)[1] if number else ""
        found.append(Snippet(*_cut(text, passage.marks, head), page, number))
    return found


def _best_block(texts: Texts, document: DocumentRecord, markers: list[Marker]) -> tuple[int, int, str, _Passage]:
    likely, best, tried = likely_markers(texts, document, markers), None, 0
    exact = sum(isinstance(marker, Phrase) or bool(marker.prefix) for marker in markers)
    for number in sorted(range(document.blocks), key=lambda number: -likely[number])[:_MOST_BLOCKS]:
        # A block's sketch records whole words without their order, so phrases and prefixes may take many tries.
        if likely[number] <= (best[3].marker_count if best else 0) or (best and tried >= 3 and not exact):
            break
        start, text = texts.text(document.id, number, 1)
        passage, tried = _best_passage(text, markers), tried + 1
        if passage.marker_count > (best[3].marker_count if best else 0):
            best = (number, start, text, passage)
    return best or (0, *texts.text(document.id, 0, 1), _Passage(0, []))


def _best_passage(text: str, markers: list[Marker]) -> _Passage:
    """The first passage of a snippet's length that has the most different markers."""
    folded, found = FoldedText(text), []
    for number, marker in enumerate(markers):
        found += [(start, end, number) for start, end in islice(marker.find(folded), _MOST_MARKS)]
    found.sort()
    most, possible, chosen, end = 0, len({number for _, _, number in found}), 0, 0
    for first, (start, _, _) in enumerate(found):
        while end < len(found) and found[end][0] < start + _LENGTH - _LEAD:
            end += 1
        if (count := len({number for _, _, number in found[first:end]})) > most:
            most, chosen = count, first
            if most == possible:
                break
    marks = [
        folded.original(start, end) for start, end, _ in found[chosen:] if start < found[chosen][0] + _LENGTH + _LEAD
    ]
    return _Passage(most, merged(marks))


def merged(marks: list[Span]) -> list[Span]:
    """Sorted marks, with those that overlap as one."""
    joined: list[Span] = []
    for start, end in marks:
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _cut(text: str, marks: list[Span], head: str) -> tuple[str, list[Span]]:
    """One line around the marks, from a word's start to a word's end, and the marks' places in it."""
    first, first_end = marks[0] if marks else (len(text) - len(text.lstrip()),) * 2
    start = max(0, first - _LEAD) if marks else first
    if marks and start:
        start = text.find(" ", start, first) + 1 or start
    end = max(start + _LENGTH, min(first_end, start + 4 * _LENGTH))
    if end < len(text):
        end = max(text.rfind(" ", max(first_end, end - 30), end), 0) or end
    line, placed = "…" if marks and start else "", []
    shown, done = secrets.mask_part(text, start, end, head), 0
    for mark_start, mark_end in marks:
        if mark_start >= end:
            break
        line += _tidy(shown[done : mark_start - start])
        done = mark_end - start
        word = _tidy(shown[mark_start - start : done])
        placed.append((len(line), len(line) + len(word)))
        line += word
    line += _tidy(shown[done:])
    shift = line.startswith(" ")
    return line.strip() + "…" * (end < len(text.rstrip())), [(start - shift, end - shift) for start, end in placed]


def _tidy(piece: str) -> str:
    """White space as single spaces, also at the ends. No control character may reach a terminal."""
    piece = " ".join(f".{piece}.".split())[1:-1]
    return piece if piece.isprintable() else " ".join(f".{piece.translate(_CONTROLS)}.".split())[1:-1]
