"""Which copy stays, and the way into the trash and back."""

import errno
import os
import shutil
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6 import QtCore

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.user import MIGRATIONS
from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.errors import MinerError
from desktop_miner.features.actions import transfer
from desktop_miner.system import aliases, renaming, trash
from tests.features.filing.household import tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash cannot be put in a test's folder")
TEXT = " ".join(f"{a}{b}ly" for a in "bcdfghjklm" for b in ("ar", "en", "ix", "ol", "um", "ad", "ep", "ig"))


def spare(shelf, **options):
    groups = shelf.library.reports.duplicates(**options)
    return sorted(shelf.name(copy.path) for group in groups for copy in group.copies if copy.spare)


def trash_spare(shelf, **options):
    reports = shelf.library.reports
    return reports.trash([shelf.root / name for name in spare(shelf, **options)], reports.duplicates(**options))


@pytest.fixture
def pair(shelf, bin):
    shelf.fill({"Downloads/a.txt": "walrus", "Taxes/a.txt": "walrus"})
    return shelf.root / "Downloads/a.txt", shelf.root / "Taxes/a.txt"


def test_the_filed_copy_stays_whatever_its_age_and_name(shelf):
    for number, loose in enumerate(["Downloads", "Downloads/Unzipped", "Desktop", "Scans"]):
        shelf.write(f"{loose}/{number}.txt", f"text {number}", 1e9)
        shelf.write(f"Documents/Taxes/{number} (1).txt", f"text {number}", 1.1e9)
    shelf.write("Code/setup.py", "pass")
    shelf.write("Code/data/0.txt", "text 0")
    shelf.index()
    shelf.library.filing.set_inbox(shelf.root / "Scans")
    expected = ["Desktop/2.txt", "Downloads/0.txt", "Downloads/Unzipped/1.txt", "Scans/3.txt"]
    assert spare(shelf) == expected
    shelf.library.filing.mark(shelf.root / "Documents", "barred")
    assert {*expected[1:]} <= {*spare(shelf)}


def test_a_filed_version_is_not_spare_for_one_in_an_inbox(shelf):
    shelf.write("Taxes/old.txt", TEXT, 1e9)
    shelf.write("Downloads/new.txt", f"{TEXT} and more", 1.2e9)
    shelf.index()
    assert spare(shelf, near=True) == []
    shelf.write("Taxes/new.txt", f"{TEXT} and more", 1.1e9)
    shelf.index()
    assert spare(shelf, near=True) == ["Downloads/new.txt", "Taxes/old.txt"]


def test_monthly_bills_are_no_versions_but_a_bill_s_copy_is_found(shelf):
    bills = {f"Bills/{month}.txt": f"Bill {700 + month} of 1.{month}.2024 {TEXT}" for month in range(2, 6)}
    shelf.fill({**bills, "Downloads/3.txt": bills["Bills/3.txt"]})
    assert [group.identical for group in shelf.library.reports.duplicates(near=True)] == [True]
    assert spare(shelf, near=True) == ["Downloads/3.txt"]


@pytest.mark.parametrize("name", ["a.txt", "50% é\n.txt", os.fsdecode(b"\xff.txt")], ids=ascii)
def test_undo_takes_the_very_file_out_of_the_trash(shelf, bin, name):
    copy = shelf.write(f"Downloads/{name}", "earlier", 1e9)
    trash.send_to_trash(str(copy))
    shelf.fill({f"Downloads/{name}": "walrus", "Taxes/a.txt": "walrus"})
    inode, outcome = copy.stat().st_ino, trash_spare(shelf)
    [batch] = shelf.library.filing.history()
    assert (batch.batch, batch.moves[0].trash, copy.exists()) == (outcome.batch, True, False)
    (shelf.root / "Taxes/a.txt").unlink()
    assert not shelf.library.filing.undo(paths=[copy]).left
    assert (copy.read_text(), copy.stat().st_ino) == ("walrus", inode)
    assert [path.read_text() for path in (bin / "files").iterdir()] == ["earlier"]
    assert len(list((bin / "info").iterdir())) == 1
    assert f"Downloads/{name}" in shelf.found("walrus")


def test_undo_never_overwrites_and_makes_a_missing_folder(shelf, pair):
    trash_spare(shelf)
    pair[0].write_text("newcomer")
    assert "old name" in shelf.library.filing.undo().left[0].reason
    assert pair[0].read_text() == "newcomer"
    shutil.rmtree(pair[0].parent)
    assert shelf.library.filing.undo().moves and pair[0].read_text() == "walrus"


def test_a_version_comes_back_only_from_the_trash(shelf, bin):
    old = shelf.write("old.txt", f"{TEXT} yes", 1e9)
    shelf.write("new.txt", f"{TEXT} not", 1.1e9)
    shelf.index()
    assert trash_spare(shelf, near=True).trashed == [str(old)]
    assert shelf.library.filing.undo().moves and old.read_text().endswith("yes")
    trash_spare(shelf, near=True)
    shutil.rmtree(bin)
    assert "not found in the trash" in shelf.library.filing.undo().left[0].reason
    assert not old.exists()


def test_the_command_line_names_both_files_first_and_undoes(shelf, pair, bin):
    assert f"spare  {pair[0]}" in shelf.run("duplicates")[1]
    _, output, told = shelf.run("duplicates", "--trash", pair[0])
    assert f"To the trash: {pair[0]}" in told and f"Stays: {pair[1]}" in told and "undo 1" in output
    assert shelf.run("undo")[0] == 0 and pair[0].exists() and not any((bin / "files").iterdir())


