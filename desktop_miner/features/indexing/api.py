"""Indexing runs, the state of each file, and checking the index."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.scan import Scanner, offline_obstacle, why_absent
from desktop_miner.engine.store import purge
from desktop_miner.engine.store.catalog import FileRecord, Obstacle
from desktop_miner.engine.store.records import UNFINISHED, stamp_of
from desktop_miner.engine.text.languages import LANGUAGES
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import NO_FOLDER, DamagedIndexError, MinerError
from desktop_miner.features.folders.api import Folders, follow_links
from desktop_miner.model import (
    Changes,
    FileStatus,
    Finding,
    FolderStatus,
    OcrStatus,
    Progress,
    Report,
    State,
    Status,
    as_list,
)
from desktop_miner.reasons import Reason, because, code_of, worded
from desktop_miner.system import log
from desktop_miner.system.files import absolute, is_inside, remove_tree

if TYPE_CHECKING:
    from desktop_miner.engine.indexing.indexer import Indexer
    from desktop_miner.engine.indexing.worker import Limits

_FACTS_AT_ONCE = 5000
"""A run reads the facts of this many papers. The watcher, or the next run, does the rest."""


class Indexing:
    """`Library` inherits these methods."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def index(
        self,
        *folders: str | Path,
        ocr: bool = False,
        meaning: bool | Path = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> Changes:
        """Add `folders`, then bring every folder up to date. When it returns, all text is searchable.

        `ocr` also reads scans and all pictures now; `meaning` turns search by meaning on and embeds now, on all
        cores. It downloads the model for the library's languages if that is missing, unless it is the model's folder.
        `progress` may raise to stop; what was done is kept.
        """
        Folders(self._space).add(*folders)
        if not self._space.settings.load().folders and not self._space.home.index.exists():
            raise MinerError(NO_FOLDER)
        with self._space.apart() as space:
            return update(space, progress or (lambda _: None), ocr, meaning)

    def generation(self) -> int:
        """A number that changes whenever the index does, or a tag or note."""
        with self._space.reading() as index:
            return index.counter("generation") + index.user.tags.version()

    def status(self, under: str | Path | None = None) -> Status:
        """The added folders, and the number of files in each state."""
        under = absolute(under) if under else None
        offline = [one.path for one in obstacles(self._space) if one.state == State.OFFLINE]
        roots = [
            r
            for r in self._space.settings.load().folders
            if not under or is_inside(r.path, under) or is_inside(under, r.path)
        ]
        with self._space.reading() as index:
            catalog = index.catalog
            states = dict.fromkeys(State, 0) | catalog.count_states(under)
            for folder in offline:
                if not under or is_inside(folder, under) or is_inside(under, folder):
                    for state, count in catalog.count_states(max(folder, under or "", key=len)).items():
                        states[state] -= count
                        states[State.OFFLINE] += count
            folders = [
                FolderStatus(
                    root.path,
                    not any(is_inside(root.path, folder) for folder in offline),
                    *(catalog.count_files(root.path), root.ocr_pictures, root.forget_offline),
                )
                for root in roots
            ]
            languages = index.snapshots.matrix().languages_with_text()
        return Status(
            folders,
            sum(states.values()),
            {state: count for state, count in states.items() if count or state == State.INDEXED},
            {LANGUAGES[code]: count for code, count in sorted(languages.items(), key=lambda item: -item[1])},
            unreadable=[_status(*one) for one in obstacles(self._space) if one.state == State.FAILED],
        )

    def folder_status(self, path: str | Path) -> FolderStatus:
        """The status of the innermost added folder that holds `path`."""
        holding = [one for one in self.status(path).folders if is_inside(absolute(path), one.path)]
        if not holding:
            raise MinerError(f"{path} is not indexed.")
        return max(holding, key=lambda one: len(one.path))

    def status_of(self, path: str | Path) -> FileStatus:
        """Answers "why can't I find this file?"."""
        folder, name = os.path.split(os.path.abspath(os.path.expanduser(path)))
        path = os.path.join(absolute(folder), name)
        rules = Rules(self._space.settings.load(), str(self._space.home.path))
        if rules.of(path) is None and rules.of(absolute(path)):
            path = absolute(path)
        with self._space.reading() as index:
            file, inside = index.catalog.file(path), index.catalog.count_files(path)
        obstacle = next((one for one in obstacles(self._space) if is_inside(path, one.path)), None)
        if rules.of(path) is None:
            return _status(path, State.UNKNOWN, because("outside", folder=folder))
        if obstacle and (obstacle.state == State.OFFLINE or file is None):
            return _status(path, obstacle.state, obstacle.reason)
        if file:
            return _shown(file, obstacle.reason if obstacle else _what_changed(file))
        if reason := rules.why_excluded(path, os.path.isdir(path), look=True):
            return _status(path, State.EXCLUDED, because("excluded", rule=reason))
        if inside:
            return _status(path, State.INDEXED, because("folder", files=inside))
        with self._space.reading() as index:
            for parent in Path(path).parents:
                if member := index.catalog.document_id(str(parent), Path(path).relative_to(parent).as_posix()):
                    found = index.catalog.documents([member])[0]
                    return _status(path, State(found.state), found.reason)
        if not os.path.lexists(path):
            return _status(path, State.UNKNOWN, because("no-such-file"))
        if not os.path.isfile(path) and not os.path.isdir(path):
            return _status(path, State.EXCLUDED, because("special-file"))
        return _status(path, State.UNKNOWN, because("not-seen"))

    def problems(
        self, state: State, limit: int | None = 200, offset: int = 0, under: str | Path | None = None
    ) -> list[FileStatus]:
        """The files in one state, with their reasons."""
        state, under = State(state), absolute(under) if under else None
        offline = [one for one in obstacles(self._space) if one.state == State.OFFLINE]
        with self._space.reading() as index:
            if state == State.OFFLINE:
                found = (
                    _status(file.path, state, one.reason)
                    for one in offline
                    for file in index.catalog.files_under(one.path)
                )
            else:
                files = index.catalog.files_in_state(state)
                found = (_shown(file) for file in files if not any(is_inside(file.path, one.path) for one in offline))
            chosen = (one for one in found if not under or is_inside(one.path, under))
            return list(islice(chosen, offset, None if limit is None else offset + limit))

    def retry(self, paths: Iterable[str | Path] | None = None, state: State | None = None) -> None:
        """Have these files or folders, or all files in this state, read again by the watcher or the next `index`."""
        with self._space.apart() as space, space.index.writing() as writer:
            catalog = space.index.catalog
            files = [file.id for file in catalog.files_in_state(state)] if state else []
            for path in map(absolute, as_list(paths or ())):
                found = [file.id] if (file := catalog.file(path)) else catalog.file_ids(path)
                if not found and not os.path.exists(path):
                    raise MinerError(f"There is no file {path}.")
                files += found
            writer.retry(files)
        self._space.home.touch_wake()

    def ocr_status(self) -> OcrStatus:
        from desktop_miner.engine.indexing import ocr_queue as ocr

        with self._space.apart() as space:
            return ocr.status(space.index)

    def doctor(self) -> list[Finding]:
        """Check the stores against each other and against the disk."""
        from desktop_miner.engine.store import checks
        from desktop_miner.engine.store.ocr_results import OcrResults

        with self._space.apart() as space:
            try:
                rules = Rules(space.settings.load(), str(space.home.path))
            except MinerError as error:
                return [Finding("settings.toml", False, str(error))]
            findings = [Finding("settings.toml", True, "is readable")]
            with closing(OcrResults(space.home)) as results:
                findings += [checks.check_file(one) for one in (space.user.database, results.database) if one.exists()]
            findings += (stores := list(checks.check_index(space.index)))
            if stores[0].ok:
                survey = Scanner(space.index, rules, lambda seen: None).survey(list(rules.roots))
                changed = sum(file.stamp != stamp for file, stamp in survey.differing)
                detail = (
                    f"{len(survey.new):,} new, {changed:,} changed and {len(survey.gone):,} gone since the last scan."
                )
                current = not (survey.new or changed or survey.gone)
                detail = "agree with the catalog" if current else f"{detail} Run 'desktop-miner index'."
                findings.append(Finding("Files on disk", current, detail))
                findings += [
                    Finding(found.path, found.state == "offline", worded(found.reason) or "")
                    for found in survey.obstacles
                ]
            return findings


