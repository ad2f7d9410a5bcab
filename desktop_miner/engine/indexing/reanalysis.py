"""Applies a changed analyser to the stored text. No file is read, so offline drives and OCR text are covered too.

Documents are replaced a few hundred at a time, so search goes on, and a run that is stopped goes on where it was.
"""

from collections.abc import Callable
from itertools import accumulate

from desktop_miner.engine.indexing.analysis import LaterText, Split, analyse_text, labels_of
from desktop_miner.engine.indexing.counting import WordCounter
from desktop_miner.engine.indexing.recorder import Recorder
from desktop_miner.engine.store.blocks import PART_BLOCKS
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.user_profiles import ProfileStore
from desktop_miner.engine.store.writer import Writer
from desktop_miner.engine.text.tokens import ANALYSER_VERSION
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress

_BLOCKS_A_STEP = 300


def is_due(space: Workspace) -> bool:
    index = space.index
    return space.home.index.exists() and (
        index.counter("analyser") != ANALYSER_VERSION or index.counter("outdated") > 0
    )


def run(space: Workspace, report: Callable[[Progress], None]) -> None:
    index, recorder = space.index, Recorder(space.index, space.settings)
    with recorder.writing() as writer:
        if index.counter("analyser") != ANALYSER_VERSION:
            writer.start_analyser(ANALYSER_VERSION)
    total = index.counter("outdated")
    while last := index.counter("outdated"):
        report(Progress("tidying", total - last, total))
        _step(space, last)
        index.snapshots.save_in_background()
    index.snapshots.save()


def _step(space: Workspace, last: int) -> None:
    """Analyse the documents with the highest ids up to `last`. Only that of a long text takes the lock."""
    index, counter = space.index, WordCounter()
    first = max(1, last - _BLOCKS_A_STEP + 1)
    with index.reading():
        found = index.catalog.documents(range(last, first - 1, -1))
        before = accumulate((one.blocks for one in found), initial=0)
        documents = [one for one, blocks in zip(found, before, strict=False) if blocks < _BLOCKS_A_STEP]
        lowest = documents[-1].id if documents else first
        documents.sort(key=lambda one: one.blocks > PART_BLOCKS)
        stored = [_part(index, one, 0) for one in documents]
    labels = [labels_of(one.name, one) for one in documents]
    # The long texts come last, in the lists and in the counter.
    short = sum(one.blocks <= PART_BLOCKS for one in documents)
    texts = [analyse_text(stored[at], labels[at], counter) for at in range(short)]
    with index.writing() as writer:
        # If another process has replaced or renamed one of them meanwhile, the next step starts over with these.
        if index.catalog.documents(one.id for one in documents) == documents:
            for at in range(short, len(documents)):
                later = _replace_later_parts(index, writer, documents[at], stored[at])
                texts.append(analyse_text(stored[at], labels[at], counter, later))
            hashes = [(one.text_hash, text.hash) for one, text in zip(documents, texts, strict=True)]
            ProfileStore(space.user.database).follow_texts([(old, new) for old, new in hashes if old != new])
            if documents:
                writer.replace_words(documents, labels, texts, counter.finished())
            writer.lower_outdated(lowest - 1)


def _part(index: Index, document: DocumentRecord, number: int) -> Split:
    numbers = range(document.blocks)[number * PART_BLOCKS :][:PART_BLOCKS]
    return list(index.texts.blocks((document.id, block) for block in numbers).values())


def _replace_later_parts(index: Index, writer: Writer, document: DocumentRecord, first: Split) -> LaterText:
    later, number = LaterText(first), 1
    while split := _part(index, document, number):
        writer.store_part(document.id, number, later.analyse(split))
        number += 1
    return later
