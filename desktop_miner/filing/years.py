"""Folders that differ only by year, such as Taxes/2023 and Taxes/2024, are one subject."""

import os
import re
import time
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from desktop_miner.values.filing import YEAR

# Not a part of a longer number or of an amount; 20240315 is a date.
_YEAR = re.compile(
    r"(?<![\d$€£#])(?<!\d[.,])(?:19[7-9]\d|20\d\d)(?:(?![.,]\d\d(?![\d.]))(?!\d)|(?=[01]\d[0-3]\d(?!\d)))"
)
_DOTTED_DATE = re.compile(r"(?<!\d)\d\d?\.\d\d?\.(?=\d{4}(?!\d))")
_YEARS_AHEAD = 1


class Year(NamedTuple):
    number: int
    doubt: str | None


def subjects(folders: Collection[str]) -> dict[str, str]:
    """Each folder's path, with `{year}` for a name that is a year, or whose siblings differ from it only by theirs."""
    patterns: dict[str, tuple[str, str, bool]] = {}
    years: dict[str, set[str]] = defaultdict(set)
    for folder in folders:
        if found := list(_YEAR.finditer(folder)):
            start, end = found[-1].span()
            name_end = (folder + os.sep).index(os.sep, end)
            if (
                len(_YEAR.findall(folder, folder.rfind(os.sep, 0, start), name_end)) > 1
                or folder[end : end + 1].isdigit()
            ):
                continue
            series = folder[:start] + YEAR + folder[end:name_end]
            years[series].add(found[-1][0])
            patterns[folder] = series, folder[name_end:], os.path.basename(series) == YEAR
    merged = {
        folder: series + below for folder, (series, below, bare) in patterns.items() if bare or len(years[series]) > 1
    }
    return {folder: merged.get(folder, folder) for folder in folders}


def year_of(name: str, text: str, date: float | None, modified: float) -> Year:
    """By the name, else the text, else the document's own date. It is in doubt where these disagree."""
    clues = {"name": _commonest(os.path.splitext(name)[0]), "text": _commonest(text), "date": _year_at(date)}
    clues = {source: years for source, years in clues.items() if years}
    if not clues:
        number = (_year_at(modified) or [time.localtime().tm_year])[0]
        return Year(number, "Only its modified time tells its year.")
    first, *others = clues.values()
    agreed = [year for year in first if all(year in years for years in others)]
    if len(agreed) == 1:
        return Year(agreed[0], None)
    told = ", ".join(f"its {source} says {' or '.join(map(str, years[:3]))}" for source, years in clues.items())
    return Year((agreed or first)[0], f"Its year is unclear: {told}.")


def _commonest(text: str) -> list[int]:
    latest = time.localtime().tm_year + _YEARS_AHEAD
    counts = Counter(year for year in map(int, _YEAR.findall(_DOTTED_DATE.sub(" ", text))) if year <= latest)
    most = max(counts.values(), default=0)
    return [year for year, count in counts.items() if count == most]


def _year_at(seconds: float | None) -> list[int]:
    with suppress(OverflowError, OSError, ValueError):
        if seconds is not None:
            return [time.localtime(seconds).tm_year]
    return []
