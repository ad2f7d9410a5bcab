"""The values of `library.tags`."""

from dataclasses import dataclass, field

LONGEST_TAG = 100
LONGEST_NOTE = 20_000


@dataclass(frozen=True)
class Annotation:
    """A document's tags, in alphabetical order, and its note."""

    path: str
    member: str | None = None
    tags: list[str] = field(default_factory=list)
    note: str | None = None


@dataclass(frozen=True)
class TagCount:
    tag: str
    files: int


@dataclass(frozen=True)
class Tagged:
    """What a change of tags or notes did."""

    files: int
    """How many documents changed."""
    batch: int | None
    """Its number in the history, if any did."""


def split_tags(text: str) -> list[str]:
    """Commas part tags. Any other run of white space is one space."""
    return [tag for part in text.split(",") if (tag := " ".join(part.split()))]


def tag_filter(tag: str) -> str:
    """The query that finds the files with this tag."""
    return f"tag:{tag}" if tag.isalnum() else 'tag:"{}"'.format(tag.replace('"', '""'))
