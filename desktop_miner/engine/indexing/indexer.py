"""Bringing the index up to date: scan, then read in steps, so that the caller can do other things in between."""

import os
import time
from collections.abc import Callable, Collection, Iterable

from desktop_miner.engine import readers
from desktop_miner.engine.indexing.backlog import Backlog
from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.finishing import Finisher
from desktop_miner.engine.indexing.following import Follower
from desktop_miner.engine.indexing.left_out import LeftOut
from desktop_miner.engine.indexing.ocr_queue import ocr_jobs
from desktop_miner.engine.indexing.pool import Pool, Task
from desktop_miner.engine.indexing.reconcile import reconcile
from desktop_miner.engine.indexing.recorder import Recorder
from desktop_miner.engine.indexing.scan import Scanner, Survey, why_absent
from desktop_miner.engine.indexing.throttle import Throttle
from desktop_miner.engine.indexing.worker import Job, Limits
from desktop_miner.engine.settings import SettingsFile
from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.catalog import FileRecord
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import FileResult, ReadBatch, stamp_of
from desktop_miner.engine.store.user import UserData
from desktop_miner.engine.store.writer import Writer
from desktop_miner.errors import MinerError
from desktop_miner.model import Changes, Progress
from desktop_miner.system.files import is_inside, is_within
from desktop_miner.system.trees import long_form

_MANY_FILES, _MUCH_TEXT = 200, 500_000
_WORTH_WORKERS = 100
_MOST_FREE_IDS = 500


