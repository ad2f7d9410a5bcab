"""What `library.documents` returns."""

from dataclasses import dataclass, field
from typing import Literal

from desktop_miner.model import Place

EntityType = Literal[
    "person",
    "organisation",
    "place",
    "address",
    "email",
    "phone",
    "reference",
    "date",
    "time",
    "amount",
    "abbreviation",
]

SENSITIVE_KINDS = {
    "card": "card number",
    "iban": "IBAN",
    "id": "national id number",
    "password": "password",
    "key": "key",
    "word": "one of your words",
    "marked": "marked by you",
}
"""Why a file is sensitive, and how that is put to the user."""


@dataclass(frozen=True)
class Sentence:
    text: str
    place: Place


@dataclass(frozen=True)
class Summary:
    sentences: list[Sentence]
    """In the order in which they stand."""
    documents: int = 1
    """How many were read."""
    left_out: int = 0
    """Sensitive documents of a set, which were not read."""
    whole: bool = True
    """False if there was more text, or were more documents, than is read."""


@dataclass(frozen=True)
class Keywords:
    path: str
    member: str | None
    keywords: list[str]
    whole: bool = True


@dataclass(frozen=True)
class Entity:
    type: EntityType
    text: str
    """As it is first written."""
    value: str | None
    """Its plain form: a name without titles, `2024-03-01`, `15:30`, `1200.50 EUR`, an abbreviation's long form.

    None for a date that can be read in two ways.
    """
    count: int = 1

    @property
    def query(self) -> str:
        """Finds the documents that name it."""
        words = self.value if self.type == "person" and self.value else self.text
        return '"' + words.replace('"', " ") + '"'


@dataclass(frozen=True)
class Relation:
    person: str
    role: str | None
    organisation: str


@dataclass(frozen=True)
class Event:
    topic: str | None
    date: str | None
    """As `2024-03-01`, or `--03-01` if the year cannot be told."""
    start: str | None
    """As `15:30`."""
    end: str | None
    location: str | None
    speaker: str | None

    @property
    def has_day(self) -> bool:
        """Whether it can go in a calendar."""
        return self.date is not None and self.date[0].isdigit()


@dataclass(frozen=True)
class Entities:
    path: str
    member: str | None
    entities: list[Entity] = field(default_factory=list)
    """By type, then the most often named first."""
    relations: list[Relation] = field(default_factory=list)
    event: Event | None = None
    whole: bool = True


@dataclass(frozen=True)
class SensitiveFile:
    path: str
    kinds: list[str]
    """Keys of `SENSITIVE_KINDS`."""
    members: list[str]
    """The messages, attachments or archive entries in which something was found."""
    kept_out: bool
    """Of cluster labels and topics."""
    cleared: bool = False
    """The user said that it is not sensitive."""

    @property
    def why(self) -> str:
        """For people: `password, key (in 2 of its items)`."""
        found = ", ".join(SENSITIVE_KINDS[kind] for kind in self.kinds)
        if self.members:
            found += f" (in {self.members[0] if len(self.members) == 1 else f'{len(self.members):,} of its items'})"
        return "; ".join(filter(None, (found, "cleared by you" * self.cleared)))
