"""Contacts and calendars: vCard and iCalendar."""

import quopri
import re

from desktop_miner.readers.dates import stated_date
from desktop_miner.readers.decoding import decode, read_text
from desktop_miner.readers.document import Document
from desktop_miner.readers.fields import clean
from desktop_miner.readers.source import Source

_SHOWN = frozenset({
    "FN", "N", "NICKNAME", "ORG", "TITLE", "ROLE", "TEL", "EMAIL", "ADR", "LABEL", "URL", "IMPP", "NOTE", "BDAY",
    "CATEGORIES", "SUMMARY", "DESCRIPTION", "LOCATION", "COMMENT", "CONTACT", "ORGANIZER", "ATTENDEE", "DTSTART",
    "DUE", "X-WR-CALNAME", "X-ABRELATEDNAMES", "X-SOCIALPROFILE",
})  # fmt: skip
_PROPERTY = re.compile(r'(?m)^(?:[\w-]+\.)?([\w-]+)((?:;(?:[^:"\n]|"[^"\n]*")*+)?):(.*)')
_QUOTED_PRINTABLE = re.compile(r"(?im)^[^:\n]*QUOTED-PRINTABLE[^:\n]*:(?:.*=\n)+")


def read(source: Source, document: Document) -> None:
    text = _QUOTED_PRINTABLE.sub(lambda lines: lines[0].replace("=\n", ""), clean(read_text(source, document)))
    text = re.sub(r"\n[ \t]", "", text)
    text = re.sub(r"(?ms)^BEGIN:(VTIMEZONE|VALARM)$.*?(?:^END:\1$|\Z)", "", text)
    lines, titles, starts = [], [], []
    for name, parameters, value in _PROPERTY.findall(text):
        name = name.upper()
        if name == "END":
            lines.append("")
        elif name in _SHOWN and (value := _shown(value, parameters)):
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


def _shown(value: str, parameters: str) -> str:
    if "QUOTED-PRINTABLE" in parameters.upper():
        charset = re.search(r"(?i)CHARSET=([\w-]+)", parameters)
        value = decode(quopri.decodestring(value.encode()), charset[1] if charset else None)
    value = re.sub(r"\\(.)|;+", lambda match: "\n" if match[1] in ("n", "N") else match[1] or " ", value)
    person = re.search(r'(?i);CN=("[^"]*"|[^;]*)', parameters)
    return " ".join([person[1].strip('"') if person else "", re.sub(r"(?i)^(mailto|tel):", "", value)]).strip()
