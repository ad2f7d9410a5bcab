"""What one document says towards its facts, before the library's other papers are asked."""

import json
from dataclasses import dataclass, field

RULES = 6
"""Goes up whenever papers are read differently, so that the library is read again."""


@dataclass
class Clues:
    """A date is a list of its readings in ISO 8601: two for 05/03/2024, the day-first one first."""

    type: str | None = None
    issuers: list[tuple[str, float]] = field(default_factory=list)
    """Names with their scores, the best first."""
    addressees: list[str] = field(default_factory=list)
    letterhead: str = ""
    """The first words. They tell the papers of one series where no issuer was found."""
    sender: str = ""
    """The name of a mail's sender, or of an e-invoice's seller. It needs no weighing."""
    dates: list[str] = field(default_factory=list)
    date_is_sure: bool = False
    name_dates: list[str] = field(default_factory=list)
    """From the file's name."""
    saved: str | None = None
    """The day on which the file was last changed. Its own date is no later."""
    due: list[str] = field(default_factory=list)
    days_to_pay: int | None = None
    proven_order: bool | None = None
    """Whether the day comes first, as shown by a date such as 25/03/2024."""
    day_first: bool | None = None
    """The same, as suggested by language, currency or address."""
    total: str | None = None
    currency: str = ""
    reference: str | None = None
    labelled_dates: dict[str, list[str]] = field(default_factory=dict)
    labelled_amounts: dict[str, str] = field(default_factory=dict)
    """By the words before them. A correction to one of these teaches the series which label counts."""

    def to_json(self) -> str:
        known = {
            name: value for name, value in vars(self).items() if value or value is False and name != "date_is_sure"
        }
        return json.dumps(known, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Clues":
        return cls(**json.loads(text))
