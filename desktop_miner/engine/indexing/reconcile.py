"""Tells moved, changed and restored files apart, so that nothing is read that need not be."""

import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from desktop_miner.engine.indexing import hashing
from desktop_miner.engine.indexing.scan import Survey
from desktop_miner.engine.indexing.worker import Job
from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.store.catalog import FileMove, FileRecord
from desktop_miner.engine.store.records import UNFINISHED, Stamp
from desktop_miner.model import Changes


@dataclass
class ScanPlan:
    changes: Changes
    """All counts but those of `jobs`, which are known when they are done."""
    removals: list[FileRecord] = field(default_factory=list)
    moves: list[FileMove] = field(default_factory=list)
    placeholders: list[tuple[bool, int]] = field(default_factory=list)
    retries: list[int] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)


class _Gone:
    """The files that are no longer where they were, each to be claimed at most once."""

    def __init__(self, files: list[FileRecord], on_progress: Callable[[], None]) -> None:
        self.left = {file.id: file for file in files}
        self._on_progress = on_progress
        self._sizes = {file.stamp.size for file in files if file.hash}
        self._by_key: dict[object, list[FileRecord]] = defaultdict(list)
        for file in files:
            self._by_key[file.stamp].append(file)
            self._by_key[file.hash or (os.path.basename(file.path), file.stamp.size_and_time)].append(file)

    def claim_by_stamp(self, path: str, stamp: Stamp) -> FileRecord | None:
        # A new file can get a deleted one's inode, and a time in whole seconds, as from an archive, proves little.
        return self._claim(
            stamp,
            lambda file: (
                bool(stamp.mtime % 1_000_000 and os.path.basename(file.path) == os.path.basename(path))
                or not file.hash
                or bool(file.prefix_hash)
                or file.hash == self._hash(path)
            ),
        )

    def claim_unopened(self, stamp: Stamp) -> FileRecord | None:
        return self._claim(stamp, lambda file: file.placeholder)

    def claim_by_content(self, path: str, stamp: Stamp) -> FileRecord | None:
        found = self._claim((os.path.basename(path), stamp.size_and_time), lambda file: True)
        if not found and stamp.size and stamp.size in self._sizes:
            found = self._claim(self._hash(path), lambda file: True)
        return found

    def _claim(self, key: object, confirm: Callable[[FileRecord], bool]) -> FileRecord | None:
        candidates = self._by_key.get(key, [])
        while candidates and candidates[-1].id not in self.left:
            candidates.pop()
        return self.left.pop(candidates[-1].id) if candidates and confirm(candidates[-1]) else None

    def _hash(self, path: str) -> bytes | None:
        self._on_progress()
        return hashing.of_path(path)


def reconcile(survey: Survey, on_progress: Callable[[], None]) -> ScanPlan:
    plan, gone = ScanPlan(Changes(unchanged=survey.unchanged)), _Gone(survey.gone, on_progress)
    arrivals: list[tuple[str, Stamp, FileRecord | None]] = [(path, stamp, None) for path, stamp in survey.new]
    for file, stamp in survey.differing:
        on_progress()
        # Another inode alone is what a remounted stick, a restored backup or a download from the cloud gives.
        same = stamp == file.stamp or (
            stamp.size == file.stamp.size
            and file.stamp.inode not in (UNFINISHED, stamp.inode)
            and (
                file.hash == hashing.of_path(file.path)
                if file.hash and not file.prefix_hash
                else stamp.mtime == file.stamp.mtime
            )
        )
        if file.placeholder:
            plan.placeholders.append((False, file.id))
        if not same:
            arrivals.append((file.path, stamp, file))
        elif file.retry:
            plan.jobs.append(Job(file.path, stamp, "again"))
        else:
            plan.changes.unchanged += 1
            if stamp != file.stamp:
                plan.moves.append(FileMove(file, file.path, stamp))
    # By stamp first, so that a copy does not take the place of the moved file itself.
    for claim in (gone.claim_by_stamp, gone.claim_by_content):
        if gone.left:
            arrivals = [arrival for arrival in arrivals if not _move(plan, claim(*arrival[:2]), *arrival)]
    for path, stamp, known in arrivals:
        plan.jobs.append(
            Job(path, stamp, "updated", known.resume, known.prefix_hash) if known else Job(path, stamp, "added")
        )
    for path, stamp, known in survey.placeholders:
        if known is None and not _move(plan, gone.claim_unopened(stamp), path, stamp, None):
            plan.jobs.append(Job(path, stamp, "added", placeholder=True))
        elif known:
            plan.changes.unchanged += 1
            if not known.placeholder:
                plan.placeholders.append((True, known.id))
    plan.removals += gone.left.values()
    plan.changes.removed = len(gone.left)
    return plan


def _move(plan: ScanPlan, source: FileRecord | None, path: str, stamp: Stamp, replaced: FileRecord | None) -> bool:
    if source is None:
        return False
    plan.changes.moved += 1
    plan.moves.append(FileMove(source, path, stamp))
    if replaced:
        plan.removals.append(replaced)
    # Another extension may mean another reader, as when a download gets its real name.
    other_format = format_of(os.path.basename(path)) != format_of(os.path.basename(source.path))
    if other_format or (source.retry and not source.placeholder):
        plan.retries.append(source.id)
        plan.jobs.append(Job(path, stamp, "counted", placeholder=source.placeholder))
    return True
