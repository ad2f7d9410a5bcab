"""Reads a file and whatever is nested in it, recursively. A failure affects only the document that caused it."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, BinaryIO

from desktop_miner.engine.kinds import format_of
from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.choice import choose, load, wants_content
from desktop_miner.engine.readers.document import Document, Options
from desktop_miner.engine.readers.fields import clean, tidy
from desktop_miner.engine.readers.source import (
    DAMAGED,
    PARTLY_DAMAGED,
    EncryptedDocument,
    Member,
    ReadJob,
    Source,
    TooLarge,
    Unreadable,
    WatchedFile,
    mark_partial,
)
from desktop_miner.errors import MinerError
from desktop_miner.model import State
from desktop_miner.reasons import because, worded

_HEAD = 32 * 1024
_REST = "(the rest)"
# Package names by module name. The set-up skips any of these that has no wheel for the machine.
_OPTIONAL_PACKAGES = {
    "pi_heif": "pi-heif", "pypff": "libpff-python", "py7zr": "py7zr", "office_oxide": "office-oxide",
    "cramjam": "cramjam", "djvu_rs": "djvu-rs", "onenote": "onenote-converter",
    "pymediainfo": "pymediainfo", "rars": "rars", "cryptography": "cryptography", "msoffcrypto": "msoffcrypto-tool",
}  # fmt: skip


def read(stream: BinaryIO, name: str, options: Options) -> Iterator[Document]:
    """Yields the file's own document, then those of its members, depth first.

    Bad content never raises: it shows in a document's state and reason. Errors of `stream` itself, `MemoryError`
    and whatever the callbacks in `options` raise are passed on.
    """
    source, head = _open(stream, name, ReadJob(options))
    document = Document()
    members = _run_reader(document, source, head)
    yield document
    if members is not None:
        yield from _read_members(members, source, document.reader, 1)


def extract(stream: BinaryIO, name: str, member: str, options: Options | None = None) -> tuple[str, bytes]:
    """The file name and bytes of the member with that key. The name is safe to create in a folder."""
    source, head = _open(stream, name, ReadJob(options or Options()))
    try:
        return _extract(source, head, member)
    except Exception as error:
        source.job.raise_external_error(error)
        reason = error.reason if isinstance(error, Unreadable) else DAMAGED
        raise MinerError(f"{member} cannot be taken out of {name}. {worded(reason)}") from error


def _open(stream: IO[bytes], name: str, job: ReadJob) -> tuple[Source, bytes]:
    stream.seek(0)
    head = stream.read(_HEAD)
    if len(head) < _HEAD:
        size = len(head)
        stream = io.BytesIO(head)
    else:
        size = stream.seek(0, io.SEEK_END)
        stream = io.BufferedReader(WatchedFile(stream, job), _HEAD)
    job.bytes_left = limits.EXPANSION_FLOOR + limits.EXPANSION_RATIO * size
    return Source(stream, name, format_of(name), size, job), head


def _run_reader(document: Document, source: Source, head: bytes) -> Iterable[Member] | None:
    members = None
    try:
        members = _read_or_decrypt(document, source, head)
    except ImportError as error:
        if error.name not in _OPTIONAL_PACKAGES:
            # A broken installation must not be recorded as damaged files.
            raise
        package = _OPTIONAL_PACKAGES[error.name]
        reason = because("missing-package", package=package)
        _record_failure(Unreadable(reason), document, source.job)
    except Exception as error:
        _record_failure(error, document, source.job)
    source.job.raise_external_error()
    tidy(document)
    return members


def _read_or_decrypt(document: Document, source: Source, head: bytes) -> Iterable[Member] | None:
    def run(head: bytes) -> Iterable[Member] | None:
        reader, document.reader = load(choose(source, head))
        source.stream.seek(0)
        return reader(source, document)

    try:
        return run(head)
    except EncryptedDocument:
        from desktop_miner.engine.readers.office.encrypted import decrypted

        plain = decrypted(source, head)
    source.stream, source.size = io.BytesIO(plain), len(plain)
    return run(plain[:_HEAD])


def _record_failure(error: Exception, document: Document, job: ReadJob) -> None:
    job.raise_external_error(error)
    document.reader = document.reader or load("none")[1]
    failure = error if isinstance(error, Unreadable) else Unreadable()
    if failure.state is State.FAILED and any(document.pages):
        mark_partial(document)
    else:
        document.state, document.reason = failure.state, failure.reason


def _read_members(members: Iterable[Member], parent: Source, reader: str, depth: int) -> Iterator[Document]:
    job = parent.job
    prefix = f"{parent.key}/" if parent.key else ""
    keyed = _with_keys(members)
    while True:
        try:
            key, member = next(keyed)
        except StopIteration:
            job.raise_external_error()
            return
        except Exception as error:
            job.raise_external_error(error)
            rest = Document(member=prefix + _REST, name=_REST, reader=reader)
            mark_partial(rest, error.reason if isinstance(error, Unreadable) else PARTLY_DAMAGED)
            yield rest
            return
        document = Document(member=prefix + key, name=_file_name(member), size=member.size, reader=reader)
        document.resume = member.resume if depth == 1 else None
        yield from _read_member(member, document, job, depth)


def _read_member(member: Member, document: Document, job: ReadJob, depth: int) -> Iterator[Document]:
    with job.scratch_file() as copy:
        failure = None
        if wants_content(document.name):
            try:
                if depth > limits.DEPTH:
                    raise Unreadable(because("depth-limit", levels=limits.DEPTH), State.PARTIAL)
                _unpack(member, copy, job)
            except Exception as error:
                job.raise_external_error(error)
                failure = error
        source, head = _unpacked(copy, document.name, job)
        source.key = document.member
        members = None
        # If unpacking failed part of the way, read what was unpacked.
        if failure is None or head:
            members = _run_reader(document, source, head)
        if failure is not None:
            _record_failure(failure, document, job)
        document.size = document.size or source.size
        document.date = document.date or member.date
        yield document
        if members is not None:
            yield from _read_members(members, source, document.reader, depth + 1)


def _unpack(member: Member, copy: IO[bytes], job: ReadJob) -> None:
    if member.size > min(limits.MEMBER_BYTES, job.bytes_left):
        raise TooLarge
    with member.open() as packed:
        # `read1` returns the data before a corrupt spot, which `read` would drop.
        read_some = getattr(packed, "read1", packed.read)
        while chunk := read_some(limits.MB):
            job.spend(len(chunk))
            with job.external_call():
                copy.write(chunk)
            if copy.tell() > limits.MEMBER_BYTES:
                raise TooLarge


def _unpacked(copy: IO[bytes], name: str, job: ReadJob) -> tuple[Source, bytes]:
    size = copy.tell()
    copy.seek(0)
    return Source(copy, name, format_of(name), size, job), copy.read(_HEAD)


def _extract(source: Source, head: bytes, wanted: str) -> tuple[str, bytes]:
    source.wanted = wanted
    for key, member in _with_keys(_run_reader(Document(), source, head) or ()):
        if wanted == key or wanted.startswith(key + "/"):
            with source.job.scratch_file() as copy:
                _unpack(member, copy, source.job)
                inner, head = _unpacked(copy, _file_name(member), source.job)
                if wanted != key:
                    return _extract(inner, head, wanted[len(key) + 1 :])
                from desktop_miner.system.names import safe_file_name

                return safe_file_name(inner.name), head + copy.read()
    raise Unreadable(because("member-gone"))


def _file_name(member: Member) -> str:
    return clean(member.name or member.path.rstrip("/").rpartition("/")[2])


def _with_keys(members: Iterable[Member]) -> Iterator[tuple[str, Member]]:
    """Gives each member a unique key. No key is a folder of another, which would make nested keys ambiguous."""
    uses = {_REST: 1}
    folders: set[str] = set()
    for member in members:
        if member.resume is not None:
            # Named by its offset, so unique already; remembering a million of these would cost memory.
            yield member.path, member
            continue
        parts = [part for part in clean(member.path).split("/") if part not in ("", ".")] or ["unnamed"]
        parents = ["/".join(parts[:end]) for end in range(1, len(parts))]
        key = path = ("\\" if any(parent in uses for parent in parents) else "/").join(parts)
        while key in uses or key in folders:
            uses[path] = uses.get(path, 1) + 1
            key = f"{path} ({uses[path]})"
        uses[key] = 1
        folders.update(parents)
        yield key, member
