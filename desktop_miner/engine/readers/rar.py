"""RAR archives."""

import io
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any

import rars

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.archive import check_entry_count, entry_date, is_junk, marking_locked, names_encoding
from desktop_miner.engine.readers.choice import wants_content
from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.source import Locked, Member, Source, TooLarge, Unreadable, catch_rust_panic
from desktop_miner.reasons import because

_BATCH_BYTES = 256 * limits.MB


@catch_rust_panic()
def read(source: Source, document: Document) -> Iterator[Member]:
    data = source.read_whole()
    try:
        archive = rars.RarFile.from_bytes(data)
    except rars.PasswordRequired:
        archive = source.unlock(partial(_unlocked, data, source))
    else:
        if any(locks := [entry.is_encrypted for entry in archive.infolist() if not entry.is_dir()]):
            with marking_locked(document) if all(locks) else suppress(Locked):
                archive = source.unlock(partial(_unlocked, data, source))
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    return _members(_Unpacker(archive, entries, source), entries)


def _unlocked(data: bytes, source: Source, password: str) -> Any:
    """Old archives cannot check a password, so the first locked entry is unpacked on trial."""
    try:
        archive = rars.RarFile.from_bytes(data, password=password)
        first = [entry for entry in archive.infolist() if entry.is_encrypted and entry.file_size][:1]
        archive.read_many(first, options=rars.ReadOptions(max_total_output_bytes=source.job.bytes_left))
    except rars.Error:
        return None
    return archive


def _members(unpacker: "_Unpacker", entries: list[Any]) -> Iterator[Member]:
    # Old archives have names in the code page of the computer that made them. The library cannot decode those.
    legacy = [bytes(entry.orig_filename_bytes) if "\ufffd" in entry.filename else b"" for entry in entries]
    encoding = names_encoding(legacy)
    for index, entry in enumerate(entries):
        check_entry_count(index)
        path = (decode(legacy[index], encoding) or entry.filename).replace("\\", "/")
        if not is_junk(path):
            yield Member(path, partial(unpacker.open, index), entry.file_size, date=entry_date(entry.date_time))


class _Unpacker:
    """In a solid archive, reading an entry unpacks all before it. So the entries that follow are read with it."""

    def __init__(self, archive: Any, entries: list[Any], source: Source) -> None:
        self._archive, self._entries, self._job = archive, entries, source.job
        self._reads_ahead = any(entry.is_solid for entry in entries) and not source.wanted
        self._unpacked: dict[int, bytes] = {}

    @catch_rust_panic()
    def open(self, index: int) -> IO[bytes]:
        entry = self._entries[index]
        if entry.is_split_before or entry.is_split_after:
            raise Unreadable(because("split-archive"))
        if entry.file_size > limits.WHOLE_FILE_BYTES:
            raise TooLarge
        if index not in self._unpacked:
            batch = self._batch(index)
            options = rars.ReadOptions(max_total_output_bytes=self._job.bytes_left)
            try:
                contents = self._archive.read_many([self._entries[each] for each in batch], options=options)
            except rars.Error as error:
                if len(batch) == 1 and isinstance(error, rars.PasswordRequired | rars.BadPassword):
                    raise Locked from error
                if len(batch) == 1:
                    raise
                # A later entry may be the damaged one.
                self._reads_ahead = False
                return self.open(index)
            self._unpacked = dict(zip(batch, contents, strict=True))
        return io.BytesIO(self._unpacked.pop(index))

    def _batch(self, first: int) -> list[int]:
        batch, size = [first], self._entries[first].file_size
        for index in range(first + 1, len(self._entries) if self._reads_ahead else 0):
            entry = self._entries[index]
            if (
                wants_content(entry.filename)
                and entry.is_encrypted == self._entries[first].is_encrypted
                and not entry.is_split_after
            ):
                if (size := size + entry.file_size) > _BATCH_BYTES:
                    break
                batch.append(index)
        return batch
