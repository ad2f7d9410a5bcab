import os
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner import Library
from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.system import trash
from tests.features.filing.household import tree


def move(shelf, *names, to="Filed"):
    filing = shelf.library.filing
    return filing.apply(filing.plan([(shelf.root / name, shelf.root / to) for name in names]))


def files(shelf):
    return sorted(name for name, value in tree(shelf.root).items() if value)


def test_taken_names_get_numbers_and_undo_restores_the_tree(shelf):
    for name in ("a/scan.tar.gz", "b/scan.tar.gz", "c/SCAN.tar.gz", "Filed/scan.tar.gz"):
        shelf.write(name, name)
    before = tree(shelf.root)
    done = move(shelf, "a/scan.tar.gz", "b/scan.tar.gz", "c/SCAN.tar.gz")
    assert [Path(one.target).name for one in done.moves[:2]] == ["scan (2).tar.gz", "scan (3).tar.gz"]
    assert len(files(shelf)) == 4
    with Library(shelf.home) as restarted:
        assert len(restarted.filing.undo().moves) == 3
        assert [batch.undone for batch in restarted.filing.history()] == [True]
    assert tree(shelf.root) == before


def test_folders_that_a_move_made_go_with_its_undo(shelf):
    shelf.write("in/a.txt", "a")
    before = tree(shelf.root)
    move(shelf, "in/a.txt", to="New/2031/Bills")
    shelf.library.filing.undo()
    assert tree(shelf.root) == before


def test_sidecars_travel_along_and_come_back(shelf):
    for name in ("page.html", "page_files/logo.png", "cat.jpg", "cat.xmp", "dog.cr2", "dog.cr2.xmp"):
        shelf.write(f"in/{name}", name)
    shelf.write("Filed/page.html", "another page")
    shelf.write("Filed/cat.xmp", "another cat's")
    before = tree(shelf.root)
    done = move(shelf, "in/page.html", "in/cat.jpg", "in/dog.cr2", "in/cat.xmp")
    assert [name.removeprefix("Filed/") for name in files(shelf)] == [
        *("cat (2).jpg", "cat (2).xmp", "cat.xmp", "dog.cr2", "dog.cr2.xmp"),
        *("page (2)/page.html", "page (2)/page_files/logo.png", "page.html"),
    ]
    assert len(shelf.library.filing.undo(paths=[shelf.root / "Filed/dog.cr2"]).moves) == 2
    shelf.library.filing.undo(done.batch)
    assert tree(shelf.root) == before


def test_what_must_not_move_is_left_with_a_reason(shelf):
    for name in ("a.pdf.part", "a.pdf", "b.zip", "b.Xy12_abc.zip.part", ".c.pdf.icloud", "changed.txt", "sub/d.txt"):
        shelf.write(f"in/{name}", "x")
    (shelf.root / "in/link").symlink_to(shelf.root / "in/changed.txt")
    names = ("a.pdf.part", "a.pdf", "b.zip", ".c.pdf.icloud", "changed.txt", "link", "missing")
    pairs = [(shelf.root / "in" / name, shelf.root / "Filed") for name in names]
    plan = shelf.library.filing.plan([*pairs, (shelf.root / "in/sub", shelf.root / "in/sub/inner")])
    shelf.write("in/changed.txt", "longer now")
    before = tree(shelf.root)
    done = shelf.library.filing.apply(plan)
    reasons = {Path(left.path).name: left.reason for left in done.left}
    assert (done.batch, tree(shelf.root), shelf.library.filing.history()) == (None, before, [])
    assert all("downloaded" in reasons[name] for name in names[:3])
    assert "cloud" in reasons[".c.pdf.icloud"] and "changed" in reasons["changed.txt"]
    assert "link" in reasons["link"] and "no longer" in reasons["missing"] and "itself" in reasons["sub"]


def test_undo_overwrites_nothing_and_can_be_tried_again(shelf):
    shelf.write("in/a.txt", "first")
    move(shelf, "in/a.txt")
    newer = shelf.write("in/a.txt", "second")
    assert "old name" in shelf.library.filing.undo().left[0].reason
    assert newer.read_text() == "second"
    newer.unlink()
    shelf.write("Filed/a.txt", "first, edited")
    shelf.library.filing.undo()
    assert newer.read_text() == "first, edited"


