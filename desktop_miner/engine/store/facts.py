"""Each document's facts, and the same as arrays by document id. A document's row goes when the document does."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.database import Database, Row, listed
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.snapshots import Snapshots
from desktop_miner.values.facts import TYPES, Facts, Money

TABLES = """
INSERT INTO counters VALUES ('facts_version', 0), ('facts_change', 0), ('facts_rules', 0), ('facts_lessons', 0);
CREATE TABLE issuers (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL);
-- The columns after `reference` are explained in FactRow.
CREATE TABLE facts (
    document INTEGER PRIMARY KEY, issuer INTEGER NOT NULL, type TEXT, date TEXT, total TEXT, currency TEXT, due TEXT,
    reference TEXT, change INTEGER NOT NULL, stated INTEGER, clues TEXT NOT NULL, is_paper INTEGER NOT NULL,
    series TEXT NOT NULL, taught INTEGER NOT NULL
);
CREATE INDEX facts_by_issuer ON facts (issuer);
CREATE INDEX facts_of_papers ON facts (document) WHERE is_paper;
-- The facts of 4,096 documents in a row, as one array. A missing chunk is made from `facts`.
CREATE TABLE fact_chunks (chunk INTEGER PRIMARY KEY, packed BLOB NOT NULL);
CREATE TRIGGER drop_facts AFTER DELETE ON documents BEGIN DELETE FROM facts WHERE document = old.id; END;
CREATE TRIGGER drop_traces_of_facts AFTER DELETE ON facts BEGIN
    DELETE FROM issuers WHERE id = old.issuer AND NOT EXISTS (SELECT 1 FROM facts WHERE issuer = old.issuer);
    DELETE FROM fact_chunks WHERE chunk = old.document >> 12;
    UPDATE counters SET value = value + 1 WHERE name = 'facts_version';
