"""Keeping a folder out of the index when it, or a folder above it, is renamed or moved.

An exclusion that names one folder by its path gives that folder an identity. When the folder turns up elsewhere, an
exclusion for the new place is written before anything in it is read. Only names and sizes are looked at.
"""

import os
import re
import stat
import time
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice

import xxhash

from desktop_miner.engine.indexing.exclusions import line_for
from desktop_miner.engine.settings import Settings, SettingsFile
from desktop_miner.engine.store.identities import Identities, Identity
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Stamp, stamp_at
from desktop_miner.system import files, renaming
from desktop_miner.system.birth import birth_time

_PATTERN = re.compile(r"^[!#]|(?<!\\)[*?\[]")
_SAMPLE, _DIGEST = 64, 8
# File times come from a coarser clock, which on FAT ticks every two seconds.
_CLOCK_SLACK = 2_000_000


class LeftOut:
    """A folder's identity has a sample of its entries as `hash`, and the time of that sample as `mtime`."""

    def __init__(self, identities: Identities, index: Index, settings: SettingsFile) -> None:
        self._identities, self._index, self._settings = identities, index, settings

    def refresh(self, scanned: Collection[str] = ()) -> None:
        """Give an identity to each folder that the exclusions name now, and to no other.

        Within the `scanned` folders, where no moved one was found, a folder in the place of a known one replaces it.
        """
        identities, named = self._identities, _named_folders(self._settings.load())
        known = identities.left_out()
        identities.erase([one.id for one in known if one.path not in named])
        for folder in named - {one.path for one in known}:
            if os.path.isdir(folder):
                identities.leave_out(folder, forgotten=False)
        due = [one for one in identities.left_out() if one.hash is None or files.is_within(one.path, set(scanned))]
        identities.save([now for one in due if (now := _looked_at(one, one.path)) != one])

    def follow(self, folders: Iterable[str]) -> bool:
        """Look for left-out folders at and above these. Returns whether the exclusions have changed."""
        settings = self._settings.load()
        known = self._identities.left_out() if settings.exclusions else {}
        named = _named_folders(settings) if known else set()
        moved = [one for one in known if one.path in named and not _is_same_inode(one, one.path)]
        folders = set(folders) if known else set()
        if self._follow_copies({one: known[one] for one in known if one.path in named and one not in moved}, folders):
            return True
        if not moved:
            return False
        with self._index.reading():
            unreachable = {found.path for found in self._index.catalog.obstacles()}
            missing = [
                one for one in moved if not (os.path.lexists(one.path) or files.is_within(one.path, unreachable))
            ]
            # It may have been indexed as a copy before the original went.
            if any(not one.lost for one in missing):
                folders = [*folders, *self._index.catalog.folders()]
        candidates, found = _with_parents(folders, settings), {}
        for one in moved:
            place = next((path for path, inode in candidates if inode == one.inode and _is_same_inode(one, path)), None)
            if not place and one in missing:
                place = next((path for path, _ in candidates if _has_its_entries(one, path)), None)
            if place:
                found[one] = place
        if found:
            # A forgotten folder takes its exclusion along. One that the user typed also stays as it was typed.
            old = {line_for(one.path) for one in found if known[one]}
            self._exclude([line_for(place) for place in found.values()], old)
        lost = [one._replace(lost=True) for one in missing if not one.lost and one not in found]
        self._identities.save([*lost, *(_looked_at(one, place) for one, place in found.items())])
        return bool(found)

    def _follow_copies(self, known: dict[Identity, bool], folders: set[str]) -> bool:
        """A move to another volume is a copy until its end, so a new copy there is left out too."""
        names = {os.path.basename(one.path) for one in known}
        near = (folder for folder in folders if not names.isdisjoint(folder.split(os.sep)))
        for place, _ in _with_parents(near, self._settings.load()):
            for one in (one for one in known if _has_its_name(one, place) and _is_being_copied(one, place)):
                with self._index.reading():
                    if self._index.catalog.has_files(place):
                        continue
                self._exclude([line_for(place)])
                self._identities.leave_out(place, forgotten=known[one])
                # From now on the copy counts as a twin that was there all along, so the user can add it.
                self._identities.save([one._replace(mtime=time.time_ns() // 1000 + _CLOCK_SLACK)])
                return True
        return False

    def _exclude(self, new: list[str], old: Collection[str] = ()) -> None:
        self._settings.update(
            lambda now: replace(
                now, exclusions=tuple(dict.fromkeys([*(line for line in now.exclusions if line not in old), *new]))
            )
        )


def _named_folders(settings: Settings) -> set[str]:
    """The paths in added folders that exclusions without wildcards name."""
    named = set()
    for line in settings.exclusions:
        if "/" in line.rstrip("/") and not _PATTERN.search(line):
            path = os.path.expanduser(re.sub(r"\\(.)", r"\1", line))
            whole = os.path.normpath(path)
            if os.path.isabs(whole) and settings.root_of(whole):
                named.add(whole)
            else:
                named |= {os.path.normpath(os.path.join(root.path, path.lstrip("/"))) for root in settings.folders}
    return named


def _with_parents(folders: Iterable[str], settings: Settings) -> list[tuple[str, int]]:
    """These folders and those above them, with their inodes. An added folder is wanted, so it is not among them."""
    roots, seen, found = {root.path for root in settings.folders}, set(), []
    for folder in folders:
        while folder not in seen and folder not in roots and files.is_within(folder, roots):
            seen.add(folder)
            if inode := _inode(folder):
                found.append((folder, inode))
            folder = os.path.dirname(folder)
    return sorted(found)


def _inode(folder: str) -> int | None:
    return stamp.inode if (stamp := stamp_at(folder)) else None


def _is_same_inode(one: Identity, folder: str) -> bool:
    """A new folder often gets the inode of a deleted one."""
    if one.inode is None or _inode(folder) != one.inode:
        return False
    if one.birth and (birth := birth_time(folder)):
        return birth == one.birth
    return _has_its_name(one, folder) or bool(_split(one.hash) & _entries(folder))


def _has_its_name(one: Identity, folder: str) -> bool:
    return os.path.basename(folder) == os.path.basename(one.path)


def _has_its_entries(one: Identity, folder: str) -> bool:
    """Whether this is the folder on another volume. A twin that was there all along is not."""
    if not _made_since(one, folder) or not (sample := _split(one.hash)):
        return False
    shared = len(sample & (entries := _entries(folder)))
    return shared > 0 if _has_its_name(one, folder) else 2 * shared > max(len(sample), min(len(entries), _SAMPLE))


def _made_since(one: Identity, folder: str) -> int | None:
    """When the folder was made, in microseconds, if that was after the sample of `one` was taken."""
    try:
        made = birth_time(folder) or os.lstat(folder).st_ctime_ns // 1000
    except OSError:
        return None
    return made if made >= max((one.mtime or 0) - _CLOCK_SLACK, (one.birth or 0) + 1) else None


def _is_being_copied(one: Identity, folder: str) -> bool:
    """Whether this is a new folder on another volume, with files of the one that is still in its place."""
    if not (made := _made_since(one, folder)) or renaming.volume_of(folder) == renaming.volume_of(one.path):
        return False
    paths = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    sizes = [(stamp_at(path), stamp_at(files.rebased(path, folder, one.path))) for path in islice(paths, _SAMPLE)]
    if any(copy and original and copy.size == original.size > 0 for copy, original in sizes):
        return True
    # Its first file is half written. Or a file manager moves one file at a time, and so changes the original folder.
    begun = len(sizes) == 1 and all(copy and original and copy.size <= original.size for copy, original in sizes)
    return begun or bool((now := stamp_at(one.path)) and now.mtime >= made)


def _looked_at(one: Identity, folder: str) -> Identity:
    if not (inode := _inode(folder)):
        return one
    sample = b"".join(sorted(_entries(folder))[:_SAMPLE])
    when = one.mtime if one.mtime and (sample, inode) == (one.hash, one.inode) else time.time_ns() // 1000
    return one.seen_at(folder, Stamp(0, when, inode))._replace(hash=sample)


def _entries(folder: str) -> set[bytes]:
    """A hash of each entry's name and size."""
    try:
        listing = files.list_folder(folder)
    except OSError:
        return set()
    return {
        xxhash.xxh3_64_digest(os.fsencode(name), seed=0 if stat.S_ISDIR(status.st_mode) else status.st_size)
        for name, status in listing.items()
        if not isinstance(status, OSError) and not name.startswith(".")
    }


def _split(sample: bytes | None) -> set[bytes]:
    return {sample[start : start + _DIGEST] for start in range(0, len(sample), _DIGEST)} if sample else set()
