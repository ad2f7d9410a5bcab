"""A person's role in an organisation, from the words between their mentions (after Hearst 1992)."""

import re
from itertools import pairwise

from desktop_miner.features.documents.entities.gazetteer import ROLES
from desktop_miner.features.documents.entities.mention import Mention
from desktop_miner.values.documents import Relation

_ROLE = (
    r"(?P<role>(?:(?!(?:an?|the|is|was|of|at|and|to|by|with) )[a-z-]+ ){0,3}"
    rf"(?:{'|'.join(sorted(ROLES))})(?: of [a-z]+(?: [a-z]+)?(?= at |,))?)"
)
_AFTER_PERSON = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:,| \(|,? (?:who )?(?:is|was|became|has been|serves as|works as)(?: now| currently)?) ?(?:an? |the )?"
        rf"{_ROLE}(?: (?:of|at|for|with|in)|,)(?: the)? ",
        r"(?:,? (?:of|from|(?:who )?works (?:at|for)|joined)(?: the)? | \()",
    )
]
_AFTER_ORGANISATION = re.compile(rf"(?:['’]s)? (?:{_ROLE},? )?", re.IGNORECASE)
_SIGNED = re.compile(rf",? ?\n(?:{_ROLE}(?:,? ?\n|, ))?", re.IGNORECASE)
_BEFORE_ORGANISATION = re.compile(rf"\b{_ROLE} (?:of|at)(?: the)? \Z", re.IGNORECASE)
_FARTHEST = 120


def relations(text: str, mentions: list[Mention]) -> list[Relation]:
    """`mentions` are in order."""
    found: dict[tuple[str, str], str | None] = {}
    named = [mention for mention in mentions if mention.type in ("person", "organisation")]
    for first, second in pairwise(named):
        if first.type == second.type or second.start - first.end > _FARTHEST:
            continue
        person, organisation = (first, second) if first.type == "person" else (second, first)
        related, role = (_after_person if first is person else _after_organisation)(text, first, second)
        if related and person.value and organisation.value:
            key = (person.value, organisation.value)
            found[key] = found.get(key) or (role and role.lower() if role and not role.isupper() else role)
    return [Relation(person, role, organisation) for (person, organisation), role in found.items()]


def _after_person(text: str, person: Mention, organisation: Mention) -> tuple[bool, str | None]:
    between = text[person.end : organisation.start]
    flat, lines = re.sub(r"\s+", " ", between), re.sub(r"[^\S\n]*\n[^\S\n]*", "\n", between)
    match = next(filter(None, (pattern.fullmatch(flat) for pattern in _AFTER_PERSON)), None) or _SIGNED.fullmatch(lines)
    return match is not None, match.groupdict().get("role") if match else None


def _after_organisation(text: str, organisation: Mention, person: Mention) -> tuple[bool, str | None]:
    between = re.sub(r"\s+", " ", text[organisation.end : person.start])
    if between == ", " and (
        lead := _BEFORE_ORGANISATION.search(text, max(0, organisation.start - 60), organisation.start)
    ):
        return True, lead["role"]
    match = _AFTER_ORGANISATION.fullmatch(between)
    # A role that is also a title, as in `Acme Ltd President Jo Bloggs`, is part of the person's mention.
    title = text[person.start : person.end].split()[0]
    role = match and (
        match["role"]
        or (title if title.lower() in ROLES and "\n" not in text[organisation.end : person.start] else None)
    )
    return bool(role), role or None
