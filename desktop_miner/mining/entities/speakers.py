"""Who gives an announced talk."""

import re

from desktop_miner.mining.entities.labels import Field, inside
from desktop_miner.mining.entities.mention import Mention

_TALK = re.compile(r"seminar|talk|lecture|colloqui|speak|present|webinar|defen[cs]e|abstract|vortrag", re.IGNORECASE)
_GIVES_TALK = re.compile(
    r"[^.]{0,120}?\b(?:will\s(?:be\s)?(?:speak|talk|giv|present|discuss|lectur|describ|visit)|presents|speaks"
    r"|is\s(?:giving|speaking|talking|visiting))"
)
_TALK_BY = re.compile(
    r"\b(?:(?:talk|lecture|seminar|presentation|given|presented|led)\sby|speakers?\s(?:is|will be)|welcome)\W*\Z"
    r"|\n\s*by\s+\Z",
    re.IGNORECASE,
)
_OTHER_PART = re.compile(
    r"\b(?:contact|host(?:ed)?(?: by)?|call|e?mail|with|dear|hi|regards|thanks|sincerely|wishes|to|of|at)\W*\Z|--\s*\Z",
    re.IGNORECASE,
)
_NOBODY = ("all", "everyone", "tba", "tbc", "tbd")


def speaker(text: str, fields: list[Field], mentions: list[Mention]) -> str | None:
    people = [mention for mention in mentions if mention.type == "person"]
    for field in fields:
        if field.label == "speaker" and (name := _stated(text, field, people)):
            return " ".join(name.split())
    if not (people and _TALK.search(text)):
        return None
    evidence, best = max((_evidence(text, person, people, fields), person) for person in people)
    return " ".join(text[best.start : best.end].split()) if evidence > 0 else None


def _stated(text: str, field: Field, people: list[Mention]) -> str | None:
    name = re.split(r"[,(<;/]|\s{3}|\t| - | (?:of|from|and) ", text[field.start : field.end])[0].strip(' "*')
    plausible = name[:1].isupper() and name.lower() not in _NOBODY
    if plausible and len(name.split()) <= 3:
        return name
    named = (text[person.start : person.end] for person in people if field.start <= person.start < field.end)
    return next(named, name if plausible and len(name.split()) <= 5 else None)


def _evidence(text: str, person: Mention, people: list[Mention], fields: list[Field]) -> float:
    before, after = text[max(0, person.start - 30) : person.start], text[person.end : person.end + 160]
    words = text[person.start : person.end].split()
    opens_line = not before.rpartition("\n")[2].strip() or before.endswith(("  ", "\t"))
    signs = len(after.split()) < 3
    return (
        2 * bool(_GIVES_TALK.match(after) or _TALK_BY.search(before))
        + (opens_line and not signs) * (1 + bool(re.match(r"[ \t]*[\n,(]", after)))
        + (words[0].rstrip(".").title() in ("Dr", "Prof", "Professor"))
        + inside(person.start, fields, "topic")
        + 0.5 * min(2, sum(other.value == person.value for other in people) - 1)
        - 2 * bool(_OTHER_PART.search(before))
        - 1.5 * (len(words) < 2)
        - person.start / 2000
    )
