"""`library.documents`: summaries, key phrases and entities, worked out on request; and sensitive files."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.text.prose import prose, without_references
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.documents import document_texts
from desktop_miner.features.documents.sensitive import Sensitive, kept_out, not_sensitive, safe_words
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.model import Place, Results, as_list
from desktop_miner.system.files import absolute, absolute_place
from desktop_miner.values.documents import Entities, Event, Keywords, Sentence, Summary
from desktop_miner.values.scans import ScannedPage

__all__ = ["Documents", "kept_out", "not_sensitive", "safe_words"]

PathOrPlace = Place | str | Path
MOST_OF_A_SET = 50
_BLOCKS_OF_EACH = 1


class Documents:
    """One document at a glance. It need not be indexed. Secrets are masked in all that is returned."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.sensitive = Sensitive(space)

    def places(self, *paths: str | Path) -> list[Place]:
        """The documents that these paths stand for: a folder for its files, a file for itself and its members."""
        return list(dict.fromkeys(place for path in paths for place in _places_of(self._space, absolute(path))))

    def members(self, document: PathOrPlace, limit: int = 200) -> Results:
        """An indexed archive's entries or a mail's attachments. `library.search.file_for` gives each as a file."""
        place = absolute_place(document)
        with self._space.reading() as index:
            searcher, inside = Searcher(index), index.catalog.members_of(place.path, place.member)
            scores = np.zeros(searcher.matrix.size)
            scores[inside] = np.linspace(1, 0.5, len(inside))
            return searcher.ranked(Request("", limit), scores > 0, scores)

    def summarize(self, document: PathOrPlace, sentences: int = 3, query: str = "") -> Summary:
        """At most so many of its own sentences, leaning toward the words of `query`."""
        _require_positive(sentences)
        return _summary(self._space, [document_texts.read(self._space, absolute_place(document))], sentences, query)

    def summarize_all(self, documents: Iterable[PathOrPlace], sentences: int = 5, query: str = "") -> Summary:
        """What a cluster or a set of results is about. It reads the first 50, and leaves sensitive ones out."""
        _require_positive(sentences)
        texts: list[document_texts.DocumentText] = []
        left_out, rest = 0, list(dict.fromkeys(map(absolute_place, as_list(documents))))
        while rest and len(texts) < MOST_OF_A_SET:
            some, rest = rest[: MOST_OF_A_SET - len(texts)], rest[MOST_OF_A_SET - len(texts) :]
            allowed = _allowed_places(self._space, some)
            left_out += len(some) - len(allowed)
            texts += _texts_of(self._space, allowed)
        found = _summary(self._space, texts, sentences, query)
        return Summary(found.sentences, len(texts), left_out, whole=not rest)

    def keywords(self, document: PathOrPlace, limit: int = 10) -> Keywords:
        from desktop_miner.features.documents.keyphrases import key_phrases

        _require_positive(limit)
        text = document_texts.read(self._space, place := absolute_place(document))
        own = prose(text.pages)
        # A mail's subject is not in its text.
        if text.title and text.title not in own[:1000] and " " in text.title:
            own = f"{text.title}\n\n{own}"
        own = document_texts.recurring_text(self._space).without(own)
        phrases = key_phrases(own, text.language, limit, partial(document_texts.idf, self._space))
        return Keywords(place.path, place.member, phrases, text.whole)

    def scanned_page(self, document: PathOrPlace, page: int = 1) -> ScannedPage | None:
        """The rows, words and boxes that OCR found on a page, or None if it has not read it. Nothing is masked."""
        from desktop_miner.engine.store.ocr_results import scanned_pages

        place = absolute_place(document)
        with self._space.reading() as index:
            found = index.catalog.document_id(place.path, place.member)
            return None if found is None else scanned_pages(index, found, [page]).get(page)

    def entities(self, document: PathOrPlace) -> Entities:
        from desktop_miner.features.documents.entities.extraction import extract

        text = document_texts.read(self._space, place := absolute_place(document))
        recurring = document_texts.recurring_text(self._space)
        # The authors that a paper cites would bury the people that it is about.
        found = extract(without_references(text.text), text.language, text.written, text.title, recurring)
        return Entities(place.path, place.member, *found, text.whole)

    def save_events(self, events: Sequence[Event], path: str | Path, overwrite: bool = False) -> None:
        """As an .ics file. Each event needs its day: see `Event.has_day`."""
        from desktop_miner.features.documents import calendar_file

        calendar_file.save(events, absolute(path), overwrite)


def _require_positive(number: int) -> None:
    if number < 1:
        raise MinerError(f"Ask for at least one, not {number}.")


def _places_of(space: Workspace, path: str) -> list[Place]:
    """A folder stands for its files, and a file for itself and its members."""
    if space.home.index.exists():
        with space.reading() as index:
            ids = index.catalog.documents_at(path)
            if ids:
                return [Place(record.path, record.member) for record in index.catalog.documents(ids)]
    if os.path.isdir(path):
        raise MinerError(f"No file in {path} is indexed. Add the folder with: desktop-miner index FOLDER")
    if not os.path.isfile(path):
        raise MinerError(f"There is no file {path}.")
    return [Place(path)]


def _texts_of(space: Workspace, places: list[Place]) -> Iterator[document_texts.DocumentText]:
    """The start of each document that has text, whether it is indexed or has to be read now."""
    for place in places:
        try:
            text = document_texts.read(space, place, _BLOCKS_OF_EACH)
        except MinerError:
            if place.member or not os.path.isfile(place.path):
                raise
        else:
            if text.text.strip():
                yield text


def _summary(space: Workspace, texts: list[document_texts.DocumentText], sentences: int, query: str) -> Summary:
    from desktop_miner.features.documents.summary import summarize

    recurring = document_texts.recurring_text(space)
    own = [(recurring.without(prose(text.pages), in_sentences=False), text.language) for text in texts]
    chosen = summarize(own, sentences, partial(document_texts.idf, space), _plain_words(query))
    return Summary([Sentence(text, texts[number].place) for number, text in chosen], whole=all(t.whole for t in texts))


def _plain_words(query: str) -> str:
    """Filters and excluded words say nothing of what the reader is after."""
    return re.sub(r'(?<!\S)(?:-|NOT\s+|\w+:)(?:"[^"]*"|\[[^\]]*\]|\S+)', " ", legible(query))


def _allowed_places(space: Workspace, places: list[Place]) -> list[Place]:
    if not space.home.index.exists():
        return places
    with space.reading() as index:
        ids = [index.catalog.document_id(place.path, place.member) or 0 for place in places]
        out = kept_out(space, np.array(ids))
        return [place for place, document in zip(places, ids, strict=True) if not out[document]]
