import errno
import shutil
import signal
import sys
import threading

import psutil
import pytest
from watchdog.observers.api import BaseObserver

from desktop_miner.background import activity, loop
from desktop_miner.engine.home import Home
from desktop_miner.engine.readers.ocr import engines
from desktop_miner.model import Activity
from tests.shelf import wait_until


@pytest.fixture
def watching(shelf, monkeypatch):
    """Starts the watcher in a thread, with its slow clocks sped up."""
    monkeypatch.setattr(loop, "_IDLE_TURN", 0.6)
    monkeypatch.setattr(loop, "_POLL_INTERVAL", 0.5)
    stop = threading.Event()
    thread = threading.Thread(target=shelf.library.background.run, args=[stop])

    def start():
        shelf.library.folders.add(shelf.root)
        thread.start()
        wait_until(lambda: shelf.library.background.activity().watching)

    yield start
    stop.set()
    thread.join()


def soon(shelf, query, wanted):
    wait_until(lambda: shelf.found(query) == wanted)


def test_it_follows_saves_renames_and_deletions(shelf, watching):
    shelf.write("Old/a.txt", "almond")
    watching()
    soon(shelf, "almond", ["Old/a.txt"])
    shelf.write("Old/.a.tmp", "birch", None).replace(shelf.root / "Old/a.txt")
    soon(shelf, "birch OR almond", ["Old/a.txt"])
    soon(shelf, "almond", [])
    (shelf.root / "Old").rename(shelf.root / "New")
    soon(shelf, "birch", ["New/a.txt"])
    shelf.write("New/Deep/Down/b.txt", "cedar", None)
    soon(shelf, "cedar", ["New/Deep/Down/b.txt"])
    # Seen going, so the empty folder is not taken for an unplugged drive.
    shutil.rmtree(shelf.root / "New")
    soon(shelf, "", [])
    assert shelf.library.status().folders[0].online


def test_a_drive_that_goes_and_comes_back(shelf, watching):
    shelf.write("a.txt", "almond")
    watching()
    soon(shelf, "almond", ["a.txt"])
    shelf.root.rename(shelf.base / "away")
    shelf.root.mkdir()
    wait_until(lambda: shelf.hits("almond")[0].offline)
    shelf.root.rmdir()
    (shelf.base / "away").rename(shelf.root)
    wait_until(lambda: not shelf.hits("almond")[0].offline)
    shelf.write("b.txt", "birch", None)
    soon(shelf, "birch", ["b.txt"])


def test_past_the_watch_limit_it_scans_and_says_so(shelf, watching, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(BaseObserver, "schedule", refuse)
    watching()
    assert "scanned about once a minute" in wait_until(lambda: shelf.library.background.activity().notes)[0]
    shelf.write("a.txt", "almond", None)
    soon(shelf, "almond", ["a.txt"])


def test_pause_and_a_typo_hold_it_up_until_they_end(shelf, watching):
    background = shelf.library.background
    watching()
    background.pause()
    wait_until(lambda: background.activity().progress.phase == "paused")
    shelf.write("a.txt", "almond", None)
    settings = (shelf.home / "settings.toml").read_text()
    (shelf.home / "settings.toml").write_text("pasued = true\n" + settings)
    assert "line 1" in wait_until(lambda: background.activity().error)
    (shelf.home / "settings.toml").write_text(settings)
    assert shelf.found("almond") == []
    background.resume()
    soon(shelf, "almond", ["a.txt"])
    wait_until(lambda: background.activity().error is None)


needs_ocr = pytest.mark.skipif(not engines.status(["en"]).languages, reason="needs RapidOCR or Tesseract")


def write_scan(shelf):
    from PIL import Image, ImageDraw, ImageFont

    page = Image.new("L", (1240, 1754), 255)
    ImageDraw.Draw(page).text((100, 100), "The chimney was swept on Monday.\n" * 12, font=ImageFont.load_default(44))
    page.save(shelf.root / "scan.pdf", resolution=150)


@needs_ocr
def test_on_battery_words_stay_current_and_slow_work_waits_until_it_is_plugged_in(shelf, watching, monkeypatch):
    monkeypatch.setattr(loop, "_POWER_CHECK", 0.1)
    monkeypatch.setenv("DESKTOP_MINER_POWER", "battery")
    background = shelf.library.background
    write_scan(shelf)
    watching()
    wait_until(
        lambda: background.activity().notes == ("Paused on battery: reading scans, finding senders and totals.",)
    )
    shelf.write("a.txt", "almond", None)
    soon(shelf, "almond", ["a.txt"])
    assert (shelf.state("scan.pdf"), background.activity().awaits_power) == ("needs-ocr", True)
    monkeypatch.setenv("DESKTOP_MINER_POWER", "mains")
    soon(shelf, "chimney", ["scan.pdf"])
    assert (background.activity().notes, background.activity().awaits_power) == ((), False)


def test_going_on_without_mains_power_lasts_until_it_is_plugged_in(shelf, watching, monkeypatch):
    monkeypatch.setattr(loop, "_POWER_CHECK", 0.1)
    monkeypatch.setenv("DESKTOP_MINER_POWER", "battery")
    background, settings = shelf.library.background, shelf.home / "settings.toml"
    shelf.write("a.txt", "almond")
    watching()
    wait_until(lambda: background.activity().awaits_power)
    with shelf.start("resume", "--on-battery") as command:
        assert command.wait() == 0
    wait_until(lambda: not background.activity().awaits_power)
    assert "on_battery = true" in settings.read_text()
    monkeypatch.setenv("DESKTOP_MINER_POWER", "mains")
    wait_until(lambda: "on_battery = false" in settings.read_text())
    monkeypatch.setenv("DESKTOP_MINER_POWER", "battery")
    shelf.write("b.txt", "birch", None)
    wait_until(lambda: background.activity().awaits_power)


@needs_ocr
def test_scans_are_read_in_the_background_and_survive_a_new_index(shelf, watching):
    write_scan(shelf)
    shelf.index()
    assert shelf.state("scan.pdf") == "needs-ocr"
    watching()
    soon(shelf, "chimney", ["scan.pdf"])
    shelf.library.background.pause()
    wait_until(lambda: shelf.library.background.activity().progress.phase == "paused")
    shelf.library.background.set_ocr(False)
    (shelf.home / "index.damaged").touch()
    shelf.index()
    assert (shelf.state("scan.pdf"), shelf.found("chimney")) == ("indexed", ["scan.pdf"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_one_watcher_works_another_takes_over_and_no_worker_is_left(shelf):
    shelf.library.folders.add(shelf.root)
    shelf.write("a.txt", "almond")
    with shelf.start("watch") as first:
        try:
            soon(shelf, "almond", ["a.txt"])
            workers = psutil.Process(first.pid).children(recursive=True)
            shelf.library.background.start()
        finally:
            first.send_signal(signal.SIGKILL)
    assert workers
    wait_until(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in workers))
    shelf.write("b.txt", "birch", None)
    soon(shelf, "birch", ["b.txt"])
    shelf.library.background.stop()
    assert not shelf.library.background.activity().watching


def test_a_long_report_does_not_spoil_the_next(shelf):
    home = Home(shelf.home)
    home.create()
    activity.publish(home, Activity(True, notes=("документы/" * 400,)))
    activity.publish(home, Activity(True))
    assert shelf.library.background.activity() == Activity(True)
