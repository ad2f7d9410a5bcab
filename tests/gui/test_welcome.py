import sys

import pytest

from desktop_miner.background.api import Background
from desktop_miner.engine.meaning import models
from desktop_miner.model import Activity, Progress
from tests.shelf import allowed


@pytest.mark.skipif(sys.platform == "win32", reason="would offer the user's own Documents")
def test_from_an_empty_home_to_an_opened_hit(start, tmp_path, library):
    for name in ("Documents", "Downloads"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.txt").write_text("The chimney sweep comes on Thursday, says " + name)
    user = start()
    user.context.monitor.start_watcher()
    assert user.page.title == "Welcome"

    user.click("Downloads")
    user.page.by_meaning.setChecked(False)
    user.click("Start indexing")
    user.wait_to_see("Your files are searchable")
    assert library.folders.paths() == [str(tmp_path / "Documents")]

    assert not library.meaning.status().requested
    user.click("Document (1)")
    assert user.names() == ["Documents.txt"]
    user.press("Esc")
    user.type("chimney")
    assert user.names() == ["Documents.txt"]
    user.press("Return")
    user.wait(lambda: user.opened == [tmp_path / "Documents" / "Documents.txt"])

    (tmp_path / "Documents" / "later.txt").write_text("A new cowl for the chimney")
    user.wait(lambda: "later.txt" in user.names())


def test_a_dropped_folder_is_offered_and_added_on_start(start, tmp_path, library):
    folder = tmp_path / allowed("Bills & <b>letters")
    folder.mkdir()
    user = start()
    assert not user.page.start.isEnabled()
    user.drop(folder)
    assert library.folders.paths() == []
    user.click("Start indexing")
    user.wait(lambda: library.folders.paths() == [str(folder)])


@pytest.mark.skipif(not models.is_available(), reason="needs ONNX Runtime")
def test_search_by_meaning_is_offered_ticked_with_its_size(start, tmp_path, library):
    (tmp_path / "Bills").mkdir()
    user = start()
    user.wait_to_see("91 MB, or 476 MB")
    assert user.page.by_meaning.isChecked()
    assert not library.meaning.status().requested
    user.drop(tmp_path / "Bills")
    user.click("Start indexing")
    user.wait(lambda: library.meaning.status().requested)


@pytest.mark.skipif(sys.platform != "linux", reason="would offer the user's own folders")
def test_mail_that_was_passed_over_can_be_added_in_library(start, tmp_path, library):
    profile = tmp_path / ".thunderbird/a.default"
    (profile / "ImapMail").mkdir(parents=True)
    (profile / "prefs.js").touch()
    library.folders.add(tmp_path)
    user = start()
    user.context.go_to("Library")
    user.click("Add mail")
    user.pick("Mail in Thunderbird")
    user.wait(lambda: str(profile / "ImapMail") in library.folders.paths())
    assert library.folders.offers_left() == []


def test_searching_with_no_folders_leads_back_to_welcome(start):
    user = start()
    assert user.search("anything") == []
    user.click("Choose folders")
    assert user.page.title == "Welcome"


def test_files_count_as_searchable_while_only_scans_are_left(user, monkeypatch):
    scanning = Activity(watching=True, progress=Progress("ocr", 0, 1))
    monkeypatch.setattr(Background, "activity", lambda _self: scanning)
    user.context.go_to("Welcome")
    user.wait_to_see("Scans and pictures are being read in the background")
    assert user.sees("Your files are searchable")
    assert user.search("zeppelin") == []
    assert not user.sees("Your files are still being read")
