"""Segments on disk, which let a new process answer at once. They can always be made again from index.db."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, suppress

from desktop_miner.engine.store.database import Database, Row, listed
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Segment
from desktop_miner.errors import MinerError

# Sizes are in postings, and a row costs about as much to load as this many of them.
_ROW = 40
_SIZE = f"coalesce(length(counts), 0) + {_ROW}"
_LARGEST = 4_000_000
_WORTH_SAVING = 40_000
_MOST_IN_MEMORY = 6


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.home.snapshots
        self._saved: dict[str, Segment] = {}
        self._recent: list[Segment] = []
        self._matrix: tuple[object, Matrix] | None = None
        self._unsaved = (0, 0, 0)
        """First change, last change and size of the rows that no segment held at the last look."""
        self._saver: threading.Thread | None = None

    def matrix(self) -> Matrix:
        """The saved segments, and the rows that changed since."""
        return self._database.once("matrix", self._current_matrix)

    def _current_matrix(self) -> Matrix:
        rows = self._database.run("SELECT name, first, last FROM snapshots ORDER BY first")
        newest = self.last_change()
        state = (self._database.openings, rows, newest)
        if self._matrix is not None and self._matrix[0] == state:
            return self._matrix[1]
        if self._matrix is None or self._matrix[0][:2] != state[:2] or len(self._recent) >= _MOST_IN_MEMORY:  # type: ignore[index]
            self._recent = []
        self._saved = {
            name: self._saved.get(name)
            or Segment.load(self._folder / name, first, last)
            or Segment.build(self._database, first, last)
            for name, first, last in rows
        }
        covered = self._recent[-1].last if self._recent else rows[-1][2] if rows else 0
        self._recent += [
            Segment.build(self._database, first, last) for first, last, _ in self._ranges(covered + 1, newest)
        ]
        self._matrix = (state, Matrix([*self._saved.values(), *self._recent]))
        return self._matrix[1]

    def release(self) -> None:
        self._await_saver()
        self._saved, self._recent, self._matrix = {}, [], None

    def save(self) -> None:
        """Bring the files up to date, if enough has changed to slow a new process down."""
        self._await_saver()
        with self._database.reading():
            rows = self._database.run("SELECT first, last, size FROM snapshots ORDER BY first")
            (first, last, size), state = self._measure_unsaved(), self._state()
        if size < _WORTH_SAVING:
            return
        # Merging neighbours of similar size keeps the segments few, and rewrites each row only a few times.
        while rows and rows[-1][2] <= 2 * size and rows[-1][2] + size <= _LARGEST:
            first, _, more = rows.pop()
            size += more
        self._replace(first, last, state)
        self._remove_unused()

    def save_in_background(self) -> None:
        """While much is being added: once the new rows fill a segment, another thread builds it."""
        if self._saver and self._saver.is_alive():
            return
        with self._database.reading():
            (first, last, size), state = self._measure_unsaved(), self._state()
        if size < _LARGEST * 3 // 4:
            return

        def save() -> None:
            # If this fails, `save` tries again and reports it.
            with suppress(MinerError), closing(self._database.for_another_thread()) as database:
                Snapshots(database)._replace(first, last, state)

        self._saver = threading.Thread(target=save)
        self._saver.start()

    def renew(self, outdated_too: bool = False) -> None:
        """Write again the segments that cannot be loaded and, if asked, those that hold outdated rows."""
        with self._database.reading():
            rows = self._database.run("SELECT name, first, last FROM snapshots ORDER BY first")
            outdated = self.matrix().outdated if outdated_too else [0] * len(rows)
        self.release()
        for (name, first, last), count in zip(rows, outdated, strict=False):
            if count or not Segment.load(self._folder / name, first, last):
                with self._database.writing():
                    if self._database.value("SELECT 1 FROM snapshots WHERE name = ?", name):
                        self._replace(first, last, self._state())
        self._remove_unused()

    def last_change(self) -> int:
        return int(self._database.value("SELECT coalesce(max(change), 0) FROM vectors"))

    def _await_saver(self) -> None:
        if self._saver:
            self._saver.join()

    def _measure_unsaved(self) -> tuple[int, int, int]:
        """Only the rows since the last look are read, so those replaced meanwhile count twice."""
        first, last = self._database.value("SELECT coalesce(max(last), 0) + 1 FROM snapshots"), self.last_change()
        _, seen, size = self._unsaved if self._unsaved[0] == first and self._unsaved[1] <= last else (0, first - 1, 0)
        size += int(self._database.value(f"SELECT total({_SIZE}) FROM vectors WHERE change > ?", seen))
        self._unsaved = first, last, size
        return self._unsaved

    def _ranges(self, first: int, last: int) -> Iterator[tuple[int, int, int]]:
        """First change, last change and size of pieces that are small enough to build in memory."""
        size = 0
        sizes = self._database.run(f"SELECT change, {_SIZE} FROM vectors WHERE change BETWEEN ? AND ?", first, last)
        for change, more in sizes:
            if size and size + more > _LARGEST:
                yield first, change - 1, size
                first, size = change, 0
            size += more
        if size:
            yield first, last, size

    def _replace(self, first: int, last: int, state: list[Row]) -> None:
        """Segments are built without the write lock, and dropped if another process has changed the `state` since."""
        database = self._database
        with database.reading():
            ranges = list(self._ranges(first, last))
        for start, end, size in ranges or [(first, last, 0)]:
            with database.reading():
                segment = Segment.build(database, start, end) if size else None
            with database.writing():
                if self._state() != state:
                    return
                database.run("DELETE FROM snapshots WHERE first BETWEEN ? AND ?", start, last)
                if segment:
                    database.run("INSERT INTO snapshots VALUES (?, ?, ?, ?)", self._write(segment), start, end, size)
                state = self._state()

    def _state(self) -> list[Row]:
        return self._database.run(
            "SELECT name FROM snapshots UNION SELECT value FROM counters WHERE name IN ('identity', 'purges')"
        )

    def _write(self, segment: Segment) -> str:
        # A new name each time: Windows cannot replace a mapped file.
        name = f"{segment.last}-{os.urandom(4).hex()}.segment"
        try:
            self._folder.mkdir(exist_ok=True)
            segment.save(self._folder / name)
        except OSError as error:
            raise self._database.home.cannot_write(error) from error
        return name

    def _remove_unused(self) -> None:
        # Under the write lock, or this could take a file that another process is about to register.
        with self._database.writing():
            names = listed(path.name for path in self._folder.glob("*"))
            for name in self._database.column(
                "SELECT value FROM json_each(?) EXCEPT SELECT name FROM snapshots", names
            ):
                with suppress(OSError):
                    (self._folder / name).unlink()
