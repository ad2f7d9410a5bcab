"""Postal and email addresses."""

import re
from collections.abc import Iterator

from desktop_miner.engine.recurring import postal
from desktop_miner.features.documents.entities.mention import Mention

_HEAD = 1000
_NAME = r"[A-ZÀ-Þ][\w'’.-]{1,25}"
_BREAK = r"(?:,[ \t]*|,?[ \t]*\r?\n[ \t]*)"
_STREET = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Boulevard|Blvd|Way|Close|Court|Crescent|Place|Square|Terrace|Gardens"
    "|Parkway|Highway|Grove|Row|Mews"
)
_POSTCODE = r"(?:[A-Z]{2},? {1,2}\d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]{2} [A-Z]\d[A-Z] \d[A-Z]\d)\b"
_TOWN = rf"{_NAME}(?: {_NAME}){{0,2}}"
_CODE_FIRST = rf"(?:{_BREAK}\d{{4,5}}(?: ?[A-Z]{{2}})? [A-ZÀ-Þ][\w-]+)"
_NUMBER_FIRST = re.compile(
    rf"\d(?<![\w.,/-]\d)\d{{0,4}}[a-zA-Z]?,? "
    rf"(?:(?:(?:{_NAME}|\d+(?:st|nd|rd|th)) ){{1,3}}(?:{_STREET})\b(?: [NS][EW]\b)?"
    rf"(?:\.?(?:{_BREAK}(?:Suite|Apt\.?|Unit) \w+)?(?:{_BREAK}{_TOWN}){{1,2}}(?:{_BREAK}| ){_POSTCODE})?"
    rf"|(?i:rue|avenue|boulevard|chemin|allée|quai) (?:d[eu]s? |la |l'|d')*{_TOWN}{_CODE_FIRST}?)"
)
_STREET_FIRST = re.compile(
    rf"(?:[A-ZÄÖÜ][\w-]{{1,30}}(?:er )?(?i:stra(?:ße|sse|at)|str\.|weg|platz|allee|gasse|laan|gracht)"
    rf"|(?:Calle|Avenida|Rua|Viale|Piazza) (?:d[ae]l? |la )*{_TOWN},?) \d{{1,4}}[a-z]?\b{_CODE_FIRST}?"
)
_MAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{1,63}\.){1,6}[A-Za-z]{2,24}(?![\w-]|\.\w)")


def addresses(text: str) -> Iterator[Mention]:
    """Those that a word for a street gives away, also in a sentence; then those of a letterhead, by their postcode."""
    spans = [match.span() for pattern in (_NUMBER_FIRST, _STREET_FIRST) for match in pattern.finditer(text)]
    spans += [(one.lines[0][0], one.lines[-1][1]) for one in postal.addresses(text[:_HEAD]) if len(one.lines) > 1]
    for start, end in spans:
        yield Mention(start, end, "address", re.sub(r",?\s*\n\s*", ", ", text[start:end]))
    if "@" in text:
        yield from (Mention(*match.span(), "email", match[0].lower()) for match in _MAIL.finditer(text))
