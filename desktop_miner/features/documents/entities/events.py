"""The event that a text announces or confirms: from labelled lines, else from its prose or its table."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from desktop_miner.engine.recurring.known import Recurring
from desktop_miner.engine.text.dates import WEEKDAYS, next_weekday
from desktop_miner.engine.text.languages import ENGLISH
from desktop_miner.engine.text.letters import GREETING, letter_body, salutations
from desktop_miner.engine.text.sentences import sentences
from desktop_miner.features.documents.entities import bookings, times
from desktop_miner.features.documents.entities.mention import Mention
from desktop_miner.features.documents.entities.times import Clock
from desktop_miner.model import Span
from desktop_miner.values.documents import Event

_HEAD = 8000
"""Only this many characters at the start of a text are searched."""

_OCCASION = re.compile(
    r"\b(?:seminars?|talk|lecture|colloquium|meeting|workshop|webinar|conference|presentation|symposium|defen[cs]e|party"
    r"|concert|recital|wedding|reception|dinner|lunch|ceremony|appointment|interview|class|session|agm|fair|festival"
    r"|screening|performance|exhibition|event|barbecue|vortrag|einladung|treffen|réunion|conférence|reunión)\b",
    re.IGNORECASE,
)
_NAMED_OCCASION = re.compile(
    rf"(?:(?<=\bthe )|(?<=\bour )|(?<=\bmy )|(?<=\ba ))"
    rf"(?:(?!(?:the|of|to|for|and|is|at) )[\w'’-]+ ){{1,3}}{_OCCASION.pattern}"
    rf"|{_OCCASION.pattern} with(?-i:(?: (?:Dr\.|[A-Z][\w'’-]*))+)",
    re.IGNORECASE,
)
_INVITES = re.compile(
    r"\b(?:invit\w+|join (?:us|me)|come (?:to|along|and)|(?:please|do) (?:come|join|attend)"
    r"|will (?:be (?:held|giving|speaking|presenting|at|on|in)|take"
    r" place|speak|talk|give|present|meet|host|hold|start|begin)|takes place|(?:is|been) (?:scheduled|booked|confirmed"
    r"|moved|planned)|save the date|rsvp|(?:all|everyone) (?:are |is )?welcome"
    r"|is (?:on|at|this|next)|presents|announc\w+"
    r"|reminder|see you|findet|laden|aura lieu)\b",
    re.IGNORECASE,
)
_PAST_EVENT = re.compile(
    r"\b(?:minutes of|meeting minutes|^\s*minutes(?! [a-z])|apologies:|present:|took place|was held)",
    re.I | re.M,
)
_RECEIPT = re.compile(r"\b(?:receipt|subtotal)", re.IGNORECASE)
_SIDE_EVENT = re.compile(
    r"refreshments|coffee|doors|\btea\b|rsvp|deadline|reply|registration|register by|wrote:", re.IGNORECASE
)
_RELATIVE = re.compile(rf"\b(?:today|tonight|tomorrow|{'|'.join(WEEKDAYS)})\b", re.IGNORECASE)
_EVENING = re.compile(
    r"evening|tonight|dinner|supper|\bparty|concert|theat(?:re|er)|restaurant|table for", re.IGNORECASE
)
_MORNING = re.compile(r"morning|breakfast|brunch", re.IGNORECASE)
_MONTH = re.compile(r"\d{4}-\d\d")
_WHEN = ("date", "time", "when")
_NEAR = 400
_LONGEST_VALUE = 200

# Labelled lines, such as `Where: Room 12`.
_LABELS = {
    "topic": "topic|title|subject|what|event|thema|titel|objet|tema|conférence|vortrag|onderwerp|oggetto|assunto",
    "date": "dates?|day|datum|termin|fecha|data",
    "when": "when|date ?(?:and|&|/) ?time|wann|quand|cuándo|quando|wanneer",
    "time": "time|starts?|depart(?:ure|s)|zeit|uhrzeit|beginn|abflug|abfahrt|heure|départ|hora|salida|ora|tijd",
    "end": "ends?|until|ende",
    "place": "place|where|location|venue|room|ort|wo|raum|lieu|où|lugar|luogo|dove|locatie|waar|local",
    "speaker": "(?:guest |keynote )?speakers?|presenters?|lecturer|presented by|referent(?:in)?",
    "who": "who|by",
    "envelope": r"from|to|cc|sent|received|posted\w*(?: by)?|hosts?\S*|contact|chair|organi[sz]er|rsvp|sponsors?",
}
_FIELD = re.compile(
    r"(?:^[ \t*>•-]*|(?<=\S)[ \t]{3,}|\t)(?:"
    + "|".join(f"(?P<{name}>{labels})" for name, labels in _LABELS.items())
    + r")\**[ \t]*:\**[ \t]*(?:\r?\n[ \t]+(?![\w ]+:))?",
    re.IGNORECASE | re.MULTILINE,
)
_SENT_AT = re.compile(r"\d:\d\d:\d\d|\d [+-]\d{4}\b")

# Venues that no label names.
_ROOM = (
    r"(?i:hall|room|rm\.?|auditorium|building|bldg\.?|theat(?:re|er)|library|lounge|wing|hotel|chapel|church|ballroom"
    r"|boardroom|gallery|caf[eé]|restaurant|park|pavilion|house|inn|floor|suite|tower|saal|hörsaal|raum|salle)(?![\w-])"
)
_VENUE_NUMBER = r"#?(?:[A-Z]-?)?\d{1,4}[A-Z]?\b(?![:/-]\d|\.\d)"
_NOT_NAME = r"(?!(?i:the|in|at|on|\w+day|date|time|place|where|location)\b)"
_NAME = rf"{_NOT_NAME}(?:[A-Z][\w'’&-]*|St\.|\d+(?:st|nd|rd|th))"
# A name may wrap onto the next line, unless that is indented, as on a poster.
_SPACE = r"(?: {1,2}| ?\n(?=\S))"
_VENUE_PART = (
    rf"(?:{_VENUE_NUMBER} +)?(?:{_NAME} {{1,2}}){{0,4}}"
    rf"(?:(?:conference|meeting|seminar|lecture|village|town|main){_SPACE})?"
    rf"(?:{_ROOM}|Cent(?:er|re)(?=,? (?:Room|\d)))(?:,?{_SPACE}{_VENUE_NUMBER})?"
)
_VENUE = re.compile(
    rf"(?<![\w:.-]){_VENUE_PART}(?:(?:,? +|,? in (?:the )?| of (?:the )?|,?[ \t]*\n[ \t]*){_VENUE_PART}){{0,2}}"
)
# On a campus, a building's short name and a room's number, either way round; but not `Summer 2024`.
_ROOM_NUMBER = r"(?!19\d\d|20[0-4]\d)(?:[A-Z]-?\d{2,4}|\d{3,4})[A-Z]?"
_ROOM_CODE = re.compile(
    rf"(?<![\w:./-])(?:{_NOT_NAME}[A-Z][A-Za-z]{{1,11}}(?:{_SPACE}|-)?{_ROOM_NUMBER}\b(?!-\d{{4}}| \d[A-Z])"
    rf"|{_ROOM_NUMBER} ?{_NOT_NAME}[A-Z][A-Za-z]+\b|(?<=\bin ){_ROOM_NUMBER}\b(?=[.,]| at))"
)
_LEADS_IN = re.compile(r"(?:\b(?:in|at|im)(?:\s+the)?\s+|\n[ \t]*|[,;@*-]\s*|\s{2}|\t)\Z")
_ONLINE = re.compile(r"\b(?:on|via|over) (Zoom|(?:Microsoft )?Teams|Google Meet|Webex|Skype)\b")
_VENUE_REACH = 1500
_WEAK_VENUE_REACH = 150

# Speakers.
_TALK = re.compile(r"\b(?:seminar|talk|lecture|colloqui|speak|present(?:s|ation|er)|webinar|vortrag)", re.IGNORECASE)
_GIVES_TALK = re.compile(
    r"[^.]{0,120}?\b(?:will\s(?:be\s)?(?:speak|talk|giv|present|discuss|lectur|describ|visit)|presents|speaks"
    r"|is\s(?:giving|speaking|talking|visiting))"
)
_TALK_BY = re.compile(
    r"\b(?:(?:talk|lecture|seminar|presentation|given|presented|led)\sby|speakers?\s(?:is|will be)|welcome)\W*\Z"
    r"|\n\s*by\s+\Z",
    re.IGNORECASE,
)
_OTHER_ROLE = re.compile(
    r"\b(?:contact|host(?:ed)?(?: by)?|name|patient|guest|call|e?mail|with|dear|hi|regards"
    r"|thanks|sincerely|wishes|to|of|at)\W*\Z|--\s*\Z",
    re.IGNORECASE,
)
_NOBODY = ("all", "everyone", "tba", "tbc", "tbd")


class Field(NamedTuple):
    label: str
    """A key of `_LABELS`. `envelope` describes the message, not the event: its sender, or when it was sent."""
    start: int
    end: int
    """`start` and `end` span the first line of the value."""


def event(
    text: str, language: str, mentions: list[Mention], written: date | None, title: str, recurring: Recurring
) -> Event | None:
    """`mentions` are those of `text`, in order. `written` gives `tomorrow` and `on Friday` their dates."""
    is_short, text = len(text) <= 3 * _HEAD, text[:_HEAD]
    is_invitation = _INVITES.search(text, 0, 600)
    if _PAST_EVENT.search(text, 0, 600) and not is_invitation:
        return None
    fields = list(_labelled(text))
    fields += _addressee(text, mentions)
    # A sender's address need not be where the event is.
    fields += [Field("envelope", *span) for span in recurring.letterhead(text)]
    envelope = [field for field in fields if field.label == "envelope"]
    mentions = [mention for mention in mentions if mention.end <= _HEAD and not _inside(mention.start, envelope)]
    clocks = [span for span in times.spans(text) if not _inside(span[0].start, envelope) and not span[0].to_the_second]
    stated = [span for span in clocks if _inside(span[0].start, fields, *_WHEN)]
    main = [span for span in clocks if not _SIDE_EVENT.search(_clause_before(text, span[0].start))]
    # The start time may be repeated: with am or pm, with the end time, or beside the venue.
    start_times = [span for span in (*stated, *main, *clocks) if _same_time(span, (stated or main or clocks)[0])]
    days = [mention for mention in mentions if mention.type == "date" and not _MONTH.fullmatch(mention.value or "")]
    # A booking's own date is labelled, and the day that is booked stands beside the time.
    booked = bookings.slot(text, language, days, stated or main, title)
    if _RECEIPT.search(text, 0, 600) and not (booked or is_invitation):
        return None
    if booked and booked.clocks not in start_times:
        start_times = [booked.clocks]
    anchors = [span[0].start for span in start_times] or [cue.start() if (cue := _INVITES.search(text)) else 0]
    dated = [day for day in days if _inside(day.start, fields, *_WHEN)]
    if not stated and any(mention.type == "amount" for mention in mentions) and len(days) > len(dated):
        # On a bill, `Date:` is the day it was written.
        days, dated = [day for day in days if day not in dated], []
    nearest = min(days, key=lambda each: abs(each.start - anchors[0]), default=None)
    day = booked.day if booked else dated[0] if dated else nearest
    if day and not (booked or dated or stated) and abs(day.start - anchors[0]) > _NEAR:
        day = None
    when = day.value if day else _relative_day(text, anchors[0], written)
    place = next((field for field in fields if field.label == "place" and field.end > field.start), None)
    location = (
        _place(text, place) if place else _nearest_venue(text, mentions, anchors, [each[1:] for each in envelope])
    )

    around = f"{title} {text[max(0, anchors[0] - _NEAR) : anchors[0] + _NEAR]}"
    is_journey = bookings.TRAVEL.search(around)
    occasion = _OCCASION.search(around) or bookings.BOOKING.search(around) or is_journey
    invites = _INVITES.search(around)
    # A mail's own header has a subject, and a date with a time; but no place.
    if any(_inside(span[0].start, fields, "time", "when") for span in stated) or (dated and place):
        announced = bool(occasion or any(field.label in ("topic", "speaker", "who", "when") for field in fields))
    elif start_times and location:
        announced = bool(invites or (occasion and not _in_sentence(text, anchors[0])))
    else:
        announced = bool(occasion and invites and (start_times or location))
    if not (booked or (announced and (stated or dated or (is_short and (day or when))))):
        return None
    ends = [span[0] for span in clocks if _inside(span[0].start, fields, "end")]
    # Timetables, and languages other than English, use the 24-hour clock.
    as_written = is_journey or language != ENGLISH or _MORNING.search(around)
    start, end = _start_and_end(start_times, ends, 0 if as_written else 11 if _EVENING.search(around) else 7)
    topic = (booked and booked.label) or _topic(text, fields, title, recurring)
    if is_journey and not place and booked:
        # The only address on a ticket is the carrier's.
        location = None
    return Event(topic, when, start, end, location, _speaker(text, fields, mentions))


def _addressee(text: str, mentions: list[Mention]) -> list[Field]:
    """The addressee's name and address in a letter's head, which are not the speaker and the venue."""
    for greeted in salutations(text):
        head = [mention for mention in mentions if mention.end < greeted.start()]
        for person, address in pairwise(head):
            named = re.findall(r"\w+", greeted[0])[-1] in text[person.start : person.end].split()
            if named and address.type == "address" and address.start - person.end < 4:
                return [Field("envelope", person.start, address.end)]
    return []


def _same_time(one: tuple[Clock, ...], other: tuple[Clock, ...]) -> bool:
    return (one[0].hour % 12, one[0].minute) == (other[0].hour % 12, other[0].minute)


def _clause_before(text: str, at: int) -> str:
    return re.split(r"\n|\. ", text[max(0, at - 60) : at])[-1]


def _in_sentence(text: str, at: int) -> bool:
    line = text[:at].rpartition("\n")[2] + text[at:].partition("\n")[0]
    return sum(word.isalpha() and word.islower() for word in line.split()) > 3


def _relative_day(text: str, near: int, written: date | None) -> str | None:
    found = min(
        _RELATIVE.finditer(text, max(0, near - 200), near + 200), key=lambda m: abs(m.start() - near), default=None
    )
    if not (found and written):
        return None
    word = found[0].lower()
    return (next_weekday(word, written) if word in WEEKDAYS else written + timedelta(word == "tomorrow")).isoformat()


def _start_and_end(
    start_times: list[tuple[Clock, ...]], ends: list[Clock], earliest: int
) -> tuple[str | None, str | None]:
    """Without am or pm, an hour before `earliest` is after noon."""
    if not start_times:
        return None, None
    start = next((span[0] for span in start_times if span[0].unambiguous), start_times[0][0])
    end = next((span[1] for span in start_times if len(span) > 1), ends[0] if ends else None)
    if not start.unambiguous and start.hour < earliest:
        start = start._replace(hour=start.hour + 12)
    if end and not end.unambiguous and end.hour < min(start.hour, 12):
        end = end._replace(hour=end.hour + 12)
    return start.value, end.value if end else None


def _place(text: str, field: Field) -> str | None:
    lines = _lines_of(text, field)
    kept = [lines[0], *(line for line in lines[1:2] if _is_venue(line) and line[0] != "(")]
    return ", ".join(_tidy(line) for line in kept)[:_LONGEST_VALUE] or None


def _tidy(line: str) -> str:
    """Without a closing remark in brackets, unless that says where the room is."""
    name, _, remark = line.partition(" (")
    return (line if _is_venue(remark) else name).rstrip(" ,.*")


def _topic(text: str, fields: list[Field], title: str, recurring: Recurring) -> str | None:
    stated = [" ".join(_lines_of(text, field)) for field in fields if field.label == "topic"]
    quoted = re.findall(r'(?:^\s*|\b(?:titled|on|about):?\s+)["“]([A-Z][^"”]{10,200})["”]', text[:2000], re.MULTILINE)
    body = text[recurring.opening(text) :]
    if body == text and any(field.label == "envelope" for field in fields):
        body = letter_body(text)
    first = [line for line in sentences(body[:600]) if not re.match(rf"[^\d:]{{2,20}}:|{GREETING}|\W", line)]
    first = [line for line in first if sum(map(str.isalpha, line)) > len(line) / 2]
    # A subject line such as `Seminar on Friday` says less than the title in the text.
    specific = [each for each in stated if not _OCCASION.search(each)]
    heading = [line for line in first[:1] if line[-1] not in ".!?"]
    if body != text:
        # In a letter, the heading stands somewhere among the addresses and the date.
        lines = (line.strip() for line in text[:600].splitlines() if len(line.split()) <= 8)
        naming = (line for line in lines if _OCCASION.search(line) or bookings.BOOKING.search(line))
        heading = [line for line in naming if line[-1] not in ".!?"][:1] or heading
    named = [each[0][0].upper() + each[0][1:] for each in _NAMED_OCCASION.finditer(" ".join(first))]
    topic = next(filter(None, (*specific, *quoted, *stated, title, *heading, *named, *first)), "")
    return (
        re.sub(r"^(?:(?:re|fwd?): *)+", "", " ".join(topic.split()), flags=re.I).strip('"“”*# ')[:_LONGEST_VALUE]
        or None
    )


def _labelled(text: str) -> Iterator[Field]:
    labels = list(_FIELD.finditer(text))
    for number, label in enumerate(labels, 1):
        limit = labels[number].start() if number < len(labels) else len(text)
        start, end = label.end(), text.find("\n", label.end(), limit)
        end = limit if end < 0 else end
        yield Field("envelope" if _SENT_AT.search(text, start, end) else label.lastgroup or "", start, end)


def _inside(at: int, fields: list[Field], *labels: str) -> bool:
    return any(field.start <= at < field.end and (not labels or field.label in labels) for field in fields)


def _lines_of(text: str, field: Field) -> list[str]:
    """A value's first line, and those below it that are indented further than its label."""
    line = text[: field.start].rpartition("\n")[2].expandtabs()
    depth, lines = len(line) - len(line.lstrip()), [text[field.start : field.end]]
    for below in map(str.expandtabs, text[field.end :].split("\n", 4)[1:4]):
        if len(below) - len(below.lstrip()) <= depth + 1 or not below.strip() or re.match(r"\s*[\w /-]{2,20}:", below):
            break
        lines.append(below)
    return [" ".join(each.split()) for each in lines]


