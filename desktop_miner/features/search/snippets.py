"""The passage of a document that best shows why it matched."""

from bisect import bisect_right
from datetime import date, timedelta
from typing import NamedTuple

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
_CONTROLS = {**dict.fromkeys([*range(32), *range(127, 160)], " "), **dict.fromkeys(map(ord, LINE_HYPHEN + "\u00ad"))}


class Snippet(NamedTuple):
    text: str
    marks: list[Span]
    page: int | None
    block: int


def snippets(passages: Passages, documents: list[DocumentRecord], wanted: Wanted | None = None) -> list[Snippet]:
    """`wanted` is what the query asks for, if it is a question."""
    passages.fetch(documents)
    found = []
    for document in documents:
        passage = passages.best(document, _LENGTH - _LEAD)
        block = passage.block
        focus = block.folded.original(*passage.marks[0][:2]) if passage.marks else None
        if wanted:
            focus = _answer(passages, passage, document, wanted) or focus
        page = bisect_right(page_starts(document), block.start + focus[0]) if document.pages and focus else None
        start, end = _bounds(block.text, focus)
        spans = (block.folded.original(begin, finish) for begin, finish, _ in block.marks)
        marks = merged([span for span in spans if start <= span[0] < end])
        # Masking needs the first block: a table of passwords is known by its heading.
        head = passages.texts.text(document.id, 0, 1)[1] if block.number else ""
        found.append(Snippet(*_cut(block.text, start, end, marks, head), page, block.number))
    return found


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


def _bounds(text: str, focus: Span | None) -> Span:
    """A snippet's length around `focus`, from the start of a line or a word to the end of a word."""
    first, first_end = focus or (len(text) - len(text.lstrip()),) * 2
    start = max(0, first - _LEAD) if focus else first
    if focus and start:
        start = text.find("\n", start, first) + 1 or text.find(" ", start, first) + 1 or start
    end = max(start + _LENGTH, min(first_end, start + 4 * _LENGTH))
    if end < len(text):
        end = max(text.rfind(" ", max(first_end, end - 30), end), 0) or end
    return start, end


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
