"""Selecting files and acting on them, as a person does."""

import csv
import sys
import zipfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from desktop_miner.gui.files.list import FileList
from desktop_miner.gui.plain import dropped_paths, file_data

needs_trash = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash cannot be put in a test's folder")


@pytest.fixture(autouse=True)
def own_trash(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def receipt(day, total):
    return f"Harbour Hardware Ltd\n\nReceipt\nDate: {day}\n\nPaint and brushes\nTotal paid £{total}\n"


def find(user, text):
    names = user.search(text)
    user.page.files.setFocus()
    return names


def act(user, entry):
    user.click("Actions")
    user.pick(entry)


def save_as(user, path):
    user.wait(lambda: isinstance(user.app.activeModalWidget(), QFileDialog))
    user.pick_path(path)


def test_a_years_receipts_are_tagged_summed_zipped_and_one_is_renamed(own_files, start, tmp_path):
    days = {"a.txt": ("5 March 2024", "12.50"), "b.txt": ("9 June 2024", "30.25"), "c.txt": ("2 May 2023", "99.00")}
    folder = own_files({name: receipt(*facts) for name, facts in days.items()})
    user = start()
    assert sorted(find(user, "type:receipt date:2024")) == ["a.txt", "b.txt"]
    user.press("Ctrl+A")
    act(user, "Tags and note")
    user.wait(user.app.activeModalWidget)
    user.type("tax 2024")
    user.press("Return")
    user.wait_to_see("Changed the tags of 2 files")
    assert sorted(find(user, 'tag:"tax 2024"')) == ["a.txt", "b.txt"]
    user.press("Ctrl+A")
    user.wait_to_see("Total £42.75")
    act(user, "Zip")
    save_as(user, tmp_path / "tax.zip")
    user.wait_to_see("Exported 2 files")
    with zipfile.ZipFile(tmp_path / "tax.zip") as archive:
        assert sorted(archive.namelist()) == ["a.txt", "b.txt"]

    user.select("a.txt")
    user.press("F2")
    user.type("paint")
    user.press("Return")
    user.wait(lambda: sorted(user.names()) == ["b.txt", "paint.txt"])
    assert user.page.files.current.name == "paint.txt" and (folder / "paint.txt").exists()
    user.press("Ctrl+Z")
    user.wait(lambda: sorted(user.names()) == ["a.txt", "b.txt"])
    assert (folder / "a.txt").exists() and (tmp_path / "tax.zip").exists()


def test_a_report_asks_before_it_replaces_a_file_named_without_its_ending(own_files, start, tmp_path):
    own_files({"a.txt": "walrus"})
    (mine := tmp_path / "taxes.csv").write_text("my own figures")
    user = start()
    user.press("Ctrl+4")
    user.wait(lambda: user.page.stats)
    user.click("Export")
    user.pick("Spreadsheet")
    save_as(user, tmp_path / "taxes")
    user.wait_to_see("Replace taxes.csv?")
    assert mine.read_text() == "my own figures"
    user.click("Replace")
    user.wait(lambda: b"breakdown" in mine.read_bytes())


def test_select_all_takes_the_rows_that_are_not_loaded(own_files, start, tmp_path):
    folder = own_files({f"{number}.txt": f"walrus {number}" for number in range(150)} | {"other.txt": "narwhal"})
    user = start()
    find(user, "walrus")
    files = user.page.files
    user.press("Ctrl+A")
    user.wait_to_see("150 selected")
    assert len(files.rows.hits) < 150
    spared, at = files.rows.hits[1].name, files.visualRect(files.rows.index(1)).center()
    QTest.mouseClick(files.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, at)
    user.wait_to_see("149 selected")
    act(user, "Export the list")
    save_as(user, tmp_path / "list.csv")
    user.wait_to_see("Exported 149 files")
    with (tmp_path / "list.csv").open(encoding="utf-8-sig", newline="") as listing:
        assert spared not in [row["name"] for row in csv.DictReader(listing)]

    act(user, "Move to…")
    user.wait_to_see("Move 149 files to which folder?")
    QTest.keyClicks(user.app.activePopupWidget().field, "Arctic")
    user.press("Return")
    user.wait_to_see("Moved 149 files to Arctic")
    assert sorted(path.name for path in folder.iterdir()) == sorted([spared, "Arctic", "other.txt"])


@pytest.mark.parametrize(("query", "full"), [("walrus tusks ", 3), ("walrus tusks ", 90), ("walrus tusls ", 90)])
def test_select_all_takes_results_that_lack_a_word_only_the_second_time(own_files, start, query, full):
    own_files({f"{number}.txt": f"walrus {'tusks' * (number < full)} {number}" for number in range(150)})
    user = start()
    find(user, query)
    user.press("Ctrl+A")
    user.wait_to_see(f"{full} selected")
    files = user.page.files
    user.wait(lambda: files.more_wanted.emit() and len(files.rows.hits) > full)
    assert len(files.selectedIndexes()) == full
    user.press("Ctrl+A")
    user.wait_to_see("150 selected")


@needs_trash
def test_delete_trashes_the_row_but_not_its_identical_copy(own_files, start):
    folder = own_files({"one.txt": "walrus", "two.txt": "walrus"})
    user = start()
    (shown,) = find(user, "walrus")
    user.press("Del")
    user.wait_to_see("Identical copies stayed")
    assert {path.name for path in folder.iterdir()} == {"one.txt", "two.txt"} - {shown}
    user.click("Take the last action back")
    user.wait_to_see("Put back 1 file")
    assert (folder / shown).exists()


def test_trashing_many_asks_and_ctrl_z_leaves_earlier_days_alone(own_files, library, start):
    folder = own_files({f"{number}.txt": f"walrus {number}" for number in range(12)})
    library.actions.rename(folder / "0.txt", "zero.txt")
    user = start()
    find(user, "walrus")
    user.press("Ctrl+A")
    user.press("Del")
    user.wait_to_see("Move 12 files to the trash?")
    user.press("Return")
    user.press("Ctrl+Z")
    user.wait_to_see("Nothing to undo")
    assert len(list(folder.iterdir())) == 12 and (folder / "zero.txt").exists()


@needs_trash
def test_the_largest_file_is_trashed_from_reports_and_comes_back_from_history(own_files, start):
    folder = own_files({"big.txt": "walrus " * 999, "small.txt": "narwhal"})
    user = start()
    user.window.go_to("Reports")
    user.click("Largest")
    table = user.page.view.largest
    user.wait(lambda: table.rows.items and table.isVisible())
    at = table.visualRect(table.rows.index(0, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)
    table.setFocus()
    user.press("Del")
    user.wait(lambda: len(table.rows.items) == 1)
    assert not (folder / "big.txt").exists()
    user.window.go_to("Organize")
    user.click("History")
    user.click("Undo")
    user.wait((folder / "big.txt").exists)


@needs_trash
def test_a_file_is_trashed_from_an_inbox_but_a_group_asks_first(own_files, library, start):
    folder = own_files({"a.txt": "walrus", "b.txt": "narwhal"})
    (folder / "Inbox").mkdir()
    for name in ("one.txt", "two.txt"):
        (folder / "Inbox" / name).write_text(f"unheard of {name}")
    library.filing.adopt_inbox(folder / "Inbox")
    user = start()
    user.window.go_to("Organize")
    files = user.page.inbox.files
    user.wait(lambda: files.isVisible() and files.current_file())
    user.press("Del")
    user.wait_to_see("Move 2 files to the trash?")
    user.press("Esc")
    user.press("Down")
    doomed = files.current_file().path
    user.press("Del")
    user.wait(lambda: files.current_file() and files.current_file().path != doomed)
    assert len(list((folder / "Inbox").iterdir())) == 1


@needs_trash
def test_a_cluster_shows_an_action_and_its_undo_at_once(own_files, start):
    subjects = ("walrus tusk ice floe", "engine piston valve gasket")
    own_files({f"{number}.txt": f"{subjects[number % 2]} {number}" for number in range(12)})
    user = start()
    user.window.go_to("Clusters")
    user.wait(lambda: any(one.rows.hits for one in user.page.findChildren(FileList)))
    files = next(one for one in user.page.findChildren(FileList) if one.rows.hits)
    files.setFocus()
    before = list(files.rows.hits)
    user.press("Del")
    user.wait(lambda: before[0].place not in [hit.place for hit in files.rows.hits])
    user.press("Ctrl+Z")
    user.wait(lambda: before[0].place in [hit.place for hit in files.rows.hits])


def test_a_changed_file_is_left_with_the_reason(own_files, start):
    folder = own_files({"note.txt": "walrus"})
    user = start()
    find(user, "walrus")
    (folder / "note.txt").write_text("walrus, and a day's new work")
    user.press("Del")
    user.wait_to_see("note.txt: It has changed")
    assert (folder / "note.txt").exists()


def test_a_drag_holds_every_selected_file(own_files, start, monkeypatch):
    folder, dragged = own_files({"a.txt": "walrus one", "b.txt": "walrus two"}), []
    user = start()
    find(user, "walrus")
    user.press("Ctrl+A")
    monkeypatch.setattr(user.page.files.selection, "_drag", dragged.extend)
    user.page.files.startDrag(Qt.DropAction.CopyAction)
    user.wait(lambda: dragged)
    assert sorted(dropped_paths(file_data(*dragged))) == [str(folder / "a.txt"), str(folder / "b.txt")]


def test_a_file_that_was_taken_out_of_the_selection_stays_out_when_the_list_changes(own_files, start):
    own_files({"a.txt": "walrus one", "b.txt": "walrus two"})
    user = start()
    find(user, "walrus")
    files = user.page.files
    wanted, at = files.rows.hits[0].place, files.visualRect(files.rows.index(1)).center()
    for _ in range(2):
        QTest.mouseClick(files.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, at)
    assert files.selection.files().places == (wanted,)
    own_files({"c.txt": "walrus three"})
    user.wait(lambda: len(user.names()) == 3)
    assert files.selection.files().places == (wanted,)


@pytest.mark.parametrize("key", ["Down", "Space"])
def test_keys_in_the_search_box_act_on_the_results_again_after_a_visit_to_similar_files(user, key):
    user.search("plum")
    user.select("plum cake.txt")
    user.preview.open_tab("Similar")
    similar = user.preview.sections[0].files
    user.wait(similar.isVisible)
    similar.setFocus()
    user.box.setFocus()
    user.press(key)
    user.names()
    user.wait(lambda: user.preview.position and similar.isVisible())
    user.press("Ctrl+T")
    user.wait(user.app.activeModalWidget)
    assert user.sees("Tags and note of “plum cake.txt”")


def test_a_refused_name_is_offered_again(own_files, start):
    folder = own_files({"note.txt": "walrus"})
    user = start()
    find(user, "walrus")
    user.press("F2")
    user.type("/tusks")
    user.press("Return")
    user.wait(user.app.activeModalWidget)
    assert [field.text() for field in user.app.activeModalWidget().findChildren(QLineEdit)] == ["/tusks.txt"]
    for key in ("Home", "Del", "Return"):
        user.press(key)
    user.wait((folder / "tusks.txt").exists)
