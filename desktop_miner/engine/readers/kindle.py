"""Kindle and Mobipocket books: a Palm database whose first record is a header, followed by records of HTML."""

import re
import struct
from itertools import pairwise

from desktop_miner.engine.readers import none
from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, set_properties
from desktop_miner.engine.readers.source import Locked, Source, mark_partial
from desktop_miner.engine.readers.web import html_text
from desktop_miner.reasons import because

_UNCOMPRESSED, _PALMDOC = 1, 2
_UTF8 = 65001
# Types of EXTH properties.
_AUTHOR, _DESCRIPTION, _SUBJECT, _PUBLISHED, _TITLE = 100, 103, 105, 106, 503
_LITERALS = re.compile(rb"[\0\x09-\x7f]+")


def read(source: Source, document: Document) -> None:
    head = source.stream.read(78)
    if head[60:68] != b"BOOKMOBI":
        # Amazon's newer KFX and Topaz formats, and Palm programs, have these extensions too.
        return none.read(source, document)
    table = source.stream.read(8 * int.from_bytes(head[76:]))
    spans = list(pairwise([*(offset for (offset,) in struct.iter_unpack(">I4x", table)), source.size]))

    def record(number: int) -> bytes:
        start, end = spans[number]
        source.job.spend(max(0, end - start))
        source.stream.seek(start)
        return source.stream.read(max(0, end - start))

    header = record(0)
    compression, count, encryption, size, code_page = struct.unpack_from(">H6xH2xH6xI4xI", header)
    encoding = "utf-8" if code_page == _UTF8 else "cp1252"
    about = _read_properties(header, size, encoding, document)
    if encryption:
        raise Locked(because("copy-protected"))
    if compression not in (_UNCOMPRESSED, _PALMDOC):
        return none.read(source, document)
    trailer_flags = int.from_bytes(header[242:244]) if size >= 228 else 0
    pieces = []
    try:
        for number in range(1, count + 1):
            data = _without_trailers(record(number), trailer_flags)
            pieces.append(_decompress(data) if compression == _PALMDOC else data)
    finally:
        html = b"".join(pieces)
        # In the KF8 format, style sheets and drawings follow the text. A record lists where each starts and ends.
        flows = int.from_bytes(header[192:196]) if int.from_bytes(header[36:40]) >= 8 else 0
        if 0 < flows < len(spans) and (listing := record(flows)).startswith(b"FDST"):
            html = html[: int.from_bytes(listing[16:20])]
        text = html_text(decode(html, encoding).replace("<mbp:pagebreak", "<br"))
        document.pages = [join_lines(text, *map(html_text, about))]
    if spans[-1][0] > source.size:
        mark_partial(document)
    return None


def _read_properties(header: bytes, size: int, encoding: str, document: Document) -> list[str]:
    """Sets title, author and date. Returns the description and the subjects."""
    found: dict[int, list[str]] = {}
    exth, position = header[16 + size :], 12
    for _ in range(min(int.from_bytes(exth[8:12]), len(exth)) if exth.startswith(b"EXTH") else 0):
        type, length = struct.unpack_from(">II", exth, position)
        found.setdefault(type, []).append(decode(exth[position + 8 : position + length], encoding))
        position += length
    start, length = struct.unpack_from(">II", header, 84)
    titles = found.get(_TITLE) or [decode(header[start : start + length], encoding)]
    set_properties(document, titles[0], ", ".join(found.get(_AUTHOR, ())))
    document.date = stated_date(found.get(_PUBLISHED, [""])[0])
    return found.get(_DESCRIPTION, []) + found.get(_SUBJECT, [])


def _without_trailers(record: bytes, flags: int) -> bytes:
    """Each flag means an entry after the text, which ends with its own size."""
    for _ in range((flags >> 1).bit_count()):
        size = 0
        for byte in record[-4:]:
            size = (0 if byte & 0x80 else size << 7) | byte & 0x7F
        record = record[: len(record) - size]
    # The lowest flag's entry repeats the start of the next record, where a character is split between the two.
    return record[: -1 - (record[-1] & 3)] if flags & 1 else record


def _decompress(data: bytes) -> bytes:
    """PalmDOC's variant of LZ77."""
    text, position = bytearray(), 0
    while position < len(data):
        byte = data[position]
        if byte >= 0xC0:
            text += bytes((32, byte ^ 0x80))
            position += 1
        elif byte >= 0x80:
            distance, length = (byte & 0x3F) << 5 | data[position + 1] >> 3, (data[position + 1] & 7) + 3
            start = len(text) - distance
            # A copy may overlap its own output, and then repeats.
            text += text[start : start + length] if distance >= length else (text[start:] * length)[:length]
            position += 2
        elif literals := _LITERALS.match(data, position):
            text += literals[0]
            position = literals.end()
        else:
            text += data[position + 1 : position + 1 + byte]
            position += 1 + byte
    return bytes(text)
