"""The date in a file's name."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from desktop_miner.engine.text.dates import find_dates

_IN_NAME = re.compile(
    r"(?<![\dA-Fa-f]\d)(?<!\d)(?P<y>19[5-9]\d|20\d\d)([-_. ]?)(?P<m>[01]\d)\2(?P<d>[0-3]\d)"
    r"(?=\D|$|[012]\d[0-5]\d[0-5]\d(?!\d))"
)


def date_in_name(name: str) -> list[str]:
    """The readings of a full date in a file's name, such as `IMG-20240305-WA0001.jpg` or `Rent 5 March 2024.pdf`."""
    if match := _IN_NAME.search(name):
        with suppress(ValueError):
            return [date(int(match["y"]), int(match["m"]), int(match["d"])).isoformat()]
    # macOS stores an accent apart from its letter.
    stem = unicodedata.normalize("NFC", re.sub(r"\.(?!\d{4}$)\w+$", "", name))
    spaced = re.sub(r"(?<=\d)_(?=\d\d?_\d{4}|\d{4})", "-", stem)
    spaced = re.sub(r"_|(?<=[^\W\d_]{3})[-.]?(?=\d)", " ", spaced)
    found = (match.readings() for match in find_dates(spaced) if len(match.year) == 4)
    return next(([day.isoformat() for day in days] for days in found if days and 1900 <= days[0].year < 2100), [])
