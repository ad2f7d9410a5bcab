"""Embedding the documents. It runs in the background, and stores results as it goes."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from desktop_miner.engine.meaning import download, models, passages, switch
from desktop_miner.engine.meaning.encoder import Encoder
from desktop_miner.engine.meaning.models import Model
from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import points
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.model import Progress, Report
from desktop_miner.system import processes

_DOCUMENTS_A_CORE = 8
_SHORT = 2000
"""Terms in a paper of a few pages."""


class Waiting(NamedTuple):
    documents: Array
    """One for each text that is not embedded, the most urgent first."""
    texts: Array
    total: int
    """The number of all texts."""


def waiting(space: Workspace, model: Model) -> Waiting:
    with space.reading() as index, closing(Kept(space.home, model.store)) as kept:
        matrix = index.snapshots.matrix()
        order = _by_urgency(matrix)
        texts, first = np.unique(matrix["text"][order], return_index=True)
        documents = order[np.sort(first[~np.isin(texts, kept.keys())])]
    return Waiting(documents, matrix["text"][documents], len(texts))


def is_due(space: Workspace) -> bool:
    if switch.is_requested(space):
        return space.home.index.exists() and _has_text(space)
    in_use = switch.models_in_use(space)
    return len(in_use) > 1 or bool(in_use and len(waiting(space, in_use[-1]).documents))


def _has_text(space: Workspace) -> bool:
    with space.reading() as index:
        return index.snapshots.matrix().with_text > 0


def run(space: Workspace, report: Report) -> None:
    """Embeds all that waits, on all cores, then removes a model that was replaced."""
    if switch.is_requested(space):
        switch.fulfil_request(space, report)
    if in_use := switch.models_in_use(space):
        *replaced, model = in_use
        if _embed(space, model, waiting(space, model), report):
            for old in replaced:
                download.remove(space.home, old)


def run_at_low_priority(space: Workspace, report: Report) -> None:
    """Below the priority of OCR, without which scans are not found at all."""
    processes.give_way(to_all=True)
    run(space, report)


def enable_and_run(space: Workspace, folder: Path | None, report: Report) -> None:
    """If a model for more languages cannot be had, the installed one is used."""
    try:
        switch.enable(space, folder, report)
    except CancelledError:
        raise
    except MinerError as error:
        if folder or not (models.is_available() and models.installed(space.home)):
            raise
        space.home.leave_notice(f"Search by meaning goes on in English only. {error}")
        switch.turn_on(space)
    run(space, report)


def embed_now(space: Workspace, documents: Sequence[int] | Array, report: Report = lambda _: None) -> None:
    """Embeds these documents, if they wait, with the model that answers now. Call it outside any transaction."""
    for model in switch.models_in_use(space)[:1]:
        left = waiting(space, model)
        with space.reading() as index:
            matrix = index.snapshots.matrix()
        ids = np.asarray(documents, np.intp)
        chosen = np.isin(left.texts, matrix["text"][ids[ids < matrix.size]])
        work = Waiting(left.documents[chosen], left.texts[chosen], int(chosen.sum()))
        _embed(space, model, work, report)


def _by_urgency(matrix: Matrix) -> Array:
    """Short before long, then files before the contents of mailboxes and archives, then the newest first."""
    ids = np.flatnonzero(matrix["text"])
    order: Array = ids[np.lexsort((-matrix["modified"][ids], matrix["member"][ids], matrix["length"][ids] > _SHORT))]
    return order


def _embed(space: Workspace, model: Model, work: Waiting, report: Report) -> bool:
    """Returns false if search by meaning was turned off meanwhile."""
    count = len(work.documents)
    if not count:
        return True
    with space.lock:
        # The passages leave recurring text out, so it must be known first.
        recurring.current(space.index)
    encoder, started = Encoder(model, model.path(space.home)), time.monotonic()
    threads = processes.core_count()
    at_once = _DOCUMENTS_A_CORE * max(2, threads)

    def encode(passage: str) -> Array:
        report(progress)
        return encoder.encode(passage)

    def submit(start: int) -> tuple[dict[int, int], dict[int, Iterator[Array]]]:
        """A batch's texts by document, and the vectors to come by text."""
        chosen = slice(start, start + at_once)
        wanted = dict(zip(work.documents[chosen].tolist(), work.texts[chosen].tolist(), strict=True))
        with space.reading() as index:
            return wanted, {
                one.text_hash: pool.map(encode, passages.of_document(index, one, model))
                for one in index.catalog.documents(wanted)
                if one.text_hash == wanted[one.id]
            }

    progress = Progress("meaning", work.total - count, work.total, None)
    with closing(Kept(space.home, model.store)) as kept, ThreadPoolExecutor(threads) as pool:
        following = submit(0)
        for start in range(0, count, at_once):
            left = (time.monotonic() - started) * (count - start) / start if start else None
            progress = Progress("meaning", work.total - count + start, work.total, left)
            # One batch ahead, so that the cores have work while this thread reads and stores.
            (wanted, encoded), following = following, submit(start + at_once)
            results = {text: points.unit(np.sum(list(vectors), axis=0)) for text, vectors in encoded.items()}
            # Under the write lock, so that nothing is kept of a text that was forgotten and purged meanwhile.
            with space.lock, space.index.database.writing():
                if model not in switch.models_in_use(space):
                    return False
                still = {one.text_hash for one in space.index.catalog.documents(wanted)}
                kept.put((text, points.to_bytes(mean).tobytes()) for text, mean in results.items() if text in still)
    return True
