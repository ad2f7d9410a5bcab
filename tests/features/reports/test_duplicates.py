import os
import random
import shutil
from dataclasses import replace

import pytest

from desktop_miner.errors import CancelledError
from desktop_miner.features.reports import duplicate_groups, identical, trashing
from desktop_miner.features.reports.differences import differences
from desktop_miner.system import trash
from desktop_miner.values.reports import Selection
from tests.shelf import LONG_AGO, mailbox

FILM = random.Random(0).randbytes(200_000)


def prose(seed, words=400):
    chance = random.Random(seed)
    return [f"w{chance.randrange(3000)}x" for _ in range(words)]


def groups(shelf, *selection, **options):
    found = shelf.library.reports.duplicates(*selection, **options)
    return {frozenset(map(shelf.name, group.paths)): group.reclaimable for group in found}


@pytest.fixture(scope="module")
def many(shared_shelf):
    write, root = shared_shelf.write, shared_shelf.root
    for name in ("film.mp4", "Copies/film (1).mp4", "Copies/film.txt"):
        write(name, FILM)
    write("middle.mp4", FILM[:100_000] + b"!" + FILM[100_001:])
    write("start.mp4", b"!" + FILM[1:])
    os.link(write("linked.mp4", b"only one file"), root / "link.mp4")
    os.link(write("held/b.mp4", b"held from outside"), shared_shelf.base / "outside.mp4")
    write("held/a.mp4", b"held from outside")
    write("empty one.txt", "")
    write("empty two.txt", "")
    for name, last in (("a", "same"), ("b", "same"), ("c", "else")):
        write(f"Mail/{name}.mbox", mailbox(["padding " * 1000, last]))
    words = prose(1)
    write("Texts/draft.txt", " ".join(words))
    write("Texts/draft copy.txt", " ".join(words))
    write("Texts/final.html", f"<p>{' '.join(words[:200])}<p><b>New</b> {' '.join(words[205:])}", LONG_AGO + 9)
    write("Texts/shuffled.txt", " ".join(random.Random(2).sample(words, len(words))))
    write("Texts/half.txt", " ".join(words[:150] + prose(3, 250)))
    write("Texts/short.txt", "Thank you")
    write("Texts/short.md", "Thank you!")
    shared_shelf.index()
    return shared_shelf


def test_identical_files(many):
    found = groups(many)
    assert found == {
        frozenset({"film.mp4", "Copies/film (1).mp4", "Copies/film.txt"}): 2 * len(FILM),
        frozenset({"Mail/a.mbox", "Mail/b.mbox"}): (many.root / "Mail/a.mbox").stat().st_size,
        frozenset({"Texts/draft.txt", "Texts/draft copy.txt"}): (many.root / "Texts/draft.txt").stat().st_size,
        frozenset({"held/a.mp4", "held/b.mp4"}): len(b"held from outside"),
    }
    kept = [many.name(group.paths[0]) for group in many.library.reports.duplicates()]
    assert kept == ["film.mp4", "Mail/a.mbox", "Texts/draft.txt", "held/b.mp4"]
    assert list(groups(many, Selection(under=str(many.root / "Copies"))).values()) == [len(FILM)]


def test_hashes_are_kept_and_a_damaged_store_is_made_again(many, monkeypatch):
    expected, opened, real = groups(many), [], identical.open_to_read
    monkeypatch.setattr(identical, "open_to_read", lambda path: opened.append(many.name(path)) or real(path))
    assert (groups(many), opened) == (expected, [])
    (many.home / "cache/digests.db").write_bytes(b"damaged" * 1000)
    assert groups(many) == expected
    assert (opened.count("start.mp4"), opened.count("middle.mp4")) == (1, 2)


def test_versions_across_formats(many):
    found = many.library.reports.duplicates(near=True)
    [versions] = [group for group in found if not group.identical]
    assert list(map(many.name, versions.paths)) == ["Texts/final.html", "Texts/draft.txt", "Texts/draft copy.txt"]
    assert 0.85 < versions.copies[1].similarity < 1
    assert len(found) == 4
    assert all(group.identical for group in many.library.reports.duplicates(near=True, similarity=1))


def test_differences_ignore_layout():
    old, new = "We pay the sum of 400 euros on Monday at noon.", "WE PAY the sum\nof 900 euros on Mon\u00adday at noon"
    assert [new[start:end] for start, end in differences(new, [old])] == ["900"]


@pytest.fixture
def twins(shelf, monkeypatch):
    """Three copies, the last on a drive of its own. The trash is a folder beside them."""
    bin = shelf.base / "bin"
    bin.mkdir()
    monkeypatch.setattr(trash, "send_to_trash", lambda path: shutil.move(path, bin))
    paths = [shelf.write(name, FILM) for name in ("a.mp4", "sub/b.mp4", "../Drive/c.mp4")]
    shelf.library.index(shelf.root, shelf.base / "Drive")
    return shelf.library.reports, [path.resolve() for path in paths]


