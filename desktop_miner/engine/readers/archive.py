"""Zip and tar archives, and single compressed files."""

import io
import re
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import IO, Self, cast
from zipfile import ZipFile, ZipInfo

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.source import PARTLY_DAMAGED, PASSWORD, Locked, Member, Source, TooLarge, Unreadable
from desktop_miner.model import State
from desktop_miner.reasons import because

_JUNK = re.compile(r"(?:^|/)(?:__MACOSX/|\.git/|node_modules/|__pycache__/|\._[^/]*$|\.DS_Store$|Thumbs\.db$)")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_MADE_ON_UNIX = 3


def read(source: Source, document: Document) -> Iterator[Member]:
    head = source.stream.read(512)
    source.stream.seek(0)
    if _is_tar(head):
        return _tar_members(source.stream, source)
    if (unpacked := _decompressed(source.stream, head)) is None:
        archive = ZipFile(source.stream)
        if {entry.flag_bits & _ENCRYPTED for entry in archive.infolist() if entry.file_size} == {_ENCRYPTED}:
            # Not raised, since its entries can still be found by name.
            document.state, document.reason = State.LOCKED, PASSWORD
        return _zip_members(archive)
    is_tar = _is_tar(unpacked.read(512))
    source.stream.seek(0)
    unpacked = cast(IO[bytes], _decompressed(source.stream, head))
    if is_tar:
        return _tar_members(unpacked, source)
    # The member's path is fixed, because the compressed file may be renamed without being read again.
    return iter([Member("contents", lambda: unpacked, name=source.name.rpartition(".")[0] or source.name)])


def is_junk(path: str) -> bool:
    """Whether an entry is metadata or a cache that an archiver or a developer's tool left there."""
    return bool(_JUNK.search(path))


def check_entry_count(count: int) -> None:
    if count >= limits.ARCHIVE_ENTRIES:
        raise TooLarge(because("entry-limit", entries=limits.ARCHIVE_ENTRIES))


def _is_tar(head: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(head, "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def _decompressed(stream: IO[bytes], head: bytes) -> IO[bytes] | None:
    if head.startswith(b"\x1f\x8b"):
        import gzip

        return cast(IO[bytes], gzip.open(stream))
    if head.startswith(b"BZh"):
        import bz2

        return bz2.open(stream)
    if head.startswith(b"\xfd7zXZ"):
        import lzma

        return lzma.open(stream)
    if head.startswith(b"\x28\xb5\x2f\xfd"):
        import zstandard

        return zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True, closefd=False)
    return None


def _zip_members(archive: ZipFile) -> Iterator[Member]:
    for count, entry in enumerate(archive.infolist()):
        check_entry_count(count)
        path = _zip_path(entry).replace("\\", "/")
        if not path.endswith("/") and not is_junk(path):
            date = None
            with suppress(ValueError):
                date = stated_date(datetime(*entry.date_time))
            yield Member(path, partial(_open_zipped, archive, entry), entry.file_size, date=date)


def _zip_path(entry: ZipInfo) -> str:
    """zipfile takes an unmarked name for DOS text, as Western Windows writes it. macOS and Linux write UTF-8."""
    if entry.flag_bits & _UTF8_NAME or entry.create_system != _MADE_ON_UNIX:
        return entry.filename
    return decode(entry.orig_filename.encode("cp437"))


def _open_zipped(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise Locked
    try:
        return archive.open(entry)
    except NotImplementedError as error:
        raise Unreadable(because("unknown-compression")) from error


class _TarEntry(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        """Reports a broken or missing header. tarfile would treat it as the normal end, a block of zeros."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise Unreadable(PARTLY_DAMAGED) from error


def _tar_members(stream: IO[bytes], source: Source) -> Iterator[Member]:
    archive = tarfile.open(fileobj=stream, mode="r|", tarinfo=_TarEntry, encoding="utf-8", errors="replace")  # noqa: SIM115
    for count, entry in enumerate(archive):
        check_entry_count(count)
        bytes_left = source.job.bytes_left
        if entry.isfile() and not is_junk(entry.name):
            date = None
            with suppress(ValueError, OverflowError, OSError):
                date = stated_date(datetime.fromtimestamp(entry.mtime, UTC))
            yield Member(entry.name, partial(_open_tarred, archive, entry), entry.size, date=date)
        # Skipping an entry also decompresses it, so it counts towards the size limit even if it was not read.
        if bytes_left == source.job.bytes_left:
            source.job.spend(entry.size)


def _open_tarred(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> IO[bytes]:
    return archive.extractfile(entry) or io.BytesIO()
