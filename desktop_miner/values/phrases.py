"""Counts, sizes, amounts and states in words, the same in the window, in exports and in the terminal."""

from decimal import Decimal

from desktop_miner.model import State
from desktop_miner.values.facts import Money

STATES = {
    State.INDEXED: "Fully searchable",
    State.FAILED: "Failed",
    State.LOCKED: "Locked",
    State.PARTIAL: "Partly read",
    State.NEEDS_OCR: "Needs OCR",
    State.ONLINE_ONLY: "Only in the cloud",
    State.OFFLINE: "Offline",
    State.NAME_ONLY: "Name only",
    State.EXCLUDED: "Excluded",
    State.UNKNOWN: "Not in the library",
}
_CURRENCY_SIGNS = {"EUR": "€", "GBP": "£", "USD": "US$", "INR": "₹", "BRL": "R$", "$": "$", "¥": "¥"}


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def size(length: int) -> str:
    if length < 1000:
        return count(length, "byte")
    value = length / 1000
    for unit in ("kB", "MB", "GB"):
        if value < 999.5:
            return f"{value:.{1 if value < 10 else 0}f} {unit}"
        value /= 1000
    return f"{value:.1f} TB"


def money(total: Money | None) -> str:
    if total is None:
        return ""
    amount, sign = Decimal(total.amount), _CURRENCY_SIGNS.get(total.currency or "")
    digits = f"{abs(amount):,f}"
    return "-" * (amount < 0) + (sign + digits if sign else f"{digits} {total.currency or ''}".strip())


def type_name(type: str | None) -> str:
    return "CV" if type == "cv" else (type or "").replace("-", " ").capitalize()


def plural_type_name(type: str) -> str:
    name = type_name(type)
    return {"tax": "Taxes", "minutes": name}.get(type) or (name[:-1] + "ies" if name.endswith("y") else name + "s")


def joined(*parts: str | None) -> str:
    return "  ·  ".join(part for part in parts if part)
