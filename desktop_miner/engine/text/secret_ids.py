"""Passport and other id numbers, known by the label right before them."""

import re
from collections.abc import Iterator

PASSPORT = r"passport|passeport|pasaporte|passaporto|passaporte|paspoort|reisepass"
_NUMBER = r"(?:(?:numbers?|nummer|n[uú]m[eé]ro|n\.? ?[º°]|n[or]|num|n(?=\.))(?![a-z])\.?|#)"
_LABEL = re.compile(
    rf"(?:{PASSPORT}|pass(?=-?n(?:r|ummer))|(?:personal)?ausweis|identity card|id card|national id|driv(?:ing|er'?s)"
    r" licen[cs]e|führerschein|rijbewijs|permis de conduire|carte (?:nationale )?d['’]identité|carta d['’]identità"
    r"|identiteitskaart|cartão de cidadão|codice fiscale|steuer-?id(?:entifikations)?|burgerservice|personnummer"
    r"|rijksregister|pesel|aadhaa?r|tax file(?= n)|(?<![a-z])(?:ssn|bsn|cpf|dni|niss|nino(?=:)|(?:ni|nhs|sv)(?=[ -]n))"
    r"|(?P<deduction>social (?:security|insurance)|national insurance|sozialversicherungs|rentenversicherungs"
    r"|sécurité sociale|seguridad social|segurança social))"
    rf"[ -]?(?P<number>{_NUMBER})?(?![a-z])"
    # The label in another language, or whose number it is.
    r"(?: ?/[^\d\n:]{1,40}?| \([^()\n]{1,30}\)| (?:for|of|von|de|van|di|d[oa])(?: [^\W\d]+){1,3}?)?"
    r"(?: (?:is|ist|lautet|est|es|è|é))?[\"'*]{0,2}\s{0,40}[:=|–-]?[\"'*]{0,2}\s{0,40}[\"']?"
    r"(?-i:(?P<id>[A-Z]{2}(?: \d\d){3} [A-D]\b|\d\d ?\d{6} ?[A-Z] ?\d{3}\b|\d\d [A-Z]{2} \d{5}\b"
    r"|(?:[A-Z]{1,3} )?[A-Za-z]{0,6}\d[A-Za-z0-9]*+(?:[ ./-]\d{2,}+(?![.,/]\d\d?\b(?![.-]))|-[A-Z]\b){0,6}))",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:\d{4}|\d\d(?![\d-]))|\d{4}[/-]\d{2,4}\b(?![/-])")
_AMOUNT = re.compile(r"\d+(?:[ .,']\d{3})*(?:[.,]\d\d?(?!\d|[.,-]\d)| ?[€£$])")
_LONGEST_LABEL = 20


def labelled(text: str, cues: list[int]) -> Iterator[tuple[int, int, str]]:
    """`cues` are places within what may be a label."""
    for at in cues:
        tries = (_LABEL.match(text, start) for start in range(max(0, at - _LONGEST_LABEL), at + 1))
        if (match := next(filter(None, tries), None)) and _is_id(text, match):
            yield *match.span("id"), "id"


def _is_id(text: str, match: re.Match[str]) -> bool:
    if _DATE.match(text, match.start("id")) or _AMOUNT.match(text, match.start("id")):
        return False
    # On a payslip, "Social security" with no word for number stands before an amount, which is shorter than an id.
    shortest = 9 if match["deduction"] and not match["number"] else 6
    return sum(map(str.isalnum, match["id"])) >= shortest and sum(map(str.isdigit, match["id"])) >= 2
