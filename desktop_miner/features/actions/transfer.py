"""The one function that moves a file or folder, and the recovery of a move that was interrupted.

At every instant all the bytes are at the source or at the target. Nothing is removed unless its equal is at the other.
Only a change of case, on a drive that ignores case, passes through a third name.
"""

import errno
import hashlib
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count

from desktop_miner.system import aliases, copying, files, renaming

_DEEPEST = 200  # Copying and removing a folder are recursive.
# Which of these a drive gives for a name that it cannot hold depends on its driver.
_BAD_NAME = (errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG, errno.ENOENT)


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
    if aliases.is_other_case(source, target):
        rename(source, _between(scratch))
        renaming.sync_folder(os.path.dirname(target))
        try:
            rename(_between(scratch), target)
        except FileExistsError as error:
            raise RefusedError("Another file has just taken that name.") from error
        return
    try:
        rename(source, target)
        return
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    _require_removable(source)
    try:
        _copy(source, scratch)
        require_unchanged(source, expected)
        copied()
        rename(scratch, target)
    finally:
        discard(scratch)
    renaming.sync_folder(os.path.dirname(target))
    if _remove_if_equal(source, target):
        return
    with suppress(OSError):
        _put_back(target, source, os.path.basename(scratch))
    if not _withdraw(source, target):
        raise RefusedError("It changed while it was copied, or cannot be removed from its folder.")


def settle(source: str, target: str, expected: str, scratch: str, was_copied: bool) -> bool:
    """Finish or take back a move that may have stopped anywhere. Returns whether the file is at `target`."""
    if aliases.differ_in_case(source, target):
        _leave_between(_between(scratch), source)
        # Either spelling may open the file, so only the listing tells.
        if not (aliases.is_listed(source) and aliases.is_listed(target)):
            return aliases.is_listed(target)
    unnamed = os.path.lexists(scratch)
    discard(scratch)
    if unnamed or not os.path.lexists(target):
        return False
    if not os.path.lexists(source):
        return True
    with suppress(OSError):
        if was_copied or os.path.samestat(os.lstat(source), os.lstat(target)):
            return _remove_if_equal(source, target) or _withdraw(source, target)
        # It was renamed, and another file has taken its old name since.
        return fingerprint(target) == expected
    return False


def _between(scratch: str) -> str:
    """The file's name halfway through a change of case. Unlike `scratch`, it is no copy and is never discarded."""
    return f"{scratch}-case"


def _leave_between(between: str, source: str) -> None:
    """Give the file its old name back, or a visible one beside it if another file has taken that."""
    if not os.path.lexists(between):
        return
    # Without an exclusive rename, a name is first claimed with an empty file or a hard link.
    if os.path.lexists(source) and (_is_empty_file(between) or same_bytes(between, source)):
        renaming.remove_file(between)
        return
    if _is_empty_file(source):
        renaming.remove_file(source)
    stem, ending = os.path.splitext(source)
    paths = chain([source], (f"{stem} ({number}){ending}" for number in count(2)))
    for path in paths:
        with suppress(FileExistsError):
            renaming.rename_new(between, path)
            return


def _is_empty_file(path: str) -> bool:
    return os.path.isfile(path) and not os.lstat(path).st_size


def same_bytes(one: str, other: str) -> bool:
    """Whether two files have the same bytes, or two links the same target."""
    try:
        if os.path.islink(one) or os.path.islink(other):
            return os.readlink(one) == os.readlink(other)
        return files.same_content(one, other)
    except OSError:
        return False


def is_twin(copy: str, kept: str) -> bool:
    """Whether `kept` is another file, here on the disk, with the bytes of `copy`."""
    try:
        fingerprint(kept)
        # Two names of one entry, as a bind mount or a case-insensitive drive gives, are not two files.
        alias = os.path.samefile(copy, kept) and os.stat(kept).st_nlink < 2
    except OSError:
        return False
    return not alias and not aliases.is_one_entry(copy, kept) and same_bytes(copy, kept)


def copy_new(source: str, target: str, scratch: str, modified: int) -> None:
    """A checked copy with this time in nanoseconds, under a name that must be free."""
    try:
        _copy(source, scratch)
        os.utime(scratch, ns=(modified, modified))
        renaming.rename_new(scratch, target)
    finally:
        discard(scratch)


def copy_unchanged(source: str, scratch: str, expected: str) -> None:
    """A checked copy of a file or folder that still has the `expected` fingerprint."""
    require_unchanged(source, expected)
    _copy(source, scratch)
    require_unchanged(source, expected)


def remove_copy(copy: str, original: str) -> bool:
    """Remove a copy if the original, which must be another file, has all its bytes. Returns whether it had."""
    pairs = list(_entries(copy, original))
    try:
        if any(os.path.samefile(*pair) for pair in pairs if not os.path.islink(pair[0])):
            return False
    except (FileNotFoundError, NotADirectoryError):
        return False
    if not os.path.lexists(original) or aliases.is_one_entry(copy, original):
        return False
    if _remove_if_equal(copy, original):
        return True
    if all(same_bytes(*pair) for pair in _entries(copy, original)):
        raise RefusedError("It cannot be removed from its folder.")
    return False


