"""What waits in an inbox, why some of it cannot be filed yet, and the term counts of the rest."""

import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.pool import Pool
from desktop_miner.engine.indexing.worker import Job, Limits
from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.catalog import OwnDocument
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.engine.store.segment import format_code
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.actions.api import UNFINISHED, Listing, why_left
from desktop_miner.features.filing.destinations import why_managed
from desktop_miner.features.filing.training_set import as_counts, counts_of
from desktop_miner.model import Progress, Report, State
from desktop_miner.reasons import worded
from desktop_miner.system import files, trees

_MOST_FILES_A_FOLDER = 50


@dataclass
class InboxItem:
    path: str
    is_folder: bool = False
    wait: str | None = None
    """Why it cannot be filed yet."""
    doubt: str | None = None
    """Why it is never sure."""
    status: os.stat_result | None = None
    parts: list[str] = field(default_factory=list)
    """The files whose words are classified: itself, or some of the files in a folder."""
    has_sidecars: bool = False


def in_folder(folder: str, with_subfolders: bool, rules: Rules) -> Iterator[InboxItem]:
    """A folder's own files, and its subfolders if asked. Sidecars and hidden files are not listed."""
    listing = Listing(folder)
    for name in listing.names:
        path = os.path.join(folder, name)
        if name in listing.leader or (name.startswith(".") and not files.name_behind_stub(name)):
            continue
        if (with_subfolders and path not in rules.roots) or not os.path.isdir(path):
            yield candidate(path, listing, rules)


def candidate(path: str, listing: Listing, rules: Rules) -> InboxItem:
    name = os.path.basename(path)
    try:
        status = os.lstat(path)
    except OSError as error:
        return InboxItem(path, wait=why_left(error))
    found = InboxItem(path, stat.S_ISDIR(status.st_mode), status=status, has_sidecars=name in listing.companions)
    if name in listing.unfinished:
        found.wait = UNFINISHED
    elif files.is_placeholder(status) or files.name_behind_stub(name):
        found.wait = "It is only in the cloud. Download it first."
    elif files.is_link(status) or not (found.is_folder or stat.S_ISREG(status.st_mode)):
        found.wait = "It is a link or a special file."
    elif rules.of(path) and (excluded := rules.why_excluded(path, found.is_folder)):
        found.wait = excluded
    elif found.is_folder:
        _look_inside(found)
    elif not status.st_size:
        found.wait = "It is empty."
    else:
        found.parts = [path]
    return found


def _look_inside(folder: InboxItem) -> None:
    if managed := why_managed(folder.path):
        folder.wait = f"It {managed.value}."
        return
    folder.parts = list(islice(trees.files_below(folder.path), _MOST_FILES_A_FOLDER))
    if Listing(folder.path).unfinished:
        folder.wait = UNFINISHED
    elif not folder.parts:
        folder.wait = "It is empty."


@dataclass
class JudgedItem:
    candidate: InboxItem
    known: OwnDocument | None
    """None for a folder, and for a file outside the index."""


class UnindexedFile(NamedTuple):
    counts: csr_array
    state: str
    reason: str | None


def read_unindexed(space: Workspace, found: Sequence[InboxItem], report: Report) -> dict[str, UnindexedFile]:
    """Read the files outside the indexed folders, in workers and under the usual limits.

    Of a large container, only the start is read. Reading can take minutes, so no transaction may be open meanwhile.
    """
    settings, read = space.settings.load(), {}
    paths = [part for one in found if not one.wait for part in one.parts if not settings.root_of(part)]
    jobs = []
    for path in paths:
        # A file may vanish at any moment.
        with suppress(OSError):
            if os.path.isfile(path):
                jobs.append(Job(path, stamp_of(os.lstat(path)), "counted"))
    with closing(Pool(space.home, Limits())) as pool:
        for batch in pool.read_each(jobs, lambda left: report(Progress("reading", len(paths) - left, len(paths)))):
            if batch.documents:
                with space.reading() as index:
                    counted = vectors.from_counts(batch.counts, index.vocabulary.known_terms(batch.counts))
                own = next((row for row, entry in enumerate(batch.documents) if not entry.row.member), 0)
                reading = batch.files[-1]
                formats = [format_code(format_of(os.path.basename(reading.path)))] * len(batch.documents)
                read[reading.path] = UnindexedFile(as_counts(counted, formats)[[own]], reading.state, reading.reason)
    return read


def cases_of(
    index: Index, found: Sequence[InboxItem], unindexed: Mapping[str, UnindexedFile]
) -> tuple[list[JudgedItem], csr_array]:
    """The items that can be classified, and a row of term counts for each. The others get their `wait` reason."""
    parts = [part for one in found if not one.wait for part in one.parts]
    known = {part: record for part in parts if (record := index.catalog.own_document(part))}
    pieces = [counts_of(index, np.array([record.document for record in known.values()], np.intp))]
    rows = {part: row for row, part in enumerate(known)}
    states = {part: (State.NEEDS_OCR if one.awaits_ocr else one.state, one.reason) for part, one in known.items()}
    for path, (row, state, reason) in unindexed.items():
        if path not in known:
            pieces.append(row)
            rows[path], states[path] = len(rows), (state, reason)
    counts, cases, judged = vstack(pieces, format="csr"), [], []
    for one in found:
        if not one.wait and not one.is_folder:
            _apply_state(one, *states.get(one.path, (State.UNKNOWN, None)))
        if not one.wait:
            cases.append(JudgedItem(one, known.get(one.path)))
            judged.append([rows[part] for part in one.parts if part in rows])
    return cases, _summed(counts, judged)


def _apply_state(candidate: InboxItem, state: str, reason: str | None) -> None:
    if state == State.NEEDS_OCR:
        candidate.wait = "It is a scan that awaits OCR."
    elif state == State.UNKNOWN:
        candidate.wait = "It has not been read yet."
    elif state in (State.FAILED, State.LOCKED):
        candidate.doubt = f"Only its name speaks for it. {worded(reason) or 'It could not be read.'}"


def _summed(counts: csr_array, groups: list[list[int]]) -> csr_array:
    """A row for each group of rows, so that a folder is classified by the words of its files."""
    picked = counts[np.array([row for group in groups for row in group], np.intp)]
    ends = picked.indptr[np.cumsum([0, *map(len, groups)])]
    summed = csr_array((picked.data, picked.indices, ends), shape=(len(groups), counts.shape[1]))
    summed.sum_duplicates()
    return summed
