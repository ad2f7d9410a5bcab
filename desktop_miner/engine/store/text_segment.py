"""A piece of the inverted index that a worker builds, so that the writer only copies its pages.

FTS5 keeps its index as immutable segments in ordinary tables, but has no command to import one. This follows its file
format (sqlite.org/fts5.html, "FTS5 Data Structures"), which is fixed, since old databases must stay readable.
When FTS5 reads those tables again is not documented, so each process first tries an import in memory. If that fails,
or the index has a format that is not known here, the words are inserted in the ordinary way.
"""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from desktop_miner.engine.home import Home

_CREATE = """
CREATE VIRTUAL TABLE text_index USING fts5 (words, content='', contentless_delete=1, tokenize='ascii');
INSERT INTO text_index (text_index, rank) VALUES ('hashsize', 2000000000), ('pgsz', 8000)
"""
_INSERT = "INSERT INTO text_index (rowid, words) VALUES (?, ?)"
# FTS5 raises this when it writes anything that an older version could not read.
_VERSION = 4
# Rows of `text_index_data`. A page's id has its segment's id above `_PAGE_BITS`.
_TOTALS, _STRUCTURE = 1, 10
_PAGE_BITS = 37
# The structure record of a table with `contentless_delete` has this mark, after a cookie of four bytes.
_FORMAT, _HEADER_SIZE = b"\xff\x00\x00\x01", 8


class IdClaims(NamedTuple):
    """Hands out document ids among the processes of one run: a segment needs them before it is stored.

    The next id is the size of a file that each process appends to. The writer checks that claimed ids are unused.
    """

    home: Path
    file: Path

    def claim(self, number: int, lowest: int = 1) -> range:
        try:
            with open(self.file, "ab", buffering=0) as file:
                file.write(bytes(max(0, lowest - file.tell()) + number))
                end = max(file.tell(), lowest + number)
        except OSError as error:
            raise Home(self.home).cannot_write(error) from None
        return range(end - number, end)


class _SegmentEntry(NamedTuple):
    id: int
    first_page: int
    last_page: int
    first_origin: int
    last_origin: int
    """Each row notes the origin that it was written under, so that a deletion finds its segment."""
    tombstone_pages: int
    tombstones: int
    rows: int


class TextSegment(NamedTuple):
    ids: range
    pages: list[tuple[int, bytes]]
    first_terms: list[tuple[bytes, int]]
    """The rows of `text_index_idx`, which lead from a word to its page."""
    sizes: list[tuple[int, bytes]]
    totals: bytes
    entry: _SegmentEntry


@dataclass
class _Level:
    merging: int
    segments: list[_SegmentEntry]


@dataclass
class _Structure:
    """FTS5's list of its segments."""

    header: bytes
    pages_written: int
    levels: list[_Level]

    @classmethod
    def read(cls, connection: apsw.Connection) -> "_Structure | None":
        """None unless it has the known format, with nothing left over."""
        record = _record(connection, _STRUCTURE)
        version = connection.execute("SELECT v FROM text_index_config WHERE k = 'version'").get
        if version != _VERSION or not record.startswith(_FORMAT, 4):
            return None
        try:
            structure = cls._decode(record)
        except (ValueError, TypeError):
            return None
        return structure if structure.encode() == record else None

    @classmethod
    def _decode(cls, record: bytes) -> "_Structure":
        numbers = _numbers(record[_HEADER_SIZE:])
        level_count, _, pages_written = islice(numbers, 3)
        levels = []
        for _ in range(level_count):
            merging, size = islice(numbers, 2)
            entries = [_SegmentEntry(*islice(numbers, len(_SegmentEntry._fields))) for _ in range(size)]
            levels.append(_Level(merging, entries))
        return cls(record[:_HEADER_SIZE], pages_written, levels)

    @property
    def segments(self) -> list[_SegmentEntry]:
        return [segment for level in self.levels for segment in level.segments]

    def encode(self) -> bytes:
        numbers = [len(self.levels), len(self.segments), self.pages_written]
        for level in self.levels:
            numbers += [level.merging, len(level.segments), *(number for one in level.segments for number in one)]
        return self.header + b"".join(map(_varint, numbers))


def _numbers(data: bytes) -> Iterator[int]:
    """SQLite's varints: seven bits a byte, the highest first. None here is large enough to need a ninth byte."""
    value = 0
    for byte in data:
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            yield value
            value = 0


def _varint(value: int) -> bytes:
    groups = [value & 0x7F]
    while value := value >> 7:
        groups.append(value & 0x7F | 0x80)
    return bytes(reversed(groups))


