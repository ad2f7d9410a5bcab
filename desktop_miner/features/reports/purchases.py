"""Which papers stand for money that was spent, and which of them are about one and the same purchase."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from desktop_miner.engine.facts.senders import issuer_key
from desktop_miner.values.facts import Facts

SPENT_TYPES = ("invoice", "receipt", "policy", "ticket", "booking", "tax", "order", "reminder", "credit-note")
"""Of several papers about one purchase, the type that comes first here stands for it."""

_DAYS_APART = 45
"""The most between an order, its invoice and the receipt."""
_DAYS_TO_REMIND = 120
_FOLLOW_UPS = ("receipt", "reminder")
_NEAR_SPELLING = 0.75
_CLOCK_TIME = re.compile(r"(?<![\d:])(?:[01]?\d|2[0-3]):[0-5]\d")
_WORD = re.compile(r"[^\W\d_]{3,}")


class Wording(NamedTuple):
    text: str = ""
    exact_format: str | None = None
    """The format of a paper whose text is exactly as issued. None for a scan, which OCR may misread."""


@dataclass(frozen=True)
class Evidence:
    """One document with its facts."""

    document: int
    file: int
    text: int
    """A hash that copies share; 0 for no text."""
    is_mail: bool
    facts: Facts
    read: Callable[[], Wording] = Wording
    """Called only if the facts cannot tell it from another paper."""

    @cached_property
    def wording(self) -> Wording:
        return self.read()

    @cached_property
    def times(self) -> set[str]:
        return {time.zfill(5) for time in _CLOCK_TIME.findall(self.wording.text)}

    @cached_property
    def amount(self) -> Decimal:
        return self.facts.signed_total

    @cached_property
    def day(self) -> int | None:
        return date.fromisoformat(self.facts.date).toordinal() if self.facts.date else None

    @cached_property
    def issuer(self) -> str:
        return issuer_key(self.facts.issuer) if self.facts.issuer else ""

    @cached_property
    def reference(self) -> str:
        return "".join(filter(str.isalnum, self.facts.reference or "")).upper()

    @property
    def currency(self) -> str | None:
        return self.facts.total.currency if self.facts.total else None

    @property
    def role(self) -> tuple[str | None, bool]:
        return self.facts.type, self.is_mail

    @property
    def is_spent(self) -> bool:
        """Whether it stands for money paid or, with a negative amount, paid back."""
        if self.facts.type == "tax":
            # Without a day to pay by, its total may be income or a refund.
            return self.amount > 0 and self.facts.due is not None
        return self.facts.type in SPENT_TYPES and self.amount != 0


def purchases(papers: Iterable[Evidence]) -> list[list[Evidence]]:
    """Groups papers that are `is_spent`. The first of a group stands for it."""
    found: list[list[Evidence]] = []
    # A paper is compared only with the purchases of its amount that share its text, its reference or its season.
    listed: defaultdict[tuple[Decimal, object], list[list[Evidence]]] = defaultdict(list)
    for paper in sorted(papers, key=_precedence):
        season = None if paper.day is None else paper.day // _DAYS_TO_REMIND
        keys = [("text", paper.text or -paper.document), paper.reference or None, season]
        nearby = [] if season is None else [season - 1, season + 1]
        candidates = (one for key in (*keys, *nearby) if key is not None for one in listed[paper.amount, key])
        fitting = [(gap, one) for one in candidates if (gap := _distance(paper, one)) is not None]
        if fitting:
            purchase = min(fitting, key=lambda pair: pair[0])[1]
        else:
            found.append(purchase := [])
        purchase.append(paper)
        for key in keys:
            if key is not None and not any(one is purchase for one in listed[paper.amount, key]):
                listed[paper.amount, key].append(purchase)
    # A credit from someone who was never paid is income, or is about a purchase that is not in the sum.
    paid = {(group[0].issuer, group[0].currency) for group in found if group[0].amount > 0 and group[0].issuer}
    return [group for group in found if group[0].amount > 0 or (group[0].issuer, group[0].currency) in paid]


def _precedence(paper: Evidence) -> tuple[object, ...]:
    return paper.is_mail, SPENT_TYPES.index(paper.facts.type or ""), paper.day is None, paper.day or 0, paper.document


def _distance(paper: Evidence, purchase: list[Evidence]) -> int | None:
    """How badly a paper fits a purchase of its amount, roughly in days. None if it is about another one."""
    first = purchase[0]
    if len({one for one in (paper.currency, first.currency) if one and one.isupper()}) > 1:
        return None
    if any(_is_copy(paper, other) for other in purchase):
        return -1
    # A second invoice or receipt is a second purchase, as with a monthly bill. Only reminders repeat.
    if paper.facts.type != "reminder" and any(other.role == paper.role for other in purchase):
        return None
    same_reference = bool(paper.reference) and any(other.reference == paper.reference for other in purchase)
    if paper.day is None or first.day is None:
        return _DAYS_APART if same_reference else None
    days = paper.day - first.day
    if abs(days) > (_DAYS_TO_REMIND if same_reference or paper.facts.type == "reminder" else _DAYS_APART):
        return None
    in_one_mail = paper.is_mail and not first.is_mail and any(other.file == paper.file for other in purchase)
    unnamed = not (paper.issuer and first.issuer)
    if not (same_reference or _one_issuer(paper, first) or (not days and (in_one_mail or unnamed))):
        return None
    # A receipt or reminder belongs to the bill before it rather than to the next one.
    too_early = days < 0 and paper.facts.type in _FOLLOW_UPS
    return abs(days) + _DAYS_APART * too_early + 2 * _DAYS_TO_REMIND * (not same_reference)


def _is_copy(paper: Evidence, other: Evidence) -> bool:
    """Also the same paper in another form, such as a scan of it."""
    if paper.text and paper.text == other.text:
        # A subscription's mail may have the same words every month.
        return not (paper.is_mail and other.is_mail) or paper.day == other.day
    if paper.role != other.role or paper.day != other.day:
        return False
    if paper.reference and other.reference:
        return paper.reference == other.reference
    return paper.day is not None and _one_issuer(paper, other) and not _are_two_visits(paper, other)


def _are_two_visits(paper: Evidence, other: Evidence) -> bool:
    """Whether two receipts or tickets of one day and total are worded too differently to be one."""
    if paper.facts.type not in ("receipt", "ticket"):
        return False
    if paper.times - other.times and other.times - paper.times:
        return True
    if paper.is_mail or not paper.wording.exact_format or paper.wording.exact_format != other.wording.exact_format:
        return False
    # Each must have a word of its own: a reprint only adds some, such as "Copy".
    one, two = (set(_WORD.findall(each.wording.text.lower())) for each in (paper, other))
    return _has_own_word(one, two) and _has_own_word(two, one)


def _has_own_word(words: set[str], others: set[str]) -> bool:
    """A near spelling does not count, since a PDF's text may come from a scanner's OCR."""
    return any(not get_close_matches(word, others, 1, _NEAR_SPELLING) for word in words - others)


def _one_issuer(paper: Evidence, other: Evidence) -> bool:
    """`Acme` and `Acme Billing` are one."""
    shorter, longer = sorted((paper.issuer, other.issuer), key=len)
    return bool(shorter) and (shorter == longer or (len(shorter) > 3 and longer.startswith(shorter)))
