import os
import random
import signal
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from desktop_miner.engine.home import Home
from desktop_miner.engine.indexing import pool, scan
from desktop_miner.engine.indexing.pool import Pool
from desktop_miner.engine.indexing.worker import Job, Limits
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, DamagedIndexError, MinerError
from desktop_miner.features.indexing.api import update
from desktop_miner.model import State
from tests.shelf import LONG_AGO, mailbox, wait_until

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Loaded by every worker: makes reading misbehave by the file's name.
SABOTAGE = """
import ctypes, os, sys, time
def hook(event, arguments):
    opens = event in ("open", "_winapi.CreateFile")
    name = os.path.basename(arguments[0]) if opens and isinstance(arguments[0], str) else ""
    if name == "crash.txt": ctypes.string_at(0)
    if name == "hang.txt": time.sleep(600)
    if name == "greedy.txt": bytearray(3 << 30)
    if name == "locked.txt" and os.path.exists(__file__ + ".lock"): raise PermissionError(13, "Permission denied")
sys.addaudithook(hook)
"""


@pytest.fixture
def sabotage(tmp_path, monkeypatch):
    (tmp_path / "hooks").mkdir()
    (tmp_path / "hooks/sitecustomize.py").write_text(SABOTAGE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "hooks"))
    return tmp_path / "hooks/sitecustomize.py.lock"


def many(shelf, count):
    chance = random.Random(0)
    for number in range(count):
        shelf.write(
            f"{number % 9}/{number}.txt", "everyone " + " ".join(f"w{chance.randrange(9000)}" for _ in range(99))
        )


def total(shelf):
    return shelf.library.search.find("everyone", limit=0).total


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_crash_a_hang_and_a_memory_hog_fail_alone(shelf, sabotage):
    for name in ("crash.txt", "hang.txt", "greedy.txt", "fine.txt"):
        shelf.write(name, f"almond {name}")
    shelf.library.folders.add(shelf.root)
    assert update(Workspace(shelf.home), lambda _: None, limits=Limits(4, 0, 1 << 30)).added == 4
    assert shelf.found("almond") == ["fine.txt"]
    reasons = {shelf.name(one.path): one.reason for one in shelf.library.problems(State.FAILED)}
    assert (
        "crashed" in reasons["crash.txt"] and "4 seconds" in reasons["hang.txt"] and "memory" in reasons["greedy.txt"]
    )
    assert shelf.index() == {"unchanged": 4}
    assert shelf.found("hang") == ["hang.txt"]


def test_a_hanging_file_does_not_hold_back_its_chunk(shelf, sabotage, monkeypatch):
    monkeypatch.setattr(pool, "_SHARED_TASK_SECONDS", 0.5)
    many(shelf, 20)
    shelf.write("hang.txt", "almond")

    def stop(progress):
        if progress.phase == "reading" and progress.done == 20:
            raise CancelledError

    with pytest.raises(CancelledError):
        shelf.index(progress=stop)
    assert (total(shelf), list(shelf.library.problems(State.FAILED))) == (20, [])


def jobs_for(shelf, *names):
    paths = [shelf.write(name, "almond") for name in names]
    return [Job(str(path), stamp_of(path.stat()), "counted") for path in paths]


def test_the_pool_grows_while_its_workers_are_busy(shelf, sabotage, monkeypatch):
    monkeypatch.setattr(pool.processes, "core_count", lambda: 4)
    hanging, fine = jobs_for(shelf, "hang.txt", "fine.txt")
    with closing(Pool(Home(shelf.home), Limits())) as workers:
        for job in (hanging, hanging, hanging, fine):
            workers.submit([job])
        assert [task.jobs for task in workers.finished(100)] == [[fine]]


def test_a_saved_file_is_read_while_ocr_has_every_core(shelf, sabotage):
    hanging, fine = jobs_for(shelf, "hang.txt", "fine.txt")
    with closing(Pool(Home(shelf.home), Limits())) as workers:
        for _ in range(workers.size):
            workers.submit([hanging._replace(ocr_languages=("en",))])
        workers.submit([fine])
        assert [task.jobs for task in workers.finished(100)] == [[fine]]


def test_files_read_outside_the_index_fail_alone(shelf, sabotage):
    jobs = jobs_for(shelf, "crash.txt", "hang.txt", "fine.txt")
    with closing(Pool(Home(shelf.home), Limits(3, 0))) as workers:
        states = {shelf.name(batch.files[0].path): batch.files[0].state for batch in workers.read_each(jobs)}
    assert states == {"crash.txt": "failed", "hang.txt": "failed", "fine.txt": "indexed"}


def test_a_passing_fault_is_tried_again_and_old_text_stays_meanwhile(shelf, sabotage):
    shelf.fill({"locked.txt": "almond"})
    sabotage.touch()
    shelf.write("locked.txt", "birch")
    shelf.index()
    assert "Permission denied" in shelf.library.status_of(shelf.root / "locked.txt").reason
    assert shelf.found("almond") == ["locked.txt"]
    sabotage.unlink()
    shelf.index()
    assert (shelf.state("locked.txt"), shelf.found("birch")) == ("indexed", ["locked.txt"])


def test_files_that_change_or_vanish_while_they_are_read(shelf, monkeypatch):
    shelf.write("changing.txt", "almond")
    vanishing, batches = shelf.write("vanishing.txt", "cedar"), Pool.batches

    def meddle(pool, task):
        if vanishing.exists():
            vanishing.unlink()
            shelf.write("changing.txt", "birch", LONG_AGO + 1)
        return batches(pool, task)

    monkeypatch.setattr(Pool, "batches", meddle)
    assert shelf.index() == {"added": 1}
    assert [shelf.found(word) for word in ("almond", "birch", "cedar")] == [[], ["changing.txt"], []]