def _stamp(path: str, status: os.stat_result) -> str:
    if files.is_placeholder(status) or files.name_behind_stub(os.path.basename(path)):
        raise RefusedError("It is only in the cloud. Download it first.")
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"


def require_unchanged(path: str, expected: str) -> None:
    if fingerprint(path) != expected:
        raise RefusedError("It has changed since the plan was made.")


def _entries(top: str, twin: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each file or link at or below `top`, with its counterpart at or below `twin`."""
    if os.path.islink(top) or not os.path.isdir(top):
        yield top, twin
        return
    if depth > _DEEPEST:
        raise RefusedError(f"It holds folders nested more than {_DEEPEST} deep.")
    for name in sorted(os.listdir(top)):
        yield from _entries(os.path.join(top, name), os.path.join(twin, name), depth + 1)


@contextmanager
def checking_name(path: str) -> Iterator[None]:
    """Wraps the creation of `path`. If its drive refuses the name, the error says so."""
    try:
        yield
    except OSError as error:
        if error.errno not in _BAD_NAME or not os.path.isdir(os.path.dirname(path)):
            raise
        fault = "is too long for" if error.errno == errno.ENAMETOOLONG else "is not allowed on"
        raise RefusedError(
            f"The name “{os.path.basename(path)}” {fault} the drive that it should go to. Rename it first."
        ) from error


def rename(source: str, target: str) -> None:
    try:
        with checking_name(target):
            renaming.rename_new(source, target)
    except RefusedError as error:
        if os.path.lexists(source):
            raise
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), source) from error


def _require_removable(source: str) -> None:
    if not os.access(os.path.dirname(source), os.W_OK):
        raise RefusedError("It cannot be removed from its folder, which is read-only.")
    for folder, _, _ in os.walk(source):
        if os.path.ismount(folder):
            raise RefusedError(f"It holds a drive, {folder}.")
        if not copying.can_empty(folder):
            raise RefusedError(f"You may not remove files from {folder}.")


def _copy_tree(source: str, copy: str) -> None:
    """Each copy is private until it is whole and has the original's permissions."""
    mode = os.lstat(source).st_mode
    if stat.S_ISLNK(mode):
        try:
            return os.symlink(os.readlink(source), copy)
        except OSError as error:
            raise RefusedError(f"The link {source} cannot be made on the other drive: {error.strerror}.") from error
    if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
        raise RefusedError(f"It holds a special file, {source}.")
    try:
        with checking_name(copy):
            os.mkdir(copy, 0o700) if stat.S_ISDIR(mode) else os.close(os.open(copy, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError as error:
        raise RefusedError(
            f"The other drive cannot tell the name “{os.path.basename(source)}” from another in its folder."
        ) from error
    if stat.S_ISDIR(mode):
        for name in os.listdir(source):
            _copy_tree(os.path.join(source, name), os.path.join(copy, name))
    else:
        copying.copy_content(source, copy)
    return copying.copy_attributes(source, copy)


def _copy(source: str, copy: str) -> None:
    _copy_tree(source, copy)
    for original, made in _entries(source, copy):
        if not os.path.islink(made):
            renaming.sync_file(made)
        if not same_bytes(original, made):
            raise RefusedError("Its copy on the other volume came out different.")
    for folder, _, _ in os.walk(copy):
        renaming.sync_folder(folder)


def _put_back(copy: str, source: str, scratch_name: str) -> None:
    """Restore the files of a source folder that could only be removed in part."""
    if not os.path.lexists(source):
        scratch = os.path.join(os.path.dirname(source), scratch_name)
        try:
            _copy(copy, scratch)
            renaming.rename_new(scratch, source)
        finally:
            discard(scratch)
        renaming.sync_folder(os.path.dirname(source))
    elif os.path.isdir(copy) and not os.path.islink(copy):
        with copying.writable(source):
            for name in os.listdir(copy):
                _put_back(os.path.join(copy, name), os.path.join(source, name), scratch_name)


def _withdraw(source: str, target: str) -> bool:
    """Remove the copy of a source that could not be removed. Returns whether the move stands all the same."""
    # If the source has lost some of its files, the copy is the only complete one and must stay.
    if not all(os.path.lexists(original) for _, original in _entries(target, source)):
        return True
    _remove_if_equal(target, source)
    return False


def _remove_if_equal(top: str, twin: str) -> bool:
    """Remove a file or folder if `twin` has all its bytes. Returns whether it is gone."""
    with suppress(OSError), copying.writable(top):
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
    with copying.writable(scratch):
        with suppress(OSError):
            for entry, _ in _entries(scratch, scratch):
                renaming.remove_file(entry)
        shutil.rmtree(scratch, ignore_errors=True)
