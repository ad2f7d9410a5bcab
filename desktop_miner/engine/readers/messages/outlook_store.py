"""Outlook's .pst files, a message at a time."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import pypff  # type: ignore[import-not-found]

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.messages.mail import message_name
from desktop_miner.engine.readers.messages.mapi import Properties, as_mail, holds_object
from desktop_miner.engine.readers.source import PARTLY_DAMAGED, Member, Source, Unreadable
from desktop_miner.reasons import because


def read(source: Source, document: Document) -> Iterator[Member]:
    store = pypff.file()
    store.open_file_object(source.stream)
    return _members(store, source)


def _members(store: Any, source: Source) -> Iterator[Member]:
    folders = [store.root_folder]
    is_damaged = False
    while folders:
        folder = folders.pop()
        try:
            folders += reversed(list(folder.sub_folders))
            count = folder.number_of_sub_messages
        except OSError:
            is_damaged, count = True, 0
        for index in range(count):
            try:
                found = _message_members(folder.get_sub_message(index), source.wanted)
            except OSError:
                is_damaged, found = True, []
            yield from found
    if is_damaged:
        raise Unreadable(PARTLY_DAMAGED)


def _message_members(message: Any, wanted: str | None) -> list[Member]:
    # The id survives a move to another folder.
    path = f"message-{message.identifier}"
    if wanted and not wanted.startswith(path):
        return []
    name = message_name(message.subject or "")
    files = [_properties(attachment.record_sets[0]) for attachment in message.attachments]
    members = [Member(path, partial(_open, message, [file for file in files if not holds_object(file)]), name=name)]
    if any(map(holds_object, files)):
        members.append(Member(f"{path} (attached)", _raise_unreadable, name=name))
    return members


def _open(message: Any, files: list[Properties]) -> IO[bytes]:
    table = message.recipients
    recipients = [] if table is None else map(_properties, table.record_sets)
    return io.BytesIO(as_mail(_properties(message.record_sets[0]), recipients, [(file, None) for file in files]))


def _raise_unreadable() -> IO[bytes]:
    raise Unreadable(because("outlook-attachment"))


def _properties(record_set: Any) -> Properties:
    return {entry.entry_type: (entry.value_type, entry.data or b"") for entry in record_set.entries}
