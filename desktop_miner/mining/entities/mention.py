"""What every finder yields."""

from typing import NamedTuple

from desktop_miner.values.documents import EntityType


class Mention(NamedTuple):
    start: int
    end: int
    type: EntityType
    value: str | None
