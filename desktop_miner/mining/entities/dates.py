"""Dates, as ISO 8601."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from desktop_miner.mining.entities.mention import Mention
from desktop_miner.text.months import MONTHS

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_ORDINAL = r"(?:st|nd|rd|th|er|º)"
_MONTH = r"[^\W\d_]{3,10}"
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_END = r"(?![\w/]|[.:-]\d)"
# Each starts at a digit, which lets the search skip most text. A month that stands first is looked for behind.
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?P<y>{_YEAR})(?:([-/.])|年)(?P<m>\d\d?)(?:\2|月)(?P<d>\d\d?)(?:日|(?=T\d)|{_END})",
        rf"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>{_YEAR}){_END}",
        rf"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d){_END}",
        rf"(?P<first>\d\d?)([-/])(?P<second>\d\d?)\2(?P<y>{_YEAR}|(?<=/)\d\d){_END}",
        rf"(?P<d>\d\d?)-(?P<m>{_MONTH})(?:-(?:(?P<y>{_YEAR}|\d\d)|\d))?{_END}",
        rf"(?P<d>\d\d?)(?:{_ORDINAL}|\.)?\s(?:day of |of |de )?(?P<m>{_MONTH})\b"
        rf"(?:\.?,?\s(?:de )?(?P<y>{_YEAR}){_END})?",
    )
]
_AFTER_MONTH = re.compile(
    rf"(?P<d>\d\d?){_ORDINAL}?(?:,?\s{{1,2}}(?P<y>{_YEAR}))?(?![\w/]|[.:]\d)|(?P<alone>{_YEAR}){_END}"
)
_MONTH_BEFORE = re.compile(rf"\b({_MONTH})[.,]?\s{{1,2}}(?:the |of |de )?\Z")
_NUMBER = re.compile(r"(?<![0-9A-Za-z/.:-])\d")
_ALSO_WORDS = frozenset({"may", "mar", "march", "ago", "dic", "ene", "mai", "sep", "jan", "mei"})


def dates(text: str, written: date | None, language: str) -> Iterator[Mention]:
    """A date without a year gets the one that puts it nearest to `written`.

    `01/02/2024` is read as the text's other dates show, or day first in another language than English. Else its
    value is None.
    """
    found = list(_matches(text, language))
    orders = {
        int(parts["first"]) > 12 for _, _, parts in found if "first" in parts and max(map(int, _pair(parts))) > 12
    }
    day_first = orders.pop() if len(orders) == 1 else True if language != "en" else None
    for start, end, parts in found:
        if "first" in parts:
            first, second = map(int, _pair(parts))
            order = first > 12 if max(first, second) > 12 or first == second else day_first
            if order is None:
                if first and second:
                    yield Mention(start, end, "date", None)
                continue
            day, month = (first, second) if order else (second, first)
        else:
            day, month = int(parts.get("d", 0)), MONTHS.get(parts["m"].lower()) or int(parts["m"])
        try:
            if "alone" in parts:
                value = f"{parts['alone']}-{month:02}"
            elif "y" in parts:
                value = date(_full_year(parts["y"], written), month, day).isoformat()
                written = date.fromisoformat(value) if written is None or len(text) < 10_000 else written
            else:
                value = _nearest(month, day, written, text[max(0, start - 16) : start].lower())
        except ValueError:
            continue
        yield Mention(start, end, "date", value)


def coming(weekday: str, written: date) -> date:
    return written + timedelta((WEEKDAYS.index(weekday.lower()) - written.weekday() - 1) % 7 + 1)


def _pair(parts: dict[str, str]) -> tuple[str, str]:
    return parts["first"], parts["second"]


def _matches(text: str, language: str) -> Iterator[tuple[int, int, dict[str, str]]]:
    done = 0
    for number in _NUMBER.finditer(text):
        if (at := number.start()) < done:
            continue
        for form in _FORMS:
            if (match := form.match(text, at)) and _is_month(match.groupdict().get("m"), match["y"], language):
                done = match.end()
                yield at, done, {key: value for key, value in match.groupdict().items() if value}
                break
        else:
            word = (
                text[max(0, at - 14) : at].replace(" the ", " ").replace(" of ", " ").replace(" de ", " ").split()[-1:]
            )
            if not (word and word[0].strip("(.,").lower() in MONTHS):
                continue
            match, month = _AFTER_MONTH.match(text, at), _MONTH_BEFORE.search(text, max(done, at - 18), at)
            if match and month and _is_month(month[1], match["y"] or match["alone"], language):
                done = match.end()
                yield (
                    month.start(),
                    done,
                    {key: value for key, value in match.groupdict().items() if value} | {"m": month[1]},
                )


def _is_month(name: str | None, year: str | None, language: str) -> bool:
    if name is None or name.isdecimal():
        return True
    ordinary = name in _ALSO_WORDS and not year and (language == "en" or len(name) == 3)
    return name.lower() in MONTHS and not ordinary


def _full_year(digits: str, written: date | None) -> int:
    if len(digits) == 4:
        return int(digits)
    latest = (written or date.today()).year + 20
    return latest - (latest - int(digits)) % 100


def _nearest(month: int, day: int, written: date | None, before: str) -> str:
    """A weekday before the date settles the year; where it fits no near year, the year stays open: `--03-01`."""
    open_year = date(2000, month, day).strftime("--%m-%d")
    if written is None:
        return open_year
    years = [year for year in range(written.year - 1, written.year + 2) if (month, day) != (2, 29) or year % 4 == 0]
    days = [date(year, month, day) for year in years]
    if named := re.search(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+(?:the )?$", before):
        days = [each for each in days if WEEKDAYS[each.weekday()].startswith(named[1])]
    return min(days, key=lambda each: abs((each - written).days)).isoformat() if days else open_year
