"""The year, month or tax year that a file belongs to."""

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from desktop_miner.engine.text.dates import MONTHS, resolve_dates
from desktop_miner.engine.text.languages import ENGLISH

# Not a part of a longer number or of an amount; 20240315 is a date.
YEARS = re.compile(
    r"(?<![\d$€£#])(?<!\d[.,])(?:19[7-9]\d|20\d\d)(?:(?![.,]\d\d(?![\d.]))(?!\d)|(?=[01]\d[0-3]\d(?!\d)))"
)
_DOTTED_DATE = re.compile(r"(?<!\d)\d\d?\.\d\d?\.(?=\d{4}(?!\d))")
_YEAR_AND_MONTH = re.compile(r"(?<!\d)(?:19|20)\d\d[-_. ]?(0[1-9]|1[0-2])(?:[-_. ]?[0-3]\d)?(?!\d)")
_TWO_YEARS = re.compile(r"(?<!\d)((?:19|20)\d\d) ?[-–/_] ?((?:19|20)?\d\d)(?![\d/-])")
_YEARS_AHEAD = 1


class Period(NamedTuple):
    year: int
    doubt: str | None
    month: int = 1


Teller = Callable[[str, str, float | None, float], Period]
"""Given a file's name, text, own date and modified time."""


def follows(year: str, other: str) -> bool:
    """Whether `other`, in two digits or four, is the next year."""
    return str(int(year) + 1).endswith(other)


def year_of(name: str, text: str, date: float | None, modified: float) -> Period:
    """By the name, else the text, else the document's own date. It is in doubt where these disagree."""
    clues = {"name": _years_in(os.path.splitext(name)[0]), "text": _years_in(text), "date": _year_at(date)}
    clues = {source: years for source, years in clues.items() if years}
    if not clues:
        number = (_year_at(modified) or [time.localtime().tm_year])[0]
        return Period(number, "Only its modified time tells its year.")
    first, *others = clues.values()
    agreed = [year for year in first if all(year in years for years in others)]
    if len(agreed) == 1:
        return Period(agreed[0], None)
    told = ", ".join(f"its {source} says {' or '.join(map(str, years[:3]))}" for source, years in clues.items())
    return Period((agreed or first)[0], f"Its year is unclear: {told}.")


def month_of(name: str, text: str, date: float | None, modified: float) -> Period:
    """By the name, else the document's own date, else the dates in its text."""
    year, named = year_of(name, text, date, modified), [int(found) for found in _YEAR_AND_MONTH.findall(name)]
    named += [MONTHS[word] for word in re.findall(r"[^\W\d_]+", name.lower()) if word in MONTHS]
    months = [*named, *(moment.tm_mon for moment in _local(date))]
    if not months:
        told = (value or "" for _, value in resolve_dates(text, None, ENGLISH))
        months = _commonest(int(value[5:7]) for value in told if value.startswith(f"{year.year}-"))
    if not months:
        month = (_local(modified) or [time.localtime()])[0].tm_mon
        return Period(year.year, year.doubt or "Only its modified time tells its month.", month)
    doubt = "It tells more than one month." if len(set(months)) > 1 else None
    return Period(year.year, year.doubt or doubt, months[0])


def span_of(name: str, text: str, date: float | None, modified: float) -> Period:
    """The first year of a span such as 2023/24. A date cannot tell, since tax and school years start in any month."""
    told = [
        Counter(int(first) for first, second in _TWO_YEARS.findall(source) if follows(first, second))
        for source in (name, text)
    ]
    years = [counts.most_common(1)[0][0] for counts in told if counts]
    if not years:
        return Period(year_of(name, text, date, modified).year, "It names no span of years, as its folders do.")
    return Period(years[0], "Its name and its text tell different years." if len(set(years)) > 1 else None)


def _years_in(text: str) -> list[int]:
    latest = time.localtime().tm_year + _YEARS_AHEAD
    return _commonest(year for year in map(int, YEARS.findall(_DOTTED_DATE.sub(" ", text))) if year <= latest)


def _commonest(numbers: Iterable[int]) -> list[int]:
    counts = Counter(numbers)
    most = max(counts.values(), default=0)
    return [number for number, count in counts.items() if count == most]


def _year_at(seconds: float | None) -> list[int]:
    return [moment.tm_year for moment in _local(seconds)]


def _local(seconds: float | None) -> list[time.struct_time]:
    with suppress(OverflowError, OSError, ValueError):
        if seconds is not None:
            return [time.localtime(seconds)]
    return []
