"""From files and the folders they should go to, to a plan. Planning only looks at the disk."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import count

from desktop_miner.errors import MinerError
from desktop_miner.features.actions import companions, transfer
from desktop_miner.system import aliases, renaming
from desktop_miner.system.files import is_inside
from desktop_miner.values.filing import Left, Move, Plan, StepKind

UNFINISHED = "It is still being downloaded."

_DOWNLOAD_ENDINGS = (
    ".part",
    ".crdownload",
    ".download",
    ".partial",
    ".opdownload",
    ".filepart",
    ".aria2",
    ".!qb",
    ".!ut",
)
_LONGEST_NAME = 255
_SHARED_START = 4
"""Companions' names agree at least this far, as IMG_1234 and IMG_O1234 do."""


class Listing:
    """One folder's entries, and which of them belong together. With `near`, only that name's possible companions."""

    def __init__(self, folder: str, near: str = "") -> None:
        start = near[:_SHARED_START].partition(".")[0].casefold()
        try:
            self.names = sorted(name for name in os.listdir(folder) if name.casefold().startswith(start))
        except OSError:
            self.names = []
        self.unfinished: set[str] = set()
        """Partial downloads, and the empty files that browsers keep under their final names."""
        self.leader: dict[str, str] = {}
        """For each sidecar, the file that it travels with."""
        self.companions: dict[str, list[str]] = defaultdict(list)
        for name in self.names:
            stem, ending = os.path.splitext(name)
            if ending.lower() in _DOWNLOAD_ENDINGS:
                # Firefox writes "report.Ab12Cd34.pdf.part" beside an empty "report.pdf".
                self.unfinished |= {name, stem, re.sub(r"\.[\w-]{8}(?=\.)", "", stem, count=1)}
        self._owner = companions.owners(folder, self.names)
        for name, leader in self._owner.items():
            while leader in self._owner:
                leader = self._owner[leader]
            self.leader[name] = leader
            self.companions[leader].append(name)

    def group(self, name: str, apart: Callable[[str], bool]) -> list[str]:
        """`name` and its companions, except the pictures or clips that go `apart`, and their sidecars."""
        if name in self.leader and not companions.is_shot(name):
            return [name]
        leader = self.leader.get(name, name)
        others = (other for other in (leader, *self.companions.get(leader, ())) if other != name)
        return [name, *(one for one in others if not apart(one if companions.is_shot(one) else self._owner[one]))]


def numbered(name: str, number: int, is_folder: bool = False) -> str:
    """`scan.pdf`, then `scan (2).pdf`."""
    if number == 1:
        return name
    parts = None if is_folder else re.fullmatch(r"(.+?)((?:\.tar)?\.\w{1,10})", name, re.DOTALL)
    stem, ending = parts.groups() if parts else (name, "")
    ending = f" ({number}){ending}"
    while len(os.fsencode(stem + ending)) > _LONGEST_NAME:
        stem = stem[:-1]
    return stem + ending


def crossing(source_folder: str, folder: str) -> str | None:
    """A warning if a move enters a synced folder or another volume."""
    synced = renaming.synced_top(folder)
    if synced and not is_inside(source_folder, synced[0]):
        return f"It enters a folder synced by {synced[1]}."
    if renaming.volume_of(source_folder) != renaming.volume_of(folder):
        return "It goes to another volume."
    return None