def _is_venue(line: str) -> bool:
    return re.search(rf"\b{_ROOM}|^\d+ [A-Z]", line) is not None


def _nearest_venue(text: str, mentions: list[Mention], anchors: list[int], envelope: list[Span]) -> str | None:
    """The likeliest venue: a room before an address and that before a town, and near an anchor, such as the time."""
    blanked = list(text)
    for start, end in [*envelope, *((each.start, each.end) for each in mentions if each.type in ("date", "time"))]:
        blanked[start:end] = ";" * (end - start)
    costs = [
        (cost + distance, start, end)
        for cost, reach, (start, end) in _venue_candidates("".join(blanked), mentions)
        if (distance := min(abs(start - anchor) for anchor in anchors)) < reach
    ]
    if not costs:
        return None
    _, start, end = min(costs)
    end = next((each.end for each in mentions if each.type == "address" and 0 <= each.start - end <= 2), end)
    return " ".join(re.sub(r",?\s*\n[ \t]+", ", ", text[start:end]).split())


def _venue_candidates(text: str, mentions: list[Mention]) -> Iterator[tuple[int, int, Span]]:
    """For each possible venue: a penalty and the greatest distance from an anchor, both in characters, and its span."""

    def introduced(start: int) -> bool:
        return _LEADS_IN.search(text, max(0, start - 12), start) is not None

    for match in _VENUE.finditer(text):
        if len(match[0].split()) > 1:
            yield (0 if introduced(match.start()) else 300), _VENUE_REACH, match.span()
    # On a bill or a booking, `Order 4471` looks the same.
    is_bill = bookings.BOOKING.search(text, 0, 600) or any(each.type == "reference" for each in mentions)
    codes = () if is_bill else _ROOM_CODE.finditer(text)
    yield from ((50, _WEAK_VENUE_REACH, match.span()) for match in codes if introduced(match.start()))
    yield from ((0, _VENUE_REACH, match.span(1)) for match in _ONLINE.finditer(text))
    for start, end, kind, _ in mentions:
        if kind == "address":
            yield 100, _VENUE_REACH, (start, end)
        elif kind in ("place", "organisation") and re.search(
            r"\b(?:in|at)(?: the)? \Z", text[max(0, start - 8) : start]
        ):
            yield 500, _WEAK_VENUE_REACH, (start, end)


