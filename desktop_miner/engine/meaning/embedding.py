"""Embedding the documents for search by meaning. It runs in the background, and stores results as it goes."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np

from desktop_miner.engine.meaning import download
from desktop_miner.engine.meaning.encoder import STORE, Encoder
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.texts import Texts
from desktop_miner.engine.text.characters import LINE_HYPHEN
from desktop_miner.engine.vectors import points
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress
from desktop_miner.system import processes

_DOCUMENTS_AT_ONCE = 16
_MOST_PASSAGES = 48
"""A longer document gets its start and an even spread of the rest, so that one book does not cost an hour."""

# About 256 tokens, the most that the model reads.
_PASSAGE_LENGTH = 1100
_SHORTEST = 250
_FROM_THE_START = 16


def waiting(space: Workspace) -> tuple[Array, Array, int]:
    """A document and the hash of each text that is not embedded, newest first; and the number of all texts."""
    with space.reading() as index, closing(Kept(space.home, STORE)) as kept:
        matrix = index.snapshots.matrix()
        texts, documents = np.unique(matrix["text"], return_index=True)
        documents = documents[(texts != 0) & ~np.isin(texts, kept.keys())]
    documents = documents[np.argsort(-matrix["modified"][documents], kind="stable")]
    return documents, matrix["text"][documents], int(np.count_nonzero(texts))


def is_due(space: Workspace) -> bool:
    return download.is_on(space) and len(waiting(space)[0]) > 0


def run(space: Workspace, report: Callable[[Progress], None], threads: int | None = None) -> None:
    """By default it leaves half of the cores alone."""
    documents, texts, total = waiting(space)
    encoder, started = Encoder(space.home.model), time.monotonic()

    def encode(passage: str) -> bytes:
        report(progress)
        return points.to_bytes(encoder.encode(passage)).tobytes()

    with (
        closing(Kept(space.home, STORE)) as kept,
        ThreadPoolExecutor(threads or max(1, processes.core_count() // 2)) as pool,
    ):
        for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            left = (time.monotonic() - started) * (len(documents) - start) / start if start else None
            progress = Progress("meaning", total - len(documents) + start, total, left)
            chosen = slice(start, start + _DOCUMENTS_AT_ONCE)
            wanted = dict(zip(documents[chosen].tolist(), texts[chosen].tolist(), strict=True))
            with space.reading() as index:
                found = {
                    wanted[one.id]: _passages(index.texts, one)
                    for one in index.catalog.documents(wanted)
                    if one.text_hash == wanted[one.id]
                }
            encoded = {text: pool.map(encode, pieces) for text, pieces in found.items()}
            results = {text: b"".join(pieces) for text, pieces in encoded.items()}
            # Under the write lock, so that nothing is kept of a text that was forgotten and purged meanwhile.
            with space.index.database.writing():
                if not space.settings.load().meaning:
                    return
                still = {one.text_hash for one in space.index.catalog.documents(wanted)}
                kept.put((text, value) for text, value in results.items() if text in still)


def _passages(texts: Texts, document: DocumentRecord) -> list[str]:
    """The pieces of a document that are embedded."""
    found = []
    for number in _spread(document.blocks, _MOST_PASSAGES, 1):
        text = " ".join(texts.text(document.id, number, 1)[1].replace(LINE_HYPHEN, "").split())
        start = 0
        while start < len(text):
            end = text.rfind(". ", start + _PASSAGE_LENGTH // 2, start + _PASSAGE_LENGTH) + 1 or start + _PASSAGE_LENGTH
            end = len(text) if len(text) - start < _PASSAGE_LENGTH + _SHORTEST else end
            found.append(text[start:end])
            start = end
    return [found[place] for place in _spread(len(found), _MOST_PASSAGES, _FROM_THE_START)]


def _spread(count: int, most: int, first: int) -> list[int]:
    if count <= most:
        return list(range(count))
    return [*range(first), *(first + step * (count - first - 1) // (most - first - 1) for step in range(most - first))]
