import os
import shutil

import pytest

from desktop_miner.engine import readers
from desktop_miner.engine.indexing.pool import Pool
from tests.shelf import LONG_AGO, mailbox


@pytest.fixture
def jobs(monkeypatch):
    """What is handed to the workers."""
    seen, submit = [], Pool.submit
    monkeypatch.setattr(Pool, "submit", lambda pool, jobs, *more: (seen.extend(jobs), submit(pool, jobs, *more)))
    return seen


def test_moved_files_are_not_read_again(shelf, jobs):
    shelf.fill({"a.txt": "almond", "b.txt": "birch", "Box/c.txt": "cedar", "d.txt": "damson", "e.bin": b"\0\1"})
    jobs.clear()
    (shelf.root / "a.txt").rename(shelf.root / "orchard.txt")
    (shelf.root / "Box").rename(shelf.root / "Crate")
    shutil.copy(shelf.root / "b.txt", shelf.root / "Crate/b.txt")
    (shelf.root / "b.txt").unlink()
    shutil.copy(shelf.root / "d.txt", shelf.base / "restored")
    os.replace(shelf.base / "restored", shelf.root / "d.txt")
    assert shelf.index() == {"moved": 3, "unchanged": 2}
    assert jobs == []
    assert shelf.found("almond") == shelf.found("orchard") == ["orchard.txt"]
    assert sorted(shelf.found("crate")) == ["Crate/b.txt", "Crate/c.txt"]
    assert shelf.found("box") == shelf.faults() == []


def test_a_new_file_in_a_deleted_ones_inode_is_not_a_move(shelf):
    shelf.fill({"a.txt": "almond"})
    shelf.write("a.txt", "walnut").rename(shelf.root / "b.txt")
    assert shelf.index() == {"added": 1, "removed": 1}
    assert shelf.found("walnut") == ["b.txt"]


def test_a_download_is_read_when_it_gets_its_real_name(shelf):
    shelf.fill({"page.txt": "<p>sea<b>side</b></p>"})
    (shelf.root / "page.txt").rename(shelf.root / "page.html")
    assert shelf.index() == {"moved": 1}
    assert shelf.found("seaside ext:html") == ["page.html"]


def test_deleted_text_leaves_the_disk(shelf):
    shelf.fill({f"{number}.txt": f"common w{number}" for number in range(1500)} | {"secret.txt": "nebulochaotically"})
    (shelf.root / "secret.txt").unlink()
    assert shelf.index()["removed"] == 1
    assert shelf.traces_of("ebulochaot") == shelf.faults() == []


def test_an_offline_folder_keeps_its_text_and_can_be_pointed_elsewhere(shelf, jobs):
    shelf.fill({"Sub/a.txt": "almond", "b.txt": "birch"})
    jobs.clear()
    shutil.copytree(shelf.root, shelf.base / "Stick")
    shutil.rmtree(shelf.root)
    assert shelf.index() == {}
    hit = shelf.hits("almond")[0]
    assert hit.offline and shelf.library.search.preview(hit.place).text == "almond"
    assert shelf.library.status().states == {"indexed": 0, "offline": 2}
    assert len(shelf.hits("folder:Shelf")) == 2
    shelf.library.folders.relocate(shelf.root, shelf.base / "Stick")
    assert len(shelf.hits("folder:Stick")) == 2
    assert (shelf.library.index().unchanged, jobs) == (2, [])
    assert [(hit.path, hit.offline) for hit in shelf.hits("almond stick")[:1]] == [
        (str(shelf.base / "Stick/Sub/a.txt"), False)
    ]


def test_a_mount_below_a_folder_goes_offline_too(shelf):
    shelf.fill({"Disk/a.txt": "almond", "b.txt": "birch"})
    with shelf.library._space.index.writing() as writer:
        writer.replace_obstacles([], [str(shelf.root / "Disk")])
    (shelf.root / "Disk/a.txt").unlink()
    shelf.write("Disk/stray.txt", "left by a backup program")
    assert shelf.index() == {"unchanged": 1}
    assert [hit.offline for hit in shelf.hits("almond")] == [True]


def test_a_folder_can_forget_its_text_while_offline(shelf):
    shelf.fill({"a.txt": "quillwort"})
    shelf.library.folders.configure(shelf.root, forget_offline=True)
    shelf.root.rename(shelf.base / "locked")
    shelf.index()
    assert shelf.found("quillwort") == shelf.traces_of("quillwort") == []
    (shelf.base / "locked").rename(shelf.root)
    assert shelf.index() == {"added": 1}


def test_a_cloud_placeholder_is_not_opened_and_keeps_its_text(shelf):
    shelf.fill({"a.txt": "almond", ".b.txt.icloud": "stubtext"})
    assert (shelf.state("b.txt"), shelf.found("stubtext")) == ("online-only", [])
    (shelf.root / "a.txt").unlink()
    (shelf.root / ".b.txt.icloud").unlink()
    shelf.fill({"a.txt.nextcloud": " ", "b.txt": "birch"})
    assert (shelf.state("a.txt"), shelf.found("almond")) == ("online-only", ["a.txt"])
    assert (shelf.state("b.txt"), shelf.found("birch")) == ("indexed", ["b.txt"])


def test_only_new_mail_is_read_until_the_mailbox_is_rewritten(shelf, jobs):
    bodies = ["almond", "birch", "cedar"]
    shelf.fill({"in.mbox": mailbox(bodies)})
    shelf.write("in.mbox", mailbox([*bodies, "damson"]), LONG_AGO + 1)
    shelf.index()
    assert jobs[-1].start == len(mailbox(bodies[:2]))
    assert [len(shelf.hits(word)) for word in (*bodies, "damson")] == [1, 1, 1, 1]
    shelf.write("in.mbox", mailbox(["hazels", "birch", "cedar", "damson", "elder"]), LONG_AGO + 2)
    shelf.index()
    assert [len(shelf.hits(word)) for word in ("almond", "hazels", "birch", "elder")] == [0, 1, 1, 1]
    assert shelf.faults() == []


def test_a_large_mailbox_comes_in_slices(shelf, jobs):
    shelf.write("big.mbox", mailbox(f"w{number}x " + "padding\n" * 130_000 for number in range(20)))
    assert shelf.index() == {"added": 1}
    assert len(jobs) == 2
    assert shelf.library.search.find("padding", limit=0).total == 20
    assert (len(shelf.hits("w19x")), shelf.index()) == (1, {"unchanged": 1})


def test_an_improved_reader_reads_only_its_own_files_again(shelf, jobs, monkeypatch):
    shelf.fill({"a.txt": "almond", "b.eml": "From: kim@example.org\nSubject: birch\n\nbirch"})
    jobs.clear()
    monkeypatch.setattr(readers, "is_current", lambda reader: not reader.startswith("mail"))
    assert shelf.index() == {"updated": 1, "unchanged": 1}
    assert [shelf.name(job.path) for job in jobs] == ["b.eml"]
