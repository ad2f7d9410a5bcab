"""Abbreviations and their long forms (Schwartz and Hearst 2003)."""

import re

_BRACKETS = re.compile(r"\(([^()\n]{2,100})\)")
_SHORT = re.compile(r"(?:the )?[\"“]?([^\W_][\w&./-]{1,9})[\"”]?(?:[,;] .*)?")
_FORMULA = re.compile(r"[=<>(){}|]")
_CLAUSE_END = re.compile(r".*[.;:!?()\[\]\"“”] |.*\n", re.DOTALL)


def abbreviations(text: str) -> dict[str, str]:
    """Long forms by short form, from `long form (LF)` and `LF (long form)`. `text` has a paragraph to a line."""
    found: dict[str, str] = {}
    for brackets in _BRACKETS.finditer(text):
        before = _CLAUSE_END.sub("", text[max(0, brackets.start() - 160) : brackets.start()], 1).split()
        if (short := _SHORT.fullmatch(brackets[1])) and _is_short_form(short[1]):
            size = len(short[1])
            if long := _long_form(short[1], " ".join(before[-min(size + 5, size * 2) :])):
                found.setdefault(short[1], long)
        elif before and _is_short_form(before[-1]) and _long_form(before[-1], brackets[1]) == brackets[1]:
            found.setdefault(before[-1], brackets[1])
    return found


def _is_short_form(word: str) -> bool:
    return 2 <= len(word) <= 10 and word[0].isalnum() and sum(map(str.isupper, word)) >= 2


def _long_form(short: str, candidate: str) -> str | None:
    """The end of `candidate` that holds the short form's letters in order, the first of them starting a word."""
    letters = [letter.lower() for letter in short if letter.isalnum()]
    # Initials first: with letters from anywhere, AAA would be only `Association of America`.
    for initials_only in (True, False):
        at = len(candidate)
        for number, letter in reversed(list(enumerate(letters))):
            at -= 1
            while at >= 0 and (
                candidate[at].lower() != letter
                or ((initials_only or not number) and at > 0 and candidate[at - 1].isalnum())
            ):
                at -= 1
        if at >= 0:
            long = candidate[at:].strip(" ,")
            return (
                long if len(long) > len(short) + 2 and short not in long.split() and not _FORMULA.search(long) else None
            )
    return None