def test_undo_goes_back_batch_by_batch_and_past_a_deleted_file(shelf):
    shelf.write("in/a.txt", "a")
    shelf.write("in/b.txt", "b")
    first = move(shelf, "in/a.txt")
    move(shelf, "Filed/a.txt", to="Later")
    move(shelf, "in/b.txt")
    (shelf.root / "Filed/b.txt").unlink()
    filing = shelf.library.filing
    assert "Undo that first" in filing.undo(first.batch).left[0].reason
    assert [len(filing.undo().moves) for _ in range(4)] == [0, 1, 1, 0]
    assert files(shelf) == ["in/a.txt"]
    with pytest.raises(MinerError, match="nothing to undo"):
        filing.undo(first.batch)


def test_a_stopped_batch_can_be_undone(shelf):
    names = [shelf.write(f"in/{number}.txt", "x") for number in range(5)]
    before = tree(shelf.root)

    def stop(progress):
        if progress.done == 2:
            raise CancelledError("Stopped.")

    with pytest.raises(CancelledError):
        shelf.library.filing.apply(shelf.library.filing.plan([(name, shelf.root / "Filed") for name in names]), stop)
    assert len(shelf.library.filing.undo().moves) == 2
    assert tree(shelf.root) == before


def test_only_a_true_copy_is_trashed_and_undo_copies_it_back_once_the_trash_is_emptied(shelf, monkeypatch):
    monkeypatch.setattr(trash, "send_to_trash", os.unlink)
    kept, copy, other = shelf.write("Filed/a", "same"), shelf.write("in/a", "same", 5e8), shelf.write("in/b", "sane")
    before, filing = tree(shelf.root), shelf.library.filing
    assert not filing.plan([], trash=[(copy, kept), (kept, copy)]).moves
    done = filing.apply(filing.plan([], trash=[(copy, kept), (other, kept)]))
    assert files(shelf) == ["Filed/a", "in/b"] and "not an identical copy" in done.left[0].reason
    filing.undo()
    assert tree(shelf.root) == before


def test_a_plan_flags_a_synced_folder(shelf):
    source, inside = shelf.write("in/a.txt", "a"), shelf.write("Dropbox/in/b.txt", "b")
    plan = shelf.library.filing.plan([(path, shelf.root / "Dropbox/Bills") for path in (source, inside)])
    assert [one.warning for one in plan.moves] == ["It enters a folder synced by Dropbox.", None]


def test_search_follows_a_move_and_its_undo(shelf):
    inbox = shelf.base / "Downloads"
    inbox.mkdir()
    (inbox / "a.txt").write_text("quince")
    shelf.write("Filed/b.txt", "medlar")
    shelf.library.index(shelf.root, inbox)
    shelf.library.filing.apply(shelf.library.filing.plan([(inbox / "a.txt", shelf.root / "Filed")]))
    assert shelf.found("quince") == ["Filed/a.txt"]
    assert all(folder.online for folder in shelf.library.status().folders)
    shelf.library.filing.undo()
    assert [hit.path for hit in shelf.hits("quince")] == [str(inbox / "a.txt")]


def test_nothing_is_made_where_an_offline_folder_should_be(shelf):
    drive = shelf.base / "Drive"
    drive.mkdir()
    shelf.library.folders.add(drive)
    plan = shelf.library.filing.plan([(shelf.write("a.txt", "a"), drive / "Bills")])
    drive.rmdir()
    assert "offline" in shelf.library.filing.apply(plan).left[0].reason
    assert not drive.exists()


NAMES = st.sampled_from(["a.txt", "A.txt", "a (2).txt", "a", "p.jpg", "p.xmp", "caf\udce9.txt", "x" * 251 + ".txt"])


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname != "Linux", reason="names that only Linux allows")
@settings(max_examples=20)
@given(st.dictionaries(st.tuples(st.sampled_from("123"), NAMES), st.sampled_from("1234"), min_size=1, max_size=12))
def test_any_plan_keeps_every_file_and_undoes_exactly(wishes):
    with tempfile.TemporaryDirectory() as base, Library(Path(base, "home")) as library:
        root = Path(base, "files").resolve()
        for number, (folder, name) in enumerate(wishes):
            (root / folder).mkdir(parents=True, exist_ok=True)
            (root / folder / name).write_text(str(number))
        before = tree(root)
        plan = library.filing.plan([(root / folder / name, root / to) for (folder, name), to in wishes.items()])
        assert library.filing.apply(plan).moves == plan.moves
        assert Counter(filter(None, tree(root).values())) == Counter(filter(None, before.values()))
        assert not library.filing.undo().left
        assert tree(root) == before
