"""The event that a text announces (the seminar task of Freitag 1998): from labelled lines, else from its prose."""

import re
from datetime import date, timedelta
from itertools import pairwise

from desktop_miner.mining.entities import times, venues
from desktop_miner.mining.entities.labels import Field, inside, labelled, lines_of
from desktop_miner.mining.entities.mention import Mention
from desktop_miner.mining.entities.speakers import speaker
from desktop_miner.mining.entities.times import Clock
from desktop_miner.text.dates import WEEKDAYS, next_weekday
from desktop_miner.text.letters import GREETING, letter_body, salutations
from desktop_miner.text.sentences import sentences
from desktop_miner.values.documents import Event

READ = 8000
"""An announcement comes to the point within so many characters."""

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
_RECORD = re.compile(
    r"\b(?:minutes of|meeting minutes|^\s*minutes|receipt|subtotal|apologies:|present:|took place|was held)",
    re.I | re.M,
)
_BESIDE = re.compile(r"refreshments|coffee|doors|cookies|\btea\b|rsvp|deadline|reply|regist|wrote:", re.IGNORECASE)
_RELATIVE = re.compile(rf"\b(?:today|tonight|tomorrow|{'|'.join(WEEKDAYS)})\b", re.IGNORECASE)
_EVENING = re.compile(r"evening|tonight|dinner|party", re.IGNORECASE)
_SERIES = re.compile(r"\b(?:seminars?|colloquium|series)$", re.IGNORECASE)
_MONTH = re.compile(r"\d{4}-\d\d")
_WHEN = ("date", "time", "when")
_NEAR = 400
_LONGEST_VALUE = 200


def event(text: str, mentions: list[Mention], written: date | None, title: str = "") -> Event | None:
    """`mentions` are those of `text`, in order. `written` gives `tomorrow` and `on Friday` their dates."""
    is_short, text = len(text) <= 3 * READ, text[:READ]
    if _RECORD.search(text, 0, 600) and not _INVITES.search(text, 0, 600):
        return None
    fields = list(labelled(text))
    fields += _addressee(text, mentions)
    asides = [field for field in fields if field.label == "aside"]
    mentions = [mention for mention in mentions if mention.end <= READ and not inside(mention.start, asides)]
    clocks = [span for span in times.spans(text) if not inside(span[0].start, asides) and not span[0].to_the_second]
    stated = [span for span in clocks if inside(span[0].start, fields, *_WHEN)]
    main = [span for span in clocks if not _BESIDE.search(_clause_before(text, span[0].start))]
    # The same time may stand again: with its half of the day, with its end, or beside the venue.
    hours = [span for span in (*stated, *main, *clocks) if _same_time(span, (stated or main or clocks)[0])]
    anchors = [span[0].start for span in hours] or [cue.start() if (cue := _INVITES.search(text)) else 0]
    days = [mention for mention in mentions if mention.type == "date" and not _MONTH.fullmatch(mention.value or "")]
    dated = [day for day in days if inside(day.start, fields, *_WHEN)]
    day = dated[0] if dated else min(days, key=lambda each: abs(each.start - anchors[0]), default=None)
    if day and not (dated or stated) and abs(day.start - anchors[0]) > _NEAR:
        day = None
    when = day.value if day else _relative_day(text, anchors[0], written)
    place = next((field for field in fields if field.label == "place" and field.end > field.start), None)
    location = _place(text, place) if place else venues.nearest(text, mentions, anchors, [each[1:] for each in asides])

    around = f"{title} {text[max(0, anchors[0] - _NEAR) : anchors[0] + _NEAR]}"
    occasion, invites = _OCCASION.search(around), _INVITES.search(around)
    # A mail's own header has a subject, and a date with a time; but no place.
    if any(inside(span[0].start, fields, "time", "when") for span in stated) or (dated and place):
        announced = bool(occasion or any(field.label in ("topic", "speaker", "when") for field in fields))
    elif hours and location:
        announced = bool(invites or (occasion and not _in_sentence(text, anchors[0])))
    else:
        announced = bool(occasion and invites and (hours or location))
    if not (announced and (stated or dated or (is_short and (day or when)))):
        return None
    ends = [span[0] for span in clocks if inside(span[0].start, fields, "end")]
    start, end = _start_and_end(hours, ends, evening=bool(_EVENING.search(around)))
    return Event(_topic(text, fields, title), when, start, end, location, speaker(text, fields, mentions))


def _addressee(text: str, mentions: list[Mention]) -> list[Field]:
    """A letter's head has the name that its salutation repeats, and that person's address."""
    for greeted in salutations(text):
        head = [mention for mention in mentions if mention.end < greeted.start()]
        for person, address in pairwise(head):
            named = re.findall(r"\w+", greeted[0])[-1] in text[person.start : person.end].split()
            if named and address.type == "address" and address.start - person.end < 4:
                return [Field("aside", person.start, address.end)]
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


def _start_and_end(hours: list[tuple[Clock, ...]], ends: list[Clock], evening: bool) -> tuple[str | None, str | None]:
    if not hours:
        return None, None
    start = next((span[0] for span in hours if span[0].settled), hours[0][0])
    end = next((span[1] for span in hours if len(span) > 1), ends[0] if ends else None)
    # Nobody is invited for half past three in the night.
    if not start.settled and start.hour < (11 if evening else 8):
        start = start._replace(hour=start.hour + 12)
    if end and not end.settled and end.hour < min(start.hour, 12):
        end = end._replace(hour=end.hour + 12)
    return start.value, end.value if end else None


def _place(text: str, field: Field) -> str | None:
    lines = lines_of(text, field)
    kept = [lines[0], *(line for line in lines[1:2] if venues.is_venue(line) and line[0] != "(")]
    return ", ".join(_tidy(line) for line in kept)[:_LONGEST_VALUE] or None


def _tidy(line: str) -> str:
    """Without a closing remark in brackets, unless that says where the room is."""
    name, _, remark = line.partition(" (")
    return (line if venues.is_venue(remark) else name).rstrip(" ,.*")


def _topic(text: str, fields: list[Field], title: str) -> str | None:
    stated = [" ".join(lines_of(text, field)) for field in fields if field.label == "topic"]
    quoted = re.findall(r'(?:^\s*|\b(?:titled|on|about):?\s+)["“]([A-Z][^"”]{10,200})["”]', text[:2000], re.MULTILINE)
    body = letter_body(text) if any(field.label == "aside" for field in fields) else text
    first = [line for line in sentences(body[:600]) if not re.match(rf"[^\d:]{{2,20}}:|{GREETING}|\W", line)]
    # A subject line such as `Seminar on Friday` says less than the title in the text.
    telling = [each for each in stated if not _OCCASION.search(each)]
    heading = [line for line in first[:1] if line[-1] not in ".!?"]
    if heading and _SERIES.search(heading[0]):
        heading = [line for line in first[1:2] if re.fullmatch(r"\D*[^\d.!]", line) and " " in line] or heading
    named = [each[0][0].upper() + each[0][1:] for each in _NAMED_OCCASION.finditer(" ".join(first))]
    topic = next(filter(None, (*telling, *quoted, *stated, title, *heading, *named, *first)), "")
    return (
        re.sub(r"^(?:(?:re|fwd?): *)+", "", " ".join(topic.split()), flags=re.I).strip('"“”*# ')[:_LONGEST_VALUE]
        or None
    )
