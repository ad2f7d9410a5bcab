"""The one function that moves a file or folder, and what settles a move that was cut short.

At every instant all the bytes are at the source or at the target. Nothing is removed unless its equal is at the other.
"""

import errno
import filecmp
import hashlib
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress

from desktop_miner.system import files, renaming


class RefusedError(OSError):
    """The file has to stay, for the reason in the message."""


def fingerprint(path: str) -> str:
    """Changes when the file does, or anything in the folder. Refuses what must never move."""
    status = os.lstat(path)
    if not stat.S_ISDIR(status.st_mode):
        if not stat.S_ISREG(status.st_mode):
            raise RefusedError("It is a link or a special file.")
        return _stamp(path, status)
    if files.is_link(status) or os.path.ismount(path):
        raise RefusedError("It is a link or a drive.")
    digest = hashlib.sha256()
    for entry, inner in _entries(path, path):
        digest.update(os.fsencode(f"{inner[len(path) :]}\0{_stamp(entry, os.lstat(entry))}\0"))
    return digest.hexdigest()


def move(source: str, target: str, expected: str, scratch: str, copied: Callable[[], None]) -> None:
    """Never overwrites: a taken `target` raises FileExistsError. After any OSError, `settle` says where the file is.

    Across file systems it is copied to `scratch`, beside the target; `copied` is called before that gets its name.
    """
    require_unchanged(source, expected)
    try:
        renaming.rename_new(source, target)
        return
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    try:
        _copy(source, scratch)
        require_unchanged(source, expected)
        copied()
        renaming.rename_new(scratch, target)
    finally:
        discard(scratch)
    renaming.sync_folder(os.path.dirname(target))
    if not _retire(source, target):
        raise RefusedError("It changed while it was copied, or cannot be removed from its folder.")


def settle(source: str, target: str, expected: str, scratch: str, was_copied: bool) -> bool:
    """Finish or take back a move that may have stopped anywhere. Returns whether the file is at `target`."""
    unnamed = os.path.lexists(scratch)
    discard(scratch)
    if unnamed or not os.path.lexists(target):
        return False
    if not os.path.lexists(source):
        return True
    with suppress(OSError):
        if was_copied or os.path.samestat(os.lstat(source), os.lstat(target)):
            return _retire(source, target)
        # It was renamed, and another file has taken its old name since.
        return fingerprint(target) == expected
    return False


def same_bytes(one: str, other: str) -> bool:
    """Of two files, or two links."""
    try:
        if os.path.islink(one) or os.path.islink(other):
            return os.readlink(one) == os.readlink(other)
        filecmp.clear_cache()
        return filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False


def is_twin(copy: str, kept: str) -> bool:
    """Whether `kept` is another file, here on the disk, with the bytes of `copy`."""
    try:
        fingerprint(kept)
        # Two names of one entry, as a bind mount or a blindness to case gives, are not two files.
        alias = os.path.samefile(copy, kept) and os.stat(kept).st_nlink < 2
    except OSError:
        return False
    return not alias and os.path.realpath(copy) != os.path.realpath(kept) and same_bytes(copy, kept)


def copy_new(source: str, target: str, scratch: str, modified: int) -> None:
    """A checked copy with this time in nanoseconds, under a name that must be free."""
    try:
        _copy(source, scratch)
        os.utime(scratch, ns=(modified, modified))
        renaming.rename_new(scratch, target)
    finally:
        discard(scratch)


def _stamp(path: str, status: os.stat_result) -> str:
    if files.is_placeholder(status) or files.name_behind_stub(os.path.basename(path)):
        raise RefusedError("It is only in the cloud. Download it first.")
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"


def require_unchanged(path: str, expected: str) -> None:
    if fingerprint(path) != expected:
        raise RefusedError("It has changed since the plan was made.")


def _entries(top: str, twin: str) -> Iterator[tuple[str, str]]:
    """Each file or link at or below `top`, with its counterpart at or below `twin`."""
    if os.path.islink(top) or not os.path.isdir(top):
        yield top, twin
        return
    for name in sorted(os.listdir(top)):
        yield from _entries(os.path.join(top, name), os.path.join(twin, name))


def _copy(source: str, copy: str) -> None:
    if os.path.isdir(source):
        shutil.copytree(source, copy, symlinks=True)
    else:
        shutil.copy2(source, copy)
    for original, made in _entries(source, copy):
        if not os.path.islink(made):
            renaming.sync_file(made)
        if not same_bytes(original, made):
            raise RefusedError("Its copy on the other volume came out different.")
    for folder, _, _ in os.walk(copy):
        renaming.sync_folder(folder)


def _retire(source: str, target: str) -> bool:
    """Remove the source of a whole copy; failing that, the copy. Returns whether the move stands."""
    if _remove_if_equal(source, target):
        return True
    # A source that has lost some of its files is no longer the whole: then the copy is.
    if not all(os.path.lexists(original) for _, original in _entries(target, source)):
        return True
    _remove_if_equal(target, source)
    return False


def _remove_if_equal(top: str, twin: str) -> bool:
    """Remove a file or folder if `twin` has all its bytes. Returns whether it is gone."""
    with suppress(OSError):
        pairs = list(_entries(top, twin))
        stamps = [_stamp(entry, os.lstat(entry)) for entry, _ in pairs]
        if all(same_bytes(*pair) for pair in pairs):
            for (entry, _), stamp in zip(pairs, stamps, strict=True):
                if _stamp(entry, os.lstat(entry)) == stamp:
                    renaming.remove_file(entry)
            for folder, _, _ in os.walk(top, topdown=False):
                os.rmdir(folder)
    return not os.path.lexists(top)


def discard(scratch: str) -> None:
    with suppress(OSError):
        for entry, _ in _entries(scratch, scratch):
            renaming.remove_file(entry)
    shutil.rmtree(scratch, ignore_errors=True)
