"""Formats dates and digit patterns, such as postcodes, as Excel shows them. office-oxide ignores these formats."""

import re
from datetime import datetime, timedelta

# The short date, number 14, depends on the user's locale, so it is left in ISO 8601.
_BUILT_IN = {15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy"}
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|d+|m+|y+|.', re.IGNORECASE)
_LAST_DAY = 2_900_000


class NumberFormats:
    """A workbook's number formats. Add all format codes first, then the cell styles in their order."""

    def __init__(self) -> None:
        self.from_1904 = False
        self.styles: dict[int, list[str]] = {}
        """By style index, the format's tokens. Only for dates and digit patterns."""
        self._codes = dict(_BUILT_IN)
        self._count = 0

    def add_code(self, id: int, code: str) -> None:
        self._codes[id] = code

    def add_style(self, code_id: int) -> None:
        sections = self._codes.get(code_id, "").split(";")
        # With a condition first, as in a phone number's format, the last section is the general one.
        tokens = _TOKEN.findall(sections[-1] if sections[0].startswith("[<") else sections[0])
        tokens = [token for token in tokens if token[0] not in "[_*"]
        if _is_date(tokens) or _is_pattern(tokens):
            self.styles[self._count] = tokens
        self._count += 1

    def shown(self, style: int, value: float) -> str:
        tokens = self.styles[style]
        if not 0 <= value < 1e15:
            return ""
        if not _is_date(tokens):
            return _in_pattern(tokens, round(value))
        if value > _LAST_DAY:
            return ""
        day = (datetime(1904, 1, 1) if self.from_1904 else datetime(1899, 12, 30)) + timedelta(days=int(value))
        pieces = []
        for token in tokens:
            if token in "hH":
                break
            pieces.append(_date_part(token.lower(), day) if token[0] in "dmyDMY" else _literal(token))
        return "".join(pieces).strip()


def _is_date(tokens: list[str]) -> bool:
    return any(token[0] in "dyDY" for token in tokens)


def _is_pattern(tokens: list[str]) -> bool:
    """A postcode's 00000 or a phone number's (###) ###-####, but no amount."""
    digits = sum(token in "0#" for token in tokens)
    return digits > 1 and not any(token in ".,%Ee/?@" for token in tokens)


def _literal(token: str) -> str:
    return token.strip('"').removeprefix("\\")


def _date_part(token: str, day: datetime) -> str:
    if token[0] == "y":
        return str(day.year)[-2 if len(token) <= 2 else 0 :]
    number, name = (day.day, _DAYS[day.weekday()]) if token[0] == "d" else (day.month, _MONTHS[day.month - 1])
    return str(number).zfill(len(token)) if len(token) <= 2 else name[: 3 if len(token) == 3 else None]


def _in_pattern(tokens: list[str], number: int) -> str:
    digits, pieces = str(number), []
    first = next(index for index, token in enumerate(tokens) if token in "0#")
    for index, token in reversed(list(enumerate(tokens))):
        if token in "0#":
            taken, digits = (digits, "") if index == first else (digits[-1:], digits[:-1])
            pieces.append(taken or token.strip("#"))
        else:
            pieces.append(_literal(token))
    return "".join(reversed(pieces)).strip()
