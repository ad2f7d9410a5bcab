"""Keeping each file's identity with the file, by what a scan has found.

This runs before the index takes the changes, so after a crash the next scan finds them again. It needs no earlier
index: to a rebuilt one, every file is new.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from desktop_miner.engine.indexing import hashing
from desktop_miner.engine.indexing.reconcile import ScanPlan
from desktop_miner.engine.indexing.scan import Survey
from desktop_miner.engine.store.catalog import FileRecord
from desktop_miner.engine.store.identities import Identities, Identity
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import FileResult, Stamp, stamp_at
from desktop_miner.engine.text.dates import MONTHS
from desktop_miner.system.birth import birth_time
from desktop_miner.system.files import is_within

_COMPARED_BLOCKS = 4
_MOST_ORPHANS = 200


class Follower:
    def __init__(self, identities: Identities, index: Index) -> None:
        self._identities, self._index = identities, index
        self._orphans: dict[str, list[tuple[Identity, set[str]]]] = {}
        """For each new file still to be read: the files that vanished in the same scan, with their words."""

    def scanned(self, survey: Survey, plan: ScanPlan, on_progress: Callable[[], None]) -> None:
        identities = self._identities
        _complete_fresh(identities, self._index)
        if not (survey.new or survey.differing or survey.gone or survey.placeholders) or not identities.has_files():
            return
        changes = _Search(identities, self._index, survey, plan, on_progress).changes()
        identities.save(changes)
        if added := [job.path for job in plan.jobs if job.why == "added"]:
            went = [one for one in changes if one.lost or one.former][:_MOST_ORPHANS]
            orphans = [(one, self._words(one.former or one.path)) for one in went]
            self._orphans |= dict.fromkeys(added if orphans else (), orphans)

    def stored(self, files: Sequence[FileResult]) -> None:
        """Keep the hashes of files that were read, to know them on another volume."""
        for result in files if self._orphans else ():
            self._adopt_orphan(result)
        hashes = {result.path: result.hash for result in files if result.hash}
        if hashes and self._identities.has_files():
            changed = (one for one in self._identities.at(hashes) if one.hash != hashes[one.path])
            self._identities.set_hashes({one.id: hashes[one.path] for one in changed})

    def _adopt_orphan(self, result: FileResult) -> None:
        """Saved by rename and then renamed: only the text is left to go by."""
        path, ending = result.path, os.path.splitext(result.path)[1]
        orphans = [(one, old) for one, old in self._orphans.pop(path, ()) if (one.former or one.path).endswith(ending)]
        words = self._words(path) if orphans else set()
        fitting = [one for one, old in orphans if _is_edited(one, old, path, words) and _is_younger(path, one)]
        if len(fitting) == 1 and self._identities.at([fitting[0].path, path]) == fitting:
            self._identities.save([fitting[0].seen_at(path, result.stamp)._replace(former=None)])

    def _words(self, path: str) -> set[str]:
        with self._index.reading():
            if not (document := self._index.catalog.document_id(path, None)):
                return set()
            blocks = min(self._index.catalog.documents([document])[0].blocks, _COMPARED_BLOCKS)
            return set(re.findall(r"\w+", self._index.texts.text(document, 0, blocks)[1])) if blocks else set()


def _is_edited(one: Identity, old: set[str], path: str, new: set[str]) -> bool:
    """Whether the file at `path`, with the words `new`, is a later version of one that had the words `old`."""
    if 2 * len(old & new) <= max(len(old), len(new)):
        return False
    if not (any(map(_is_figure_or_month, old - new)) and any(map(_is_figure_or_month, new - old))):
        return True
    # Next month's bill also replaces figures. So the name must carry on the old one, in a format that people edit.
    stem, ending = os.path.splitext(os.path.basename(one.former or one.path).casefold())
    return ending != ".pdf" and stem in os.path.basename(path).casefold().removesuffix(ending)


def _is_figure_or_month(word: str) -> bool:
    return any(map(str.isdigit, word)) or word.lower() in MONTHS


def _complete_fresh(identities: Identities, index: Index) -> None:
    """Give new identities what the index knows of their files."""
    if not (fresh := identities.fresh()):
        return
    completed = []
    with index.reading():
        for one, file in zip(fresh, index.catalog.files([one.path for one in fresh]), strict=True):
            if one.inode is None:
                file = file or _moved_before_upgrade(identities, index, one)
                # What is at the path now may be another file than the one in the index.
                if file and stamp_at(file.path) == file.stamp:
                    one = one.seen_at(file.path, file.stamp)
                elif file:
                    one = one._replace(
                        path=file.path, size=file.stamp.size, mtime=file.stamp.mtime, inode=file.stamp.inode
                    )
            completed.append(one._replace(hash=file.hash if file else one.hash, fresh=False))
    identities.save(completed)


def _moved_before_upgrade(identities: Identities, index: Index, one: Identity) -> FileRecord | None:
    """Version 1 of user.db kept a stale path, with a hash, a size or a text hash by which to find the file."""
    texts = identities.example_texts(one)
    if os.path.lexists(one.path) or not (one.hash or one.size or texts):
        return None
    return next(iter(index.catalog.files_like(one.hash, os.path.basename(one.path), one.size, texts)), None)


class _Search:
    """Where the files with an identity are after one scan. The surest evidence is tried first."""

    def __init__(
        self, identities: Identities, index: Index, survey: Survey, plan: ScanPlan, on_progress: Callable[[], None]
    ) -> None:
        self._identities, self._index, self._on_progress = identities, index, on_progress
        self._new = dict(survey.new)
        self._arrivals = self._new | {file.path: stamp for file, stamp in survey.differing}
        self._in_cloud = {path: stamp for path, stamp, known in survey.placeholders if not known}
        self._arrivals |= self._in_cloud
        self._gone = {file.path for file in survey.gone}
        self._only_moved = {path for _, path, _ in plan.moves}
        with index.reading():
            self._unreachable = {found.path for found in (*index.catalog.obstacles(), *survey.obstacles)}
            self._rebuilt = not index.catalog.last_change()
        self._hash = cache(lambda path: None if path in self._in_cloud else hashing.of_path(path))
        self._twins: dict[str, list[FileRecord]] = defaultdict(list)
        self._groups: dict[object, list[str]] = {}
        self._backups: dict[int, str] = {}
        self._taken: set[str] = set()
        self._found: dict[int, Identity] = {}

    def changes(self) -> list[Identity]:
        if self._rebuilt:
            concerned = self._identities.files()
        else:
            concerned = self._identities.at([*self._arrivals, *self._gone])
            concerned += self._identities.resembling(list(self._arrivals.items()))
        before = {one.id: one for one in concerned}
        left = self._place(before.values(), self._by_inode, lambda path, stamp: stamp.inode)
        left = self._place(left, self._at_its_path)
        left = self._missing(left)
        left = self._place(left, self._by_size_and_time, lambda path, stamp: stamp.size_and_time)
        left = self._place(left, self._by_content, lambda path, stamp: stamp.size)
        left = [one for one in left if not one.lost or one.id in self._backups]
        self._look_up_twins([one for one in left if one.path in self._gone])
        left = self._place(left, self._copied_earlier)
        # A file that only moved is not another one's new version.
        self._taken |= self._only_moved
        left = self._place(left, self._by_name, lambda path, stamp: os.path.basename(path))
        self._found |= {
            one.id: self._seen(one, self._backups[one.id]) if one.id in self._backups else one._replace(lost=True)
            for one in left
        }
        return [one for one in self._found.values() if one != before[one.id]]

    def _place(
        self,
        identities: Iterable[Identity],
        find: Callable[[Identity], Identity | None],
        key: Callable[[str, Stamp], object] | None = None,
    ) -> list[Identity]:
        """Returns the identities that `find` could not locate. `find` can look up the new files by `key`."""
        left, identities = [], list(identities)
        self._groups = defaultdict(list)
        if key and identities:
            for path, stamp in self._arrivals.items():
                self._groups[key(path, stamp)].append(path)
        for one in identities:
            self._on_progress()
            if now := find(one):
                self._found[one.id] = now
                self._taken.add(now.path)
            else:
                left.append(one)
        return left

    def _free(self, key: object) -> list[str]:
        return [path for path in self._groups.get(key, ()) if path not in self._taken]

    def _seen(self, one: Identity, path: str) -> Identity:
        former = one.former if path == one.path else one.path if _is_backup_name(path, one.path) else None
        return one.seen_at(path, self._arrivals[path])._replace(former=former)

    def _by_inode(self, one: Identity) -> Identity | None:
        """Renamed or moved within its volume, and perhaps edited in place."""
        if one.former in self._new and one.former not in self._taken:
            return self._seen(one, one.former)
        paths = [path for path in self._free(one.inode) if self._is_same_inode(one, path)]
        if one.path in paths:
            return self._seen(one, one.path)
        here = stamp_at(one.path)
        if not paths or (here and here[2] == one.inode and one.path not in self._gone):
            return None  # Another name of the same inode is a hard link.
        return self._unless_backup(one, paths[0])

    def _unless_backup(self, one: Identity, path: str) -> Identity | None:
        """An editor may have set the file aside as it saved. Then the new version is looked for first."""
        if not _is_backup_name(path, one.path):
            return self._seen(one, path)
        self._backups.setdefault(one.id, path)
        self._taken.add(path)
        return None

    def _is_same_inode(self, one: Identity, path: str) -> bool:
        """A new file often gets the inode of a deleted one."""
        if one.birth and (birth := birth_time(path)):
            return birth == one.birth
        if self._arrivals[path] == one.stamp:
            return not one.hash or bool((one.mtime or 0) % 1_000_000) or one.hash == self._hash(path)
        return path == one.path

    def _at_its_path(self, one: Identity) -> Identity | None:
        """Saved by rename, or restored. If another identity has moved here, the two become one."""
        if one.path not in self._arrivals:
            return None
        return one if one.path in self._taken else self._seen(one, one.path)

    def _missing(self, identities: list[Identity]) -> list[Identity]:
        """Those that have left their path. A file whose drive is away has not."""
        with self._index.reading():
            known = self._index.catalog.files([one.path for one in identities])
        return [
            one
            for one, file in zip(identities, known, strict=True)
            if one.path in self._gone
            or not (file or is_within(one.path, self._unreachable) or os.path.lexists(one.path))
        ]

    def _by_size_and_time(self, one: Identity) -> Identity | None:
        """Moved to another volume. A time in whole seconds, as from an archive, proves little."""
        exact_time = bool((one.mtime or 0) % 1_000_000)
        for path in self._nearest_first(one, (one.size, one.mtime)):
            same_name = os.path.basename(path) == os.path.basename(one.path)
            if (same_name and exact_time) or (one.hash == self._hash(path) if one.hash else same_name or exact_time):
                return self._unless_backup(one, path)
        return None

    def _by_content(self, one: Identity) -> Identity | None:
        """Copied and deleted, or moved to a volume with coarser times. Of a lost file, this would be a mere copy."""
        if one.lost or not (one.size and one.hash):
            return None
        path = next((path for path in self._nearest_first(one, one.size) if self._hash(path) == one.hash), None)
        return self._unless_backup(one, path) if path else None

    def _nearest_first(self, one: Identity, key: object) -> list[str]:
        return sorted(self._free(key), key=lambda path: -_shared_ending(path, one.path))

    def _look_up_twins(self, identities: list[Identity]) -> None:
        with self._index.reading():
            for file in self._index.catalog.files_with([one.hash for one in identities if one.hash]):
                self._twins[os.path.basename(file.path)].append(file)

    def _copied_earlier(self, one: Identity) -> Identity | None:
        """A long move to another volume: an earlier scan saw the copy, and this one sees the original go."""
        if one.path not in self._gone or not one.size:
            return None
        for file in self._twins.get(os.path.basename(one.path), ()):
            same = (file.stamp.size, file.stamp.mtime // 2_000_000) == (one.size, (one.mtime or 0) // 2_000_000)
            free = file.path not in self._gone and file.path not in self._taken and not self._identities.at([file.path])
            # A copy that is older than the file's inode is where the file came from, not where it went.
            if same and free and file.hash == one.hash and _is_younger(file.path, one):
                return one.seen_at(file.path, file.stamp)._replace(former=None)
        return None

    def _by_name(self, one: Identity) -> Identity | None:
        """Saved by rename and moved, both since the last scan: only the name is left, and it must be clear."""
        paths = [path for path in self._free(os.path.basename(one.path)) if path in self._new]
        paths = [path for path in paths if self._new[path][1] >= (one.mtime or 0) and _is_younger(path, one)]
        closest = max((_shared_ending(path, one.path) for path in paths), default=0)
        best = [path for path in paths if _shared_ending(path, one.path) == closest]
        return self._seen(one, best[0]) if len(best) == 1 else None


def _is_younger(path: str, one: Identity) -> bool:
    """True also where the file system does not say."""
    birth = birth_time(path)
    return birth is None or birth >= (one.birth or 0)


def _is_backup_name(path: str, original: str) -> bool:
    """Whether its name holds the stem of `original` and has another ending: a.txt~, a.bak, a.txt.1."""
    name, (stem, ending) = os.path.basename(path), os.path.splitext(os.path.basename(original))
    return stem in name and not name.lower().endswith((ending or stem).lower())


def _shared_ending(path: str, other: str) -> int:
    """How many names at the end of the two paths are equal."""
    parts: Sequence[list[str]] = [one.split(os.sep)[::-1] for one in (path, other)]
    return len(os.path.commonprefix(parts))