def update(
    space: Workspace,
    report: Report,
    ocr: bool = False,
    meaning: bool | Path = False,
    limits: "Limits | None" = None,
    paths: list[str] | None = None,
) -> Changes:
    """One indexing run, over all folders or only `paths`. An index found damaged is set aside and rebuilt."""
    from desktop_miner.engine.indexing.salvage import renew_if_damaged

    renew_if_damaged(space)
    try:
        changes = _update(space, ocr, report, limits, paths)
    except DamagedIndexError:
        renew_if_damaged(space)
        changes = _update(space, ocr, report, limits, paths)
    log.write(space.home.path, "Indexed.", **vars(changes))
    if meaning:
        from desktop_miner.engine.meaning.embedding import enable_and_run

        enable_and_run(space, meaning if isinstance(meaning, Path) else None, report)
    return changes


def _update(space: Workspace, ocr: bool, report: Report, limits: "Limits | None", paths: list[str] | None) -> Changes:
    from desktop_miner.engine.indexing import reanalysis
    from desktop_miner.engine.indexing.indexer import Indexer
    from desktop_miner.features.facts.api import catch_up as catch_up_facts
    from desktop_miner.features.tags.api import read_own_tags

    space.home.create()
    space.home.clear_scratch()
    space.settings.restore_or_back_up()
    if space.user.database.exists():
        from desktop_miner.features.actions.api import recover

        recover(space)
    follow_links(space)
    indexer = Indexer(space.index, space.settings, report, limits)
    try:
        indexer.scan(paths)
        _finish(indexer)
        if paths is None and reanalysis.is_due(space):
            reanalysis.run(space, report)
        if ocr:
            from desktop_miner.engine.indexing.ocr_queue import status

            tesseract = status(space.index)
            if not tesseract.languages:
                raise MinerError(f"The files are indexed, but not their scans. {tesseract.advice}")
            indexer.queue_ocr(lambda: tesseract.languages, all_pictures=True)
            _finish(indexer)
        if indexer.changes.added > max(1000, indexer.changes.unchanged):
            purge.compact(space.index)
        # Nothing may run again for weeks, so deleted text goes now, unless that would take long.
        tidy(space, indexer, report, eager=indexer.changes.removed > 0)
        finisher = indexer.finisher(recurring_too=paths is None)
        read_own_tags(space, report)
        catch_up_facts(space, report, _FACTS_AT_ONCE, finisher.map, finisher.await_caches)
        finisher.await_caches()
    finally:
        indexer.rest()
    return indexer.changes


