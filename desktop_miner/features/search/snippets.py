"""The passage of a document that best shows why it matched."""

from bisect import bisect_right
from collections.abc import Collection
from datetime import date, timedelta
from itertools import chain, islice
from typing import NamedTuple

from desktop_miner.engine.recurring.known import Recurring
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.texts import page_starts
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import LINE_HYPHEN
from desktop_miner.engine.text.languages import LANGUAGES
from desktop_miner.features.search.passages import MarkedBlock, Passage, Passages
from desktop_miner.features.search.questions import Wanted, answers
from desktop_miner.model import Span

_LENGTH = 200
_LEAD = 50
_WRAPPED = 60
_LEAST_SKIPPED = 40
_MOST_ANSWERS = 60
_ANSWER_REACH = 1200
"""An answer is looked for within this many characters of the best passage."""
# A word of the query counts half for an answer at this distance in characters, and less on another line or after it.
_HALF_DISTANCE = 80
_ELSEWHERE = 0.6
_PROMISE = 0.3
_NEARLY_AS_LIKELY = 0.6
_LETTER = 8000
"""Recurring text is looked for in this many characters at the start of a document."""
_CONTROLS = {**dict.fromkeys([*range(32), *range(127, 160)], " "), **dict.fromkeys(map(ord, LINE_HYPHEN + "\u00ad"))}


class Snippet(NamedTuple):
    text: str
    marks: list[Span]
    page: int | None
    block: int


