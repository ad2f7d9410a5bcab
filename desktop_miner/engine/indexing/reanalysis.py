"""Applies a changed analyser to the stored text. No file is read, so offline drives and OCR text are covered too.

Documents are replaced a few hundred at a time, so search goes on, and a run that is stopped goes on where it was.
"""

from collections.abc import Callable
from itertools import accumulate

from desktop_miner.engine.indexing.analysis import WordCounter, analyse_text, labels_of
from desktop_miner.engine.indexing.recorder import Recorder
from desktop_miner.engine.store.user_profiles import ProfileStore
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
        index.snapshots.save(only_full=True)
    index.snapshots.save()


def _step(space: Workspace, last: int) -> None:
    """Analyse the documents with the highest ids up to `last`. The analysis takes no lock."""
    index, counter = space.index, WordCounter()
    first = max(1, last - _BLOCKS_A_STEP + 1)
    with index.reading():
        found = index.catalog.documents(range(last, first - 1, -1))
        before = accumulate((one.blocks for one in found), initial=0)
        documents = [one for one, blocks in zip(found, before, strict=False) if blocks < _BLOCKS_A_STEP]
        stored = [list(index.texts.blocks((one.id, n) for n in range(one.blocks)).values()) for one in documents]
    labels = [labels_of(one.name, one) for one in documents]
    texts = [analyse_text(*each, counter) for each in zip(stored, labels, strict=True)]
    with index.writing() as writer:
        # If another process has replaced or renamed one of them meanwhile, the next step starts over with these.
        if index.catalog.documents(one.id for one in documents) == documents:
            hashes = [(one.text_hash, text.hash) for one, text in zip(documents, texts, strict=True)]
            ProfileStore(space.user.database).follow_texts([(old, new) for old, new in hashes if old != new])
            if documents:
                writer.replace_words(documents, labels, texts, counter.finished())
            writer.lower_outdated((documents[-1].id if documents else first) - 1)
