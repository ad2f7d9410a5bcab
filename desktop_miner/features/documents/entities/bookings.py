"""A day and a time that stand together and lie ahead, as in a flight, a table booking or an appointment."""

import re
from typing import NamedTuple

from desktop_miner.engine.text import tagging
from desktop_miner.engine.text.languages import ENGLISH
from desktop_miner.features.documents.entities.mention import Mention
from desktop_miner.features.documents.entities.times import Clock

TRAVEL = re.compile(
    r"\b(?:flights?|boarding|itinerary|depart(?:s|ures?|ing)|ferry|train|flug\w*|abflug|abfahrt|fahrkarte|vol(?!\.)|départ|embarquement"
    r"|vuelo|salida|volo|partenza|vlucht|vertrek|voo|partida)\b",
    re.IGNORECASE,
)
BOOKING = re.compile(
    r"\b(?:book(?:ing|ed)|r[eé]serv(?:a[tcç]\w+|a|ed|ier\w+|er\w+|ée?)|appointments?|table for|e-tickets?|\w*termin"
    r"|termin(?:best|erinn)\w+|buchungs\w+|gebucht|rendez-vous|cita|prenota\w+|appuntamento|afspraak|boeking|consulta"
    r"|marcação)\b(?<!rights reserved)",
    re.IGNORECASE,
)
# Words before a moment that is not the one to be there: when the paper was made, or a deadline.
_OTHER_MOMENT = re.compile(
    r"\b(?:(?:booked|made|placed) on|(?:booking|order) date|issued|printed|created|paid|sent|received|updated|by|before"
    r"|until|ends|expires|closes|due|deadline|bis|gebucht am|erstellt|gedruckt|émis|avant|hasta|entro|vóór|até)\b"
    r"[^\n.,]{0,16}\Z",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"(?<=[a-z\d]{2})[.!?](?=\s+[A-Z]|\s*\Z)|\n(?![a-z])")
_GAP = 30
_SHORT = 3000


class Slot(NamedTuple):
    day: Mention
    clocks: tuple[Clock, ...]
    label: str
    """In a table, the words of its row before it: `XY123 Leeds to Nice`."""


def slot(text: str, language: str, days: list[Mention], spans: list[tuple[Clock, ...]], title: str) -> Slot | None:
    """The first one. Without a word for a booking, it must stand in an English sentence that is not about the past."""
    is_booking = any(cue.search(f"{title}\n{text[:_SHORT]}") for cue in (BOOKING, TRAVEL))
    for clocks in spans:
        gaps = [(max(day.start - clocks[-1].end, clocks[0].start - day.end), day) for day in days]
        gap, day = min(gaps, default=(_GAP, None))
        if day is None or gap >= _GAP:
            continue
        first, last = min(day.start, clocks[0].start), max(day.end, clocks[-1].end)
        start = max((end.end() for end in _CLAUSE_END.finditer(text, max(0, first - 200), first + 1)), default=0)
        end = found.start() if (found := _CLAUSE_END.search(text, last)) else len(text)
        before = text[min(start, first) : first]
        tags = tagging.tag(text[first - len(before) : end])[1] if language == ENGLISH else []
        if "VBD" in tags and "VBZ" not in tags and "MD" not in tags:
            continue
        is_sentence = any(tag in ("MD", "VBZ", "VBP", "VB") for tag in tags) and text[end : end + 1] in (".", "!")
        is_whole = not _CLAUSE_END.search(text, first, last)
        if (is_booking or (is_sentence and is_whole and len(text) <= _SHORT)) and not _OTHER_MOMENT.search(before):
            is_row = is_whole and text[end : end + 1] in "\n" and ":" not in before and len(before.split()) > 2
            is_row = is_row and not before.split()[-1].islower()
            return Slot(day, clocks, " ".join(before.split()).strip(" ,-–") if is_row else "")
    return None