def snippets(
    passages: Passages,
    documents: list[DocumentRecord],
    wanted: Wanted | None = None,
    recurring: Recurring | None = None,
    papers: Collection[int] = (),
) -> list[Snippet]:
    """`wanted` is what the query asks for, if it is a question. None opens with `recurring` text that it can avoid,
    and those of `papers`, the ids of bills and letters, also skip it further on."""
    passages.fetch(documents)
    found = []
    for document in documents:
        passage = passages.best(document, _LENGTH - _LEAD)
        block = passage.block
        is_paper = document.id in papers
        avoided = _avoided(recurring, passage, bool(wanted) or is_paper) if recurring and not block.number else []
        focus = _focus(passage, avoided)
        replies = _answers(passages, passage, document, wanted, avoided) if wanted else []
        focus = replies[0] if replies else focus
        page = bisect_right(page_starts(document), block.start + focus[0]) if document.pages and focus else None
        start = _line_of(block.text, focus)[0] if focus and replies else _start(block.text, focus)
        if recurring and avoided:
            start = recurring.opening(block.text, start, focus[0] if focus else None, avoided)
        stretches = [(start, _end(block.text, start, focus[1] if focus else start))]
        if is_paper and focus and not replies:
            stretches = _skipping(block, stretches[0], focus, avoided)
        # Which of two likely answers is meant, only the reader can tell.
        if other := next((one for one in replies if one[1] <= start or one[0] >= stretches[0][1]), None):
            stretches = [(start, _end(block.text, start, replies[0][1], _LENGTH // 2)), _line_of(block.text, other)]
        # Masking needs the first block: a table of passwords is known by its heading.
        head = passages.texts.text(document.id, 0, 1)[1] if block.number else ""
        found.append(Snippet(*_joined(block, stretches, head), page, block.number))
    return found


def _avoided(recurring: Recurring, passage: Passage, all_of_it: bool) -> list[Span]:
    """The recurring text of a first block. Finding it is slow, so the lines at the first match are tried first."""
    text = passage.block.text
    if passage.marks and not all_of_it:
        start, end = passage.block.folded.original(*passage.marks[0][:2])
        first, last = text.rfind("\n", 0, max(0, start - _LEAD)) + 1, text.find("\n", end) % (len(text) + 1)
        # Small print may go on in the next line.
        if text[last + 1 : last + 2].islower():
            last = text.find("\n", last + 1) % (len(text) + 1)
        lines = text[max(first, start - _LENGTH) : min(last, end + _LENGTH)]
        if start > _LETTER or not recurring.remembered_spans(lines):
            return []
    return recurring.remembered_spans(text[:_LETTER])


def _focus(passage: Passage, avoided: list[Span]) -> Span | None:
    """The passage's first match outside recurring text; else any other outside it; else its first."""
    block = passage.block
    for start, end, _ in chain(passage.marks, block.marks):
        mark = block.folded.original(start, end)
        if not (avoided and _inside(mark[0], avoided)):
            return mark
    return block.folded.original(*passage.marks[0][:2]) if passage.marks else None


def _skipping(block: MarkedBlock, stretch: Span, focus: Span, avoided: list[Span]) -> list[Span]:
    """The stretch, or its two parts around the first addresses or small print after `focus` that hold no match."""
    text, (start, end) = block.text, stretch
    for first, last in avoided:
        if not (focus[1] <= first < end - _LEAD and last - first >= _LEAST_SKIPPED):
            continue
        after = len(text) - len(text[last:].lstrip(" \t\r\n,.;:"))
        if after < len(text) and not any(first <= block.folded.original(*mark[:2])[0] < last for mark in block.marks):
            return [(start, first), (after, _end(text, after, after, end - first))]
    return [stretch]


def _answers(
    passages: Passages, passage: Passage, document: DocumentRecord, wanted: Wanted, avoided: list[Span]
) -> list[Span]:
    """The likely answers near the passage, best first, each from the first word of the query that there is room for."""
    block, text = passage.block, passage.block.text
    spans = ((block.folded.original(start, end)[0], marker) for start, end, marker in block.marks)
    # An account's or a telephone's number recurs in every letter, so it may well be in the small print.
    may_recur = wanted in ("number", "phone")
    marks = [(start, marker) for start, marker in spans if may_recur or not _inside(start, avoided)]
    regions = _regions(block.folded.original(*passage.marks[0][:2])[0] if passage.marks else 0, marks)
    marks = [mark for mark in marks if _inside(mark[0], regions)]
    total = sum(passages.weights[marker] for marker in {marker for _, marker in marks}) or 1
    written = date(1970, 1, 1) + timedelta(seconds=document.date + 43_200) if document.date else None
    found = (
        (first + answer.start, first + answer.end, answer.promise)
        for first, last in regions
        for answer in islice(answers(text[first:last], wanted, LANGUAGES[document.language], written), _MOST_ANSWERS)
    )
    scored = []
    for start, end, promise in found:
        line = range(text.rfind("\n", 0, start) + 1, text.find("\n", end) % (len(text) + 1))
        nearness: dict[int, float] = {}
        for at, marker in marks:
            # A label stands before its value, on the same line.
            near = (1 if at in line else _ELSEWHERE) * (1 if at < start else _ELSEWHERE)
            nearness[marker] = max(near / (1 + abs(at - start) / _HALF_DISTANCE), nearness.get(marker, 0))
        score = sum(passages.weights[marker] * near for marker, near in nearness.items()) / total
        promise -= wanted != "phone" and _inside(start, avoided) and not any(at in line for at, _ in marks)
        opening = min([start, *(at for at, _ in marks if at >= end - _LENGTH // 2)])
        scored.append((-score - _PROMISE * promise, (opening, end)))
    scored.sort()
    return [span for cost, span in scored if cost <= _NEARLY_AS_LIKELY * scored[0][0] or span is scored[0][1]]


def _regions(middle: int, marks: list[tuple[int, int]]) -> list[Span]:
    """Where to look for an answer: around the best passage, and at the first mention of each word that it lacks."""
    main = (max(0, middle - _ANSWER_REACH), middle + _ANSWER_REACH)
    present = {marker for at, marker in marks if _inside(at, [main])}
    firsts = {marker: at for at, marker in reversed(marks) if marker not in present}
    return merged(sorted([main, *((max(0, at - _LENGTH), at + _LENGTH) for at in firsts.values())]))


def _inside(offset: int, spans: list[Span]) -> bool:
    return any(start <= offset < end for start, end in spans)


def merged(marks: list[Span]) -> list[Span]:
    """Sorted marks, with those that overlap as one."""
    joined: list[Span] = []
    for start, end in marks:
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _start(text: str, focus: Span | None) -> int:
    """The start of a line or a word, a little before `focus`."""
    if not focus:
        return len(text) - len(text.lstrip())
    start = max(0, focus[0] - _LEAD)
    line = text.find("\n", start, focus[0]) + 1
    # A long line that ends in a word was only wrapped, and its sentence goes on.
    if line > _WRAPPED and text[line - 2].isalpha() and "\n" not in text[line - _WRAPPED : line - 1]:
        line = 0
    return start and (line or text.find(" ", start, focus[0]) + 1 or start)


def _line_of(text: str, focus: Span) -> Span:
    """From the start of the line, if that is near."""
    start = max(_start(text, focus), text.rfind("\n", 0, focus[0]) + 1)
    return start, _end(text, start, focus[1], _LEAD)


def _end(text: str, start: int, focus_end: int, length: int = _LENGTH) -> int:
    """The end of a word, `length` characters after `start`."""
    end = max(start + length, min(focus_end, start + 4 * _LENGTH))
    return (max(text.rfind(" ", max(focus_end, end - 30), end), 0) or end) if end < len(text) else end


def _joined(block: MarkedBlock, stretches: list[Span], head: str) -> tuple[str, list[Span]]:
    """The stretches as one line, and the places of the query's words in it."""
    spans = [block.folded.original(start, end) for start, end, _ in block.marks]
    line, placed = "", []
    for start, end in stretches:
        text, marks = _cut(block.text, start, end, merged([span for span in spans if start <= span[0] < end]), head)
        line = line and line.removesuffix("…") + " "
        placed += [(len(line) + first, len(line) + last) for first, last in marks]
        line += text
    return line, placed


def _cut(text: str, start: int, end: int, marks: list[Span], head: str) -> tuple[str, list[Span]]:
    """`text[start:end]` as one line, and the marks' places in it."""
    line, placed = "…" if start and not text[:start].isspace() else "", []
    shown, done = secrets.mask_part(text, start, end, head), 0
    for mark_start, mark_end in marks:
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
    if piece.isprintable() and "  " not in piece:
        return piece
    piece = " ".join(f".{piece}.".split())[1:-1]
    return piece if piece.isprintable() else " ".join(f".{piece.translate(_CONTROLS)}.".split())[1:-1]
