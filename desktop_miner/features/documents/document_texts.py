"""The text behind a path, with its secrets masked: from the index, or from the file if that is newer."""

import os
from array import array
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from math import log

import numpy as np

from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.recurring.known import Recurring
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import feature_of
from desktop_miner.engine.store.texts import page_starts
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.model import Place

MOST_BLOCKS = 128
"""Four million characters, or about 1,400 pages."""


@dataclass(frozen=True)
class DocumentText:
    place: Place
    pages: list[str]
    language: str = ENGLISH
    title: str = ""
    written: date | None = None
    whole: bool = True

    @property
    def text(self) -> str:
        return "\n".join(self.pages)


def read(space: Workspace, place: Place, most_blocks: int = MOST_BLOCKS) -> DocumentText:
    if space.home.index.exists():
        with space.reading() as index:
            file, document = index.catalog.file(place.path), index.catalog.document_id(place.path, place.member)
            if file and document and (place.member or file.is_current()):
                return _stored(index, place, document, most_blocks)
    if place.member:
        raise MinerError(f"The index has no '{place.member}' in {place.path}.")
    return _read_now(space, place, most_blocks)


def idf(space: Workspace, stems: Collection[str]) -> dict[str, float]:
    """The idf of each stem, smoothed to stay positive. In a library of one document or none, all are equal."""
    holding, size = {}, 0
    if space.home.index.exists():
        with space.reading() as index:
            matrix, ids = index.snapshots.matrix(), index.vocabulary.term_ids(stems)
            counts = matrix.frequencies(feature_of(np.array(list(ids.values()), np.int64)))
            holding, size = dict(zip(ids, counts.tolist(), strict=True)), matrix.with_text
    return {stem: log(1 + (size + 1) / (max(holding.get(stem, 1), 1) + 1)) for stem in stems}


def recurring_text(space: Workspace) -> Recurring:
    if not space.home.index.exists():
        return Recurring()
    with space.reading() as index:
        return recurring.known(index)


def _stored(index: Index, place: Place, document: int, most_blocks: int) -> DocumentText:
    (record,), matrix = index.catalog.documents([document]), index.snapshots.matrix()
    text = index.texts.text(document, 0, min(record.blocks, most_blocks))[1]
    return DocumentText(
        place,
        list(_pages(text, list(page_starts(record)))),
        LANGUAGES[matrix["language"][document]],
        secrets.mask(record.title),
        _day(int(matrix["date"][document])),
        record.blocks <= most_blocks,
    )


def _read_now(space: Workspace, place: Place, most_blocks: int) -> DocumentText:
    from desktop_miner.engine.indexing.pool import read_unindexed

    entry = next(entry for entry in read_unindexed(space.home, place.path).documents if entry.text_words.strip())
    row = entry.row
    text = "".join(block.text() for block in entry.blocks[:most_blocks])
    return DocumentText(
        place,
        list(_pages(text, list(array("I", row.pages or b"")))),
        LANGUAGES[row.language],
        secrets.mask(row.title),
        _day(os.stat(place.path).st_mtime if row.date is None else row.date),
        len(entry.blocks) <= most_blocks,
    )


def _pages(text: str, starts: list[int]) -> Iterator[str]:
    masked = secrets.mask(text)
    return (masked[start:end] for start, end in pairwise([0, *starts[1:], len(masked)]) if start < len(masked))


def _day(seconds: float) -> date | None:
    with suppress(OverflowError, OSError, ValueError):
        return date.fromtimestamp(seconds)
    return None
