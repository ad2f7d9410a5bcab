"""The changes to the index that need no file to be read: moves, removals, and what is offline."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from typing import TYPE_CHECKING, TypeVar

from desktop_miner.engine.indexing.analysis import Analyser, labels_of
from desktop_miner.engine.indexing.counting import WordCounter
from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.worker import name_only
from desktop_miner.engine.passwords import SavedPasswords
from desktop_miner.engine.settings import SettingsFile
from desktop_miner.engine.store.catalog import FileMove, FileRecord, Obstacle
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.ocr_results import OcrResults
from desktop_miner.engine.store.records import FileResult, name_of
from desktop_miner.engine.store.writer import Writer
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.languages import ENGLISH, stems
from desktop_miner.model import State
from desktop_miner.reasons import because
from desktop_miner.system.files import is_within

if TYPE_CHECKING:
    from desktop_miner.engine.indexing.reconcile import ScanPlan
    from desktop_miner.engine.indexing.scan import Survey

T = TypeVar("T")

_CHANGES_A_TRANSACTION = 2000


class Recorder:
    def __init__(self, index: Index, settings: SettingsFile) -> None:
        self.must_purge = False
        """Text was dropped that the user does not want on the disk."""
        self._index, self._catalog, self._settings = index, index.catalog, settings
        self._rules: Rules | None = None

    @property
    def rules(self) -> Rules:
        """By the settings as they are now: another process may forget a folder while this one indexes it."""
        settings = self._settings.load()
        if self._rules is None or self._rules.settings != settings:
            self._rules = Rules(settings, str(self._index.home.path))
        return self._rules

    def writing(self) -> AbstractContextManager[Writer]:
        return self._index.writing(self._folder_words)

    def apply(self, plan: "ScanPlan") -> None:
        if plan.placeholders or plan.retries:
            with self.writing() as writer:
                writer.set_placeholders(plan.placeholders)
                writer.retry(plan.retries)
        for files in _in_parts(plan.removals):
            with self.writing() as writer:
                writer.remove([file.id for file in files if self._still_known(file)])
        self.must_purge |= any(self.rules.why_excluded(file.path) for file in plan.removals)
        for moves in _in_parts(plan.moves):
            with self.writing() as writer:
                self._move(writer, moves)

    def note_obstacles(self, tops: set[str], survey: "Survey") -> int:
        """Returns the number of files dropped because their folder is set to be forgotten while it is offline."""
        with self._index.reading():
            obstacles = {found.path: found for found in self._catalog.obstacles() if not is_within(found.path, tops)}
            mounts = {mount for mount in self._catalog.mounts() if not is_within(mount, tops)}
        obstacles |= {found.path: found for found in survey.obstacles}
        self._replace_obstacles(obstacles.values(), mounts | survey.mounts)
        files: list[int] = []
        for found in survey.obstacles:
            if found.state == State.OFFLINE:
                inner = (root.path for root in self.rules.settings.folders if is_within(root.path, {found.path}))
                for top in {found.path, *inner}:
                    if (root := self.rules.settings.root_of(top)) and root.forget_offline:
                        with self._index.reading():
                            files += self._catalog.file_ids(top)
        return self._forget(sorted(set(files)))

    def drop_unwanted(self, exclusions_too: bool = True) -> int:
        """Remove what the settings no longer cover, offline or not. Returns the number of files."""
        rules, catalog, files = self.rules, self._catalog, []
        # Without its settings file, the index may be all that is left of an offline drive's text.
        if not self._index.home.settings.exists():
            return 0
        with self._index.reading():
            # A folder that is neither there nor known may be a typo for one that seems to be no longer wanted.
            if not exclusions_too and any(
                not os.path.isdir(root) and not catalog.has_files(root) for root in rules.roots
            ):
                return 0
            obstacles = [found for found in catalog.obstacles() if not rules.why_excluded(found.path, True)]
            mounts = {mount for mount in catalog.mounts() if not rules.why_excluded(mount, True)}
            for folder, key in catalog.folders().items():
                own = rules.of(folder)
                if own is None or (exclusions_too and rules.why_excluded(folder, True)):
                    files += [file.id for file in catalog.files_in(key)]
                elif exclusions_too and own.suspects(list(catalog.stamps(key))):
                    files += [file.id for file in catalog.files_in(key) if own.reason(file.path, False)]
        self._replace_obstacles(obstacles, mounts)
        return self._forget(files)

    def lock_again(self) -> int:
        """Drop the text of files whose password was removed, and have them read again. Returns their number."""
        with self._index.reading():
            removed = self._catalog.passwords_in_use() - SavedPasswords(self._index.home).names().keys()
        if not removed:
            return 0
        with self.writing() as writer, closing(OcrResults(self._index.home)) as recognised:
            files = {file for key in removed for file in self._catalog.files_opened_by(key)}
            analyser = Analyser()
            for file in files:
                result = FileResult(file.path, file.stamp, hash=file.hash, placeholder=file.placeholder)
                name_only(analyser, result, State.LOCKED, because("password"))
            writer.store(analyser.take(), lambda result, known: True)
            writer.retry(file.id for file in files)
            recognised.drop(file.hash for file in files if file.hash)
        self.must_purge = True
        return len(files)

    def _forget(self, files: list[int]) -> int:
        for part in _in_parts(files):
            with self.writing() as writer:
                writer.remove(list(part))
            self.must_purge = True
        return len(files)

    def _replace_obstacles(self, obstacles: Collection[Obstacle], mounts: set[str]) -> None:
        with self._index.reading():
            same = (set(obstacles), mounts) == (set(self._catalog.obstacles()), self._catalog.mounts())
        if not same:
            with self.writing() as writer:
                writer.replace_obstacles(obstacles, mounts)

    def _still_known(self, file: FileRecord) -> bool:
        """Another process may have dealt with the file since it was scanned."""
        now = self._catalog.file(file.path)
        return now is not None and (now.id, now.stamp) == (file.id, file.stamp)

    def _move(self, writer: Writer, moves: Sequence[FileMove]) -> None:
        moves = [
            move
            for move in moves
            if self._still_known(move.file) and (move.file.path == move.path or not self._catalog.file(move.path))
        ]
        writer.move(moves)
        renamed = [file.id for file, path, _ in moves if os.path.basename(path) != os.path.basename(file.path)]
        if ids := self._catalog.own_document_ids(renamed):
            counter, documents = WordCounter(), self._catalog.documents(ids)
            labels = [labels_of(document.name, document) for document in documents]
            for document, each in zip(documents, labels, strict=True):
                counter.add(b"", each, language=document.language)
            writer.rename(ids, labels, counter.finished())

    def _folder_words(self, folder: str) -> bytes:
        root = self.rules.settings.root_of(folder)
        names = os.path.relpath(folder, os.path.dirname(root.path) if root else folder).split(os.sep)
        words = b" ".join(name_of(name).spaced for name in names).decode().split()
        # With English stems, so that `tax` finds the files in Taxes even if no document has that form.
        return unaccent(" ".join([*words, *stems(words, ENGLISH)])).encode()


def _in_parts(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """A transaction's worth at a time, so that other writers get their turn."""
    return (items[start : start + _CHANGES_A_TRANSACTION] for start in range(0, len(items), _CHANGES_A_TRANSACTION))
