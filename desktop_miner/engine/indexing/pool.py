"""Worker processes. A crash, a hang or a runaway allocation costs only the file that caused it."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from desktop_miner.engine.home import Home
from desktop_miner.engine.indexing import worker
from desktop_miner.engine.indexing.analysis import Analyser
from desktop_miner.engine.indexing.worker import Job, Limits
from desktop_miner.engine.store.records import FileResult, ReadBatch, stamp_of
from desktop_miner.engine.store.text_segment import IdClaims
from desktop_miner.errors import MinerError
from desktop_miner.model import State
from desktop_miner.reasons import because, worded
from desktop_miner.system import log, memory, processes
from desktop_miner.system.children import NO_STEP, Child, ChildDiedError
from desktop_miner.system.files import remove_tree

T = TypeVar("T")

_MEMORY_FOR_OCR = 1536 << 20
"""One worker runs OCR for each time that the computer has this much."""
_SHARED_TASK_SECONDS = 4.0
"""Seconds, and two more per megabyte, for which one file may hold back the others of its task."""


@dataclass
class Task:
    jobs: list[Job]
    spool: Path
    claims: IdClaims | None
    future: futures.Future[None] = field(init=False)
    suspect: Job | None = None
    """The file being read when the task failed."""

    @property
    def is_ocr(self) -> bool:
        return bool(self.jobs[0].ocr_languages)

    def remove_spool(self) -> None:
        self.spool.unlink(missing_ok=True)
        worker.parts_file(self.spool).unlink(missing_ok=True)


class Pool:
    """A worker starts whenever a task finds none idle. A thread for each feeds it, also while the caller is busy."""

    def __init__(self, home: Home, limits: Limits) -> None:
        # Two at least, so that one slow file never holds up a file that was just saved.
        self.size = max(2, processes.core_count())
        self.tasks: list[Task] = []
        self._home, self._limits = home, limits
        self._running: tuple[futures.ThreadPoolExecutor, Path] | None = None
        self._spare = futures.ThreadPoolExecutor(1)
        """For reading while OCR has all other workers."""
        self._workers: list[Child] = []
        self._idle: list[Child] = []
        self._numbers = count()
        self._shared_seconds = _SHARED_TASK_SECONDS

    @cached_property
    def ocr_size(self) -> int:
        """How many workers may run OCR at once."""
        return max(1, min(processes.core_count(), memory.installed() // _MEMORY_FOR_OCR))

    def warm_up(self) -> None:
        """Start all workers now, for a caller who knows that much work will come."""
        self._open()
        for child in self._workers[1:]:
            child.launch()

    @property
    def claims(self) -> IdClaims:
        return IdClaims(self._home.path, self._open()[1] / "ids")

    def submit(self, jobs: list[Job], first_id: int | None = None) -> None:
        """With `first_id`, the worker gives its documents ids from there on, and builds their inverted index."""
        if first_id:
            self.claims.claim(0, first_id)
        threads, scratch = self._open()
        if sum(task.is_ocr for task in self.tasks) >= self.size:
            threads = self._spare
        task = Task(jobs, scratch / f"{next(self._numbers)}.spool", self.claims if first_id else None)
        task.future = threads.submit(self._run, task)
        self.tasks.append(task)

    def start_aside(self, function: Callable[..., T], *arguments: object) -> futures.Future[T]:
        """Have a worker do something other than reading, while no file waits. `close` ends it too."""

        def run() -> T:
            with self._idle_worker() as child:
                return child.run(
                    partial(worker.call, function, arguments), lambda _: Limits.seconds, self._limits.memory
                )

        return self._open()[0].submit(run)

    def read_each(self, jobs: list[Job], waiting: Callable[[int], None] = lambda left: None) -> Iterator[ReadBatch]:
        """The first batch of each file, as it comes. A file whose reader fails gives its name and the reason."""
        left = jobs[::-1]
        while left or self.tasks:
            while left and len(self.tasks) < 4 * self.size:
                self.submit([left.pop()])
            waiting(len(left) + len(self.tasks))
            for task in self.finished(0.2):
                try:
                    batch = next(iter(self.batches(task)))
                except MinerError:
                    raise
                except Exception as error:
                    batch = self.failure(task, error)
                task.remove_spool()
                yield batch

    def finished(self, timeout: float) -> list[Task]:
        done, _ = futures.wait([task.future for task in self.tasks], timeout, futures.FIRST_COMPLETED)
        finished = [task for task in self.tasks if task.future in done]
        self.tasks = [task for task in self.tasks if task.future not in done]
        return finished

    def batches(self, task: Task) -> Iterable[ReadBatch]:
        """What a finished task read. Raises what ended it, if it failed."""
        try:
            task.future.result()
        except ImportError as error:
            raise MinerError(f"Desktop Miner is not installed whole: {error}") from error
        return worker.spooled(task.spool)

    def failure(self, task: Task, error: Exception) -> ReadBatch:
        """What to store for the one file of a task that failed."""
        transient = False
        if isinstance(error, TimeoutError):
            reason = because("time-limit", seconds=self._time_limit(task.jobs[0]))
        elif isinstance(error, MemoryError):
            reason = because("memory-limit", megabytes=self._limits.memory >> 20)
        elif isinstance(error, ChildDiedError):
            transient = error.was_killed
            reason = because("reader-stopped" if transient else "reader-crashed")
        else:
            transient = isinstance(error, OSError)
            log.write(self._home.path, "A file could not be indexed.", error)
            reason = because("program-fault", error=type(error).__name__)
        analyser, job = Analyser(), task.jobs[0]
        worker.name_only(analyser, FileResult(job.path, job.stamp, transient=transient), State.FAILED, reason)
        return analyser.take()

    def close(self) -> list[Job]:
        """End the workers at once. Returns their unfinished jobs."""
        left = [job for task in self.tasks for job in task.jobs]
        if self._running is not None:
            (threads, scratch), self._running = self._running, None
            for executor in (threads, self._spare):
                executor.shutdown(wait=False, cancel_futures=True)
            for child in self._workers:
                child.close()
            for executor in (threads, self._spare):
                executor.shutdown()
            remove_tree(scratch)
        self.tasks, self._workers, self._idle, self._shared_seconds = [], [], [], _SHARED_TASK_SECONDS
        return left

    def _open(self) -> tuple[futures.ThreadPoolExecutor, Path]:
        if self._running is None:
            try:
                scratch = self._home.scratch_folder()
            except OSError as error:
                raise self._home.cannot_write(error) from error
            prepare = partial(worker.prepare, self._limits)
            self._workers = [Child(prepare, disposable=True) for _ in range(1 + self.size)]
            self._spare = futures.ThreadPoolExecutor(1)
            self._idle = self._workers.copy()
            self._running = futures.ThreadPoolExecutor(self.size), scratch
        return self._running

    @contextmanager
    def _idle_worker(self) -> Iterator[Child]:
        """The one that was used last, so that no process starts while another is idle."""
        child = self._idle.pop()
        try:
            yield child
        finally:
            self._idle.append(child)

    def _run(self, task: Task) -> None:
        job = partial(worker.read_files, task.jobs, self._home.path, task.spool, task.claims)
        with self._idle_worker() as child:
            try:
                child.run(job, partial(self._step_limit, task.jobs), self._limits.memory)
            except Exception as error:
                task.suspect = None if child.step == NO_STEP else task.jobs[child.step]
                if isinstance(error, TimeoutError) and len(task.jobs) > 1:
                    # Where many files are slow, setting each aside would read them all twice.
                    self._shared_seconds *= 1.5
                raise

    def _time_limit(self, job: Job) -> float:
        seconds = self._limits.seconds + self._limits.seconds_per_megabyte * job.stamp.size / 1e6
        return seconds + 5 * worker.OCR_TURN if job.ocr_languages else seconds

    def _step_limit(self, jobs: list[Job], step: int) -> float:
        if step == NO_STEP:
            # Starting up, or writing out what was read: no file's own time.
            return max(Limits.seconds, self._time_limit(jobs[0]))
        limit = self._time_limit(jobs[step])
        return limit if len(jobs) == 1 else min(limit, self._shared_seconds + 2 * jobs[step].stamp.size / 1e6)


def read_unindexed(home: Home, path: str, needs_text: bool = True) -> ReadBatch:
    """Read a file without storing it, in a worker and under the usual limits. Of a large one, only the start."""
    if not os.path.isfile(path):
        raise MinerError(f"{path} is a folder, not a file." if os.path.isdir(path) else f"There is no file {path}.")
    with closing(Pool(home, Limits())) as pool:
        (batch,) = pool.read_each([Job(path, stamp_of(os.stat(path)), "counted")])
    if not any(one.text_words.strip() or not needs_text for one in batch.documents):
        reason = batch.files[0].reason if batch.files else None
        raise MinerError(f"{path} has no text. {worded(reason) or ''}".strip())
    return batch
