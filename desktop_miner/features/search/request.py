"""What a search asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_miner.model import Place, Ranker, Sort


@dataclass(frozen=True)
class Request:
    query: str
    limit: int = 20
    offset: int = 0
    ranker: Ranker = "best"
    sort: Sort = "relevance"
    under: str | None = None
    typing: bool = False
    like: Sequence[Place] = ()
    unlike: Sequence[Place] = ()
    explain: bool = False
    among: Sequence[Place] = ()