class Indexer:
    """`report` is called often, and may raise to stop the work."""

    def __init__(
        self, index: Index, settings: SettingsFile, report: Callable[[Progress], None], limits: Limits | None = None
    ) -> None:
        self.changes = Changes()
        self.recorder = Recorder(index, settings)
        self.rereads = 2
        """How often a file that changed while it was read is read again. A watcher will hear of the change anyway."""
        self.throttle: Throttle | None = None
        """A watcher sets one, and scans the paths that it releases."""
        self.had_transient_failure = False
        self._index, self._report = index, report
        self._pool = Pool(index.home, limits or Limits())
        self._user = UserData(index.home)
        self._user.database.stopping = lambda: index.database.stopping()
        self._follower = Follower(self._user.identities, index)
        self._left_out = LeftOut(self._user.identities, index, settings)
        self._backlog = Backlog()
        self._sent_to_ocr: set[Job] = set()

    @property
    def rules(self) -> Rules:
        return self.recorder.rules

    @property
    def busy(self) -> bool:
        return bool(self._backlog or self._pool.tasks)

    @property
    def reading(self) -> bool:
        """Whether it is busy with anything but OCR."""
        return self._backlog.has_reading or any(not task.is_ocr for task in self._pool.tasks)

    def scan(self, paths: Iterable[str] | None = None, emptied: Collection[str] = ()) -> None:
        """Apply moves and removals at and below `paths`, or everywhere, and queue what must be read."""
        if paths is None:
            self.recorder.lock_again()
            self._prepare_full_scan()
        tops = self._tops(set(self.rules.roots if paths is None else paths))
        survey = self._survey(tops, emptied)

        def on_progress() -> None:
            self._report(Progress("scanning", survey.seen))

        plan = reconcile(survey, on_progress)
        self._follower.scanned(survey, plan, on_progress)
        self.recorder.apply(plan)
        plan.changes.removed += self.recorder.note_obstacles(tops, survey)
        if paths is None:
            plan.changes.removed += self.recorder.drop_unwanted(exclusions_too=False)
        for name, count in vars(plan.changes).items():
            vars(self.changes)[name] += count
        now = time.monotonic()
        jobs = [job for job in plan.jobs if not (self.throttle and self.throttle.holds_back(job.path, now))]
        self._queue(jobs, first=paths is not None)

    def queue_ocr(self, languages: Callable[[], list[str]], all_pictures: bool = False) -> None:
        """`languages` is asked only if there is work. A file is tried once, unless it changes."""
        jobs = [job for job in ocr_jobs(self._index, self.rules.settings, all_pictures) if job not in self._sent_to_ocr]
        if jobs and (chosen := tuple(languages())):
            self._sent_to_ocr.update(jobs)
            self._queue([job._replace(ocr_languages=chosen) for job in jobs])

    def step(self, timeout: float) -> None:
        """Keep the workers fed, and store what they have read. Waits at most `timeout` for them."""
        self._feed()
        self._report(self._backlog.progress("reading" if self.reading else "ocr"))
        finished = self._pool.finished(timeout)
        try:
            self._feed()
            while finished:
                self._store_task(finished[0])
                finished.pop(0).remove_spool()
        finally:
            self._pool.tasks += finished
        if self.reading:
            self._index.snapshots.save_in_background()

    def finisher(self, recurring_too: bool) -> Finisher:
        """Call it once all files are read. It uses the workers only after many files."""
        if is_worth_workers := self.changes.added + self.changes.updated >= _WORTH_WORKERS:
            self._index.database.flush_in_background()
        return Finisher(self._index, self._pool if is_worth_workers else None, recurring_too, self._report)

    def rest(self, drop_ocr: bool = False) -> None:
        """End the workers. Their unfinished jobs wait for the next step."""
        self._backlog.put_back(self._pool.close(), first=True)
        self._user.close()
        if drop_ocr:
            self._backlog.drop_ocr()
            self._sent_to_ocr.clear()

    def _survey(self, tops: set[str], emptied: Collection[str]) -> Survey:
        """A left-out folder that has moved looks like new files. Then it is left out, and the survey is made again."""
        while True:
            scanner = Scanner(self._index, self.rules, lambda seen: self._report(Progress("scanning", seen)), emptied)
            survey = scanner.survey(sorted(tops))
            arrivals = [path for path, _ in survey.new] + [path for path, _, _ in survey.placeholders]
            arrivals += [file.path for file, _ in survey.differing]
            if not self._left_out.follow(map(os.path.dirname, arrivals)):
                self._left_out.refresh(tops)
                return survey
            self.changes.removed += self.recorder.drop_unwanted()

    def _prepare_full_scan(self) -> None:
        catalog = self._index.catalog
        with self._index.reading():
            improved = [reader for reader in catalog.readers() if reader and not readers.is_current(reader)]
            unread = [root for root in self.rules.roots if not catalog.has_files(root)]
        for reader in improved:
            with self._index.writing() as writer:
                writer.retry_reader(reader)
        # There will be work, so the workers can load while the scan runs.
        if any(not why_absent(root) for root in unread):
            self._pool.warm_up()

    def _tops(self, paths: set[str]) -> set[str]:
        """The outermost of `paths`, and the added folders inside them, which are scanned by their own rules."""
        with self._index.reading():
            obstacles = [found.path for found in self._index.catalog.obstacles()]
        # An event under an offline folder: its drive may be back, so scan all of it.
        paths |= {top for top in obstacles if any(is_inside(path, top) for path in paths)}
        tops = {path for path in paths if os.path.dirname(path) == path or not is_within(os.path.dirname(path), paths)}
        return tops | {root for root in self.rules.roots if is_within(root, tops)}

    def _queue(self, jobs: list[Job], first: bool = False) -> None:
        """Inboxes go to the front, since their files wait to be filed."""
        inboxes = tuple(os.path.join(inbox.path, "") for inbox in self.rules.settings.inboxes)
        self._backlog.add([job for job in jobs if not job.path.startswith(inboxes)], first)
        self._backlog.add([job for job in jobs if job.path.startswith(inboxes)], first=True)

    def _feed(self) -> None:
        pool = self._pool
        while len(pool.tasks) < 2 * pool.size:
            in_ocr = sum(task.is_ocr for task in pool.tasks)
            room_for_ocr = not in_ocr or in_ocr < pool.ocr_size
            if not (chunk := self._backlog.next_chunk(pool.size, room_for_ocr)):
                return
            try:
                pool.submit(chunk, self._first_id(chunk))
            except BaseException:
                self._backlog.put_back(chunk, first=True)
                raise

    def _first_id(self, jobs: list[Job]) -> int | None:
        """None if these files should take the ids of dropped documents, which only the writer can hand out."""
        if any(job.why in ("updated", "again") or job.ocr_languages for job in jobs):
            return None
        with self._index.reading():
            free = vectors.free_ids(self._index.database, _MOST_FREE_IDS)
            return None if len(free) == _MOST_FREE_IDS else vectors.next_id(self._index.database)

    def _store_task(self, task: Task) -> None:
        try:
            self._store(task.jobs, self._pool.batches(task))
        except MinerError:
            raise
        except Exception as error:
            # Whether it failed while being read or stored, one odd file must not hold up all the others.
            if len(task.jobs) > 1:
                self._backlog.retry_singly([task.suspect] if task.suspect else task.jobs)
                self._backlog.put_back([job for job in task.jobs if task.suspect not in (None, job)], first=True)
            else:
                self._store(task.jobs, [self._pool.failure(task, error)])

    def _store(self, jobs: list[Job], batches: Iterable[ReadBatch]) -> None:
        files: list[FileResult] = []
        with self.recorder.writing() as writer:
            checked = _ResultFilter(writer, self.rules, jobs, self.rereads)
            for batch in batches:
                writer.store(batch, checked.wanted, self._pool.claims)
                files += batch.files
            is_large = len(jobs) > _MANY_FILES or sum(result.text_size for result in files) > _MUCH_TEXT
            self._index.database.expect_much(is_large and self.reading)
        if any(result.passwords for result in files):
            # A password may have been removed while the file was being read.
            self.recorder.lock_again()
        self._follower.stored(files)
        if self.throttle and not jobs[0].ocr_languages:
            for result in files:
                # Of a mailbox, only the new mail is read.
                if result.is_last and not result.prefix_hash:
                    self.throttle.note_read(result.path, result.text_size, time.monotonic())
        if is_large and self.reading:
            self._index.database.flush_in_background()
        self.had_transient_failure |= checked.transient_failure
        for name in checked.counted:
            vars(self.changes)[name] += 1
        self._backlog.put_back(checked.follow_ups)
        again = {job.path for job in checked.follow_ups}
        self._backlog.note_done(job for job in jobs if job.path not in again)


