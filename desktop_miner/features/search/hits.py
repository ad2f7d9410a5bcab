"""From matches and scores to hits. Matches are sorted only as far as they are shown; identical copies make one hit."""

import numpy as np

from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store import folder_masks
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text import secrets
from desktop_miner.features.search.matcher import Matches
from desktop_miner.features.search.passages import Passages
from desktop_miner.features.search.preview import shown_name
from desktop_miner.features.search.query import Request
from desktop_miner.features.search.snippets import snippets
from desktop_miner.features.search.sorting import sorter
from desktop_miner.model import Hit, Place, Sort, State
from desktop_miner.system.files import is_inside
from desktop_miner.values.facts import Facts
from desktop_miner.values.localities import Locality
from desktop_miner.values.tags import Annotation

MOST_COPIES = 100
_NO_FACTS, _NO_TAGS = Facts(), Annotation("")


def page_of_hits(
    index: Index,
    matrix: Matrix,
    request: Request,
    matches: Matches,
    scores: Array,
    passages: Passages,
    shares: dict[str, Array] | None = None,
) -> tuple[list[Hit], bool]:
    """The hits from `request.offset` on, and whether more follow. `shares` are the parts of the scores, by label."""
    catalog, end = index.catalog, request.offset + request.limit
    # A newer or larger document that lacks a word must not bury those that have them all.
    full = None if request.sort == "relevance" else matches.complete
    ordered: list[int] = []
    for mask in (matches.mask,) if full is None else (matches.mask & full, matches.mask & ~full):
        if (wanted := end + 1 - len(ordered)) > 0:
            ordered += first_matches(index, matrix, mask, scores, request.sort, wanted, request.reverse)
    request.stop_if_cancelled()
    shown = ordered[request.offset : end]
    offline = [found.path for found in catalog.obstacles() if found.state == State.OFFLINE]

    def is_offline(path: str) -> bool:
        return any(is_inside(path, folder) for folder in offline)

    copies, documents, places = _copies(matrix, matches.mask, shown), catalog.documents(shown), {}
    for at, document in enumerate(documents):
        if document.id in copies:
            # The copy that is shown should be one that opens.
            group = [document, *catalog.documents(copies[document.id][:MOST_COPIES])]
            documents[at], *others = sorted(group, key=lambda copy: is_offline(copy.path))
            places[document.id] = sorted(copy.path for copy in others)
    known = index.facts.of(document.id for document in documents)
    facts = [known.get(document.id, _NO_FACTS) for document in documents]
    if index.tagged.any():
        annotations = index.user.tags.of([Place(document.path, document.member) for document in documents])
    else:
        annotations = [_NO_TAGS] * len(documents)
    papers = {document for document, own in known.items() if own.issuer}
    numbers = zip(*(values.take(shown).tolist() for values in (matrix["size"], matrix["date"], scores)), strict=True)
    hits = [
        Hit(
            path=document.path,
            member=document.member,
            name=(name := shown_name(document)),
            title=secrets.mask(document.title) if document.title else name,
            kind=document.kind,
            size=size,
            date=date,
            score=score,
            page=snippet.page,
            snippet=snippet.text,
            marks=snippet.marks,
            missing=matches.missing(key),
            related=key in matches.related,
            offline=bool(offline) and is_offline(document.path),
            copies=places.get(key, []),
            explanation=None if shares is None else {label: float(of[key]) for label, of in shares.items() if of[key]},
            issuer=own.issuer,
            type=own.type,
            total=own.total,
            due=own.due,
            reference=own.reference,
            locality=Locality.from_stored(document.locality).name or None if document.locality else None,
            tags=list(annotation.tags),
            note=annotation.note,
        )
        for key, (size, date, score), document, own, annotation, snippet in zip(
            shown,
            numbers,
            documents,
            facts,
            annotations,
            snippets(passages, documents, matches.wanted, recurring.known(index), papers),
            strict=True,
        )
    ]
    return hits, len(ordered) > end


def all_places(index: Index, matrix: Matrix, mask: Array, scores: Array, sort: Sort) -> list[Place]:
    """Every match but for identical copies. Of those, one that is online is taken if there is one."""
    offline, content = np.zeros_like(mask), matrix["content"]
    for found in index.catalog.obstacles():
        if found.state == State.OFFLINE:
            offline |= folder_masks.under(index, matrix, found.path)
    if offline.any():
        mask = mask & ~(offline & (content != 0) & np.isin(content, content[mask & ~offline]))
    ids = first_matches(index, matrix, mask, scores, sort, int(np.count_nonzero(mask))) if mask.any() else []
    return [Place(document.path, document.member) for document in index.catalog.documents(ids)]


def first_matches(
    index: Index, matrix: Matrix, mask: Array, scores: Array, sort: Sort, count: int, reverse: bool = False
) -> list[int]:
    """The first `count` matches. Of identical copies, only the first stays."""
    take = sorter(index, matrix, mask, scores, sort, reverse)
    fetched = count + count // 4
    while True:
        found = take(fetched)
        distinct: dict[int, int] = {}
        for document, content in zip(found.tolist(), matrix["content"][found].tolist(), strict=True):
            distinct.setdefault(content or -document, document)
        if len(distinct) >= count or len(found) < fetched:
            return list(distinct.values())[:count]
        fetched *= 4


def _copies(matrix: Matrix, mask: Array, shown: list[int]) -> dict[int, list[int]]:
    """For the shown documents that have any: the other matches with the same bytes."""
    content = matrix["content"]
    repeated = matrix.derived("repeated content", lambda: _repeated(content))
    found = {}
    for document, own in zip(shown, content[shown].tolist(), strict=True):
        if own in repeated:
            found[document] = [
                other for other in np.flatnonzero(mask & (content == np.uint64(own))).tolist() if other != document
            ]
    return found


def _repeated(content: Array) -> set[int]:
    ordered = np.sort(content)
    return set(ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] > 0)].tolist())
