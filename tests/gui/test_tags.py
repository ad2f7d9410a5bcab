"""Tagging files in the window, as a person does."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton

from desktop_miner.gui.tags.editor import TagEditor
from tests.gui.test_long_work import endless

FILES = {
    "paint.txt": "Hardware shop: paint, brushes, masking tape and a ladder",
    "varnish.txt": "Hardware shop: varnish, brushes, masking tape and nails",
}


def tags_in_rows(user):
    user.names()
    return {hit.name: hit.tags for hit in user.page.files.rows.hits}


def editor_for(user, name):
    user.select(name)
    user.preview.open_tab("Details")
    user.wait(lambda: user.preview.findChild(TagEditor))
    return user.preview.findChild(TagEditor)


def rename_tag(user, entry, name):
    (button,) = (one for one in user.window.findChildren(QAbstractButton) if one.accessibleName() == entry)
    button.customContextMenuRequested.emit(QPoint())
    user.pick("Rename")
    user.wait(user.app.activeModalWidget)
    user.type(name)
    user.press("Return")


def test_the_preview_suggests_completes_and_saves(own_files, library, start):
    folder = own_files(FILES)
    library.tags.change([folder / "paint.txt"], add=["house", "tax 2024"])
    user = start()
    user.search("brushes")
    editor = editor_for(user, "varnish.txt")
    user.click("Add the tag house")
    user.wait(lambda: tags_in_rows(user)["varnish.txt"] == ["house"])
    editor.field.setFocus()
    user.press("End")
    user.type(", ta")
    user.wait(user.app.activePopupWidget)
    user.press("Down")
    user.press("Return")
    user.wait(lambda: tags_in_rows(user)["varnish.txt"] == ["house", "tax 2024"])

    editor.note.setFocus()
    user.type("for the studio")
    user.select("paint.txt")
    user.wait(lambda: [one.note for one in library.tags.all()] == [None, "for the studio"])
    assert editor.note.toPlainText() == ""


def test_a_refused_tag_stays_in_the_field(own_files, library, start):
    own_files(FILES)
    user = start()
    user.search("brushes")
    editor = editor_for(user, "paint.txt")
    editor.field.setFocus()
    user.type("house, " + "x" * 101)
    user.press("Return")
    user.wait_to_see("up to 100 characters")
    user.press("Backspace")
    user.press("Return")
    user.wait(lambda: [one.tag for one in library.tags.counts()] == ["house", "x" * 100])


def test_a_tag_of_some_is_taken_off_a_selection_and_undone(own_files, library, start):
    folder = own_files(FILES)
    library.tags.change([folder / "paint.txt"], add=["old"], note="mine")
    user = start()
    user.search("brushes")
    user.page.files.setFocus()
    user.press("Ctrl+A")
    user.press("Ctrl+T")
    user.wait(user.app.activeModalWidget)
    user.click("Remove the tag old")
    user.type("new")
    user.press("Return")
    user.wait(lambda: tags_in_rows(user) == {"paint.txt": ["new"], "varnish.txt": ["new"]})
    assert library.tags.all()[0].note == "mine"
    user.press("Ctrl+Z")
    user.wait(lambda: tags_in_rows(user) == {"paint.txt": ["old"], "varnish.txt": []})


def test_the_sidebar_finds_and_renames_a_tag_and_history_takes_that_back(own_files, library, start):
    folder = own_files(FILES)
    library.tags.change([folder / "paint.txt"], add=["tax 2024"])
    user = start()
    user.click("Tag tax 2024 (1)")
    assert user.names() == ["paint.txt"]
    rename_tag(user, "Tag tax 2024 (1)", "VAT")
    user.wait(lambda: [one.tag for one in user.context.tags.counts] == ["VAT"])
    user.click("Organize")
    user.click("History")
    user.click("Undo")
    user.wait(lambda: [one.tag for one in user.context.tags.counts] == ["tax 2024"])


def test_the_dialog_comes_back_with_the_note_when_a_tag_is_refused(own_files, library, start):
    own_files(FILES)
    user = start()
    user.search("varnish")
    user.press("Ctrl+T")
    user.wait(user.app.activeModalWidget)
    user.type("x" * 101)
    user.app.activeModalWidget().findChild(TagEditor).note.setFocus()
    user.type("for the studio")
    user.click("Save")
    user.wait_to_see("up to 100 characters")
    assert user.app.activeModalWidget().findChild(TagEditor)
    user.press("Backspace")
    user.press("Return")
    user.wait(lambda: [(one.tags, one.note) for one in library.tags.all()] == [(["x" * 100], "for the studio")])


@pytest.mark.parametrize("in_dialog", [False, True])
def test_a_note_follows_a_file_that_is_moved_while_it_is_typed(own_files, library, start, in_dialog):
    folder = own_files(FILES)
    user = start()
    user.search("paint")
    editor = editor_for(user, "paint.txt")
    if in_dialog:
        user.press("Ctrl+T")
        user.wait(user.app.activeModalWidget)
        editor = user.app.activeModalWidget().findChild(TagEditor)
    editor.note.setFocus()
    user.type("for the studio")
    library.actions.move([folder / "paint.txt"], folder / "House")
    library.actions.rename(folder / "House" / "paint.txt", "shop.txt")
    own_files({"paint.txt": "Another receipt for paint"})
    user.wait(lambda: "shop.txt" in user.names())
    user.click("Save") if in_dialog else user.box.setFocus()
    user.wait(library.tags.all)
    assert [(one.path, one.note) for one in library.tags.all()] == [
        (str(folder / "House" / "shop.txt"), "for the studio")
    ]


def test_a_note_for_a_new_file_does_not_follow_the_one_that_had_its_name(own_files, library, start):
    folder = own_files(FILES)
    user = start()
    user.search("paint")
    editor = editor_for(user, "paint.txt")
    library.actions.rename(folder / "paint.txt", "shop.txt")
    own_files({"paint.txt": "Another receipt for paint"})
    library.tags.change([folder / "paint.txt"], add=["new"])
    user.wait(lambda: "shop.txt" in user.names())
    user.select("paint.txt")
    user.wait(lambda: editor.field.text() == "new")
    editor.note.setFocus()
    user.type("mine")
    user.box.setFocus()
    user.wait(lambda: any(one.note for one in library.tags.all()))
    assert [one.path for one in library.tags.all()] == [str(folder / "paint.txt")]


def test_typing_does_not_run_on_into_the_note_of_the_next_file(own_files, library, start):
    folder = own_files(FILES)
    user = start()
    user.search("brushes")
    editor = editor_for(user, "paint.txt")
    editor.note.setFocus()
    user.type("for the")
    library.actions.rename(folder / "paint.txt", "shop.txt")
    user.wait(lambda: "shop.txt" in user.names() and not editor.note.document().isModified())
    assert not editor.note.hasFocus()


def test_a_refused_name_of_a_tag_is_offered_again(own_files, library, start):
    library.tags.change([own_files(FILES) / "paint.txt"], add=["tax"])
    user = start()
    user.click("Tag tax (1)")
    rename_tag(user, "Tag tax (1)", "VAT, due")
    user.wait_to_see("cannot have a comma")
    assert user.box.text().strip() == "tag:tax"
    user.press("End")
    for _ in ", due":
        user.press("Backspace")
    user.press("Return")
    user.wait(lambda: user.box.text().strip() == "tag:VAT")
    assert user.names() == ["paint.txt"]


def test_cancelling_long_work_keeps_the_note_that_waits_behind_it(own_files, library, start):
    own_files(FILES)
    user = start()
    user.search("varnish")
    actions = user.context.actions
    actions.run("Waiting", endless, print)
    user.press("Ctrl+T")
    user.wait(user.app.activeModalWidget)
    user.type("house")
    user.press("Return")
    user.click("Cancel")
    user.wait(lambda: not actions.busy)
    assert [one.tags for one in library.tags.all()] == [["house"]]
