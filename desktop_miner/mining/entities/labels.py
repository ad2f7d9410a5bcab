"""Labelled lines, such as `Where: Room 12`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LABELS = {
    "topic": "topic|title|subject|what|event|thema|titel|objet|tema|conférence|vortrag",
    "date": "dates?|day|datum|termin|fecha",
    "when": "when|date ?(?:and|&|/) ?time|wann|quand|cuándo",
    "time": "time|starts?|zeit|uhrzeit|beginn|heure|hora",
    "end": "ends?|until|ende",
    "place": "place|where|location|venue|room|ort|wo|raum|lieu|où|lugar",
    "speaker": "(?:guest |keynote )?speakers?|who|presenters?|lecturer|(?:presented )?by|name|referent(?:in)?",
    "aside": r"from|to|cc|sent|received|posted\w*(?: by)?|hosts?\S*|contact|chair|organi[sz]er|advisor|rsvp|sponsors?",
}
_FIELD = re.compile(
    r"(?:^[ \t*>•-]*|(?<=\S)[ \t]{3,}|\t)(?:"
    + "|".join(f"(?P<{name}>{labels})" for name, labels in _LABELS.items())
    + r")\**[ \t]*:\**[ \t]*(?:\r?\n[ \t]+(?![\w ]+:))?",
    re.IGNORECASE | re.MULTILINE,
)
_SENT_AT = re.compile(r"\d:\d\d:\d\d|\d [+-]\d{4}\b")


class Field(NamedTuple):
    label: str
    """`aside` is for what is about the message, and not about the event: its sender, or when it was sent."""
    start: int
    end: int
    """Of the value's first line."""


def labelled(text: str) -> Iterator[Field]:
    labels = list(_FIELD.finditer(text))
    for number, label in enumerate(labels, 1):
        limit = labels[number].start() if number < len(labels) else len(text)
        start, end = label.end(), text.find("\n", label.end(), limit)
        end = limit if end < 0 else end
        yield Field("aside" if _SENT_AT.search(text, start, end) else label.lastgroup or "", start, end)


def inside(at: int, fields: list[Field], *labels: str) -> bool:
    return any(field.start <= at < field.end and (not labels or field.label in labels) for field in fields)


def lines_of(text: str, field: Field) -> list[str]:
    """A value's first line, and those below it that are indented further than its label."""
    line = text[: field.start].rpartition("\n")[2].expandtabs()
    depth, lines = len(line) - len(line.lstrip()), [text[field.start : field.end]]
    for below in map(str.expandtabs, text[field.end :].split("\n", 4)[1:4]):
        if len(below) - len(below.lstrip()) <= depth + 1 or not below.strip() or re.match(r"\s*[\w /-]{2,20}:", below):
            break
        lines.append(below)
    return [" ".join(each.split()) for each in lines]
