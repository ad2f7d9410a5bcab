"""A database that cannot be rebuilt: it keeps rolling backups, and restores itself when it is damaged."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from zlib import crc32

import apsw

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.database import Database
from desktop_miner.errors import MinerError, RestoredError
from desktop_miner.system.files import write_atomically

_NEWEST_KEPT = 2
_DAYS_KEPT = 3
_REST = 20
"""After a backup, the next one waits this many times as long as it took. `close` makes up for those left out."""
_QUICK_TO_CHECK = 2 << 20


class BackedUpDatabase(Database):
    """A backup is a whole copy, named by its time and checksum."""

    def __init__(self, home: Home, path: Path, migrations: Sequence[str]) -> None:
        super().__init__(home, path, migrations, synchronous="FULL")
        self._set_aside = path.with_suffix(".damaged.db")
        self._checked_mark = home.backups / f"{path.stem}.checked"
        self._folder = home.backups
        self._is_backup = re.compile(rf"{re.escape(path.stem)}-[0-9]{{20}}-.*\.db").fullmatch
        self._checked = ""
        self._unsaved = False
        self._rest_until = 0.0

    def exists(self) -> bool:
        return super().exists() or bool(self._backups())

    @contextmanager
    def writing(self) -> Iterator[None]:
        with super().writing():
            before = self.connection.total_changes()
            yield
            self._unsaved |= self.connection.total_changes() != before
        if self._unsaved and not self._depth and time.monotonic() >= self._rest_until:
            self.back_up()

    def back_up(self) -> None:
        """Add a backup, unless the newest holds the same. A failure is left for the next time."""
        started = time.monotonic()
        self._unsaved = False
        with suppress(OSError, MinerError):
            if self.exists():
                self._save(replace_all=False)
        self._rest_until = time.monotonic() + _REST * (time.monotonic() - started)

    def shrink(self) -> None:
        """What was erased also leaves the backups, and a damaged file that was set aside."""
        try:
            try:
                self._save(replace_all=True)
            except RestoredError:
                self._save(replace_all=True)
        except OSError as error:
            raise self.home.cannot_write(error) from error
        self._unsaved = False
        super().shrink()

    def close(self) -> None:
        if self._unsaved and not self._depth:
            self.back_up()
        super().close()

    def damaged(self, error: Exception) -> MinerError:
        self._restore()
        return RestoredError(f"{self.path} was damaged ({error}). Please try again.")

    def _connect(self) -> apsw.Connection:
        stamp = self._stamp()
        if stamp != self._checked:
            self.close()
            if not self._was_checked(stamp):
                if self._is_sound():
                    self._note_checked(stamp)
                else:
                    self._restore()
            self._checked = stamp
        return super()._connect()

    def _connect_to_read(self) -> apsw.Connection:
        try:
            return super()._connect_to_read()
        except _CannotRestoreError:
            # On a full or read-only disk, searching goes on with a copy in memory. Writers report the fault.
            self._connection, self._inode = apsw.Connection(":memory:"), -1
            if found := self._newest_sound():
                # Bytes 18 and 19 ask for a write-ahead log, which a database in memory cannot have.
                self._connection.deserialize("main", found[1][:18] + b"\1\1" + found[1][20:])
            for migration in self._migrations[self.value("PRAGMA user_version") :]:
                self.run(migration)
            return self._connection

    def _stamp(self) -> str:
        try:
            status = self.path.stat()
        except OSError:
            return "missing"
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"

    def _was_checked(self, stamp: str) -> bool:
        with suppress(OSError):
            return self._checked_mark.read_bytes() == stamp.encode()
        return False

    def _note_checked(self, stamp: str) -> None:
        """A large file is checked once after each change, not by every process."""
        with suppress(OSError):
            if self.path.stat().st_size > _QUICK_TO_CHECK:
                self._checked_mark.write_text(stamp)

    def _is_sound(self) -> bool:
        if not super().exists():
            return not self._backups()
        try:
            with closing(apsw.Connection(str(self.path), apsw.SQLITE_OPEN_READWRITE)) as connection:
                connection.set_busy_handler(self._wait)
                # To SQLite, an emptied file is a new database.
                if not connection.pragma("user_version") and self._backups():
                    return False
                return _is_whole(connection)
        except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, UnicodeDecodeError):
            return False
        except apsw.Error:
            # Not damage, but a full disk or a missing right. Opening the file reports it.
            return True

    def _lock(self) -> AbstractContextManager[object]:
        import filelock

        return filelock.FileLock(self.home.path / "backups.lock")

    def _backups(self) -> list[Path]:
        """Newest first."""
        with suppress(OSError):
            names = filter(self._is_backup, os.listdir(self._folder))
            return [self._folder / name for name in sorted(names, reverse=True)]
        return []

    def _newest_sound(self) -> tuple[Path, bytes] | None:
        for backup in self._backups():
            with suppress(OSError):
                if backup.stem.endswith(_checksum(content := backup.read_bytes())):
                    return backup, content
        return None

    def _save(self, replace_all: bool) -> None:
        # The view of the data begins at its first read. Under the lock, it cannot be older than an erasure.
        with self._transaction(None), self._lock():
            self.run("BEGIN")
            if not _is_whole(self.connection):
                raise apsw.CorruptError("its integrity check failed")
            content = self.connection.serialize("main") or b""
            self.run("COMMIT")
            old, newest = self._backups(), self._newest_sound()
            kept = set() if replace_all else _worth_keeping(old)
            try:
                if newest and newest[1] == content:
                    kept = {newest[0]} if replace_all else set(old)
                else:
                    # Names keep their order when the clock is put back.
                    moment = max([time.time_ns(), *(_moment(backup) + 1 for backup in old)])
                    name = f"{self.path.stem}-{moment:020}-{_checksum(content)}.db"
                    self.home.backups.mkdir(exist_ok=True)
                    write_atomically(self.home.backups / name, content)
                    kept.add(self.home.backups / name)
            finally:
                # The pattern also finds what a killed process left half written.
                for path in set(self.home.backups.glob(f"{self.path.stem}-*")) - kept:
                    path.unlink()
                for path in [self._set_aside, *self.home.path.glob(f"{self.path.name}.*.tmp")] if replace_all else ():
                    path.unlink(missing_ok=True)

    def _restore(self) -> None:
        self.close()
        self._checked = ""
        try:
            with self._lock():
                # Another process may have been quicker.
                if self._is_sound():
                    return
                found, what = self._newest_sound(), "damaged" if super().exists() else "missing"
                with suppress(FileNotFoundError):
                    shutil.copyfile(self.path, self._set_aside)
                # The log must never be replayed into another file.
                for ending in ("-wal", "-shm"):
                    Path(f"{self.path}{ending}").unlink(missing_ok=True)
                write_atomically(self.path, found[1] if found else b"")
                if not found:
                    for backup in self._backups():
                        os.replace(backup, backup.with_suffix(".damaged"))
        except OSError as error:
            raise _CannotRestoreError(f"{self.path} is damaged and cannot be restored: {error.strerror}.") from error
        news = f"{self.path.name}, which holds your tags, notes, saved searches and history of moves, was {what}."
        if found:
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(_moment(found[0]) / 1e9))
            self.home.leave_notice(f"{news} It was restored from its backup of {when}. Any later changes are lost.")
        else:
            self.home.leave_notice(
                f"{news} It had no sound backup, so it starts empty. The old file is kept as {self._set_aside} "
                "until the next purge."
            )


class _CannotRestoreError(MinerError):
    pass


def _is_whole(connection: apsw.Connection) -> bool:
    return bool(connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)])


def _checksum(content: bytes) -> str:
    return f"{crc32(content):08x}"


def _moment(backup: Path) -> int:
    return int(backup.name.split("-")[1])


def _worth_keeping(backups: list[Path]) -> set[Path]:
    """Beside a new one: the newest, and the last of each of the latest days."""
    by_day = {_moment(backup) // (86_400 * 10**9): backup for backup in reversed(backups)}
    return {*backups[: _NEWEST_KEPT - 1], *list(by_day.values())[-_DAYS_KEPT:]}
