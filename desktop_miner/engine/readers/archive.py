"""Zip and tar archives, and single compressed files."""

import io
import re
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from datetime import UTC, datetime
from functools import partial
from typing import IO, Any, Self, cast
from zipfile import ZIP_STORED, ZipFile, ZipInfo
from zlib import crc32

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.encrypted_zip import EncryptedZip
from desktop_miner.engine.readers.source import PARTLY_DAMAGED, Locked, Member, Source, TooLarge, Unreadable
from desktop_miner.engine.text.word_lists import word_list
from desktop_miner.reasons import because

_JUNK = re.compile(r"(?:^|/)(?:__MACOSX/|\.git/|node_modules/|__pycache__/|\._[^/]*$|\.DS_Store$|Thumbs\.db$)")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DEFLATE64 = 9
# Windows writes names in its language's DOS code page. macOS and Linux write UTF-8, and do not always mark it.
_NAME_ENCODINGS = word_list("utf-8 cp850 cp852 cp857 cp866 cp737 cp862 cp720 cp874 cp932 cp949 gb18030 big5hkscs")


def read(source: Source, document: Document) -> Iterator[Member]:
    head = source.stream.read(512)
    source.stream.seek(0)
    if _is_tar(head):
        return _tar_members(source.stream, source)
    if (unpacked := _decompressed(source.stream, head)) is None:
        archive, encrypted = ZipFile(source.stream), EncryptedZip(source)
        files = {index: entry for index, entry in enumerate(archive.infolist()) if entry.file_size}
        if files and all(entry.flag_bits & _ENCRYPTED for entry in files.values()):
            with marking_locked(document):
                encrypted.open(min(files)).close()
        return _zip_members(archive, encrypted)
    is_tar = _is_tar(unpacked.read(512))
    source.stream.seek(0)
    unpacked = cast(IO[bytes], _decompressed(source.stream, head))
    if is_tar:
        return _tar_members(unpacked, source)
    # The member's path is fixed, because the compressed file may be renamed without being read again.
    return iter([Member("contents", lambda: unpacked, name=source.name.rpartition(".")[0] or source.name)])


@contextmanager
def marking_locked(document: Document) -> Iterator[None]:
    """Marks an archive as locked without ending its reading, since its entries can still be found by name."""
    try:
        yield
    except Locked as locked:
        document.state, document.reason = locked.state, locked.reason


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


def entry_date(fields: tuple[int, int, int, int, int, int] | None) -> datetime | None:
    try:
        return stated_date(datetime(*fields)) if fields else None
    except ValueError:
        return None


def names_encoding(names: list[bytes]) -> str | None:
    """The encoding of an archive's entry names. One name is too short to tell, so all are looked at together."""
    # Extensions and ASCII names would only make every language look like English.
    stems = (name.rpartition(b".")[0] or name for name in names if not name.isascii())
    if not (
        sample := b"\n".join(dict.fromkeys(part for stem in stems for part in stem.split(b"/") if not part.isascii()))
    ):
        return None
    import chardet

    return chardet.detect(sample, include_encodings=_NAME_ENCODINGS, no_match_encoding="cp850")["encoding"]


def _zip_members(archive: ZipFile, encrypted: EncryptedZip) -> Iterator[Member]:
    names = list(map(_unmarked_name, archive.infolist()))
    encoding = names_encoding(names)
    for count, (entry, name) in enumerate(zip(archive.infolist(), names, strict=True)):
        check_entry_count(count)
        path = entry.filename if name.isascii() else _unicode_name(entry) or decode(name, encoding)
        if not (path := path.replace("\\", "/")).endswith("/") and not is_junk(path):
            is_encrypted = entry.flag_bits & _ENCRYPTED
            opener = partial(encrypted.open, count) if is_encrypted else partial(_open_zipped, archive, entry)
            yield Member(path, opener, entry.file_size, date=entry_date(entry.date_time))


def _unmarked_name(entry: ZipInfo) -> bytes:
    """The bytes of a name that is not marked as UTF-8. zipfile has decoded them as cp437, whatever they are."""
    return b"" if entry.flag_bits & _UTF8_NAME else entry.orig_filename.encode("cp437")


def _unicode_name(entry: ZipInfo) -> str:
    """Many archivers add the name in UTF-8 as an extra field, with a checksum of the name that it stands for."""
    checksum = re.escape(crc32(_unmarked_name(entry)).to_bytes(4, "little"))
    field = re.search(rb"(?s)up(..)\x01" + checksum, entry.extra)
    return (
        decode(entry.extra[field.end() : field.end(1) + int.from_bytes(field[1], "little")], "utf-8") if field else ""
    )


def _open_zipped(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    try:
        return (
            io.BufferedReader(_Deflate64(archive, entry)) if entry.compress_type == _DEFLATE64 else archive.open(entry)
        )
    except (NotImplementedError, ImportError) as error:
        raise Unreadable(because("unknown-compression")) from error


class _Deflate64(io.RawIOBase):
    """An entry in the compression that Windows uses for large zips, and that zipfile lacks."""

    def __init__(self, archive: ZipFile, entry: ZipInfo) -> None:
        from inflate64 import Inflater

        # Told that the entry is stored and has no checksum, zipfile hands over its compressed bytes.
        stored = copy(entry)
        stored.compress_type, stored.file_size = ZIP_STORED, entry.compress_size
        del stored.CRC
        self._packed, self._inflater = archive.open(stored), Inflater()
        self._unpacked = io.BytesIO()
        self._checksum, self._expected = 0, entry.CRC

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._unpacked.readinto(buffer)):
            # In small pieces, since a byte can unpack to 20 KB.
            if not (piece := self._packed.read(4096)):
                if self._checksum != self._expected:
                    raise Unreadable
                break
            data = self._inflater.inflate(piece)
            self._unpacked, self._checksum = io.BytesIO(data), crc32(data, self._checksum)
        return size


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
