import os
from contextlib import closing
from dataclasses import replace

import pytest

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError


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


def test_one_exclusion_is_added_and_removed(shelf):
    shelf.fill({"Drafts/a.txt": "walnut", "b.txt": "walnut"})
    folders = shelf.library.folders
    assert folders.exclude(["Drafts/"]) == 1 and folders.exclusions() == ["Drafts/"]
    with pytest.raises(MinerError, match="not one of your exclusions"):
        folders.exclude(["Letters"], remove=True)
    assert folders.exclude(["drafts"], remove=True) == 0 and folders.exclusions() == []


@pytest.mark.parametrize("line", ["Photos/Private", "/Photos/Private/", "*/Private", "**/Photos/Priv*", "{}/*/Private"])
def test_giving_a_folder_options_leaves_its_exclusions_in_force(shelf, line):
    shelf.fill({"Photos/Private/a.txt": "zymurgy", "Photos/b.txt": "plain"})
    assert shelf.library.folders.set_exclusions([line.format(shelf.root)]) == 1
    shelf.library.folders.configure(shelf.root / "Photos", ocr_pictures=True)
    shelf.library.index()
    assert (shelf.found("zymurgy"), shelf.found("plain")) == ([], ["Photos/b.txt"])


def test_adding_the_folder_above_leaves_exclusions_in_force(shelf):
    shelf.write("Papers/Tax/a.txt", "zymurgy")
    shelf.write("Papers/Tax/public.txt", "plain")
    other = shelf.write("Other/b.txt", "zugzwang")
    shelf.library.index(shelf.root / "Papers", other.parent)
    assert shelf.library.folders.set_exclusions(["*.log", str(other), "Tax/*", "!Tax/public.txt"]) == 2
    shelf.index()
    assert sum(line.endswith("b.txt") for line in shelf.library.folders.exclusions()) == 1
    assert (shelf.found("zymurgy"), shelf.found("plain")) == ([], ["Papers/Tax/public.txt"])


def test_options_do_not_bring_a_forgotten_folder_back(shelf):
    shelf.fill({"Private/a.txt": "zymurgy", "b.txt": "plain"})
    shelf.library.folders.forget(shelf.root / "Private")
    with pytest.raises(MinerError, match="not indexed"):
        shelf.library.folders.configure(shelf.root / "Private", backup=True)
    assert shelf.library.folders.paths() == [str(shelf.root)]


def test_an_exclusion_also_drops_a_folder_with_options_but_not_one_added_in_spite_of_it(shelf):
    shelf.fill({"Health/Scans/a.txt": "zymurgy", ".notes/b.txt": "plain"})
    shelf.library.index(shelf.root / ".notes")
    shelf.library.folders.configure(shelf.root / "Health/Scans", ocr_pictures=True)
    assert shelf.library.folders.exclude([str(shelf.root / "Health")]) == 1
    assert (shelf.traces_of("zymurg"), shelf.found("plain")) == ([], [".notes/b.txt"])


def test_exclusions_follow_a_relocated_folder(shelf, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(shelf.base))
    shelf.fill({".notes/a.txt": "plain", "Private/b.txt": "zymurgy"})
    lines = ("~/Shelf/Priv*", f"!{shelf.root.as_posix()}/.notes/", "Tax/2020", "*.log")
    with closing(Workspace(shelf.home)) as space:
        space.settings.update(lambda settings: replace(settings, exclusions=lines))
    old, shelf.root = shelf.root, shelf.root.rename(shelf.base / "Stick")
    shelf.library.folders.relocate(old, shelf.root)
    shelf.index()
    assert (shelf.found("zymurgy"), shelf.found("plain")) == ([], [".notes/a.txt"])
    assert shelf.library.folders.exclusions()[2:] == ["Tax/2020", "*.log"]


def test_one_pattern_is_not_taken_letter_by_letter(shelf):
    shelf.fill({"a.log": "zymurgy", "b.tmp": "zugzwang", "c.txt": "plain"})
    assert (shelf.library.folders.set_exclusions("*.tmp"), shelf.library.folders.exclude("*.log")) == (1, 1)


@pytest.mark.parametrize("deleted", [False, True])
def test_forgetting_one_file_erases_its_text(shelf, deleted):
    shelf.fill({"a.txt": "zymurgy", "b.txt": "plain"})
    shelf.library.tags.change([shelf.root / "a.txt"], add=["zugzwang"])
    if deleted:
        (shelf.root / "a.txt").unlink()
    assert shelf.library.folders.forget(shelf.root / "a.txt") == 1
    assert shelf.traces_of("zymurg") == shelf.traces_of("zugzwang") == []
    assert (shelf.index(), len(shelf.library.folders.exclusions())) == ({"unchanged": 1}, 0 if deleted else 1)


def test_forgetting_a_trashed_folder_erases_its_text(shelf, bin):
    shelf.fill({"Old/a.txt": "zymurgy", "b.txt": "plain"})
    shelf.library.actions.trash([shelf.root / "Old"])
    assert shelf.library.folders.forget(shelf.root / "Old") == 0
    assert shelf.traces_of("zymurg") == []


def test_a_new_exclusion_reaches_into_a_folder_with_options(shelf):
    shelf.fill({"Photos/Private/a.txt": "zymurgy", "Photos/b.txt": "plain"})
    shelf.library.folders.configure(shelf.root / "Photos", ocr_pictures=True)
    assert shelf.library.folders.set_exclusions(["Photos/Private"]) == 1
    assert shelf.library.folders.set_exclusions(lines := shelf.library.folders.exclusions()) == 0
    assert len(shelf.library.folders.exclusions()) == len(lines)
