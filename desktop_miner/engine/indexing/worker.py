"""What runs in a worker process: read some files, and spool the result for the writer."""

import io
import os
import pickle
import re
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, NamedTuple, TypeVar

from desktop_miner.engine import readers
from desktop_miner.engine.home import Home
from desktop_miner.engine.indexing import hashing
from desktop_miner.engine.indexing.analysis import Analyser, WordsOfBlocks
from desktop_miner.engine.passwords import SavedPasswords
from desktop_miner.engine.readers import Document
from desktop_miner.engine.store import text_segment
from desktop_miner.engine.store.records import FileResult, ReadBatch, SpooledParts, Stamp, TextPart, stamp_of
from desktop_miner.engine.store.text_segment import IdClaims
from desktop_miner.errors import MinerError
from desktop_miner.model import State
from desktop_miner.reasons import Reason, because, code_of
from desktop_miner.system import memory, processes
from desktop_miner.system.children import NO_STEP, Link
from desktop_miner.system.files import open_to_read
from desktop_miner.values.scans import Recognised

if TYPE_CHECKING:
    from desktop_miner.engine.store.ocr_results import OcrResults

T = TypeVar("T")

OCR_TURN = 60
"""Seconds after which a long scan gives way to other files. Its pages so far are kept."""

_SMALL = 16_000
_READ_AT_ONCE = 4 << 20
_BATCH_SIZE = 8 << 20
_WORTH_A_SEGMENT = 100_000
_MAILBOX_SLICE = 16 << 20
_PRIVATE_KEY = re.compile(rb"\s*(-----BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-)")


class Job(NamedTuple):
    path: str
    stamp: Stamp
    why: Literal["added", "updated", "again", "counted"]
    """How it counts in the run's `Changes`. `again`: a retry of an unchanged file; `counted`: not at all."""
    start: int = 0
    prefix_hash: bytes | None = None
    """Reading begins at `start` if the bytes before it have this hash or, without one, the file has this stamp."""
    placeholder: bool = False
    ocr_languages: tuple[str, ...] = ()
    all_pictures: bool = False
    ocr_rank: tuple[int, int] = (0, 0)
    """OCR takes the lowest first."""
    attempt: int = 0

    def __reduce__(self) -> tuple[Any, ...]:
        # Twice as fast as the default for nested named tuples.
        return _job, (self.path, tuple(self.stamp), self[2:])


def _job(path: str, stamp: tuple[int, int, int], details: tuple[Any, ...]) -> Job:
    return tuple.__new__(Job, (path, tuple.__new__(Stamp, stamp), *details))


@dataclass(frozen=True)
class Limits:
    """What reading one file may take."""

    seconds: float = 120
    seconds_per_megabyte: float = 1
    memory: int = 4 << 30


class _OcrTurnOverError(Exception):
    pass


def prepare(limits: Limits) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    memory.favour_speed()
    # All workers feed one writer, which must never wait for a core.
    processes.give_way()
    processes.limit_memory(limits.memory)
    # Load what nearly every file needs, while the scan is still under way.
    analyser = Analyser()
    for document in readers.read(io.BytesIO(b"text"), "file.txt", readers.Options()):
        analyser.add(document, "file.txt")
    analyser.take()


def read_files(jobs: list[Job], home_path: Path, spool: Path, claims: IdClaims | None, link: Link) -> None:
    """Batches go to the file `spool`: a pipe would stall the worker whenever the writer is busy. A file is a step.

    With `claims`, a batch of some size comes with its part of the inverted index.
    """
    home = Home(home_path)

    def append(path: Path, value: ReadBatch | TextPart) -> int:
        try:
            with open(path, "ab") as file:
                offset = file.tell()
                pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        except OSError as error:
            raise home.cannot_write(error) from None
        return offset

    def spool_parts(parts: Iterable[TextPart]) -> SpooledParts:
        return SpooledParts(parts_file(spool), [append(parts_file(spool), part) for part in parts])

    def flush() -> None:
        batch = analyser.take()
        if claims and sum(map(len, batch.text_words)) >= _WORTH_A_SEGMENT:
            batch.segment = text_segment.build(claims.claim(len(batch.rows)), batch.text_words)
        if batch.segment:
            batch.text_words = WordsOfBlocks(batch)
        append(spool, batch)

    analyser = Analyser(spool_parts)
    # All small files first: calls to the system, in between the parsing, would slow both.
    fetched = []
    for number, job in enumerate(jobs):
        link.begin_step(number)
        fetched.append(_fetch(job))
    for number, job in enumerate(jobs):
        if analyser.size > _BATCH_SIZE:
            link.begin_step(NO_STEP)
            flush()
        link.begin_step(number)
        _FileReader(job, home, spool.parent, analyser, flush).run(fetched[number])
    link.begin_step(NO_STEP)
    flush()


def call(function: Callable[..., T], arguments: tuple[object, ...], link: Link) -> T:
    return function(*arguments)


def _fetch(job: Job) -> tuple[Stamp, bytes] | None:
    """A small file's stamp and bytes. None for other files and on errors, which the later read reports."""
    if job.placeholder or job.stamp.size > _SMALL:
        return None
    try:
        file = open_to_read(job.path)
        try:
            status = os.fstat(file)
            data = os.read(file, _SMALL + 1) if stat.S_ISREG(status.st_mode) else None
        finally:
            os.close(file)
    except OSError:
        return None
    return (stamp_of(status), data) if data is not None and len(data) == status.st_size else None


def parts_file(spool: Path) -> Path:
    return spool.with_suffix(".parts")


