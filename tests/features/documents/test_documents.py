import json
from dataclasses import replace
from datetime import date, datetime

import icalendar
import pytest

from desktop_miner import Library
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.documents import document_texts
from desktop_miner.model import Place
from desktop_miner.values.documents import Event
from tests.gui.documents import pdf
from tests.shelf import mailbox

TALK = "Topic: Moss; walls, and\\ roofs\nSpeaker: Anna Nwosu\nDate: 7 March 2025\nTime: 3:30-5 pm\nPlace: Room 12\n"
ROOF = ["The slate roof leaks above the stairs.", "A roofer will mend the slate roof in May."]


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    return shared_shelf.fill(
        {
            "House/roof.txt": f"{ROOF[0]} Lunch was late. {ROOF[1]}",
            "House/gutter.txt": "The gutter below the slate roof is full of leaves.",
            "House/alarm.txt": "The alarm under the slate roof has the password: Tr0ub4dor&3 for now.",
            "House/blank.txt": "",
            "talk.txt": TALK,
            "old.mbox": mailbox(["The boiler needs a new pump.", "The boiler pump has come at last."]),
            "long.txt": "Moss grows on the north wall. " * 3000,
        }
    )


def answer(shelf, *arguments):
    status, output, messages = shelf.run(*arguments, "--json")
    assert status == 0, messages
    return json.loads(output)


def test_summarize_a_file(shelf):
    assert answer(shelf, "summarize", shelf.root / "House/roof.txt", "--sentences", 2)["sentences"] == ROOF


def test_a_set_names_its_sources_and_leaves_sensitive_files_out(shelf):
    found = answer(shelf, "summarize", "--query", "slate", "--sentences", 9)
    assert (found["documents"], found["left_out"]) == (2, 1)
    assert {shelf.name(source["path"]) for source in found["sources"]} == {"House/roof.txt", "House/gutter.txt"}


def test_a_mailbox_is_summarized_from_its_messages(shelf):
    status, output, messages = shelf.run("summarize", shelf.root / "old.mbox")
    assert status == 0
    assert "The boiler needs a new pump." in output
    assert "From 2 documents." in messages


def test_a_folder_stands_for_its_files(shelf):
    found = {shelf.name(row["path"]): row["keywords"] for row in answer(shelf, "keywords", shelf.root / "House")}
    assert len(found) == 4
    assert found["House/roof.txt"][0] == "slate roof"
    assert found["House/blank.txt"] == []


def test_no_answer_holds_a_secret(shelf):
    api, path = shelf.library.documents, shelf.root / "House/alarm.txt"
    assert "••••" in api.summarize(path).sentences[0].text
    assert "ub4d" not in str([api.summarize(path), api.keywords(path), api.entities(path)])


def test_a_file_outside_the_library_needs_no_index(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(*ROOF))
    with Library(tmp_path / "home") as library:
        assert [sentence.text for sentence in library.documents.summarize(tmp_path / "a.pdf").sentences] == ROOF
    assert not (tmp_path / "home" / "index.db").exists()


def test_a_file_that_changed_is_read_as_it_is_now(shelf):
    shelf.write("note.txt", "The cellar is dry.")
    shelf.index()
    path = shelf.write("note.txt", "The cellar is flooded again.")
    assert shelf.library.documents.summarize(path).sentences[0].text == "The cellar is flooded again."


def test_reading_only_the_start_is_never_silent(shelf):
    space, place = Workspace(shelf.home), Place(str(shelf.root / "long.txt"))
    assert [document_texts.read(space, place, blocks).whole for blocks in (1, 3)] == [False, True]
    space.close()


def test_an_event_goes_into_a_new_calendar_file(shelf, tmp_path):
    target = tmp_path / "talk.ics"
    assert answer(shelf, "entities", shelf.root / "talk.txt", "--ics", target)[0]["event"]["start"] == "15:30"
    (entry,) = icalendar.Calendar.from_ical(saved := target.read_bytes()).walk("VEVENT")
    assert (entry["summary"], entry["location"]) == ("Moss; walls, and\\ roofs", "Room 12")
    assert (entry.start, entry.end) == (datetime(2025, 3, 7, 15, 30), datetime(2025, 3, 7, 17))
    status, _, messages = shelf.run("entities", shelf.root / "talk.txt", "--ics", target)
    assert (status, target.read_bytes()) == (1, saved)
    assert "already exists" in messages


def test_all_day_late_and_undated_events(shelf, tmp_path):
    save, target = shelf.library.documents.save_events, tmp_path / "some.ics"
    save([Event("Fair", "2025-03-07", *[None] * 4), Event("Ball", "2025-03-07", "22:00", "01:00", None, None)], target)
    fair, ball = icalendar.Calendar.from_ical(target.read_bytes()).walk("VEVENT")
    assert (fair.start, ball.end) == (date(2025, 3, 7), datetime(2025, 3, 8, 1))
    with pytest.raises(MinerError, match="which day"):
        save([Event("Fair", "--03-07", *[None] * 4)], tmp_path / "none.ics")


def test_bad_requests_are_told_plainly(shelf, tmp_path):
    api = shelf.library.documents
    for ask, message in (
        (lambda: api.places(tmp_path / "gone.txt"), "There is no file"),
        (lambda: api.places(tmp_path), "is indexed"),
        (lambda: api.keywords(Place(str(shelf.root / "old.mbox"), "nothing")), "has no 'nothing'"),
        (lambda: api.summarize(shelf.root / "talk.txt", 0), "at least one"),
    ):
        with pytest.raises(MinerError, match=message):
            ask()
    assert shelf.run("summarize")[0] == 2


def test_a_file_without_text_does_not_stop_the_summary_of_a_set(shelf, tmp_path):
    (unindexed := tmp_path / "blank.txt").write_text("")
    summary = shelf.library.documents.summarize_all([unindexed, shelf.root / "House/gutter.txt"])
    assert summary.documents == len(summary.sentences) == 1
    with pytest.raises(MinerError, match="no file"):
        shelf.library.documents.summarize_all([tmp_path / "missing.txt"])


def test_a_calendar_entry_keeps_its_words_apart(shelf, tmp_path):
    event = shelf.library.documents.entities(shelf.root / "talk.txt").event
    shelf.library.documents.save_events([replace(event, location="Room\u00a012\nMill Lane")], tmp_path / "a.ics")
    (entry,) = icalendar.Calendar.from_ical((tmp_path / "a.ics").read_bytes()).walk("VEVENT")
    assert entry["location"] == "Room 12 Mill Lane"
