"""Folders by year, month or tax year, and the period that a file belongs to.

Folders that differ only by their period (Taxes/2023, Bills/2024/03, Pension/2023-24) are one *subject*: their path with
placeholders, such as `Taxes/{year}`. The classifier picks the subject, and the file's dates pick the folder.
"""

import os
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from desktop_miner.engine.store.catalog import OwnDocument
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.dates import MONTHS, resolve_dates
from desktop_miner.engine.text.languages import ENGLISH
from desktop_miner.values.filing import YEAR

# Not a part of a longer number or of an amount; 20240315 is a date.
YEARS = re.compile(
    r"(?<![\d$€£#])(?<!\d[.,])(?:19[7-9]\d|20\d\d)(?:(?![.,]\d\d(?![\d.]))(?!\d)|(?=[01]\d[0-3]\d(?!\d)))"
)
_DOTTED_DATE = re.compile(r"(?<!\d)\d\d?\.\d\d?\.(?=\d{4}(?!\d))")
_YEAR_AND_MONTH = re.compile(r"(?<!\d)(?:19|20)\d\d[-_. ]?(0[1-9]|1[0-2])(?:[-_. ]?[0-3]\d)?(?!\d)")
_TWO_YEARS = re.compile(r"(?<!\d)((?:19|20)\d\d) ?[-–/_] ?((?:19|20)?\d\d)(?![\d/-])")
_YEARS_AHEAD = 1
_TEXT_READ = 5000
MONTH, NEXT_YEAR, NEXT_YEAR_SHORT = "{month}", "{next year}", "{next yy}"

_MONTH = re.compile(r"[-_. /\\](?P<month>(?P<number>0[1-9]|1[0-2])(?:[-_. ]+(?P<name>\w+))?|(?P<alone>\w+))(?=$|[/\\])")
_SPAN = re.compile(r"(?<!\d)((?:19|20)\d\d)[-–_ ]((?:19|20)?\d\d)(?![\d-])")


class Period(NamedTuple):
    year: int
    doubt: str | None
    month: int = 1


PeriodReader = Callable[[str, str, float | None, float], Period]
"""Finds a file's period from its name, text, own date and modified time."""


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
    """The first year of a span such as 2023/24. A date is no help, since tax and school years start in any month."""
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


class _Dated(NamedTuple):
    series: str
    """The path as far as the name that holds the period, with placeholders."""
    below: str
    year: int
    month: int = 0
    month_name: str = ""


def subjects(folders: Collection[str]) -> dict[str, str]:
    """Each folder's path, with placeholders for a name that is a period, or whose siblings differ only by theirs."""
    dated = _all_dated(folders)
    periods: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for one in dated.values():
        periods[one.series].add((one.year, one.month))
    merged = {
        folder: one.series + one.below
        for folder, one in dated.items()
        if len(periods[one.series]) > 1 or os.path.basename(one.series) in (YEAR, MONTH)
    }
    return {folder: merged.get(folder, folder) for folder in folders}


def month_names(folders: Collection[str]) -> dict[tuple[str, int], str]:
    """The folder name that each subject uses for each month."""
    return {(one.series + one.below, one.month): one.month_name for one in _all_dated(folders).values() if one.month}


def folder_for(subject: str, period: Period, names: Mapping[tuple[str, int], str]) -> str:
    for placeholder, value in (
        (MONTH, names.get((subject, period.month), f"{period.month:02}")),
        (YEAR, str(period.year)),
        (NEXT_YEAR, str(period.year + 1)),
        (NEXT_YEAR_SHORT, str(period.year + 1)[2:]),
    ):
        subject = subject.replace(placeholder, value)
    return subject


def period_reader(subject: str) -> PeriodReader:
    """The function that finds a file's month, span of years or year, whichever this subject's folders use."""
    if MONTH in subject:
        return month_of
    return span_of if NEXT_YEAR in subject or NEXT_YEAR_SHORT in subject else year_of


def period_of(index: Index, path: str, known: OwnDocument | None, modified: float, reader: PeriodReader) -> Period:
    text = index.texts.text(known.document, 0, 1)[1][:_TEXT_READ] if known else ""
    return reader(os.path.basename(path), text, known.date if known else None, modified)


def _all_dated(folders: Collection[str]) -> dict[str, _Dated]:
    spans = {folder: span for folder in folders if (span := _as_span(folder))}
    dated = {folder: one for folder in folders if (one := _as_year_or_month(folder))}
    # 2011-12 is a month where its siblings are.
    months = {one.series for folder, one in dated.items() if one.month and folder not in spans}
    return dated | {key: span for key, span in spans.items() if key not in dated or dated[key].series not in months}


def _as_span(folder: str) -> _Dated | None:
    for span in _SPAN.finditer(folder):
        if follows(span[1], span[2]):
            second = NEXT_YEAR if len(span[2]) == 4 else NEXT_YEAR_SHORT
            start = folder[: span.start()] + YEAR + folder[span.end(1)] + second
            return _Dated(*_split(start, folder[span.end() :]), int(span[1]))
    return None


def _as_year_or_month(folder: str) -> _Dated | None:
    if not (found := list(YEARS.finditer(folder))):
        return None
    year, rest = found[-1], folder[found[-1].end() :]
    name_start = folder.rfind(os.sep, 0, year.start())
    if rest[:1].isdigit() or any(other.start() > name_start for other in found[:-1]):
        return None
    start = folder[: year.start()].replace(os.sep + year[0] + os.sep, os.sep + YEAR + os.sep) + YEAR
    if month := _MONTH.match(rest):
        name = month["name"] or month["alone"]
        if number := MONTHS.get(name.lower(), 0) if name else int(month["number"]):
            return _Dated(start + rest[0] + MONTH, rest[month.end() :], int(year[0]), number, month["month"])
    return _Dated(*_split(start, rest), int(year[0]))


def _split(start: str, rest: str) -> tuple[str, str]:
    name, separator, below = rest.partition(os.sep)
    return start + name, separator + below
