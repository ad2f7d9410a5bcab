"""An mbox file, streamed a message at a time."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from typing import IO

from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.messages.mail import header_text, message_name
from desktop_miner.engine.readers.source import Member, Source

# Not every program escapes a body's lines that start with "From ". A real separator ends in a time or is
# just "From ", and a header follows it.
_SEPARATOR = re.compile(rb"\nFrom (?:[^\n]{0,300}\d:\d\d[^\n]{0,40}|-? ?\r?)\n(?=[!-9;-~]{1,80}:)")
_LONGEST_SEPARATOR = 512
_CHUNK = 256 * 1024
_HEADERS_BYTES = 32 * 1024
_HEADERS_END = re.compile(rb"\n\r?\n")
_SUBJECT = re.compile(rb"(?i)\nSubject:(.*(?:\n[ \t].*)*)")
# Thunderbird only marks a deleted message, until the folder is compacted.
_DELETED = re.compile(rb"\nX-Mozilla-Status: [0-9a-fA-F]{3}[89a-fA-F]")


def read(source: Source, document: Document) -> Iterator[Member]:
    start = source.job.options.start if source.key is None else 0
    if source.wanted and (offset := re.match(r"message-(\d+)", source.wanted)):
        start = int(offset[1])
    for begin, end in pairwise(chain([start], _separators(source.stream, start), [source.size])):
        if begin >= end:
            continue
        source.stream.seek(begin)
        headers = _HEADERS_END.split(source.stream.read(min(end - begin, _HEADERS_BYTES)), 1)[0]
        if headers.strip() and not _DELETED.search(headers):
            subject = _SUBJECT.search(b"\n" + headers)
            name = message_name(header_text(decode(subject[1])) if subject else "")
            opener = partial(_open_message, source.stream, begin, end)
            yield Member(f"message-{begin}", opener, end - begin, name, resume=begin)
        if source.wanted:
            return


def _separators(stream: IO[bytes], position: int) -> Iterator[int]:
    """Where the messages after the one at `position` start."""
    while True:
        stream.seek(position)
        chunk = stream.read(_CHUNK + _LONGEST_SEPARATOR)
        yield from (position + match.start() + 1 for match in _SEPARATOR.finditer(chunk) if match.start() < _CHUNK)
        if len(chunk) <= _CHUNK:
            return
        position += _CHUNK


def _open_message(stream: IO[bytes], begin: int, end: int) -> IO[bytes]:
    stream.seek(begin)
    data = stream.read(end - begin)
    if data.startswith(b"From "):
        data = data.partition(b"\n")[2]
    return io.BytesIO(re.sub(rb"\n>(>*From )", rb"\n\1", data) if b">From " in data else data)
