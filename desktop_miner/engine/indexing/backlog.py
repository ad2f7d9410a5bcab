"""The files that wait to be read, in the order that makes search useful soonest."""

import heapq
import os
import time
from collections import deque
from collections.abc import Iterable
from itertools import count
from typing import Literal

from desktop_miner.engine import readers
from desktop_miner.engine.indexing.worker import Job
from desktop_miner.engine.store.records import Stamp
from desktop_miner.model import Progress

# Work is measured in bytes; opening a file costs about as much as this many of them.
_FILE = 1000
_SMALLEST_CHUNK = 150_000
_LARGEST_CHUNK = 6_000_000
_LAST_CHUNKS = 40
_MANY_FILES = 200
_SMALL = 1 << 20
_HUGE = 32 << 20


def _work(job: Job) -> int:
    size = job.stamp.size
    return _FILE + (size if size < _FILE * 16 or readers.wants_content(os.path.basename(job.path)) else 0)


def _order(job: Job) -> tuple[int, int]:
    """Small files, newest first. Then larger ones, largest first, so that all cores finish together."""
    size, mtime, _ = job.stamp
    return (0, -mtime // 60_000_000) if size < _SMALL else (1, -size) if size < _HUGE else (2, size)


class Backlog:
    def __init__(self) -> None:
        self._waiting: deque[Job] = deque()
        self._alone: deque[Job] = deque()
        self._ocr: list[tuple[tuple[int, int], int, Job]] = []
        self._arrivals = count()
        self._started: float | None = None
        self._start_counting()

    def __bool__(self) -> bool:
        return bool(self._waiting or self._alone or self._ocr)

    @property
    def has_reading(self) -> bool:
        return bool(self._waiting or self._alone)

    def add(self, jobs: list[Job], first: bool = False) -> None:
        # Skip what is queued already: a second scan reports those files as new again.
        jobs = [job for job in jobs if job.ocr_languages or self._stamps.get(job.path) != job.stamp]
        self._stamps.update((job.path, job.stamp) for job in jobs if not job.ocr_languages)
        self._total += len(jobs)
        self._total_work += sum(map(_work, jobs))
        self.put_back(sorted(jobs, key=_order), first)

    def put_back(self, jobs: list[Job], first: bool = False) -> None:
        to_read = [job for job in jobs if not job.ocr_languages]
        self._waiting.extendleft(reversed(to_read)) if first else self._waiting.extend(to_read)
        for job in jobs:
            if job.ocr_languages:
                heapq.heappush(self._ocr, (job.ocr_rank, next(self._arrivals), job))

    def retry_singly(self, jobs: list[Job]) -> None:
        """After the other files, since these may hang and occupy every worker."""
        self._alone.extend(jobs)

    def next_chunk(self, workers: int, ocr: bool) -> list[Job]:
        """Small at first, for early results, and at the end, for balance. In between large, which is cheaper."""
        if self._alone and not self._waiting:
            return [self._alone.popleft()]
        if not self._waiting:
            return [heapq.heappop(self._ocr)[-1]] if ocr and self._ocr else []
        left = self._total_work - self._handed_out
        # Each transaction rewrites much of the vocabulary, so the last chunks of a long run must not be tiny.
        # The more files there are, the better their sizes predict the work, and the larger these chunks can be.
        least = max(self._total_work // _LAST_CHUNKS, self._total * _FILE // (3 * workers))
        last = max(left // (workers + 1), min(least, _LARGEST_CHUNK // 2))
        room = max(_SMALLEST_CHUNK, min(_LARGEST_CHUNK, 2 * self._handed_out, last))
        chunk: list[Job] = []
        while self._waiting and ((work := _work(self._waiting[0])) <= room or not chunk):
            chunk.append(self._waiting.popleft())
            room -= work
            self._handed_out += work
        if len(chunk) > _MANY_FILES:
            # The disk, its cache and the catalog all find neighbours faster.
            chunk.sort(key=lambda job: job.path.rpartition(os.sep)[0])
        return chunk

    def note_done(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self._stamps.pop(job.path, None)
            self._done += 1
            self._done_work += _work(job)
            self._last_done = time.monotonic()
        if self._done >= self._total and not self:
            self._start_counting()

    def drop_ocr(self) -> None:
        dropped, self._ocr = [job for *_, job in self._ocr], []
        self.note_done(dropped)

    def progress(self, phase: Literal["reading", "ocr"]) -> Progress:
        """The time left counts down between files. It is unknown once a long one has outlasted it."""
        now = time.monotonic()
        if self._started is None:
            self._started = now
        spent = self._last_done - self._started
        left = spent * (self._total_work / max(self._done_work, 1) - 1) - (now - self._last_done)
        return Progress(phase, self._done, self._total, left if self._done_work and spent > 2 and left > 0 else None)

    def _start_counting(self) -> None:
        self._done = self._total = self._done_work = self._total_work = self._handed_out = 0
        self._stamps: dict[str, Stamp] = {}
        self._started, self._last_done = None, 0.0