class _ResultFilter:
    """Decides which results of one task are still to be stored: disk, settings and index may have changed meanwhile."""

    def __init__(self, writer: Writer, rules: Rules, jobs: list[Job], rereads: int) -> None:
        self.counted: list[str] = []
        """For each finished file, the field of `Changes` that counts it."""
        self.follow_ups: list[Job] = []
        self.transient_failure = False
        self._writer, self._rules, self._rereads = writer, rules, rereads
        self._jobs = {job.path: job for job in jobs}
        self._folders: dict[str, bool] = {}
        self._storing = False

    def wanted(self, result: FileResult, known: FileRecord | None) -> bool:
        job = self._jobs[result.path]
        if result.is_first:
            self._storing = self._may_store(job, result, known)
        if not self._storing:
            return False
        self.transient_failure |= result.transient
        if result.transient and known:
            self._writer.keep_text(known, result.reason)
            self._count(job, result)
            return False
        if result.is_last:
            self._count(job, result)
        if result.unfinished:
            self.follow_ups.append(
                job._replace(
                    stamp=result.stamp,
                    why="counted",
                    start=result.resume,
                    prefix_hash=result.prefix_hash,
                    attempt=self._rereads,
                )
            )
        return True

    def _may_store(self, job: Job, result: FileResult, known: FileRecord | None) -> bool:
        if not self._belongs(job.path):
            return False
        try:
            changed = not job.placeholder and stamp_of(os.lstat(long_form(job.path))) != result.stamp
        except (FileNotFoundError, NotADirectoryError):
            # Deleted, moved or unplugged. The next scan decides which.
            return False
        except OSError:
            changed = False
        if result.postponed or (changed and job.attempt < self._rereads):
            self.follow_ups.append(job._replace(attempt=job.attempt + changed))
            return False
        # A file that keeps changing is now stored as it was read. Its outdated stamp makes the next scan read it.
        if result.start and (known is None or known.resume < result.start):
            self.follow_ups.append(job._replace(start=0, prefix_hash=None))
            return False
        if known and known.stamp == result.stamp and not known.retry and not job.ocr_languages:
            self._count(job, result)
            return False
        return True

    def _belongs(self, path: str) -> bool:
        folder = os.path.dirname(path)
        if folder not in self._folders:
            self._folders[folder] = not self._rules.why_excluded(folder, is_folder=True)
        return self._folders[folder] and not (self._rules.settings.exclusions and self._rules.why_excluded(path))

    def _count(self, job: Job, result: FileResult) -> None:
        if job.why != "counted":
            self.counted.append({"again": "unchanged" if result.transient else "updated"}.get(job.why, job.why))
