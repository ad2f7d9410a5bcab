"""Files with the same bytes: by size, then by a hash of both ends, then by a hash of the whole."""

import os
import stat
import time
from collections.abc import Callable, Hashable, Iterable
from io import FileIO

import numpy as np
import xxhash

from desktop_miner.engine.store.catalog import FileSummary
from desktop_miner.engine.store.digests import Digest, Digests
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.model import Progress
from desktop_miner.system.files import is_placeholder, open_to_read

_END = 4096
_SMALL = 16 * _END
"""Up to this size, reading a whole file costs no more than reading its ends."""
_PIECE = 1 << 17
_SAVE_SECONDS = 2
_REPORT_SECONDS = 0.1


def suspects(matrix: Matrix, files: Array) -> Array:
    """The documents that may be duplicates: they share a hash, or a size where one of them has no hash."""
    ids = np.flatnonzero(files & (matrix["size"] > 0))
    sizes, content = matrix["size"][ids], matrix["content"][ids]
    unknown = content == 0
    return ids.compress((repeated(content) & ~unknown) | (repeated(sizes) & np.isin(sizes, sizes[unknown])))


def repeated(values: Array) -> Array:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[places] > 1


def _groups(files: Iterable[FileSummary], key: Callable[[FileSummary], Hashable | None]) -> list[list[FileSummary]]:
    groups: dict[Hashable | None, list[FileSummary]] = {}
    for file in files:
        groups.setdefault(key(file), []).append(file)
    return [group for value, group in groups.items() if value is not None and len(group) > 1]


class Hasher:
    """Reads as little as it can: hashes come from the index or from an earlier search, and a hard link is read once."""

    def __init__(self, store: Digests, is_offline: Callable[[str], bool], report: Callable[[Progress], object]) -> None:
        self._store, self._is_offline, self._report = store, is_offline, report
        self._known: dict[int, Digest] = {}
        self._unsaved: dict[int, Digest] = {}
        self._linked: dict[tuple[object, ...], bytes] = {}
        self._buffer = memoryview(bytearray(_PIECE))
        self._progress = (0, 0)
        self._saved_at = self._reported_at = time.monotonic()

    def identical(self, files: list[FileSummary]) -> list[list[FileSummary]]:
        kept = self._store.get(file.id for file in files)
        for file in files:
            digest = kept.get(file.id)
            self._known[file.id] = digest if digest and digest.stamp == file.stamp else Digest(file.stamp)
        try:
            unsettled = [
                group for group in _groups(files, lambda file: file.stamp.size) if not all(map(self._whole, group))
            ]
            large = [file for group in unsettled if group[0].stamp.size > _SMALL for file in group]
            self._read_all([file for file in large if not self._known[file.id].ends], whole=False)
            self._read_all([file for group in unsettled for file in self._worth_reading(group)], whole=True)
        finally:
            self._save()
        return _groups(files, self._whole)

    def still_holds(self, file: FileSummary) -> bool:
        """Whether a file with a new modified time has the bytes that it had."""
        return self._read(file.path, whole=True)[1] == self._whole(file)

    def _whole(self, file: FileSummary) -> bytes | None:
        return file.hash or self._known[file.id].whole

    def _worth_reading(self, group: list[FileSummary]) -> list[FileSummary]:
        # A file that is hashed but offline has no ends to compare, so any of its size may be its copy.
        if all(self._known[file.id].ends or not self._whole(file) for file in group) and group[0].stamp.size > _SMALL:
            group = [file for alike in _groups(group, lambda file: self._known[file.id].ends) for file in alike]
        return [file for file in group if not self._whole(file)]

    def _read_all(self, files: list[FileSummary], whole: bool) -> None:
        # In the order of their inodes, a spinning disk seeks least.
        for done, file in enumerate(sorted(files, key=lambda file: file.stamp.inode)):
            self._progress = (done, len(files))
            if file.placeholder or self._is_offline(file.path):
                continue
            stamp, digest = self._read(file.path, whole)
            # A file that changed since it was indexed is left out until it is indexed again.
            if digest and stamp == file.stamp.size_and_time:
                known = self._known[file.id]
                known = Digest(file.stamp, known.ends, digest) if whole else Digest(file.stamp, digest, known.whole)
                self._known[file.id] = self._unsaved[file.id] = known

    def _read(self, path: str, whole: bool) -> tuple[tuple[int, int] | None, bytes | None]:
        """Size and modified time, and the hash. None for a file that cannot be read, or only by downloading it."""
        self._tick()
        try:
            status = os.lstat(path)
            if not stat.S_ISREG(status.st_mode) or is_placeholder(status):
                return None, None
            stamp = stamp_of(status)
            link = (whole, status.st_dev, stamp)
            if (digest := self._linked.get(link)) is None:
                with open(open_to_read(path), "rb", buffering=0) as file:
                    digest = self._hash_whole(file) if whole else _hash_ends(file)
                if status.st_nlink > 1:
                    self._linked[link] = digest
            return stamp.size_and_time, digest
        except OSError:
            return None, None

    def _hash_whole(self, file: FileIO) -> bytes:
        hasher = xxhash.xxh3_128()
        while length := file.readinto(self._buffer):
            hasher.update(self._buffer[:length])
            self._tick()
        return hasher.digest()

    def _tick(self) -> None:
        now = time.monotonic()
        if now - self._reported_at > _REPORT_SECONDS:
            self._reported_at = now
            self._report(Progress("reading", *self._progress))
            if now - self._saved_at > _SAVE_SECONDS:
                self._save()

    def _save(self) -> None:
        if self._unsaved:
            self._store.put(self._unsaved)
        self._unsaved, self._saved_at = {}, time.monotonic()


def _hash_ends(file: FileIO) -> bytes:
    start = file.read(_END)
    file.seek(-_END, os.SEEK_END)
    return xxhash.xxh3_64_digest(start + file.read(_END))
