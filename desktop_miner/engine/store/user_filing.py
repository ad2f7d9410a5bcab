"""The move journal and the user's corrections, in user.db."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from desktop_miner.engine.store.database import Database, Row
from desktop_miner.engine.store.identities import Identities, rehung
from desktop_miner.engine.store.records import Stamp
from desktop_miner.engine.store.user_tags import TagStore
from desktop_miner.system.files import is_inside, is_within
from desktop_miner.values.filing import CREATING_KINDS, TRASH_KINDS, Batch, Move, PastMove, StepKind

TABLES = """
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, automatic INTEGER NOT NULL, announced INTEGER NOT NULL
);
CREATE TABLE moves (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,
    source BLOB NOT NULL,
    target BLOB NOT NULL,  -- of a trashed file, the identical one that stayed
    fingerprint TEXT NOT NULL,
    leader BLOB,  -- of a sidecar, the source of its file
    trash INTEGER NOT NULL,
    scratch TEXT NOT NULL,  -- the name of its unfinished copy on another volume
    state TEXT NOT NULL,
    copied INTEGER NOT NULL DEFAULT 0  -- that copy was whole
);
CREATE INDEX moves_by_batch ON moves (batch);
CREATE INDEX moves_by_source ON moves (source);
CREATE INDEX moves_by_target ON moves (target);
CREATE INDEX moves_by_fingerprint ON moves (fingerprint);
CREATE INDEX open_moves ON moves (id) WHERE state IN ('moving', 'returning');
CREATE TABLE made_folders (path BLOB PRIMARY KEY) WITHOUT ROWID;
-- The file at `path` does not belong in `folder`.
CREATE TABLE corrections (path BLOB, folder BLOB, size INTEGER NOT NULL, time REAL NOT NULL, PRIMARY KEY (path, folder))
"""
ON_IDENTITIES = rehung("corrections", "folder, time", "folder BLOB, time REAL NOT NULL, PRIMARY KEY (file, folder)")

STEP_KINDS = """
ALTER TABLE moves ADD COLUMN kind TEXT NOT NULL DEFAULT 'move';
UPDATE moves SET kind = 'trash-copy' WHERE trash;
ALTER TABLE moves DROP COLUMN trash;
ALTER TABLE moves ADD COLUMN in_trash BLOB
"""

MoveState = Literal["moving", "moved", "left", "returning", "undone", "lost"]
"""`moving` and `returning` are written before the disk is touched. `lost`: undo found the file gone or changed."""

_ENTRY = "SELECT id, batch, source, target, fingerprint, leader, kind, scratch, state, copied, in_trash FROM moves"
_DROP_EMPTY_BATCHES = "DELETE FROM batches WHERE id NOT IN (SELECT batch FROM moves UNION SELECT batch FROM tag_steps)"
_MOST_CORRECTIONS = 2000


@dataclass
class Entry:
    id: int
    batch: int
    source: str
    target: str
    fingerprint: str
    leader: str | None
    kind: StepKind
    scratch: str
    state: MoveState
    copied: bool
    in_trash: str | None
    """Where a trashed file lies, once that is known."""

    @property
    def trash(self) -> bool:
        return self.kind in TRASH_KINDS

    @property
    def creates(self) -> bool:
        """Whether it makes a new file at `target`. Once `copied`, the fingerprint is that file's."""
        return self.kind in CREATING_KINDS


def _entry(row: Row) -> Entry:
    number, batch, source, target, fingerprint, leader, kind, scratch, state, copied, in_trash = row
    paths = os.fsdecode(source), os.fsdecode(target)
    leader, in_trash = (path and os.fsdecode(path) for path in (leader, in_trash))
    return Entry(number, batch, *paths, fingerprint, leader, kind, scratch, state, copied, in_trash)


