"""Finding duplicates, and trashing them with the index kept in step."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache, partial
from itertools import count

import numpy as np

from desktop_miner.engine.store.copies import candidates
from desktop_miner.engine.store.digests import Digests
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.features.filing.destinations import Destinations, why_managed
from desktop_miner.features.indexing import status
from desktop_miner.features.reports import identical, versions
from desktop_miner.features.reports.copies import Disk, Seen, describe
from desktop_miner.features.reports.selection import chosen
from desktop_miner.model import Progress, State
from desktop_miner.values.filing import Move, Plan
from desktop_miner.values.reports import Duplicates, Selection, Trashed

Report = Callable[[Progress], object]


def find(space: Workspace, selection: Selection, similarity: float | None, report: Report) -> list[Duplicates]:
    """With a `similarity`, versions too."""
    settings, offline = (
        space.settings.load(),
        [one.path for one in status.obstacles(space) if one.state == State.OFFLINE],
    )
    with space.reading() as index:
        places = Destinations(settings, index.catalog.folders(), offline, cache(why_managed))
        files = chosen(index, selection)
        suspects = candidates(index.database, identical.suspects(index.snapshots.matrix(), files).tolist())
    disk = Disk(settings, offline, lambda folder: (places.rank(folder), places.is_managed(folder)))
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
    parts = (part for seen in members.values() for part in versions.by_document(space.index, seen))
    differing = (seen for seen in parts if len({content.get(one.file.id, one.data) for one in seen}) > 1)
    alike, replaces = partial(versions.similarity, signatures), versions.draft_test(space.index, signatures)
    return [group for seen in differing if (group := describe(seen, alike, replaces))]


def trash(space: Workspace, paths: Iterable[str], groups: Sequence[Duplicates], report: Report) -> Trashed:
    """As one batch of the journal. Each copy is checked right before its turn, while nothing else can move."""
    from desktop_miner.features.actions import api as actions
    from desktop_miner.features.actions.api import RefusedError, fingerprint, why_left
    from desktop_miner.features.reports.trashing import survivor_of

    going, moves, left = dict.fromkeys(paths), [], {}
    listed = {copy.path: (copy, group) for group in groups for copy in group.copies}
    for path in going:
        try:
            if path not in listed:
                raise RefusedError("No other copy of it is known.")
            group = listed[path][1]
            moves.append(
                Move(path, group.staying(going) or path, fingerprint(path), trash=True, identical=group.identical)
            )
        except OSError as error:
            left[path] = why_left(error)
    turns, stopped = count(), False

    def verify(path: str) -> str:
        nonlocal stopped
        tick = partial(report, Progress("tidying", next(turns), len(moves)))
        try:
            if not stopped:
                tick()
                return survivor_of(*listed[path], going, space.settings.load(), tick)
        except CancelledError:
            stopped = True
        except MinerError as error:
            raise RefusedError(str(error)) from error
        raise RefusedError("Stopped before its turn.")

    done = actions.apply_plan(space, Plan(moves), actions.no_progress, verify=verify)
    return Trashed([move.source for move in done.moves], left | {one.path: one.reason for one in done.left}, done.batch)
