"""Files and file systems."""

import os
import re
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote_to_bytes

from desktop_miner.errors import MinerError
from desktop_miner.model import Place
from desktop_miner.system.spelling import Speller
from desktop_miner.system.trees import long_form

_WINDOWS_NOT_HERE = 0x1000 | 0x40000 | 0x400000  # OFFLINE, RECALL_ON_OPEN, RECALL_ON_DATA_ACCESS
_MACOS_DATALESS = 0x40000000
_STUB = re.compile(r"\.(.+)\.icloud|(.+)\.(?:nextcloud|owncloud)", re.DOTALL)
_SILENT_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "vboxsf", "virtiofs", "fuse.", "afs")
_REPLACE_TRIES = 50
_PIECE = 1 << 18
_SHARE_ALL = 0x1 | 0x2 | 0x4  # FILE_SHARE_READ, _WRITE, _DELETE

STUB_ENDINGS = (".icloud", ".nextcloud", ".owncloud")
HAS_ATTRIBUTES = sys.platform in ("win32", "darwin")
"""Whether files can be hidden or dataless by an attribute, and not only by their name."""


def absolute(path: str | Path) -> str:
    """The path by which the index knows a folder: links resolved, and spelt as on the disk."""
    try:
        real = os.path.realpath(os.path.expanduser(path))
        spelt = Speller().on_disk(real)
        return real if spelt == real else os.path.realpath(spelt)
    except ValueError:
        raise MinerError(f"{path!r} is not a path.") from None


def absolute_place(document: Place | str | Path) -> Place:
    return Place(absolute(document.path), document.member) if isinstance(document, Place) else Place(absolute(document))


def pasted_path(value: str) -> str:
    """A path or a file:// URL. A URL can spell what a text box cannot hold: a line break, or bytes not in UTF-8."""
    if not value.startswith("file://") or "%00" in value:
        return os.path.expanduser(value) if "\0" not in value else ""
    path = unquote_to_bytes(re.sub(rb"^file://(?:localhost(?=/))?", b"", value.encode(errors="replace")))
    # A drive letter loses the slash before it, and a server's name gains two.
    return os.fsdecode(re.sub(rb"^/(?=[A-Za-z]:/)", b"", path) if path.startswith(b"/") else b"//" + path)


def rebased(path: str, old: str, new: str) -> str:
    """Where `path` is once the folder `old` has become `new`."""
    return os.path.normpath(os.path.join(new, os.path.relpath(path, old))) if is_inside(path, old) else path


def is_inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it. Both are absolute and normalised."""
    return path == folder or path.startswith(folder if folder.endswith(os.sep) else folder + os.sep)


def is_within(path: str, folders: set[str]) -> bool:
    """As `is_inside`, for any of many folders."""
    while path not in folders:
        path, child = os.path.dirname(path), path
        if path == child:
            return False
    return True


def is_placeholder(status: os.stat_result) -> bool:
    """Whether opening the file would download it."""
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_NOT_HERE or getattr(status, "st_flags", 0) & _MACOS_DATALESS
    )


def name_behind_stub(name: str) -> str | None:
    """Some cloud clients put a small file of another name in the place of one that is not downloaded."""
    match = _STUB.fullmatch(name)
    return match and (match[1] or match[2])


def stubs_for(name: str) -> list[str]:
    return [f".{name}.icloud", f"{name}.nextcloud", f"{name}.owncloud"]


def is_hidden(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )


def is_link(status: os.stat_result) -> bool:
    """A symbolic link, or a Windows junction."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == 0xA0000003


def open_to_read(path: str) -> int:
    """A descriptor that follows no link and does not wait on a pipe, should one have taken the file's place."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        # While os.open() holds a file there, its owner can neither rename nor delete it.
        handle = _winapi.CreateFile(long_form(path), _winapi.GENERIC_READ, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, 0, 0)
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
    return os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)


def same_content(one: str, other: str, tick: Callable[[], object] = lambda: None) -> bool:
    """Whether both are ordinary files with the same bytes. Not filecmp, which remembers answers by size and time."""
    status, twin = os.lstat(one), os.lstat(other)
    if not (stat.S_ISREG(status.st_mode) and stat.S_ISREG(twin.st_mode) and status.st_size == twin.st_size):
        return False
    with open(open_to_read(one), "rb") as first, open(open_to_read(other), "rb") as second:
        while (piece := first.read(_PIECE)) == second.read(_PIECE):
            if not piece:
                return True
            tick()
    return False


def list_folder(path: str) -> dict[str, os.stat_result | OSError]:
    """Each entry's status, links not followed. Entries that vanish meanwhile are left out."""
    found: dict[str, os.stat_result | OSError] = {}
    # Relative to a descriptor, the kernel need not walk the whole path for each file.
    folder = os.open(path, os.O_RDONLY | getattr(os, "O_DIRECTORY", 0)) if os.stat in os.supports_dir_fd else None
    try:
        prefix = "" if folder is not None else path + os.sep
        for name in os.listdir(long_form(path) if folder is None else folder):
            try:
                found[name] = os.lstat(long_form(prefix + name), dir_fd=folder)
            except FileNotFoundError:
                continue
            except OSError as error:
                found[name] = error
    finally:
        if folder is not None:
            os.close(folder)
    return found


def mounts() -> dict[str, bool]:
    """Each mount point, and whether its files can change without a file system event, as on a share."""
    import psutil

    return {
        mount.mountpoint: mount.fstype.lower().startswith(_SILENT_FILE_SYSTEMS) or "remote" in mount.opts.split(",")
        for mount in psutil.disk_partitions(all=True)
    }


def flush(descriptor: int) -> None:
    """Flush to the disk, so that what was written survives a power cut."""
    if sys.platform == "darwin":
        import fcntl

        # On macOS fsync() stops at the drive's cache. Shares support only fsync().
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def write_atomically(path: Path, *parts: bytes | memoryview, durable: bool = True) -> None:
    """After a crash or a full disk, `path` holds either what it held or all of `parts`."""
    temporary = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        with open(temporary, "wb") as file:
            file.writelines(parts)
            if durable:
                file.flush()
                flush(file.fileno())
        _replace(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while anyone has the old file open, be it our own window or a virus scanner."""
    for _ in range(_REPLACE_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return os.replace(new, old)
        time.sleep(0.02)
    return os.replace(new, old)


def remove_tree(folder: Path) -> None:
    """Remove one of the app's own temporary folders, as far as that is possible now."""
    import shutil

    with suppress(OSError):
        # Windows does not delete read-only files.
        for path in folder.rglob("*"):
            path.chmod(0o700)
    shutil.rmtree(folder, ignore_errors=True)
