"""All that one paper's text says towards its facts. What it leaves open is decided in `settling`."""

import re
from typing import NamedTuple

from desktop_miner.engine.facts import e_invoices, issuers
from desktop_miner.engine.facts.clues import Clues
from desktop_miner.engine.facts.dates import PrintedDates
from desktop_miner.engine.facts.lines import Line, lines_of
from desktop_miner.engine.facts.references import reference_of
from desktop_miner.engine.facts.senders import LEAST_SCORE, SURE_SCORE
from desktop_miner.engine.facts.signs import has_postal_address, has_total_row, is_letter
from desktop_miner.engine.facts.totals import Row, main_currency, priced_rows, total_of
from desktop_miner.engine.facts.types import BILLS, type_of
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.letters import salutation

_HEAD, _BODY, _TAIL = 1500, 9000, 3000
"""In characters: what shows whether a long text is a paper at all, and the start and end that are then read."""
_SHORT = 3000
"""A text up to this length is always read."""
_BY_TITLE_ALONE = frozenset({"manual", "cv", "contract", "payslip"})
_MOST_LABELS = 12
_RUNNING_OUT = frozenset({"policy", "contract", "warranty", "certificate", "quote"})
_WITHOUT_TOTAL = frozenset({"manual", "cv", "minutes"})
_US_ADDRESS = re.compile(
    r"[A-Za-z](?:,? |\n)(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]"
    r"|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]),? \d{5}(?!\d| [A-Z][a-zäöü]+$)"
)
_UK_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")
_DOLLAR_COUNTRIES = {
    "CAD": re.compile(r"\b[A-Z]\d[A-Z] \d[A-Z]\d\b"),
    "AUD": re.compile(r"\bABN\b|\b(?:NSW|VIC|QLD|TAS|ACT) \d{4}\b"),
    "NZD": re.compile("New Zealand"),
    "SGD": re.compile(r"Singapore \d{6}"),
    "MXN": re.compile(r"\bRFC\b.*\d{6}|México"),
    "USD": re.compile(_US_ADDRESS.pattern + r"|\bU\.?S\.? [Dd]ollar"),
}
# Currencies of countries where the day does not always come first.
_NOT_DAY_FIRST = frozenset({"", "$", "¥", "USD", "CAD", "JPY", "CNY", "KRW", "PHP"})


class Paper(NamedTuple):
    text: str
    language: str = "en"
    name: str = ""
    title: str = ""
    author: str = ""
    """Who the file, or the mail that it came with, says that it is from."""
    is_mail: bool = False
    large: str = ""
    """What the top of a scanned page has in large type."""


