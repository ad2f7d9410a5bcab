"""Moves to another file system, which may hold less than the first."""

import errno
import os
import struct
import sys
import tempfile
import traceback
from pathlib import Path

import pytest

from desktop_miner.features.actions import transfer
from desktop_miner.system import files, renaming
from tests.features.filing.household import tree

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's users and ACLs")
NOBODY = 65534
ACL = "system.posix_acl_access"


@pytest.fixture
def base(monkeypatch):
    """Not under tmp_path, which another user cannot enter."""
    real = renaming._rename_exclusively

    def rename(source, target):
        return errno.EXDEV if os.path.dirname(source) != os.path.dirname(target) else real(source, target)

    monkeypatch.setattr(renaming, "_rename_exclusively", rename)
    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder)
        for name in ("in/trip/a.txt", "in/trip/kept/b.txt", "in/trip/z.txt"):
            (base / name).parent.mkdir(parents=True, exist_ok=True)
            (base / name).write_text(name)
        (base / "out").mkdir()
        yield base


def move(base, name="trip"):
    source, target = str(base / "in" / name), base / "out" / os.path.basename(name)
    transfer.move(source, str(target), transfer.fingerprint(source), str(base / "out/.moving"), lambda: None)
    return target


def as_a_user(base, action):
    if os.geteuid() == 0:
        for path in (base, *base.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
    if not (child := os.fork()):
        try:
            if os.geteuid() == 0:
                os.setgroups([])
                os.setgid(NOBODY)
                os.setuid(NOBODY)
            action()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0


def failing(real, number, when=lambda path: True):
    def call(path, *arguments, **options):
        if when(str(path)):
            raise OSError(number, os.strerror(number), path)
        return real(path, *arguments, **options)

    return call


@linux
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_folder_with_a_read_only_subfolder_moves_whole(base):
    (base / "in/trip/kept").chmod(0o555)
    before = tree(base / "in")
    as_a_user(base, lambda: move(base))
    assert os.listdir(base / "in") == []
    assert tree(base / "out") == before
    assert (base / "out/trip/kept").stat().st_mode & 0o777 == 0o555


def test_a_folder_stays_whole_if_one_file_cannot_be_removed(base, monkeypatch):
    before = tree(base)
    monkeypatch.setattr(os, "unlink", failing(os.unlink, errno.EPERM, lambda path: path == str(base / "in/trip/z.txt")))
    with pytest.raises(transfer.RefusedError, match="cannot be removed"):
        move(base)
    monkeypatch.undo()
    assert tree(base) == before


@pytest.mark.parametrize("number", [errno.EPERM, errno.ENOTSUP, errno.ENOSYS])
def test_a_drive_without_permissions_takes_files(base, monkeypatch, number):
    os.utime(base / "in/trip/a.txt", (1e9, 1e9))
    monkeypatch.setattr(os, "chmod", failing(os.chmod, number))
    assert (move(base) / "a.txt").stat().st_mtime == 1e9
    assert os.listdir(base / "in") == []


@linux
def test_group_acl_and_attributes_stay(base):
    bill, group = base / "in/trip/a.txt", NOBODY if os.geteuid() == 0 else max([os.getgid(), *os.getgroups()])
    rules = [(1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *rule) for rule in rules)
    os.chown(bill, -1, group)
    os.setxattr(bill, ACL, acl)
    os.setxattr(bill, "user.xdg.tags", b"paid")
    os.setxattr(base / "out", "system.posix_acl_default", acl)
    moved = move(base) / "a.txt"
    assert (moved.stat().st_gid, os.getxattr(moved, ACL), os.getxattr(moved, "user.xdg.tags")) == (group, acl, b"paid")
    assert ACL not in os.listxattr(moved.with_name("z.txt"))


@pytest.mark.parametrize("number", [errno.ENOENT, errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG, errno.EEXIST])
def test_a_name_inside_that_the_drive_cannot_hold_is_named(base, monkeypatch, number):
    before = tree(base)
    monkeypatch.setattr(os, "open", failing(os.open, number, lambda path: ".moving" in path and "z.txt" in path))
    with pytest.raises(transfer.RefusedError, match=r"name “z\.txt”"):
        move(base)
    assert tree(base) == before


def test_a_refused_name_is_not_called_a_missing_file(base, monkeypatch):
    answers = iter([errno.EXDEV, errno.ENOENT])
    monkeypatch.setattr(renaming, "_rename_exclusively", lambda source, target: next(answers))
    with pytest.raises(transfer.RefusedError, match="not allowed on the drive"):
        move(base, "trip/a.txt")
    assert os.listdir(base / "out") == []


@linux
def test_macos_is_asked_to_flush_the_drive(monkeypatch):
    import fcntl

    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", lambda *arguments: asked.append(arguments))
        files.flush(7)
    assert asked == [(7, 51)]
