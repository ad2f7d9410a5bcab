"""PowerPoint 97 to 2003, by [MS-PPT]. office-oxide would leave out comments, footers and some notes."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from olefile import OleFileIO

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.office.oxide import read_summary
from desktop_miner.engine.readers.source import EncryptedDocument, Source, Unreadable
from desktop_miner.reasons import because

# Record types.
_SLIDE_LIST, _SLIDE_ENTRY, _NOTES_ATOM = 0x0FF0, 0x03F3, 0x03F1
_TEXT_HEADER, _WIDE_TEXT, _NARROW_TEXT, _STRING = 0x0F9F, 0x0FA0, 0x0FA8, 0x0FBA
_HEADERS_AND_FOOTERS, _COMMENT, _EXTENSION = 0x0FD9, 0x2EE0, 0x138B
# Instances of the slide list.
_SLIDES, _MASTERS, _NOTES = 0, 1, 2
_ENCRYPTED = 0xF3D1C4DF
_FREE_TEXT = 4
_HEADER = struct.Struct("<HHI")


@dataclass
class _Record:
    type: int
    instance: int
    is_container: bool
    data: memoryview

    def children(self) -> Iterator["_Record"]:
        position = 0
        while self.is_container and position + _HEADER.size <= len(self.data):
            child = _record_at(self.data, position)
            yield child
            position += _HEADER.size + len(child.data)

    def walk(self) -> Iterator["_Record"]:
        for child in self.children():
            yield child
            yield from child.walk()

    def number(self, offset: int = 0) -> int:
        return int.from_bytes(self.data[offset : offset + 4], "little")

    def text(self) -> str:
        text = str(self.data, "latin-1" if self.type == _NARROW_TEXT else "utf-16-le", "replace")
        # A lone star stands for the slide's number, the date or the footer.
        return "" if text == "*" else text.replace("\r", "\n").replace("\v", "\n")


@dataclass
class _Slide:
    id: int
    records: list[_Record] = field(default_factory=list)


def read(source: Source, document: Document) -> None:
    ole = OleFileIO(source.stream)
    # A file saved for both PowerPoint 95 and 97 has the newer form in a folder.
    folder = "PP97_DUALSTORAGE/" if ole.exists("PP97_DUALSTORAGE") else ""
    if not folder and ole.exists("PersistentStorage Directory"):
        raise Unreadable(because("damaged-or-old"))
    token, last_edit = struct.unpack_from("<II", ole.openstream(folder + "Current User").read(), 12)
    if token == _ENCRYPTED:
        raise EncryptedDocument
    about = read_summary(ole, document)
    stream = memoryview(ole.openstream(folder + "PowerPoint Document").read())
    offsets = _offsets(stream, last_edit)
    root = _record_at(stream, offsets[_record_at(stream, last_edit).number(16)])

    def listed(instance: int) -> Iterator[_Slide]:
        for slide, reference in _listed(root, instance):
            slide.records += _record_at(stream, offsets[reference]).walk()
            yield slide

    notes = {
        record.number(): _text(page.records)
        for page in listed(_NOTES)
        for record in page.records
        if record.type == _NOTES_ATOM
    }
    document.paged = True
    for slide in listed(_SLIDES):
        document.pages.append(join_lines(_text(slide.records), notes.get(slide.id, "")))
    margins = _text([record for record in root.children() if record.type == _HEADERS_AND_FOOTERS])
    masters = [_text(master.records, free_only=True) for master in listed(_MASTERS)]
    document.pages[:1] = [join_lines(*document.pages[:1], margins, *masters, *about)]


def _record_at(stream: memoryview, position: int) -> _Record:
    version, type, size = _HEADER.unpack_from(stream, position)
    start = position + _HEADER.size
    return _Record(type, version >> 4, version & 0xF == 0xF or type == _EXTENSION, stream[start : start + size])


def _offsets(stream: memoryview, edit: int) -> dict[int, int]:
    """The offset of each object's newest version. Every save appends the changed objects and a directory of them."""
    offsets: dict[int, int] = {}
    seen = set()
    while edit and edit not in seen:
        seen.add(edit)
        save = _record_at(stream, edit)
        numbers = (number for (number,) in struct.iter_unpack("<I", _record_at(stream, save.number(12)).data))
        for run in numbers:
            count, first = divmod(run, 1 << 20)
            for id, offset in zip(range(first, first + count), numbers, strict=False):
                offsets.setdefault(id, offset)
        edit = save.number(8)
    return offsets


def _listed(root: _Record, instance: int) -> list[tuple[_Slide, int]]:
    """Slides in their order, each with its outline text and the id of the object that holds the rest."""
    slides: list[tuple[_Slide, int]] = []
    for listing in root.children():
        if (listing.type, listing.instance) == (_SLIDE_LIST, instance):
            for record in listing.children():
                if record.type == _SLIDE_ENTRY:
                    slides.append((_Slide(record.number(12)), record.number()))
                elif slides:
                    slides[-1][0].records.append(record)
    return slides


def _text(records: list[_Record], *, free_only: bool = False) -> str:
    """`free_only` leaves out titles and outlines, which on a master are placeholders ("Click to edit")."""
    texts, is_wanted = [], True
    for record in records:
        if record.type == _TEXT_HEADER:
            is_wanted = not free_only or record.number() == _FREE_TEXT
        elif record.type in (_WIDE_TEXT, _NARROW_TEXT) and is_wanted:
            texts.append(record.text())
        elif record.type in (_HEADERS_AND_FOOTERS, _COMMENT):
            strings = (child for child in record.children() if child.type == _STRING)
            texts += [string.text() for string in strings if record.type != _COMMENT or string.instance == 1]
    return "\n".join(filter(None, texts))
