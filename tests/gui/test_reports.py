import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTreeWidget

from desktop_miner.gui.charts.chart import Chart
from desktop_miner.values.reports import Selection
from tests.pictures import jpeg, scene

LETTER = " ".join(f"word{first}{second}" for first in "abcdefgh" for second in "abcdefghij")


def open_reports(user, files):
    user.context.go_to("Reports")
    user.wait(lambda: user.page.stats and user.page.stats.files == files)
    return user.page


def click_mark(user, name, label):
    chart = next(chart for chart in user.page.findChildren(Chart) if chart.accessibleName() == name)
    user.wait(lambda: any(mark.tip.startswith(label) for mark in chart.marks))
    mark = next(mark for mark in chart.marks if mark.tip.startswith(label))
    QTest.mouseClick(chart, Qt.MouseButton.LeftButton, pos=mark.shape.boundingRect().center().toPoint())


@pytest.fixture
def folder(own_files, tmp_path):
    (tmp_path / "Notes/Films/Old").mkdir(parents=True)
    files = {"letter.txt": LETTER, "letter copy.txt": LETTER, "letter.md": LETTER.replace("wordea", "changed")}
    return own_files(files | {"Films/new.mp4": "n" * 3000, "Films/Old/old.mp4": "o" * 2000})


def test_an_empty_library_says_what_to_do(start):
    user = start()
    open_reports(user, 0)
    user.wait_to_see("Add a folder to see")


def test_slices_zoom_updates_and_export(folder, own_files, start, tmp_path):
    user = start()
    open_reports(user, 5)
    click_mark(user, "Kinds", "Video")
    assert sorted(user.names()) == ["new.mp4", "old.mp4"]

    page = open_reports(user, 5)
    page.tabs.choose("Folders")
    click_mark(user, "Map of folders", "Films")
    user.wait(lambda: page.stats.files == 2)
    user.press("Backspace")
    user.wait(lambda: page.stats.files == 5)

    page.tabs.choose("Formats")
    own_files({"song.mid": "la"})
    user.wait(lambda: "mid" in [share.name for share in page.view.table.rows.items])
    page.view.table.sort_by(0)
    page.view.table.setFocus()
    page.view.table.selectRow(1)
    user.press("Return")
    assert user.names() == ["song.mid"]

    user.context.report_requested.emit(Selection(paths=(str(folder / "letter.md"),), title="Letters"))
    user.wait(lambda: page.stats.files == 1)
    user.click("Export")
    user.pick("PDF")
    user.pick_path(tmp_path / "mine")
    user.wait(lambda: (tmp_path / "mine.pdf").exists())
    user.click("List these files")
    assert user.names() == ["letter.md"]

    user.context.report_requested.emit(Selection(under=str(tmp_path / "nowhere")))
    user.wait_to_see("There is no folder")
    user.click("Report on the whole library")
    user.wait_to_see("6 files")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash cannot be pointed at a test's folder")
def test_duplicates_side_by_side_and_to_the_trash(folder, start, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    user = start()
    open_reports(user, 5).tabs.choose("Duplicates")
    view = user.page.view
    user.wait(lambda: view.groups)
    first, second, _ = view.comparison.cards
    user.wait(lambda: second.text.toPlainText() == LETTER)
    second.tick.click()
    first.tick.click()
    assert (first.tick.isChecked(), second.tick.isChecked()) == (False, True)
    user.click("Trash 1 file")
    [listing] = [one for one in user.window.findChildren(QTreeWidget) if one.accessibleName() == "Files to trash"]
    assert [listing.topLevelItem(0).text(side).split(" › ")[-1] for side in (0, 1)] == ["letter copy.txt", "letter.txt"]
    user.click("Move to trash")
    user.wait_to_see("No identical files")
    user.click("Undo")
    user.wait(lambda: view.groups)
    assert (folder / "letter copy.txt").exists() and not any((tmp_path / "data/Trash/files").iterdir())
    user.click("Tick")
    user.pick("The spare copies of all")
    user.click("Trash 1 file")
    user.click("Move to trash")
    user.wait_to_see("No identical files")
    assert [path.name for path in (tmp_path / "data/Trash/files").iterdir()] == ["letter copy.txt"]

    user.click("Look for versions")
    user.wait_to_see("Words that differ are marked")
    marked = [mark for card in (first, second) for mark in card.text.extraSelections()]
    assert {mark.cursor.selectedText() for mark in marked} == {"changed", "wordea"}
    user.click("Tick")
    user.pick("The spare copies of this group")
    user.click("Trash 1 file")
    (folder / "letter.md").unlink()
    user.click("Move to trash")
    user.wait_to_see("1 file stayed")
    assert (folder / "letter.txt").exists()


@pytest.mark.parametrize("other", ["Zq8!plumHat", "tr7#kettlefox"])
def test_versions_that_differ_in_a_masked_secret_say_so(own_files, start, other):
    own_files({"new.txt": f"{LETTER}\npassword: Tr7#kettleFox\n", "old.txt": f"{LETTER}\npassword: {other}\n"})
    user = start()
    open_reports(user, 2).tabs.choose("Duplicates")
    user.click("Look for versions")
    user.wait_to_see("Words that differ are marked")
    shown = "".join(card.text.toPlainText() for card in user.page.view.comparison.cards)
    assert other not in shown and "kettleFox" not in shown


def test_duplicates_do_not_show_a_sensitive_picture(own_files, library, start):
    folder = own_files({"passport.jpg": jpeg(scene(1)), "passport copy.jpg": jpeg(scene(1))})
    library.documents.sensitive.mark(folder / "passport.jpg")
    user = start()
    page = open_reports(user, 2)
    page.tabs.choose("Duplicates")
    user.wait_to_see("This picture is sensitive")
    assert all(card._picture.image.isNull() for card in page.view.comparison.cards)
