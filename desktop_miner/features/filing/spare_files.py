"""Files of an inbox that nobody would miss: second copies, and archives that lie unpacked beside them."""

import os
import re
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import cache, partial
from typing import IO, NamedTuple

from desktop_miner.features.actions.api import Listing, is_twin
from desktop_miner.features.filing.generic_names import is_generic

_ARCHIVE_ENDING = re.compile(r"(?i)\.(zip|tar|tgz|tbz2|txz|tar\.(gz|bz2|xz))$")
_ARCHIVER_DATA = re.compile(r"(^|/)(__MACOSX/|\.DS_Store$)")
_COUNTER = re.compile(r" ?\(\d+\)$")
_SAMPLE, _CHUNK = 4096, 1 << 20


def second_copies(paths: Iterable[str]) -> dict[str, str]:
    """Each spare copy with the identical file that stays: the one with a chosen name, else the shortest."""
    by_size, listing, spare = defaultdict(list), cache(Listing), {}
    for path in paths:
        with suppress(OSError):
            by_size[os.path.getsize(path)].append(path)
    for same_size in (group for group in by_size.values() if len(group) > 1):
        first: dict[bytes, str] = {}
        for path in sorted(same_size, key=lambda path: (is_generic(os.path.basename(path)), len(path), path)):
            folder, name = os.path.split(path)
            with suppress(OSError):
                kept = first.setdefault(_ends_of(path), path)
                if kept != path and name not in listing(folder).companions and is_twin(path, kept):
                    spare[path] = kept
    return spare


def _ends_of(path: str) -> bytes:
    with open(path, "rb") as file:
        start = file.read(_SAMPLE)
        file.seek(max(0, os.path.getsize(path) - _SAMPLE))
        return start + file.read(_SAMPLE)


class _Entry(NamedTuple):
    name: str
    size: int | None
    """None for a link."""
    checksum: Callable[[], int]


def unpacked_in(archive: str, by_content: bool = False) -> str | None:
    """The folder beside a zip or tar file that has all its entries: by name and size, or also `by_content`."""
    stem = _ARCHIVE_ENDING.sub("", archive)
    if stem == archive:
        return None
    beside = os.path.dirname(archive)
    for folder in filter(os.path.isdir, dict.fromkeys((stem, _COUNTER.sub("", stem), beside))):
        tops = set()
        # A damaged archive fails in many ways, and is then simply not spare.
        with suppress(Exception), closing(_entries(archive)) as entries:  # type: ignore[type-var]
            for entry in entries:
                if not _is_in(folder, entry, by_content):
                    break
                tops.add(os.path.join(folder, os.path.normpath(entry.name).split(os.sep)[0]))
            else:
                if tops:
                    return min(tops) if folder == beside and len(tops) == 1 and os.path.isdir(min(tops)) else folder
    return None


def _entries(archive: str) -> Iterator[_Entry]:
    if archive.lower().endswith(".zip"):
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if not info.is_dir() and not _ARCHIVER_DATA.search(info.filename):
                    yield _Entry(info.filename, info.file_size, partial(int, info.CRC))
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            if not member.isdir() and not _ARCHIVER_DATA.search(member.name):
                stream = tar.extractfile(member) if member.isfile() else None
                yield _Entry(member.name, member.size if stream else None, partial(_checksum, stream))


def _is_in(folder: str, entry: _Entry, by_content: bool) -> bool:
    path = os.path.normpath(os.path.join(folder, entry.name))
    if not path.startswith(os.path.join(folder, "")):
        return False
    if entry.size is None:
        return os.path.lexists(path)
    if os.path.islink(path) or not os.path.isfile(path) or os.path.getsize(path) != entry.size:
        return False
    if not by_content:
        return True
    with open(path, "rb") as file:
        return _checksum(file) == entry.checksum()


def _checksum(stream: IO[bytes] | None) -> int:
    checksum = 0
    while stream and (chunk := stream.read(_CHUNK)):
        checksum = zlib.crc32(chunk, checksum)
    return checksum
