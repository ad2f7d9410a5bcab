"""Apple's Pages, Numbers and Keynote, since 2013. A slide or a sheet is a page.

The file is a zip of .iwa files, each a Snappy-compressed list of Protocol Buffers objects that refer to one another by
id. Apple publishes no specification. The type and field numbers are those that the SheetJS project documents.
"""

import io
import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from cramjam import snappy

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.office.sheets_binary import varint
from desktop_miner.engine.readers.package import Package
from desktop_miner.engine.readers.source import Locked, Member, ReadJob, Source
from desktop_miner.model import State
from desktop_miner.reasons import because

# Object types.
_TEXT, _OLD_TEXT, _COMMENT, _CHART, _TABLE, _PAGES_DOCUMENT = 2001, 2005, 3056, 5021, 6001, 10000
# The document, its sheets or slides, style sheets and the formula engine. References to them lead off the page.
_OFF_PAGE = frozenset({1, 2, 4, 5, 401, 4000, _PAGES_DOCUMENT})
_ROOT = 1
_NUMBER_CELLS, _TEXT_CELL, _DATE_CELL, _RICH_TEXT_CELL = (2, 10), 3, 5, 9
_NO_CELL = 0xFFFF
# Where a picture, a footnote's number or a break stands in the text.
_ANCHORS, _BREAKS = re.compile("[\ufffc\x0e]"), re.compile("[\x04\x05\x0b\x0c\u2028\u2029]")
_OLD_PREVIEW = "QuickLook/Preview.pdf"

_Fields = defaultdict[int, list[Any]]
"""A message's values by field number: an int for a varint, else bytes."""


class _Object(NamedTuple):
    type: int
    data: bytes
    references: bytes
    """Ids, as packed varints."""
    is_template: bool


def read(source: Source, document: Document) -> list[Member] | None:
    package = Package(source, document)
    if any(name.endswith((".iwph", ".iwpv2")) for name in package.entries):
        raise Locked(because("export-without-password"))
    # A document that was saved as a folder has its objects in a zip of their own.
    if index := next((name for name in package.entries if name.rpartition("/")[2] == "index.zip"), None):
        package = Package(replace(source, stream=io.BytesIO(package.read(index))), document)
    objects: dict[int, _Object] = {}
    for name in package.entries:
        if name.endswith(".iwa"):
            with package.optional():
                objects.update(_objects(_decompress(package.read(name), source.job), name))
    if not objects:
        # The XML format from before 2013. It often holds a PDF of itself.
        document.state, document.reason = State.NAME_ONLY, because("export-as-office")
        return [Member.of("Preview.pdf", package.read(_OLD_PREVIEW))] if _OLD_PREVIEW in package else None
    reader, root = _TextReader(objects, package), _fields(objects[_ROOT].data)
    document.paged = objects[_ROOT].type != _PAGES_DOCUMENT
    if not document.paged:
        pages = [reader.text(map(_id, root[4]))]
        document.date = printed_date(pages[0])
    elif root[1]:
        pages = [join_lines(*_strings(reader.follow(sheet)[1]), reader.text([_id(sheet)])) for sheet in root[1]]
    else:
        tree = _fields(reader.follow(root[2][0])[3][0])
        pages = [reader.text([slide]) for slide in reader.slides(tree[2] or tree[1])]
    # Headers, text boxes and whatever else no page has led to.
    rest = reader.text(id for id, each in objects.items() if not each.is_template and each.type not in _OFF_PAGE)
    document.pages = [*pages[:-1], join_lines(*pages[-1:], rest)]
    return None


class _TextReader:
    """Collects the text of objects, each only once."""

    def __init__(self, objects: dict[int, _Object], package: Package) -> None:
        self._objects = objects
        self._package = package
        self._seen: set[int] = set()

    def follow(self, reference: bytes) -> _Fields:
        return _fields(self._objects[_id(reference)].data)

    def slides(self, nodes: list[bytes]) -> Iterator[int]:
        """The ids of the slides in an outline, in their order."""
        for node in nodes:
            if _id(node) not in self._seen:
                self._seen.add(_id(node))
                fields = self.follow(node)
                yield from map(_id, fields[2])
                yield from self.slides(fields[1])

    def text(self, ids: Iterable[int]) -> str:
        """The text of these objects and of those that they refer to, depth first."""
        texts = []
        waiting = list(ids)[::-1]
        while waiting:
            if (id := waiting.pop()) in self._seen:
                continue
            self._seen.add(id)
            with self._package.optional():
                texts.append(self._own_text(self._objects[id]))
                for child in reversed(list(_varints(self._objects[id].references))):
                    found = self._objects.get(child)
                    if found and found.type not in _OFF_PAGE and not found.is_template:
                        waiting.append(child)
        return _BREAKS.sub("\n", _ANCHORS.sub("", join_lines(*texts))).strip()

    def _own_text(self, found: _Object) -> str:
        if found.type in (_TEXT, _OLD_TEXT, _COMMENT):
            return "".join(_strings(_fields(found.data)[1 if found.type == _COMMENT else 3]))
        if found.type == _CHART:
            grids = [_fields(grid) for chart in _fields(found.data)[10000] for grid in _fields(chart)[7]]
            return join_lines(*(label for grid in grids for label in _strings(grid[1] + grid[2])))
        return self._table(_fields(found.data)) if found.type == _TABLE else ""

    def _table(self, table: _Fields) -> str:
        store = _fields(table[4][0])
        strings = {entry[1][0]: "".join(_strings(entry[3])) for entry in self._entries(store[4])}
        rich = {entry[1][0]: self.text(map(_id, self.follow(entry[9][0])[1])) for entry in self._entries(store[17])}
        is_name_shown = table[22] == [1]
        lines = _strings(table[8]) if is_name_shown else []
        # A tile holds up to 256 rows.
        for tile in map(_fields, _fields(store[3][0])[1]):
            for row in map(_fields, self.follow(tile[2][0])[5]):
                lines.append(
                    "\t".join(_cell_text(cell, strings, rich) if cell else "" for cell in _cells(row)).rstrip()
                )
        return "\n".join(filter(None, lines))

    def _entries(self, references: list[bytes]) -> Iterator[_Fields]:
        """The entries of a table's list of strings. A long list is split into segments."""
        for listing in map(self.follow, references):
            for segment in (listing, *map(self.follow, listing[4])):
                yield from map(_fields, segment[3])


