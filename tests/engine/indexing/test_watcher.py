"""The watcher on real folders, and Windows and macOS by stand-ins for watchdog's emitters."""

import errno
import os
import queue
import sys
import time

import pytest
from watchdog.events import FileCreatedEvent
from watchdog.observers.api import EventEmitter

from desktop_miner.engine.home import Home
from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.watcher import Watcher
from desktop_miner.engine.settings import Root, Settings
from desktop_miner.system import watching
from tests.shelf import wait_until

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")


class Watched:
    def __init__(self, shelf):
        self.root, self.home = str(shelf.root), Home(shelf.home)
        self.home.create()
        self.watcher = None

    def follow(self, *exclusions):
        rules = Rules(Settings(folders=(Root(self.root),), exclusions=exclusions), str(self.home.path))
        self.watcher = self.watcher or Watcher(rules, self.home, lambda: None)
        return self.watcher.follow(rules)

    def hears(self, path):
        wait_until(lambda: str(path) in self.watcher.pending.take(time.monotonic() + 60))

    def emitter(self):
        return next(one for one in self.watcher._observer.emitters if one.watch.path == self.root)

    def folders(self):
        paths = self.emitter()._inotify._active_callbacks_by_path
        return sorted(os.path.relpath(os.fsdecode(path), self.root) for path in paths)


@pytest.fixture
def watched(shelf):
    watched = Watched(shelf)
    yield watched
    watched.watcher.close()


@linux
def test_excluded_folders_take_no_watches(shelf, watched):
    for name in ("a/b/x", "a/node_modules/c/x", ".git/d/x", "Old/e/x", "env/pyvenv.cfg", "env/lib/x"):
        shelf.write(name, "")
    watched.follow("Old/")
    assert watched.folders() == [".", "a", "a/b", "env"]
    for name in ("a/.cache/f/x", "env/bin/x"):
        shelf.write(name, "")
    watched.hears(shelf.write("last.txt", ""))
    assert watched.folders() == [".", "a", "a/b", "env"]


@linux
def test_a_folder_that_is_no_longer_excluded_is_watched(shelf, watched):
    for name in ("Old/x", "Top/Private/x", ".hidden/in/x", "env/pyvenv.cfg", "env/lib/x"):
        shelf.write(name, "")
    watched.follow("Old/", "/Top/Private/")
    for old, new, inside in (("Top", "Other", "Private"), (".hidden", "shown", "in")):
        watched.hears((shelf.root / old).rename(shelf.root / new))
        watched.hears(shelf.write(f"{new}/{inside}/y", ""))
    (shelf.root / "env/pyvenv.cfg").unlink()
    watched.hears(shelf.root / "env")
    watched.follow("Old/", "/Top/Private/")
    watched.hears(shelf.write("env/lib/y", ""))
    watched.follow()
    watched.hears(shelf.write("Old/y", ""))


@linux
@pytest.mark.parametrize("at_start", [True, False])
def test_running_out_of_watches_is_noticed(shelf, watched, monkeypatch, at_start):
    from watchdog.observers.inotify_c import InotifyFD

    add = InotifyFD.add_callback

    def limited(self, path, *rest):
        if path.endswith(b"one-too-many"):
            raise OSError(errno.ENOSPC, "inotify watch limit reached")
        return add(self, path, *rest)

    monkeypatch.setattr(InotifyFD, "add_callback", limited)
    if not at_start:
        watched.follow()
    (shelf.root / "one-too-many").mkdir()
    watched.follow()
    assert "more subfolders" in wait_until(watched.watcher.needs_polling)[watched.root]
    watched.hears(shelf.write("a.txt", ""))


@linux
def test_a_thousand_nested_folders_are_watched_and_can_be_moved(shelf, watched, deep_folder):
    watched.follow()
    (deep_folder / "a.txt").touch()
    watched.hears(deep_folder / "a.txt")
    top = shelf.root / deep_folder.relative_to(shelf.root).parts[0]
    watched.hears(top.rename(shelf.root / "moved"))
    (shelf.root / "moved").rename(top)
    (deep_folder / "b.txt").touch()
    watched.hears(deep_folder / "b.txt")


class StandIn(EventEmitter):
    """As on Windows, it holds events back for `timeout`, and cannot start on a drive that is away."""

    answers = True

    def on_thread_start(self):
        if not (self.answers and os.path.isdir(self.watch.path)):
            raise queue.Empty

    def queue_events(self, timeout):
        if not self.stopped_event.wait(timeout):
            self.queue_event(FileCreatedEvent(os.path.join(self.watch.path, "prompt" if timeout < 1 else "late")))

    def events_callback(self, paths, inodes, flags, ids):
        pass


@pytest.fixture
def elsewhere(monkeypatch):
    monkeypatch.setattr(watching, "observer", lambda *_: watching.batching_observer(StandIn))


def test_an_unplugged_drive_is_watched_again_when_it_is_back(shelf, elsewhere, watched):
    watched.follow()
    shelf.root.rename(shelf.base / "away")
    assert watched.follow() == [watched.root]
    assert watched.follow() == []
    (shelf.base / "away").rename(shelf.root)
    assert watched.follow() == [watched.root]
    watched.hears(shelf.root / "prompt")


def test_a_drive_that_does_not_answer_is_scanned_instead(elsewhere, watched, monkeypatch):
    monkeypatch.setattr(StandIn, "answers", False)
    watched.follow()
    assert list(watched.watcher.needs_polling()) == [watched.root]


def test_a_windows_share_is_scanned_from_time_to_time(elsewhere, watched):
    watched.root = r"\\nas.invalid\family"
    watched.follow()
    assert "share" in watched.watcher.needs_polling()[watched.root]


def test_a_watch_that_has_ended_is_renewed(elsewhere, watched):
    watched.follow()
    watched.emitter().stop()
    watched.emitter().join()
    assert watched.follow() == [watched.root]
    assert watched.emitter().is_alive()


@pytest.mark.parametrize("flag", [0x1, 0x2, 0x4])
def test_events_that_macos_drops_lead_to_a_scan(elsewhere, watched, flag):
    watched.follow()
    watched.emitter().events_callback([b"/"], [0], [flag], [1])
    watched.hears(watched.root)


@linux
def test_a_new_maildir_folder_is_watched(shelf, watched):
    (shelf.root / "Mail/cur").mkdir(parents=True)
    watched.follow()
    for number, folder in enumerate((".Sent", ".Sent/new", ".Sent/cur")):
        (shelf.root / "Mail" / folder).mkdir()
        watched.hears(shelf.write(f"{number}.txt", ""))
    watched.follow()
    watched.hears(shelf.write("Mail/.Sent/new/1.host", ""))