def test_a_copy_trashed_by_the_released_version_comes_back(shelf, bin):
    kept, copy = shelf.write("Taxes/a.txt", "walrus"), shelf.write("Downloads/a.txt", "walrus")
    row = os.fsencode(copy), os.fsencode(kept), transfer.fingerprint(str(copy))
    home = Home(shelf.home)
    released = Database(home, home.user, MIGRATIONS[:1])
    with released.writing():
        released.run("INSERT INTO batches VALUES (1, 2e9, 0, 1)")
        released.run("INSERT INTO moves VALUES (1, 1, ?, ?, ?, NULL, 1, '.moving-1', 'moved', 0)", *row)
    released.close()
    trash.send_to_trash(str(copy))
    assert shelf.library.filing.undo().moves[0].trash
    assert copy.exists() and kept.exists() and not any((bin / "files").iterdir())


class Crash(BaseException):
    pass


def test_a_crash_right_after_trashing_can_be_undone(shelf, pair, bin, monkeypatch):
    def crash(*_):
        raise Crash

    before = tree(shelf.root)
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(aliases, "outlived", crash)
        patch.setattr(Journal, "save", lambda _, entries: entries and crash())
        trash_spare(shelf)
    assert not pair[0].exists()
    shelf.library.filing.undo()
    assert tree(shelf.root) == before and not any((bin / "files").iterdir())


def test_a_failed_restore_leaves_the_file_in_the_trash_for_another_try(shelf, pair, bin, monkeypatch):
    trash_spare(shelf)
    with monkeypatch.context() as patch:
        patch.setattr(renaming, "_rename_exclusively", lambda *_: errno.EACCES)
        assert shelf.library.filing.undo().left
    assert [len(list((bin / part).iterdir())) for part in ("files", "info")] == [1, 1]
    assert shelf.library.filing.undo().moves and pair[0].read_text() == "walrus"


@pytest.mark.parametrize("spelling", ["Taxes/A.TXT", "TAXES/a.txt", "Taxes/a.txt."])
def test_another_spelling_with_its_own_inode_is_no_copy(shelf, bin, monkeypatch, spelling):
    """As on exFAT: both spellings can be read and have different inodes, but the folder lists only one."""
    shelf.fill({"Taxes/a.txt": "walrus", spelling: "walrus"})
    reports, filing, real = shelf.library.reports, shelf.library.filing, os.listdir
    paths, groups = [shelf.root / "Taxes/a.txt", shelf.root / spelling], reports.duplicates()
    assert len(groups) == 1
    monkeypatch.setattr(os, "listdir", lambda path: [n for n in real(path) if n not in ("A.TXT", "TAXES", "a.txt.")])
    assert reports.duplicates() == []
    for one, other in (paths, paths[::-1]):
        assert not transfer.is_twin(str(one), str(other))
        assert not reports.trash([one], groups).trashed
        assert not reports.trash([one], [replace(groups[0], identical=False)]).trashed
        assert not filing.apply(filing.plan([], trash=[(one, other)])).moves
    assert not bin.exists()


def test_a_file_whose_copy_vanishes_with_it_is_put_back(shelf, pair, bin, monkeypatch):
    real = trash.send_to_trash
    monkeypatch.setattr(trash, "send_to_trash", lambda path: real(path) or pair[1].unlink())
    outcome = trash_spare(shelf)
    assert "put back" in outcome.left[str(pair[0])] and outcome.batch is None
    assert pair[0].read_text() == "walrus" and not any((bin / "info").iterdir())


def as_on_windows(monkeypatch, recycled):
    """`recycled` is where the Recycle Bin puts a file, or None if there is no bin."""

    def file(path):
        return SimpleNamespace(moveToTrash=lambda: recycled and shutil.move(path, recycled), fileName=lambda: recycled)

    monkeypatch.setattr(trash, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(QtCore, "QFile", file)


def test_qt_says_where_in_the_trash_a_file_lies(shelf, bin, monkeypatch):
    bin.parent.mkdir()
    monkeypatch.setattr(trash, "sys", SimpleNamespace(platform="darwin"))
    assert trash.send_to_trash(str(shelf.write("a.txt", "walrus"))) == str(bin / "files/a.txt")


def test_on_windows_a_file_stays_without_a_recycle_bin(shelf, pair, monkeypatch):
    as_on_windows(monkeypatch, None)
    with pytest.raises(MinerError, match="no trash"):
        trash.send_to_trash(str(pair[0]))
    assert not trash_spare(shelf).trashed
    assert pair[0].exists() and shelf.library.filing.history() == []


def test_on_windows_undo_uses_the_place_that_the_recycle_bin_gave(shelf, pair, monkeypatch):
    recycled = shelf.write("../$Recycle.Bin/S-1/$IAB12.txt", "record").resolve().with_name("$RAB12.txt")
    as_on_windows(monkeypatch, str(recycled))
    assert trash_spare(shelf).trashed and recycled.exists()
    assert shelf.library.filing.undo().moves and pair[0].read_text() == "walrus"
    assert not any(recycled.parent.iterdir())


def test_a_sensitive_mark_comes_back_with_its_file(shelf, pair):
    shelf.run("sensitive", "--mark", pair[0])
    trash_spare(shelf)
    shelf.index()
    shelf.library.filing.undo()
    assert str(pair[0]) in shelf.run("sensitive", "--json")[1]