def why_left(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "It, or its folder, is no longer there."
    return f"{error.strerror}." if error.strerror else str(error)


def require_name(name: str) -> None:
    if not name.strip() or name in (".", "..") or re.search(r"[/\\\x00-\x1f]", name):
        raise MinerError(f"“{name}” is not a file's name. A name is not empty, and holds no slash or line break.")
    if len(os.fsencode(name)) > _LONGEST_NAME:
        raise MinerError(f"That name is too long. The most is {_LONGEST_NAME} bytes.")


def _renamed_together(folder: str, names: list[str], new_name: str) -> list[str]:
    """The first of `names`, and those of its companions that get a new name with it."""
    source, target = os.path.join(folder, names[0]), os.path.join(folder, new_name)
    if os.path.lexists(target) and aliases.is_one_entry(source, target) and not aliases.differ_in_case(source, target):
        raise transfer.RefusedError("Its drive takes the two names for one. Give it another name first.")
    # A saved page names its folder inside, so that folder keeps its name.
    files = (name for name in names[1:] if not os.path.isdir(os.path.join(folder, name)))
    return [names[0], *(name for name in files if companions.renamed(name, names[0], new_name) != name)]


class Planner:
    """Reserves each name that it gives out, so that two planned moves never collide.

    `fixed` are folders that must not move: the indexed ones, and the app's own. With `copying`, the files are copied.
    """

    def __init__(self, fixed: Iterable[str], copying: bool = False) -> None:
        self._fixed, self._copying = list(fixed), copying
        self._listing, self._crossing = cache(Listing), cache(crossing)
        self._reserved: set[str] = set()
        self._next_number: dict[tuple[str, str], int] = {}

    def plan(
        self,
        pairs: Mapping[str, str],
        copies: Mapping[str, str],
        confidences: Mapping[str, float] | None = None,
        new_names: Mapping[str, str] | None = None,
    ) -> Plan:
        """`pairs` gives files their folders. `copies` go to the trash, and name the identical file that stays."""
        plan, going = Plan(), pairs.keys() | copies.keys()
        groups = self._groups(pairs, copies)
        for source in (*groups, *(copy for copy in copies if copy not in pairs)):
            home, name = os.path.split(source)
            leader = self._listing(home).leader.get(name)
            if source not in pairs and leader and os.path.join(home, leader) in pairs and not companions.is_shot(name):
                continue
            try:
                if name in self._listing(home).unfinished:
                    raise transfer.RefusedError(UNFINISHED)
                if source in pairs:
                    first, *others = self._moves(source, pairs[source], groups[source], (new_names or {}).get(source))
                    plan.moves.extend([replace(first, confidence=(confidences or {}).get(source)), *others])
                elif copies[source] in going:
                    raise transfer.RefusedError("The file that it is a copy of would not stay.")
                else:
                    plan.moves.append(Move(source, copies[source], transfer.fingerprint(source), trash=True))
            except OSError as error:
                plan.left.append(Left(source, why_left(error)))
        return plan

    def plan_trash(self, sources: Iterable[str]) -> Plan:
        """Exactly these go to the trash, without their companions. No copy has to stay."""
        plan = Plan()
        for source in sources:
            try:
                self._require_movable(source)
                plan.moves.append(Move(source, source, transfer.fingerprint(source), trash=True, identical=False))
            except OSError as error:
                plan.left.append(Left(source, why_left(error)))
        return plan

    def reserve(self, folder: str, name: str) -> str:
        """A free path for a new file of this name."""
        return self._free_targets(folder, [name], [False], name)[0]

    def _require_movable(self, source: str) -> None:
        if any(is_inside(fixed, source) for fixed in self._fixed):
            raise transfer.RefusedError("It is, or holds, one of the library's own folders.")

    def _groups(self, pairs: Mapping[str, str], copies: Mapping[str, str]) -> dict[str, list[str]]:
        """For each file, the names that move with it. A raw file or clip with a folder of its own goes there."""

        def priority(source: str) -> int:
            home, name = os.path.split(source)
            return 0 if name not in self._listing(home).leader else 1 if companions.is_shot(name) else 2

        groups, taken = {}, set[str]()
        for source in sorted(pairs, key=priority):
            if source not in taken:
                home, name = os.path.split(source)

                def apart(other: str, home: str = home, source: str = source) -> bool:
                    path = os.path.join(home, other)
                    elsewhere = pairs[path] != pairs[source] if path in pairs else path in copies
                    return elsewhere or path in taken

                groups[source] = self._listing(home).group(name, apart)
                taken.update(os.path.join(home, each) for each in groups[source])
        return {source: groups[source] for source in pairs if source in groups}

    def _moves(self, source: str, folder: str, names: list[str], new_name: str | None) -> list[Move]:
        home, name = os.path.dirname(source), new_name or names[0]
        action: StepKind = "copy" if self._copying else "rename" if home == folder else "move"
        if action == "rename":
            if name == names[0]:
                raise transfer.RefusedError(
                    "It has that name already." if new_name else "It is in that folder already."
                )
            names = _renamed_together(home, names, name)
        if is_inside(folder, source):
            raise transfer.RefusedError("A folder cannot go into itself.")
        if not self._copying:
            self._require_movable(source)
        if os.path.lexists(folder) and not os.path.isdir(folder):
            raise transfer.RefusedError(f"{folder} is not a folder.")
        sources = [os.path.join(home, each) for each in names]
        fingerprints = list(map(transfer.fingerprint, sources))
        targets, warning = (
            self._free_targets(folder, names, list(map(os.path.isdir, sources)), name, action == "rename"),
            self._crossing(home, folder),
        )
        return [
            Move(each, target, found, warning=warning, companion_of=None if each == source else source, action=action)
            for each, target, found in zip(sources, targets, fingerprints, strict=True)
        ]

    def _free_targets(
        self, folder: str, names: list[str], are_folders: list[bool], wanted: str, in_place: bool = False
    ) -> list[str]:
        """`wanted` is the name for the first of `names`. `in_place`: they are in that folder, and are renamed."""
        stem, key = os.path.splitext(wanted)[0], (folder, wanted)
        for number in count(self._next_number.get(key, 1)):
            needed = []
            if number > 1 and any(are_folders[1:]):
                # A saved page names its folder inside, so both keep their names, in a folder of their own.
                needed = [os.path.join(folder, numbered(stem, number, is_folder=True))]
                targets = [os.path.join(needed[0], name) for name in (wanted, *names[1:])]
            else:
                first = numbered(wanted, number, are_folders[0])
                renamed = [
                    name if is_folder else companions.renamed(name, names[0], first)
                    for name, is_folder in zip(names[1:], are_folders[1:], strict=True)
                ]
                targets = [os.path.join(folder, name) for name in (first, *renamed)]
            # Many file systems ignore case, and how an accent is encoded.
            keys = {unicodedata.normalize("NFC", path).casefold() for path in (*needed, *targets)}
            taken = (
                os.path.lexists(target) and not (in_place and aliases.is_other_case(os.path.join(folder, name), target))
                for name, target in zip(names, targets, strict=True)
            )
            if self._reserved.isdisjoint(keys) and not any(map(os.path.lexists, needed)) and not any(taken):
                break
        self._reserved |= keys
        self._next_number[key] = number + 1
        return targets
