"""The salutation and the closing formula of a letter."""

import re
from collections.abc import Iterator

GREETING = (
    r"(?:Dear|Hi|Hello|Hey|Hallo|Lieber?|Sehr geehrter?|Guten Tag|Madame|Monsieur|Bonjour|Ch[eè]re?|Hola|Estimad[oa]s?"
    r"|Querid[oa]s?|Gentil[ei]|Egregio|Buongiorno|Ciao|Car[oa]|Geachte|Beste(?! Gr)|Prezad[oa]s?|Olá)\b"
)
"""The pattern of a salutation's first words."""

_SALUTATION = re.compile(
    rf"^[ \t]*{GREETING}"
    r"[^\n.!?]{0,20}(?:\. ?[^\n.!?]{1,30}){0,2}[^\n.!?]{0,30}[,:!]?[ \t\r]*$",
    re.MULTILINE,
)
_FAREWELL = re.compile(
    r"^[ \t]*(?:(?:yours (?:sincerely|faithfully|truly)|sincerely(?: yours)?|(?:(?:kind|best|warm) )?regards"
    r"|best wishes|(?:mit freundlichen|viele|beste|liebe) gr[uü](?:ß|ss)en?|(?:bien )?cordialement"
    r"|atentamente|un saludo|(?:cordiali|distinti) saluti|met vriendelijke groet(?:en)?|hoogachtend|atenciosamente"
    r"|com os melhores cumprimentos)[ ,.\r]*$|(?:veuillez|je vous prie d.)\s*(?:agréer|recevoir))",
    re.MULTILINE | re.IGNORECASE,
)
_LETTERHEAD = 1000


def letter_body(text: str) -> str:
    """What stands between a letter's salutation and its farewell. Any other text is returned whole."""
    start = found.end() if (found := salutation(text)) else 0
    end = found.start() if (found := farewell(text, start)) else len(text)
    return text[start:end].strip() or text


def farewell(text: str, start: int = 0) -> re.Match[str] | None:
    """The closing formula near the text's end, and not before `start`."""
    return _FAREWELL.search(text, max(start, len(text) - _LETTERHEAD))


def salutation(text: str) -> re.Match[str] | None:
    """The line that greets the reader, if the text is a letter."""
    return next(salutations(text), None)


def salutations(text: str) -> Iterator[re.Match[str]]:
    """Every line that could be the salutation: an address may start as a salutation does, with `Madame`."""
    return _SALUTATION.finditer(text, 0, _LETTERHEAD)
