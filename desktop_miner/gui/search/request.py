"""Everything that the Search page asks for, as one value."""

from dataclasses import dataclass

from desktop_miner.library import Library
from desktop_miner.model import Facet, Facets, Place, Ranker, Results, Sort

RANKERS: dict[Ranker, str] = {"best": "Best", "cosine": "Cosine (tf-idf)", "bm25": "BM25", "lsi": "LSI"}
SORTS: dict[Sort, str] = {"relevance": "Relevance", "date": "Date", "name": "Name", "size": "Size"}


@dataclass(frozen=True)
class Request:
    text: str = ""
    filters: tuple[Facet, ...] = ()
    ranker: Ranker = "best"
    sort: Sort = "relevance"
    like: tuple[Place, ...] = ()
    unlike: tuple[Place, ...] = ()
    by_meaning: bool = False
    topic: tuple[Place, ...] = ()
    """The results of the topic chip that is chosen."""

    @property
    def query(self) -> str:
        # Filters go first: the word being typed must stay last, and an unclosed quote would swallow them.
        return " ".join(filter(None, (*(facet.filter for facet in self.filters), self.text)))

    @property
    def typing(self) -> bool:
        return bool(self.text) and not self.text[-1].isspace()

    def find(self, library: Library, offset: int, limit: int, explain: bool = False) -> Results:
        return library.search.find(
            self.query,
            limit=limit,
            offset=offset,
            ranker="meaning" if self.by_meaning and self.ranker == "best" else self.ranker,
            sort=self.sort,
            typing=self.typing,
            like=self.like,
            unlike=self.unlike,
            explain=explain,
            among=self.topic,
        )

    def facets(self, library: Library) -> Facets:
        return library.search.facets(self.query, typing=self.typing)

    def explain(self, place: Place, row: int, library: Library) -> dict[str, float] | None:
        # Neighbours too, in case the index has changed the order a little.
        hits = self.find(library, max(0, row - 5), 11, explain=True).hits
        return next((hit.explanation for hit in hits if hit.place == place), None)

    def without_filters(self, query: str) -> str:
        """The typed part of a corrected query."""
        for facet in self.filters:
            query = query.removeprefix(facet.filter).lstrip()
        return query