class Journal:
    """Each method is one transaction, on the disk when it returns."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def new_batch(self, automatic: bool) -> int:
        """Inside the transaction that writes its steps."""
        query = "INSERT INTO batches VALUES (NULL, ?, ?, ?) RETURNING id"
        return int(self._database.value(query, time.time(), automatic, not automatic))

    def begin(self, moves: Sequence[Move], automatic: bool) -> list[Entry]:
        database = self._database
        with database.writing():
            batch = self.new_batch(automatic)
            database.run_many(
                """INSERT INTO moves (batch, source, target, fingerprint, leader, kind, scratch, state)
                   VALUES (?, ?, ?, ?, ?, ?, '.moving-' || hex(randomblob(8)), 'moving')""",
                [
                    (
                        *(batch, os.fsencode(move.source), os.fsencode(move.target), move.fingerprint),
                        *(move.companion_of and os.fsencode(move.companion_of), move.kind),
                    )
                    for move in moves
                ],
            )
            return self.entries(batch)

    def save(self, entries: Iterable[Entry]) -> None:
        self._write(
            "UPDATE moves SET target = ?, fingerprint = ?, state = ?, copied = ?, in_trash = ? WHERE id = ?",
            [
                (
                    os.fsencode(one.target),
                    one.fingerprint,
                    one.state,
                    one.copied,
                    one.in_trash and os.fsencode(one.in_trash),
                    one.id,
                )
                for one in entries
            ],
        )

    def entries(self, batch: int) -> list[Entry]:
        return list(map(_entry, self._database.read(f"{_ENTRY} WHERE batch = ? ORDER BY id", batch)))

    def open_entries(self) -> list[Entry]:
        return list(map(_entry, self._database.read(f"{_ENTRY} WHERE state IN ('moving', 'returning') ORDER BY id")))

    def later_move(self, entry: Entry) -> Entry | None:
        """The first move, not undone, that took a file from this one's target, or put another there."""
        target = os.fsencode(entry.target)
        where = f"""(source = ? AND kind NOT IN {CREATING_KINDS} OR target = ? AND kind NOT IN {TRASH_KINDS})
                    AND id > ? AND state = 'moved'"""
        return next(
            map(_entry, self._database.read(f"{_ENTRY} WHERE {where} ORDER BY id", target, target, entry.id)), None
        )

    def moved_since(self, since: float) -> dict[str, str]:
        """Where the files that were moved or renamed since then are now, by the path that each had then."""
        rows = self._database.read(
            """SELECT source, target FROM batches b CROSS JOIN moves m ON batch = b.id
               WHERE time >= ? AND state = 'moved' AND kind IN ('move', 'rename') ORDER BY m.id DESC""",
            since,
        )
        now: dict[str, str] = {}
        for source, target in (map(os.fsdecode, row) for row in rows):
            now[source] = now.pop(target, target)
        return now

    def last_by_user(self, since: float = 0) -> int | None:
        """The newest batch that the user applied and that still has something to undo."""
        rows = self._database.read(
            """SELECT id FROM batches b WHERE NOT automatic AND time >= ?
               AND (EXISTS (SELECT 1 FROM moves WHERE batch = b.id AND state = 'moved')
                    OR EXISTS (SELECT 1 FROM tag_steps WHERE batch = b.id AND undone = 0)) ORDER BY id DESC LIMIT 1""",
            since,
        )
        return rows[0][0] if rows else None

    def is_automatic(self, batch: int) -> bool:
        return bool(self._database.read("SELECT 1 FROM batches WHERE id = ? AND automatic", batch))

    def time_of(self, batch: int) -> int:
        """When the batch began, in nanoseconds."""
        return int(self._database.read("SELECT time FROM batches WHERE id = ?", batch)[0][0] * 1e9)

    def batches(self, limit: int | None = None, only_news: bool = False) -> list[Batch]:
        """Newest first. A batch that moved files and tagged them lists only the moves."""
        happened = "state IN ('moved', 'returning', 'undone', 'lost')"
        batches = self._database.read(
            f"""SELECT id, time, automatic FROM batches b WHERE NOT (announced AND ?)
                AND (EXISTS (SELECT 1 FROM moves WHERE batch = b.id AND {happened})
                     OR EXISTS (SELECT 1 FROM tag_steps WHERE batch = b.id)) ORDER BY id DESC LIMIT ?""",
            only_news,
            -1 if limit is None else limit,
        )
        query = f"SELECT source, target, state = 'undone', kind FROM moves WHERE batch = ? AND {happened} ORDER BY id"
        found = []
        for batch, when, automatic in batches:
            rows = self._database.read(query, batch)
            moves = [
                PastMove(os.fsdecode(old), os.fsdecode(new), bool(undone), kind) for old, new, undone, kind in rows
            ]
            found.append(Batch(batch, when, bool(automatic), moves or TagStore(self._database).past(batch)))
        return found

    def take_news(self) -> list[Batch]:
        """The finished automatic batches that the user has not been told of."""
        untold = self._database.read("SELECT 1 FROM batches WHERE NOT announced LIMIT 1")
        news = self.batches(only_news=True) if untold and not self.open_entries() else []
        self._write("UPDATE batches SET announced = 1 WHERE id <= ?", [(batch.batch,) for batch in news[:1]])
        return [batch for batch in news if not batch.undone]

    def filed_automatically(self, since: float) -> list[str]:
        rows = self._database.read(
            "SELECT target FROM batches b CROSS JOIN moves ON batch = b.id WHERE automatic AND time > ? AND state = ?",
            since,
            "moved",
        )
        return [os.fsdecode(target) for (target,) in rows]

    def came_back(self, path: str, fingerprint: str) -> bool:
        """Whether this file was filed before, and the user has brought it back, by undo or by hand."""
        size_and_time, _, inode = fingerprint.rpartition(":")
        filed = f"state != 'left' AND kind NOT IN {('rename', *CREATING_KINDS)}"
        earlier = self._database.read(
            f"SELECT state, fingerprint FROM moves WHERE source = ? AND {filed} ORDER BY id", os.fsencode(path)
        )
        if earlier and (earlier[-1][0] == "undone" or earlier[-1][1].endswith(f":{inode}")):
            return True
        # Back from another volume, it has its old name, size and time. Back under another name, it has its inode.
        return any(found.startswith(f"{size_and_time}:") for _, found in earlier) or bool(
            self._database.read(f"SELECT 1 FROM moves WHERE fingerprint = ? AND {filed}", fingerprint)
        )

    def note_made(self, folders: Iterable[str]) -> None:
        self._write("INSERT OR IGNORE INTO made_folders VALUES (?)", [(os.fsencode(path),) for path in folders])

    def made(self) -> list[str]:
        """The folders that moves have made, inner ones first."""
        return [
            os.fsdecode(path) for (path,) in self._database.read("SELECT path FROM made_folders ORDER BY path DESC")
        ]

    def drop_made(self, folders: Iterable[str]) -> None:
        self._write("DELETE FROM made_folders WHERE path = ?", [(os.fsencode(path),) for path in folders])

    def note_corrections(self, corrections: Sequence[tuple[str, str]]) -> None:
        """Each is a file, and the folder in which it does not belong."""
        if corrections:
            with self._database.writing():
                files = Identities(self._database).assign([path for path, _ in corrections])
                self._write(
                    "INSERT OR REPLACE INTO corrections VALUES (?, ?, ?)",
                    [(file, os.fsencode(one[1]), time.time()) for file, one in zip(files, corrections, strict=True)],
                )

    def corrections(self) -> list[tuple[str, str]]:
        rows = self._database.read(
            "SELECT path, c.folder FROM corrections c CROSS JOIN identities ON id = file ORDER BY time DESC LIMIT ?",
            _MOST_CORRECTIONS,
        )
        return [(os.fsdecode(path), os.fsdecode(folder)) for path, folder in rows]

    def forget(self, folder: str, stamps: Iterable[Stamp]) -> None:
        """Erase the settled moves from or to `folder`, and those by which its files came there."""
        database = self._database
        with database.writing():
            entries = list(map(_entry, database.run(f"{_ENTRY} WHERE state NOT IN ('moving', 'returning')")))
            # A file that the user has moved on by hand is known by the size and inode in its fingerprint.
            inside = {(str(size), str(inode)) for size, _, inode in stamps} if entries else set()
            erased, earlier_places = [], set[str]()
            for entry in sorted(entries, key=lambda entry: -entry.id):
                came = is_inside(entry.target, folder) or is_within(entry.target, earlier_places)
                if came or is_inside(entry.source, folder) or tuple(entry.fingerprint.split(":")[::2]) in inside:
                    erased.append((entry.id,))
                    earlier_places.add(entry.source)
            self._write("DELETE FROM moves WHERE id = ?", erased)
            database.run(_DROP_EMPTY_BATCHES)
            self.drop_made(path for path in self.made() if is_inside(path, folder))
            wrong = database.column("SELECT DISTINCT folder FROM corrections")
            self._write(
                "DELETE FROM corrections WHERE folder = ?",
                [(one,) for one in wrong if is_inside(os.fsdecode(one), folder)],
            )

    def erase(self) -> None:
        """All but the moves that still have to be settled."""
        with self._database.writing():
            self._database.run(
                f"""DELETE FROM moves WHERE state NOT IN ('moving', 'returning'); DELETE FROM corrections;
                    DELETE FROM tag_steps; {_DROP_EMPTY_BATCHES}; DELETE FROM made_folders"""
            )
            Identities(self._database).prune()
        self._database.shrink()

    def _write(self, sql: str, rows: Sequence[Row]) -> None:
        if rows:
            with self._database.writing():
                self._database.run_many(sql, rows)