def _finish(indexer: "Indexer") -> None:
    while indexer.busy:
        indexer.step(0.1)


def tidy(space: Workspace, indexer: "Indexer", report: Report, eager: bool = False) -> None:
    """Back up, and purge deleted text. Call it once all files are read."""
    space.settings.restore_or_back_up()
    space.user.database.back_up()
    if indexer.recorder.must_purge or purge.is_due(space.index, eager):
        report(Progress("tidying"))
        space.index.snapshots.save()
        purge_now(space)
        indexer.recorder.must_purge = False
    else:
        space.index.snapshots.renew()


def purge_now(space: Workspace, cache_too: bool = False) -> None:
    """Erase what dropped files have left behind, also in the facts of other papers."""
    from desktop_miner.features.facts.api import settle_again

    settle_again(space)
    if cache_too:
        remove_tree(space.home.cache)
    purge.purge(space.index)


def obstacles(space: Workspace) -> list[Obstacle]:
    """Folders that are offline or cannot be listed: those of the last scan, with added folders checked now."""
    roots = [root.path for root in space.settings.load().folders]
    absent = {root: why_absent(root) for root in roots}
    with space.reading() as index:
        noted = index.catalog.obstacles()
        found = [
            one
            for one in noted
            if one.path not in roots or one.state != State.OFFLINE or code_of(one.reason) == "not-mounted"
        ]
        was_offline = {one.path for one in noted}
        for root, why in absent.items():
            if why and (why == "folder-missing" or root in was_offline or index.catalog.has_files(root)):
                found.append(offline_obstacle(root, why))
    outermost: list[Obstacle] = []
    for one in sorted(found, key=lambda one: one.path):
        if not any(is_inside(one.path, other.path) for other in outermost):
            outermost.append(one)
    return outermost


def _status(path: str, state: State, *reasons: str | None) -> FileStatus:
    """Words all the reasons. The code is that of the first."""
    given = list(filter(None, reasons))
    sentences = " ".join(filter(None, map(worded, given)))
    return FileStatus(path, state, sentences or None, code_of(given[0]) if given else None)


def _shown(file: FileRecord, note: Reason | None = None) -> FileStatus:
    if file.placeholder:
        return _status(file.path, State.ONLINE_ONLY, because("in-cloud"), note)
    return _status(file.path, State(file.state), file.reason, note)


def _what_changed(file: FileRecord) -> Reason | None:
    if file.stamp.inode == UNFINISHED:
        return because("unfinished")
    try:
        same = file.placeholder or stamp_of(os.lstat(file.path)).size_and_time == file.stamp.size_and_time
    except FileNotFoundError:
        return None if file.placeholder else because("gone")
    except OSError:
        return None
    return None if same else because("changed")
