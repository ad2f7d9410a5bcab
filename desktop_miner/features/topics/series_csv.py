"""A time series from a CSV file, as people and spreadsheets save one.

The order of day and month, and the decimal mark, are decided from the whole column.
"""

import csv
import io
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date
from itertools import islice, pairwise
from statistics import fmean, median

from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.text.dates import parse_date
from desktop_miner.engine.text.numbers import parse_number
from desktop_miner.errors import MinerError
from desktop_miner.values.trends import DateOrder, Decimal, Reading, Repeats, Series

_MOST_BYTES = 20_000_000
_SAMPLE = 200
_SEPARATORS = (";", "\t", "|", ",", " ")
_MISSING = re.compile(r"(?i)|[-–—.?]+|#?n[/.]?a\.?|nan|null|none|#[\w/]+[!?]")
_WANTED = re.compile(r"(?i)\b(?:close|schluss\w*|amount|betrag|montant|importe?|value|wert|total|price|hours)\b")
_LABELS = re.compile(r"(?i)^(?:|#|id|no\.?|nr\.?|index|row|year|month|week|day)$|\b(?:id|number|code|date|time)$")
_LEVELS = re.compile(r"(?i)price|close|balance|rate|weight|temp|index|kurs|preis|saldo|prix|solde|precio")
_MERGE: dict[Repeats, Callable[[list[float]], float]] = {"sum": sum, "mean": fmean, "last": lambda values: values[-1]}

NumberedRows = dict[int, list[str]]
"""The rows that are not blank, by line number."""
Cell = tuple[int, str]
"""A cell's line number and text."""

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_MARKS: dict[Decimal, str] = {"point": ".", "comma": ","}


def read_series(path: str, reading: Reading) -> Series:
    if not os.path.isfile(path):
        raise MinerError(f"There is no file {path}.")
    try:
        with open(path, "rb") as file:
            data = file.read(_MOST_BYTES + 1)
        return parse_series(data, reading)
    except OSError as error:
        raise MinerError(f"Cannot read {path}: {error.strerror}.") from None
    except (MinerError, csv.Error) as error:
        raise MinerError(f"Cannot read {os.path.basename(path)}. {error}") from None


