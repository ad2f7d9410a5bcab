"""What the index holds, and why a file is or is not found."""

import os
from itertools import islice
from pathlib import Path

from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.scan import offline_obstacle, why_absent
from desktop_miner.engine.store.catalog import FileRecord, Obstacle
from desktop_miner.engine.store.records import UNFINISHED, stamp_of
from desktop_miner.engine.text.languages import LANGUAGES
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import FileStatus, FolderStatus, State, Status
from desktop_miner.reasons import Reason, because, code_of, worded
from desktop_miner.system.files import absolute, is_inside


def obstacles(space: Workspace) -> list[Obstacle]:
    """As the last scan left them, with the added folders looked at now."""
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


def overall(space: Workspace, under: str | None) -> Status:
    offline = [one.path for one in obstacles(space) if one.state == State.OFFLINE]
    roots = [
        r for r in space.settings.load().folders if not under or is_inside(r.path, under) or is_inside(under, r.path)
    ]
    with space.reading() as index:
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
        unreadable=[_status(*one) for one in obstacles(space) if one.state == State.FAILED],
    )


def of_path(space: Workspace, given: str | Path) -> FileStatus:
    folder, name = os.path.split(os.path.abspath(os.path.expanduser(given)))
    path = os.path.join(absolute(folder), name)
    rules = Rules(space.settings.load(), str(space.home.path))
    if rules.of(path) is None and rules.of(absolute(path)):
        path = absolute(path)
    with space.reading() as index:
        file, inside = index.catalog.file(path), index.catalog.count_files(path)
    obstacle = next((one for one in obstacles(space) if is_inside(path, one.path)), None)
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
    with space.reading() as index:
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
    space: Workspace, state: State, limit: int | None, offset: int, under: str | None = None
) -> list[FileStatus]:
    offline = [one for one in obstacles(space) if one.state == State.OFFLINE]
    with space.reading() as index:
        if state == State.OFFLINE:
            found = (
                _status(file.path, state, one.reason) for one in offline for file in index.catalog.files_under(one.path)
            )
        else:
            files = index.catalog.files_in_state(state)
            found = (_shown(file) for file in files if not any(is_inside(file.path, one.path) for one in offline))
        chosen = (one for one in found if not under or is_inside(one.path, under))
        return list(islice(chosen, offset, None if limit is None else offset + limit))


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
    if file.stamp[2] == UNFINISHED:
        return because("unfinished")
    try:
        same = file.placeholder or stamp_of(os.lstat(file.path))[:2] == file.stamp[:2]
    except FileNotFoundError:
        return None if file.placeholder else because("gone")
    except OSError:
        return None
    return None if same else because("changed")
