"""The passage of a document that best shows why it matched."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain, islice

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
_ASCII_CONTROLS = bytes(code if 32 <= code < 127 else 32 for code in range(256))


@dataclass(slots=True)
class Snippet:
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
    chosen, parts = [], []
    for document in documents:
        passage = passages.best(document, _LENGTH - _LEAD)
        block, is_paper = passage.block, document.id in papers
        focus = block.marks[passage.first][:2] if block.marks else None
        avoided = _avoided(recurring, document, block, None if wanted or is_paper else focus) if recurring else []
        if wanted and (replies := _answers(passages, passage, document, wanted, avoided)):
            focus, stretches = replies[0], _around_answers(block.text, replies, recurring, avoided)
        else:
            if avoided:
                outside = (mark[:2] for mark in chain(passage.marks, block.marks) if not _inside(mark[0], avoided))
                focus = next(outside, focus)
            start = _start(block.text, focus)
            if recurring and avoided:
                start = recurring.opening(block.text, start, focus[0] if focus else None, avoided)
            stretch = start, _end(block.text, start, focus[1] if focus else start)
            stretches = _skipping(block, stretch, focus, avoided) if is_paper and focus else [stretch]
        page = bisect_right(page_starts(document), block.start + focus[0]) if document.pages and focus else None
        chosen.append((block, stretches, page))
        # Masking needs the first block: a table of passwords is known by its heading.
        head = passages.texts.text(document.id, 0, 1)[1] if block.number else ""
        for start, end in stretches:
            parts.append((block.text, start, end, head))
    shown = iter(secrets.mask_parts(parts))
    return [_snippet(block, stretches, shown, page) for block, stretches, page in chosen]


def _avoided(recurring: Recurring, document: DocumentRecord, block: MarkedBlock, near: Span | None) -> list[Span]:
    """The recurring text of a first block. Finding it is slow, so it is not sought if there is none `near` a match.

    Only a mail is then tried for small print, such as a signature. Any text may have the user's address.
    """
    text = block.text
    if block.number or (near and near[0] > _LETTER):
        return []
    if near and document.kind != "mail":
        if not recurring.mentions_user(text[max(0, near[0] - _LENGTH) : near[1] + _LEAD]):
            return []
    elif near:
        start, end = near
        first, last = text.rfind("\n", 0, max(0, start - _LEAD)) + 1, text.find("\n", end) % (len(text) + 1)
        # Small print may go on in the next line.
        if text[last + 1 : last + 2].islower():
            last = text.find("\n", last + 1) % (len(text) + 1)
        if not recurring.remembered_spans(text[max(first, start - _LENGTH) : min(last, end + _LENGTH)]):
            return []
    return recurring.remembered_spans(text[:_LETTER])


def _around_answers(text: str, replies: list[Span], recurring: Recurring | None, avoided: list[Span]) -> list[Span]:
    best = replies[0]
    start = _line_of(text, best)[0]
    if recurring and avoided:
        start = recurring.opening(text, start, best[0], avoided)
    end = _end(text, start, best[1])
    # Which of two likely answers is meant, only the reader can tell.
    if other := next((one for one in replies if one[1] <= start or one[0] >= end), None):
        return [(start, _end(text, start, best[1], _LENGTH // 2)), _line_of(text, other)]
    return [(start, end)]


def _skipping(block: MarkedBlock, stretch: Span, focus: Span, avoided: list[Span]) -> list[Span]:
    """The stretch, or its two parts around the first addresses or small print after `focus` that hold no match."""
    text, (start, end) = block.text, stretch
    for first, last in avoided:
        if not (focus[1] <= first < end - _LEAD and last - first >= _LEAST_SKIPPED):
            continue
        after = len(text) - len(text[last:].lstrip(" \t\r\n,.;:"))
        if after < len(text) and not any(first <= mark[0] < last for mark in block.marks):
            return [(start, first), (after, _end(text, after, after, end - first))]
    return [stretch]


def _answers(
    passages: Passages, passage: Passage, document: DocumentRecord, wanted: Wanted, avoided: list[Span]
) -> list[Span]:
    """The likely answers near the passage, best first, each from the first word of the query that there is room for."""
    block, text = passage.block, passage.block.text
    # An account's or a telephone's number recurs in every letter, so it may well be in the small print.
    may_recur = wanted in ("number", "phone")
    marks = [(start, marker) for start, _, marker in block.marks if may_recur or not _inside(start, avoided)]
    regions = _regions(block.marks[passage.first][0] if block.marks else 0, marks)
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


def _snippet(block: MarkedBlock, stretches: list[Span], masked: Iterator[str], page: int | None) -> Snippet:
    """The stretches as one line, with the places of the query's words in it. `masked` gives the text of each."""
    text, line = block.text, ""
    placed: list[Span] = []
    for start, end in stretches:
        shown, done = next(masked), 0
        line = line and line.removesuffix("…") + " "
        if start and not text[:start].isspace():
            line += "…"
        else:
            done = len(shown) - len(shown.lstrip())
        for first, last in merged([(first, last) for first, last, _ in block.marks if start <= first < end]):
            line += _tidy(shown[done : first - start])
            opening, done = len(line), last - start
            line += _tidy(shown[first - start : done])
            placed.append((opening, len(line)))
        line = (line + _tidy(shown[done:])).rstrip()
        if end < len(text) and not text[end:].isspace():
            line += "…"
    return Snippet(line, placed, page, block.number)


def _tidy(piece: str) -> str:
    """White space as single spaces, also at the ends. No control character may reach a terminal."""
    if piece.isalpha():
        return piece
    if piece.isascii():
        piece = piece.encode().translate(_ASCII_CONTROLS).decode()
        while "  " in piece:
            piece = piece.replace("    ", " ").replace("  ", " ")
        return piece
    piece = " ".join(f".{piece}.".split())[1:-1]
    return piece if piece.isprintable() else " ".join(f".{piece.translate(_CONTROLS)}.".split())[1:-1]
