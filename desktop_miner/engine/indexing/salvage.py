"""Replacing a damaged index. Offline drives cannot be read again, so their text is carried over."""

import os
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise

from desktop_miner.engine.indexing.analysis import Analyser
from desktop_miner.engine.indexing.recorder import Recorder
from desktop_miner.engine.indexing.scan import why_absent
from desktop_miner.engine.readers import Document
from desktop_miner.engine.store.blocks import PART_BLOCKS
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.damaged import DamagedIndex, StoredFile
from desktop_miner.engine.store.records import FileResult
from desktop_miner.engine.store.texts import page_starts
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import State
from desktop_miner.reasons import Reason

_MOST_BLOCKS = PART_BLOCKS // 2
"""About a million characters of each document."""
_BATCH_SIZE = 8 << 20


def renew_if_damaged(space: Workspace) -> bool:
    """Returns whether the index was damaged. The next scan reads the folders that are online."""
    if damaged := space.index.set_aside_if_damaged():
        _salvage(Recorder(space.index, space.settings), DamagedIndex(space.home))
    return damaged


def _salvage(recorder: Recorder, old: DamagedIndex) -> None:
    """The files are marked to be read again, since the damaged index may lack their last changes."""
    rules, analyser = recorder.rules, Analyser()
    with closing(old):
        mounts = {mount for mount in old.mounts() if why_absent(mount) and not rules.why_excluded(mount, True)}
        drives = sorted({*mounts, *filter(why_absent, rules.roots)})
        for drive in drives:
            for stored in old.files(drive, _MOST_BLOCKS):
                root = rules.settings.root_of(stored.file.path)
                if root and not root.forget_offline and not rules.why_excluded(stored.file.path):
                    _add(analyser, stored)
                if analyser.size > _BATCH_SIZE:
                    _store(recorder, analyser, mounts)
            # A drive may lie inside another, and a batch must not hold a file twice.
            _store(recorder, analyser, mounts)


def _add(analyser: Analyser, stored: StoredFile) -> None:
    file = stored.file
    with suppress(ValueError, TypeError, OverflowError, OSError):
        documents = [(_document(*each), each[0].kind) for each in stored.documents]
        for document, kind in documents:
            # An attachment is stored with its mail's sender, but only a mail has one of its own.
            own = document if kind == "mail" else replace(document, sender="")
            analyser.add(own, os.path.basename(file.path), optional_ocr=False, mail=document)
        result = FileResult(file.path, file.stamp, state=file.state, reason=file.reason, hash=file.hash, transient=True)
        analyser.files.append(replace(result, document_count=len(documents), passwords=stored.passwords))


def _document(record: DocumentRecord, size: int | None, text: str) -> Document:
    bounds = pairwise([*page_starts(record), len(text)])
    document = Document(
        pages=[text[start:end].rstrip("\n") for start, end in bounds] or [text],
        paged=bool(record.pages),
        member=record.member,
        name=record.name,
        size=size or 0,
        date=None if record.date is None else datetime.fromtimestamp(record.date, UTC),
        state=State(record.state),
        reason=Reason(record.reason) if record.reason else None,
    )
    vars(document).update(record.metadata())
    return document


def _store(recorder: Recorder, analyser: Analyser, mounts: set[str]) -> None:
    if analyser.files:
        with recorder.writing() as writer:
            writer.store(analyser.take(), lambda result, known: known is None)
            writer.replace_obstacles([], mounts)
