"""The quick search box, and what a second start asks of the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop_miner.gui.instance import StartRequest


def pop_up(user):
    user.window.hide()
    user.session.answer(StartRequest("quick"))
    quick = user.session.quick_search
    user.wait(quick.isActiveWindow)
    return quick


def test_enter_opens_the_best_hit_even_before_it_has_come(user):
    quick = pop_up(user)
    QTest.keyClicks(quick.box, "thermostat")
    QTest.keyClick(quick.box, Qt.Key.Key_Return)
    user.wait(lambda: user.opened)
    assert user.opened[0].name == quick.rows.hits[0].name == "manual.pdf"
    assert not quick.isVisible() and not user.window.isVisible()


def test_arrows_choose_and_control_shows_the_folder(user):
    quick = pop_up(user)
    QTest.keyClicks(quick.box, "day")
    user.wait(lambda: quick.settled)
    assert len(quick.rows.hits) == 5
    QTest.keyClick(quick.box, Qt.Key.Key_Down)
    QTest.keyClick(quick.box, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    user.wait(lambda: list(map(str, user.shown)) == [quick.rows.hits[1].path])


@pytest.mark.parametrize("by_escape", [True, False])
def test_it_closes_without_opening_anything(user, by_escape):
    quick = pop_up(user)
    QTest.keyClicks(quick.box, "zeppelin")
    user.wait(lambda: quick.note.text() == "Nothing found.")
    QTest.keyClick(quick.box, Qt.Key.Key_Escape) if by_escape else user.session.answer(StartRequest("quick"))
    assert not quick.isVisible() and not user.opened


def test_shift_and_enter_take_the_query_to_the_window(user):
    quick = pop_up(user)
    QTest.keyClicks(quick.box, "thermostat")
    QTest.keyClick(quick.box, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert user.window.isVisible() and not quick.isVisible()
    assert user.names() == ["manual.pdf"] and not user.opened


def test_a_file_that_is_gone_brings_the_box_back(own_files, start):
    folder = own_files({"ferry.txt": "The ferry takes bicycles."})
    quick = pop_up(user := start())
    (folder / "ferry.txt").unlink()
    QTest.keyClicks(quick.box, "ferry")
    QTest.keyClick(quick.box, Qt.Key.Key_Return)
    user.wait(lambda: quick.isVisible() and "may have moved" in quick.note.text())


def test_a_second_start_searches_in_a_folder_or_offers_to_add_it(own_files, start, tmp_path, library):
    notes = own_files({"ferry.txt": "The ferry takes bicycles."})
    (other := tmp_path / "Other").mkdir()
    (other / "bus.txt").write_text("The bus takes bicycles.")
    library.index(other)
    user = start()
    user.session.answer(StartRequest("show", "bicycles"))
    assert sorted(user.names()) == ["bus.txt", "ferry.txt"]
    user.session.answer(StartRequest("show", "bicycles", str(notes)))
    user.wait(lambda: user.names() == ["ferry.txt"])

    (new := tmp_path / "New").mkdir()
    user.session.answer(StartRequest("show", folder=str(new)))
    user.wait(user.app.activeModalWidget)
    assert str(new) not in library.folders.paths()
    user.click("Add the folder")
    user.wait(lambda: str(new) in library.folders.paths())
