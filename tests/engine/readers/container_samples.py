"""Builds iWork, XPS, Kindle, RAR, Deflate64 and signed files for the readers' tests and benchmark."""

import struct
import zlib
from datetime import datetime

import inflate64
import rars
from asn1crypto.cms import ContentInfo
from cramjam import snappy

from tests.engine.readers.samples import as_bytes, zipped


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(fields: dict) -> bytes:
    """Protocol Buffers. A list is a repeated field, and a dict a nested message."""
    encoded = []
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                encoded.append(varint(number << 3) + varint(value))
            else:
                data = message(value) if isinstance(value, dict) else as_bytes(value)
                encoded.append(varint(number << 3 | 2) + varint(len(data)) + data)
    return b"".join(encoded)


def iwa(objects: dict) -> bytes:
    """`objects` has each id's type, fields and the ids that it refers to."""
    pieces = []
    for id, (type, fields, *references) in objects.items():
        data = message(fields)
        header = message({1: id, 2: {1: type, 3: len(data), 5: b"".join(map(varint, references))}})
        pieces.append(varint(len(header)) + header + data)
    whole = b"".join(pieces)
    blocks = (bytes(snappy.compress_raw(whole[start : start + 65536])) for start in range(0, len(whole), 65536))
    return b"".join(b"\0" + len(block).to_bytes(3, "little") + block for block in blocks)


def pages(body: str, box: str = "") -> bytes:
    objects = {1: (10000, {4: {1: 3}}), 2: (2001, {3: box}), 3: (2001, {3: body})}
    return zipped({"Index/Document.iwa": iwa(objects)})


def keynote(slides: list[str]) -> bytes:
    """In the form of a zipped folder, with the slides stored in reverse and a template."""
    nodes = range(10, 10 + 3 * len(slides), 3)
    objects = {1: (1, {2: {1: 2}}), 2: (2, {3: {2: [{1: node} for node in nodes]}})}
    for node, text in reversed(list(zip(nodes, slides, strict=True))):
        objects |= {node: (4, {2: {1: node + 1}}), node + 1: (5, {}, 3, node + 2), node + 2: (2001, {3: text})}
    template = iwa({3: (5, {}, 4), 4: (2001, {3: "Title Text"})})
    return zipped({"a.key/Index.zip": zipped({"Index/Document.iwa": iwa(objects), "Index/MasterSlide.iwa": template})})


def numbers(rows: list[list], version: int = 5) -> bytes:
    """One sheet, "Costs". Its cells are strings, dates, whole hundredths or None."""
    strings: dict[str, int] = {}

    def cell(value) -> bytes:
        if isinstance(value, str):
            type, flags, data = 3, (0x8, 0x10), struct.pack("<I", strings.setdefault(value, len(strings)))
        elif isinstance(value, datetime):
            type, flags, data = 5, (0x4, 0x40), struct.pack("<d", (value - datetime(2001, 1, 1)).total_seconds())
        else:
            decimal = ((value < 0) << 127 | 6174 << 113 | abs(value)).to_bytes(16, "little")
            type, flags, data = 2, (0x1, 0x20), decimal if version == 5 else struct.pack("<d", value / 100)
        if version == 5:
            return struct.pack("<BB6xI", 5, type, flags[0]) + data
        return struct.pack("<BB2xI8x", 4, type, flags[1] | 0x2) + data  # With a style's id first.

    def row(values: list) -> dict:
        data, offsets = b"", b""
        for value in values:
            offsets += struct.pack("<h", -1 if value is None else len(data))
            data += b"" if value is None else cell(value)
        return {6: data, 7: offsets} if version == 5 else {3: data, 4: offsets}

    tile = {5: list(map(row, rows))}
    objects = {
        1: (1, {1: {1: 2}}),
        2: (2, {1: "Costs"}, 3),
        3: (6001, {4: {3: {1: {2: {1: 4}}}, 4: {1: 5}}}),
        4: (6002, tile),
        5: (6005, {3: [{1: key, 3: text} for text, key in strings.items()]}),
    }
    return zipped({"Index/Document.iwa": iwa(objects)})


def glyphs(text: str, x: float = 0, y: float = 0) -> str:
    """Each character is 5 wide."""
    widths = ";".join(",50" for _ in text)
    return f'<Glyphs OriginX="{x}" OriginY="{y}" FontRenderingEmSize="10" UnicodeString="{text}" Indices="{widths}"/>'


def xps(page_contents: list[str], parts: dict | None = None) -> bytes:
    listing = "".join(f'<PageContent Source="Pages/{number}.fpage"/>' for number in range(len(page_contents)))
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "Sequence.fdseq": '<FixedDocumentSequence><DocumentReference Source="/1/a.fdoc"/></FixedDocumentSequence>',
            "1/a.fdoc": f"<FixedDocument>{listing}</FixedDocument>",
        }
        | {
            f"1/Pages/{n}.fpage": f"<FixedPage>{xml}</FixedPage>".encode("utf-16")
            for n, xml in enumerate(page_contents)
        }
        | (parts or {})
    )


def rar(entries: dict, **options) -> bytes:
    builder = rars.RarBuilder(compression=1, **options)
    for name, data in entries.items():
        builder.add_bytes(as_bytes(data), name)
    return builder.to_bytes()


def raw_zip(name: bytes, data: bytes, *, deflate64: bool = False, extra: bytes = b"") -> bytes:
    """One entry, with a name or a compression that zipfile does not write."""
    deflater = inflate64.Deflater()
    packed = deflater.deflate(data) + deflater.flush() if deflate64 else data
    sizes = (zlib.crc32(data), len(packed), len(data), len(name), len(extra))
    header = struct.pack("<5H3I2H", 21, 0, 9 * deflate64, 0, 0, *sizes)
    entry = b"PK\3\4" + header + name + extra + packed
    listing = b"PK\1\2\x14\0" + header + bytes(14) + name + extra
    return entry + listing + b"PK\5\6" + struct.pack("<4x2H2I2x", 1, 1, len(listing), len(entry))


def signed(content: bytes | None) -> bytes:
    inner = {"content_type": "data", "content": content}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return ContentInfo({"content_type": "signed_data", "content": data}).dump()


def mobi(html: str) -> bytes:
    """Compressed only by joining a space to the letter after it."""
    text = html.encode("ascii")
    records = [text[start : start + 4096].replace(b" t", b"\xf4") for start in range(0, len(text), 4096)]
    records.insert(0, struct.pack(">H6xH6x4sI4xI", 2, len(records), b"MOBI", 232, 65001).ljust(248, b"\0"))
    table, position = b"", 78 + 8 * len(records)
    for record in records:
        table += struct.pack(">I4x", position)
        position += len(record)
    return struct.pack(">60x8s8xH", b"BOOKMOBI", len(records)) + table + b"".join(records)
