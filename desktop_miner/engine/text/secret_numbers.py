"""Card numbers, IBANs and national id numbers, known by their layout and check digits."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

DIGIT_RUN = re.compile(rb"00(?:[ .?\t-]?0){4,}+")
"""Six or more digits in a text's shape. Only the surroundings of such a run are searched."""

_AROUND = 28
_DATES_AND_AMOUNTS = frozenset(b"00.00.00 00.00.0000 00-00-0000 0000-00-00 0000.00 00000.00 000000.00".split())
# A number must not be part of a word, a fraction, a web address or a message id.
_START = r"(?<![A-Za-z0-9/])(?<![0-9][.-])"
_END = r"(?![A-Za-z0-9@]|[.-]\w{3}|\.\d)"
# How card numbers of each length start.
_ISSUERS = {
    16: "4|5[1-5]|222[1-9]|22[3-9]|2[3-6]|27[01]|2720|220[0-4]|35|6011|62|64[4-9]|65",
    15: "3[47]",
    14: "3[068]",
}
_CARD_WORDS = (
    r"\b(?:card|visa|mastercard|maestro|amex|kreditkarte\w*|kartennummer|carte|tarjeta|cartão|carta|creditcard"
    r"|kaartnummer)\b"
)
_SHORTEST_IBAN = 15


class _Rule(NamedTuple):
    kind: str
    pattern: str
    """Compiled on first use, so that a search from the command line does not wait for every pattern."""
    is_valid: Callable[[str], bool]
    """Takes the number's letters and digits."""


def numbers(text: str, shape: bytes, first: int, last: int) -> Iterator[tuple[int, int, str]]:
    """`shape` is the text with 0 for every digit. Numbers wholly outside `first` to `last` may be left out."""
    for start, end in _stretches(shape):
        if start < last and end > first:
            yield from _within(text, start, end)


def _stretches(shape: bytes) -> Iterator[tuple[int, int]]:
    """The surroundings of the runs of digits. The first may be empty."""
    start = end = 0
    for run in DIGIT_RUN.finditer(shape):
        if run[0] in _DATES_AND_AMOUNTS:
            continue
        if run.start() - _AROUND > end or run.start() - start > 10 * _AROUND:
            yield start, end
            start = max(0, run.start() - _AROUND)
        end = run.end() + _AROUND
    yield start, end


