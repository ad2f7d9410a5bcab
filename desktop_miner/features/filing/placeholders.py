"""A file's facts in a name or a folder: `{date} {from} {type}`."""

import re
from collections.abc import Mapping

from desktop_miner.values.facts import Facts
from desktop_miner.values.phrases import type_name

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_LONGEST_VALUE, _LONGEST_ABBREVIATION = 70, 4


def values_of(facts: Facts) -> dict[str, str]:
    """By placeholder, the facts that are known."""
    day = facts.date or ""
    values = {"date": day, "year": day[:4], "month": day[5:7], "type": type_name(facts.type)}
    values |= {"from": _in_mixed_case(name_part(facts.issuer or "")), "reference": name_part(facts.reference or "")}
    return {key: value for key, value in values.items() if value}


def name_part(text: str) -> str:
    """A document's own words, made fit for a part of a name. They can neither add a folder nor a placeholder."""
    words = re.sub(r'[\x00-\x1f<>:"|?*{}\ud800-\udfff]', " ", re.sub(r"[/\\]", "-", text)).split()
    part = " ".join(words)
    return (part if len(part) <= _LONGEST_VALUE else part[:_LONGEST_VALUE].rsplit(" ", 1)[0]).strip(" .,-")


def _in_mixed_case(name: str) -> str:
    """A letterhead in capitals. Short names and words without a vowel are likely to be abbreviations."""
    words = name.split()
    if not name.isupper() or max(map(len, words)) <= _LONGEST_ABBREVIATION:
        return name
    return " ".join(word.capitalize() if re.search("[AEIOUY]|[^A-Z]", word) else word for word in words)


def fill(template: str, values: Mapping[str, str]) -> str:
    """Placeholders without a value stay as they are."""
    return PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), template)
