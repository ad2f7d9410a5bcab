"""Folders that differ only by their period are one subject: Taxes/2023, Bills/2024/03, Pension/2023-24."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from desktop_miner.engine.text.dates import MONTHS
from desktop_miner.features.filing.periods import YEARS, Period, Teller, follows, month_of, span_of, year_of
from desktop_miner.values.filing import YEAR

MONTH, NEXT_YEAR, NEXT_YEAR_SHORT = "{month}", "{next year}", "{next yy}"

_MONTH = re.compile(r"[-_. /\\](?P<month>(?P<number>0[1-9]|1[0-2])(?:[-_. ]+(?P<name>\w+))?|(?P<alone>\w+))(?=$|[/\\])")
_SPAN = re.compile(r"(?<!\d)((?:19|20)\d\d)[-–_ ]((?:19|20)?\d\d)(?![\d-])")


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
    """What each series calls its months."""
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


def teller(subject: str) -> Teller:
    """What tells a file's period among this subject's folders."""
    if MONTH in subject:
        return month_of
    return span_of if NEXT_YEAR in subject or NEXT_YEAR_SHORT in subject else year_of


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
