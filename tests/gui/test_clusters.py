import shutil

import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from desktop_miner.gui.charts.canvas import Canvas
from desktop_miner.gui.charts.ink import Ink
from desktop_miner.gui.clusters.level import ClusterRequest, Level
from desktop_miner.gui.clusters.tiles import ClusterTiles
from desktop_miner.library import Library
from desktop_miner.model import Place
from desktop_miner.values.clusters import Cluster, Clustering
from tests import subjects

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def pile(tmp_path_factory):
    base = tmp_path_factory.mktemp("clusters")
    (base / "Pile").mkdir()
    for name, text in (subjects.files() | {"empty.txt": ""}).items():
        (base / "Pile" / name).write_text(text)
    with Library(base / "home") as library:
        library.index(base / "Pile")
    return base


@pytest.fixture
def user(pile, home, start):
    shutil.copytree(pile / "home", home)
    return start()


def settled(user):
    user.wait(lambda: user.page.level.found and not user.page.work.busy)
    return sorted(cluster.label.split(",")[0] for cluster in user.page.level.clusters)


def listed(user):
    return {hit.name.split()[0] for hit in user.page.contents.files.rows.hits}


def click_tile(user, label, keys=Qt.KeyboardModifier.NoModifier):
    tiles = user.page.views.tiles
    tiles.repaint()
    mark = next(mark for mark in tiles.marks if mark.tip.startswith(label))
    QTest.mouseClick(tiles, LEFT, keys, mark.shape.boundingRect().center().toPoint())


def test_the_leftovers_are_not_the_first_group_shown():
    level = Level("All files", ClusterRequest())
    level.take(Clustering([Cluster("Other files", [], []), Cluster("Boats", ["boats"], [])], []))
    assert level.chosen == 1


def test_small_groups_have_room_for_their_labels(qapp):
    sizes = {"Bank": 300, "School": 40, "Insurance": 11, "Health": 10, "Phone and internet": 4, "Warranties": 2}
    clusters = [Cluster(label, [], [Place("/a.txt")] * size) for label, size in sizes.items()]
    image = QImage(520, 140, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        canvas = Canvas(painter, Ink.load("light", qapp.font()))
        ClusterTiles(clusters, frozenset()).draw(canvas, QRectF(image.rect()))
    assert {word for _, line in canvas.written for word in line.split()} >= set(" ".join(sizes).split())


def test_walking_through_the_groups(user, tmp_path):
    user.window.go_to("Clusters")
    user.click("Cancel")
    user.wait_to_see("cancelled")
    user.click("Try again")
    assert settled(user) == ["Garden", "Spinnaker pole", "String quartet"]
    click_tile(user, "String quartet")
    user.wait(lambda: listed(user) == {"music"} and user.preview.position)
    user.click("1 without text")
    user.wait(lambda: listed(user) == {"empty.txt"})

    for label in ("Garden", "Spinnaker pole"):
        click_tile(user, label, Qt.KeyboardModifier.ControlModifier)
    user.click("Gather 2 groups")
    assert settled(user) == ["Garden", "Spinnaker pole"]
    user.click("Split")
    assert len(settled(user)) > 1
    assert len(user.page.level.found.places) == 12
    user.click("Back")
    user.click("Back")
    assert len(settled(user)) == 3

    (tmp_path / "new.txt").write_text("The rudder broke before the regatta.")
    user.drop(tmp_path / "new.txt")
    user.wait_to_see("new.txt belongs with “Spinnaker pole")
    user.click("Groups: Auto")
    user.pick("2")
    assert len(settled(user)) == 2


def test_the_tree_the_map_and_the_dendrogram(user):
    user.window.go_to("Clusters")
    settled(user)
    views = user.page.views
    user.click("Tree")
    branch = views.tree.topLevelItem(0)
    branch.setExpanded(True)
    user.wait(branch.childCount)
    assert sum(len(branch.child(number).cluster.places) for number in range(branch.childCount())) == 12

    user.click("Map")
    views.map.repaint()
    width, height = views.map.width() // 2, views.map.height() - 1
    QTest.mousePress(views.map, LEFT, pos=QPoint(1, 1))
    for corner in ((width, 1), (width, height), (1, height)):
        QTest.mouseMove(views.map, QPoint(*corner))
    QTest.mouseRelease(views.map, LEFT, pos=QPoint(1, height))
    dots = views.map.dots
    left_half = [place for place, (across, _) in zip(dots.places, dots.drawn, strict=True) if across < width]
    assert user.page.contents.cluster.places == left_half

    before = user.page.level.clusters
    user.click("Dendrogram")
    assert len(settled(user)) == 3
    views.dendrogram.setFocus()
    user.type("++-")
    assert len(settled(user)) == 4
    views.dendrogram.repaint()
    QTest.mouseClick(views.dendrogram, LEFT, pos=QPoint(3, 60))
    assert len(settled(user)) == 1

    user.click("Tiles")
    assert (user.page.level.request.method, user.page.level.request.k) == ("kmeans", None)
    assert user.page.level.clusters is before
    views.tiles.repaint()


def test_a_folder_becomes_a_tree_through_a_plan(own_files, start):
    folder = own_files(subjects.files(6))
    user = start()
    user.window.go_to("Clusters")
    user.click("Turn into folders")
    user.pick_path(folder)
    user.click("Move 18 files")
    user.wait(lambda: len(list(folder.glob("*/*.txt"))) == 18)
    assert len(list(folder.glob("Garden*/garden *"))) == 6
    user.click("Undo")
    user.wait(lambda: len(list(folder.glob("*.txt"))) == 18)


def test_identical_files_get_a_plain_message(own_files, start):
    own_files({f"{number}.txt": "tulip bed" for number in range(5)})
    user = start()
    user.window.go_to("Clusters")
    assert settled(user) == []
    assert user.sees("all have the same text")


def test_a_topic_chip_narrows_the_results_until_the_search_changes(user):
    user.search("club ")
    user.click("Topic: String quartet")
    assert {name.split()[0] for name in user.names()} == {"music"}
    assert user.sees("12 results")
    user.context.search("club ")
    user.wait_to_see("36 results")
    assert user.page.topics.chosen is None


def test_the_smallest_window_shows_three_results_and_keeps_the_topics_in_their_menu(user):
    user.window.resize(640, 420)
    user.search("club ")
    user.wait(lambda: user.page.topics.topics)
    files = user.page.files
    assert files.viewport().rect().contains(files.visualRect(files.rows.index(2)).center())
    QTest.mouseClick(user.page.topics.findChildren(QAbstractButton)[-1], LEFT)
    user.pick("String quartet")
    assert {name.split()[0] for name in user.names()} == {"music"}
    user.window.resize(1280, 720)
    user.wait(user.page.topics.buttons[0].isVisible)


def test_tiles_that_would_be_too_small_for_their_labels_scroll(user):
    user.window.resize(640, 420)
    user.window.go_to("Clusters")
    user.page.bar.changed.emit({"k": 30})
    settled(user)
    tiles = user.page.views.tiles
    user.wait(lambda: len(tiles.marks) > 20 and tiles.height() > tiles.visibleRegion().boundingRect().height())
    tiles.setFocus()
    user.press("End")
    assert tiles.visibleRegion().contains(tiles.current.shape.boundingRect().center().toPoint())


def test_select_all_does_not_reach_into_the_next_group_while_its_files_load(user):
    user.window.go_to("Clusters")
    settled(user)
    files = user.page.contents.files
    user.wait(lambda: files.rows.hits)
    files.selection.select_all()
    user.page.views.tiles.activated.emit(1)
    assert files.selection.files().rest is None
