"""`library.search`"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.search.filters import period
from desktop_miner.features.search.members import MemberCopies
from desktop_miner.features.search.request import Request
from desktop_miner.features.search.rules import parse_rule, rule_matches
from desktop_miner.features.search.searcher import Searcher
from desktop_miner.features.search.searches import Searches
from desktop_miner.features.search.spelling import is_secret
from desktop_miner.model import Facets, Place, Preview, Ranker, Results, Sort
from desktop_miner.system.files import absolute

__all__ = ["Request", "Search", "Searcher", "is_secret", "parse_rule", "period", "rule_matches"]


class Search:
    """Queries are in the language of docs/searching.md. `under` limits any of them to one folder."""

    def __init__(self, space: Workspace) -> None:
        self._searches, self._home = Searches(space), space.home.path
        self._copies = MemberCopies(space.home)

    def find(
        self,
        query: str,
        *,
        limit: int = 20,
        offset: int = 0,
        ranker: Ranker = "best",
        sort: Sort = "relevance",
        under: str | Path | None = None,
        typing: bool = False,
        like: Sequence[Place] = (),
        unlike: Sequence[Place] = (),
        explain: bool = False,
        among: Sequence[Place] = (),
    ) -> Results:
        """Ranked hits with snippets. An empty query lists the newest documents.

        `typing` takes the last word as a prefix. `like` and `unlike` reorder the matches toward and away from
        those documents. `explain` fills `Hit.explanation`. `among` keeps the search to some documents.
        Raises `QueryError` for a filter that cannot be read.
        """
        request = Request(query, limit, offset, ranker, sort, _folder(under), typing, like, unlike, explain, among)
        return self._searches.find(request)

    def find_all(
        self,
        queries: Iterable[str],
        *,
        limit: int = 20,
        offset: int = 0,
        ranker: Ranker = "best",
        sort: Sort = "relevance",
        under: str | Path | None = None,
        explain: bool = False,
    ) -> Iterator[Results]:
        """`find` for each query, in order. Hundreds of them are shared out among the cores."""
        from desktop_miner.features.search.query_lists import find_all

        request = Request("", limit, offset, ranker, sort, _folder(under), explain=explain)
        return find_all(self._searches, self._home, [replace(request, query=query) for query in queries])

    def similar(
        self, path: str | Path, member: str | None = None, *, limit: int = 20, under: str | Path | None = None
    ) -> Results:
        """The documents most like this one, which need not be indexed."""
        place = Place(absolute(path), member)
        return self._searches.similar(place, Request(place.path, limit, under=_folder(under)))

    def facets(self, query: str, *, under: str | Path | None = None, typing: bool = False) -> Facets:
        """The matches counted by kind, folder and date. Append a `Facet.filter` to the query to narrow it."""
        with self._searches.searcher() as searcher:
            return searcher.facets(Request(query, under=_folder(under), typing=typing))

    def complete(self, text: str, limit: int = 8) -> list[str]:
        """`text` with its last word completed from the library's own words."""
        with self._searches.searcher() as searcher:
            return searcher.complete(text, limit)

    def preview(
        self, place: Place, query: str = "", *, typing: bool = False, part: int | None = None, reveal: bool = False
    ) -> Preview:
        """The stored text with the query's words marked: the part with the best match, unless `part` says which."""
        with self._searches.searcher() as searcher:
            return searcher.preview(place, Request(query, typing=typing), part, reveal)

    def file_for(self, place: Place) -> Path:
        """A path to open: the file itself, or a private, read-only copy of a member, until the library is closed."""
        return self._copies.file_for(place)

    def close(self) -> None:
        self._copies.close()
        self._searches.close()


def _folder(under: str | Path | None) -> str | None:
    return absolute(under) if under else None
