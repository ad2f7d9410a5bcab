"""Builds Microsoft's binary containers, which no library at hand can write."""

import struct

_SECTOR = 4096
_END, _FAT, _FREE = 0xFFFFFFFE, 0xFFFFFFFD, 0xFFFFFFFF


def ole(tree: dict) -> bytes:
    """A compound file of up to 4 MB, from names and their bytes or subtrees."""
    entries, small, small_table = [], bytearray(), []
    sectors, table = bytearray(), [_FAT]

    def append(store: bytearray, chain: list[int], data: bytes, unit: int) -> int:
        first, count = len(chain), -(-len(data) // unit)
        chain += [*range(first + 1, first + count), _END][:count]
        store += data.ljust(count * unit, b"\0")
        return first if count else _END

    def add(name: str, content: bytes | dict) -> int:
        entry = {"name": name, "kind": 1, "next": _FREE, "child": _FREE, "start": 0, "size": 0}
        index = len(entries)
        entries.append(entry)
        if isinstance(content, dict):
            for child in [add(*item) for item in content.items()]:
                entries[child]["next"], entry["child"] = entry["child"], child
        else:
            place = (small, small_table, content, 64) if len(content) < _SECTOR else (sectors, table, content, _SECTOR)
            entry.update(kind=2, start=append(*place), size=len(content))
        return index

    def packed(chain: list[int], length: int) -> bytes:
        return struct.pack(f"<{len(chain)}I", *chain).ljust(length, b"\xff")

    add("Root Entry", tree)
    entries[0].update(kind=5, start=append(sectors, table, bytes(small), _SECTOR), size=len(small))
    small_sectors = len(small_table) // 1024 + 1
    small_start = append(sectors, table, packed(small_table, small_sectors * _SECTOR), _SECTOR)
    directory = b"".join(
        struct.pack("<64sHBB", entry["name"].encode("utf-16-le"), 2 * len(entry["name"]) + 2, entry["kind"], 1)
        + struct.pack("<III36xIQ", _FREE, entry["next"], entry["child"], entry["start"], entry["size"])
        for entry in entries
    )
    directory_start = append(sectors, table, directory, _SECTOR)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 0x3E, 4, 0xFFFE, 12, 6)
    header += struct.pack("<9I", 1, 1, directory_start, 0, _SECTOR, small_start, small_sectors, _END, 0)
    return (header + packed([0], 436)).ljust(_SECTOR, b"\0") + packed(table, _SECTOR) + bytes(sectors)


def properties(header: int, values: dict) -> dict:
    """The streams of an Outlook message, recipient or attachment, by property id."""
    streams = {"__properties_version1.0": bytes(header)}
    for id, value in values.items():
        if isinstance(value, int):
            streams["__properties_version1.0"] += struct.pack("<HH4xQ", 0x0040, id, value)
        elif isinstance(value, str):
            streams[f"__substg1.0_{id:04X}001F"] = value.encode("utf-16-le")
        else:
            streams[f"__substg1.0_{id:04X}{'000D' if isinstance(value, dict) else '0102'}"] = value
    return streams


def msg(body: str) -> bytes:
    """With a recipient, a file and a forwarded message."""
    forwarded = properties(24, {0x0037: "Old quote", 0x1013: b"<p>Ninety <b>pounds</b></p>"})
    sent = 133_232_598_000_000_000
    return ole(
        properties(32, {0x0037: "Grüße", 0x1000: body, 0x0C1A: "Inès", 0x5D01: "ines@example.org", 0x0039: sent})
        | {
            "__recip_version1.0_#00000000": properties(8, {0x3001: "Kim", 0x3003: "/O=FIRM/CN=KIM"}),
            "__attach_version1.0_#00000000": properties(8, {0x3707: "Maße.txt", 0x3701: b"two metres wide"}),
            "__attach_version1.0_#00000001": properties(8, {0x3701: forwarded}),
        }
    )


def winmail(body: bytes, name: str, content: bytes) -> bytes:
    long_name = name.encode("utf-16-le") + b"\0\0"
    attributes = [
        (1, 0x800C, body),
        (2, 0x9002, bytes(14)),
        (2, 0x8010, b"SHORT~1.TXT\0"),
        (2, 0x800F, content),
        (2, 0x9005, struct.pack("<IHHII", 1, 0x001F, 0x3707, 1, len(long_name)) + long_name),
    ]
    return b"\x78\x9f\x3e\x22\x01\0" + b"".join(
        struct.pack("<BHHI", level, id, 6, len(data)) + data + struct.pack("<H", sum(data) & 0xFFFF)
        for level, id, data in attributes
    )


def xlsb_record(type: int, data: bytes = b"") -> bytes:
    """For under 128 bytes of data."""
    return (bytes([type]) if type < 0x80 else bytes([type & 0x7F | 0x80, type >> 7])) + bytes([len(data)]) + data


def wide(text: str) -> bytes:
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")
