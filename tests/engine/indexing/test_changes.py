import os
import shutil

import pytest

from desktop_miner.engine import readers
from desktop_miner.engine.indexing.pool import Pool
from desktop_miner.errors import MinerError
from tests.shelf import LONG_AGO, mailbox


@pytest.fixture
def jobs(monkeypatch):
    """What is handed to the workers."""
    seen, submit = [], Pool.submit
    monkeypatch.setattr(Pool, "submit", lambda pool, jobs: (seen.extend(jobs), submit(pool, jobs)))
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


def test_what_is_left_out_says_why(shelf):
    left_out = [".hidden/a.txt", "id_rsa", "vault.kdbx", "node_modules/x/a.txt", "env/lib/a.txt", "~$letter.docx"]
    shelf.write("env/pyvenv.cfg", "home = here")
    shelf.write("server.key", "-----BEGIN RSA PRIVATE KEY-----\nmarmot")
    shelf.fill(dict.fromkeys([*left_out, "kept.txt"], "marmot"))
    assert shelf.found("marmot") == ["kept.txt"]
    assert all(shelf.state(name) == "excluded" for name in left_out)
    assert "virtual environment" in shelf.library.status_of(shelf.root / "env/lib/a.txt").reason
    assert (shelf.state("server.key"), shelf.state("../elsewhere.txt")) == ("name-only", "unknown")


def test_exclusions_drop_text_at_once_and_can_bring_defaults_back(shelf):
    shelf.fill({"a.log": "zymurgy", "Private/b.txt": "zugzwang", ".notes/c.txt": "ferret", "d.txt": "plain"})
    assert shelf.library.folders.set_exclusions(["*.LOG", str(shelf.root / "Private"), "!.notes/"]) == 2
    assert shelf.traces_of("zymurg") == shelf.traces_of("zugzwang") == []
    assert shelf.index() == {"added": 1, "unchanged": 1}


@pytest.mark.parametrize("typed", ["{}", '"{}"', "'{}'", "{}" + os.sep])
def test_a_pasted_path_is_left_out_whatever_its_name(shelf, typed):
    shelf.fill({"Taxes [2020]/a.txt": "zymurgy", "Taxes 2/b.txt": "plain"})
    assert shelf.library.folders.set_exclusions([typed.format(shelf.root / "Taxes [2020]")]) == 1
    assert (shelf.index(), shelf.found("plain")) == ({"unchanged": 1}, ["Taxes 2/b.txt"])


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps links for administrators")
def test_a_path_through_a_link_is_left_out(shelf):
    shelf.fill({"Private/a.txt": "zymurgy", "b.txt": "plain"})
    (shelf.base / "Documents").symlink_to(shelf.root)
    assert shelf.library.folders.set_exclusions([str(shelf.base / "Documents/Private")]) == 1
    assert shelf.library.folders.set_exclusions([str(shelf.base / "Documents/b*")]) == 1


@pytest.mark.parametrize(
    "typed",
    ["Tax [2023]", "Tax [2023]/*.txt", "{root}/Tax [2023]/*.txt", "{root}/tax [2023]", "{address}", "* [2023]/"],
)
def test_brackets_in_a_name_are_no_wildcard(shelf, typed):
    shelf.fill({"Tax [2023]/a.txt": "zymurgy", "Tax 2/a.txt": "plain"})
    line = typed.format(root=shelf.root, address=(shelf.root / "Tax [2023]").as_uri())
    for _ in range(2):
        shelf.library.folders.set_exclusions(shelf.library.folders.exclusions() or [line])
        shelf.index()
        assert shelf.found("") == ["Tax 2/a.txt"]


def test_a_file_address_may_name_this_machine(shelf):
    shelf.fill({"My Private/a.txt": "zymurgy", "b.txt": "plain"})
    address = (shelf.root / "My Private").as_uri().replace("file://", "file://localhost")
    assert shelf.library.folders.set_exclusions([address]) == 1


@pytest.mark.parametrize("typed", ["b[0-9].o", "[Bb]1.o", "*.[oa]", "b[!x].o"])
def test_classes_of_characters_stay_wildcards(shelf, typed):
    shelf.fill({"b1.o": "zymurgy", "c.txt": "plain"})
    assert shelf.library.folders.set_exclusions([typed]) == 1


@pytest.mark.parametrize("typed", ["{root}/In/Car [1]/diary.txt", "In/Car [1]/d*.txt"])
def test_what_is_left_out_stays_out_when_its_folder_is_filed(shelf, typed):
    shelf.fill({"In/Car [1]/diary.txt": "quokka", "In/Car [1]/bill.txt": "tyres", "Filed/Car [1]/diary.txt": "plain"})
    shelf.library.folders.set_exclusions([typed.format(root=shelf.root)])
    filing = shelf.library.filing
    filing.apply(filing.plan([(shelf.root / "In/Car [1]", shelf.root / "Filed")]))
    shelf.index()
    assert sorted(shelf.found("")) == ["Filed/Car [1] (2)/bill.txt", "Filed/Car [1]/diary.txt"]
    filing.undo()
    shelf.index()
    assert shelf.traces_of("quokka") == shelf.found("quokka") == []


def test_whole_paths_take_wildcards_and_bring_back(shelf):
    shelf.fill({"Work/a.log": "zymurgy", "b.log": "plain", ".notes/c.txt": "ferret"})
    shelf.library.folders.set_exclusions([str(shelf.root / "Work/*.log"), f"!{shelf.root / '.notes'}"])
    shelf.index()
    assert sorted(shelf.found("")) == [".notes/c.txt", "b.log"]


def test_a_forgotten_subfolder_stays_out_until_it_is_added_again(shelf):
    shelf.fill({"Diary [1]/xylograph.txt": "quillwort", "a.txt": "plain"})
    assert shelf.library.folders.forget(shelf.root / "Diary [1]") == 1
    assert shelf.traces_of("quillwort") == shelf.traces_of("xylograph") == []
    assert shelf.index() == {"unchanged": 1}
    assert shelf.library.index(shelf.root / "Diary [1]").added == 1
    assert shelf.library.folders.paths() == [str(shelf.root)]
    with pytest.raises(MinerError, match="not an indexed folder"):
        shelf.library.folders.forget(shelf.base / "other")


def test_a_typo_in_a_folders_path_drops_nothing(shelf):
    shelf.fill({"a.txt": "almond"})
    settings = shelf.home / "settings.toml"
    settings.write_text(settings.read_text().replace("Shelf", "Shlef"))
    assert (shelf.library.index().removed, shelf.found("almond")) == (0, ["a.txt"])


def test_a_relative_path_becomes_an_exclusion_of_that_folder(shelf, monkeypatch):
    shelf.fill({"Private/a.txt": "almond", "b.txt": "birch"})
    monkeypatch.chdir(shelf.base)
    assert (
        shelf.library.folders.set_exclusions([shelf.library.folders.exclusion_for(os.path.join("Shelf", "Private"))])
        == 1
    )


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
