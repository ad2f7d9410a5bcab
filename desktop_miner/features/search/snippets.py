"""The passage of a document that best shows why it matched."""

from bisect import bisect_right
from datetime import date, timedelta
from itertools import chain
from typing import NamedTuple

from desktop_miner.engine.recurring.known import Recurring
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.texts import page_starts
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import LINE_HYPHEN
from desktop_miner.engine.text.languages import LANGUAGES
from desktop_miner.features.search.passages import Passage, Passages
from desktop_miner.features.search.questions import Wanted, answers
from desktop_miner.model import Span

_LENGTH = 200
_LEAD = 50
_ANSWER_REACH = 1200
"""An answer is looked for within this many characters of the best passage."""
# A word of the query counts half for an answer at this distance in characters, and less across a line's end.
_HALF_DISTANCE = 80
_OTHER_LINE = 0.6
_PROMISE = 0.5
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
) -> list[Snippet]:
    """`wanted` is what the query asks for, if it is a question. None opens with `recurring` text that it can avoid."""
    passages.fetch(documents)
    found = []
    for document in documents:
        passage = passages.best(document, _LENGTH - _LEAD)
        block = passage.block
        avoided = recurring.spans(block.text[:_LETTER]) if recurring and not block.number else []
        focus = _focus(passage, avoided)
        if wanted:
            focus = _answer(passages, passage, document, wanted) or focus
        page = bisect_right(page_starts(document), block.start + focus[0]) if document.pages and focus else None
        start = _start(block.text, focus)
        if recurring and avoided:
            start = recurring.opening(block.text, start, focus[0] if focus else None, avoided)
        end = _end(block.text, start, focus[1] if focus else start)
        spans = (block.folded.original(begin, finish) for begin, finish, _ in block.marks)
        marks = merged([span for span in spans if start <= span[0] < end])
        # Masking needs the first block: a table of passwords is known by its heading.
        head = passages.texts.text(document.id, 0, 1)[1] if block.number else ""
        found.append(Snippet(*_cut(block.text, start, end, marks, head), page, block.number))
    return found


def _focus(passage: Passage, avoided: list[Span]) -> Span | None:
    """The passage's first match outside recurring text; else any other outside it; else its first."""
    block = passage.block
    marks = (block.folded.original(start, end) for start, end, _ in chain(passage.marks, block.marks))
    first = block.folded.original(*passage.marks[0][:2]) if passage.marks else None
    return next((mark for mark in marks if not any(start <= mark[0] < end for start, end in avoided)), first)


def _answer(passages: Passages, passage: Passage, document: DocumentRecord, wanted: Wanted) -> Span | None:
    """The likeliest answer near the passage, from the first of the query's words that a snippet has room for."""
    block, text = passage.block, passage.block.text
    middle = block.folded.original(*passage.marks[0][:2])[0] if passage.marks else 0
    first, last = max(0, middle - _ANSWER_REACH), middle + _ANSWER_REACH
    spans = ((block.folded.original(start, end)[0], marker) for start, end, marker in block.marks)
    marks = [(start, marker) for start, marker in spans if first <= start < last]
    total = sum(passages.weights[marker] for marker in {marker for _, marker in marks}) or 1
    written = date(1970, 1, 1) + timedelta(seconds=document.date + 43_200) if document.date else None
    best, most = None, -1.0
    for answer in answers(text[first:last], wanted, LANGUAGES[document.language], written):
        start, end = first + answer.start, first + answer.end
        line = range(text.rfind("\n", 0, start) + 1, text.find("\n", end) % (len(text) + 1))
        nearness: dict[int, float] = {}
        for at, marker in marks:
            near = (1 if at in line else _OTHER_LINE) / (1 + abs(at - start) / _HALF_DISTANCE)
            nearness[marker] = max(near, nearness.get(marker, 0))
        score = sum(passages.weights[marker] * near for marker, near in nearness.items()) / total
        if (score := score + _PROMISE * answer.promise) > most:
            earliest = end - (_LENGTH - 2 * _LEAD)
            best, most = (min([start, *(at for at, _ in marks if at >= earliest)]), end), score
    return best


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
    return start and (text.find("\n", start, focus[0]) + 1 or text.find(" ", start, focus[0]) + 1 or start)


def _end(text: str, start: int, focus_end: int) -> int:
    """The end of a word, a snippet's length after `start`."""
    end = max(start + _LENGTH, min(focus_end, start + 4 * _LENGTH))
    return (max(text.rfind(" ", max(focus_end, end - 30), end), 0) or end) if end < len(text) else end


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
    piece = " ".join(f".{piece}.".split())[1:-1]
    return piece if piece.isprintable() else " ".join(f".{piece.translate(_CONTROLS)}.".split())[1:-1]
