"""Contacts and calendars: vCard through vobject, iCalendar through icalendar.

Both are read line by line. The libraries' whole-file parsers refuse an export that is cut short or has one bad line.
"""

import io
import quopri
import re
from collections.abc import Iterator
from contextlib import suppress

import vobject

from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.decoding import decode, read_text
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import clean
from desktop_miner.engine.readers.source import Source

_SHOWN = frozenset({
    "FN", "N", "NICKNAME", "ORG", "TITLE", "ROLE", "TEL", "EMAIL", "ADR", "LABEL", "URL", "IMPP", "NOTE", "BDAY",
    "CATEGORIES", "SUMMARY", "DESCRIPTION", "LOCATION", "COMMENT", "CONTACT", "ORGANIZER", "ATTENDEE", "DTSTART",
    "DUE", "X-WR-CALNAME", "X-ABRELATEDNAMES", "X-SOCIALPROFILE",
})  # fmt: skip
_NAME = re.compile(r"(?:[\w-]+\.)?([\w-]+)[;:]")
_NOT_SHOWN = re.compile(r"(?ms)^BEGIN:(VTIMEZONE|VALARM)$.*?(?:^END:\1$|\Z)")


def read(source: Source, document: Document) -> None:
    lines, titles, starts = [], [], []
    for name, parameters, value in _properties(clean(read_text(source, document))):
        if name == "END":
            lines.append("")
        elif value := _shown(value, parameters):
            if name in ("FN", "SUMMARY"):
                titles.append(value)
            elif name == "DTSTART" and (start := stated_date(value)):
                starts.append(start)
                value = start.date().isoformat()
            lines.append(value)
    document.pages = ["\n".join(lines).strip()]
    if len(titles) == 1:
        document.title = titles[0]
        document.date = starts[0] if starts else None


def _properties(text: str) -> Iterator[tuple[str, dict[str, str], str]]:
    """Name, parameters and escaped value of each property that is shown, and of each END."""
    is_calendar = "BEGIN:VCALENDAR" in text[:1000].upper()
    # vobject also unfolds the quoted-printable lines of the old versions of both formats, which icalendar cannot.
    for line, _ in vobject.base.getLogicalLines(io.StringIO(_NOT_SHOWN.sub("", text))):
        name = match[1].upper() if (match := _NAME.match(line)) else ""
        if name not in _SHOWN and name != "END":
            continue
        head, _, value = line.partition(":")
        parameters: dict[str, str] = {}
        if ";" in head:
            # A malformed parameter, such as Android's custom label, must not make us drop the value.
            with suppress(ValueError, vobject.base.ParseError):
                parameters, value = _calendar_line(line) if is_calendar else _card_line(line)
        if "QUOTED-PRINTABLE" in head.upper():
            value = decode(quopri.decodestring(value.encode()), parameters.get("CHARSET"))
        yield name, parameters, value


def _calendar_line(line: str) -> tuple[dict[str, str], str]:
    from icalendar.parser import Contentline

    _, parameters, value = Contentline(line).raw_parts()  # type: ignore[no-untyped-call]
    return {key: each if isinstance(each, str) else ",".join(each) for key, each in parameters.items()}, value


def _card_line(line: str) -> tuple[dict[str, str], str]:
    _, parameters, value, _ = vobject.base.parseLine(line)
    return {key.upper(): ",".join(values) for key, *values in parameters}, value


def _shown(value: str, parameters: dict[str, str]) -> str:
    """A property's value as text: unescaped, its parts joined by spaces, an address preceded by the person's name."""
    value = re.sub(r"\\(.)|;+", lambda match: "\n" if match[1] in ("n", "N") else match[1] or " ", value)
    return " ".join([parameters.get("CN", ""), re.sub(r"(?i)^(mailto|tel):", "", value)]).strip()
