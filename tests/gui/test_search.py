import os
import sys
import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QLabel

from desktop_miner.errors import CancelledError
from desktop_miner.features.search.api import Search
from desktop_miner.gui.files.hit_model import badges
from desktop_miner.gui.shell.top_bar import EXAMPLES
from desktop_miner.model import SavedSearch, State
from tests.gui.documents import DIARY_DAYS


def test_a_word_is_found_before_it_is_finished(user, qtmodeltester):
    assert user.search("thermos") == ["manual.pdf"]
    assert user.sees("1 result")
    qtmodeltester.check(user.page.files.rows)


def test_arrows_and_enter_work_from_the_search_box(user):
    assert len(user.search("boiler")) == 3
    second = user.page.files.rows.hits[1].path
    user.press("Down")
    user.press("Ctrl+Return")
    user.press("Return")
    user.wait(lambda: user.opened)
    assert [str(path) for path in user.opened + user.shown] == [second, second]
    user.press("Ctrl+Shift+C")
    assert user.app.clipboard().text() == second
    assert user.box.hasFocus()


def test_enter_waits_for_the_results_of_what_was_typed(user, papers):
    user.search("boiler")
    user.box.selectAll()
    user.type("thermostat")
    user.press("Return")
    user.wait(lambda: user.opened)
    assert user.opened == [papers / "House" / "manual.pdf"]


def test_an_attachment_opens_as_a_copy(user):
    assert user.search("marzipan") == ["to bring.txt"]
    user.press("Return")
    user.wait(lambda: user.opened)
    assert "two lemons" in user.opened[0].read_text()


def test_a_script_is_never_run(user, papers):
    user.search("sweeping")
    user.press("Return")
    user.wait_to_see("could run it")
    assert (user.opened, user.shown) == ([], [papers / "tidy.sh"])


def test_copies_and_missing_words_are_marked(user):
    user.search("quince cinnamon ")
    marks = {hit.name: list(badges(hit)) for hit in user.page.files.rows.hits}
    assert marks["plum cake.txt"] == ["Missing: quince"]
    assert ["Missing: cinnamon", "+1 copy"] in marks.values()


def test_a_rows_menu_leads_to_its_copies(user):
    user.search("quince")
    files = user.page.files
    user.app.sendEvent(files, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))
    user.pick("Papers")
    user.wait(lambda: [str(path) for path in user.shown] == files.current.copies)


def test_a_chip_narrows_and_can_be_taken_off(user):
    user.search("boiler")
    user.click("Kind: Mail (1)")
    assert user.names() == ["saturday.eml"]
    assert user.box.text() == "boiler"
    user.click("Remove: Mail")
    assert len(user.names()) == 3


def test_a_misspelling_is_corrected_unless_the_user_insists(user):
    assert user.search("thermostta ") == ["manual.pdf"]
    assert user.sees("Showing results for “thermostat”")
    user.click("Search for “thermostta” instead")
    assert user.names() == []
    assert user.sees("Nothing found")


def test_what_was_understood_is_a_chip_that_can_be_taken_off(user):
    assert user.search("boiler courriel ")[0] == "saturday.eml"
    assert user.page.files.rows.hits[0].missing == []
    user.click("Remove: Courriel first")
    assert len(user.names()) == 3
    assert all(hit.missing == ["courriel"] for hit in user.page.files.rows.hits)
    assert not user.sees("Courriel first")


def test_tab_takes_the_completion(user):
    user.search("kingf")
    user.wait(user.box.suggestion)
    user.press("Tab")
    assert user.box.text() == "kingfisher"
    user.press("Tab")
    assert not user.box.hasFocus()


def test_a_bad_filter_is_explained_in_place_of_results(user):
    assert user.search("size:>plenty ") == []
    assert user.sees("could not be run")
    assert "plenty" in user.page.message.detail.text()
    assert user.search("thermostat") == ["manual.pdf"]
    assert not user.sees("could not be run")


def test_scrolling_reaches_every_hit_once_in_the_chosen_order(user):
    assert len(user.search("drizzle")) < DIARY_DAYS
    user.click("Sort")
    user.pick("Name")

    def at_the_end():
        user.page.files.scrollToBottom()
        return len(user.page.files.rows.hits) >= DIARY_DAYS

    user.names()
    user.wait(at_the_end)
    assert user.names() == [f"day {day:02}.txt" for day in range(DIARY_DAYS)]


