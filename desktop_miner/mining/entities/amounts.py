"""Sums of money, as `1200.50 EUR`."""

import re
from collections.abc import Iterator
from decimal import Decimal

from desktop_miner.mining.entities.mention import Mention

# A bare $ or ¥ names no one currency, and stays as it is.
_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD", "A$": "AUD", "C$": "CAD", "R$": "BRL", "$": "$", "¥": "¥"}
_WORDS = {"euro": "EUR", "euros": "EUR", "dollar": "$", "dollars": "$", "yen": "JPY", "zł": "PLN", "kr": "kr"}
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|SGD|HKD"
_POWERS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "mio": 6, "million": 6, "millionen": 6, "millions": 6}
_POWERS |= {"bn": 9, "billion": 9, "mrd": 9, "milliarden": 9, "milliards": 9, "tn": 12, "trillion": 12}
_SIGN = "|".join(map(re.escape, _SIGNS))
_AMOUNT = re.compile(
    r"(?<![\d.,])(?P<number>\d{1,3}(?:[ '’\u00a0\u202f]\d{3}(?!\d)){1,5}(?:[.,]\d\d?)?|\d(?:[\d.,]{0,24}\d)?)(?:[.,]-)?"
    rf"(?:\s?(?P<power>(?i:{'|'.join(sorted(_POWERS, key=len, reverse=True))}))\b(?:(?<=io|rd)\.)?)?"
    rf"(?P<tail>[ \u00a0\u202f]?(?P<after>(?:{_SIGN})(?! ?\d)|(?:{_CODES}|(?i:{'|'.join(_WORDS)}))\b(?! ?\d+[.,]\d)))?"
)
_BEFORE = re.compile(rf"({_SIGN}|\b(?:{_CODES}))[ \u00a0\u202f]?\Z")


def amounts(text: str, language: str) -> Iterator[Mention]:
    done = 0
    for match in _AMOUNT.finditer(text):
        before = _BEFORE.search(text, max(done, match.start() - 4), match.start())
        unit = before[1] if before else match["after"]
        if unit and (number := _number(match["number"], language, bool(match["power"]))) is not None:
            if match["power"]:
                number = number.scaleb(_POWERS[match["power"].lower()]).normalize()
            done = match.start("tail") if before and match["tail"] else match.end()
            start = before.start() if before else match.start()
            if re.fullmatch(r"(?:^|[\s(])[-−]", text[max(0, start - 2) : start]):
                start, number = start - 1, -number
            yield Mention(start, done, "amount", f"{number:f} {_SIGNS.get(unit) or _WORDS.get(unit.lower(), unit)}")


def _number(written: str, language: str, scaled: bool) -> Decimal | None:
    """The last mark is the decimal one, unless three digits follow it: prices seldom have three decimals."""
    *groups, last = re.split(r"[.,]", re.sub(r"[^\d.,]", "", written))
    marks = re.findall(r"[.,]", written)
    own_point = marks == ["." if language == "en" else ","]
    if marks and (len(last) != 3 or len(set(marks)) > 1 or groups == ["0"] or (own_point and scaled)):
        whole, fraction = groups, "." + last
    else:
        whole, fraction = [*groups, last], ""
    # Indian sums go in groups of two.
    return Decimal("".join(whole) + fraction) if all(len(group) in (2, 3) for group in whole[1:]) else None