def _speaker(text: str, fields: list[Field], mentions: list[Mention]) -> str | None:
    people = [mention for mention in mentions if mention.type == "person"]
    is_talk = _TALK.search(text)
    for field in fields:
        # Elsewhere, `Who:` names the patient or the guests.
        is_speaker = field.label == "speaker" or (field.label == "who" and is_talk)
        if is_speaker and (name := _labelled_speaker(text, field, people)):
            return " ".join(name.split())
    if not (people and is_talk):
        return None
    score, best = max((_speaker_score(text, person, people, fields), person) for person in people)
    return " ".join(text[best.start : best.end].split()) if score > 0 else None


def _labelled_speaker(text: str, field: Field, people: list[Mention]) -> str | None:
    name = re.split(r"[,(<;/]|\s{3}|\t| - | (?:of|from|and) ", text[field.start : field.end])[0].strip(' "*')
    plausible = name[:1].isupper() and name.lower() not in _NOBODY
    if plausible and len(name.split()) <= 3:
        return name
    named = (text[person.start : person.end] for person in people if field.start <= person.start < field.end)
    return next(named, name if plausible and len(name.split()) <= 5 else None)


def _speaker_score(text: str, person: Mention, people: list[Mention], fields: list[Field]) -> float:
    before, after = text[max(0, person.start - 30) : person.start], text[person.end : person.end + 160]
    words = text[person.start : person.end].split()
    opens_line = not before.rpartition("\n")[2].strip() or before.endswith(("  ", "\t"))
    is_signature = len(after.split()) < 3
    return (
        2 * bool(_GIVES_TALK.match(after) or _TALK_BY.search(before))
        + (opens_line and not is_signature) * (1 + bool(re.match(r"[ \t]*[\n,(]", after)))
        + (words[0].rstrip(".").title() in ("Dr", "Prof", "Professor"))
        + _inside(person.start, fields, "topic")
        + 0.5 * min(2, sum(other.value == person.value for other in people) - 1)
        - 2 * bool(_OTHER_ROLE.search(before))
        - 1.5 * (len(words) < 2)
        - person.start / 2000
    )
