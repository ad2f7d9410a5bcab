"""The summary that heads the text of an e-invoice. Its reader writes it, and the invoice's facts are taken from it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from desktop_miner.engine.facts.clues import Clues

HEADING = "E-invoice\n"
FIELDS = ("Type", "Number", "Seller", "Date", "Due", "Total", "Currency")


def summary(values: Mapping[str, str]) -> str:
    """`values` are by the names in `FIELDS`, as the XML has them."""
    return HEADING + "".join(f"{name}: {' '.join(values[name].split())}\n" for name in FIELDS if values.get(name))


def clues_in(text: str) -> Clues:
    values = dict(re.findall(r"(?m)^(\w+): (.+)", text.partition("\n\n")[0]))
    is_credit = values.get("Type") == "credit note"
    total = re.fullmatch(r"(-?\d{1,15})(?:\.(\d\d?)\d*)?", values.get("Total", "").lstrip("-" * is_credit))
    return Clues(
        type="credit-note" if is_credit else "invoice",
        sender=values.get("Seller", ""),
        dates=_day(values.get("Date", "")),
        date_is_sure=True,
        due=_day(values.get("Due", "")),
        total=f"{total[1]}.{total[2] or '':0<2}" if total else None,
        currency=values.get("Currency", "")[:3],
        reference=values.get("Number"),
    )


def _day(written: str) -> list[str]:
    with suppress(ValueError):
        return [date.fromisoformat(written[:10]).isoformat()]
    return []
