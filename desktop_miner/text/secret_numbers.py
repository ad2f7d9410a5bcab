"""Card numbers, IBANs and national id numbers, known by their layout and check digits."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

_RUN = re.compile(rb"00(?:[ .?-]?0){4,}+")
_BEFORE, _AFTER = 24, 24
_GAP = "[ \u00a0\u202f\u2009-]"
# Not the tail of a word, a fraction or a web address; not the head of a word or a message id.
_START = r"(?<![\w/])(?<![0-9][.-])"
_END = r"(?![\w@]|[.-]\w{3})"
_ISSUER = (
    "4|5[1-5]|222[1-9]|22[3-9]|2[3-6]|27[01]|2720|35|6011|62|64[4-9]|65|220[0-4]",
    "3[47]",
    "3[68]|30[0-5]",
)
# The lengths that the IBAN registry gives each country.
_IBAN_LENGTHS = {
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


class _Rule(NamedTuple):
    kind: str
    pattern: re.Pattern[str]
    holds: Callable[[str], bool]
    """Given the letters and digits alone."""


def numbers(text: str, shape: bytes) -> Iterator[tuple[int, int, str]]:
    """`shape` is the text with 0 for every digit. Only the surroundings of six digits in a row are looked at."""
    start = end = 0
    for run in _RUN.finditer(shape):
        if run.start() - _BEFORE > end:
            yield from _within(text, start, end)
            start = run.start() - _BEFORE
        end = run.end() + _AFTER
    yield from _within(text, start, end)


def _within(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    if not end:
        return
    yield from _ibans(text, start, end)
    near = text[max(0, start - _BEFORE) : end].lower()
    for cue, rules in _rules():
        if cue is None or cue.search(near):
            for kind, pattern, holds in rules:
                for match in pattern.finditer(text, start, end):
                    if holds("".join(filter(str.isalnum, match[0]))):
                        yield match.start(), match.end(), kind


def _ibans(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    opening, patterns = _iban_patterns()
    for head in opening.finditer(text, start, end):
        if (pattern := patterns.get(head[1].upper())) and (match := re.compile(pattern).match(text, head.start())):
            plain = "".join(filter(str.isalnum, match[0]))
            if int("".join(str(int(character, 36)) for character in plain[4:] + plain[:4])) % 97 == 1:
                yield match.start(), match.end(), "iban"


@cache
def _iban_patterns() -> tuple[re.Pattern[str], dict[str, str]]:
    return re.compile(r"(?:\b|(?<=IBAN))([A-Za-z]{2}) ?[0-9]{2}"), {
        country: rf"..(?:(?:\s{{1,2}}|[.-])?[A-Za-z0-9]){{{length - 2}}}(?![0-9])"
        for length, countries in _IBAN_LENGTHS.items()
        for country in countries.split()
    }


def _luhn(digits: str) -> bool:
    doubled = (sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (sum(map(int, digits[::-2])) + sum(doubled)) % 10 == 0 and len(set(digits)) > 1


def _is_card(digits: str) -> bool:
    issuers = {15: _ISSUER[1], 14: _ISSUER[2]}.get(len(digits), _ISSUER[0])
    return re.match(issuers, digits) is not None and _luhn(digits)


def _weighted(digits: str, weights: range | tuple[int, ...]) -> int:
    return sum(int(digit) * weight for digit, weight in zip(digits, weights, strict=False))


def _is_ssn(digits: str) -> bool:
    return digits[:3] not in ("000", "666") and digits[3:5] != "00" and digits[5:] != "0000"


def _is_dni(plain: str) -> bool:
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(plain[:-1].translate(str.maketrans("XYZ", "012"))) % 23] == plain[-1]


def _is_cpf(digits: str) -> bool:
    return all(_weighted(digits, range(at + 1, 1, -1)) * 10 % 11 % 10 == int(digits[at]) for at in (9, 10))


@cache
def _rules() -> list[tuple[re.Pattern[str] | None, list[_Rule]]]:
    """By the words that must stand near, if any. Without them, only a telling layout counts."""

    def rule(kind: str, layout: str, holds: Callable[[str], bool] = bool) -> _Rule:
        return _Rule(kind, re.compile(_START + f"(?:{layout})".replace("~", _GAP) + _END, re.ASCII), holds)

    always = [
        # Four columns of a longer row of figures are not a card.
        rule(
            "card",
            r"(?<!\d{4} )\d{4}(?:(?:~{1,2}|~?\r?\n)\d{4}){3}(?! \d{4} \d{4})|\d{4}~\d{6}~\d{4,5}|\d{15,16}",
            _is_card,
        ),
        rule("id", r"[0-8]\d\d-\d\d-\d{4}", _is_ssn),
        rule("id", r"[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] \d\d \d\d \d\d [A-D]"),
        rule("id", r"\d{3}\.\d{3}\.\d{3}-\d\d", _is_cpf),
        rule("id", r"756\.\d{4}\.\d{4}\.\d\d", lambda digits: _weighted(digits, (1, 3) * 7) % 10 == 0),
        rule("id", r"[12] \d\d [01]\d \d\d \d{3} \d{3} \d\d", lambda d: 97 - int(d[:13]) % 97 == int(d[13:])),
    ]
    cards = [
        rule("card", r"\d{4}(?:(?:~|\.)\d{4}){3}", _luhn),
        rule("card", r"\d{4}(?:~\d{4}){3}~\d{3}|\d{13,19}", _luhn),
    ]
    ids = [rule("id", r"(?:[A-Z]{1,2}|[A-Z]{2} (?=\d\d \d\d ))?\d(?:(?:~|\.)?\d){5,17}(?:~?[A-Z])?")]
    named_ids = (
        r"\b(?:ssn|social (?:security|insurance) (?:n[uo]|#)|national (?:insurance|id)|ni n[uo]|nino\b|nhs n[uo]|"
        r"passport (?:n[uo]|#)|steuer-?id|steueridentifikation|sozialversicherungsn|personalausweis|bsn\b|"
        r"burgerservicen|personnummer|pesel|aadhaa?r|cpf\b|sécurité sociale|tax file n)"
    )
    return [
        (None, always),
        (re.compile(r"\b(?:card|visa|mastercard|maestro|amex|kreditkarte|carte|tarjeta|cartão)\b"), cards),
        (re.compile(named_ids), ids),
        (re.compile(r"\b(?:dni|nie|nif)\b"), [rule("id", r"[XYZ\d]-?\d{7}-?[A-Z]", _is_dni)]),
    ]
