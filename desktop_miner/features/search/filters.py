"""The filters of the query language: how each value is read, and which documents it selects."""

import math
import os
import re
import time
from collections.abc import Callable
from datetime import date, datetime
from functools import partial

import numpy as np

from desktop_miner.engine.kinds import KINDS, format_of
from desktop_miner.engine.store import folder_masks, subsets
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.localities import taken_in
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.characters import legible, unaccent
from desktop_miner.engine.text.dates import MONTHS, parse_period
from desktop_miner.engine.text.numbers import parse_amount
from desktop_miner.errors import QueryError
from desktop_miner.features.search import fact_filters
from desktop_miner.features.search.query import Filter, OneOf
from desktop_miner.model import State
from desktop_miner.system.files import pasted_path
from desktop_miner.values.facts import TYPES
from desktop_miner.values.tags import split_tags

_KIND_ALIASES = {"email": "mail", "image": "picture", "photo": "picture", "music": "audio"}
_SHARED_SIGNS = {
    "$": ("$", "USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"),
    "¥": ("¥", "JPY", "CNY"),
    "kr": ("kr", "SEK", "NOK", "DKK"),
}
_EPOCH = date(1970, 1, 1)

Bounds = tuple[float, float]
"""From the first, up to but without the second."""


def parse_filter(key: str, value: str) -> Filter | OneOf:
    try:
        return FILTERS[key](value)
    except ValueError as error:
        raise QueryError(f"Cannot understand {key}:{value}. {error}") from None


def _formats(value: str) -> OneOf:
    return OneOf("format", frozenset(map(_format, value.strip().lower().split(",")) if value else [""]))


def _folder(value: str) -> Filter:
    if not value.strip():
        raise ValueError("Give a folder's name or its whole path.")
    return Filter(folder_masks.named, pasted_path(value))


def _place(value: str) -> Filter:
    if not any(map(str.isalnum, value)):
        raise ValueError('Give a town, region or country, such as place:Lisbon or place:"New York".')
    return Filter(taken_in, value)


def _tags(value: str) -> Filter:
    if not (names := split_tags(legible(value).casefold())):
        raise ValueError('Give a tag, such as tag:tax or tag:"tax 2024". tag:* finds all tagged files.')
    return Filter(_with_tags, tuple(names))


def _with_tags(index: Index, matrix: Matrix, wanted: tuple[str, ...]) -> Array:
    """A name that no tag has may lack its accents, or end in `*`."""
    known, tags = index.tagged.names(), []
    for name in wanted:
        start = unaccent(name.removesuffix("*"))
        fits = str.startswith if name.endswith("*") else str.__eq__
        exact = [tag for tag in known if tag.casefold() == name]
        tags += exact or [tag for tag in known if fits(unaccent(tag.casefold()), start)]
    return index.tagged.mask(matrix, tags)


def _column_range(column: str, read: Callable[[str, bool], Bounds], value: str) -> Filter:
    return Filter(_in_range, (column, *_range(value.strip().lower(), read)))


def _whole_path(select: Callable[[Index, Matrix, str], Array], value: str) -> Filter | None:
    path = pasted_path(value)
    return Filter(select, os.path.normpath(path)) if os.path.isabs(path) else None


def _keyword(pattern: str, select: Callable[[Index, Matrix, str], Array], value: str) -> Filter | None:
    return Filter(select, value.lower()) if re.fullmatch(pattern, value.lower()) else None


def _in_range(_index: Index, matrix: Matrix, bounds: tuple[str, float, float]) -> Array:
    column, low, high = bounds
    return (matrix[column] >= int(max(low, -(2**62)))) & (matrix[column] < int(min(high, 2**62)))


def _months(value: str) -> Filter:
    numbers = [int(one) if one.isdecimal() else MONTHS.get(one, 0) for one in value.strip().lower().split(",")]
    if not all(1 <= number <= 12 for number in numbers):
        raise ValueError("Give a month's name or number, such as month:july or month:6,7,8.")
    return Filter(_in_months, frozenset(numbers))


def _in_months(_index: Index, matrix: Matrix, months: frozenset[int]) -> Array:
    def month_numbers() -> Array:
        local = (matrix["date"] + time.localtime().tm_gmtoff).astype("datetime64[s]")
        return (local.astype("datetime64[M]").astype(np.int64) % 12 + 1).astype(np.uint8)

    return np.array([number in months for number in range(13)]).take(matrix.derived("months", month_numbers))


def _at_path(index: Index, matrix: Matrix, path: str) -> Array:
    """A folder's path means what `folder:` does."""
    file = index.catalog.file(path)
    return subsets.holding(matrix, [file.id]) if file else folder_masks.named(index, matrix, path)


def _in_state(index: Index, matrix: Matrix, state: str) -> Array:
    return np.asarray(subsets.state_codes(index, matrix) == subsets.STATES.index(State(state)))


def _files(_index: Index, matrix: Matrix, _value: str) -> Array:
    return subsets.files(matrix)


def _format(value: str) -> str:
    if format := format_of("name." + value.lstrip("*.")):
        return format
    raise ValueError("Give an extension, such as ext:pdf.")


def _kind(value: str) -> str:
    singular = value.removesuffix("s")
    if (kind := _KIND_ALIASES.get(singular, singular)) in KINDS:
        return kind
    raise ValueError(f"The kinds are {', '.join(KINDS)}. For an extension, use ext:.")


