"""Reading the values of filters, as people type them."""

import math
import os
import re
from collections.abc import Callable
from datetime import date, datetime

from desktop_miner.engine.kinds import KINDS, format_of
from desktop_miner.engine.store.subsets import STATES
from desktop_miner.engine.text.dates import parse_period
from desktop_miner.errors import QueryError
from desktop_miner.features.search.query import InFolder, OneOf, Range, Subset
from desktop_miner.system.files import pasted_path

KEYS = ("ext", "filetype", "kind", "folder", "size", "modified", "date")
SUBSET_KEYS = ("is", "in", "path", "state", "set")
"""These are also everyday words, so with any other value than their own they are text."""

_OTHER_NAMES = {"email": "mail", "image": "picture", "photo": "picture", "music": "audio"}

Bounds = tuple[float, float]


def parse(key: str, value: str) -> OneOf | Range | InFolder:
    plain = value.strip().lower()
    try:
        if key == "folder" and plain:
            return InFolder(pasted_path(value))
        if key in ("ext", "filetype"):
            return OneOf("format", frozenset(map(_format, plain.split(",")) if value else [""]))
        if key == "kind":
            return OneOf("kind", frozenset(map(_kind, plain.split(","))))
        if key == "size":
            return Range(key, *_range(plain, _size))
        if key == "folder":
            raise ValueError("Give a folder's name or its whole path.")
        return Range(key, *_range(plain, period))
    except ValueError as error:
        raise QueryError(f"Cannot understand {key}:{value}. {error}") from None


def subset(key: str, value: str) -> Subset | None:
    if key in ("in", "path"):
        path = pasted_path(value)
        return Subset(key, os.path.normpath(path)) if os.path.isabs(path) else None
    pattern = {"is": "file", "state": "|".join(STATES), "set": "[0-9a-f]{8}"}[key]
    return Subset(key, value.lower()) if re.fullmatch(pattern, value.lower()) else None


def _format(value: str) -> str:
    if format := format_of("name." + value.lstrip("*.")):
        return format
    raise ValueError("Give an extension, such as ext:pdf.")


def _kind(value: str) -> str:
    singular = value.removesuffix("s")
    if (kind := _OTHER_NAMES.get(singular, singular)) in KINDS:
        return kind
    raise ValueError(f"The kinds are {', '.join(KINDS)}. For an extension, use ext:.")


def _range(value: str, one: Callable[[str, bool], Bounds]) -> Bounds:
    """`one` gives the stretch that a single value stands for; its second argument says whether it is a limit."""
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
    if days := parse_period(value, date.today()):
        return _start_of(days[0]), _start_of(days[1])
    raise ValueError('Write a date such as 2024, 2024-03-01, [2020 to 2021], yesterday or "last month".')


def _start_of(day: date) -> float:
    """Local midnight, in seconds since 1970."""
    midnight = datetime(day.year, day.month, day.day)
    try:
        return midnight.timestamp()
    except (OSError, ValueError, OverflowError):
        return (midnight - datetime(1970, 1, 1)).total_seconds()