def read_paper(paper: Paper) -> Clues:
    """Secrets are masked first, so no clue holds one."""
    text = paper.text
    if text.startswith(e_invoices.HEADING):
        return e_invoices.clues_in(secrets.mask(text[:_HEAD]))
    if len(text) > _SHORT and not _starts_as_paper(paper):
        return Clues()
    if len(text) > _BODY + _TAIL:
        text = text[:_BODY].rpartition("\n")[0] + "\n" + text[-_TAIL:].partition("\n")[2]
    text = secrets.mask(text)
    lines = lines_of(text)
    rows, dates = priced_rows(lines, paper.language), PrintedDates(lines, paper.language)
    parties = issuers.parties_of([] if paper.is_mail else lines, paper.author, paper.large)
    type, (own, score) = _named_type(paper, lines, rows), dates.own()
    total = None if type in _WITHOUT_TOTAL else total_of(rows, type)
    if total and type not in BILLS and total.score < (4 if type in ("statement", "contract") else 3):
        total = None
    reference = reference_of(lines, type) or reference_of(lines_of(secrets.mask(paper.title)), type)
    is_headed = has_postal_address(text) or (parties.has_own_domain and bool(own))
    # A word in a heading is not enough: essays are about policies, statements and orders too.
    is_filled_in = own and (reference or parties.has_letterhead or (type not in BILLS and len(text) < _SHORT))
    if type not in _BY_TITLE_ALONE and not (is_headed or total or paper.is_mail or is_filled_in):
        type = None
    is_paid = any(row.role in ("cash", "card", "change") for row in rows)
    signs = sum(map(bool, (is_paid, parties.has_letterhead, own, any(row.role == "tax" for row in rows))))
    if type is None and ((total and (is_headed or paper.is_mail or signs > 1)) or signs > 2):
        type = "receipt" if is_paid else "invoice"
    if type is None and not paper.is_mail and (is_letter(text) or is_headed and (own or parties.addressees)):
        type = "letter"
    if type is None:
        # A leaflet or a menu has no type, but may have a letterhead.
        sure = [one for one in parties.issuers[:1] if is_headed and parties.has_own_domain and len(text) < _SHORT]
        return Clues(issuers=sure, dates=own if score >= 3 else [], day_first=_usual_order(text, paper.language, ""))
    currency = _currency(total.currency if total else "", text)
    least = 0 if is_headed or (total and type in BILLS) else LEAST_SCORE + 1.5 if own else SURE_SCORE
    return Clues(
        type=type,
        issuers=[one for one in parties.issuers if one[1] >= least],
        addressees=parties.addressees,
        letterhead=_letterhead(lines),
        dates=own,
        date_is_sure=score >= 2.4,
        due=dates.due(type in _RUNNING_OUT),
        days_to_pay=dates.days_to_pay() if type == "invoice" else None,
        proven_order=dates.day_first,
        day_first=_usual_order(text, paper.language, currency),
        total=f"{abs(total.value) if type == 'credit-note' else total.value:.2f}" if total else None,
        currency=currency,
        reference=reference,
        labelled_dates={one.label: one.readings for one in reversed(dates.all[:_MOST_LABELS])},
        labelled_amounts={row.label: f"{row.amount.value:.2f}" for row in rows[-_MOST_LABELS:] if row.label},
    )


def _titles(paper: Paper) -> list[str]:
    return [paper.title] if paper.is_mail else [paper.title, paper.name.rpartition(".")[0]]


def _starts_as_paper(paper: Paper) -> bool:
    head = paper.text[:_HEAD]
    if salutation(head) or (len(paper.text) < _BODY and (has_postal_address(head) or has_total_row(paper.text))):
        return True
    return bool(type_of(lines_of(head), _titles(paper)))


def _named_type(paper: Paper, lines: list[Line], rows: list[Row]) -> str | None:
    type = type_of(lines, _titles(paper))
    roles = {row.role for row in rows}
    # In several languages, a payslip is headed as a receipt. Unlike a shop's, it lists gross pay or deductions.
    if "wage" in roles and (type in (None, "tax", "statement", "letter") or (type == "receipt" and "other" in roles)):
        return "payslip"
    # In French and Spanish, a ticket comes from a till.
    if type == "ticket" and paper.language in ("fr", "es") and any("ticket" in line.words for line in lines):
        return "receipt"
    return type


def _letterhead(lines: list[Line]) -> str:
    return " ".join(word for line in lines[:2] for word in line.words if word.isalpha())[:60]


def _currency(beside_total: str, text: str) -> str:
    """A bare $ is settled by a code elsewhere on the paper, or by an address."""
    if len(beside_total) == 3:
        return beside_total
    named = main_currency(text)
    if (beside_total or named) != "$":
        return named if not beside_total or named in ("JPY", "CNY", "SEK", "NOK", "DKK") else beside_total
    if named in _DOLLAR_COUNTRIES or named == "HKD":
        return named
    return next((code for code, address in _DOLLAR_COUNTRIES.items() if address.search(text)), "$")


def _usual_order(text: str, language: str, currency: str) -> bool | None:
    """Whether the day comes first where the paper was written, if its language, currency or address tells."""
    if language != "en" or currency not in _NOT_DAY_FIRST:
        return True
    if _US_ADDRESS.search(text) and currency in ("", "$", "USD"):
        return False
    # A British address on a bill in dollars is the customer's.
    return True if not currency and _UK_POSTCODE.search(text) else None
