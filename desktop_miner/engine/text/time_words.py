"""Times as people name them in a query: `march 2024`, `letzten Sommer`, `l'année dernière`.

The languages are those of `dates`. Word order differs among them, so a phrase is read as a set of meanings.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import cache

from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.dates import MONTHS, Period, first_of_month, parse_period
from desktop_miner.engine.text.word_lists import word_list

_UNITS = {
    "day": "day days tag tage tagen jour jours dia dias giorno giorni dag dagen",
    "week": "week weeks woche wochen semaine semaines semana semanas settimana settimane weken",
    "month": "month months monat monate monaten monats mois mes meses mese mesi maand maanden",
    "year": "year years jahr jahre jahren jahres an ans annee annees ano anos anno anni jaar jaren",
}
_DIRECTIONS = {
    "last": """last past previous letzte letzten letzter letztes letztem vorige vorigen voriges vorigem vergangene
        vergangenen vergangenes dernier derniere derniers dernieres passe passee pasado pasada ultimo ultima ultimos
        ultimas scorso scorsa ultimi ultime vorig afgelopen laatste passado passada""",
    "this": "this diese diesen dieser dieses diesem ce cet cette este esta questo questa quest dit deze neste nesta",
    "ago": "ago vor y hace fa geleden ha atras",
}
_DAYS_BACK = ("today heute aujourd hoy oggi vandaag hoje", "yesterday gestern ayer ieri gisteren ontem hier")
# By first month and number of months, in the northern hemisphere.
_SEASONS = {
    (3, 3): "spring fruhling fruhjahr fruehling printemps primavera lente voorjaar",
    (6, 3): "summer sommer ete verano estate zomer verao",
    (9, 3): "autumn fall herbst automne otono autunno herfst najaar outono",
    (12, 3): "winter hiver invierno inverno",
    (12, 1): "christmas xmas weihnachten noel navidad natale kerst kerstmis natal",
}
_NUMBERS = (
    "two zwei deux dos due twee dois duas",
    "three drei trois tres tre drie",
    "four vier quatre cuatro quattro quatro",
    "five funf cinq cinco cinque vijf",
    "six sechs seis sei zes",
)
_FILLERS = word_list("of in the s de del dell du d di l le la el lo il a o do da van het im des hui")
# On their own, these are more often other words, or names.
_ONLY_IN_COMPANY = word_list("may march mars marco spring fall estate lente hier noel natal julio augustus")
_FIRST_YEAR = 1900

Months = tuple[int, ...]
"""Months of any year, from 1 to 12."""


@cache
def _meanings() -> dict[str, tuple[str, str]]:
    """For each folded word, its role in a phrase and its value."""
    found = {unaccent(name): ("months", f"{number} 1") for name, number in MONTHS.items()}
    for role, table in (
        ("unit", _UNITS),
        ("direction", _DIRECTIONS),
        ("months", {f"{first} {count}": names for (first, count), names in _SEASONS.items()}),
        ("days back", {str(back): names for back, names in enumerate(_DAYS_BACK)}),
        ("number", {str(number): names for number, names in enumerate(_NUMBERS, 2)}),
    ):
        found |= {word: (role, value) for value, names in table.items() for word in names.split()}
    return found


def may_name_a_time(word: str) -> bool:
    """Whether a folded word can start or end the name of a time."""
    return word[0].isdecimal() or word in _meanings()


def read_time(words: Sequence[str], today: date) -> Period | Months | None:
    """The days, or the months of any year, that these folded words name. None unless all of them take part."""
    roles: dict[str, str] = {}
    for word in words:
        if word in _FILLERS:
            continue
        role, value = _meanings().get(word) or _number(word, today)
        if not role or role in roles:
            return None
        roles[role] = value
    direction, number = roles.get("direction"), int(roles.get("number", 0))
    if len(words) == 1 and (words[0] in _ONLY_IN_COMPANY or (len(words[0]) < 4 and "months" in roles)):
        return None
    if "months" in roles:
        return _in_months(roles, today)
    match sorted(roles):
        case ["year"]:
            return parse_period(roles["year"], today)
        case ["days back"]:
            return _days(today - timedelta(int(roles["days back"])))
        case ["direction", "unit"] if direction != "ago":
            return parse_period(f"{direction} {roles['unit']}", today)
        case ["direction", "number", "unit"] if direction == "last":
            return parse_period(f"last {number} {roles['unit']}", today)
        case ["direction", "number", "unit"] if direction == "ago":
            then = {
                "day": today - timedelta(number),
                "week": today - timedelta(7 * number),
                "month": first_of_month(today.year, today.month - number),
                "year": date(today.year - number, 1, 1),
            }[roles["unit"]]
            return parse_period(f"this {roles['unit']}", then)
    return None


def _number(word: str, today: date) -> tuple[str, str]:
    if re.fullmatch("[0-9]{4}", word) and _FIRST_YEAR <= int(word) <= today.year + 1:
        return "year", word
    small = re.fullmatch("([0-9]{1,2})(?:st|nd|rd|th|er)?", word)
    return ("number", small[1]) if small else ("", "")


def _in_months(roles: dict[str, str], today: date) -> Period | Months | None:
    """A phrase with the name of a month or a season. A winter belongs to the year in which it starts."""
    first, count = map(int, roles["months"].split())
    direction = roles.get("direction")
    match sorted(roles.keys() - {"months"}):
        case []:
            return tuple((month - 1) % 12 + 1 for month in range(first, first + count))
        case ["year"]:
            year = int(roles["year"])
        case ["number", "year"] if count == 1:
            try:
                return _days(date(int(roles["year"]), first, int(roles["number"])))
            except ValueError:
                return None
        case ["direction", "unit"] if roles["unit"] == "year" and direction != "ago":
            year = today.year - (direction == "last")
        case ["direction"] if direction == "last":
            year = max(y for y in range(today.year - 2, today.year + 1) if first_of_month(y, first + count) <= today)
        case ["direction"] if direction == "this":
            year = today.year - (first_of_month(today.year - 1, first + count) > today)
        case _:
            return None
    return date(year, first, 1), first_of_month(year, first + count)


def _days(day: date) -> Period:
    return day, day + timedelta(1)
