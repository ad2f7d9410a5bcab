"""What the index holds, and why a file is or is not found."""

import os
from itertools import islice
from pathlib import Path

from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.scan import offline_status, why_absent
from desktop_miner.engine.store.catalog import FileRecord
from desktop_miner.engine.store.records import UNFINISHED, stamp_of
from desktop_miner.engine.text.languages import LANGUAGES
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import FileStatus, FolderStatus, State, Status
from desktop_miner.system.files import absolute, is_inside

_IN_CLOUD = "It is in the cloud only. It is read once it is downloaded; what was read before stays searchable."


def obstacles(space: Workspace) -> list[FileStatus]:
    """As the last scan left them, with the added folders looked at now."""
    roots = [root.path for root in space.settings.load().folders]
    absent = {root: why_absent(root) for root in roots}
    with space.reading() as index:
        noted = index.catalog.obstacles()
        found = [
            one
            for one in noted
            if one.path not in roots or one.state != State.OFFLINE or "not mounted" in (one.reason or "")
        ]
        was_offline = {one.path for one in noted}
        for root, why in absent.items():
            if why and (why == "is missing" or root in was_offline or index.catalog.has_files(root)):
                found.append(offline_status(root, why))
    outermost: list[FileStatus] = []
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
        unreadable=[one for one in obstacles(space) if one.state == State.FAILED],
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
        return FileStatus(
            path, State.UNKNOWN, f"It is outside every indexed folder. Add one with: desktop-miner index {folder}"
        )
    if obstacle and (obstacle.state == State.OFFLINE or file is None):
        return FileStatus(path, obstacle.state, obstacle.reason)
    if file:
        known = _shown(file)
        notes = [note for note in (known.reason, obstacle.reason if obstacle else _what_changed(file)) if note]
        return FileStatus(path, known.state, " ".join(notes) or None)
    if reason := rules.why_excluded(path, os.path.isdir(path), look=True):
        return FileStatus(path, State.EXCLUDED, reason)
    if inside:
        return FileStatus(path, State.INDEXED, f"It is a folder with {inside:,} files in the index.")
    with space.reading() as index:
        for parent in Path(path).parents:
            if member := index.catalog.document_id(str(parent), Path(path).relative_to(parent).as_posix()):
                found = index.catalog.documents([member])[0]
                return FileStatus(path, State(found.state), found.reason)
    if not os.path.lexists(path):
        return FileStatus(path, State.UNKNOWN, "There is no such file.")
    if not os.path.isfile(path) and not os.path.isdir(path):
        return FileStatus(path, State.EXCLUDED, "It is a pipe, a socket or a device, not an ordinary file.")
    return FileStatus(
        path, State.UNKNOWN, "It has not been seen yet. Run 'desktop-miner index', or leave the watcher on."
    )


def problems(
    space: Workspace, state: State, limit: int | None, offset: int, under: str | None = None
) -> list[FileStatus]:
    offline = [one for one in obstacles(space) if one.state == State.OFFLINE]
    with space.reading() as index:
        if state == State.OFFLINE:
            found = (
                FileStatus(file.path, state, one.reason)
                for one in offline
                for file in index.catalog.files_under(one.path)
            )
        else:
            files = index.catalog.files_in_state(state)
            found = (_shown(file) for file in files if not any(is_inside(file.path, one.path) for one in offline))
        chosen = (one for one in found if not under or is_inside(one.path, under))
        return list(islice(chosen, offset, None if limit is None else offset + limit))


def _shown(file: FileRecord) -> FileStatus:
    if file.placeholder:
        return FileStatus(file.path, State.ONLINE_ONLY, _IN_CLOUD)
    return FileStatus(file.path, State(file.state), file.reason)


def _what_changed(file: FileRecord) -> str | None:
    if file.stamp[2] == UNFINISHED:
        return "Only part of it has been read so far."
    try:
        same = file.placeholder or stamp_of(os.lstat(file.path))[:2] == file.stamp[:2]
    except FileNotFoundError:
        return None if file.placeholder else "It has been moved or deleted since it was read."
    except OSError:
        return None
    return None if same else "It has changed since it was read."
