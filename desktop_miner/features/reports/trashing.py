"""What is checked before a copy is trashed. Nothing is taken on trust from the index: the disk is asked."""

import os
import stat
from collections.abc import Callable, Collection

from desktop_miner.engine.settings import Settings
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.errors import MinerError
from desktop_miner.features.reports.duplicate_groups import backups
from desktop_miner.system.aliases import is_one_entry
from desktop_miner.system.files import absolute, is_placeholder, open_to_read, same_content
from desktop_miner.values.reports import Copy, Duplicates


def survivor_of(
    copy: Copy, group: Duplicates, going: Collection[str], settings: Settings, tick: Callable[[], object]
) -> str:
    """Another file of the group, not `going`, that can stand for this copy. Else MinerError gives the reason."""
    if any(path.startswith(backups(settings)) for path in (copy.path, absolute(copy.path))):
        raise MinerError("It is in a backup folder.")
    before = _unchanged(copy)
    if before is None:
        raise MinerError("It has changed, moved or gone offline since it was listed.")
    reason = "It is the last copy that is on this computer and unchanged."
    for other in group.copies:
        survivor = None if other.path in going else _unchanged(other)
        if survivor is None or _is_one_file(before, survivor) or is_one_entry(copy.path, other.path):
            continue
        try:
            if group.identical and not same_content(copy.path, other.path, tick):
                reason = "Its content is no longer the same as that of the copy that would stay."
                continue
            os.close(open_to_read(other.path))
        except OSError as error:
            reason = f"The copies could not be compared: {error.strerror or error}."
            continue
        # Comparing can take minutes.
        if _state(_unchanged(copy)) != _state(before) or _state(_unchanged(other)) != _state(survivor):
            raise MinerError("It or its copy changed while they were compared.")
        return other.path
    raise MinerError(reason)


def _unchanged(copy: Copy) -> os.stat_result | None:
    """Its status, if it is an ordinary file on this computer, with the size and time that were listed."""
    try:
        status = os.lstat(copy.path)
    except OSError:
        return None
    size, modified, _ = stamp_of(status)
    same = stat.S_ISREG(status.st_mode) and (size, modified / 1e6) == (copy.size, copy.modified)
    return status if same and copy.standing in ("here", "backup") and not is_placeholder(status) else None


def _state(status: os.stat_result | None) -> tuple[int, ...] | None:
    return status and (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)


def _is_one_file(one: os.stat_result, other: os.stat_result) -> bool:
    """Two paths may lead to one file, by a link or through a share that is mounted twice, as two devices."""
    return _state(one) == _state(other) or (bool(one.st_ino) and os.path.samestat(one, other))
