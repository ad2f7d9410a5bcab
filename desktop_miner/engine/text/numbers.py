"""Numbers and sums of money as people write them, with either decimal mark and any grouping of digits.

`find_amounts` locates sums in running text, `parse_number` reads a table's cell, and `digit_groups` and
`decimal_spellings` give the words that the analyser makes of a number's other spellings.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

# Patterns are compiled on first use: a search imports this module, and must start at once.
_pattern = cache(re.compile)
# Indian numbers have groups of two before the last three digits.
_WHOLE_PART = r"\d*|(?!0)\d{1,3}(?:[., ']\d{2,3})*[., ']\d{3}"

# A bare $ or ¥ can be one of several currencies, so it stays a sign.
_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "US$": "USD", "A$": "AUD", "C$": "CAD", "R$": "BRL", "$": "$", "¥": "¥"}
_WORDS = {"euro": "EUR", "euros": "EUR", "dollar": "$", "dollars": "$", "yen": "JPY", "zł": "PLN", "kr": "kr"}
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|SGD|HKD"
_POWERS = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "mio": 6, "million": 6, "millionen": 6, "millions": 6}
_POWERS |= {"bn": 9, "billion": 9, "mrd": 9, "milliarden": 9, "milliards": 9, "tn": 12, "trillion": 12}
_SIGN = "|".join(map(re.escape, _SIGNS))
# A currency between two numbers belongs to the second, unless that is a date.
_NO_DATE = r"(?!\d\d?[/.-]\d\d?[/.-]\d\d|\d{4}-\d\d-)"
_SPACES = " \u00a0\u2009\u202f"
_NO_CENTS = "[.,][-–—]{1,2}"
# 12€50 in France, and 12'50 € in Spain.
_ODD_CENTS = r"(?<![.,]\d\d)(?P<mark>€|['’](?=\d\d ?€))(?P<cents>\d\d)(?![.,]?\d)"
_AMOUNT = (
    rf"(?<![\d.,])(?P<number>\d{{1,3}}(?:[{_SPACES}'’]\d{{3}}(?!\d)){{1,5}}(?:[.,]\d\d?)?|\d(?:[\d.,]{{0,24}}\d)?)"
    rf"(?:{_NO_CENTS}|{_ODD_CENTS})?"
    rf"(?:\s?(?P<power>(?i:{'|'.join(sorted(_POWERS, key=len, reverse=True))}))\b(?:(?<=io|rd)\.)?)?"
    rf"(?P<tail>[{_SPACES}]?(?P<after>(?:{_SIGN})(?! ?{_NO_DATE}\d)"
    rf"|(?:{_CODES}|(?i:{'|'.join(_WORDS)}))\b(?! ?{_NO_DATE}\d+[.,]\d)))?"
)
_CURRENCY_BEFORE = rf"({_SIGN}|\b(?:{_CODES}))[{_SPACES}]?\Z"
# These are also words or initials, so they count only on a bill.
_LOCAL_SIGNS = {"CA$": "CAD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "RM": "MYR", "Rs": "INR", "Rp": "IDR"}
_LOCAL_SIGNS |= {"Fr.": "CHF", "Kč": "CZK", "Ft": "HUF", "zł": "PLN", "₩": "KRW", "₺": "TRY", "₪": "ILS", "₱": "PHP"}
_ANY_CURRENCY = (
    rf"(?<![A-Za-z])(?:{_CODES}|MYR|{'|'.join(map(re.escape, [*_LOCAL_SIGNS, *_SIGNS]))})(?![A-Za-z])|[€£$](?!\w\w\w\w)"
    r"|\b(?:[Ee]uro|EURO)(?= [\d.]+,\d\d)"
)
_BARE_PRICE = (
    r"(?P<minus>(?<![\w.,-])[-−])?(?<![\d/])(?<!\d[.,:])"
    r"(?P<number>(?:[1-9]\d{0,2}(?:[.,' ’]\d{3}){1,3}|\d{1,9})"
    rf"(?:[.,]\d\d|(?={_NO_CENTS}(?:\t|$))))(?![\d/]|[.,]\d| ?%)(?P<after>-(?!\w))?"
)

# A table has too few letters to tell its encoding, so a £ may come out as a foreign letter.
# Dashes, arrows and the Japanese long-vowel mark are left out, because they may stand for a minus.
_CELL_SIGN = r"(?:[$€£¥₹₩₽₺]|[^\W\d\0-\x7fー])"
_UNIT = rf"(?:[^\W\d_]{{0,3}}(?:{_CELL_SIGN}|%)|[^\W\d_]{{1,5}}\.?)"
_CELL = (
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?:[A-Z]{{0,2}}{_CELL_SIGN}|[A-Z]{{3}} |[A-Za-z]{{1,2}}r?\. ?|kr )? ?"
    r"(?P<inner>[-+(])?(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{3}))*)"
    rf"(?P<power>[eE][-+]?\d{{1,2}})?(?P<after>-)? ?(?P<unit>{_UNIT})?\)?"
)
_DURATION = r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?"
_FACTORS = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9, "DR": -1, "Dr": -1}
_PLAIN = str.maketrans("−–’", "--'")


class Amount(NamedTuple):
    """A sum of money at `text[start:end]`."""

    start: int
    end: int
    value: Decimal
    currency: str
    """An ISO 4217 code; or `$`, `¥` or `kr`, which several currencies share."""

    def __str__(self) -> str:
        return f"{self.value:f} {self.currency}"


def find_amounts(text: str, language: str) -> Iterator[Amount]:
    """The numbers that have a currency before or after them, in order."""
    currency_before, done = _pattern(_CURRENCY_BEFORE), 0
    for match in _pattern(_AMOUNT).finditer(text):
        before = currency_before.search(text, max(done, match.start() - 4), match.start())
        if not (unit := before[1] if before else match["after"] or match["mark"]):
            continue
        written = f"{match['number']},{match['cents']}" if match["cents"] else match["number"]
        if (number := _price(written, language, bool(match["power"]))) is not None:
            if match["power"]:
                number = number.scaleb(_POWERS[match["power"].lower()]).normalize()
            done = match.start("tail") if before and match["tail"] else match.end()
            start = before.start() if before else match.start()
            if re.fullmatch(r"(?:^|[\s(])[-−–]", text[max(0, start - 2) : start]):
                start, number = start - 1, -number
            yield Amount(start, done, number, _SIGNS.get(unit) or _WORDS.get(unit.lower(), unit))


def find_prices(text: str, language: str) -> Iterator[Amount]:
    """As `find_amounts`, and also the numbers with two decimals and no currency, as a bill's columns have them."""
    amounts = list(find_amounts(text, language))
    for match in _pattern(_BARE_PRICE).finditer(text):
        is_new = all(match.start("number") >= one.end or match.end("number") <= one.start for one in amounts)
        if is_new and (number := _price(match["number"], language, False)) is not None:
            local = next(currencies_in(text[max(0, match.start() - 5) : match.end() + 4]), "")
            amounts.append(Amount(*match.span(), -number if match["minus"] or match["after"] else number, local))
    yield from sorted(amounts)


