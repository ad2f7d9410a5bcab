"""Bringing the index up to date: scan, then read in steps, so that the caller can do other things in between."""

import os
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict

from desktop_miner import readers
from desktop_miner.indexing.analysis import Analyser
from desktop_miner.indexing.backlog import Backlog
from desktop_miner.indexing.exclusions import Rules
from desktop_miner.indexing.pool import Pool, Task
from desktop_miner.indexing.reconcile import Plan, reconcile
from desktop_miner.indexing.scan import Scanner, Survey, why_absent
from desktop_miner.indexing.verdicts import Verdicts
from desktop_miner.indexing.worker import Job, Limits
from desktop_miner.model import Changes, FileStatus, Progress, State
from desktop_miner.settings import SettingsFile
from desktop_miner.store.catalog import FileRecord
from desktop_miner.store.index import Index
from desktop_miner.store.records import Ocr, Stamp, name_of
from desktop_miner.store.writer import Writer
from desktop_miner.system.files import is_inside
from desktop_miner.text.characters import unaccent
from desktop_miner.text.languages import ENGLISH, LANGUAGES, stems

_CHANGES_A_TRANSACTION = 2000
_MANY_FILES = 200


class Indexer:
    """`report` is called often, and may raise to stop the work."""

    def __init__(
        self, index: Index, settings: SettingsFile, report: Callable[[Progress], None], limits: Limits | None = None
    ) -> None:
        self.changes = Changes()
        self.rereads = 2
        """How often a file that changed while it was read is read again. A watcher will hear of the change anyway."""
        self.must_purge = False
        """Text was dropped that the user does not want on the disk."""
        self.had_passing_failure = False
        self._index, self._settings, self._report = index, settings, report
        self._pool = Pool(index.home, limits or Limits())
        self._backlog = Backlog()
        self._rules: Rules | None = None
        self._sent_to_ocr: set[Job] = set()

    @property
    def rules(self) -> Rules:
        """By the settings as they are now: another process may forget a folder while this one indexes it."""
        settings = self._settings.load()
        if self._rules is None or self._rules.settings != settings:
            self._rules = Rules(settings, str(self._index.home.path))
        return self._rules

    @property
    def busy(self) -> bool:
        return bool(self._backlog or self._pool.tasks)

    def scan(self, paths: Iterable[str] | None = None, emptied: Collection[str] = ()) -> None:
        """Apply moves and removals at and below `paths`, or everywhere, and queue what must be read."""
        rules = self.rules
        if paths is None:
            self._retry_improved_readers()
            with self._index.reading():
                unread = [root for root in rules.roots if not self._index.catalog.has_files(root)]
            if any(not why_absent(root) for root in unread):
                self._pool.start(self._pool.size)
        paths, everything = list(rules.roots if paths is None else paths), paths is None
        with self._index.reading():
            obstacles = [found.path for found in self._index.catalog.obstacles()]
        # Life inside a folder that was offline means that all of it may be back.
        tops = _outermost(paths + [top for top in obstacles if any(is_inside(path, top) for path in paths)])
        tops += [root for root in rules.roots if root not in tops and any(is_inside(root, top) for top in tops)]
        scanner = Scanner(self._index, rules, lambda seen: self._report(Progress("scanning", seen)), emptied)
        survey = scanner.survey(tops)
        plan = reconcile(survey, lambda: self._report(Progress("scanning", survey.seen)))
        self._apply(plan)
        self._note_obstacles(tops, survey)
        if everything:
            self.drop_unwanted(look_at_files=False)
        self._queue(plan.jobs, first=not everything)

    def drop_unwanted(self, look_at_files: bool = True) -> int:
        """Remove what the settings no longer cover, offline or not. Returns the number of files."""
        rules, catalog, files = self.rules, self._index.catalog, []
        # Without its settings file, the index may be all that is left of an offline drive's text.
        if not self._index.home.settings.exists():
            return 0
        with self._index.reading():
            obstacles, mounts = catalog.obstacles(), catalog.mounts()
            for folder, folder_id in catalog.folders().items():
                if rules.of(folder) is None or (look_at_files and rules.why_excluded(folder, True)):
                    files += [file.id for file in catalog.files_in(folder_id)]
                elif look_at_files and (own := rules.of(folder)):
                    paths = (
                        os.path.join(folder, name)
                        for name in own.suspects(list(map(os.fsdecode, catalog.stamps(folder_id))))
                    )
                    files += [file.id for path in paths if own.reason(path, False) and (file := catalog.file(path))]
        self._replace_obstacles(
            [found for found in obstacles if not rules.why_excluded(found.path, True)],
            {mount for mount in mounts if not rules.why_excluded(mount, True)},
        )
        self._forget(files)
        return len(files)

    def queue_ocr(self, languages: tuple[str, ...], all_pictures: bool = False) -> None:
        """Queue scans, and the other pictures too: all of them, or those of the folders that ask for it."""
        rules, catalog = self.rules, self._index.catalog
        chosen = all_pictures or any(root.ocr_pictures for root in rules.settings.folders)
        jobs: dict[str, Job] = {}
        with self._index.reading():
            offline = [found.path for found in catalog.obstacles()]
            for need in (Ocr.AWAITED, Ocr.OPTIONAL) if chosen else (Ocr.AWAITED,):
                for file, start in catalog.files_for_ocr(need):
                    root = rules.settings.root_of(file.path)
                    pictures = all_pictures or bool(root and root.ocr_pictures)
                    if (
                        (pictures or need == Ocr.AWAITED)
                        and not file.retry
                        and not any(is_inside(file.path, top) for top in offline)
                    ):
                        start = min(start, jobs[file.path].start) if file.path in jobs else start
                        jobs[file.path] = Job(
                            file.path, file.stamp, "counted", start, ocr_languages=languages, all_pictures=pictures
                        )
        fresh = [job for job in jobs.values() if job not in self._sent_to_ocr]
        self._sent_to_ocr.update(fresh)
        self._queue(fresh)

    def step(self, timeout: float, spare_a_core: bool = False) -> None:
        """Keep the workers fed, and store what they have read. Waits at most `timeout` for them."""
        pool, backlog = self._pool, self._backlog
        self._feed(spare_a_core)
        self._report(backlog.progress(only_ocr=all(task.jobs[0].ocr_languages for task in pool.tasks)))
        finished = pool.finished(timeout)
        try:
            self._feed(spare_a_core)
            while finished:
                self._store(finished[0])
                finished.pop(0).spool.unlink(missing_ok=True)
        finally:
            pool.tasks += finished
        self._index.snapshots.save(only_full=self.busy)

    def rest(self, drop_ocr: bool = False) -> None:
        """End the workers. What they had in hand waits for the next step."""
        self._backlog.put_back(self._pool.close(), first=True)
        if drop_ocr:
            self._backlog.drop_ocr()
            self._sent_to_ocr.clear()

    def writing(self) -> AbstractContextManager[Writer]:
        return self._index.writing(self._folder_words)

    def _queue(self, jobs: list[Job], first: bool = False) -> None:
        """Inboxes go to the front, since their files wait to be filed."""
        inboxes = tuple(os.path.join(inbox.path, "") for inbox in self.rules.settings.inboxes)
        self._backlog.add([job for job in jobs if not job.path.startswith(inboxes)], first)
        self._backlog.add([job for job in jobs if job.path.startswith(inboxes)], first=True)

    def _folder_words(self, folder: str) -> bytes:
        root = self.rules.settings.root_of(folder)
        names = os.path.relpath(folder, os.path.dirname(root.path) if root else folder).split(os.sep)
        words = b" ".join(name_of(name).spaced for name in names).decode().split()
        # With English stems, so that `tax` finds the files in Taxes even if no document has that form.
        return unaccent(" ".join([*words, *stems(words, ENGLISH)])).encode()

    def _retry_improved_readers(self) -> None:
        with self._index.reading():
            improved = [reader for reader in self._index.catalog.readers() if reader and not readers.is_current(reader)]
        for reader in improved:
            with self.writing() as writer:
                writer.retry_reader(reader)

    def _apply(self, plan: Plan) -> None:
        for name, count in asdict(plan.changes).items():
            setattr(self.changes, name, getattr(self.changes, name) + count)
        if plan.placeholders or plan.retries:
            with self.writing() as writer:
                writer.set_placeholders(plan.placeholders)
                writer.retry(plan.retries)
        for start in range(0, len(plan.removals), _CHANGES_A_TRANSACTION):
            with self.writing() as writer:
                files = plan.removals[start : start + _CHANGES_A_TRANSACTION]
                writer.remove([file.id for file in files if self._still_known(file)])
        self.must_purge |= any(self.rules.why_excluded(file.path) for file in plan.removals)
        for start in range(0, len(plan.moves), _CHANGES_A_TRANSACTION):
            with self.writing() as writer:
                self._move(writer, plan.moves[start : start + _CHANGES_A_TRANSACTION])

    def _still_known(self, file: FileRecord) -> bool:
        """Another process may have dealt with the file since it was scanned."""
        now = self._index.catalog.file(file.path)
        return now is not None and (now.id, now.stamp) == (file.id, file.stamp)

    def _move(self, writer: Writer, moves: list[tuple[FileRecord, str, Stamp]]) -> None:
        catalog = self._index.catalog
        moves = [
            move
            for move in moves
            if self._still_known(move[0]) and (move[0].path == move[1] or not catalog.file(move[1]))
        ]
        writer.move(moves)
        renamed = {
            file.id: os.path.basename(path)
            for file, path, _ in moves
            if os.path.basename(path) != os.path.basename(file.path)
        }
        if documents := writer.own_documents(list(renamed)):
            analyser, names = Analyser(), [name_of(renamed[row[1]]) for row in documents]
            fields = [
                analyser.add_labels(LANGUAGES[language], {}, name, title, (author, sender, recipients))
                for name, (_, _, language, title, author, sender, recipients) in zip(names, documents, strict=True)
            ]
            writer.rename([row[0] for row in documents], names, fields, analyser.take().counts)

    def _note_obstacles(self, tops: list[str], survey: Survey) -> None:
        catalog, chosen = self._index.catalog, set(tops)
        with self._index.reading():
            obstacles, mounts = catalog.obstacles(), catalog.mounts()
        scanned = [path for path in (*mounts, *(found.path for found in obstacles)) if _within(path, chosen)]
        new_obstacles = {found.path: found for found in obstacles if found.path not in scanned}
        new_obstacles |= {found.path: found for found in survey.obstacles}
        self._replace_obstacles(new_obstacles.values(), mounts.difference(scanned) | survey.mounts)
        for found in survey.obstacles:
            root = self.rules.settings.root_of(found.path)
            if found.state == State.OFFLINE and root and root.forget_offline:
                with self._index.reading():
                    files = catalog.file_ids(found.path)
                self._forget(files)

    def _replace_obstacles(self, obstacles: Collection[FileStatus], mounts: set[str]) -> None:
        with self._index.reading():
            same = (set(obstacles), mounts) == (set(self._index.catalog.obstacles()), self._index.catalog.mounts())
        if not same:
            with self.writing() as writer:
                writer.replace_obstacles(obstacles, mounts)

    def _forget(self, files: list[int]) -> None:
        for start in range(0, len(files), _CHANGES_A_TRANSACTION):
            with self.writing() as writer:
                writer.remove(files[start : start + _CHANGES_A_TRANSACTION])
            self.must_purge = True
        self.changes.removed += len(files)

    def _feed(self, spare_a_core: bool) -> None:
        pool = self._pool
        while len(pool.tasks) < 2 * pool.size:
            ocr = sum(bool(task.jobs[0].ocr_languages) for task in pool.tasks) < pool.size - spare_a_core
            expected = self._backlog.expected_chunks()
            if not (chunk := self._backlog.next_chunk(pool.size, ocr)):
                return
            try:
                pool.submit(chunk, expected)
            except BaseException:
                self._backlog.put_back(chunk, first=True)
                raise

    def _store(self, task: Task) -> None:
        batches = self._pool.batches(task)
        if batches is None:
            self._backlog.retry_singly(task.jobs)
            return
        with self.writing() as writer:
            verdicts = Verdicts(writer, self.rules, task.jobs, self.rereads)
            for batch in batches:
                writer.store(batch, verdicts.wanted)
        if len(task.jobs) > _MANY_FILES:
            self._index.database.flush_in_background()
        self.had_passing_failure |= verdicts.passing_failure
        for name in verdicts.counted:
            setattr(self.changes, name, getattr(self.changes, name) + 1)
        self._backlog.put_back(verdicts.follow_ups)
        again = {job.path for job in verdicts.follow_ups}
        self._backlog.note_done(job for job in task.jobs if job.path not in again)


def _outermost(paths: Iterable[str]) -> list[str]:
    chosen = set(paths)
    return sorted(
        path for path in chosen if os.path.dirname(path) == path or not _within(os.path.dirname(path), chosen)
    )


def _within(path: str, tops: set[str]) -> bool:
    while path not in tops:
        path, child = os.path.dirname(path), path
        if path == child:
            return False
    return True
