"""winmail.dat, in which Outlook wraps a message's formatted text and attachments, by [MS-OXTNEF]."""

import re
import struct
from collections.abc import Iterator

from desktop_miner.engine.readers.decoding import decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.messages.mapi import compressed_rtf_text
from desktop_miner.engine.readers.source import Member, Source, mark_partial

_ATTRIBUTE = struct.Struct("<xHxxI")
_BODY, _MESSAGE_PROPERTIES = 0x800C, 0x9003
_NEXT_FILE, _SHORT_NAME, _CONTENT, _FILE_PROPERTIES = 0x9002, 0x8010, 0x800F, 0x9005
# A property's type and id, a count of one, and the value's length.
_LONG_NAME = re.compile(rb"([\x1e\x1f])\0\x07\x37\x01\0\0\0(....)", re.DOTALL)
_RTF_BODY = re.compile(rb"(\x02)\x01\x09\x10\x01\0\0\0(....)", re.DOTALL)


def read(source: Source, document: Document) -> Iterator[Member]:
    data = source.stream.read()
    message: dict[int, bytes] = {}
    files: list[dict[int, bytes]] = []
    position = 6
    while position + _ATTRIBUTE.size <= len(data):
        id, size = _ATTRIBUTE.unpack_from(data, position)
        start = position + _ATTRIBUTE.size
        if id == _NEXT_FILE:
            files.append({})
        (files[-1] if files else message)[id] = data[start : start + size]
        position = start + size + 2  # A checksum follows.
    if position > len(data):
        mark_partial(document)
    rtf = _RTF_BODY.search(message.get(_MESSAGE_PROPERTIES, b""))
    document.pages = [compressed_rtf_text(_value(rtf)) if rtf else decode(message.get(_BODY, b""))]
    return (Member.of(_name(file), file[_CONTENT]) for file in files if _CONTENT in file)


def _value(found: re.Match[bytes]) -> bytes:
    return found.string[found.end() : found.end() + int.from_bytes(found[2], "little")]


def _name(file: dict[int, bytes]) -> str:
    if long := _LONG_NAME.search(file.get(_FILE_PROPERTIES, b"")):
        return decode(_value(long), "utf-16-le" if long[1] == b"\x1f" else None)
    return decode(file.get(_SHORT_NAME, b""))
