"""`library.facts`: who each paper is from, what it is, its date and its total; and the user's corrections."""

import os
from collections.abc import Mapping
from pathlib import Path

from desktop_miner.engine.store.facts import Unread
from desktop_miner.engine.store.user_facts import FactCorrections
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.facts.facts_pass import catch_up, catch_up_on, context_with, settle_again
from desktop_miner.model import Place
from desktop_miner.system.files import absolute_place
from desktop_miner.values.facts import FACT_NAMES, DocumentFacts, Facts

__all__ = ["PaperFacts", "catch_up", "catch_up_on", "settle_again"]

PathOrPlace = Place | str | Path


class PaperFacts:
    """What a document does not say is None. Secrets never show."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def of(self, *documents: PathOrPlace) -> list[DocumentFacts]:
        """A folder stands for its files, and a file for itself and its members. A file need not be indexed."""
        places = list(dict.fromkeys(place for document in documents for place in self._places(document)))
        with self._space.apart() as space:
            ids = _current_ids(space, places)
            known = {}
            if ids:
                catch_up_on(space, list(ids.values()))
                with space.reading() as index:
                    known = index.facts.of(ids.values())
            corrections = FactCorrections(space.user.database).all()
            read_now = _read_now(space, [place for place in places if place not in ids], corrections)
        return [
            DocumentFacts(
                **vars(known.get(ids[place], Facts()) if place in ids else read_now[place]),
                path=place.path,
                member=place.member,
                corrected=tuple(name for name in FACT_NAMES if name in corrections.get(place, ())),
            )
            for place in places
        ]

    def correct(self, document: PathOrPlace, values: Mapping[str, str | None]) -> DocumentFacts:
        """Set facts of one indexed document, such as `{"from": "City Water", "total": "12.50 EUR"}`.

        An empty value says that it has no such fact, and None takes a correction back. The other papers of its
        series learn from it.
        """
        from desktop_miner.features.facts.typed_values import stored_value

        place, stored = absolute_place(document), {fact: stored_value(fact, value) for fact, value in values.items()}
        if os.path.isdir(place.path):
            raise MinerError(f"{place.path} is a folder. Correct one of its files; the others of its series follow.")
        self._places(place)
        with self._space.apart() as space:
            if not _ids(space, [place]):
                raise MinerError(f"{place.path} is not indexed. Add its folder with: desktop-miner index FOLDER")
            FactCorrections(space.user.database).set(place, stored)
            catch_up(space, most_texts=1)
        return self.of(place)[0]

    def _places(self, document: PathOrPlace) -> list[Place]:
        from desktop_miner.features.documents.api import Documents

        place = absolute_place(document)
        if place.member:
            if not _ids(self._space, [place]):
                raise MinerError(f"The index has no '{place.member}' in {place.path}.")
            return [place]
        if isinstance(document, Place) and _ids(self._space, [place]):
            return [place]
        return Documents(self._space).places(place.path)


def _ids(space: Workspace, places: list[Place]) -> dict[Place, int]:
    if not space.home.index.exists():
        return {}
    with space.reading() as index:
        return {place: key for place in places if (key := index.catalog.document_id(place.path, place.member))}


def _current_ids(space: Workspace, places: list[Place]) -> dict[Place, int]:
    """Leaves out the files that changed since they were indexed."""

    if not (ids := _ids(space, places)):
        return ids
    with space.reading() as index:
        files = index.catalog.files([place.path for place in ids])
    return {
        place: key
        for (place, key), file in zip(ids.items(), files, strict=True)
        if place.member or (file and file.is_current())
    }


def _read_now(space: Workspace, places: list[Place], corrections: dict[Place, dict[str, str]]) -> dict[Place, Facts]:
    if not places:
        return {}
    from desktop_miner.engine.facts import e_invoices
    from desktop_miner.engine.facts.settling import Context
    from desktop_miner.engine.indexing.pool import read_unindexed
    from desktop_miner.features.facts.document_clues import clues_of, may_be_paper

    clues = {}
    for place in places:
        own, *members = read_unindexed(space.home, place.path, needs_text=False).documents
        row, modified = own.row, int(os.stat(place.path).st_mtime)
        document = Unread(
            *(0, 0, os.path.basename(place.path), row.kind, row.format, row.blocks, row.language, row.title),
            *(row.author, row.sender, row.date, modified, False),
        )
        parts = [own, *members] if row.format == "pdf" else [own]
        texts = [part.blocks[0].text() if part.blocks else "" for part in parts]
        e_invoice = next((text for text in texts if text.startswith(e_invoices.HEADING)), "")
        clues[place] = clues_of(document, e_invoice or (texts[0] if may_be_paper(document) else ""))
    papers = list(clues.values())
    context = context_with(space, papers) if space.home.index.exists() else Context(papers)
    return {place: context.settle(one, corrections.get(place)) for place, one in clues.items()}
