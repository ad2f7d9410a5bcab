"""Columns of dates and of numbers. The whole column decides the order of day and month, and the decimal mark."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from statistics import median

from desktop_miner.engine.text.dates import parse_date
from desktop_miner.engine.text.numbers import parse_number
from desktop_miner.errors import MinerError
from desktop_miner.values.trends import DateOrder, Decimal

Cell = tuple[int, str]
"""A line's number, and the text."""

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_MARKS: dict[Decimal, str] = {"point": ".", "comma": ","}


def could_be_date(text: str) -> bool:
    return any(parse_date(text, order) for order in _ORDERS)


def read_dates(cells: Sequence[Cell], order: DateOrder | None, notes: list[str]) -> list[date]:
    """Every cell must pass `could_be_date`."""
    tried = {each: [parse_date(text, each) for _, text in cells] for each in ((order,) if order else _ORDERS)}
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
    notes.append(f"'{text}' was read as {parse_date(text, best)}, since that spaces the dates evenly.")
    return whole[best]


def _unevenness(days: list[date]) -> float:
    gaps = [(later - earlier).days for earlier, later in pairwise(sorted(set(days)))] or [1]
    return max(gaps) / median(gaps)


def could_be_number(text: str) -> bool:
    return any(parse_number(text, mark) is not None for mark in _MARKS.values())


def read_numbers(cells: Sequence[Cell], decimal: Decimal | None, separator: str, notes: list[str]) -> list[float]:
    """`separator` is the one between the file's columns."""
    tried = {
        each: [parse_number(text, _MARKS[each]) for _, text in cells] for each in ((decimal,) if decimal else _MARKS)
    }
    whole = {
        each: [value for value in values if value is not None] for each, values in tried.items() if None not in values
    }
    if not whole:
        line, text = cells[max(values.index(None) for values in tried.values())]
        problem = "has another decimal mark than the others" if could_be_number(text) else "is not a number"
        raise MinerError(f"Line {line}: '{text[:40]}' {problem}. Correct it, or leave the cell empty.")
    if len(whole) == 1 or whole["point"] == whole["comma"]:
        return next(iter(whole.values()))
    # Every mark has three digits after it, as in 1.234.
    marked = [at for at in range(len(cells)) if whole["point"][at] != whole["comma"][at]]
    line, text = cells[marked[0]]
    if separator != "," and len(marked) < len(cells):
        raise MinerError(
            f"Line {line}: the mark in '{text}' could part decimals or thousands. "
            "Give the decimal mark: --decimal point or comma."
        )
    chosen: Decimal = "comma" if separator == ";" else "point"
    notes.append(f"'{text}' was read as {whole[chosen][marked[0]]:g}, with a decimal {chosen}.")
    return whole[chosen]
