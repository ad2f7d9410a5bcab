"""Telephone numbers: with a country code, after a word such as `Tel.`, or grouped as only they are."""

import re
from collections.abc import Iterator

from desktop_miner.features.documents.entities.mention import Mention

_NUMBER = re.compile(r"(?<![\w.,/+-])[+(]{0,2}\d(?:[ \u00a0()./-]{0,3}\d){6,15}+(?![\w%]|[,:]\d)")
_LABEL = re.compile(
    r"\b(?:t[eé]l[eé]?(?:f\w*|ph\w*|m[oó]vel)?|tlf|phone|fax|mob(?:ile?|iel)?|m[oó]vil|cell\w*|handy|portable|landline"
    r"|(?:help|hot)line|call|ring|dial|whatsapp|rufnummer)\b(?:\W{1,3}(?:us|me|on|at|no|nr|number|is)\b){0,3}\W{0,4}\Z",
    re.IGNORECASE,
)
_UNLABELLED = re.compile(
    r"\(?\+[1-9].{7,}"
    r"|(?:1[ -])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])\d{3}[.-]\d{4}"
    r"|0[1-9](?:[ .]\d\d){4}"
    r"|\(?0[1-9]\d{1,3}\)?(?: ?[ /] ?\d{3,4}[ -]?\d{3,4})"
)
_DATE = re.compile(r"\d\d?[./-]\d\d?[./-]\d{4}|\d{4}-\d\d-\d\d")
_MORE_DIGITS = re.compile(r"\d \Z")


def telephones(text: str) -> Iterator[Mention]:
    for found in _NUMBER.finditer(text):
        # A full stop and a space end the sentence, whatever follows.
        number, start = found[0].split(". ")[0], found.start()
        before = text[max(0, start - 40) : start]
        digits = re.sub(r"\D", "", number.replace("(0)", ""))
        is_grouped = len(digits) >= 10 and _UNLABELLED.fullmatch(number) and not _MORE_DIGITS.search(before)
        if 7 <= len(digits) <= 15 and not _DATE.match(number) and (is_grouped or _LABEL.search(before)):
            yield Mention(start, start + len(number), "phone", "+" * ("+" in number) + digits)