def _type(value: str) -> str:
    if value and value in TYPES:
        return value

    from desktop_miner.engine.facts.types import type_named

    if type := type_named(value):
        return type
    raise ValueError(f"The types are {', '.join(TYPES[1:])}. For a format, use ext: or kind:.")


def _issuer(value: str) -> Filter:
    if not value.strip():
        raise ValueError("Give a sender's whole name. from: takes a part of it.")
    return Filter(fact_filters.of_issuer, value.strip().casefold())


def _total(value: str) -> Filter:
    currencies = set[str]()

    def cents(typed: str, is_limit: bool) -> Bounds:
        if not (amount := parse_amount(typed.upper())):
            raise ValueError("Write an amount such as total:84.20, total:>100, total:>100eur or total:[10 to 50].")
        currencies.update(filter(None, [amount.currency]))
        # On its own, 84 means 84 and any cents.
        whole = not is_limit and amount.value >= 0 and amount.value.as_tuple().exponent == 0
        return round(amount.value * 100), round(amount.value * 100) + (100 if whole else 1)

    low, high = _range(value.strip().lower(), cents)
    if len(currencies) > 1:
        raise ValueError("Both ends of a range need the same currency.")
    return Filter(fact_filters.with_total, (low, high, frozenset(_SHARED_SIGNS.get("".join(currencies), currencies))))


def _due(value: str) -> Filter:
    def days(typed: str, _is_limit: bool) -> Bounds:
        first, end = _days(typed)
        return (first - _EPOCH).days, (end - _EPOCH).days

    return Filter(fact_filters.due_within, _range(value.strip().lower(), days))


def _range(value: str, one: Callable[[str, bool], Bounds]) -> Bounds:
    """`one` gives the bounds of a single value; its second argument says whether that is one end of a range."""
    if both := re.fullmatch(r"\[\s*(.*?)\s*\bto\b\s*(.*?)\s*\]", value) or re.fullmatch(r"(.*?)\.\.(.*)", value):
        low = one(both[1], True)[0] if both[1] else -math.inf
        high = one(both[2], True)[1] if both[2] else math.inf
        if low >= high:
            raise ValueError("The range ends before it starts.")
        return low, high
    if limit := re.fullmatch(r"([<>]=?)\s*(.*)", value):
        low, high = one(limit[2], True)
        return {">": (high, math.inf), ">=": (low, math.inf), "<": (-math.inf, low), "<=": (-math.inf, high)}[limit[1]]
    return one(value.lstrip("="), False)


def _size(value: str, is_limit: bool) -> Bounds:
    match = re.fullmatch(r"([0-9]{1,18})(?:[.,]([0-9]{1,9}))?\s*(?:([kmgt])(i?))?(?:b|bytes?)?", value)
    if not match:
        raise ValueError("Write a size such as size:>10mb or size:[1kb to 2mb].")
    if re.match(r"\d+,\d{3}(?!\d)", value):
        raise ValueError("The comma may be a decimal or a thousands separator. Use a point, or leave it out.")
    unit = (1024 if match[4] else 1000) ** " kmgt".index(match[3] or " ")
    size = round(float(f"{match[1]}.{match[2] or 0}") * unit)
    # On its own, 10mb means what is shown as 10 MB.
    slack = 0 if is_limit else unit // 10 ** len(match[2] or "") // 2
    return size - slack, size + slack + 1


def period(value: str, is_limit: bool = False) -> Bounds:
    first, end = _days(value)
    return _start_of(first), _start_of(end)


def _days(value: str) -> tuple[date, date]:
    if days := parse_period(value, date.today()):
        return days
    raise ValueError('Write a date such as 2024, 2024-03-01, [2020 to 2021], yesterday or "last month".')


def _start_of(day: date) -> float:
    """Local midnight, in seconds since 1970."""
    midnight = datetime(day.year, day.month, day.day)
    try:
        return midnight.timestamp()
    except (OSError, ValueError, OverflowError):
        return (midnight - datetime(1970, 1, 1)).total_seconds()


FILTERS: dict[str, Callable[[str], Filter | OneOf]] = {
    "ext": _formats,
    "filetype": _formats,
    "kind": lambda value: OneOf("kind", frozenset(map(_kind, value.strip().lower().split(",")))),
    "folder": _folder,
    "place": _place,
    "tag": _tags,
    "size": partial(_column_range, "size", _size),
    "modified": partial(_column_range, "modified", period),
    "date": partial(_column_range, "date", period),
    "month": _months,
    "type": lambda value: OneOf("type", frozenset(map(_type, value.strip().lower().split(",")))),
    "issuer": _issuer,
    "total": _total,
    "due": _due,
}
"""The reader of each key's value. It raises `ValueError` with advice for the user."""

EVERYDAY_FILTERS: dict[str, Callable[[str], Filter | None]] = {
    "is": partial(_keyword, "file", _files),
    "in": partial(_whole_path, folder_masks.directly_in),
    "path": partial(_whole_path, _at_path),
    "state": partial(_keyword, "|".join(subsets.STATES), _in_state),
    "set": partial(_keyword, "[0-9a-f]{8}", subsets.saved),
}
"""Keys that are also everyday words. Where the reader gives None, `key:value` is text to look for."""
