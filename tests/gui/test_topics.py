import random
import shutil
import threading
from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from desktop_miner.gui.topics.interests import keep_as_profile
from desktop_miner.model import Place
from tests import planted, subjects


@pytest.fixture(scope="module")
def club(shared_shelf):
    for year, subject in enumerate(subjects.SUBJECTS):
        for number in range(12):
            when = planted.noon(date(2010 + 3 * year + number % 2, 5, 9))
            shared_shelf.write(f"Club/{subject} {number}.txt", subjects.text(subject, number), when)
    points, starts = planted.series()
    planted.write_notes(shared_shelf, "Notes", starts, True)
    (shared_shelf.base / "sales.csv").write_text(planted.as_csv(points))
    shared_shelf.index()
    shared_shelf.library.close()
    return shared_shelf


@pytest.fixture
def user(club, home, start):
    shutil.copytree(club.home, home)
    return start()


def open_tab(user, name):
    user.context.preferences.set("topics_tab", name)
    user.context.go_to("Topics")
    user.click(name)
    return user.page.tab


def names(user, tab):
    user.wait(lambda: tab.files.rows.hits)
    return [hit.name for hit in tab.files.rows.hits]


def click_mark(user, chart, key):
    chart.grab()
    shape = next(mark.shape for mark in chart.marks if mark.key == key)
    QTest.mouseClick(chart, Qt.MouseButton.LeftButton, pos=shape.boundingRect().center().toPoint())


def test_a_topic_and_then_a_period_lead_to_their_files(club, user):
    tab = open_tab(user, "Over time")
    user.drop(club.root / "Club")
    user.wait(lambda: len(tab.model.topics) == 3 and tab.model.folders)
    number = next(at for at, topic in enumerate(tab.model.topics) if "spinnaker" in topic.label)
    tab.table.setFocus()
    tab.table.selectRow(number)
    assert sorted(names(user, tab)) == sorted(f"sailing {at}.txt" for at in range(12))
    assert user.sees("rudder")
    click_mark(user, tab.chart, (number, "2014"))
    assert sorted(names(user, tab)) == sorted(f"sailing {at}.txt" for at in range(1, 12, 2))


def test_a_series_shows_its_segments_words_and_files(club, user, tmp_path):
    tab = open_tab(user, "Trends")
    (tmp_path / "odd.csv").write_text("01/02/2021,1\n01/03/2021,2\n01/04/2021,3\n")
    user.drop(tmp_path / "odd.csv")
    user.wait_to_see("Choose the order of dates under Advanced.")
    user.click("Advanced")
    user.pick("Dates")
    user.pick("Day first")
    user.wait(lambda: tab.found)
    assert tab.found.series.dates[0] == date(2021, 2, 1) and user.sees("Nothing shows")

    user.drop(club.base / "sales.csv")
    user.wait_to_see("The words do better than the baseline")
    click_mark(user, tab.chart, 3)
    assert names(user, tab) == ["3-2.txt", "3-3.txt", "3-4.txt"] and user.sees("lawsuit")

    (tmp_path / "memo.txt").write_text(planted.note(random.Random(5), -1))
    user.drop(tmp_path / "memo.txt")
    user.wait_to_see("New, pointing to a fall")


def test_feedback_from_a_search_is_kept_and_new_matches_are_flagged(user, library, own_files):
    user.select(user.search("spinnaker")[0])
    user.press("Ctrl+M")
    user.click("Feedback: Keep as a profile")
    user.type("Boats")
    user.press("Return")
    user.wait_to_see("Kept as “Boats”")
    tab = open_tab(user, "Interests")
    assert names(user, tab)[0].startswith("sailing")
    user.click("More like this")
    user.wait(lambda: len(tab.overview.current.like) == 2)

    own_files({"regatta.txt": subjects.text("sailing", 50), "beds.txt": subjects.text("garden", 50)})
    user.click("New (1)")
    assert names(user, tab) == ["regatta.txt"]
    user.click("Mark as seen")
    user.wait_to_see("Nothing new")

    user.click("Delete…")
    user.click("Delete interest")
    user.wait_to_see("No interests yet")
    assert library.profiles.all() == []


def test_a_flagged_match_is_announced_on_another_page(club, user, library, own_files):
    library.profiles.learn("Boats", [club.root / f"Club/sailing {number}.txt" for number in range(4)])
    own_files({"regatta.txt": subjects.text("sailing", 50)})
    assert library.profiles.all()[0].new == 1
    user.wait_to_see("1 new match for “Boats”")
    user.click("Topics (1 new)")


def test_an_empty_library_says_what_to_do(start):
    user = start()
    open_tab(user, "Over time")
    user.wait_to_see("Topics are found in the folders of your library.")


def test_the_buttons_act_on_the_interest_that_is_shown_while_another_loads(club, user, library):
    for name, subject in (("Boats", "sailing"), ("Plants", "garden")):
        library.profiles.learn(name, [club.root / f"Club/{subject} 0.txt"])
    tab = open_tab(user, "Interests")
    assert names(user, tab)[0].startswith("sailing")
    user.wait(lambda: tab.preview.position and not tab.work.busy)
    (like,) = (one for one in tab.findChildren(QAbstractButton) if one.accessibleName().startswith("More like this"))
    tab.table.selectRow(1)
    like.click()
    user.wait(lambda: not tab.work.busy)
    assert {one.name: len(one.like) for one in library.profiles.all()} == {"Boats": 2, "Plants": 1}
    assert tab.heading.text() == "Plants"


def test_keeping_profiles_leaves_no_thread_for_each(club, user):
    threads = []
    for name in ("Boats", "Ships", "Yachts"):
        keep_as_profile(user.page, user.context, name, [Place(str(club.root / "Club/sailing 0.txt"))], [])
        before = set(threading.enumerate())
        user.click("Keep")
        threads.append(set(threading.enumerate()) - before)
        user.wait_to_see(f"Kept as “{name}”")
    assert not any(thread.is_alive() for thread in threads[-1])