def _within(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    near = text[max(0, start - _AROUND) : end].lower()
    yield from _ibans(text, start, end, "iban" in near)
    for cue, rules in _rules():
        for kind, pattern, is_valid in rules if cue.search(near) else ():
            at = start
            while match := re.compile(pattern).search(text, at, end):
                # A number that fails its check may overlap one that passes.
                at = match.start() + 1
                cut_off = match.end() == end and text[end : end + 1].isalnum()
                if not cut_off and is_valid(_compact(match[0])):
                    at = match.end()
                    yield match.start(), at, kind


def _ibans(text: str, start: int, end: int, labelled: bool) -> Iterator[tuple[int, int, str]]:
    """Beside the word IBAN, small letters, dots and dashes are accepted too."""
    first, gap = ("(?ai)", r"(?:[.-]|\s{0,2}+)") if labelled else (f"(?a){_START}", r"\s{0,2}+")
    candidates = re.compile(rf"{first}(?=([A-Z]{{2}} ?\d\d(?:{gap}[A-Z0-9]){{11,30}}))")
    for candidate in candidates.finditer(text, start, end):
        # The candidate may run on into the words after the IBAN, so each place where it could end is tried.
        for word in re.compile(r"\w+").finditer(text, *candidate.span(1)):
            number = _compact(text[candidate.start() : word.end()])
            if len(number) >= _SHORTEST_IBAN and _is_iban(number):
                yield candidate.start(), word.end(), "iban"


def _compact(number: str) -> str:
    return "".join(filter(str.isalnum, number))


def _is_iban(number: str) -> bool:
    # The checksum rules out nearly all others, and stdnum takes as long to import as ten searches take.
    if not number.isascii() or int("".join(str(int(one, 36)) for one in number[4:] + number[:4])) % 97 != 1:
        return False
    from stdnum import iban

    return iban.is_valid(number, check_country=False)


def _passes_luhn(digits: str) -> bool:
    from stdnum import luhn

    return len(set(digits)) > 1 and luhn.is_valid(digits)


def _is_card(digits: str) -> bool:
    return re.match(_ISSUERS[len(digits)], digits) is not None and _passes_luhn(digits)


def _is_id(country: str, scheme: str) -> Callable[[str], bool]:
    def is_valid(number: str) -> bool:
        from stdnum.util import get_cc_module

        module = get_cc_module(country, scheme)
        assert module, f"python-stdnum lacks {country}.{scheme}"
        return bool(module.is_valid(number))

    return is_valid


@cache
def _rules() -> list[tuple[re.Pattern[str], list[_Rule]]]:
    """Each group of rules is tried only if its cue matches the lower-case text near the number."""

    def rule(kind: str, layout: str, is_valid: Callable[[str], bool] = bool) -> _Rule:
        """In a layout, ~ stands for a space or a dash."""
        return _Rule(kind, f"(?a){_START}(?:{layout}){_END}".replace("~", "[ \u2013-]"), is_valid)

    unlabelled_cards = [
        # Four figures out of a longer row, or out of a column, are not a card.
        rule("card", r"(?<!\s\d{4} )(?!\d+\s*\n\d+\s*\n)\d{4}(?:(?:~~?|~?\r?\n)\d{4}){3}(?! \d{4} \d{4})", _is_card),
        rule("card", r"\d{4}~\d{6}~\d{4,5}|\d{15,16}", _is_card),
    ]
    labelled_cards = [
        rule("card", r"\d{4}(?:(?:~|[.\t])\d{4}){3}", _passes_luhn),
        rule("card", r"\d{4}(?:~\d{4}){3}~\d{3}|\d{13,19}", _passes_luhn),
    ]
    british = "[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]"
    unlabelled_ids = [
        # The US social security number and the British national insurance number have no check digit.
        rule("id", r"(?!000|666)[0-8]\d\d-(?!00)\d\d-(?!0000)\d{4}"),
        rule("id", british + r" \d\d \d\d \d\d [A-D]"),
        rule("id", r"\d{3}\.\d{3}\.\d{3}-\d\d", _is_id("br", "cpf")),
        rule("id", r"756\.\d{4}\.\d{4}\.\d\d", _is_id("ch", "ssn")),
        rule("id", r"[12] \d\d [01]\d \d[\dAB] \d{3} \d{3} \d\d", _is_id("fr", "nir")),
    ]
    # The line of a passport that machines read: number, nationality, birth, sex, expiry.
    passport_line = rule("id", r"[A-Z0-9<]{9}\d[A-Z<]{3}\d{7}[MF<]\d{7}[A-Z0-9<]*")
    # In a table, a label is near its number but not right before it. The check digits tell it from its neighbours.
    groups = [
        (r"\d{4}\D{0,3}\d{4}\D{0,3}\d\d", unlabelled_cards),
        (r"\d[ .-]\d\d(?:-\d{4}| \d[\dab] )|\d{3}\.\d{3}", unlabelled_ids),
        (r"\d{7}[mf<]\d{7}", [passport_line]),
        (_CARD_WORDS, labelled_cards),
        (r"national ins|\bni n|\bnino\b", [rule("id", british + r"\d{6}[A-D]")]),
        (r"\b(?:dni|nif)\b", [rule("id", r"\d{2}\.?\d{3}\.?\d{3}-?[A-Z]", _is_id("es", "dni"))]),
        (r"\b(?:nie|nif)\b", [rule("id", r"[XYZ]-?\d{7}-?[A-Z]", _is_id("es", "nie"))]),
        (r"\bbsn\b|burgerservicen", [rule("id", r"\d{9}|\d{4}\.\d\d\.\d{3}", _is_id("nl", "bsn"))]),
        (r"steuer-?id|\bidnr|identifikationsn", [rule("id", r"\d\d(?: ?\d{3}){3}", _is_id("de", "idnr"))]),
        (r"sécurité sociale|\bnir\b", [rule("id", r"[12]\d{5}[\dAB]\d{8}", _is_id("fr", "nir"))]),
        (r"\bnhs\b", [rule("id", r"\d{3} ?\d{3} ?\d{4}", _is_id("gb", "nhs"))]),
        (r"\bcpf\b", [rule("id", r"\d{11}", _is_id("br", "cpf"))]),
    ]
    return [(re.compile(cue), rules) for cue, rules in groups]