def spooled(spool: Path) -> Iterator[ReadBatch]:
    with open(spool, "rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def name_only(analyser: Analyser, result: FileResult, state: State, reason: Reason) -> None:
    """Add a file whose content cannot be read, so that its name is found."""
    analyser.add(Document(state=state, reason=reason), os.path.basename(result.path), optional_ocr=False)
    analyser.files.append(replace(result, document_count=1, state=state.value, reason=reason))


class _FileReader:
    def __init__(self, job: Job, home: Home, scratch: Path, analyser: Analyser, flush: Callable[[], None]) -> None:
        self._job, self._home, self._scratch = job, home, scratch
        self._analyser, self._flush = analyser, flush
        self._name = os.path.basename(job.path)
        self._wants_content = readers.wants_content(self._name)
        self._result = FileResult(job.path, job.stamp, placeholder=job.placeholder)
        self._is_mailbox = False
        self._fetched_passwords: dict[str, str] | None = None
        self._turn_ends: float | None = None

    def run(self, fetched: tuple[Stamp, bytes] | None) -> None:
        analyser, job = self._analyser, self._job
        if job.placeholder:
            name_only(analyser, self._result, State.NAME_ONLY, because("not-downloaded"))
            return None
        try:
            if fetched:
                self._result.stamp = fetched[0]
                self._stream: BinaryIO = io.BytesIO(fetched[1])
                return self._read()
            with io.FileIO(open_to_read(job.path)) as file:
                status = os.fstat(file.fileno())
                if stat.S_ISREG(status.st_mode):
                    self._result.stamp = stamp_of(status)
                    small = status.st_size <= _READ_AT_ONCE and self._wants_content
                    self._stream = io.BytesIO(file.readall()) if small else io.BufferedReader(file)
                    self._read()
        except _OcrTurnOverError:
            analyser.drop_last(self._result.document_count)
            analyser.files.append(replace(self._result, document_count=0, postponed=True))
        except OSError as error:
            analyser.drop_last(self._result.document_count)
            failed = FileResult(job.path, self._result.stamp, is_first=self._result.is_first, transient=True)
            name_only(analyser, failed, State.FAILED, because("read-error", error=error.strerror or str(error)))
        finally:
            if "_ocr_results" in self.__dict__:
                self._ocr_results.close()

    def _read(self) -> None:
        job, result, stream, analyser = self._job, self._result, self._stream, self._analyser
        if self._wants_content and _PRIVATE_KEY.match(stream.read(100)):
            name_only(analyser, result, State.NAME_ONLY, because("private-key"))
            return
        # Checking the prefix hash reads all earlier bytes, so it is skipped for the next slice of an unchanged mailbox.
        unchanged = result.stamp == job.stamp and (job.why == "counted" or not job.prefix_hash)
        if job.start and (unchanged or (job.prefix_hash and hashing.prefix_hash(stream, job.start) == job.prefix_hash)):
            result.start, self._is_mailbox = job.start, True
        stream.seek(0)
        options = readers.Options(
            scratch=self._scratch,
            ocr_cache=self,
            ocr_languages=job.ocr_languages,
            ocr_all_pictures=job.all_pictures,
            on_progress=self._check_ocr_turn,
            start=result.start,
            passwords=self._passwords,
            on_unlock=self._note_password,
            in_pieces=True,
        )
        position = result.start
        mails: list[Document] = []
        for document in readers.read(stream, self._name, options):
            if document.resume is not None:
                position, self._is_mailbox = document.resume, True
                if position - result.start > _MAILBOX_SLICE:
                    result.unfinished = True
                    break
            if document.member is None:
                result.state, result.reason = document.state.value, document.reason
                result.transient = code_of(document.reason) == "keyring-closed"
                # No reader knows its format. Hashing all of a backup or a disk image would take minutes.
                if document.reader.startswith("none:") and result.stamp.size > _READ_AT_ONCE:
                    self._wants_content = False
            elif analyser.size > _BATCH_SIZE:
                analyser.files.append(replace(result, is_last=False))
                result.is_first, result.document_count = False, 0
                self._flush()
            mails = [mail for mail in mails if not mail.member or (document.member or "").startswith(mail.member + "/")]
            mails += [document] if document.sender else []
            mail = mails[-1] if mails else None
            own_position = position if document.member else 0
            result.text_size += analyser.add(document, self._name, own_position, not job.all_pictures, mail)
            result.document_count += 1
        if self._is_mailbox:
            before = job.prefix_hash if result.start else None
            result.resume, result.prefix_hash = position, hashing.prefix_hash(stream, position, result.start, before)
        if self._wants_content:
            result.hash = self._hash
        analyser.files.append(result)

    def _passwords(self) -> dict[str, str]:
        """The worker asks the keyring itself, so that no password is in a job or a result."""
        if self._fetched_passwords is None:
            self._fetched_passwords = SavedPasswords(self._home).fetch()
        return self._fetched_passwords

    def _note_password(self, key: str) -> None:
        self._result.passwords |= {key}

    @cached_property
    def _hash(self) -> bytes:
        return hashing.mailbox_key(self._stream) if self._is_mailbox else hashing.whole(self._stream)

    @cached_property
    def _ocr_results(self) -> "OcrResults":
        from desktop_miner.engine.store.ocr_results import OcrResults

        return OcrResults(self._home)

    def get(self, page: str) -> Recognised | None:
        try:
            return self._ocr_results.get(self._hash, page)
        except MinerError:
            # The rest of the file's text need not wait for this. The OCR pass reports the fault when it writes.
            return None

    def put(self, page: str, found: Recognised) -> None:
        self._ocr_results.put(self._hash, page, found)
        self._turn_ends = self._turn_ends or time.monotonic() + OCR_TURN

    def _check_ocr_turn(self) -> None:
        if self._turn_ends and time.monotonic() > self._turn_ends and self._result.is_first:
            raise _OcrTurnOverError
