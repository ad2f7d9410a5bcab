"""Outlook's .msg files."""

import struct
from collections.abc import Iterator
from typing import Any

from olefile import OleFileIO

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.messages.mail import read_message
from desktop_miner.engine.readers.messages.mapi import Properties, as_mail
from desktop_miner.engine.readers.source import Member, Source, Unreadable

_FIXED = "__properties_version1.0"
_VARIABLE = "__substg1.0_"
_INNER_MESSAGE = "__substg1.0_3701000d"
# Bytes before the 16-byte entries of the fixed-size properties.
_TOP_HEADER, _INNER_HEADER, _OTHER_HEADER = 32, 24, 8
_NUMBER_TYPES = (0x0003, 0x0040)


def read(source: Source, document: Document) -> Iterator[Member]:
    ole = OleFileIO(source.stream)
    if not ole.exists(_FIXED):
        raise Unreadable
    return read_message(_mail(ole, ole.root, [], _TOP_HEADER), document)


def _mail(ole: "OleFileIO[str]", storage: Any, path: list[str], header: int) -> bytes:
    recipients = []
    attachments: list[tuple[Properties, bytes | None]] = []
    for child in storage.kids:
        inside = [*path, child.name]
        if child.name.startswith("__recip_"):
            recipients.append(_properties(ole, child, inside, _OTHER_HEADER))
        elif child.name.startswith("__attach_"):
            file, inner = _properties(ole, child, inside, _OTHER_HEADER), child.kids_dict.get(_INNER_MESSAGE)
            if inner is None:
                attachments.append((file, None))
            # Otherwise it is an object drawn in the body, not a file.
            elif _FIXED in inner.kids_dict:
                attachments.append((file, _mail(ole, inner, [*inside, inner.name], _INNER_HEADER)))
    return as_mail(_properties(ole, storage, path, header), recipients, attachments)


def _properties(ole: "OleFileIO[str]", storage: Any, path: list[str], header: int) -> Properties:
    found = {}
    for child in storage.kids:
        if child.name == _FIXED:
            table = ole.openstream([*path, child.name]).read()[header:]
            for type, id, value in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
                if type in _NUMBER_TYPES:
                    found[id] = type, value
        elif child.name.startswith(_VARIABLE) and len(child.name) == len(_VARIABLE) + 8 and not child.kids:
            id, type = divmod(int(child.name[-8:], 16), 0x10000)
            if child.size:
                found[id] = type, ole.openstream([*path, child.name]).read()
    return found
