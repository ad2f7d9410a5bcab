"""A column of dates. Whether the day or the month comes first is decided once, by the whole column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import pairwise
from statistics import median

from desktop_miner.errors import MinerError
from desktop_miner.text.months import MONTHS
from desktop_miner.values.trends import DateOrder

Cell = tuple[int, str]
"""A line's number, and the text."""

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_CLOCK = re.compile(r"(?:t|,? +(?:at |um |à )?)\d\d?:\d\d[\d:.,]* ?(?:[ap]\.?m\.?)? ?(?:[a-z]{1,4})? ?(?:[+-][\d:]+)?$")
_FILLER = re.compile(
    r"st|nd|rd|th|er|of|de|[年月日]|\w+(?:day|tag|di)|mittwoch|dimanche|"
    r"mon?|tues?|wed|thu(?:rs?)?|fri?|sat?|sun?|di|mi|do|so"
)
_SHAPE = re.compile(r"(?:[^\W_]|[-/.' –]|, )+")
_SPREADSHEET_DAYS = range(10_000, 80_000)


def could_be_date(text: str) -> bool:
    return any(_parse(text, order) for order in _ORDERS)


def read_dates(cells: Sequence[Cell], order: DateOrder | None, notes: list[str]) -> list[date]:
    """Every cell must pass `could_be_date`."""
    tried = {each: [_parse(text, each) for _, text in cells] for each in ((order,) if order else _ORDERS)}
    whole = {each: list(filter(None, days)) for each, days in tried.items() if all(days)}
    if not whole:
        line, text = cells[max(days.index(None) for days in tried.values())]
        raise MinerError(f"Line {line}: the date '{text}' has its day and month in another order than the others.")
    if len(whole) > 1 and "-" not in cells[0][1]:
        # Nobody puts a short year first, except with dashes.
        whole.pop("ymd", None)
    first = next(iter(whole.values()))
    if all(days == first for days in whole.values()):
        return first
    line, text = next(cell for at, cell in enumerate(cells) if any(days[at] != first[at] for days in whole.values()))
    # With points, the day comes first everywhere.
    if "dmy" in whole and re.search(r"\d\. ?\d+\.", text):
        return whole["dmy"]
    best, second = sorted(whole, key=lambda each: _unevenness(whole[each]))[:2]
    if 3 * _unevenness(whole[best]) > _unevenness(whole[second]):
        raise MinerError(
            f"Line {line}: in '{text}' the day, month and year could be in more than one order. "
            f"Give the order of dates: --dates {' or '.join(whole)}."
        )
    notes.append(f"'{text}' was read as {_parse(text, best)}, since that spaces the dates evenly.")
    return whole[best]


def _unevenness(days: list[date]) -> float:
    gaps = [(later - earlier).days for earlier, later in pairwise(sorted(set(days)))] or [1]
    return max(gaps) / median(gaps)


def _parse(text: str, order: DateOrder) -> date | None:
    """A year, quarter, month or week stands for its first day."""
    text = _CLOCK.sub("", text.lower()) if len(text) < 60 else ""
    with suppress(ValueError, OverflowError):
        if text.isdecimal():
            return _from_number(text)
        if week := re.fullmatch(r"(\d{4})[- ]?w(\d\d?)", text):
            return date.fromisocalendar(int(week[1]), int(week[2]), 1)
        if quarter := re.fullmatch(r"(\d{4})?[-/ ]?q([1-4])[-/ ]?(?(1)|(\d{4}))", text):
            return date(int(quarter[1] or quarter[3]), 3 * int(quarter[2]) - 2, 1)
        if _SHAPE.fullmatch(text):
            return _from_parts(text, order)
    return None


def _from_number(digits: str) -> date | None:
    if len(digits) in (10, 13):
        return date(1970, 1, 1) + timedelta(int(digits[:10]) // 86400)
    if int(digits) in _SPREADSHEET_DAYS:
        return date(1899, 12, 30) + timedelta(int(digits))
    if len(digits) in (4, 6, 8) and 1500 <= int(digits[:4]) < 2200:
        return date(int(digits[:4]), int(digits[4:6] or 1), int(digits[6:] or 1))
    return None


def _from_parts(text: str, order: DateOrder) -> date | None:
    numbers = re.findall(r"\d+", text)
    names = [word for word in re.findall(r"[^\W\d]+", text) if word in MONTHS or not _FILLER.fullmatch(word)]
    if len(names) > 1 or not MONTHS.keys() >= set(names) or len(names) + len(numbers) not in (2, 3):
        return None
    year_first = len(numbers[0]) == 4 or (order == "ymd" and len(numbers[-1]) != 4 and not names)
    year = numbers.pop(0 if year_first else -1)
    if len(year) != 4 and (len(year) != 2 or len(numbers) + 2 * len(names) < 2):
        return None
    if not (year_first or names) and order != "mdy":
        if order == "ymd" and len(numbers) == 2:
            return None
        numbers.reverse()
    month, day, *_ = [*(MONTHS[name] for name in names), *map(int, numbers), 1]
    latest = date.today().year + 10
    return date(int(year) if len(year) == 4 else latest - (latest - int(year)) % 100, month, day)
