"""One query from start to end: parse, match, rank, order, show."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import name_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vectors import Rows
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.text.marking import Marker
from desktop_miner.engine.vectors import likeness
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.errors import MinerError
from desktop_miner.features.search import facets, ordering, preview, ranking, snippets, spelling
from desktop_miner.features.search.matching import Matcher, Matches
from desktop_miner.features.search.parser import parse
from desktop_miner.features.search.query import Clauses, Phrase, Text
from desktop_miner.features.search.ranking import Context, Scores
from desktop_miner.features.search.request import Request
from desktop_miner.features.search.scoring import Scorer
from desktop_miner.model import Facets, Hit, Place, Preview, Results, State
from desktop_miner.system.files import is_inside, pasted_path

_SIMILAR_TERMS = 100
_LEAST_LIKENESS = 0.02
_LEAST_NEARNESS = 0.22
_MOST_ADDED = 100
_MOST_COPIES = 100


class Searcher:
    """Lives for one read transaction."""

    def __init__(self, index: Index) -> None:
        self._started = time.perf_counter()
        self.index, self._catalog = index, index.catalog
        self.matrix = index.snapshots.matrix()

    def find(self, request: Request, opened: list[int], nearness: Callable[[Scorer], Array] | None = None) -> Results:
        """`nearness` is for the rankers that may add documents: each one's nearness to the query, from 0 to 1."""
        tree, scorer, matches = self._match(request)
        context = Context(
            self._exact_names(request, tree, matches), opened, self.ids(request.like), self.ids(request.unlike)
        )
        matches.mask[context.exact_names] = True
        if nearness and scorer.words:
            context.meaning = nearness(scorer)
            near = np.flatnonzero(matches.allowed & (context.meaning >= _LEAST_NEARNESS))
            matches.mask[highest(near, context.meaning[near], _MOST_ADDED)] = True
        if request.ranker == "cosine":
            scores = ranking.by_cosine(scorer)
        elif request.ranker == "bm25":
            scores = ranking.by_bm25(scorer)
        elif request.ranker == "lsi":
            scores = ranking.by_nearness(scorer, context)
        else:
            scores = ranking.by_best(scorer, matches, context if scorer.markers or scorer.words else Context())
        ranking.add_feedback(scorer, scores, context)
        suggestion = spelling.did_you_mean(self.index, self.matrix, request.query, matches.doubtful)
        return self._results(request, matches, scores, scorer.markers, suggestion)

    def similar(self, request: Request, example: Rows, itself: list[int]) -> Results:
        scores = likeness.to_centroid(self.matrix, example, _SIMILAR_TERMS)
        mask = self._scope(request) & (scores >= _LEAST_LIKENESS)
        mask[itself] = False
        return self.ranked(request, mask, scores)

    def ranked(self, request: Request, mask: Array, scores: Array) -> Results:
        """Hits for documents that were chosen and scored elsewhere."""
        return self._results(request, Matches(mask, mask), Scores(scores), [], None)

    def matching(self, request: Request) -> Array:
        """A mask of the documents that match."""
        return self._match(request)[2].mask

    def best(self, request: Request, limit: int) -> list[int]:
        """The ids of the best matches by their words alone, without the cost of snippets."""
        _, scorer, matches = self._match(request)
        scores = ranking.by_best(scorer, matches, Context()).total
        return ordering.first(self._catalog, self.matrix, matches.mask, scores, "relevance", limit)

    def hits(self, places: Sequence[Place], request: Request) -> list[Hit]:
        """These documents in this order, with snippets for the request's query."""
        documents, scores = self.ids(places), np.zeros(self.matrix.size)
        scores[documents] = np.linspace(1, 0.5, len(documents))
        markers = self._match(request)[1].markers if request.query else []
        matches = Matches(scores > 0, scores > 0)
        return self._results(replace(request, limit=len(places)), matches, Scores(scores), markers, None).hits

    def facets(self, request: Request) -> Facets:
        return facets.facets(self._catalog, self.matrix, self.matching(request))

    def complete(self, text: str, limit: int) -> list[str]:
        return spelling.complete(self.index, self.matrix, text, limit)

    def preview(self, place: Place, request: Request, part: int | None, reveal: bool = False) -> Preview:
        documents = self._catalog.documents(self.ids([place]))
        if not documents:
            raise MinerError(f"{place.path} is no longer in the index.")
        return preview.preview(self.index.texts, documents[0], self._match(request)[1].markers, part, reveal)

    def ids(self, places: Sequence[Place]) -> list[int]:
        return [found for place in places if (found := self._catalog.document_id(place.path, place.member))]

    def _scope(self, request: Request) -> Array:
        scope = folders.under(self.index, self.matrix, request.under) if request.under else self.matrix.live
        return scope & np.isin(np.arange(len(scope)), self.ids(request.among)) if request.among else scope

    def _match(self, request: Request) -> tuple[Clauses, Scorer, Matches]:
        tree = parse(request.query, request.typing)
        scorer = Scorer(self.index, self.matrix, "bm25" if request.ranker == "bm25" else "best", request.explain)
        matches = Matcher(scorer).match(tree)
        # Only an empty query lists everything; one of nothing but punctuation finds nothing.
        scope = self._scope(request) if tree.children or not request.query.strip() else scorer.mask([])
        matches.mask, matches.allowed = matches.mask & scope, matches.allowed & scope
        return tree, scorer, matches

    def _exact_names(self, request: Request, tree: Clauses, matches: Matches) -> list[int]:
        typed = legible(request.query).strip()
        pasted = pasted_path(request.query.strip().strip("\"'"))
        if os.path.isabs(pasted) and (file := self.ids([Place(os.path.normpath(pasted))])):
            return file if self._scope(request)[file[0]] else []
        if all(isinstance(child, Text) for child in tree.children) and tree.children:
            return [document for document in self._named(typed) if matches.allowed[document]]
        words = (
            c.typed if isinstance(c, Text) else " ".join(c.words) for c in tree.children if isinstance(c, Text | Phrase)
        )
        found = [document for document in self._named(" ".join(words)) if matches.mask[document]]
        # A name such as "DO NOT DELETE.txt" reads as syntax, but typed to the letter it is a name.
        scope = self._scope(request)
        for record in self._catalog.documents(self._named(typed)[:_MOST_COPIES]):
            if scope[record.id] and typed.casefold() in (
                record.name.casefold(),
                record.name.rpartition(".")[0].casefold(),
            ):
                found.append(record.id)
        return found

    def _named(self, typed: str) -> list[int]:
        """Documents of this name, with or without its extension."""
        bare, whole = name_of(typed + ".txt"), name_of(typed)
        found = self._catalog.named(bare.key) if bare.key else []
        return found + self._catalog.named(whole.key, whole.format) if whole.format else found

    def _results(
        self, request: Request, matches: Matches, scores: Scores, markers: list[Marker], suggestion: str | None
    ) -> Results:
        matrix, end = self.matrix, request.offset + request.limit
        # A newer or larger document that lacks a word must not bury those that have them all.
        full = None if request.sort == "relevance" else matches.complete
        ordered: list[int] = []
        for mask in (matches.mask,) if full is None else (matches.mask & full, matches.mask & ~full):
            if (wanted := end + 1 - len(ordered)) > 0:
                ordered += ordering.first(self._catalog, matrix, mask, scores.total, request.sort, wanted)
        shown = ordered[request.offset : end]
        offline = [found.path for found in self._catalog.obstacles() if found.state == State.OFFLINE]

        def is_offline(path: str) -> bool:
            return any(is_inside(path, folder) for folder in offline)

        copies, documents, places = ordering.copies(matrix, matches.mask, shown), self._catalog.documents(shown), {}
        for at, document in enumerate(documents):
            if document.id in copies:
                # The copy that is shown should be one that opens.
                group = [document, *self._catalog.documents(copies[document.id][:_MOST_COPIES])]
                documents[at], *others = sorted(group, key=lambda copy: is_offline(copy.path))
                places[document.id] = sorted(copy.path for copy in others)
        facts = zip(*(values[shown].tolist() for values in (matrix["size"], matrix["date"], scores.total)), strict=True)
        hits = [
            Hit(
                path=document.path,
                member=document.member,
                name=preview.shown_name(document),
                title=secrets.mask(document.title) if document.title else preview.shown_name(document),
                kind=document.kind,
                size=size,
                date=date,
                score=score,
                page=snippet.page,
                snippet=snippet.text,
                marks=snippet.marks,
                missing=matches.missing(key),
                offline=bool(offline) and is_offline(document.path),
                copies=places.get(key, []),
                explanation=scores.explain(key),
            )
            for key, (size, date, score), document, snippet in zip(
                shown, facts, documents, snippets.snippets(self.index.texts, documents, markers), strict=True
            )
        ]
        took = (time.perf_counter() - self._started) * 1000
        return Results(
            request.query, int(np.count_nonzero(matches.mask)), round(took, 2), suggestion, hits, len(ordered) > end
        )
