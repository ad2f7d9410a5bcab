"""`library.search`, and what other features get from search: `Searcher`, filing rules and a few helpers."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Final

import numpy as np

from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.store import folder_masks, vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vectors import Rows
from desktop_miner.engine.text.characters import fold, legible
from desktop_miner.engine.text.marking import Marker
from desktop_miner.engine.text.tokens import query_words
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import NO_FOLDER, MinerError, RestoredError
from desktop_miner.features.search import facets, preview, related, word_suggestions
from desktop_miner.features.search.filters import period
from desktop_miner.features.search.hits import MOST_COPIES, all_places, first_matches, page_of_hits
from desktop_miner.features.search.lifting import lift
from desktop_miner.features.search.matcher import Matcher, Matches
from desktop_miner.features.search.members import MemberCopies
from desktop_miner.features.search.parser import parse, parse_rule
from desktop_miner.features.search.passages import Passages
from desktop_miner.features.search.plain_words import understand
from desktop_miner.features.search.preview import shown_name
from desktop_miner.features.search.query import Clauses, PlainWord, Quoted, Request
from desktop_miner.features.search.rankers import Ranking
from desktop_miner.features.search.renamed_tags import follow_tag, is_tag_named
from desktop_miner.features.search.scorer import Scorer
from desktop_miner.features.search.word_suggestions import is_secret
from desktop_miner.model import Facets, Hit, Place, Preview, Ranker, Results, Sort, as_list
from desktop_miner.reasons import worded
from desktop_miner.system.files import absolute, pasted_path

if TYPE_CHECKING:
    from desktop_miner.engine.meaning.embedding_index import EmbeddingIndex

__all__ = [
    "Request",
    "Search",
    "Searcher",
    "follow_tag",
    "is_secret",
    "is_tag_named",
    "listed",
    "parse_rule",
    "period",
    "rule_matches",
    "shown_name",
]

_SIMILAR_TERMS = 100
_LEAST_LIKENESS = 0.02


class Search:
    """Queries are in the language of docs/searching.md. `under` limits any of them to one folder."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._copies = MemberCopies(space.home)
        self._meaning = related.MeaningSource(space)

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
        cancelled: Callable[[], bool] | None = None,
        as_text: Sequence[str] = (),
        reverse: bool = False,
        meaning: bool = True,
    ) -> Results:
        """Ranked hits with snippets. An empty query lists the newest documents.

        `typing` takes the last word as a prefix. `like` and `unlike` reorder the matches toward and away from
        those documents. `explain` fills `Hit.explanation`. `among` keeps the search to some documents.
        `cancelled` is asked between the steps of the search; once it is true, `CancelledError` is raised.
        `as_text` names words of the query that are neither understood as a date or a kind, nor corrected.
        `sort` puts the newest, the largest, the highest total or the earliest due day first; `reverse` turns that.
        Without `meaning`, only words count even where search by meaning is on, and its model is not loaded.
        Raises `QueryError` for a filter that cannot be read.
        """
        folder = _folder(under)
        request = Request(
            query,
            limit,
            offset,
            ranker,
            sort,
            folder,
            typing,
            like,
            unlike,
            explain,
            among,
            cancelled,
            as_text,
            reverse,
        )
        try:
            return self._find(request, meaning)
        except RestoredError:
            return self._find(request, meaning)

    def _find(self, request: Request, meaning: bool) -> Results:
        with self._searcher() as searcher:
            folder_masks.require_folder(searcher.index, request.under)
            return searcher.find(request, self._opened(searcher), self._meaning.for_query(request) if meaning else None)

    def _opened(self, searcher: "Searcher") -> list[int]:
        user = self._space.user
        return searcher.matrix.derived(("opened", user.opened_version()), lambda: searcher.ids(user.opened()))

    def places(
        self,
        query: str,
        *,
        ranker: Ranker = "best",
        sort: Sort = "relevance",
        under: str | Path | None = None,
        typing: bool = False,
        among: Sequence[Place] = (),
        as_text: Sequence[str] = (),
        loose: bool = False,
    ) -> list[Place]:
        """The documents to act on: those that have all the words, as they are spelt. Identical copies count once.

        With `loose`, all that `find` lists: also results that lack words, are related by meaning or were respelt.
        """
        request = Request(
            query,
            ranker=ranker,
            sort=sort,
            under=_folder(under),
            typing=typing,
            among=among,
            as_text=as_text,
            all_words=not loose,
        )
        with self._searcher() as searcher:
            folder_masks.require_folder(searcher.index, request.under)
            return searcher.places(request, self._opened(searcher), self._meaning.for_query(request) if loose else None)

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
        as_text: Sequence[str] = (),
        reverse: bool = False,
    ) -> Iterator[Results]:
        """`find` for each query, in order. Hundreds of them are shared out among the cores."""
        from desktop_miner.features.search.batch import find_all

        # Made for its checks, so that a wrong argument is refused now and not at the first result.
        folder = Request("", limit, offset, ranker, sort, _folder(under)).under
        options = {
            "limit": limit,
            "offset": offset,
            "ranker": ranker,
            "sort": sort,
            "under": folder,
            "explain": explain,
            "as_text": as_text,
            "reverse": reverse,
        }
        return find_all(self, self._space.home.path, as_list(queries), options)

    def similar(
        self, path: str | Path, member: str | None = None, *, limit: int = 20, under: str | Path | None = None
    ) -> Results:
        """The documents most like this one, which need not be indexed."""
        place = Place(absolute(path), member)
        request = Request(place.path, limit, under=_folder(under))
        with self._searcher() as searcher:
            file, itself = searcher.index.catalog.file(place.path), searcher.ids([place])
            if member and not itself:
                raise MinerError(f"The index has no '{member}' in {place.path}.")
            if file and itself and (member or file.is_current()):
                if not searcher.matrix["length"][itself[0]]:
                    reason = searcher.index.catalog.documents(itself)[0].reason
                    raise MinerError(f"{member or place.path} has no text. {worded(reason) or ''}".strip())
                example = vectors.read(searcher.index.database, itself)
                return searcher.similar(
                    request, example, itself, self._meaning.like_document(searcher.index, itself[0])
                )

        from desktop_miner.engine.indexing.pool import read_unindexed

        read = read_unindexed(self._space.home, place.path)
        counts, blocks = read.counts, [one.blocks[0] for one in read.documents if one.blocks]
        with self._searcher() as searcher:
            example = vectors.from_counts(counts, searcher.index.vocabulary.known_terms(counts))
            cosines = self._meaning.like_text(searcher.index, blocks[0].text()) if blocks else None
            return searcher.similar(request, example, searcher.ids([place]), cosines)

    def facets(
        self,
        query: str,
        *,
        under: str | Path | None = None,
        typing: bool = False,
        ranker: Ranker = "best",
        as_text: Sequence[str] = (),
    ) -> Facets:
        """The matches counted by kind, folder, date and place. Append a `Facet.filter` to narrow the query."""
        with self._searcher() as searcher:
            request = Request(query, ranker=ranker, under=_folder(under), typing=typing, as_text=as_text)
            mask = searcher.matching(request, self._meaning.for_query(request))
            return facets.facets(searcher.index, searcher.matrix, mask)

    def complete(self, text: str, limit: int = 8) -> list[str]:
        """`text` with its last word completed from the library's own words."""
        with self._searcher() as searcher:
            return word_suggestions.complete(searcher.index, searcher.matrix, text, limit)

    def preview(
        self, place: Place, query: str = "", *, typing: bool = False, part: int | None = None, reveal: bool = False
    ) -> Preview:
        """The stored text with the query's words marked: the part with the best match, unless `part` says which."""
        with self._searcher() as searcher:
            documents = searcher.index.catalog.documents(searcher.ids([place]))
            if not documents:
                raise MinerError(f"{place.path} is no longer in the index.")
            markers = searcher.markers(Request(query, typing=typing))
            return preview.preview(searcher.index.texts, documents[0], markers, part, reveal)

    def file_for(self, place: Place) -> Path:
        """A path to open: the file itself, or a private, read-only copy of a member, until the library is closed."""
        return self._copies.file_for(place)

    def warm_up(self) -> None:
        """Load what search by meaning needs, if it is on, so that the first query is as quick as the others."""
        if self._space.home.index.exists():
            with self._searcher() as searcher:
                self._meaning.like_text(searcher.index, "")

    def close(self) -> None:
        self._copies.close()

    @contextmanager
    def _searcher(self) -> Iterator["Searcher"]:
        if not self._space.settings.load().folders and not self._space.home.index.exists():
            raise MinerError(NO_FOLDER)
        with self._space.reading() as index:
            yield Searcher(index)