def test_the_ranking_is_used_and_remembered(user, start, library):
    user.search("cake butter ")
    user.click("Do more")
    user.pick("Ranking: Best")
    user.pick("BM25")
    user = start()
    user.search("cake butter ")
    assert user.page.ranking.isVisible()
    expected = library.search.find("cake butter", ranker="bm25").hits
    assert [hit.score for hit in user.page.files.rows.hits] == [hit.score for hit in expected]


def test_feedback_reorders_and_can_be_taken_back(user):
    before = user.search("cake ")
    user.select(before[0])
    user.press("Ctrl+Shift+M")
    assert user.names()[0] != before[0]
    user.click(f"Remove: Not {before[0]}")
    assert user.names() == before

    user.select("plum cake.txt")
    user.click("More like this")
    assert user.names()[-1] == "cake tins.txt"


def test_a_saved_search_keeps_its_filters(user, library):
    user.search("boiler")
    user.click("Kind: Mail (1)")
    user.press("Ctrl+D")
    user.type("Heating post")
    user.press("Return")
    user.wait(lambda: library.history.saved() == [SavedSearch("Heating post", "kind:mail boiler")])
    user.search("quince")
    user.click("Heating post")
    assert len(user.names()) == 1
    user.click("Save this search")
    user.wait(lambda: not library.history.saved())


def test_only_searches_that_led_to_a_file_become_recent(user, library):
    user.search("quince")
    user.search("thermostat")
    user.press("Return")
    user.wait(lambda: library.history.recent() == ["thermostat"])
    user.press("Esc")
    user.press("Alt+Down")
    user.pick("thermostat")
    assert user.names() == ["manual.pdf"]


def test_every_example_in_the_help_is_a_valid_query(user, library):
    assert [library.search.find(query).query for query in EXAMPLES] == list(EXAMPLES)
    user.press("F1")
    user.click("kind:spreadsheet")
    assert user.names() == ["costs.csv"]


def test_the_selection_survives_a_refresh(own_files, start):
    own_files({"a.txt": "otter otter river", "b.txt": "an otter asleep on the muddy bank of the river"})
    user = start()
    user.search("otter")
    user.select("b.txt")
    own_files({"otter.txt": "otter otter otter"})
    user.wait(lambda: len(user.names()) == 3)
    assert user.page.files.current.name == "b.txt"


@pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse these names")
def test_odd_names_are_shown_as_text_and_open_intact(own_files, start):
    name = os.fsdecode(b"<img src=x> R&D caf\xe9.txt")
    folder = own_files({name: "<h1>heron"})
    user = start()
    assert user.search("heron") == [name]
    user.select(name)
    assert user.sees("<img src=x> R&D caf\ufffd.txt")
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in user.window.findChildren(QLabel))
    assert "&lt;img" in user.page.files.currentIndex().data(Qt.ItemDataRole.ToolTipRole)
    user.press("Return")
    user.wait(lambda: user.opened == [folder / name])


@pytest.mark.parametrize("query", ["thermostat", "drizzle modified:never "])
def test_the_line_of_topics_takes_no_room_with_nothing_to_group(user, query):
    user.search("drizzle")
    user.search(query)
    assert not user.page.topics.isVisible()


def test_a_superseded_search_is_stopped_and_shows_no_failure(user, monkeypatch):
    user.search("boiler")
    find, started, release, stopped = Search.find, threading.Event(), threading.Event(), []

    def held(self, query, **options):
        if query == "boiler s":
            started.set()
            release.wait(60)
        try:
            return find(self, query, **options)
        except CancelledError:
            stopped.append(query)
            raise

    monkeypatch.setattr(Search, "find", held)
    failures = []
    user.page.searcher.failed.connect(failures.append)
    user.context.search("boiler s")
    user.wait(started.is_set)
    user.context.search("thermostat")
    release.set()
    user.wait(lambda: user.page.searcher.settled)
    assert "boiler s" in stopped
    assert [hit.name for hit in user.page.files.rows.hits] == ["manual.pdf"]
    assert failures == []


def test_no_results_name_the_scans_that_wait(user):
    monitor = user.context.monitor
    user.wait(lambda: monitor.status)
    user.search("zzzzqq ")
    monitor.status.states[State.NEEDS_OCR] = 3
    monitor.changed.emit()
    assert user.sees("The words of 3 scans have not been read yet.")
    user.page.message.button.click()
    assert user.page.title == "Library"
