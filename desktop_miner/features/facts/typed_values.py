"""Checks a correction as the user typed it, and writes it as it is stored."""

from datetime import date, timedelta

from desktop_miner.engine.facts.types import type_named
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.text.dates import parse_period
from desktop_miner.engine.text.numbers import parse_amount
from desktop_miner.errors import QueryError
from desktop_miner.values.facts import FACT_NAMES, TYPES

_LONGEST = 200
_YEARS = range(1000, 3000)


def stored_value(fact: str, typed: str | None) -> str | None:
    if fact not in FACT_NAMES:
        raise QueryError(f"'{fact}' is not a fact. The facts are {', '.join(FACT_NAMES)}.")
    if typed is None or not (value := " ".join(legible(typed).split())):
        return typed and ""
    if len(value) > _LONGEST:
        raise QueryError(f"The value for '{fact}' is longer than {_LONGEST} characters.")
    if fact in ("date", "due"):
        return _day(value)
    if fact == "total":
        if not (amount := parse_amount(value)):
            raise QueryError(f"'{value}' is not an amount. Write it like 1234.56 or 1234.56 EUR.")
        return f"{amount.value:.2f} {amount.currency}".strip()
    if fact == "type":
        if not (type := value.lower() if value.lower() in TYPES else type_named(value)):
            raise QueryError(f"'{value}' is not a type. The types are {', '.join(TYPES[1:])}.")
        return type
    return secrets.mask(value)


def _day(value: str) -> str:
    try:
        period = parse_period(value.lower(), date.today())
    except ValueError as error:
        raise QueryError(f"'{value}': {error}") from None
    if not period or period[1] - period[0] != timedelta(1) or period[0].year not in _YEARS:
        raise QueryError(f"'{value}' is not a day. Write it like 2024-03-05.")
    return period[0].isoformat()