class Searcher:
    """Search inside one read transaction of the index. Masks and scores are arrays by document id."""

    def __init__(self, index: Index) -> None:
        self._started = time.perf_counter()
        self.index, self.matrix = index, index.snapshots.matrix()

    def find(self, request: Request, opened: list[int], embeddings: "EmbeddingIndex | None") -> Results:
        """One query from start to end: parse and match, rank, then make the hits."""
        index, matrix = self.index, self.matrix
        ranking = self._rank(request, opened, embeddings)
        matches = ranking.matches
        page = page_of_hits(index, matrix, request, matches, ranking.scores, ranking.passages, ranking.shares)
        rare = {node: holding for node, holding in matches.possible_typos.items() if holding}
        return replace(
            self._results(request, matches.mask, *page),
            did_you_mean=matches.corrected
            or matches.suggested
            or word_suggestions.did_you_mean(index, matrix, request.query, rare),
            corrected=matches.corrected is not None,
            understood=[reading.public() for reading in matches.readings],
            related=len(matches.related),
        )

    def places(self, request: Request, opened: list[int], embeddings: "EmbeddingIndex | None") -> list[Place]:
        ranking = self._rank(request, opened, embeddings)
        return all_places(self.index, self.matrix, ranking.matches.mask, ranking.scores, request.sort)

    def matching(self, request: Request, embeddings: "EmbeddingIndex | None" = None) -> Array:
        """A mask of the documents that match; with `embeddings`, the related ones too."""
        return self._match(request, embeddings)[2].mask

    def listed(self, request: Request, embeddings: "EmbeddingIndex | None") -> Array:
        """`matching`, and what the ranker adds to it."""
        return self._rank(request, [], embeddings).matches.mask

    def best(self, request: Request, limit: int) -> list[int]:
        """The ids of the best matches by their words alone, without the cost of snippets."""
        ranking = Ranking(*self._match(request)[1:])
        ranking.run("best")
        return first_matches(self.index, self.matrix, ranking.matches.mask, ranking.scores, "relevance", limit)

    def hits(self, places: Sequence[Place], request: Request) -> list[Hit]:
        """These documents in this order, with snippets for the request's query."""
        documents, scores = self.ids(places), np.zeros(self.matrix.size)
        scores[documents] = np.linspace(1, 0.5, len(documents))
        passages = Passages(self.index.texts, self.markers(request) if request.query else [])
        matches = Matches(scores > 0, scores > 0)
        return page_of_hits(self.index, self.matrix, replace(request, limit=len(places)), matches, scores, passages)[0]

    def ranked(self, request: Request, mask: Array, scores: Array) -> Results:
        """Results for documents that were chosen and scored elsewhere."""
        page = page_of_hits(
            self.index, self.matrix, request, Matches(mask, mask), scores, Passages(self.index.texts, [])
        )
        return self._results(request, mask, *page)

    def similar(self, request: Request, example: Rows, itself: list[int], cosines: Array | None) -> Results:
        """`cosines` are those of the example's embedding, if it has one."""
        scores = likeness.to_centroid(self.matrix, example, _SIMILAR_TERMS)
        mask = scores >= _LEAST_LIKENESS
        if cosines is not None:
            scores, alike = related.blend_likeness(scores, cosines)
            mask |= alike
        mask &= self._scope(request)
        mask[itself] = False
        return self.ranked(request, mask, scores)

    def markers(self, request: Request) -> list[Marker]:
        """What finds the query's words in a text."""
        return self._match(request)[1].markers

    def ids(self, places: Sequence[Place]) -> list[int]:
        return [found for one in as_list(places) if (found := self.index.catalog.document_id(one.path, one.member))]

    def _rank(self, request: Request, opened: list[int], embeddings: "EmbeddingIndex | None") -> Ranking:
        tree, scorer, matches = self._match(request, embeddings)
        named = self._exact_names(request, tree, matches)
        matches.mask[named] = True
        ranking = Ranking(scorer, matches, named, opened, self.ids(request.like), self.ids(request.unlike))
        ranking.run(request.ranker)
        return ranking

    def _scope(self, request: Request) -> Array:
        scope = folder_masks.under(self.index, self.matrix, request.under) if request.under else self.matrix.live
        return scope & np.isin(np.arange(len(scope)), self.ids(request.among)) if request.among else scope

    def _match(self, request: Request, embeddings: "EmbeddingIndex | None" = None) -> tuple[Clauses, Scorer, Matches]:
        """If a plain word is in no document, the query is matched again with its nearest spelling."""
        typed, scorer, matches = self._match_as_typed(request)
        if request.all_words:
            # No ranker adds what is not allowed.
            matches.mask = matches.with_all_words()
            matches.allowed = matches.mask.copy()
            return typed, scorer, matches
        tree = typed
        unknown = {node: 0 for node, holding in matches.possible_typos.items() if not holding}
        corrected = word_suggestions.did_you_mean(self.index, self.matrix, request.query, unknown)
        if corrected and not self._exact_names(request, tree, matches):
            respelt = self._match_as_typed(replace(request, query=corrected))
            if embeddings and related.means_more(embeddings, self.matrix, (typed, matches), respelt[::2]):
                matches.suggested = corrected
            else:
                tree, scorer, matches = respelt
                matches.corrected = corrected
        if embeddings:
            request.stop_if_cancelled()
            related.add_related(
                embeddings, self.matrix, (tree, typed), matches, self._scope(replace(request, among=()))
            )
        return tree, scorer, matches

    def _match_as_typed(self, request: Request) -> tuple[Clauses, Scorer, Matches]:
        tree, as_text = parse(request.query, request.typing), list(map(legible, as_list(request.as_text)))
        mode: Final = "bm25" if request.ranker == "bm25" else "best"
        scorer = Scorer(self.index, self.matrix, mode, request.explain, request.stop_if_cancelled)
        matches = Matcher(scorer, request.all_words).match(tree)
        if request.ranker in ("best", "meaning"):
            lift(scorer, matches, understand(self.index, tree, as_text, date.today()))
        kept = {word for phrase in as_text for word in query_words(phrase)}
        matches.possible_typos = {node: n for node, n in matches.possible_typos.items() if kept.isdisjoint(node.words)}
        # Only an empty query lists everything; one of nothing but punctuation finds nothing.
        scope = self._scope(request) if tree.children or not request.query.strip() else scorer.mask([])
        matches.mask, matches.allowed = matches.mask & scope, matches.allowed & scope
        return tree, scorer, matches

    def _exact_names(self, request: Request, tree: Clauses, matches: Matches) -> list[int]:
        """The documents whose name or whole path is what was typed."""
        typed = legible(request.query).strip()
        pasted = pasted_path(request.query.strip().strip("\"'"))
        if os.path.isabs(pasted) and (file := self.ids([Place(os.path.normpath(pasted))])):
            return file if self._scope(request)[file[0]] else []
        if all(isinstance(child, PlainWord) for child in tree.children) and tree.children:
            return [document for document in self._named(typed) if matches.allowed[document]]
        words = (
            c.typed if isinstance(c, PlainWord) else " ".join(c.words)
            for c in tree.children
            if isinstance(c, PlainWord | Quoted)
        )
        found = [document for document in self._named(" ".join(words)) if matches.mask[document]]
        # A name such as "DO NOT DELETE.txt" reads as syntax, but typed to the letter it is a name.
        scope = self._scope(request)
        for record in self.index.catalog.documents(self._named(typed)[:MOST_COPIES]):
            if scope[record.id] and typed.casefold() in (
                record.name.casefold(),
                record.name.rpartition(".")[0].casefold(),
            ):
                found.append(record.id)
        return found

    def _named(self, typed: str) -> list[int]:
        """Documents of this name, with or without its extension."""
        words, format = fold(typed).split(), format_of(typed)
        found = self.index.catalog.named("".join(words)) if words else []
        return found + self.index.catalog.named("".join(words[:-1]), format) if format else found

    def _results(self, request: Request, mask: Array, hits: list[Hit], more: bool) -> Results:
        took_ms = round((time.perf_counter() - self._started) * 1000, 2)
        return Results(request.query, int(np.count_nonzero(mask)), took_ms, None, hits, more)


def listed(space: Workspace, index: Index, request: Request) -> Array:
    """A mask of all that `Search.find` would list, with the copies."""
    return Searcher(index).listed(request, related.MeaningSource(space).for_query(request))


def rule_matches(index: Index, rule: str) -> Array:
    """A mask of the documents that have all of a rule's words, as they are spelt, in the file itself.

    A member's match is its own, and not its container's.
    """
    matrix = index.snapshots.matrix()
    # Facts, tags and the meaning of `date:today` can change while the matrix stays the same.
    key = "rule", rule, index.facts.columns().version, date.today(), "tag:" in rule.lower() and index.tagged.version()
    return matrix.derived(key, lambda: Matcher(Scorer(index, matrix, "strict")).match(parse_rule(rule)).mask)


def _folder(under: str | Path | None) -> str | None:
    return absolute(under) if under else None
