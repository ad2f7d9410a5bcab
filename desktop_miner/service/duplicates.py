"""Finding duplicates, and trashing them with the index kept in step."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import partial

import numpy as np

from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.model import Progress, State
from desktop_miner.reports import identical, versions
from desktop_miner.reports.copies import Disk, Seen, describe
from desktop_miner.service import status
from desktop_miner.service.reports import chosen
from desktop_miner.service.workspace import Workspace
from desktop_miner.store.copies import candidates
from desktop_miner.store.digests import Digests
from desktop_miner.store.segment import Array
from desktop_miner.values.reports import Duplicates, Selection, Trashed

Report = Callable[[Progress], object]


def find(space: Workspace, selection: Selection, similarity: float | None, report: Report) -> list[Duplicates]:
    """With a `similarity`, versions too."""
    disk = Disk(space.settings.load(), [one.path for one in status.obstacles(space) if one.state == State.OFFLINE])
    with space.reading() as index:
        files = chosen(index, selection)
        suspects = candidates(index.database, identical.suspects(index.snapshots.matrix(), files).tolist())
    with closing(Digests(space.home)) as digests:
        hasher = identical.Hasher(digests, disk.is_offline, report)
        same = [disk.look(group, hasher.still_holds) for group in hasher.identical(suspects)]
        if selection == Selection():
            digests.keep_only(file.id for file in suspects)
    groups = [] if similarity is None else _versions(space, selection, similarity, disk, same, report)
    taken = {path for group in groups for path in group.paths}
    groups += filter(None, (describe(seen) for seen in same if not any(one.file.path in taken for one in seen)))
    return sorted(groups, key=lambda group: (-group.reclaimable, group.copies[0].path))


def _versions(
    space: Workspace, selection: Selection, similarity: float, disk: Disk, same: list[list[Seen]], report: Report
) -> list[Duplicates]:
    def current() -> tuple[Array, Array]:
        with space.reading() as index:
            documents = np.flatnonzero(chosen(index, selection))
            return documents, index.snapshots.matrix()["text"][documents]

    signatures = versions.learn(space.index, *current(), report)
    family = versions.families(signatures, similarity)
    with space.reading() as index:
        documents, texts = current()
        labels = np.array([family.get(text, -1) for text in texts.tolist()], np.intp)
        related = candidates(index.database, documents[identical.repeated(labels) & (labels >= 0)].tolist())
    members: dict[int, list[Seen]] = {}
    for seen in disk.look(related, lambda file: False):
        members.setdefault(family[seen.file.text_hash], []).append(seen)
    content = {one.file.id: number for number, group in enumerate(same) for one in group}
    differing = (seen for seen in members.values() if len({content.get(one.file.id, one.data) for one in seen}) > 1)
    alike, replaces = partial(versions.similarity, signatures), versions.draft_test(space.index, signatures)
    return [group for seen in differing if (group := describe(seen, alike, replaces))]


def trash(space: Workspace, paths: Iterable[str], groups: Sequence[Duplicates], report: Report) -> Trashed:
    import filelock

    from desktop_miner.reports.trashing import trash_copy
    from desktop_miner.service.filing.moving import catch_up

    going, outcome = dict.fromkeys(paths), Trashed()
    listed = {copy.path: (copy, group) for group in groups for copy in group.copies}
    space.home.create()
    # Two at once could each trash the copy that the other counts on.
    with filelock.FileLock(space.home.path / "trash.lock"), suppress(CancelledError):
        for done, path in enumerate(going):
            try:
                tick = partial(report, Progress("tidying", done, len(going)))
                tick()
                if path not in listed:
                    raise MinerError("No other copy of it is known.")
                trash_copy(*listed[path], going, space.settings.load(), tick)
                outcome.trashed.append(path)
            except CancelledError:
                raise
            except MinerError as error:
                outcome.left[path] = str(error)
    settled = {*outcome.trashed, *outcome.left}
    outcome.left.update({path: "Stopped before its turn." for path in going if path not in settled})
    if outcome.trashed:
        catch_up(space, outcome.trashed, lambda _: None)
    return outcome
