"""What a search asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_miner.engine.arguments import require_one_of
from desktop_miner.errors import QueryError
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

    def __post_init__(self) -> None:
        require_one_of(self.ranker, Ranker)
        require_one_of(self.sort, Sort)
        if self.limit < 0 or self.offset < 0:
            raise QueryError("The limit and the offset cannot be negative.")
