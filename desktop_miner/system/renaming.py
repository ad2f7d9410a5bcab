"""Renaming that never replaces, and what tells one volume or synced folder from another."""

import ctypes
import errno
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from desktop_miner.system import files

_AT_FDCWD, _RENAME_NOREPLACE, _RENAME_EXCL = -100, 1, 4
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)
_SYNCED_NAME = re.compile(
    r"(Dropbox|OneDrive|Google ?Drive|Nextcloud|ownCloud|iCloud ?Drive|pCloudDrive)( ?[-(].*)?", re.IGNORECASE
)
_SYNC_MARKS = {".dropbox.cache": "Dropbox", ".stfolder": "Syncthing", ".nextcloudsync.log": "Nextcloud"}
_APPLE_SYNCED = {("Library", "Mobile Documents"): "iCloud", ("Library", "CloudStorage"): "a cloud service"}


def rename_new(source: str, target: str) -> None:
    """Raises FileExistsError if `target` is taken, even at the last instant, and EXDEV across file systems."""
    if (failure := _rename_exclusively(source, target)) in _UNSUPPORTED:
        _claim_then_rename(source, target)
    elif failure:
        raise OSError(failure, os.strerror(failure), source, None, target)


def _rename_exclusively(source: str, target: str) -> int:
    """0, or the error's number. Windows' own rename never replaces, and raises."""
    if sys.platform == "win32":
        os.rename(source, target)
        return 0
    libc, old, new = ctypes.CDLL(None, use_errno=True), os.fsencode(source), os.fsencode(target)
    if hasattr(libc, "renameat2"):
        failed = libc.renameat2(_AT_FDCWD, old, _AT_FDCWD, new, _RENAME_NOREPLACE)
    elif hasattr(libc, "renamex_np"):
        failed = libc.renamex_np(old, new, _RENAME_EXCL)
    else:
        return errno.ENOSYS
    return ctypes.get_errno() if failed else 0


def _claim_then_rename(source: str, target: str) -> None:
    """For file systems without an exclusive rename, such as NFS."""
    if os.path.isdir(source):
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
        # A folder can only ever replace an empty one.
        os.rename(source, target)
        return
    try:
        os.link(source, target)
        linked = True
    except OSError as error:
        if error.errno in (errno.EEXIST, errno.EXDEV, errno.ENOENT):
            raise
        os.close(os.open(target, os.O_CREAT | os.O_EXCL))
        linked = False
    try:
        os.unlink(source) if linked else os.rename(source, target)
    except OSError:
        if os.path.lexists(source):
            os.unlink(target)
        raise


def sync_file(path: str) -> None:
    # Windows flushes only what is open for writing.
    with _not_read_only(path):
        descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
        try:
            files.flush(descriptor)
        finally:
            os.close(descriptor)


def remove_file(path: str) -> None:
    with _not_read_only(path):
        os.unlink(path)


@contextmanager
def _not_read_only(path: str) -> Iterator[None]:
    """Windows neither flushes nor removes a read-only file. If the file stays, so does its mark."""
    marked = sys.platform == "win32" and not os.lstat(path).st_mode & stat.S_IWRITE
    if marked:
        os.chmod(path, stat.S_IWRITE)
    try:
        yield
    finally:
        if marked and os.path.lexists(path):
            os.chmod(path, stat.S_IREAD)


def sync_folder(path: str) -> None:
    """Flush the folder's entries to the disk, where the system can."""
    with suppress(OSError):
        sync_file(path)


def volume_of(path: str) -> int | None:
    """The device number of the nearest folder that exists. Do not store it: it changes between mounts."""
    for step in (Path(path), *Path(path).parents):
        with suppress(OSError):
            return step.stat().st_dev
    return None


def synced_top(folder: str) -> tuple[str, str] | None:
    """The synced folder that holds this one, and who syncs it."""
    for step in (Path(folder), *Path(folder).parents):
        if named := _SYNCED_NAME.fullmatch(step.name):
            return str(step), named[1]
        if service := _APPLE_SYNCED.get(step.parent.parts[-2:]):  # type: ignore[arg-type]
            return str(step), service
        for mark, service in _SYNC_MARKS.items():
            if os.path.lexists(step / mark):
                return str(step), service
    return None