def test_a_folder_that_cannot_be_listed_is_not_a_deleted_one(shelf, monkeypatch):
    shelf.fill({"Shut/Deep/a.txt": "almond", "b.txt": "birch"})
    list_folder = scan.files.list_folder

    def refuse(path):
        if path.endswith("Shut"):
            raise PermissionError(13, "Permission denied")
        return list_folder(path)

    monkeypatch.setattr(scan.files, "list_folder", refuse)
    assert shelf.index() == {"unchanged": 1}
    assert shelf.found("almond") == ["Shut/Deep/a.txt"]
    assert [shelf.name(one.path) for one in shelf.library.status().unreadable] == ["Shut"]


def test_stopping_keeps_what_was_done(shelf):
    many(shelf, 1200)

    def stop(progress):
        if progress.phase == "reading" and progress.done:
            raise CancelledError

    with pytest.raises(CancelledError):
        shelf.index(progress=stop)
    done = total(shelf)
    assert done and shelf.index() == {"added": 1200 - done, "unchanged": done}


@posix
@pytest.mark.parametrize("blow", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_an_interrupted_command_leaves_whole_stores(shelf, blow):
    many(shelf, 4000)
    shelf.library.folders.add(shelf.root)
    with shelf.start("index", start_new_session=True) as process:
        wait_until(lambda: total(shelf))
        os.killpg(process.pid, blow)
        assert "Traceback" not in process.communicate()[1]
    assert shelf.index()["unchanged"] > 0
    assert (total(shelf), shelf.faults(), list((shelf.home / "scratch").iterdir())) == (4000, [], [])


@posix
def test_a_full_disk_is_a_plain_message_and_loses_nothing(shelf):
    import resource

    shelf.fill({"a.txt": "almond"}).library.close()
    many(shelf, 1500)
    code, _, messages = shelf.run("index", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000,) * 2))
    assert (code, len(messages.splitlines()), str(shelf.home) in messages) == (1, 1, True)
    assert shelf.found("almond") == ["a.txt"]
    shelf.index()
    assert (total(shelf), shelf.faults()) == (1500, [])


def test_a_home_that_cannot_be_made_is_a_plain_message(shelf):
    shelf.home.write_text("a file in its place")
    with pytest.raises(MinerError, match="Cannot write"):
        shelf.index()


@pytest.mark.parametrize("keep", [0, 0.3])
def test_a_damaged_index_is_rebuilt_and_the_rest_is_untouched(shelf, keep):
    many(shelf, 300)
    shelf.index()
    shelf.library.history.save("Mine", "everyone")
    shelf.library.close()
    content = (shelf.home / "index.db").read_bytes()
    (shelf.home / "index.db").write_bytes(content[: int(keep * len(content))] or b"rubbish " * 999)
    with pytest.raises(DamagedIndexError):
        total(shelf)
    assert shelf.library.index().added == total(shelf) == 300
    assert shelf.library.history.saved()[0].query == "everyone"


@pytest.mark.parametrize("damage", ["words", "cut", "all"])
def test_a_rebuilt_index_keeps_the_text_of_an_offline_drive(shelf, damage):
    shelf.fill({"Old/lease.txt": "walrus lease", "mail.mbox": mailbox(["narwhal tusk", "seal"]), "Out/a.txt": "otter"})
    (other := shelf.base / "Other").mkdir()
    (other / "filler.txt").write_text(" ".join(f"word{number}" for number in range(30_000)))
    shelf.library.index(other)

    def seen():
        hits = shelf.hits("walrus") + shelf.hits("narwhal from:kim")
        return [(hit.place, hit.title, hit.kind, hit.size, hit.date, hit.snippet) for hit in hits]

    before, space = seen(), Workspace(shelf.home)
    away = shelf.root.rename(shelf.base / "away")
    with space.reading() as index:
        page = index.database.value("SELECT rootpage FROM sqlite_schema WHERE name = 'text_index_data'")
    space.settings.update(lambda now: replace(now, exclusions=("Out/",)))
    space.close()
    shelf.library.close()
    with (shelf.home / "index.db").open("r+b") as file:
        file.seek({"words": (page - 1) * 8192, "cut": file.seek(0, os.SEEK_END) - 8192, "all": 0}[damage])
        file.truncate() if damage == "cut" else file.write(b"rubbish " * 1024)
    with pytest.raises(DamagedIndexError):
        shelf.hits('"walrus lease"')
    shelf.library.index()
    assert (seen(), len(before), shelf.found("otter")) == ([] if damage == "all" else before, 2, [])
    assert all(hit.offline for hit in shelf.hits("walrus")) and shelf.hits("word7")

    away.rename(shelf.root)
    shelf.library.index()
    assert (seen(), shelf.faults()) == (before, [])


def test_doctor_finds_a_false_snapshot_and_a_missing_row(shelf):
    many(shelf, 400)
    shelf.index()
    shelf.library.close()
    with next((shelf.home / "snapshots").iterdir()).open("r+b") as file:
        file.seek(-20_000, os.SEEK_END)
        file.write(b"\7" * 100)
    assert [finding.check for finding in shelf.faults()] == ["Snapshots"]
    shelf.index()
    assert shelf.faults() == []
    index = Workspace(shelf.home).index
    with index.writing():
        index.database.run("DELETE FROM text_index WHERE rowid = 5")
    index.close()
    assert [finding.check for finding in shelf.faults()] == ["Inverted index"]
    assert (shelf.index(), shelf.faults()) == ({"added": 400}, [])
