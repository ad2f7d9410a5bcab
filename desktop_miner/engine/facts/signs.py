"""Quick signs that a text is a paper, which spare books, notes and posts the full reading. Light to import."""

import re

from desktop_miner.engine.recurring.postal import addresses
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.letters import farewell, salutation

SUM_WORDS = (
    *("total", "amount due", "amount payable", "amount paid", "balance due", "to pay", "net pay", "summe", "gesamt"),
    *("gesamtbetrag", "rechnungsbetrag", "endbetrag", "gesamtsumme", "zu zahlen", "a payer", "a regler", "a pagar"),
    *("totale", "da pagare", "totaal", "te betalen", "totaalbedrag"),
)
"""The commonest labels of a total, folded."""

_PRICE_AT_END = re.compile(r"[.,]\d\d(?<=\d[.,]\d\d)[^\d\n]{0,6}$", re.MULTILINE)
_LONGEST_LABEL = 60
_LETTERHEAD, _FOOTER = 1000, 500


def has_total_row(text: str) -> bool:
    for price in _PRICE_AT_END.finditer(text):
        row = text[max(text.rfind("\n", 0, price.start()), price.start() - _LONGEST_LABEL, 0) : price.start()]
        if any(map(unaccent(row.lower()).__contains__, SUM_WORDS)):
            return True
    return False


def has_postal_address(text: str) -> bool:
    return any(next(addresses(part), None) for part in (text[:_LETTERHEAD], text[-_FOOTER:]))


def is_letter(text: str) -> bool:
    """It greets its reader, and has an address above that or a closing formula."""
    greeting = salutation(text)
    return bool(greeting and (farewell(text) or has_postal_address(text[: greeting.start()])))
