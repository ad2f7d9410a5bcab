import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.filing import auto_filing
from desktop_miner.gui.filing.plan_dialog import review_plan
from desktop_miner.gui.filing.suggestions import SuggestedFolder
from desktop_miner.gui.filing.tree import MOST_OPEN
from desktop_miner.model import Place
from tests.features.filing.household import STRANGER, household, paper, statement, statements, tree
from tests.shelf import allowed

RENT = allowed("<b>rent&.txt")


@pytest.fixture
def root(tmp_path, library):
    root = tmp_path / "Papers"
    inbox = {"cake.txt": paper("Recipes", 1), RENT: paper("Bank", 2), "ferry.txt": STRANGER}
    for name, text in (household() | {f"Inbox/{name}": text for name, text in inbox.items()}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    library.index(root)
    return root


def organizing(start):
    user = start()
    user.window.go_to("Organize")
    return user


def finish_picking(user, text):
    QTest.keyClicks(user.app.activePopupWidget().focusWidget(), text)
    user.press("Return")


def finish_typing(user, text):
    user.wait(lambda: isinstance(user.app.focusWidget(), QLineEdit))
    user.type(text)
    user.press("Return")


def headings(view):
    return [view.topLevelItem(number).text(0) for number in range(view.topLevelItemCount())]


def test_a_closed_group_without_sure_files_opens_before_it_is_accepted(root, start):
    user = organizing(start)
    user.drop(root / "Inbox")
    tab = user.page.inbox
    user.wait(tab.files.hasFocus)
    tab.files.collapseAll()
    user.press("End")
    group = tab.files.currentItem()
    user.press("Return")
    assert group.isExpanded() and not tab.review.accepted
    user.press("Return")
    assert tab.review.accepted == {one.path for one in group.value}


def test_the_undo_key_works_while_the_result_is_shown(root, start):
    before, user = tree(root), organizing(start)
    user.drop(root / "Inbox")
    user.wait(user.page.inbox.files.hasFocus)
    user.press("Return")
    user.click("Review plan (1)")
    user.wait_to_see("Nothing has moved yet")
    user.click("Move 1 file")
    user.wait_to_see("Moved 1 file")
    user.press("Ctrl+Z")
    user.wait_to_see("Put back 1 file")
    assert tree(root) == before


def test_an_inbox_is_cleared_by_keys_and_undone_from_the_history(root, start, library):
    before, user = tree(root), organizing(start)
    user.wait_to_see("Which folder needs organizing?")
    user.drop(root / "Inbox")
    files = user.page.inbox.files
    user.wait(files.hasFocus)
    *known, proposed = headings(files)
    assert sorted(known) == ["Papers › Bank", "Papers › Recipes"] and proposed.endswith("(new folder)")
    assert user.sees("Like")
    user.press("Return")
    user.click("Accept all sure (1)")
    user.press("End")
    user.type("B")
    finish_picking(user, "oats")
    user.wait(lambda: "Papers › Boats" in headings(files))
    user.click("Review plan (3)")
    user.wait_to_see("Nothing has moved yet")
    plan = user.app.activeModalWidget().tree
    plan.topLevelItem(headings(plan).index("Bank")).tick(False)
    assert tree(root) == before
    user.click("Move 2 files")
    user.wait_to_see("Moved 2 files")
    assert (root / "Boats/ferry.txt").exists() and (root / "Recipes/cake.txt").exists()
    assert [path.name for path in (root / "Inbox").iterdir()] == [RENT]
    user.click("Close")
    user.click("History")
    user.click("Undo")
    user.wait_to_see("Put back 2 files")
    assert tree(root) == before


def test_new_names_are_shown_and_edited_and_a_renamed_file_keeps_its_row(root, start, library):
    arriving = {f"Inbox/scan{month}.txt": statement(month) for month in (10, 11, 12)}
    for name, text in (statements() | arriving).items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    library.index(root)
    library.filing.set_inbox(root / "Inbox")
    user = organizing(start)
    tab = user.page.inbox
    user.wait(tab.files.hasFocus)
    group = tab.files.topLevelItem(headings(tab.files).index("Papers › Statements"))
    rows = [group.child(number).text(0) for number in range(3)]
    assert "scan10.txt  →  Statement_2024-10.txt" in rows
    order = list(tab.review.steps)
    tab.files.setCurrentItem(group.child(1))
    old = tab.files.current_file().path
    user.press("F2")
    finish_typing(user, "Mine")
    new = str(root / "Inbox/Mine.txt")
    user.wait(lambda: list(tab.review.steps) == [new if path == old else path for path in order])
    assert tab.files.current_file().path == new
    user.window.activateWindow()
    user.wait(tab.files.hasFocus)
    user.press("Return")
    user.press("Alt+N")
    finish_typing(user, "Typed")
    user.press("Return")
    user.click("Review plan (2)")
    user.wait_to_see("Nothing has moved yet")
    plan = user.app.activeModalWidget().tree
    plan.setCurrentItem(plan.topLevelItem(0).child(0))
    user.click("Rename file…")
    finish_typing(user, "Ours")
    user.wait(lambda: "Becomes Ours.txt" in plan.topLevelItem(0).child(0).text(1))
    user.click("Move 2 files")
    user.wait_to_see("Moved 2 files")
    assert (root / "Statements/Typed.txt").exists() and (root / "Statements/Ours.txt").exists()


def test_rules_auto_filing_and_its_notice(root, start, library, monkeypatch):
    library.filing.set_inbox(root / "Inbox")
    before, user = tree(root), organizing(start)
    user.click("Auto-filing and rules")
    user.page.tab.new_rule.query.setFocus()
    user.type("ferry")
    user.wait_to_see("It matches 1 file in the inboxes")
    user.press("Return")
    finish_picking(user, "gard")
    assert not library.filing.choices().rules
    user.click("Add rule")
    user.wait_to_see("1.  ferry")
    user.click("Auto-filing for")
    assert not library.filing.choices().inboxes[0].auto
    user.click("Turn on")
    user.wait(lambda: library.filing.choices().inboxes[0].auto)
    monkeypatch.setattr(auto_filing, "AT_REST", 0)
    auto_filing.run(space := Workspace(library.home), lambda progress: None)
    space.close()
    assert (root / "Garden/ferry.txt").exists()
    user.wait_to_see("Auto-filed 3 files into 3 folders")
    user.click("Undo auto-filing")
    user.wait_to_see("Put back 3 files")
    assert tree(root) == before


def test_accuracy_is_measured_on_request(root, start):
    user = organizing(start)
    user.click("Accuracy")
    user.click("Measure")
    user.wait_to_see("right for 100.0% of 32 files")
    assert len(headings(user.page.tab.folders)) == 3


def test_the_preview_suggests_a_folder(root, start):
    user = start()
    user.search("name:cake")
    user.select("cake.txt")
    user.click("Details")
    section = user.preview.findChild(SuggestedFolder)
    user.wait(lambda: not section.reasons.verdict.text())
    user.click("Move here: Papers › Recipes")
    user.click("Move 1 file")
    user.wait_to_see("Moved 1 file")
    assert (root / "Recipes/cake.txt").exists()


def test_a_closed_group_of_a_large_plan_is_unticked_whole_or_in_part(root, start):
    pairs = []
    for number in range(MOST_OPEN + 2):
        (path := root / f"Inbox/note {number}.txt").write_text(f"Note {number}")
        pairs.append((str(path), str(root / ("Bank", "Garden")[number % 2])))
    user = start()
    plan = review_plan(user.window, user.context, pairs, "Plan").tree
    user.wait_to_see("Nothing has moved yet")
    bank, garden = map(plan.topLevelItem, (0, 1))
    bank.tick(False)
    for group in (bank, garden):
        group.setExpanded(True)
    assert not bank.child(0).ticked
    garden.child(0).tick(False)
    assert garden.checkState(0) == Qt.CheckState.PartiallyChecked
    user.click(f"Move {MOST_OPEN // 2} files")
    user.wait_to_see(f"Moved {MOST_OPEN // 2} files")
    assert not list((root / "Bank").glob("note*"))


def test_a_file_that_was_taken_out_of_the_selection_stays_out_when_the_inbox_is_renewed(root, start):
    user = organizing(start)
    user.drop(root / "Inbox")
    files = user.page.inbox.files
    user.wait(files.hasFocus)
    first, second = (files.topLevelItem(number).child(0) for number in range(2))
    wanted = (Place(first.value[0].path),)
    for line, keys in ((first, Qt.KeyboardModifier.NoModifier), *[(second, Qt.KeyboardModifier.ControlModifier)] * 2):
        QTest.mouseClick(files.viewport(), Qt.MouseButton.LeftButton, keys, files.visualItemRect(line).center())
    assert files.selection.files().places == wanted
    files.refill()
    assert files.selection.files().places == wanted


def test_undo_takes_the_selected_batch_though_a_newer_one_has_come(root, start, library):
    library.actions.rename(root / "Inbox/cake.txt", "tart.txt")
    user = organizing(start)
    user.click("History")
    user.wait(lambda: user.page.tab.batches)
    library.actions.rename(root / "Inbox/ferry.txt", "boat.txt")
    user.wait(lambda: len(user.page.tab.batches) == 2)
    user.click("Undo")
    user.wait(lambda: any(batch.undone for batch in user.page.tab.batches))
    assert (root / "Inbox/cake.txt").exists() and (root / "Inbox/boat.txt").exists()


def test_the_rule_that_is_shown_is_removed_though_its_number_has_changed(root, start, library):
    for word in ("ferry", "cake", "rent"):
        library.filing.add_rule(word, root / "Garden")
    user = organizing(start)
    user.click("Auto-filing and rules")
    user.wait_to_see("2.  cake")
    (remove,) = (one for one in user.page.findChildren(QAbstractButton) if "2.  cake" in one.accessibleName())
    library.filing.remove_rule(1)
    remove.click()
    user.wait(lambda: len(library.filing.choices().rules) == 1)
    assert library.filing.choices().rules[0].query == "rent"


def test_a_plan_cannot_be_started_while_it_is_remade_nor_edited_while_it_runs(root, start):
    user = organizing(start)
    dialog = review_plan(user.window, user.context, [(str(root / "Inbox/cake.txt"), str(root / "Garden"))], "Move")
    user.wait(dialog.move_button.isEnabled)
    dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0))
    user.click("Rename folder")
    finish_typing(user, "Kitchen")
    for _ in range(2):
        QTest.keyClick(dialog.tree, Qt.Key.Key_Space)
    assert not dialog.move_button.isEnabled()
    user.wait(dialog.move_button.isEnabled)
    dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0))
    user.press("Ctrl+Return")
    user.press("F2")
    assert user.app.activeModalWidget() is dialog
    user.wait_to_see("Moved 1 file")


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse these names")
def test_a_folder_whose_name_is_not_text_keeps_it_if_nothing_is_typed(root, start):
    user, folder = organizing(start), root / "caf\udce9"
    dialog = review_plan(user.window, user.context, [(str(root / "Inbox/cake.txt"), str(folder))], "Move")
    user.wait(dialog.move_button.isEnabled)
    dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0))
    user.click("Rename folder")
    finish_typing(user, "")
    user.click("Move 1 file")
    user.wait_to_see("Moved 1 file")
    assert (folder / "cake.txt").exists()


def test_a_plan_offers_a_refused_name_again(root, start):
    user = organizing(start)
    dialog = review_plan(user.window, user.context, [(str(root / "Inbox/cake.txt"), str(root / "Garden"))], "Move")
    user.wait(dialog.move_button.isEnabled)
    dialog.tree.setCurrentItem(dialog.tree.topLevelItem(0).child(0))
    user.press("F2")
    user.type("plum/pear")
    user.press("Return")
    user.wait_to_see("holds no slash")
    assert user.app.activeModalWidget().focusWidget().text() == "plum/pear.txt"
