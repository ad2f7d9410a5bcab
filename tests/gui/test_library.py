import sys

import pytest

from desktop_miner.gui.library.exclusions import ExclusionsCard
from desktop_miner.gui.library.meaning import MeaningCard
from desktop_miner.gui.library.problems import ProblemsCard
from desktop_miner.model import State
from desktop_miner.system import desktop


def open_library(user, tab="Folders"):
    user.press("Ctrl+6")
    user.click(tab)
    return user.page


def test_folders_are_added_by_dialog_or_drop(user, library, tmp_path):
    open_library(user)
    for name in ("Chosen", "Dropped"):
        (tmp_path / name).mkdir()
    user.click("Add a folder")
    user.pick_path(tmp_path / "Chosen")
    user.drop(tmp_path / "Dropped")
    user.wait(lambda: user.sees("Chosen") and user.sees("Dropped"))
    assert len(library.folders.paths()) == 3

    user.drop(tmp_path / "no such folder")
    user.wait(user.window.toast.isVisible)
    assert len(library.folders.paths()) == 3


def test_forgetting_asks_first(user, library, papers):
    open_library(user)
    for answer, left in (("Cancel", [str(papers)]), ("Forget", [])):
        user.click("Options for Papers")
        user.pick("Forget this folder")
        user.click(answer)
        user.wait(lambda left=left: library.folders.paths() == left)
    user.wait_to_see("None yet")
    assert user.search("boiler") == []


def test_a_folders_options_are_saved(user, library):
    open_library(user)
    for entry, shown in (("Read text in all", "reads all pictures"), ("Forget its text", "forgets text")):
        user.click("Options for Papers")
        user.pick(entry)
        user.wait_to_see(shown)
    (folder,) = library.status().folders
    assert folder.ocr_pictures and folder.forget_offline


def test_an_offline_folder_can_be_pointed_at_its_new_place(own_files, library, start, tmp_path):
    moved = own_files({"a.txt": "badger"}).rename(tmp_path / "Moved")
    library.index()
    user = start()
    open_library(user)
    user.click("This folder has moved")
    user.pick_path(moved)
    user.wait(lambda: user.sees("Moved") and not user.sees("Offline"))
    user.search("badger")
    assert user.page.files.current.path == str(moved / "a.txt")


def test_an_exclusion_takes_files_out_of_the_results(user):
    editor = open_library(user).findChild(ExclusionsCard).editor
    user.wait(editor.isEnabled)
    editor.setFocus()
    user.type("*.csv")
    user.click("Apply")
    user.wait_to_see("1 file left the index")
    user.search("boiler")
    user.wait(lambda: sorted(user.names()) == ["boiler invoice.txt", "saturday.eml"])


def test_unread_files_are_listed_with_reasons(user, library, papers):
    problems = open_library(user, "Not read").findChild(ProblemsCard)
    user.click("Failed (1)")
    user.wait(lambda: problems.files == library.problems(State.FAILED))
    assert "broken.pdf" in problems.table.topLevelItem(0).text(0)
    user.click("Try again")
    user.wait_to_see("will be read again")

    user.click("Choose a file")
    user.pick_path(papers / "walk.txt")
    user.wait_to_see("walk.txt: Fully searchable")


def test_pause_and_resume(user, library):
    open_library(user)
    user.click("Pause")
    user.wait_to_see("Indexing is paused")
    assert library.background.paused()
    user.press("Ctrl+1")
    user.click("Resume")
    user.wait(lambda: not library.background.paused())


def test_ocr_can_be_turned_off(user, library):
    open_library(user, "Reading")
    user.wait(lambda: user.sees("English") and user.sees("read on this computer"))
    user.click("Read text in scans")
    user.wait_to_see("Scans are found by name only")
    assert not library.background.ocr_enabled()


def test_a_folder_without_a_model_leaves_meaning_off(user, library, tmp_path):
    meaning = open_library(user, "Reading").findChild(MeaningCard)
    meaning.enable(str(tmp_path))
    user.wait(lambda: meaning.advice.isVisible() and not user.sees("Checking the model"))
    assert not library.meaning.status().enabled


def test_history_is_erased_and_the_index_checked(user, library):
    library.history.searched("boiler")
    open_library(user, "Settings")
    user.click("Erase history")
    user.click("Erase")
    user.wait_to_see("History erased")
    assert library.history.recent() == []
    user.click("Check now")
    user.wait_to_see(library.doctor()[0].detail)


@pytest.mark.skipif(sys.platform == "win32", reason="would change the user's registry")
def test_start_at_login(user):
    open_library(user, "Settings")
    user.click("Start at login")
    user.wait(desktop.starts_at_login)


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse these names")
def test_exclusions_that_the_editor_cannot_spell_outlast_an_edit(user, library):
    lines = ["Not\u00a0yours/", "caf\udce9/"]
    library.folders.set_exclusions(lines)
    editor = open_library(user).findChild(ExclusionsCard).editor
    user.wait(editor.isEnabled)
    editor.appendPlainText("*.csv")
    user.click("Apply")
    user.wait_to_see("1 file left the index")
    assert library.folders.exclusions() == [*lines, "*.csv"]
