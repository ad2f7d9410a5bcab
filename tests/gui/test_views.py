"""The results as rows, as a table and as a grid."""

from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QSize, Qt
from PySide6.QtTest import QTest

from desktop_miner.gui.search.arrangement import Arrangement, Group
from tests.gui.documents import DIARY_DAYS
from tests.pictures import jpeg, scene


def selected(user):
    return sorted(index.row() for index in user.page.files.selectedIndexes())


def click(user, row, keys=Qt.KeyboardModifier.NoModifier):
    files = user.page.files
    QTest.mouseClick(
        files.viewport(), Qt.MouseButton.LeftButton, keys, files.visualRect(files.rows.index(row)).center()
    )


def test_a_heading_sorts_all_results_and_the_view_is_remembered(user, start):
    user.click("Show as table")
    assert len(user.search("drizzle")) < DIARY_DAYS
    user.click("Sort by Name")
    assert user.names()[0] == "day 00.txt"
    user.click("Sort by Name, now ascending")
    assert user.names()[0] == f"day {DIARY_DAYS - 1}.txt"
    assert start().page.files.view == "table"


def test_the_selection_outlasts_a_change_of_view(user):
    user.search("drizzle")
    click(user, 1)
    click(user, 3, Qt.KeyboardModifier.ShiftModifier)
    for view in ("table", "grid", "rows"):
        user.click(f"Show as {view}")
        assert (user.page.files.view, selected(user)) == (view, [1, 2, 3])
    click(user, 2, Qt.KeyboardModifier.ControlModifier)
    assert selected(user) == [1, 3]


def test_photos_start_in_the_grid_by_day(own_files, start):
    days = [1] * 7 + [2]
    own_files({f"{n}.jpg": jpeg(scene(n), taken=f"2024:05:0{day} 12:00:0{n}") for n, day in enumerate(days)})
    user = start()
    assert user.search("photos 2024") == [f"{n}.jpg" for n in reversed(range(8))]
    files, places = user.page.files, user.page.files._arranged()
    assert files.view == "grid"
    assert [text for text, _ in places.headings(range(8))] == ["2 May 2024", "1 May 2024"]
    files.setFocus()
    for keys, rows in (("Down", [1]), ("Right", [2]), ("Shift+Down", range(2, 3 + places.columns)), ("End", [7])):
        user.press(keys)
        assert selected(user) == list(rows)
    user.search("7")
    assert (files.view, user.page.sorting.value) == ("rows", "relevance")


def test_a_text_about_photos_stays_a_row(own_files, start):
    own_files({"note.txt": "The photos of the garden are attached."})
    user = start()
    assert (user.search("photos garden"), user.page.files.view) == (["note.txt"], "rows")


def test_a_thumbnail_goes_once_its_file_is_marked_sensitive(own_files, start):
    own_files({"passport.jpg": jpeg(scene(1))})
    user = start()
    user.select(user.search("kind:picture")[0])

    def picture():
        return user.context.thumbnails.picture(user.page.files.current, 140)

    user.wait(lambda: picture().image)
    user.click("Details")
    user.click("Mark as sensitive")
    user.wait(lambda: picture() == (None, True))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=8), st.integers(1, 5))
def test_no_tile_or_heading_covers_another(sizes, columns):
    groups = [Group(sum(sizes[:at]), str(at)) for at in range(len(sizes))]
    places = Arrangement(sum(sizes), QSize(100, 80), columns, groups, 20)
    items = places.between(0, places.height)
    tiles = [places.rect(item) for item in items]
    boxes = tiles + [box for _, box in places.headings(items)]
    assert len(boxes) == sum(sizes) + len(sizes)
    assert not any(one.intersects(other) for at, one in enumerate(boxes) for other in boxes[:at])
    assert all(box.right() < 100 * columns for box in boxes)
    assert [places.nearest(tile.center()) for tile in tiles] == list(items)
