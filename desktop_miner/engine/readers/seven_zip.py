"""7z archives. Their entries are compressed together, so all are unpacked in one pass into one scratch file."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from py7zr import FileInfo, PasswordRequired, Py7zIO, SevenZipFile, WriterFactory
from py7zr.io import NullIOFactory

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.archive import check_entry_count, is_junk
from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.source import Member, ReadJob, Source, TooLarge, WatchedFile


class _Spool(WriterFactory, Py7zIO):
    """Appends every entry that py7zr unpacks to one file, and records each entry's offset."""

    def __init__(self, file: IO[bytes], job: ReadJob) -> None:
        self._file = file
        self._job = job
        self.starts: list[tuple[str, int]] = []

    def create(self, filename: str) -> Py7zIO:
        check_entry_count(len(self.starts))
        self.starts.append((filename, self.size()))
        return self

    def write(self, s: bytes | bytearray) -> int:
        if self.size() + len(s) > self._job.bytes_left or self.size() - self.starts[-1][1] > limits.MEMBER_BYTES:
            raise TooLarge
        with self._job.external_call():
            return self._file.write(s)

    def size(self) -> int:
        return self._file.tell()

    def read(self, size: int | None = None) -> bytes:
        raise io.UnsupportedOperation

    def seek(self, offset: int, whence: int = 0) -> int:
        return 0  # py7zr rewinds each finished entry, but the next must follow it.

    def flush(self) -> None:
        self._file.flush()


def read(source: Source, document: Document) -> Iterator[Member]:
    with suppress(PasswordRequired):
        if not (archive := _archive(source)).needs_password():
            return _members(archive, source)
    return _members(source.unlock(partial(_unlocked, source)), source)


def _archive(source: Source, password: str | None = None) -> SevenZipFile:
    source.stream.seek(0)
    return SevenZipFile(io.BufferedReader(WatchedFile(source.stream, source.job)), password=password)


def _unlocked(source: Source, password: str) -> SevenZipFile | None:
    """7z cannot check a password. A wrong one shows as damage of any kind, so the first entry is unpacked on trial."""
    try:
        archive = _archive(source, password)
        first = [entry.filename for entry in archive.list() if entry.uncompressed][:1]
        archive.extract(targets=first, factory=NullIOFactory())  # type: ignore[no-untyped-call]
    except Exception as error:
        source.job.raise_external_error(error)
        return None
    return _archive(source, password)


def _members(archive: SevenZipFile, source: Source) -> Iterator[Member]:
    entries: dict[str, FileInfo] = {entry.filename: entry for entry in archive.list()}
    with source.job.scratch_file() as file:
        spool, failure = _Spool(file, source.job), None
        try:
            archive.extractall(factory=spool)
        except Exception as error:
            source.job.raise_external_error(error)
            failure = error
        ends = [*(start for _, start in spool.starts), spool.size()][1:]
        unpacked = list(zip(spool.starts, ends, strict=True))
        for (path, start), end in unpacked[:-1] if failure else unpacked:
            entry = entries.get(path)
            if not is_junk(path) and not (entry and entry.is_symlink):
                date = stated_date(entry.creationtime) if entry else None
                yield Member(path, partial(_open, file, start, end), end - start, date=date)
        if failure:
            raise failure


def _open(file: IO[bytes], start: int, end: int) -> IO[bytes]:
    file.seek(start)
    return io.BytesIO(file.read(end - start))
