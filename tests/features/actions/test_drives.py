"""Drives that leave. A mount is a folder that the system is told to list, and that is swapped for an empty one."""

import os

import pytest

from desktop_miner import Library
from desktop_miner.errors import MinerError
from desktop_miner.features.actions import transfer
from desktop_miner.system import files
from desktop_miner.values.sites import CrawlLimits
from tests.features.sites.site import page, serve


class Drive:
    def __init__(self, point, monkeypatch):
        self.point, self.away, self.mounted = point, point.with_name("away"), True
        point.mkdir()
        monkeypatch.setattr(files, "mounts", lambda: {str(point): False} if self.mounted else {})

    def unmount(self):
        if self.mounted:
            self.point.rename(self.away)
            self.point.mkdir()
            self.mounted = False

    def mount(self):
        self.point.rmdir()
        self.away.rename(self.point)
        self.mounted = True


@pytest.fixture
def drive(tmp_path, monkeypatch):
    return Drive(tmp_path / "usb", monkeypatch)


@pytest.fixture
def filing(tmp_path):
    with Library(tmp_path / "own") as library:
        yield library.filing


def bills(folder):
    folder.mkdir(parents=True)
    for number in range(3):
        (folder / f"{number}.txt").write_text(f"bill {number}")
    return sorted(folder.iterdir())


@pytest.mark.parametrize("below", ["", "Bills/2024"])
@pytest.mark.parametrize("when", ["after the plan", "just before a move", "just after a move"])
def test_nothing_is_put_under_a_bare_mount_point(tmp_path, filing, drive, monkeypatch, below, when):
    plan = filing.plan([(path, drive.point / below) for path in bills(tmp_path / "Inbox")])
    move = transfer.move

    def move_and_unmount(*arguments):
        if when == "just before a move":
            drive.unmount()
        move(*arguments)
        drive.unmount()

    monkeypatch.setattr(transfer, "move", move_and_unmount)
    if when == "after the plan":
        drive.unmount()
    done = filing.apply(plan)
    assert os.listdir(drive.point) == []
    assert len(done.moves) == (when == "just after a move")
    assert len(os.listdir(tmp_path / "Inbox")) == len(done.left) == 3 - len(done.moves)
    assert all("offline" in left.reason for left in done.left)


def test_an_undo_waits_for_the_drive_that_the_files_came_from(tmp_path, filing, drive):
    paths = bills(drive.point / "Scans")
    filing.apply(filing.plan([(path, tmp_path / "Bills") for path in paths]))
    drive.unmount()
    assert len(filing.undo().left) == 3
    assert os.listdir(drive.point) == []
    drive.mount()
    filing.undo()
    assert all(path.exists() for path in paths)


@pytest.fixture
def site(monkeypatch):
    yield from serve(monkeypatch)


def test_a_crawl_stops_when_its_drive_leaves(tmp_path, drive, site):
    site.put("/", page("first", "next"))
    site.put("/next", page("second"))

    def unmount(progress):
        if any(drive.point.rglob("*.html")):
            drive.unmount()

    with Library(tmp_path / "own") as library:
        for _ in range(2):
            with pytest.raises(MinerError, match="offline"):
                library.sites.crawl(site.url, drive.point / "Site", CrawlLimits(delay=0), progress=unmount)
    assert os.listdir(drive.point) == []


def test_a_folder_name_that_the_drive_refuses_is_named(tmp_path, filing):
    done = filing.apply(filing.plan([(bills(tmp_path / "Inbox")[0], tmp_path / ("x" * 300))]))
    assert "the drive that it should go to. Rename" in done.left[0].reason
