"""The patterns in which a folder's files are named, such as `Statement_{year}-{month}`, and a new name in one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from desktop_miner.engine.text.characters import fold
from desktop_miner.engine.text.dates import MONTHS
from desktop_miner.features.filing.periods import follows
from desktop_miner.features.filing.placeholders import PLACEHOLDER, fill, values_of
from desktop_miner.values.facts import Facts

_YEAR, _MONTH, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>0[1-9]|1[0-2])", r"(?P<day>[0-3]\d)"
_DATE_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-_. ]?{_MONTH}[-_. ]?{_DAY}",
        rf"{_DAY}[-_. ]{_MONTH}[-_. ]{_YEAR}",
        rf"{_MONTH}[-_. ]{_DAY}[-_. ]{_YEAR}",
        rf"{_YEAR}[-_. ]?{_MONTH}",
        rf"{_MONTH}[-_. ]{_YEAR}",
        rf"(?<![^\W\d_])(?P<month_name>{'|'.join(MONTHS)})[-_. ]?{_YEAR}",
        rf"{_YEAR}[-_. ]?(?P<month_name>{'|'.join(MONTHS)})(?![^\W\d_])",
        rf"{_YEAR}[-–_](?:(?P<next_year>\d{{4}})|(?P<next_yy>\d\d))",
        _YEAR,
    )
]
_ENGLISH_MONTHS = [next(name for name in MONTHS if MONTHS[name] == number) for number in range(1, 13)]
_WORD = re.compile(r"[^\W\d_]+")


class Example(NamedTuple):
    """A file that is named in a pattern."""

    facts: Facts
    lag: int | None
    """Months by which the name lies before the paper's date: December's statement may be dated in January."""
    month_name: str


Patterns = dict[str, list[Example]]


def patterns_of(files: Iterable[tuple[str, Facts]]) -> Patterns:
    """`files` are names without their extension, with their facts. Only names that hold a date have a pattern."""
    patterns: Patterns = defaultdict(list)
    for stem, facts in files:
        values = values_of(facts)
        if len(reference := values.get("reference", "")) > 4:
            stem = stem.replace(reference, "{reference}")
        if not (found := _date_in(stem, facts)):
            continue
        parts = {key: text for key, text in found.groupdict().items() if text}
        for key in sorted(parts, key=found.start, reverse=True):
            stem = f"{stem[: found.start(key)]}{{{key}}}{stem[found.end(key) :]}"
        for key in values.keys() & {"from", "type"}:
            stem = re.sub(rf"(?<![^\W_]){re.escape(values[key])}(?![^\W_])", f"{{{key}}}", stem)
        patterns[stem].append(Example(facts, _lag(parts, facts.date), parts.get("month_name", "")))
    return patterns


def name_like(patterns: Patterns, facts: Facts, text: str) -> str | None:
    """The name, without an extension, in the best pattern that is true of this paper."""
    words, names = set(_WORD.findall(fold(text))), []
    for template, examples in patterns.items():
        fixed = PLACEHOLDER.sub(" ", template)
        own_words = _WORD.findall(fold(fixed))
        series = [one for one in examples if (one.facts.issuer, one.facts.type) == (facts.issuer, facts.type)]
        is_said = words.issuperset(own_words)
        if not own_words and "{from}" in template:
            fits = len(examples) > 1
        elif facts.issuer:
            # One example is enough only if the paper has its words: the garage's next bill is not "Clutch 2025".
            fits = len(series) > 1 or (bool(series) and is_said and not re.search(r"\d", fixed))
        else:
            fits = len(series) > 1 and is_said
        if fits and (name := _filled(template, series or examples, facts, text)):
            names.append((is_said, len(series), len(examples), name))
    return max(names)[-1] if names else None


def _date_in(stem: str, facts: Facts) -> re.Match[str] | None:
    """Of the readings of 03-04-2024, the one that is the paper's own date."""
    found = [match for form in _DATE_FORMS if (match := form.search(stem)) and _is_possible(match.groupdict())]
    days = (match for match in found if "day" in match.groupdict())
    return next((one for one in days if "-".join(one.group("year", "month", "day")) == facts.date), None) or next(
        iter(found), None
    )


def _is_possible(parts: dict[str, str | None]) -> bool:
    second = parts.get("next_year") or parts.get("next_yy")
    return not second or follows(parts["year"] or "", second)


def _lag(parts: dict[str, str], day: str | None) -> int | None:
    if not day:
        return None
    month = int(parts.get("month") or MONTHS.get(parts.get("month_name", "").lower()) or day[5:7])
    return (int(day[:4]) - int(parts["year"])) * 12 + int(day[5:7]) - month


def _filled(template: str, examples: list[Example], facts: Facts, text: str) -> str | None:
    lags = Counter(one.lag for one in examples if one.lag is not None)
    lag, agreeing = lags.most_common(1)[0] if lags else (0, 1)
    if not facts.date or agreeing * 2 <= lags.total() or (lag and "{day}" in template):
        return None
    year, month = divmod(int(facts.date[:4]) * 12 + int(facts.date[5:7]) - 1 - lag, 12)
    values = values_of(facts) | {"year": str(year), "month": f"{month + 1:02}", "day": facts.date[8:]}
    values |= {"next_year": str(year + 1), "next_yy": str(year + 1)[2:]}
    if "{month_name}" in template and (name := _month_name(month + 1, [one.month_name for one in examples], text)):
        values["month_name"] = name
    return fill(template, values) if values.keys() >= set(PLACEHOLDER.findall(template)) else None


def _month_name(month: int, used: list[str], text: str) -> str | None:
    """As a neighbour spells it; else in English, if they are; else as the paper does."""
    spellings = [name for name in used if MONTHS.get(name.lower()) == month]
    if all(any(english.startswith(name.lower()) for english in _ENGLISH_MONTHS) for name in used):
        spellings.append(_ENGLISH_MONTHS[month - 1][: 3 if max(map(len, used)) == 3 else None])
    spellings += [word for word in _WORD.findall(text) if MONTHS.get(word.lower()) == month]
    return (spellings[0].lower() if used[0].islower() else spellings[0].capitalize()) if spellings else None
