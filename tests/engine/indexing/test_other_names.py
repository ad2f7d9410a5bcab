"""One file or folder under several names: accents, letter case, links. And names that are very long."""

import os
import sys
import unicodedata

import pytest

from desktop_miner.features.actions import transfer
from desktop_miner.features.indexing.api import update
from desktop_miner.system import trees

FORMS = pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
spelt = unicodedata.normalize


def scan(shelf, *names):
    """As the watcher does when it hears of these."""
    update(shelf.library._space, lambda _: None, paths=[str(shelf.root / name) for name in names])


@FORMS
@pytest.mark.parametrize("line", ["Privé/", "PRIVÉ", "/Été/Privé/", "Priv?/", "*é.txt", "{root}/Été/Privé"])
def test_an_exclusion_matches_either_form_of_an_accent(shelf, stored, typed, line):
    shelf.write(spelt(stored, "Été/Privé/santé.txt"), "narwhal")
    shelf.write("b.txt", "walrus")
    shelf.library.folders.add(shelf.root)
    shelf.library.folders.set_exclusions([spelt(typed, line.format(root=shelf.root))])
    shelf.index()
    assert shelf.found("") == ["b.txt"]


@FORMS
@pytest.mark.parametrize("offline", [False, True])
def test_a_typed_path_finds_the_folder_in_either_form(shelf, stored, typed, offline):
    shelf.fill({spelt(stored, "Privé/2024/a.txt"): "narwhal", "b.txt": "narwhal"})
    folder = shelf.root / spelt(typed, "Privé")
    if offline:
        shelf.root.rename(shelf.base / "away")
    assert len(shelf.found("narwhal", under=folder)) == 1
    assert shelf.library.folders.forget(folder) == 1
    if not offline:
        shelf.index()
    assert shelf.found("narwhal") == ["b.txt"]


def test_a_change_of_case_on_exfat_is_a_move(shelf, exfat):
    shelf.fill({"taxes/bill.txt": "narwhal"})
    for old, new, now in (("taxes/bill.txt", "taxes/Bill.txt", "taxes/Bill.txt"), ("taxes", "Taxes", "Taxes/Bill.txt")):
        os.rename(shelf.root / old, shelf.root / new)
        scan(shelf, old, new)
        assert shelf.found("narwhal") == [now]
    scan(shelf, "TAXES/BILL.TXT")
    shelf.library.index(shelf.root / "TAXES")
    assert shelf.found("narwhal", under=shelf.root / "taxes") == shelf.found("narwhal") == ["Taxes/Bill.txt"]


def test_an_added_folder_on_exfat_follows_a_change_of_case(shelf, exfat):
    shelf.write("taxes/bill.txt", "narwhal")
    shelf.library.index(shelf.root / "taxes")
    os.rename(shelf.root / "taxes", shelf.root / "Taxes")
    shelf.library.index(shelf.root / "Taxes")
    assert shelf.found("narwhal") == ["Taxes/bill.txt"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
@pytest.mark.parametrize("linked", ["Top", "Top/Papers"])
@pytest.mark.parametrize("index_again", [False, True])
@pytest.mark.parametrize("by_link", [False, True])
def test_an_added_folder_that_becomes_a_link_is_there_once(shelf, linked, index_again, by_link):
    papers = shelf.write("Top/Papers/a.txt", "narwhal").parent
    shelf.library.index(papers)
    (shelf.root / linked).symlink_to((shelf.root / linked).rename(shelf.root / "Elsewhere"))
    if index_again:
        assert shelf.library.index(papers).added == 0
        assert shelf.found("narwhal") == [shelf.name(papers.resolve() / "a.txt")]
    shelf.library.folders.forget(papers if by_link else papers.resolve())
    assert (shelf.found("narwhal"), shelf.traces_of("narwhal")) == ([], [])


def test_every_name_of_a_hard_link_gets_the_new_text(shelf):
    (shelf.root / "Other").mkdir()
    os.link(shelf.write("a.txt", "almond"), shelf.root / "Other/b.txt")
    shelf.index()
    shelf.write("a.txt", "birch", None)
    scan(shelf, "a.txt")
    assert shelf.found("almond") == []
    assert shelf.found("birch", under=shelf.root / "Other") == ["Other/b.txt"]


def test_a_file_below_a_thousand_folders_is_found_and_can_be_looked_at_for_filing(shelf, deep_folder):
    (deep_folder / "a.txt").write_text("narwhal")
    shelf.fill({f"Filed/{topic}/{n}.txt": f"{topic} letter {n}" for topic in ("Bank", "Car") for n in range(4)})
    assert len(shelf.found("narwhal")) == 1
    assert list(trees.files_below(str(shelf.root / "d"))) == [str(deep_folder / "a.txt")]
    status, _, messages = shelf.run("suggest", shelf.root / "d")
    assert status == 0, messages


def test_a_folder_nested_too_deep_to_copy_is_refused(shelf, deep_folder):
    with pytest.raises(transfer.RefusedError, match="nested more than 200 deep"):
        transfer.fingerprint(str(shelf.root / "d"))


def test_long_windows_paths_get_their_prefix(monkeypatch):
    monkeypatch.setattr(trees.sys, "platform", "win32")
    tail = "x" * 260
    assert trees.long_form(r"C:\short") == r"C:\short"
    assert trees.long_form(rf"C:\{tail}") == trees.long_form(rf"\\?\C:\{tail}") == rf"\\?\C:\{tail}"
    assert trees.long_form(rf"\\nas\{tail}") == rf"\\?\UNC\nas\{tail}"
