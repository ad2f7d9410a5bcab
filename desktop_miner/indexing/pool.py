"""Worker processes. A crash, a hang or a runaway allocation costs only the file that caused it."""

from collections.abc import Iterable
from concurrent import futures
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pebble

from desktop_miner.errors import MinerError
from desktop_miner.home import Home
from desktop_miner.indexing import worker
from desktop_miner.indexing.analysis import Analyser
from desktop_miner.indexing.worker import Job, Limits
from desktop_miner.model import State
from desktop_miner.store.records import Batch, Reading
from desktop_miner.system import log, processes
from desktop_miner.system.files import remove_tree


@dataclass
class Task:
    jobs: list[Job]
    spool: Path
    seconds: float
    future: futures.Future[None]

    @property
    def is_ocr(self) -> bool:
        return bool(self.jobs[0].ocr_languages)


class Pool:
    """The processes start with the first task."""

    def __init__(self, home: Home, limits: Limits) -> None:
        # Two at least, so that OCR or one slow file never holds up a file that was just saved.
        self.size = max(2, processes.core_count())
        self.tasks: list[Task] = []
        self._home, self._limits = home, limits
        self._running: tuple[pebble.ProcessPool, processes.Spawner, Path] | None = None
        self._numbers = count()

    def start(self, expected: int) -> tuple[pebble.ProcessPool, Path]:
        """`expected`: about how many tasks there will be, so that one saved file does not start all cores."""
        if self._running and expected > len(self._running[1].started) < self.size and not self.tasks:
            self.close()
        if self._running is None:
            try:
                scratch = self._home.scratch_folder()
            except OSError as error:
                raise self._home.cannot_write(error) from error
            spawner, size = processes.Spawner(), max(2, min(self.size, expected))
            pool = pebble.ProcessPool(size, initializer=worker.prepare, initargs=[self._limits], context=spawner)
            self._running = (pool, spawner, scratch)
            pool.schedule(worker.warm_up)
        return self._running[0], self._running[2]

    def submit(self, jobs: list[Job], expected: int) -> None:
        pool, scratch = self.start(expected)
        seconds = self._limits.seconds + self._limits.seconds_per_megabyte * sum(job.stamp[0] for job in jobs) / 1e6
        if jobs[0].ocr_languages:
            seconds += 5 * worker.OCR_TURN
        spool = scratch / f"{next(self._numbers)}.spool"
        future = pool.schedule(worker.read_files, [jobs, self._home.path, spool], timeout=seconds)
        self.tasks.append(Task(jobs, spool, seconds, future))

    def finished(self, timeout: float) -> list[Task]:
        done, _ = futures.wait([task.future for task in self.tasks], timeout, futures.FIRST_COMPLETED)
        finished = [task for task in self.tasks if task.future in done]
        self.tasks = [task for task in self.tasks if task.future not in done]
        return finished

    def batches(self, task: Task) -> Iterable[Batch]:
        """What a finished task read. Raises what ended it, if it failed."""
        try:
            task.future.result()
        except futures.BrokenExecutor as error:
            raise MinerError(f"The worker processes failed: {error}") from error
        except ImportError as error:
            raise MinerError(f"Desktop Miner is not installed whole: {error}") from error
        return worker.spooled(task.spool)

    def failure(self, task: Task, error: Exception) -> Batch:
        """What to store for the one file of a task that failed."""
        passing = False
        if isinstance(error, TimeoutError):
            reason = f"Reading it took longer than the limit of {task.seconds:.0f} seconds."
        elif isinstance(error, MemoryError):
            reason = f"Reading it took more than the limit of {self._limits.memory >> 20} MB of memory."
        elif isinstance(error, pebble.ProcessExpired):
            # Killed from outside, as at shutdown or when the machine is short of memory: no fault of the file.
            passing = error.exitcode in (-9, -15)
            reason = "The reader was stopped." if passing else "The reader crashed on it; the file may be damaged."
        else:
            passing = isinstance(error, OSError)
            log.write(self._home.path, "A file could not be indexed.", error)
            reason = f"It could not be indexed, by a fault of this program ({type(error).__name__})."
        analyser, job = Analyser(), task.jobs[0]
        worker.name_only(analyser, Reading(job.path, job.stamp, passing=passing), State.FAILED, reason)
        return analyser.take()

    def wind_down(self) -> None:
        """No more tasks will come. The pool's threads take a moment to end, which `close` would have to wait for."""
        if self._running is not None:
            self._running[0].stop()  # type: ignore[no-untyped-call]

    def close(self) -> list[Job]:
        """End the workers at once. Returns the jobs that they had in hand."""
        left = [job for task in self.tasks for job in task.jobs]
        self.wind_down()
        if self._running is not None:
            (pool, spawner, scratch), self._running = self._running, None
            for process in spawner.started:
                if process.pid and process.is_alive():
                    if left:
                        processes.kill_children(process.pid)
                    process.kill()
            pool.join()
            remove_tree(scratch)
        self.tasks = []
        return left
