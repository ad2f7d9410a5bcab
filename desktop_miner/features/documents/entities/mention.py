"""One occurrence of an entity in a text, with its normalised value."""

from typing import NamedTuple

from desktop_miner.values.documents import EntityType


class Mention(NamedTuple):
    start: int
    end: int
    type: EntityType
    value: str | None
