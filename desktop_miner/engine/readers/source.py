"""The interface of a reader: its input, the members that it returns, and the errors that it raises.

A reader is a module with `read(source, document)`. It fills in `document` as it goes, so that what was read survives an
exception, and returns the members, if the format has any, as a lazy iterable.
"""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any, TypeVar

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.document import Document, Options
from desktop_miner.errors import MinerError
from desktop_miner.model import State
from desktop_miner.reasons import Reason, because

T = TypeVar("T")

DAMAGED = because("damaged")
PARTLY_DAMAGED = because("partly-damaged")
PASSWORD = because("password")
_UNPACK_LIMIT = because("unpack-limit")


class Unreadable(Exception):
    """Ends the reading of one document, with a reason that is shown to the user."""

    def __init__(self, reason: Reason = DAMAGED, state: State = State.FAILED) -> None:
        super().__init__(reason)
        self.reason = reason
        self.state = state


class Locked(Unreadable):
    def __init__(self, reason: Reason = PASSWORD) -> None:
        super().__init__(reason, State.LOCKED)


class EncryptedDocument(Locked):
    """An Office or OpenDocument file. It is decrypted whole, and then read like any other."""


class TooLarge(Unreadable):
    def __init__(self, reason: Reason = _UNPACK_LIMIT) -> None:
        super().__init__(reason, State.PARTIAL)


@contextmanager
def catch_rust_panic() -> Iterator[None]:
    """Wraps a library written in Rust. Its panic on bad input is not an `Exception`, and has no importable class."""
    try:
        yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":
            raise Unreadable from error
        raise


def mark_partial(document: Document, reason: Reason = PARTLY_DAMAGED) -> None:
    document.state, document.reason = State.PARTIAL, reason


@dataclass(slots=True)
class ReadJob:
    """The state shared by a file and all members nested in it."""

    options: Options
    bytes_left: int = 0
    """Bytes that may still be unpacked."""
    external_error: Exception | None = None

    def spend(self, size: int) -> None:
        if size > self.bytes_left:
            raise TooLarge
        self.bytes_left -= size

    @contextmanager
    def external_call(self) -> Iterator[None]:
        """Wraps disk access and the caller's callbacks, whose errors do not mean that the file is damaged.

        The error is remembered, because parsing libraries swallow exceptions or turn them into their own.
        """
        try:
            yield
        except Exception as error:
            self.external_error = self.external_error or error
            raise

    def raise_external_error(self, error: Exception | None = None) -> None:
        """Raises a remembered external error, or a MemoryError. If it returns, `error` was caused by the content."""
        if self.external_error:
            raise self.external_error
        if isinstance(error, MemoryError):
            raise error

    def report_progress(self) -> None:
        with self.external_call():
            self.options.on_progress()

    def scratch_file(self) -> IO[bytes]:
        """A nameless file that stays in memory while it is small."""
        from tempfile import SpooledTemporaryFile

        folder = self.options.scratch
        return SpooledTemporaryFile(32 * limits.MB, dir=str(folder) if folder else None)


class WatchedFile(io.RawIOBase):
    """The caller's stream, with its read errors reported to the job. Closing it leaves that stream open."""

    def __init__(self, stream: IO[bytes], job: ReadJob) -> None:
        self._stream = stream
        self._job = job

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        # Not an external call: seeking fails when damaged content names an impossible offset.
        return self._stream.seek(offset, whence)

    def readall(self) -> bytes:
        with self._job.external_call():
            return self._stream.read()

    def readinto(self, buffer: Any) -> int:
        with self._job.external_call():
            data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@dataclass(slots=True)
class Source:
    """A file or member to read. `stream` is seekable and at its start."""

    stream: IO[bytes]
    name: str
    format: str
    size: int
    job: ReadJob
    key: str | None = None
    """Its `Document.member`."""
    wanted: str | None = None
    """While extracting: the key of the only member that is needed, relative to this source."""

    def unlock(self, attempt: Callable[[str], T | None]) -> T:
        """What `attempt` gives for the first of the user's passwords that fits. It returns None for a wrong one."""
        try:
            passwords = self.job.options.passwords()
        except MinerError:
            raise Locked(because("keyring-closed")) from None
        for key, password in passwords.items():
            if (opened := attempt(password)) is not None:
                self.job.options.on_unlock(key)
                return opened
        raise Locked

    def read_whole(self) -> bytes:
        """For a library that takes bytes and no stream."""
        if self.size > limits.WHOLE_FILE_BYTES:
            raise Unreadable(because("file-limit", megabytes=limits.WHOLE_FILE_BYTES // limits.MB), State.NAME_ONLY)
        return self.stream.read()


@dataclass(slots=True)
class Member:
    """A message, attachment or archive entry. `open` is called at most once, before the next member is asked for."""

    path: str
    """Names it within its container, with `/` between folders."""
    open: Callable[[], IO[bytes]]
    size: int = 0
    """0 if it is not known before unpacking."""
    name: str = ""
    """Its file name, if that is not the end of `path`."""
    date: datetime | None = None
    resume: int | None = None

    @classmethod
    def of(cls, path: str, data: bytes) -> "Member":
        return cls(path, lambda: io.BytesIO(data), len(data))


Reader = Callable[[Source, Document], Iterable[Member] | None]
