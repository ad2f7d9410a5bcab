"""Where an event is held, when no label says so."""

import re
from collections.abc import Iterator

from desktop_miner.mining.entities.mention import Mention
from desktop_miner.model import Span

_ROOM = (
    r"(?i:hall|room|rm\.?|auditorium|building|bldg\.?|theat(?:re|er)|library|lounge|wing|hotel|chapel|church|ballroom"
    r"|boardroom|gallery|caf[eé]|restaurant|park|pavilion|house|inn|floor|suite|tower|saal|hörsaal|raum|salle)(?![\w-])"
)
_NUMBER = r"#?(?:[A-Z]-?)?\d{1,4}[A-Z]?\b(?![:/-]\d|\.\d)"
_NOT_NAME = r"(?!(?i:the|in|at|on|\w+day|date|time|place|where|location|seminar\s+series)\b)"
_NAME = rf"{_NOT_NAME}(?:[A-Z][\w'’&-]*|St\.|\d+(?:st|nd|rd|th))"
# A line that ends in prose may break a name; on a poster, the next line is another thing.
_SPACE = r"(?: {1,2}| ?\n(?=\S))"
_PART = (
    rf"(?:{_NUMBER} +)?(?:{_NAME} {{1,2}}){{0,4}}(?:(?:conference|meeting|seminar|lecture|village|town|main){_SPACE})?"
    rf"(?:{_ROOM}|Cent(?:er|re)(?=,? (?:Room|\d)))(?:,?{_SPACE}{_NUMBER})?"
)
_VENUE = re.compile(rf"(?<![\w:.-]){_PART}(?:(?:,? +|,? in (?:the )?| of (?:the )?|,?[ \t]*\n[ \t]*){_PART}){{0,2}}")
# A building's short name and a room's number, either way round; but not `Summer 2024`.
_ROOM_NUMBER = r"(?!19\d\d|20[0-4]\d)(?:[A-Z]-?\d{2,4}|\d{3,4})[A-Z]?"
_CODE = re.compile(
    rf"(?<![\w:./-])(?:{_NOT_NAME}[A-Z][A-Za-z]{{1,11}}(?:{_SPACE}|-)?{_ROOM_NUMBER}\b(?!-\d{{4}})"
    rf"|{_ROOM_NUMBER} ?{_NOT_NAME}[A-Z][A-Za-z]+\b|(?<=\bin ){_ROOM_NUMBER}\b(?=[.,]| at))"
)
_LEADS_IN = re.compile(r"(?:\b(?:in|at|im)(?:\s+the)?\s+|\n[ \t]*|[,;@*-]\s*|\s{2}|\t)\Z")
_ONLINE = re.compile(r"\b(?:on|via|over) (Zoom|(?:Microsoft )?Teams|Google Meet|Webex|Skype)\b")
_FARTHEST = 1500
_NEAR = 150


def is_venue(line: str) -> bool:
    return re.search(rf"\b{_ROOM}|^\d+ [A-Z]", line) is not None


def nearest(text: str, mentions: list[Mention], anchors: list[int], asides: list[Span]) -> str | None:
    """The likeliest venue: a room before an address and that before a town, and near an anchor, such as the time."""
    blanked = list(text)
    for start, end in [*asides, *((each.start, each.end) for each in mentions if each.type in ("date", "time"))]:
        blanked[start:end] = ";" * (end - start)
    text = "".join(blanked)
    costs = [
        (cost + distance, start, end)
        for cost, reach, (start, end) in _candidates(text, mentions)
        if (distance := min(abs(start - anchor) for anchor in anchors)) < reach
    ]
    if not costs:
        return None
    _, start, end = min(costs)
    end = next((each.end for each in mentions if each.type == "address" and 0 <= each.start - end <= 2), end)
    return " ".join(re.sub(r",?\s*\n[ \t]+", ", ", text[start:end]).split())


def _candidates(text: str, mentions: list[Mention]) -> Iterator[tuple[int, int, Span]]:
    """A handicap and a reach, both in characters, and the place."""

    def led(start: int) -> bool:
        return _LEADS_IN.search(text, max(0, start - 12), start) is not None

    for match in _VENUE.finditer(text):
        if len(match[0].split()) > 1:
            yield (0 if led(match.start()) else 300), _FARTHEST, match.span()
    yield from ((50, _NEAR, match.span()) for match in _CODE.finditer(text) if led(match.start()))
    yield from ((0, _FARTHEST, match.span(1)) for match in _ONLINE.finditer(text))
    for start, end, kind, _ in mentions:
        if kind == "address":
            yield 100, _FARTHEST, (start, end)
        elif kind in ("place", "organisation") and re.search(
            r"\b(?:in|at)(?: the)? \Z", text[max(0, start - 8) : start]
        ):
            yield 500, _NEAR, (start, end)
