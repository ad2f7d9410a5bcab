"""Copying a file with all that belongs to it, as far as the other file system can hold that."""

import ctypes
import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# FAT, phones and many shares answer with one of these when asked to set an owner, a mode or a time.
_UNSUPPORTED = (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL)
_ACCESS_ACL, _DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
_COPYFILE_ACL, _COPYFILE_XATTR = 1, 4
_DACL_SECURITY_INFORMATION = 4


def copy_content(source: str, copy: str) -> None:
    """Copy into an existing file. On Windows the alternate streams are copied too."""
    if sys.platform == "win32":
        if not ctypes.WinDLL("kernel32", use_last_error=True).CopyFileW(source, copy, False):
            raise ctypes.WinError(ctypes.get_last_error())
    else:
        shutil.copyfile(source, copy)


def copy_attributes(source: str, copy: str) -> None:
    """Owner, group, mode, times, ACL, extended attributes and resource fork, of a file or folder."""
    status = os.stat(source)
    if sys.platform != "win32":
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with _if_supported():
                os.chown(copy, owner, group)
    if sys.platform == "darwin":
        _copy_apple(source, copy, _COPYFILE_XATTR)
    for name in _acls(copy):
        # An ACL inherited from the new folder would let in people whom the original kept out.
        if sys.platform == "linux":
            with _if_supported():
                os.removexattr(copy, name)
    try:
        shutil.copystat(source, copy)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
        # copystat() stops at the first thing that it cannot set.
        with _if_supported():
            os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
        with _if_supported():
            os.chmod(copy, stat.S_IMODE(status.st_mode))
    if os.stat(copy).st_gid != status.st_gid or _ACCESS_ACL in _acls(source) - _acls(copy):
        # The group's rights would go to other people, so it keeps only those that everyone has.
        mode = stat.S_IMODE(status.st_mode)
        with _if_supported():
            os.chmod(copy, mode & ~(stat.S_ISGID | stat.S_IRWXG) | mode & (mode & stat.S_IRWXO) << 3)
    with _if_supported():
        if sys.platform == "darwin":
            _copy_apple(source, copy, _COPYFILE_ACL)
        elif sys.platform == "win32":
            _copy_windows_acl(source, copy)


def can_empty(folder: str) -> bool:
    """Whether this user may remove the folder's entries, if need be within `writable`."""
    return os.access(folder, os.W_OK | os.X_OK) or sys.platform == "win32" or os.stat(folder).st_uid == os.geteuid()


@contextmanager
def writable(top: str) -> Iterator[None]:
    """Lifts the read-only mark of the folders at and below `top`. Those that remain get it back."""
    modes = {}
    for folder, _, _ in () if os.path.islink(top) else os.walk(top):
        with suppress(OSError):
            if not (mode := stat.S_IMODE(os.stat(folder).st_mode)) & stat.S_IWUSR:
                os.chmod(folder, mode | stat.S_IWUSR)
                modes[folder] = mode
    try:
        yield
    finally:
        for folder, mode in modes.items():
            with suppress(OSError):
                os.chmod(folder, mode)


@contextmanager
def _if_supported() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


def _acls(path: str) -> set[str]:
    if sys.platform == "linux":
        with _if_supported():
            return {_ACCESS_ACL, _DEFAULT_ACL}.intersection(os.listxattr(path))
    return set()


def _copy_apple(source: str, copy: str, what: int) -> None:
    """The resource fork is one of the extended attributes. On FAT and shares, macOS keeps them in a `._` file."""
    if ctypes.CDLL(None, use_errno=True).copyfile(os.fsencode(source), os.fsencode(copy), None, what):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), copy)


def _copy_windows_acl(source: str, copy: str) -> None:
    """Failures are ignored: these calls fail on a volume without ACLs."""
    if sys.platform == "win32":
        security, size = ctypes.WinDLL("advapi32"), ctypes.c_ulong()
        security.GetFileSecurityW(source, _DACL_SECURITY_INFORMATION, None, 0, ctypes.byref(size))
        descriptor = ctypes.create_string_buffer(size.value)
        if security.GetFileSecurityW(source, _DACL_SECURITY_INFORMATION, descriptor, size, ctypes.byref(size)):
            security.SetFileSecurityW(copy, _DACL_SECURITY_INFORMATION, descriptor)
