"""The watcher's chore: file the sure files of the inboxes for which the user has turned that on."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress
from desktop_miner.system.files import is_inside
from desktop_miner.values.filing import Move, Plan

AT_REST = 15
"""Seconds for which a file must not have changed."""

_SEEN = "auto-filing.seen"


def is_due(space: Workspace) -> bool:
    if Journal(space.user.database).open_entries():
        return True
    if not _inboxes(space):
        return False
    with suppress(OSError):
        return (space.home.cache / _SEEN).read_bytes() != _state(space)
    return True


def run(space: Workspace, report: Callable[[Progress], None]) -> float | None:
    from desktop_miner.features.actions import api as actions
    from desktop_miner.features.filing.plans import plan_of
    from desktop_miner.features.filing.suggester import Suggester

    actions.recover(space)
    state, inboxes = _state(space), _inboxes(space)
    if not inboxes:
        return None
    advice = Suggester(space).suggest(inboxes, "auto", None, report)
    renaming = {inbox.path for inbox in space.settings.load().inboxes if inbox.rename}
    plan = plan_of(space, [one for one in advice if not one.is_folder], renaming=renaming)
    # A file is timed after its plan is made, and the move fails if it has changed since the plan.
    restless = {move.companion_of or move.source for move in plan.moves if not _at_rest(move.source)}
    held = restless | {move.source for move in plan.moves if not move.companion_of and not _may_take(space, move)}
    moves = [move for move in plan.moves if (move.companion_of or move.source) not in held]
    actions.apply_plan(space, Plan(moves), report, automatic=True)
    if restless:
        return AT_REST
    with suppress(OSError):
        space.home.cache.mkdir(exist_ok=True)
        (space.home.cache / _SEEN).write_bytes(state)
    return None


def _inboxes(space: Workspace) -> list[str]:
    settings = space.settings.load()
    return [one.path for one in settings.inboxes if one.auto and settings.root_of(one.path) and os.path.isdir(one.path)]


def _state(space: Workspace) -> bytes:
    """A hash of the inboxes' files, the settings and the day, since the folders learnt from change too."""
    seen: list[object] = [space.settings.load(), time.localtime().tm_yday]
    with space.reading() as index:
        for inbox in _inboxes(space):
            folder = index.catalog.folders(inbox).get(inbox, 0)
            seen += [(file.path, file.stamp, file.state) for file in index.catalog.files_in(folder)]
    return sha256(ascii(seen).encode()).digest()


def _at_rest(path: str) -> bool:
    """A copy keeps the modified time of its original, so the time of the last change counts too."""
    try:
        status, now = os.lstat(path), time.time()
    except OSError:
        return False
    return all(abs(now - moment) >= AT_REST for moment in (status.st_mtime, status.st_ctime))


def _may_take(space: Workspace, move: Move) -> bool:
    settings = space.settings.load()
    inboxes = {inbox.path: inbox.auto for inbox in settings.inboxes}
    return (
        # Learning takes time, in which the user may have turned it off.
        inboxes.get(os.path.dirname(move.source), False)
        and os.access(move.source, os.R_OK)
        and (not move.warning or any(is_inside(move.target, folder) for folder in settings.allowed_destinations))
        and not Journal(space.user.database).came_back(move.source, move.fingerprint)
    )
