"""Dates as people write them, in English, German, French, Spanish, Italian, Dutch and Portuguese.

`find_dates` locates dates in running text and gives every possible reading; `resolve_dates` picks one from the context.
`parse_date` reads a table's cell, and `parse_period` the value of a search filter.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from desktop_miner.values.trends import DateOrder

Period = tuple[date, date]
"""The first day, and the day after the last."""

_MONTH_NAMES = (
    "january jan januar jänner janvier janv enero ene gennaio januari janeiro",
    "february feb februar février fevrier févr febrero febbraio februari fevereiro",
    "march mar märz maerz mär mrz mars marzo maart março",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mei maio",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug août aout agosto ago augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# These name a month only between a day and a year. Elsewhere, many are ordinary words or names.
_MONTHS_IN_FULL_DATES = MONTHS | {
    "gen": 1, "fev": 2, "fév": 2, "fevr": 2, "mrt": 3, "marco": 3, "mag": 5, "giu": 6, "lug": 7, "aoû": 8,
    "set": 9, "setiembre": 9, "ott": 10, "out": 10, "decembre": 12,
}  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# Month names that are also ordinary words when written in lower case.
_ALSO_WORDS = frozenset({"may", "mar", "march", "ago", "dic", "ene", "mai", "sep", "jan", "mei"})
_YEARS_AHEAD = 20
_SPREADSHEET_DAYS = range(10_000, 80_000)

# Patterns are compiled on first use: a search imports this module, and must start at once.
_pattern = cache(re.compile)
_ORDINAL = r"(?i:st|nd|rd|th|er|\.?º)"
_MONTH = r"[^\W\d_]{3,10}"
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_END = r"(?![\w/]|[.:-]\d)"
_FIRST_DIGIT = r"\d(?<![0-9A-Za-z/.-]\d)(?<!\d:\d)(?=(?:\d?|\d{3})(?!\d))"
# Every form starts at a digit, so most text is skipped quickly. A leading month name is found by looking back.
_FORMS = (
    rf"(?P<y>{_YEAR})(?:( ?[-/.] ?)| ?年 ?)(?P<m>\d\d?)(?:\2| ?月 ?)(?P<d>\d\d?)(?:日|(?=T\d)|{_END})",
    rf"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>{_YEAR}){_END}",
    rf"(?P<doubtful>(?!\d\d\.\d\d))?(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?P<y>\d\d){_END}",
    rf"(?P<first>\d\d?)([-/])(?P<second>\d\d?)\2(?P<y>{_YEAR}|(?<=/)\d\d){_END}",
    rf"(?P<d>\d\d?)-(?P<m>{_MONTH})(?:(?:\.?-|\.? (?={_YEAR}))(?:(?P<y>{_YEAR}|\d\d)|\d))?{_END}",
    rf"(?P<d>\d\d?)(?:(?:{_ORDINAL}|\.)?\s(?i:day of |of |de )?|[./](?={_MONTH}[./ ]+{_YEAR}))"
    rf"(?P<m>{_MONTH})\b(?:(?:\.?,?\s(?i:del? )?|[./])(?P<y>{_YEAR}){_END})?",
)
_AFTER_MONTH = (
    rf"(?P<d>\d\d?){_ORDINAL}?(?:(?:,?\s{{1,2}}|,)(?P<y>{_YEAR}))?(?![\w/]|[.:]\d)|(?P<only_year>{_YEAR}){_END}"
)
_MONTH_BEFORE = rf"\b({_MONTH})[.,]?\s{{1,2}}(?:the |of |de )?\Z"
_TIME_AFTER = r"(?:t|,? +(?:at |um |à )?)\d\d?:\d\d[\d:.,]* ?(?:[ap]\.?m\.?)? ?(?:[a-z]{1,4})? ?(?:[+-][\d:]+)?$"
_FILLER = (
    r"st|nd|rd|th|er|of|de|[年月日]|\w+(?:day|tag|di)|mittwoch|dimanche|"
    r"mon?|tues?|wed|thu(?:rs?)?|fri?|sat?|sun?|di|mi|do|so"
)


class DateMatch(NamedTuple):
    """A date as it is written at `text[start:end]`."""

    start: int
    end: int
    year: str
    """Four digits, two, or none."""
    month_days: tuple[tuple[int, int], ...]
    """(month, day) of each reading: two for 05/03/2024, the day-first one first. The day is 0 in `March 2024`."""
    day_first: bool | None = None
    """The order that this date proves its writer to use: True for 25/03/2024, False for 03/25/2024."""
    doubtful: bool = False
    """True for 1.10.12 and 10.1.12: version or section numbers, unless the context says that they are dates."""

    def readings(self, written: date | None = None) -> list[date]:
        """The days that it can mean; none if it lacks a year or a day. `written` is passed to `full_year`."""
        days = []
        for month, day in self.month_days if self.year else ():
            with suppress(ValueError):
                days.append(date(full_year(self.year, written), month, day))
        return days


def full_year(digits: str, written: date | None = None) -> int:
    """Two digits mean the latest such year that is at most 20 years after `written`, which defaults to today."""
    if len(digits) == 4:
        return int(digits)
    latest = (written or date.today()).year + _YEARS_AHEAD
    return latest - (latest - int(digits)) % 100


def next_weekday(weekday: str, after: date) -> date:
    return after + timedelta((WEEKDAYS.index(weekday.lower()) - after.weekday() - 1) % 7 + 1)


def find_dates(text: str, language: str = "en") -> Iterator[DateMatch]:
    """Everything that has the shape of a date, in order. The day may not exist: 31 February has no `readings`."""
    forms, done = list(map(_pattern, _FORMS)), 0
    for digit in _pattern(_FIRST_DIGIT).finditer(text):
        if (at := digit.start()) < done:
            continue
        for form in forms:
            if (match := form.match(text, at)) and _is_month(match.groupdict().get("m"), match["y"], language):
                found: DateMatch | None = _number_first(match)
                break
        else:
            found = _month_first(text, at, done, language)
        if found:
            done = found.end
            yield found


def _number_first(match: re.Match[str]) -> DateMatch:
    parts, year = match.groupdict(), match["y"] or ""
    if "first" not in parts:
        month, day = _MONTHS_IN_FULL_DATES.get(parts["m"].lower()) or int(parts["m"]), int(parts["d"])
        doubtful = parts.get("doubtful") is not None
        return DateMatch(*match.span(), year, ((month, day),) if day else (), doubtful=doubtful)
    first, second = int(parts["first"]), int(parts["second"])
    both = dict.fromkeys([(second, first), (first, second)])
    possible = tuple((month, day) for month, day in both if 1 <= month <= 12 and day)
    return DateMatch(*match.span(), year, possible, first > 12 if max(first, second) > 12 else None)


def _month_first(text: str, at: int, earliest: int, language: str) -> DateMatch | None:
    """`March 14, 2023` or `March 2023`, where `at` is the position of the first digit."""
    # A quick look at the word before rules out most numbers.
    word = text[max(0, at - 14) : at].replace(" the ", " ").replace(" of ", " ").replace(" de ", " ").split()[-1:]
    if not (word and word[0].rpartition(":")[2].strip("(*.,").lower() in MONTHS):
        return None
    match = _pattern(_AFTER_MONTH).match(text, at)
    name = _pattern(_MONTH_BEFORE).search(text, max(earliest, at - 18), at)
    if not (match and name and name[1].lower() in MONTHS):
        return None
    if not _is_month(name[1], year := match["y"] or match["only_year"], language):
        return None
    day = int(match["d"] or 0)
    possible = ((MONTHS[name[1].lower()], day),) if day or match["only_year"] else ()
    return DateMatch(name.start(), match.end(), year or "", possible)


def _is_month(name: str | None, year: str | None, language: str) -> bool:
    if name is None or name.isdecimal():
        return True
    if year:
        return name.lower() in _MONTHS_IN_FULL_DATES
    ordinary = name in _ALSO_WORDS and (language == "en" or len(name) == 3)
    return name.lower() in MONTHS and not ordinary


def resolve_dates(text: str, written: date | None, language: str) -> Iterator[tuple[DateMatch, str | None]]:
    """Each date with its value in ISO 8601. A date without a year gets the one that puts it nearest to `written`.

    01/02/2024 follows the order of the text's other dates. Failing that, it is day first in languages other than
    English, and in English its value is None.
    """
    found = [match for match in find_dates(text, language) if not match.doubtful]
    orders = {match.day_first for match in found} - {None}
    day_first = orders.pop() if len(orders) == 1 else True if language != "en" else None
    for match in found:
        if len(match.month_days) == 2 and day_first is None:
            yield match, None
            continue
        if not match.month_days:
            continue
        month, day = match.month_days[0 if day_first else -1]
        try:
            if not day:
                value = f"{match.year}-{month:02}"
            elif match.year:
                value = date(full_year(match.year, written), month, day).isoformat()
                # In a short text, a full date is the best guide to the year of the dates after it.
                written = date.fromisoformat(value) if written is None or len(text) < 10_000 else written
            else:
                value = _in_nearest_year(month, day, written, text[max(0, match.start - 16) : match.start].lower())
        except ValueError:
            continue
        yield match, value


def _in_nearest_year(month: int, day: int, written: date | None, before: str) -> str:
    """A weekday before the date settles the year; where it fits no near year, the year stays open: `--03-01`."""
    open_year = date(2000, month, day).strftime("--%m-%d")
    if written is None:
        return open_year
    years = [year for year in range(written.year - 1, written.year + 2) if (month, day) != (2, 29) or year % 4 == 0]
    days = [date(year, month, day) for year in years]
    if named := re.search(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+(?:the )?$", before):
        days = [each for each in days if WEEKDAYS[each.weekday()].startswith(named[1])]
    return min(days, key=lambda each: abs((each - written).days)).isoformat() if days else open_year


def parse_date(text: str, order: "DateOrder") -> date | None:
    """A text that is one date, perhaps with a time. A year, quarter, month or week gives its first day."""
    text = _pattern(_TIME_AFTER).sub("", text.lower()) if len(text) < 60 else ""
    with suppress(ValueError, OverflowError):
        if text.isdecimal():
            return _from_number(text)
        if week := re.fullmatch(r"(\d{4})[- ]?w(\d\d?)", text):
            return date.fromisocalendar(int(week[1]), int(week[2]), 1)
        if quarter := re.fullmatch(r"(\d{4})?[-/ ]?q([1-4])[-/ ]?(?(1)|(\d{4}))", text):
            return date(int(quarter[1] or quarter[3]), 3 * int(quarter[2]) - 2, 1)
        if re.fullmatch(r"(?:[^\W_]|[-/.' –]|, )+", text) and (parts := _year_month_day(text, order)):
            return date(*[*parts, 1][:3])
    return None


def _from_number(digits: str) -> date | None:
    """Unix time in seconds or milliseconds, a spreadsheet's day number, or YYYY[MM[DD]]."""
    if len(digits) in (10, 13):
        return date(1970, 1, 1) + timedelta(int(digits[:10]) // 86400)
    if int(digits) in _SPREADSHEET_DAYS:
        return date(1899, 12, 30) + timedelta(int(digits))
    if len(digits) in (4, 6, 8) and 1500 <= int(digits[:4]) < 2200:
        return date(int(digits[:4]), int(digits[4:6] or 1), int(digits[6:] or 1))
    return None


def _year_month_day(text: str, order: "DateOrder") -> list[int] | None:
    """[year, month] or [year, month, day], unchecked. `order` applies where the text does not show its own."""
    numbers = re.findall(r"\d+", text)
    words = [word for word in re.findall(r"[^\W\d]+", text) if word in MONTHS or not _pattern(_FILLER).fullmatch(word)]
    if len(words) > 1 or len(words) + len(numbers) not in (2, 3) or 0 in (named := list(map(_month_number, words))):
        return None
    year_first = len(numbers[0]) == 4 or (order == "ymd" and len(numbers[-1]) != 4 and not named)
    year = numbers.pop(0 if year_first else -1)
    if len(year) != 4 and (len(year) != 2 or len(numbers) + 2 * len(named) < 2):
        return None
    if not (year_first or named) and order != "mdy":
        if order == "ymd" and len(numbers) == 2:
            return None
        numbers.reverse()
    return [full_year(year), *named, *map(int, numbers)]


def _month_number(word: str) -> int:
    """Also for three or more first letters of an English name. 0 for any other word."""
    month = MONTHS.get(word[:3], 0)
    return MONTHS.get(word) or (month if month and _MONTH_NAMES[month - 1].startswith(word) else 0)


def parse_period(text: str, today: date) -> Period | None:
    """The days that `2024`, `march 2024`, `2024-03-01` or `last month` covers. `text` is in lower case.

    Raises ValueError, with a message for the user, if the date is ambiguous or does not exist.
    """
    with suppress(OverflowError):
        return _relative_period(re.sub(r"[\s_-]+", " ", text), today) or _absolute_period(text)
    return None


def _relative_period(text: str, today: date) -> Period | None:
    text = {"today": "this day", "yesterday": "last day", "tomorrow": "next day"}.get(text, text)
    if match := re.fullmatch(r"(last|past|next) ?([0-9]{1,3}) ?(day|week|month|year)s?", text):
        days = timedelta(round(int(match[2]) * {"day": 1, "week": 7, "month": 30.44, "year": 365.25}[match[3]]))
        return (today, today + days + timedelta(1)) if match[1] == "next" else (today - days, today + timedelta(1))
    if not (match := re.fullmatch(r"(this|last|next) ?(day|week|month|year)", text)):
        return None
    first = {"last": -1, "this": 0, "next": 1}[match[1]]
    start, end = (
        {
            "day": today + timedelta(step),
            "week": today + timedelta(7 * step - today.weekday()),
            "month": first_of_month(today.year, today.month + step),
            "year": date(today.year + step, 1, 1),
        }[match[2]]
        for step in (first, first + 1)
    )
    return start, end


def _absolute_period(text: str) -> Period | None:
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    if len(years := re.findall(r"\d{3,}", text)) != 1 or len(years[0]) != 4:
        return None
    parts = [int(years[0])] if re.fullmatch(r"\W*\d+\W*", text) else _year_month_day(text, "dmy")
    if not parts:
        return None
    # With points, the day comes first everywhere. With slashes, it depends on the country.
    if "." not in text and parts[-1] <= 12 and (month_first := _year_month_day(text, "mdy") or parts) != parts:
        if parts[1] <= 12:
            raise ValueError(f"The day and the month could be either way round. Write it as {parts[0]}-MM-DD.")
        parts = month_first
    try:
        return _period(*parts)
    except ValueError:
        raise ValueError("There is no such date.") from None


def _period(year: int, month: int | None = None, day: int | None = None) -> Period:
    if month is None:
        return date(year, 1, 1), date(year + 1, 1, 1)
    if day is None:
        return date(year, month, 1), first_of_month(year, month + 1)
    return date(year, month, day), date(year, month, day) + timedelta(1)


def first_of_month(year: int, month: int) -> date:
    """A `month` below 1 or above 12 is in an earlier or later year."""
    return date(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)