def _record(connection: apsw.Connection, key: int) -> bytes:
    return bytes(connection.execute("SELECT block FROM text_index_data WHERE id = ?", [key]).get or b"")


@contextmanager
def _empty_index() -> Iterator[apsw.Connection]:
    with closing(apsw.Connection(":memory:")) as connection:
        connection.execute(_CREATE)
        yield connection


def build(ids: range, texts: Iterable[bytes]) -> TextSegment | None:
    """`texts` are folded words. None if this SQLite cannot import segments, or did not make exactly one."""
    return _build(ids, texts) if can_import() else None


def _build(ids: range, texts: Iterable[bytes]) -> TextSegment | None:
    with _empty_index() as connection:

        def rows(sql: str) -> list[Any]:
            return connection.execute(sql).fetchall()

        with connection:
            connection.executemany(_INSERT, zip(ids, texts, strict=True))
        if not (structure := _Structure.read(connection)) or len(structure.segments) != 1:
            return None
        return TextSegment(
            ids,
            pages=rows(f"SELECT id % (1 << {_PAGE_BITS}), block FROM text_index_data WHERE id > {_STRUCTURE}"),
            first_terms=rows("SELECT term, pgno FROM text_index_idx"),
            sizes=rows("SELECT id, sz FROM text_index_docsize"),
            totals=_record(connection, _TOTALS),
            entry=structure.segments[0],
        )


def add(connection: apsw.Connection, segment: TextSegment) -> bool:
    """Add it to `text_index` as the newest segment, as FTS5 itself would. False if that has an unknown format."""
    run, run_many, entry = connection.execute, connection.executemany, segment.entry
    # FTS5 writes out what it holds in memory, and forgets its copies of the two records that change here.
    run("INSERT INTO text_index (text_index) VALUES ('flush')")
    run("INSERT INTO text_index (text_index, rank) VALUES ('merge', 0)")
    if not (structure := _Structure.read(connection)):
        return False
    used = {one.id for one in structure.segments}
    key = next(key for key in count(1) if key not in used)
    origin = 1 + max((one.last_origin for one in structure.segments), default=0)
    structure.levels = structure.levels or [_Level(0, [])]
    structure.levels[0].segments.append(entry._replace(id=key, first_origin=origin, last_origin=origin))
    structure.pages_written += entry.last_page
    totals = zip(_numbers(_record(connection, _TOTALS) or bytes(2)), _numbers(segment.totals), strict=True)
    run_many(
        "UPDATE text_index_data SET block = ? WHERE id = ?",
        [(structure.encode(), _STRUCTURE), (b"".join(_varint(old + new) for old, new in totals), _TOTALS)],
    )
    run_many(f"INSERT INTO text_index_data VALUES (? + {key << _PAGE_BITS}, ?)", segment.pages)
    run_many(f"INSERT INTO text_index_idx VALUES ({key}, ?, ?)", segment.first_terms)
    run_many(f"INSERT INTO text_index_docsize VALUES (?, ?, {origin})", segment.sizes)
    # As much merging as FTS5's `automerge` does after it has written this many pages.
    run("INSERT INTO text_index (text_index, rank) VALUES ('merge', ?)", [entry.last_page * len(structure.levels)])
    return True


@cache
def can_import() -> bool:
    """Whether, with this SQLite, an import between other changes leaves the very tables that inserting would."""

    def tables_after(importing: bool) -> list[object]:
        # The first is long enough to span pages.
        ids, texts = range(2, 4), [b"a b " * 5000, b"b c"]
        with _empty_index() as connection:
            run = connection.execute
            run("BEGIN")
            run(_INSERT, (1, b"a c"))
            if not importing:
                run("INSERT INTO text_index (text_index) VALUES ('flush')")
                connection.executemany(_INSERT, zip(ids, texts, strict=True))
                run("INSERT INTO text_index (text_index) VALUES ('flush')")
            elif segment := _build(ids, texts):
                add(connection, segment)
            run(_INSERT, (4, b"c d"))
            run("DELETE FROM text_index WHERE rowid = 3; INSERT INTO text_index (text_index) VALUES ('flush')")
            tables = run("SELECT name FROM sqlite_schema WHERE name GLOB 'text_index_*'").fetchall()
            return [run(f"SELECT * FROM {name!s}").fetchall() for (name,) in tables]

    try:
        return tables_after(importing=True) == tables_after(importing=False)
    except (apsw.Error, ValueError):
        return False
