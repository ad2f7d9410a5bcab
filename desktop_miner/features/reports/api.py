"""`library.reports`: statistics, spending, duplicates, and trashing spare copies."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import date
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.store.digests import Digests
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, MinerError, QueryError
from desktop_miner.features.actions.api import (
    RefusedError,
    apply_plan,
    fingerprint,
    indexed_path,
    no_progress,
    why_left,
)
from desktop_miner.features.filing.api import Destinations, why_managed
from desktop_miner.features.indexing.api import obstacles
from desktop_miner.features.reports import identical, versions
from desktop_miner.features.reports.breakdowns import count_files
from desktop_miner.features.reports.duplicate_groups import DiskCheck, DiskFile, describe
from desktop_miner.features.reports.selected_files import as_query, document_mask, file_mask
from desktop_miner.features.reports.trashing import survivor_of
from desktop_miner.model import Progress, Report, State, as_list
from desktop_miner.system.files import absolute
from desktop_miner.values.filing import Move, Plan
from desktop_miner.values.reports import (
    LEAST_SIMILARITY,
    USUAL_SIMILARITY,
    Duplicates,
    Selection,
    Spending,
    Stats,
    Trashed,
)

_EVERYTHING = Selection()


class Reports:
    """A `Selection` limits a report to a folder, a search or given files. `progress` may raise to stop."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def stats(self, selection: Selection = _EVERYTHING, *, limit: int = 20, spending: bool = False) -> Stats:
        """What the files are and where the space went. `limit` is how many of the largest and oldest are listed.

        `spending` also fills `Stats.spending`.
        """
        if limit < 0:
            raise QueryError("The limit cannot be negative.")
        selection = replace(selection, under=selection.under and absolute(selection.under))
        roots = [root.path for root in self._space.settings.load().folders]
        with self._space.reading() as index:
            mask = file_mask(self._space, index, selection)
            query = as_query(index, selection, mask)
            stats = count_files(index, index.snapshots.matrix(), mask, selection.name, query, roots, limit)
        return replace(stats, spending=self.spending(selection)) if spending else stats

    def spending(self, selection: Selection = _EVERYTHING, *, wait: bool = True) -> Spending:
        """What was spent, with each purchase counted once, and what is due or ends soon.

        With `wait`, papers whose facts are still to be read are read first.
        """
        from desktop_miner.features.facts.api import catch_up
        from desktop_miner.features.reports.spending import spending_in

        with self._space.apart() as space:
            if wait and space.home.index.exists():
                catch_up(space)
            with space.reading() as index:
                return spending_in(index, document_mask(space, index, selection), date.today())

    def duplicates(
        self,
        selection: Selection = _EVERYTHING,
        *,
        near: bool = False,
        similarity: float = USUAL_SIMILARITY,
        progress: Report | None = None,
    ) -> list[Duplicates]:
        """Groups of identical files, the most wasteful first.

        `near` also groups versions of one document, and copies of a picture that were resized, recompressed or turned.
        """
        if not LEAST_SIMILARITY <= similarity <= 1:
            raise QueryError(f"The similarity must be from {LEAST_SIMILARITY} to 1.")
        report = progress or no_progress
        with self._space.apart() as space:
            settings = space.settings.load()
            offline = [one.path for one in obstacles(space) if one.state == State.OFFLINE]
            with space.reading() as index:
                places = Destinations(settings, index.catalog.folders(), offline, cache(why_managed))
                files = file_mask(space, index, selection)
                suspects = index.catalog.summaries(identical.suspects(index.snapshots.matrix(), files).tolist())
            disk = DiskCheck(settings, offline, lambda folder: (places.rank(folder), places.is_managed(folder)))
            with closing(Digests(space.home)) as digests:
                hasher = identical.Hasher(digests, disk.is_offline, report)
                same = [disk.look(group, hasher.still_holds) for group in hasher.identical(suspects)]
                if selection == Selection():
                    digests.keep_only(file.id for file in suspects)
            groups = _pictures(space, selection, disk, report) if near else []
            taken = {path for group in groups for path in group.paths}
            groups += _versions(space, selection, similarity, disk, same, taken, report) if near else []
            taken = {path for group in groups for path in group.paths}
            groups += filter(None, (describe(seen) for seen in same if not any(one.file.path in taken for one in seen)))
            return sorted(groups, key=lambda group: (-group.reclaimable, group.copies[0].path))

    def trash(
        self, paths: Iterable[str | Path], groups: Sequence[Duplicates], *, progress: Report | None = None
    ) -> Trashed:
        """Send these copies to the trash, each only if another of its group in `groups` stays and is still the same.

        They are one batch of the journal. Each is checked right before its turn, while nothing else can move.
        """
        going = dict.fromkeys(map(indexed_path, as_list(paths)))
        moves, left = [], {}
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
            tick = partial(progress or no_progress, Progress("tidying", next(turns), len(moves)))
            try:
                if not stopped:
                    tick()
                    return survivor_of(*listed[path], going, self._space.settings.load(), tick)
            except CancelledError:
                stopped = True
            except MinerError as error:
                raise RefusedError(str(error)) from error
            raise RefusedError("Stopped before its turn.")

        with self._space.apart() as space:
            done = apply_plan(space, Plan(moves), no_progress, verify=verify)
        left |= {one.path: one.reason for one in done.left}
        return Trashed([move.source for move in done.moves], left, done.batch)


def _pictures(space: Workspace, selection: Selection, disk: DiskCheck, report: Report) -> list[Duplicates]:
    from desktop_miner.features.reports.similar_pictures import similar_pictures

    with space.reading() as index:
        mask = file_mask(space, index, selection) & (index.snapshots.matrix()["kind"] == KINDS.index("picture"))
        files = index.catalog.summaries(np.flatnonzero(mask).tolist())
    here = [one for one in disk.look(files, lambda file: False) if one.standing == "here"]
    return similar_pictures(space.index, here, report)


def _versions(
    space: Workspace,
    selection: Selection,
    similarity: float,
    disk: DiskCheck,
    same: list[list[DiskFile]],
    taken: set[str],
    report: Report,
) -> list[Duplicates]:
    """Groups of versions of one document. `same` are the groups of identical files. `taken` paths are left out."""

    def current() -> tuple[Array, Array]:
        with space.reading() as index:
            documents = np.flatnonzero(file_mask(space, index, selection))
            return documents, index.snapshots.matrix()["text"][documents]

    signatures = versions.signatures_of(space.index, *current(), report)
    family = versions.families(signatures, similarity)
    with space.reading() as index:
        documents, texts = current()
        labels = np.array([family.get(text, -1) for text in texts.tolist()], np.intp)
        related = index.catalog.summaries(documents[identical.repeated(labels) & (labels >= 0)].tolist())
    members: dict[int, list[DiskFile]] = {}
    for seen in disk.look([file for file in related if file.path not in taken], lambda file: False):
        members.setdefault(family[seen.file.text_hash], []).append(seen)
    content = {one.file.id: number for number, group in enumerate(same) for one in group}
    parts = (part for seen in members.values() for part in versions.by_document(space.index, seen))
    # Pictures with the same words, such as a caption or an app's menus, are not versions of each other.
    parts = (seen for seen in parts if any(one.file.kind != "picture" for one in seen))
    differing = (seen for seen in parts if len({content.get(one.file.id, one.inode) for one in seen}) > 1)
    alike, replaces = partial(versions.similarity, signatures), versions.draft_test(space.index, signatures)
    return [group for seen in differing if (group := describe(seen, alike, replaces))]
