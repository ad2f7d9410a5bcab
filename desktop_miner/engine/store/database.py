"""One SQLite file: opening, migrating, transactions, and its failures in plain words."""

import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import apsw

from desktop_miner.engine.home import Home
from desktop_miner.errors import CancelledError, MinerError

Row = tuple[Any, ...]
T = TypeVar("T")

_LOG_SIZE, _BUSY_LOG_SIZE = 4_000_000, 64_000_000
_LOG_TRIES = 5
_LOG_WAIT_MS = 100

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def listed(values: Iterable[int | str]) -> str:
    """Any number of values as one parameter, for `json_each(?)`."""
    values = list(values)
    return repr(values) if values and type(values[0]) is int else _as_json(values)


def share_cache(size: int) -> None:
    """Keeps the page caches of all of this process's connections to about this many bytes together."""
    apsw.soft_heap_limit(size)


class Database:
    """Opens on first use. `migrations[n]` takes the file from version n to n + 1."""

    def __init__(self, home: Home, path: Path, migrations: Sequence[str], synchronous: str = "NORMAL") -> None:
        self.home = home
        self.path = path
        self.stopping: Callable[[], bool] = lambda: False
        """Whether to cancel. Polled during long statements and while waiting for another writer."""
        self.openings = 0
        """Goes up whenever the file is opened anew, so that caches know to start over."""
        self._migrations = migrations
        self._synchronous = synchronous
        self._connection: apsw.Connection | None = None
        self._flusher: threading.Thread | None = None
        self._unfinished_mark = Path(f"{path}-erasing")
        self._inode = 0
        self._depth = 0
        self._known: dict[str, tuple[int, Any]] = {}

    @property
    def connection(self) -> apsw.Connection:
        assert self._connection is not None and self._depth, "only inside reading() or writing()"
        return self._connection

    def for_another_thread(self) -> "Database":
        """The same file through a connection of its own."""
        other = type(self)(self.home, self.path, self._migrations, self._synchronous)
        other.stopping = self.stopping
        return other

    def exists(self) -> bool:
        return os.access(self.path, os.F_OK)

    def run(self, sql: str, *parameters: Any) -> list[Row]:
        return self.connection.execute(sql, parameters).fetchall()

    def read(self, sql: str, *parameters: Any) -> list[Row]:
        """The rows of one query, in a read transaction. A database that does not exist has none, and is not made."""
        if not self.exists():
            return []
        with self.reading():
            return self.run(sql, *parameters)

    def stream(self, sql: str, *parameters: Any) -> Iterator[Row]:
        return self.connection.execute(sql, parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> list[Row]:
        return self.connection.executemany(sql, rows).fetchall()

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.connection.execute(sql, parameters)]

    def value(self, sql: str, *parameters: Any) -> Any:
        rows = self.run(sql, *parameters)
        return rows[0][0] if rows else None

    def once(self, name: str, compute: Callable[[], T]) -> T:
        """Computes something once in a transaction, and again after each change that the transaction makes."""
        changes = self.connection.total_changes()
        if (known := self._known.get(name)) is None or known[0] != changes:
            known = self._known[name] = changes, compute()
        return cast(T, known[1])

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One unchanging view of the data."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing, under SQLite's file lock: one writer at a time, across processes."""
        self.home.require_local()
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def released(self) -> Iterator[None]:
        """Inside `reading()`: end the transaction for a while, then begin another. Does nothing when nested."""
        if self._depth > 1 or self.connection.txn_state() == apsw.SQLITE_TXN_WRITE:
            yield
            return
        self.run("COMMIT")
        self._finish_erasing()
        yield
        self._known.clear()
        self.run("BEGIN")

    def shrink(self) -> None:
        """Give free pages back, and empty the write-ahead log, which holds old copies of pages.

        A reader can keep the log from being emptied. Then the first transaction to end after it does that.
        """
        self._await_flush()
        with self._transaction(None):
            self.run("PRAGMA incremental_vacuum")
            if not any(self._empty_log(_LOG_WAIT_MS) for _ in range(_LOG_TRIES)):
                with suppress(OSError):
                    self._unfinished_mark.touch()

    def expect_much(self, much: bool) -> None:
        """Call it in a transaction. While much is being written, the log is not cut short only to grow again."""
        self.run(f"PRAGMA journal_size_limit = {_BUSY_LOG_SIZE if much else _LOG_SIZE}")

    def flush_in_background(self) -> None:
        """Start copying the log into the file, so that the writer need not wait for the disk when the log is full."""

        def checkpoint() -> None:
            with suppress(apsw.Error), closing(apsw.Connection(str(self.path), apsw.SQLITE_OPEN_READWRITE)) as other:
                other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

        if self._flusher is None or not self._flusher.is_alive():
            self._flusher = threading.Thread(target=checkpoint)
            self._flusher.start()

    def close(self) -> None:
        self._await_flush()
        if self._connection is not None:
            connection, self._connection = self._connection, None
            connection.close(force=True)

    def damaged(self, error: Exception) -> MinerError:
        return MinerError(f"{self.path} is damaged ({error}). Restore it from a backup, or move it away to start anew.")

    @contextmanager
    def _transaction(self, begin: str | None) -> Iterator[None]:
        self._depth += 1
        try:
            if self._depth > 1:
                yield
                return
            connection = self._connect_to_read() if begin == "BEGIN" else self._connect()
            try:
                if begin:
                    connection.execute(begin)
                yield
                if begin:
                    connection.execute("COMMIT")
                self._finish_erasing()
            finally:
                self._known.clear()
                if connection is self._connection:
                    self._roll_back(connection)
                if connection is self._connection and connection.readonly("main"):
                    self.close()
        except (apsw.CorruptError, apsw.NotADBError) as error:
            self.close()
            raise self.damaged(error) from error
        except (apsw.InterruptError, apsw.BusyError) as error:
            raise CancelledError("Stopped.") from error
        except apsw.FullError as error:
            raise MinerError(
                f"The disk that holds {self.home.path} is full. Free some space; nothing is lost."
            ) from error
        except (apsw.ReadOnlyError, apsw.CantOpenError, apsw.PermissionsError, apsw.IOError) as error:
            self.close()
            raise MinerError(f"Cannot use {self.path}: {self._why_unusable() or error}.") from error
        finally:
            self._depth -= 1

    def _empty_log(self, wait_ms: int) -> bool:
        """Writers are held up for as long as this waits for readers."""
        self.connection.set_busy_timeout(wait_ms)
        try:
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self.connection.set_busy_handler(self._wait)

    def _finish_erasing(self) -> None:
        with suppress(OSError, apsw.Error):
            if os.access(self._unfinished_mark, os.F_OK) and self._empty_log(0):
                self._unfinished_mark.unlink()

    def _why_unusable(self) -> str | None:
        with suppress(OSError):
            if not os.access(self.home.path, os.W_OK) or (self.path.exists() and not os.access(self.path, os.W_OK)):
                return "it is read-only"
            if shutil.disk_usage(self.home.path).free < 1 << 20:
                return "its disk is full. Free some space; nothing is lost"
        return None

    def _await_flush(self) -> None:
        if self._flusher:
            self._flusher.join()

    def _roll_back(self, connection: apsw.Connection) -> None:
        if connection.in_transaction:
            try:
                connection.execute("ROLLBACK")
            except apsw.Error:
                self.close()

    def _connect_to_read(self) -> apsw.Connection:
        try:
            return self._connect()
        except (apsw.ReadOnlyError, apsw.CantOpenError, apsw.IOError):
            # Even a reader makes files beside the database. On a full or read-only disk it can do without,
            # as long as the log is empty; and the next transaction looks again.
            log = Path(f"{self.path}-wal")
            if not self.path.exists() or (log.exists() and log.stat().st_size):
                raise
            flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
            self._connection = apsw.Connection(f"{self.path.as_uri()}?immutable=1", flags)
            return self._connection

    def _connect(self) -> apsw.Connection:
        # Another process may have set a damaged file aside.
        with suppress(OSError):
            if self._connection is not None and os.stat(self.path).st_ino == self._inode:
                return self._connection
        self.close()
        if not self.path.exists():
            self.home.create()
        self._connection = connection = apsw.Connection(str(self.path))
        try:
            connection.set_busy_handler(self._wait)
            connection.set_progress_handler(lambda: self.stopping(), 20_000)
            # Without this, macOS leaves what was synced in the drive's cache.
            connection.execute("PRAGMA fullfsync = ON")
            self._migrate(connection)
            self.run(f"PRAGMA synchronous = {self._synchronous}; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
            self.run("PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000")
            self.expect_much(False)
        except BaseException:
            self.close()
            raise
        self._inode = os.stat(self.path).st_ino
        self.openings += 1
        return connection

    def _wait(self, attempts: int) -> bool:
        time.sleep(0.002 if attempts < 500 else 0.02)
        return not self.stopping()

    def _migrate(self, connection: apsw.Connection) -> None:
        version = self.value("PRAGMA user_version")
        if version > len(self._migrations):
            raise MinerError(f"{self.path} was written by a newer Desktop Miner. Upgrade to open it.")
        if version == len(self._migrations):
            return
        import filelock

        # SQLite does not wait for its lock when it changes the journal mode.
        with filelock.FileLock(self.home.path / "migration.lock"):
            self.run("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
            for number in range(self.value("PRAGMA user_version"), len(self._migrations)):
                self.run(f"BEGIN IMMEDIATE; {self._migrations[number]}; PRAGMA user_version = {number + 1}; COMMIT")
