"""Headers, comments, text boxes and formatted numbers of .xls and .xlsb sheets, by [MS-XLS] and [MS-XLSB]."""

import re
import struct
from collections.abc import Iterator

from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.office.number_formats import NumberFormats
from desktop_miner.engine.readers.office.ooxml import OfficePackage

# Record types in .xls.
_BEGIN, _SHEET, _FROM_1904, _FORMAT, _STYLE = 0x0809, 0x0085, 0x0022, 0x041E, 0x00E0
_HEADER, _FOOTER, _TEXT_BOX, _CONTINUE = 0x0014, 0x0015, 0x01B6, 0x003C
_NUMBER, _FORMULA, _PACKED, _PACKED_RUN = 0x0203, 0x0006, 0x027E, 0x00BD
_EXCEL_97 = b"\x00\x06"
# Record types in .xlsb.
_BUNDLED_SHEET, _COMMENT_TEXT = 156, 637

# In a header: its left, centre and right parts, and codes for fonts, colours and page numbers.
_HEADER_PARTS = re.compile(r"&[LCR]")
_HEADER_CODES = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d+|[A-Z])')


def xls_extras(stream: bytes) -> list[tuple[str, str]]:
    """Each sheet's name, with its headers, footers, text boxes and specially formatted numbers."""
    is_unicode = stream[4:6] == _EXCEL_97
    formats = NumberFormats()
    sheets: dict[int, tuple[str, list[str]]] = {}
    texts: list[str] = []
    box_characters = 0
    for position, type, data in _xls_records(stream):
        if type == _SHEET:
            name = _characters(data[7:], data[6]) if is_unicode else data[7:].decode("cp1252", "replace")
            sheets[int.from_bytes(data[:4], "little")] = name, []
        elif type == _BEGIN and position in sheets:
            texts = sheets[position][1]
        elif not is_unicode:
            continue
        elif type in (_NUMBER, _FORMULA, _PACKED, _PACKED_RUN):
            if formats.styles:
                texts += (formats.shown(*cell) for cell in _numbers(type, data) if cell[0] in formats.styles)
        elif type == _FORMAT:
            formats.add_code(_short(data), _characters(data[4:], _short(data, 2)))
        elif type == _STYLE:
            formats.add_style(_short(data, 2))
        elif type == _FROM_1904:
            formats.from_1904 = bool(_short(data))
        elif type in (_HEADER, _FOOTER):
            texts.append(_HEADER_CODES.sub("", _HEADER_PARTS.sub("\n", _characters(data[2:], _short(data)))))
        elif type == _TEXT_BOX:
            box_characters = _short(data, 10)
            texts.append("")
        elif type == _CONTINUE and box_characters > 0:
            piece = _characters(data, box_characters)
            texts[-1] += piece
            box_characters -= len(piece.encode("utf-16-le")) // 2
    return [(name, join_lines(*texts)) for name, texts in sheets.values()]


def xlsb_extras(package: OfficePackage) -> list[tuple[str, str]]:
    """Each sheet's name, with its comments and drawings."""
    parts = {link.id: link.part for link in package.links(package.main)}
    sheets = []
    for sheet in _xlsb_records(package.read(package.main), _BUNDLED_SHEET):
        id = _wide_string(sheet[8:])
        texts = []
        if part := parts.get(id):
            texts.append(package.shapes_text(part))
            for comments in map(package.read, package.linked(part, "comments")):
                texts += (_wide_string(comment[1:]) for comment in _xlsb_records(comments, _COMMENT_TEXT))
        sheets.append((_wide_string(sheet[12 + 2 * len(id) :]), join_lines(*texts)))
    return sheets


def _xls_records(stream: bytes) -> Iterator[tuple[int, int, bytes]]:
    position = 0
    header = struct.Struct("<HH")
    while position + 4 <= len(stream):
        type, size = header.unpack_from(stream, position)
        yield position, type, stream[position + 4 : position + 4 + size]
        position += 4 + size


def _short(data: bytes, offset: int = 0) -> int:
    return int.from_bytes(data[offset : offset + 2], "little")


def _characters(data: bytes, count: int) -> str:
    """The first byte says whether a character takes one byte or two."""
    if data[:1] and data[0] & 1:
        return data[1 : 1 + 2 * count].decode("utf-16-le", "replace")
    return data[1 : 1 + count].decode("latin-1")


def _numbers(type: int, data: bytes) -> Iterator[tuple[int, float]]:
    """Style and value of each cell in a record."""
    if type in (_NUMBER, _FORMULA):
        yield struct.unpack_from("<Hd", data, 4)
        return
    for style, packed in struct.iter_unpack("<Hi", data[4 : 4 + (len(data) - 4) // 6 * 6]):
        value = packed >> 2 if packed & 2 else struct.unpack("<d", struct.pack("<4xi", packed & ~3))[0]
        yield style, value / 100 if packed & 1 else value


def _xlsb_records(part: bytes, wanted: int) -> Iterator[bytes]:
    position = 0
    while position < len(part):
        type, position = varint(part, position)
        size, position = varint(part, position)
        if type == wanted:
            yield part[position : position + size]
        position += size


def varint(data: bytes, position: int) -> tuple[int, int]:
    """A number stored seven bits to a byte, and the position after it."""
    value = 0
    for count, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, position + count + 1
    return value, len(data)


def _wide_string(data: bytes) -> str:
    return data[4 : 4 + 2 * int.from_bytes(data[:4], "little")].decode("utf-16-le", "replace")