END
"""
_CHUNK_BITS = 12
_PACKED = np.dtype(
    [
        *(("document", "<u4"), ("issuer", "<u4"), ("type", "u1"), ("date", "<M8[D]"), ("due", "<M8[D]")),
        *(("total", "<f8"), ("currency", "<U3")),
    ]
)
_UNKNOWN = {"date": "NaT", "due": "NaT", "total": np.nan, "currency": ""}
_FACTS = "x.date, i.name, x.type, total, currency, due, reference"
_EACH = "IN (SELECT value FROM json_each(?))"


class Unread(NamedTuple):
    """A document that changed since its facts were read."""

    document: int
    change: int
    name: str
    kind: str
    format: str
    blocks: int
    language: int
    title: str
    author: str
    sender: str
    stated: int | None
    """The date that its reader found, in seconds."""
    modified: int
    has_row: bool


@dataclass
class FactRow:
    document: int
    change: int
    """Of the document, when its clues were read."""
    stated: int | None
    clues: str
    is_paper: bool
    """False for a photo or an ordinary mail, which say nothing about other documents."""
    issuer_key: str = ""
    series: str = ""
    taught: bool = False
    """Whether a correction bears on it."""
    facts: Facts | None = None


class FactColumns:
    """`columns[name]` is an array by document id.

    `issuer` is a key of `issuers` and `type` an index into `TYPES`; both are 0 where unknown. `date` and `due` are
    days or NaT, `total` is a float or NaN, and `currency` a string that may be empty.
    """

    def __init__(self, database: Database, size: int, version: int) -> None:
        self.size, self.version = size, version
        self._database = database
        saved: dict[int, bytes] = dict(database.run("SELECT chunk, packed FROM fact_chunks")) if version else {}
        chunks = range((size >> _CHUNK_BITS) + 1) if version else ()
        packed = b"".join(saved[chunk] if chunk in saved else _pack(database, chunk) for chunk in chunks)
        self._rows = np.frombuffer(packed, _PACKED)
        self._arrays: dict[str, Array] = {}

    def __getitem__(self, name: str) -> Array:
        if name not in self._arrays:
            self._arrays[name] = np.full(self.size, _UNKNOWN.get(name, 0), _PACKED[name])
            self._arrays[name][self._rows["document"]] = self._rows[name]
        return self._arrays[name]

    @cached_property
    def issuers(self) -> dict[int, str]:
        with self._database.reading():
            return dict(self._database.run("SELECT id, name FROM issuers"))


def _pack(database: Database, chunk: int) -> bytes:
    rows = database.run(
        """SELECT document, issuer, coalesce(type, ''), date, due, CAST(total AS REAL), coalesce(currency, '')
           FROM facts WHERE document >= ? AND document < ?""",
        *(chunk << _CHUNK_BITS, (chunk + 1) << _CHUNK_BITS),
    )
    return np.array([(row[0], row[1], TYPES.index(row[2]), *row[3:]) for row in rows], _PACKED).tobytes()


def _facts(row: Row) -> Facts:
    day, issuer, type, amount, currency, due, reference = row
    return Facts(day, issuer, type, Money(amount, currency) if amount else None, due, reference)


def local_day(seconds: int | None) -> str | None:
    with suppress(OverflowError, OSError, ValueError):
        return None if seconds is None else date.fromtimestamp(seconds).isoformat()
    return None


def _document_date(day: str | None, stated: int | None) -> int | None:
    """A date that the reader found on the same day keeps its time."""
    with suppress(OverflowError, OSError, ValueError):
        if day and day != local_day(stated):
            return int(datetime.fromisoformat(day).timestamp())
    return stated


class FactStore:
    def __init__(self, database: Database, snapshots: Snapshots) -> None:
        self._database = database
        self._snapshots = snapshots
        self._columns: tuple[object, FactColumns] | None = None

    def columns(self) -> FactColumns:
        return self._database.once("fact columns", self._current_columns)

    def _current_columns(self) -> FactColumns:
        size, version = self._snapshots.matrix().size, self.counter("version")
        state = (self._database.openings, size, version)
        if self._columns is None or self._columns[0] != state:
            self._columns = state, FactColumns(self._database, size, version)
        return self._columns[1]

    def of(self, documents: Iterable[int]) -> dict[int, Facts]:
        """Documents without any fact are left out."""
        rows = self._database.run(
            f"""SELECT document, {_FACTS} FROM json_each(?) CROSS JOIN facts x ON document = value
                LEFT JOIN issuers i ON i.id = issuer""",
            listed(documents),
        )
        return {row[0]: _facts(row[1:]) for row in rows}

    def counter(self, name: str) -> int:
        """`version`: any change of facts. `change`: all documents up to it are read. `rules`, `lessons`: with which."""
        return int(self._database.value("SELECT value FROM counters WHERE name = ?", f"facts_{name}"))

    def set_counter(self, name: str, value: int) -> None:
        self._database.run("UPDATE counters SET value = ? WHERE name = ?", value, f"facts_{name}")

    def start_over(self, rules: int) -> None:
        """Have every document read again. Its facts stay until then."""
        self._database.run("UPDATE facts SET change = 0")
        self.set_counter("change", 0)
        self.set_counter("rules", rules)

    def unread(
        self, after: int, last: int, among: list[int] | None, plain: Iterable[str] = (), wanted: Iterable[int] = ()
    ) -> list[Unread]:
        """Those that changed in this range, oldest change first.

        Unless `among` names them, code and music are left out, and so are documents in the `plain` formats that are
        not `wanted` and have no date, sender or year in their name.
        """
        source = "vectors v" if among is None else "json_each(?5) CROSS JOIN vectors v ON v.document = value"
        rows = self._database.run(
            f"""SELECT d.id, v.change, iif(member = '', f.name, d.name) AS own_name, kind, format, blocks, language,
                       title, author, sender, iif(x.document, stated, d.date), mtime / 1000000, x.document NOT NULL
                FROM {source} CROSS JOIN documents d ON d.id = v.document CROSS JOIN files f ON f.id = d.file
                LEFT JOIN facts x ON x.document = d.id
                WHERE v.change > ?1 AND v.change <= ?2 AND x.change IS NOT v.change AND (
                    ?5 NOT NULL OR x.document OR (kind NOT IN ('code', 'audio') OR format = 'xml') AND (
                        format NOT IN (SELECT value FROM json_each(?3)) OR d.date NOT NULL OR sender != ''
                        OR d.id IN (SELECT value FROM json_each(?4))
                        OR CAST(own_name AS TEXT) GLOB '*[12][09][0-9][0-9]*'
                    )
                ) ORDER BY v.change""",
            *(after, last, listed(plain), listed(wanted), None if among is None else listed(among)),
        )
        return [Unread(row[0], row[1], os.fsdecode(row[2]), *row[3:]) for row in rows]

    def attached_xml(self, document: int) -> list[int]:
        return self._database.column(
            """SELECT a.id FROM documents d CROSS JOIN documents a ON a.file = d.file
               WHERE d.id = ? AND a.format = 'xml'
                   AND (d.member = '' OR a.member > d.member || '/' AND a.member < d.member || '0')""",
            document,
        )

    def rows(self, documents: Iterable[int]) -> list[FactRow]:
        return self._rows(f"document {_EACH}", listed(documents))

    def papers(self, limit: int) -> list[FactRow]:
        """The most recently added."""
        return self._rows("is_paper ORDER BY document DESC LIMIT ?", limit)

    def taught_or_in(self, series: Iterable[str]) -> list[FactRow]:
        return self._rows(f"taught OR series {_EACH}", listed(series))

    def _rows(self, where: str, parameter: object) -> list[FactRow]:
        rows = self._database.run(
            f"""SELECT document, change, stated, clues, is_paper, coalesce(key, ''), series, taught, {_FACTS}
                FROM facts x LEFT JOIN issuers i ON i.id = issuer WHERE {where}""",
            parameter,
        )
        return [FactRow(*row[:8], facts=_facts(row[8:])) for row in rows]  # type: ignore[misc]

    def save(self, rows: Sequence[FactRow]) -> None:
        """Skips documents that changed after they were read. A fact's date becomes the document's date."""
        database = self._database
        now = database.run(
            """SELECT d.id, change, date FROM json_each(?) CROSS JOIN documents d ON d.id = value
               CROSS JOIN vectors ON document = d.id""",
            listed(row.document for row in rows),
        )
        dates = {(document, change): seconds for document, change, seconds in now}
        settled = [(row, row.facts or Facts()) for row in rows if (row.document, row.change) in dates]
        names = {row.issuer_key: facts.issuer for row, facts in settled if facts.issuer}
        database.run_many(
            "INSERT INTO issuers (key, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET name = excluded.name",
            names.items(),
        )
        before = database.column(
            f"SELECT DISTINCT issuer FROM facts WHERE document {_EACH}", listed(d for d, _ in dates)
        )
        database.run_many(
            """INSERT OR REPLACE INTO facts VALUES
               (?, coalesce((SELECT id FROM issuers WHERE key = ?), 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            [
                (
                    *(row.document, row.issuer_key if facts.issuer else None, facts.type, facts.date),
                    *((facts.total.amount, facts.total.currency) if facts.total else (None, None)),
                    *(
                        facts.due,
                        facts.reference,
                        row.change,
                        row.stated,
                        row.clues,
                        row.is_paper,
                        row.series,
                        row.taught,
                    ),
                )
                for row, facts in settled
            ],
        )
        database.run(
            f"DELETE FROM issuers WHERE id {_EACH} AND NOT EXISTS (SELECT 1 FROM facts WHERE issuer = issuers.id)",
            listed(before),
        )
        wanted = ((row, _document_date(facts.date, row.stated)) for row, facts in settled)
        self._redate({row.document: seconds for row, seconds in wanted if seconds != dates[row.document, row.change]})
        chunks = {row.document >> _CHUNK_BITS for row, _ in settled}
        database.run_many("INSERT OR REPLACE INTO fact_chunks VALUES (?, ?)", [(n, _pack(database, n)) for n in chunks])
        self.set_counter("version", self.counter("version") + 1)

    def _redate(self, dates: dict[int, int | None]) -> None:
        self._database.run_many("UPDATE documents SET date = ?2 WHERE id = ?1", dates.items())
        vectors.touch_documents(self._database, list(dates))
        self._database.run(
            f"""UPDATE facts SET change = (SELECT change FROM vectors v WHERE v.document = facts.document)
                WHERE document {_EACH}""",
            listed(dates),
        )

    def pack_missing(self) -> None:
        """Make again the arrays that were dropped with a document."""
        last = self._database.value("SELECT coalesce(max(document), 0) FROM facts") >> _CHUNK_BITS
        for chunk in set(range(last + 1)) - set(self._database.column("SELECT chunk FROM fact_chunks")):
            self._database.run("INSERT INTO fact_chunks VALUES (?, ?)", chunk, _pack(self._database, chunk))
