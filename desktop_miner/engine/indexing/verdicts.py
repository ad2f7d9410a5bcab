"""Whether what a worker read should still be stored. Disk, settings and index may all have moved on meanwhile."""

import os

from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.worker import Job
from desktop_miner.engine.store.catalog import FileRecord
from desktop_miner.engine.store.records import Reading, stamp_of
from desktop_miner.engine.store.writer import Writer
from desktop_miner.system.trees import long_form


class Verdicts:
    """For one task, inside the transaction that stores it."""

    def __init__(self, writer: Writer, rules: Rules, jobs: list[Job], rereads: int) -> None:
        self.counted: list[str] = []
        """The name of the count that each finished file goes to."""
        self.follow_ups: list[Job] = []
        self.passing_failure = False
        self._writer, self._rules, self._rereads = writer, rules, rereads
        self._jobs = {job.path: job for job in jobs}
        self._folders: dict[str, bool] = {}
        self._opened = False

    def wanted(self, reading: Reading, known: FileRecord | None) -> bool:
        job = self._jobs[reading.path]
        if reading.opens:
            self._opened = self._may_open(job, reading, known)
        if not self._opened:
            return False
        self.passing_failure |= reading.passing
        if reading.passing and known:
            self._writer.keep_text(known, reading.reason)
            self._count(job, reading)
            return False
        if reading.closes:
            self._count(job, reading)
        if reading.unfinished:
            self.follow_ups.append(
                job._replace(
                    stamp=reading.stamp, why="counted", start=reading.resume, seal=reading.seal, attempt=self._rereads
                )
            )
        return True

    def _may_open(self, job: Job, reading: Reading, known: FileRecord | None) -> bool:
        if not self._belongs(job.path):
            return False
        try:
            changed = not job.placeholder and stamp_of(os.lstat(long_form(job.path))) != reading.stamp
        except (FileNotFoundError, NotADirectoryError):
            # Deleted, moved or unplugged. That is for the next scan to say.
            return False
        except OSError:
            changed = False
        if reading.postponed or (changed and job.attempt < self._rereads):
            self.follow_ups.append(job._replace(attempt=job.attempt + changed))
            return False
        # From here on, a file that keeps changing is stored as it was read; its old stamp has the next scan read it.
        if reading.start and (known is None or known.resume < reading.start):
            self.follow_ups.append(job._replace(start=0, seal=None))
            return False
        if known and known.stamp == reading.stamp and not known.retry and not job.ocr_languages:
            self._count(job, reading)
            return False
        return True

    def _belongs(self, path: str) -> bool:
        folder = os.path.dirname(path)
        if folder not in self._folders:
            self._folders[folder] = not self._rules.why_excluded(folder, is_folder=True)
        return self._folders[folder] and not (self._rules.settings.exclusions and self._rules.why_excluded(path))

    def _count(self, job: Job, reading: Reading) -> None:
        if job.why != "counted":
            self.counted.append({"again": "unchanged" if reading.passing else "updated"}.get(job.why, job.why))
