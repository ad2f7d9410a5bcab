"""What the user chose: its files, members of other files and what has to be left; and its sums."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from desktop_miner.engine.presence import Presence
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.actions.mover import AWAY
from desktop_miner.model import Place, State
from desktop_miner.system.files import absolute, is_within
from desktop_miner.values.facts import Money
from desktop_miner.values.filing import Left, Tally

Document = Place | str | Path

_MEMBER = "It is inside another file. It can be copied out or exported, but not changed."
_CHANGED = "It has changed since it was listed. Look at it, and try again."


@dataclass
class Chosen:
    paths: list[str] = field(default_factory=list)
    members: list[Place] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    """The files that were left because the index is behind them."""


def indexed_path(path: str | Path) -> str:
    """The path as the index spells it. A link in the last part is not followed, or the link's target would move."""
    folder, name = os.path.split(os.path.abspath(os.path.expanduser(path)))
    return os.path.join(absolute(folder), name)


def place_of(document: Document) -> Place:
    if isinstance(document, Place):
        return Place(indexed_path(document.path), document.member)
    return Place(indexed_path(document))


def left(place: Place, reason: str) -> Left:
    return Left(os.path.join(place.path, place.member.lstrip("/")) if place.member else place.path, reason)


def sort_out(space: Workspace, documents: Iterable[Document], changing: bool = False) -> Chosen:
    """`changing` is for an action that takes the files from their places."""
    from_index = {place_of(document): isinstance(document, Place) for document in documents}
    files = {place.path for place in from_index if not place.member}
    listed = [place.path for place, is_hit in from_index.items() if is_hit and changing and not place.member]
    offline, changed = _ask_index(space, listed)
    presence, chosen = Presence(space), Chosen(changed=sorted(changed))
    for place in from_index:
        # It goes with its folder, or with the file that holds it.
        if (changing and place.member and place.path in files) or is_within(os.path.dirname(place.path), files):
            continue
        if place.member and changing:
            chosen.left.append(left(place, _MEMBER))
        elif not os.path.lexists(place.path) and (is_within(place.path, offline) or presence.is_offline(place.path)):
            chosen.left.append(left(place, AWAY))
        elif place.member:
            chosen.members.append(place)
        elif place.path in changed:
            chosen.left.append(left(place, _CHANGED))
        else:
            chosen.paths.append(place.path)
    return chosen


def tally(space: Workspace, places: Collection[Place]) -> Tally:
    with space.reading() as index:
        ids = [key for place in places if (key := index.catalog.document_id(place.path, place.member))]
        matrix, facts = index.snapshots.matrix(), index.facts.of(ids)
        content = matrix["content"]
        copies = matrix.live & (content != 0) & np.isin(content, content[ids])
        copies[ids] = False
        size = int(matrix["size"][ids].sum())
    amounts = defaultdict(list)
    for one in facts.values():
        if one.total:
            amounts[one.total.currency].append(one.signed_total)
    currencies = sorted(amounts, key=lambda currency: -len(amounts[currency]))
    totals = [Money(f"{sum(amounts[currency]):f}", currency) for currency in currencies]
    return Tally(len(places), size, totals, int(np.count_nonzero(copies)))


def _ask_index(space: Workspace, paths: list[str]) -> tuple[set[str], set[str]]:
    """The folders that are offline, and which of `paths` have changed since they were indexed."""
    if not space.home.index.exists():
        return set(), set()
    with space.reading() as index:
        offline = {one.path for one in index.catalog.obstacles() if one.state == State.OFFLINE}
        files = index.catalog.files(paths)
    changed = set()
    for file in filter(None, files):
        with suppress(OSError):
            now = stamp_of(os.lstat(file.path))
            if not file.placeholder and (now.size, now.mtime) != (file.stamp.size, file.stamp.mtime):
                changed.add(file.path)
    return offline, changed
