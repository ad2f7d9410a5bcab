"""The counts of the files that are to be judged, from the index or read for the occasion."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from desktop_miner.engine.indexing.pool import Pool
from desktop_miner.engine.indexing.worker import Job, Limits
from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.settings import Settings
from desktop_miner.engine.store import filed, vectors
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Batch, stamp_of
from desktop_miner.engine.store.segment import format_code
from desktop_miner.features.filing.candidates import Candidate
from desktop_miner.features.filing.examples import as_counts, counts_of
from desktop_miner.model import Progress, State
from desktop_miner.reasons import worded


@dataclass
class Case:
    candidate: Candidate
    known: filed.Known | None
    """None for a folder, and for a file outside the index."""


def cases_of(
    index: Index, settings: Settings, found: Sequence[Candidate], report: Callable[[Progress], None]
) -> tuple[list[Case], csr_array]:
    """Those that can be judged, and a row of counts for each. The others are given the reason why they wait."""
    parts = [part for one in found if not one.wait for part in one.parts]
    known = {part: record for part in parts if (record := filed.known(index.database, part))}
    pieces = [counts_of(index, np.array([record.document for record in known.values()], np.intp))]
    rows = {part: row for row, part in enumerate(known)}
    states = {part: (State.NEEDS_OCR if one.awaits_ocr else one.state, one.reason) for part, one in known.items()}
    for path, batch in _read(
        index, [part for part in parts if part not in known and not settings.root_of(part)], report
    ):
        counted = vectors.from_counts(batch.counts, index.vocabulary.known_terms(batch.counts))
        own = next((row for row, entry in enumerate(batch.entries) if not entry.row[0]), 0)
        pieces.append(as_counts(counted, [format_code(format_of(os.path.basename(path)))] * len(batch.entries))[[own]])
        rows[path], states[path] = len(rows), (batch.readings[-1].state, batch.readings[-1].reason)
    counts, cases, judged = vstack(pieces, format="csr"), [], []
    for one in found:
        if not one.wait and not one.is_folder:
            _heed_state(one, *states.get(one.path, (State.UNKNOWN, None)))
        if not one.wait:
            cases.append(Case(one, known.get(one.path)))
            judged.append([rows[part] for part in one.parts if part in rows])
    return cases, _summed(counts, judged)


def _heed_state(candidate: Candidate, state: str, reason: str | None) -> None:
    if state == State.NEEDS_OCR:
        candidate.wait = "It is a scan that awaits OCR."
    elif state == State.UNKNOWN:
        candidate.wait = "It has not been read yet."
    elif state in (State.FAILED, State.LOCKED):
        candidate.doubt = f"Only its name speaks for it. {worded(reason) or 'It could not be read.'}"


def _read(index: Index, paths: list[str], report: Callable[[Progress], None]) -> Iterator[tuple[str, Batch]]:
    """In workers, under the limits of any other file. Of a large container, only the start."""
    jobs = []
    for path in paths:
        # A file may vanish at any moment.
        with suppress(OSError):
            if os.path.isfile(path):
                jobs.append(Job(path, stamp_of(os.lstat(path)), "counted"))
    with closing(Pool(index.home, Limits())) as pool:
        for batch in pool.read_each(jobs, lambda left: report(Progress("reading", len(paths) - left, len(paths)))):
            if batch.entries:
                yield batch.readings[-1].path, batch


def _summed(counts: csr_array, groups: list[list[int]]) -> csr_array:
    """A row for each group of rows, so that a folder speaks with the words of its files."""
    picked = counts[np.array([row for group in groups for row in group], np.intp)]
    ends = picked.indptr[np.cumsum([0, *map(len, groups)])]
    summed = csr_array((picked.data, picked.indices, ends), shape=(len(groups), counts.shape[1]))
    summed.sum_duplicates()
    return summed
