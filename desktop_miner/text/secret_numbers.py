"""Card numbers, IBANs and national id numbers, known by their layout and check digits."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

DIGIT_RUN = re.compile(rb"00(?:[ .?\t-]?0){4,}+")
"""In a text's shape. Only the surroundings of such a run are looked at."""

_AROUND = 28
_GAP = "[ \u00a0\u202f\u2009\u2011\u2013-]"
# Not the tail of a word, a fraction or a web address; not the head of a word or a message id.
_START = r"(?<![A-Za-z0-9/])(?<![0-9][.-])"
_END = r"(?![A-Za-z0-9@]|[.-]\w{3})"
_ISSUERS = {
    16: "4|5[1-5]|222[1-9]|22[3-9]|2[3-6]|27[01]|2720|220[0-4]|35|6011|62|64[4-9]|65",
    15: "3[47]",
    14: "3[068]",
}
# The lengths that the IBAN registry gives each country.
_IBAN_COUNTRIES = {
    15: "NO",
    16: "BE",
    18: "DK FI FK FO GL NL SD",
    19: "MK SI",
    20: "AT BA EE KZ LT LU MN XK",
    21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA",
    23: "AE GI IL IQ OM SO TL",
    24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST",
    26: "IS TR",
    27: "BI DJ FR GR IT MC MR SM",
    28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
    29: "BR EG PS QA UA",
    30: "JO KW MU YE",
    31: "MT SC",
    32: "LC",
    33: "RU",
}
_CARD_WORDS = r"\b(?:card|visa|mastercard|maestro|amex|kreditkarte|kartennummer|carte|tarjeta|cartão)\b"
_ID_WORDS = (
    r"\b(?:ssn|social (?:security|insurance)(?: n[uo]| #|:)|national (?:insurance|id)|ni n[uo]|nino:|nhs n[uo]"
    r"|passport(?: n[uo]| #|:)|steuer-?id|sozialversicherungsn|personalausweis|bsn\b|burgerservicen|personnummer"
    r"|pesel|aadhaa?r|cpf\b|sécurité sociale|tax file n)"
)


class _Rule(NamedTuple):
    kind: str
    pattern: str
    """Compiled when it is first needed: a search from the command line must not wait for them all."""
    holds: Callable[[str], bool]
    """Given the letters and digits alone."""


def numbers(text: str, shape: bytes) -> Iterator[tuple[int, int, str]]:
    """`shape` is the text with 0 for every digit."""
    start = end = 0
    for run in DIGIT_RUN.finditer(shape):
        if run.start() - _AROUND > end or run.start() - start > 10 * _AROUND:
            yield from _within(text, start, end)
            start = run.start() - _AROUND
        end = run.end() + _AROUND
    yield from _within(text, start, end)


def _within(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    near = text[max(0, start - _AROUND) : end].lower() if end else ""
    for cue, rules in _rules() if near else ():
        for kind, pattern, holds in rules if re.search(cue, near) else ():
            at = start
            while match := re.compile(pattern).search(text, at, end):
                # A number that fails its check may overlap one that passes.
                at = match.start() + 1
                cut_off = match.end() == end and text[end : end + 1].isalnum()
                if not cut_off and holds("".join(filter(str.isalnum, match[0]))):
                    at = match.end()
                    yield match.start(), at, kind


def _luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0 and len(set(digits)) > 1


def _is_card(digits: str) -> bool:
    return re.match(_ISSUERS[len(digits)], digits) is not None and _luhn(digits)


def _is_iban(plain: str) -> bool:
    return int("".join(str(int(character, 36)) for character in plain[4:] + plain[:4])) % 97 == 1


def _weighted(digits: str, weights: range | tuple[int, ...]) -> int:
    return sum(int(digit) * weight for digit, weight in zip(digits, weights, strict=False))


def _is_ssn(digits: str) -> bool:
    return digits[:3] not in ("000", "666") and digits[3:5] != "00" and digits[5:] != "0000"


def _is_dni(plain: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(plain[:-1].translate(str.maketrans("XYZ", "012"))) % 23] == plain[-1]


def _is_cpf(digits: str) -> bool:
    return all(_weighted(digits, range(at + 1, 1, -1)) * 10 % 11 % 10 == int(digits[at]) for at in (9, 10))


def _iban_layout(gap: str) -> str:
    return r"(?=[A-Z]{2} ?\d\d)(?:%s)" % "|".join(  # noqa: UP031
        rf"(?:{'|'.join(countries.split())})(?:{gap}[A-Z0-9]){{{length - 2}}}"
        for length, countries in _IBAN_COUNTRIES.items()
    )


@cache
def _rules() -> list[tuple[str, list[_Rule]]]:
    """By what must stand near, in small letters. Without a word that names it, only a telling layout counts."""

    def rule(kind: str, layout: str, holds: Callable[[str], bool] = bool, start: str = _START) -> _Rule:
        return _Rule(kind, f"(?a){start}(?:{layout}){_END}".replace("~", _GAP), holds)

    space = r"[\s\u00a0\u202f]{0,2}+"
    laid_out = [
        # Four figures of a longer row, or of a column, are not a card.
        rule("card", r"(?<!\s\d{4} )(?!\d+\s*\n\d+\s*\n)\d{4}(?:(?:~~?|~?\r?\n)\d{4}){3}(?! \d{4} \d{4})", _is_card),
        rule("card", r"\d{4}~\d{6}~\d{4,5}|\d{15,16}", _is_card),
    ]
    national = [
        rule("id", r"[0-8]\d\d-\d\d-\d{4}", _is_ssn),
        rule("id", r"[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] \d\d \d\d \d\d [A-D]"),
        rule("id", r"\d{3}\.\d{3}\.\d{3}-\d\d", _is_cpf),
        rule("id", r"756\.\d{4}\.\d{4}\.\d\d", lambda digits: _weighted(digits, (1, 3) * 7) % 10 == 0),
        rule("id", r"[12] \d\d [01]\d \d\d \d{3} \d{3} \d\d", lambda d: 97 - int(d[:13]) % 97 == int(d[13:])),
    ]
    cards = [
        rule("card", r"\d{4}(?:(?:~|[.\t])\d{4}){3}", _luhn),
        rule("card", r"\d{4}(?:~\d{4}){3}~\d{3}|\d{13,19}", _luhn),
    ]
    # Not a date, which often stands beside an id.
    ids = r"(?!\d{4}-\d\d-\d\d|\d\d[.-]\d\d[.-]\d{4})(?:[A-Z]{1,2}|[A-Z]{2} (?=\d\d \d\d ))?\d(?:(?:~|\.)?\d){5,17}"
    return [
        (r"\d{4}\D{0,3}\d{4}\D{0,3}\d\d", laid_out),
        (r"\b[a-z]{2}(?: \d\d \w{4} |\d\d)", [rule("iban", _iban_layout(space), _is_iban)]),
        (r"\d[ .-]\d\d(?:-\d{4}| \d\d )|\d{3}\.\d{3}", national),
        (_CARD_WORDS, cards),
        ("iban", [rule("iban", f"(?i:{_iban_layout(f'(?:[.-]|{space})')})", _is_iban, start="")]),
        (_ID_WORDS, [rule("id", ids + "(?:~?[A-Z])?")]),
        (r"\b(?:dni|nie|nif)\b", [rule("id", r"[XYZ\d]-?\d{7}-?[A-Z]", _is_dni)]),
    ]