def test_one_copy_always_stays(shelf, twins):
    reports, paths = twins
    found = reports.duplicates()
    assert reports.trash(paths, found).trashed == []
    assert reports.trash(paths[1:], found).trashed == list(map(str, paths[1:]))
    assert "last copy" in reports.trash(paths[:1], found).left[str(paths[0])]
    assert paths[0].read_bytes() == FILM
    assert (reports.duplicates(), shelf.found("ext:mp4")) == ([], ["a.mp4"])


def test_bytes_are_compared_although_size_and_time_are_the_same(shelf, twins):
    reports, paths = twins
    found = reports.duplicates()
    shelf.write("sub/b.mp4", FILM[:-1] + b"!")
    assert "no longer the same" in reports.trash([paths[1]], found).left[str(paths[1])]
    assert reports.trash([paths[0], paths[2]], found).trashed == []
    assert all(path.exists() for path in paths)


def test_a_changed_file_leaves_its_group_and_a_touched_one_stays(shelf, twins):
    shelf.write("a.mp4", FILM, LONG_AGO + 5)
    shelf.library.reports.duplicates()
    shelf.index()
    assert len(twins[0].duplicates()[0].paths) == 3
    shelf.write("a.mp4", FILM, LONG_AGO + 6)
    shelf.write("sub/b.mp4", FILM[::-1], LONG_AGO + 6)
    assert set(groups(shelf)) == {frozenset({"a.mp4", "../Drive/c.mp4"})}


def test_an_offline_copy_is_listed_but_does_not_survive(shelf, twins):
    reports, paths = twins
    before = reports.duplicates()
    (shelf.base / "Drive").rename(shelf.base / "away")
    [group] = reports.duplicates()
    assert ([copy.standing for copy in group.copies], group.reclaimable) == (["here", "here", "offline"], len(FILM))
    assert reports.trash(paths[:2], [group]).trashed == reports.trash(paths[:2], before).trashed == []


def test_an_online_only_copy_is_never_opened_and_does_not_survive(twins, monkeypatch):
    reports, paths = twins
    before = reports.duplicates()
    for module in (duplicate_groups, identical, trashing):
        monkeypatch.setattr(module, "is_placeholder", lambda status: status.st_ino == paths[2].stat().st_ino)
    assert reports.duplicates()[0].copies[2].standing == "online-only"
    assert reports.trash(paths[:2], before).trashed == reports.trash(paths[2:], before).trashed == []


def test_nothing_is_trashed_from_a_backup(shelf, twins):
    reports, paths = twins
    before = reports.duplicates()
    shelf.library.filing.mark(shelf.base / "Drive", "backup")
    assert "backup" in reports.trash(paths[2:], before).left[str(paths[2])]
    assert [copy.spare for copy in reports.duplicates()[0].copies] == [False, True, False]


def test_another_way_to_the_same_file_is_no_copy(shelf, twins):
    reports, paths = twins
    [group] = reports.duplicates()
    shutil.rmtree(shelf.root / "sub")
    (shelf.root / "sub").symlink_to(shelf.root)
    (shelf.root / "pointer.mp4").symlink_to(paths[0])
    twice = replace(group, copies=[group.copies[0], replace(group.copies[0], path=str(shelf.root / "sub/a.mp4"))])
    assert reports.trash([paths[0]], [twice]).trashed == []
    assert reports.trash([shelf.root / "pointer.mp4"], [group]).trashed == []


def test_an_edit_during_the_comparison_and_a_stop(shelf, twins):
    reports, paths = twins
    found, ticks = reports.duplicates(), []

    def edit(_progress):
        ticks.append(1)
        if len(ticks) == 2:
            with paths[1].open("r+b") as file:
                file.write(b"edited")

    def stop(_progress):
        raise CancelledError

    assert "while they were compared" in reports.trash([paths[1]], found, progress=edit).left[str(paths[1])]
    assert "Stopped" in reports.trash([paths[2]], found, progress=stop).left[str(paths[2])]
    assert all(path.exists() for path in paths)


def test_a_draft_is_spare_but_another_month_s_bill_is_no_version(shelf):
    terms = " ".join(f"{a}{b}ly" for a in "bcdfghjklm" for b in ("ar", "en", "ix", "ol", "um", "ad", "ep", "ig"))
    shelf.write("new.txt", f"Due in May: 40 pounds. {terms} Thank you", 1.7e9)
    shelf.fill({"draft.txt": f"Due in May: 40 pounds. {terms}", "old.txt": f"Due in April: 35 pounds. {terms}"})
    [group] = shelf.library.reports.duplicates(near=True)
    assert {shelf.name(copy.path): copy.spare for copy in group.copies} == {
        "new.txt": False,
        "draft.txt": True,
    }