def currencies_in(text: str) -> Iterator[str]:
    """Each currency that the text names by its code or sign."""
    for match in _pattern(_ANY_CURRENCY).finditer(text):
        yield _SIGNS.get(match[0]) or _LOCAL_SIGNS.get(match[0]) or _WORDS.get(match[0].lower(), match[0])


def parse_amount(text: str) -> Amount | None:
    """A text that is one sum of money. Its currency may be missing, or be any code of three letters."""
    if not (match := re.fullmatch(r"(-?)([^\d-]{0,4}?) ?(-?)(\d(?:[\d.,' ]{0,20}\d)?) ?(\D{0,7})", text)):
        return None
    unit, number = match[2] + match[5], _price(match[4], "en", False)
    currency = _SIGNS.get(unit) or _LOCAL_SIGNS.get(unit) or _WORDS.get(unit.lower())
    if number is None or not (currency or re.fullmatch(r"(?:[A-Za-z]{3})?", unit)):
        return None
    return Amount(0, len(text), -number if match[1] or match[3] else number, currency or unit.upper())


def _price(written: str, language: str, scaled: bool) -> Decimal | None:
    """The last mark is the decimal one, unless three digits follow it: prices seldom have three decimals.

    `scaled` says that a word such as `million` follows, and then they often do.
    """
    digits = re.sub(r"[^\d.,]", "", written)
    if not (marks := re.findall(r"[.,]", digits)):
        return Decimal(digits)
    whole, _, last = digits.rpartition(marks[-1])
    usual_decimal_mark = marks == ["." if language == "en" else ","]
    may_be_grouped = len(set(marks)) == 1 and not (usual_decimal_mark and scaled)
    grouped = _decimal(digits, "") if may_be_grouped else None
    return _decimal(whole, last) if grouped is None else grouped


def parse_number(text: str, decimal_mark: str) -> float | None:
    """A text that is one number, perhaps with a sign, currency or unit. A duration such as 7:30 is in hours."""
    if clock := _pattern(_DURATION).fullmatch(text):
        return int(clock[1]) + int(clock[2]) / 60 + int(clock[3] or 0) / 3600
    if len(text) > 40 or not (match := _pattern(_CELL).fullmatch(text.translate(_PLAIN))):
        return None
    whole, _, fraction = match["digits"].partition(decimal_mark)
    if (number := _decimal(whole, fraction)) is None:
        return None
    value = float(f"{number:f}{match['power'] or ''}") * _FACTORS.get(match["unit"], 1)
    return -value if {"(", "-"} & set(match.group("open", "sign", "inner", "after")) else value


def _decimal(whole: str, fraction: str) -> Decimal | None:
    """The number with these digits before and after its decimal mark. None if they are wrongly grouped."""
    if not _pattern(_WHOLE_PART).fullmatch(whole) or (fraction and not fraction.isdecimal()):
        return None
    return Decimal("0" + re.sub(r"\D", "", whole) + "." + fraction)


def digit_groups(digits: str) -> list[str]:
    """`1234567` gives `1`, `234` and `567`. A number with a leading zero is a code, and is not grouped."""
    return re.findall(r"\d{1,3}(?=(?:\d{3})*$)", digits) if digits[0] != "0" else [digits]


def is_grouped(words: Sequence[str]) -> bool:
    """Whether these words are one whole number, or its groups of thousands."""
    return _pattern(_WHOLE_PART).fullmatch(" ".join(words)) is not None


def decimal_spellings(written: str, words: Sequence[str]) -> list[tuple[str, ...]]:
    """If these words of `written` are a number with one or two decimals, the words of each of its spellings."""
    *groups, fraction = words
    if not (fraction.isdigit() and is_grouped(groups) and re.search(r"\d[.,\u066b]\d\d?\W*$", written)):
        return []
    digits = "".join(groups)
    indian = [*re.findall(r"\d\d?(?=(?:\d\d)*$)", digits[:-3]), digits[-3:]]
    fractions = (fraction, fraction.rstrip("0") or "0", fraction.ljust(2, "0"))
    return list(dict.fromkeys((*whole, end) for whole in ([digits], digit_groups(digits), indian) for end in fractions))
