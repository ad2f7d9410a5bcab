"""A column of numbers. Whether a comma or a point is the decimal mark is decided once, by the whole column."""

import re
from collections.abc import Sequence

from desktop_miner.errors import MinerError
from desktop_miner.readers.series.dates import Cell
from desktop_miner.values.trends import Decimal

# A table has too few letters to tell its encoding, so a £ may come out as a foreign letter.
# Never a dash or an arrow, which may stand for a minus; in Japanese, so may the long-vowel mark.
_SIGN = r"(?:[$€£¥₹₩₽₺]|[^\W\d\0-\x7fー])"
_UNIT = rf"(?:[^\W\d_]{{0,3}}(?:{_SIGN}|%)|[^\W\d_]{{1,5}}\.?)"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:[A-Z]{{0,2}}{_SIGN}|[A-Z]{{3}} |[A-Za-z]{{1,2}}r?\. ?|kr )? ?(?P<inner>[-+(])?"
    rf"(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{{3}}))*)(?P<power>[eE][-+]?\d{{1,2}})?(?P<after>-)? ?(?P<unit>{_UNIT})?\)?"
)
_DURATION = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?")
_FACTORS = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9, "DR": -1, "Dr": -1}
_PLAIN = str.maketrans("−–’", "--'")
_MARKS: dict[Decimal, str] = {"point": ".", "comma": ","}


def could_be_number(text: str) -> bool:
    return any(_parse(text, decimal) is not None for decimal in _MARKS)


def read_numbers(cells: Sequence[Cell], decimal: Decimal | None, separator: str, notes: list[str]) -> list[float]:
    """`separator` is the one between the file's columns."""
    tried = {each: [_parse(text, each) for _, text in cells] for each in ((decimal,) if decimal else _MARKS)}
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


def _parse(text: str, decimal: Decimal) -> float | None:
    """Hours and minutes, as in 7:30, count in hours."""
    if clock := _DURATION.fullmatch(text):
        return int(clock[1]) + int(clock[2]) / 60 + int(clock[3] or 0) / 3600
    if len(text) > 40 or not (match := _NUMBER.fullmatch(text.translate(_PLAIN))):
        return None
    whole, _, fraction = match["digits"].partition(_MARKS[decimal])
    if not re.fullmatch(r"\d*|[1-9]\d{0,2}(?:[., ']\d{2,3})*[., ']\d{3}", whole) or re.search(r"\D", fraction):
        return None
    value = float(f"0{re.sub('[^0-9]', '', whole)}.{fraction}{match['power'] or ''}")
    value *= _FACTORS.get(match["unit"], 1)
    return -value if {"(", "-"} & set(match.group("open", "sign", "inner", "after")) else value