def _cells(row: _Fields) -> Iterator[bytes]:
    """Each cell's record, or b"" for an empty cell. Fields 6 and 7 hold the layout since 2019, 3 and 4 the older."""
    (data,), (offsets,) = (row[6], row[7]) if row[6] else (row[3], row[4])
    scale = 4 if row[8] == [1] else 1
    while offsets.endswith(b"\xff\xff"):
        offsets = offsets[:-2]
    for (offset,) in struct.iter_unpack("<H", offsets):
        yield b"" if offset == _NO_CELL else data[scale * offset : scale * offset + 96]


def _cell_text(cell: bytes, strings: dict[int, str], rich: dict[int, str]) -> str:
    """A record has a version, a type, flags that say which fields are present, and from byte 12 those fields."""
    version, type = cell[0], cell[1 if cell[0] >= 4 else 2]
    if version >= 5:
        flags = cell[8]
        # The value follows the decimal, the double, the date and the string id, where those are present.
        earlier = {_DATE_CELL: 2, _TEXT_CELL: 3, _RICH_TEXT_CELL: 4}.get(type, 0)
        start = 12 + sum(size for bit, size in enumerate((16, 8, 8, 4)[:earlier]) if flags >> bit & 1)
    else:
        flags = int.from_bytes(cell[4:8], "little")
        # The value follows 4-byte ids of styles, formats and formulas.
        ids = 0x0D8E if type == _RICH_TEXT_CELL else 0x3F8E if type == _TEXT_CELL else 0x3F9E
        start = 12 + 4 * (flags & ids).bit_count() + 8 * (type == _DATE_CELL and bool(flags & 0x20))
    if type in (_TEXT_CELL, _RICH_TEXT_CELL):
        return (strings if type == _TEXT_CELL else rich).get(struct.unpack_from("<I", cell, start)[0], "")
    if type == _DATE_CELL:
        moment = datetime(2001, 1, 1) + timedelta(seconds=struct.unpack_from("<d", cell, start)[0])
        return moment.isoformat(" ", "minutes").removesuffix(" 00:00")
    if type not in _NUMBER_CELLS:
        return ""
    number = _decimal128(cell[start : start + 16]) if version >= 5 else struct.unpack_from("<d", cell, start)[0]
    return f"{number:.15g}"


def _decimal128(data: bytes) -> float:
    """IEEE 754: a sign, 14 bits of biased exponent and 113 bits of digits."""
    bits = int.from_bytes(data, "little")
    size = float(Decimal(bits & ((1 << 113) - 1)).scaleb((bits >> 113 & 0x3FFF) - 6176))
    return -size if bits >> 127 else size


def _decompress(data: bytes, job: ReadJob) -> bytes:
    """Each block has a zero byte and a 3-byte length before it."""
    blocks, position = [], 0
    while position < len(data):
        start = position + 4
        position = start + int.from_bytes(data[start - 3 : start], "little")
        job.spend(snappy.decompress_raw_len(data[start:position]))
        blocks.append(bytes(snappy.decompress_raw(data[start:position])))
    return b"".join(blocks)


def _objects(data: bytes, file_name: str) -> Iterator[tuple[int, _Object]]:
    """An object has a header with its id and the types and sizes of its messages. The first is the object itself."""
    is_template = "masterslide" in file_name or "templateslide" in file_name
    position = 0
    while position < len(data):
        size, position = varint(data, position)
        header = _fields(data[position : position + size])
        messages = list(map(_fields, header[2]))
        start, first = position + size, messages[0]
        yield header[1][0], _Object(first[1][0], data[start : start + first[3][0]], b"".join(first[5]), is_template)
        position = start + sum(message[3][0] for message in messages)


def _fields(message: bytes) -> _Fields:
    """Parses a Protocol Buffers message without its schema."""
    fields: _Fields = defaultdict(list)
    position = 0
    while position < len(message):
        tag, position = varint(message, position)
        number, wire_type = divmod(tag, 8)
        value, position = varint(message, position) if wire_type in (0, 2) else ({1: 8, 5: 4}[wire_type], position)
        if wire_type == 0:
            fields[number].append(value)
        else:
            fields[number].append(message[position : position + value])
            position += value
    return fields


def _varints(data: bytes) -> Iterator[int]:
    position = 0
    while position < len(data):
        value, position = varint(data, position)
        yield value


def _id(reference: bytes) -> int:
    return int(_fields(reference)[1][0])


def _strings(values: list[bytes]) -> list[str]:
    return [value.decode(errors="replace") for value in values]