def parse_series(data: bytes, reading: Reading) -> Series:
    if len(data) > _MOST_BYTES:
        raise MinerError(f"A series can have at most {_MOST_BYTES // 10**6} MB.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise MinerError("It is a workbook. Save the sheet as CSV first.")
    text, notes = unicodedata.normalize("NFKC", decode(data)), list[str]()
    separator = max(_SEPARATORS, key=lambda each: _date_column(_rows(text, each, _SAMPLE))[1])
    date_at, count = _date_column(_rows(text, separator, _SAMPLE))
    if not count:
        raise MinerError("No line has a date and a number, such as: 2024-03-01,41.5")
    rows = _rows(text, separator)
    headings, body = _split(rows, date_at, notes)
    _join_date_parts(headings, body, date_at)
    columns = {
        at: heading or f"column {at + 1}" for at, heading in enumerate(headings) if at != date_at and _numeric(body, at)
    }
    column = _value_column(columns, headings, reading.column, notes)
    filled = {line: row for line, row in body.items() if not _MISSING.fullmatch(_cell(row, column))}
    _note_skipped([line for line in body if line not in filled], "no value", notes)
    days = read_dates([(line, row[date_at]) for line, row in filled.items()], reading.dates, notes)
    values = read_numbers([(line, row[column]) for line, row in filled.items()], reading.decimal, separator, notes)
    merged = _by_day(days, values, reading.repeats or ("mean" if _LEVELS.search(columns[column]) else "sum"), notes)
    if len(merged) < 3:
        raise MinerError("A series needs values on at least three days.")
    return Series(columns[column], list(merged), list(merged.values()), list(columns.values()), notes)


def _rows(text: str, separator: str, most: int | None = None) -> NumberedRows:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    # Spreadsheets keep a cell as text with a leading apostrophe, or as ="...".
    tidied = ((reader.line_num, [" ".join(cell.split()).lstrip("'=").strip('"') for cell in row]) for row in reader)
    return dict(islice(((line, row) for line, row in tidied if any(row)), most))


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _has_value(row: list[str], date_at: int) -> bool:
    return any(could_be_number(cell) for at, cell in enumerate(row) if at != date_at)


def _is_header(row: list[str]) -> bool:
    return (sum(map(bool, row)) > 1 or not row[0]) and not any(
        could_be_date(cell) or could_be_number(cell) for cell in row
    )


def _date_column(rows: NumberedRows) -> tuple[int, float]:
    """The column with the most dates beside a number, and about how many. A bare 2024 may be a value too."""
    votes: dict[int, float] = {}
    for row in rows.values():
        for at, cell in enumerate(row):
            if could_be_date(cell) and _has_value(row, at):
                votes[at] = votes.get(at, 0) + (0.4 if could_be_number(cell) else 1)
    return max(sorted(votes.items()), key=lambda vote: vote[1], default=(0, 0))


def _split(rows: NumberedRows, date_at: int, notes: list[str]) -> tuple[list[str], NumberedRows]:
    """The headings, and the rows with dates. Titles above, and totals or remarks below, are left out."""
    dated = (line for line, row in rows.items() if could_be_date(_cell(row, date_at)) and _has_value(row, date_at))
    # A title may hold a date and a number too, so look a little past the first such line.
    early = list(islice(dated, 3))[-1]
    above = [line for line, row in rows.items() if line < early and _is_header(row)]
    top = max(reversed(above[-2:]), key=lambda line: sum(map(bool, rows[line])), default=0)
    header = rows.get(top, [])
    body, skipped = {}, []
    for line, row in rows.items():
        if line > top and could_be_date(_cell(row, date_at)):
            body[line] = row
        elif line > top and row != header:
            if re.fullmatch(r"\d+[-/. ]\w+[-/. ]\d+.*", _cell(row, date_at)) and _has_value(row, date_at):
                raise MinerError(f"Line {line}: '{row[date_at][:40]}' is not a date.")
            skipped.append(line)
    _note_skipped(skipped, "no date", notes)
    width = len(header) or Counter(map(len, body.values())).most_common(1)[0][0]
    for line, row in body.items():
        if any(cell[:1].isdigit() for cell in row[width:]):
            raise MinerError(f"Line {line} has too many cells. Put a number that holds a comma in quotes.")
    return header or [""] * width, body


def _join_date_parts(headings: list[str], body: NumberedRows, date_at: int) -> None:
    """Year, month and perhaps day in columns of their own become one date."""
    names = [heading.casefold() for heading in headings]
    if _cell(names, date_at) == "year" and "month" in names:
        parts = [names.index(name) for name in ("year", "month", "day") if name in names]
        for line, row in body.items():
            joined = "-".join(_cell(row, at) for at in parts)
            if not could_be_date(joined):
                raise MinerError(f"Line {line}: '{joined[:40]}' is not a date.")
            body[line] = [joined if at == date_at else "" if at in parts else cell for at, cell in enumerate(row)]


def _numeric(body: NumberedRows, column: int) -> bool:
    cells = (cell for row in body.values() if not _MISSING.fullmatch(cell := _cell(row, column)))
    verdicts = list(map(could_be_number, islice(cells, _SAMPLE)))
    return 2 * sum(verdicts) > len(verdicts)


def _value_column(columns: dict[int, str], headings: list[str], asked: str | None, notes: list[str]) -> int:
    if not columns:
        raise MinerError("No column beside the dates holds numbers.")
    if asked:
        for at, name in columns.items():
            if asked.strip().casefold() in (name.casefold(), str(at + 1)):
                return at
        raise MinerError(f"'{asked}' is not one of its columns of numbers: {', '.join(columns.values())}.")
    chosen = min(columns, key=lambda at: (bool(_LABELS.search(headings[at])), not _WANTED.search(headings[at])))
    if others := [name for at, name in columns.items() if at != chosen]:
        notes.append(f"The values are those of {columns[chosen]}; the file also has {', '.join(others[:8])}.")
    return chosen


def _by_day(days: list[date], values: list[float], repeats: Repeats, notes: list[str]) -> dict[date, float]:
    grouped: dict[date, list[float]] = {}
    pairs = list(zip(days, values, strict=True))
    for day, value in pairs if days[0] <= days[-1] else reversed(pairs):
        grouped.setdefault(day, []).append(value)
    if repeated := [day for day, found in grouped.items() if len(found) > 1]:
        notes.append(f"Where a day has several values, as {min(repeated)} does, their {repeats} is used.")
    return {day: _MERGE[repeats](grouped[day]) for day in sorted(grouped)}


def _note_skipped(lines: list[int], reason: str, notes: list[str]) -> None:
    if lines:
        more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
        notes.append(f"Skipped with {reason}: line {', '.join(map(str, lines[:5]))}{more}.")


def could_be_date(text: str) -> bool:
    return any(parse_date(text, order) for order in _ORDERS)


def read_dates(cells: Sequence[Cell], order: DateOrder | None, notes: list[str]) -> list[date]:
    """Every cell must pass `could_be_date`."""
    tried = {each: [parse_date(text, each) for _, text in cells] for each in ((order,) if order else _ORDERS)}
    valid = {each: list(filter(None, days)) for each, days in tried.items() if all(days)}
    if not valid:
        line, text = cells[max(days.index(None) for days in tried.values())]
        raise MinerError(f"Line {line}: the date '{text}' has its day and month in another order than the others.")
    if len(valid) > 1 and "-" not in cells[0][1]:
        # Nobody puts a short year first, except with dashes.
        valid.pop("ymd", None)
    first = next(iter(valid.values()))
    if all(days == first for days in valid.values()):
        return first
    line, text = next(cell for at, cell in enumerate(cells) if any(days[at] != first[at] for days in valid.values()))
    # Every country that writes dates with points puts the day first.
    if "dmy" in valid and re.search(r"\d\. ?\d+\.", text):
        return valid["dmy"]
    best, second = sorted(valid, key=lambda each: _unevenness(valid[each]))[:2]
    if 3 * _unevenness(valid[best]) > _unevenness(valid[second]):
        raise MinerError(
            f"Line {line}: in '{text}' the day, month and year could be in more than one order. "
            f"Give the order of dates: --dates {' or '.join(valid)}."
        )
    notes.append(f"'{text}' was read as {parse_date(text, best)}, since that spaces the dates evenly.")
    return valid[best]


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
    valid = {
        each: [value for value in values if value is not None] for each, values in tried.items() if None not in values
    }
    if not valid:
        line, text = cells[max(values.index(None) for values in tried.values())]
        problem = "has another decimal mark than the others" if could_be_number(text) else "is not a number"
        raise MinerError(f"Line {line}: '{text[:40]}' {problem}. Correct it, or leave the cell empty.")
    if len(valid) == 1 or valid["point"] == valid["comma"]:
        return next(iter(valid.values()))
    # Every mark has three digits after it, as in 1.234.
    marked = [at for at in range(len(cells)) if valid["point"][at] != valid["comma"][at]]
    line, text = cells[marked[0]]
    if separator != "," and len(marked) < len(cells):
        raise MinerError(
            f"Line {line}: the mark in '{text}' could part decimals or thousands. "
            "Give the decimal mark: --decimal point or comma."
        )
    chosen: Decimal = "comma" if separator == ";" else "point"
    notes.append(f"'{text}' was read as {valid[chosen][marked[0]]:g}, with a decimal {chosen}.")
    return valid[chosen]
