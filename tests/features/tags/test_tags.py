import csv
import json
import os
import plistlib
import time

import pytest

from desktop_miner.engine.store import purge
from desktop_miner.errors import CancelledError, MinerError, QueryError
from desktop_miner.features.search.api import rule_matches
from desktop_miner.features.tags import own_tags
from desktop_miner.features.tags.api import tag_files
from desktop_miner.model import Place
from desktop_miner.system.file_tags import finder_tags
from desktop_miner.values.tags import TagCount
from tests.shelf import mailbox

FILES = {
    "paint.txt": "Hardware shop: paint, brushes, masking tape and a ladder",
    "varnish.txt": "Hardware shop: varnish, brushes, masking tape and nails",
    "Trips/ferry.txt": "The ferry leaves the harbour at noon",
}


@pytest.fixture
def tags(shelf):
    return shelf.fill(FILES).library.tags


def test_tags_and_notes_are_filters_and_text_and_leave_the_file_alone(shelf, tags):
    paint = shelf.root / "paint.txt"
    before = paint.stat()
    assert shelf.found("studio") == []
    tags.change([paint], add=["Tax  2024, Büro"], note="Claims for the studio")
    tags.change([shelf.root / "Trips"], add=["tax 2024"])
    assert paint.stat() == before
    assert tags.counts() == [TagCount("Büro", 1), TagCount("Tax 2024", 2)]
    for query in ('tag:"TAX 2024"', "tag:tax*", "tag:*", "tax", 'tag:"buro,tax 2024"'):
        assert sorted(shelf.found(query)) == ["Trips/ferry.txt", "paint.txt"], query
    for query in ("tag:büro", "studio", "claim", "stud*", '"for the studio"', "tag:* brushes", "buro"):
        assert shelf.found(query) == ["paint.txt"], query
    assert shelf.found("-tag:*") == ["varnish.txt"]
    assert shelf.found("tag:tax") == shelf.found('"studio claims"') == []
    (hit,) = shelf.hits("stud", typing=True)
    assert (hit.tags, hit.note, hit.missing) == (["Büro", "Tax 2024"], "Claims for the studio", [])
    chips = shelf.library.search.facets("").tags
    assert [(chip.label, chip.count, len(shelf.found(chip.filter))) for chip in chips] == [
        ("Tax 2024", 2, 2),
        ("Büro", 1, 1),
    ]
    assert shelf.library.search.complete('paint tag:"t') == ['paint tag:"Tax 2024"']
    with pytest.raises(QueryError, match="Give a tag"):
        shelf.found('tag:""')


def test_rules_and_cosine_go_by_the_file_itself(shelf, tags):
    def matches(rule):
        with shelf.library._space.reading() as index:
            return int(rule_matches(index, rule).sum())

    def cosines():
        return {hit.name: hit.score for hit in shelf.hits("brushes ladder", ranker="cosine") if hit.score}

    before = cosines()
    assert matches("tag:ladder") == 0
    tags.change([shelf.root / "Trips/ferry.txt"], add=["ladder"], note="brushes")
    assert cosines() == before
    assert (matches("ladder"), matches('"brushes"'), matches("tag:ladder")) == (1, 2, 1)


def test_they_follow_moves_and_outlive_the_trash(shelf, tags, bin):
    actions = shelf.library.actions
    tags.change([shelf.root / "paint.txt"], add=["tax"], note="studio")
    assert shelf.found("tag:tax studio") == ["paint.txt"]
    actions.rename(shelf.root / "paint.txt", "gloss.txt")
    (shelf.root / "gloss.txt").rename(shelf.root / "Trips/gloss.txt")
    shelf.index()
    assert shelf.found("tag:tax studio") == ["Trips/gloss.txt"]
    actions.trash([shelf.root / "Trips/gloss.txt"])
    shelf.fill({"new.txt": "It takes the free document id"})
    assert (shelf.found("tag:tax"), tags.counts()) == ([], [])
    actions.undo()
    assert shelf.found("tag:tax studio") == ["Trips/gloss.txt"]


def test_a_trashed_file_keeps_them_from_the_next_file_of_its_name(shelf, tags, bin):
    shelf.fill({"Old/lease.txt": "The first lease.", "New/lease.txt": "A later lease, signed."})
    actions, old, new = shelf.library.actions, shelf.root / "Old/lease.txt", shelf.root / "New/lease.txt"
    tags.change([old], add=["expired"], note="quokka")
    tags.change([new], add=["current"], note="wombat")
    actions.trash([old])
    actions.move([new], old.parent)
    assert [(one.tags, one.note) for one in tags.of(old)] == [(["current"], "wombat")]
    actions.undo()
    actions.undo()
    assert [(one.tags, one.note) for one in tags.of(old, new)] == [(["expired"], "quokka"), (["current"], "wombat")]

    actions.trash([old])
    (bin / "files/lease.txt").rename(old)
    shelf.index()
    assert shelf.found("tag:expired") == ["Old/lease.txt"]

    actions.trash([old])
    assert shelf.fill({"Old/lease.txt": "Another paper."}).found("tag:expired") == []
    shelf.library.folders.forget(old)
    assert shelf.traces_of("quokka") == []


def test_every_change_is_undone_in_turn(shelf, tags):
    paint, varnish, actions = shelf.root / "paint.txt", shelf.root / "varnish.txt", shelf.library.actions
    changes = [
        lambda: tags.change([paint], add=["tax", "shop"], note="first"),
        lambda: tags.change([paint, varnish], add=["TAX"], note="second"),
        lambda: tags.rename("tax", "Tax"),
        lambda: tags.rename("shop", "tax"),
        lambda: tags.change([varnish], note=""),
        lambda: tags.delete("TAX"),
    ]
    states = []
    for change in changes:
        states.append(tags.all())
        assert change().batch
    assert [one.tags for one in states[3]] == [["shop", "Tax"], ["Tax"]]
    assert [one.tags for one in states[4]] == [["Tax"], ["Tax"]]
    assert [batch.moves[0].change for batch in actions.history()][:3] == ["-Tax", "no note", "-shop"]
    assert tags.change([paint], remove=["absent"]).batch is None
    for state in reversed(states):
        assert actions.undo().moves
        assert tags.all() == state
    assert actions.undo().batch is None


def test_undo_takes_single_files_and_spares_a_newer_note(shelf, tags):
    paint, varnish = shelf.root / "paint.txt", shelf.root / "varnish.txt"
    batch = tags.change([paint, varnish], add=["tax"], note="first").batch
    tags.change([paint], note="newer")
    shelf.library.actions.undo(batch, [varnish])
    assert [one.tags for one in tags.of(paint, varnish)] == [["tax"], []]
    assert "changed again" in shelf.library.actions.undo(batch).left[0].reason
    assert [(one.tags, one.note) for one in tags.all()] == [([], "newer")]


def test_tags_given_with_a_move_are_undone_with_it(shelf, tags):
    done = shelf.library.actions.move([shelf.root / "paint.txt"], shelf.root / "House")
    tag_files(shelf.library._space, [done.moves[0].target], ["house"], done.batch)
    assert shelf.found("tag:house") == ["House/paint.txt"]
    shelf.library.actions.undo()
    assert (shelf.found("paint"), tags.all()) == (["paint.txt"], [])


def test_bad_input_and_cancelling_change_nothing(shelf, tags):
    def cancel(progress):
        raise CancelledError("Stopped.")

    paint = shelf.root / "paint.txt"
    for documents, options, message in [
        ([paint], {"add": [" , "]}, "empty"),
        ([paint], {"add": ["x" * 101]}, "up to 100"),
        ([paint], {"note": "x" * 20_001}, "up to 20,000"),
        ([paint, shelf.root / "absent.txt"], {"add": ["tax"]}, "no file"),
        ([shelf.home], {"add": ["tax"]}, "not in the library"),
        ([paint], {"add": ["tax"], "progress": cancel}, "Stopped"),
    ]:
        with pytest.raises(MinerError, match=message):
            tags.change(documents, **options)
    assert tags.all() == shelf.library.actions.history() == []


def test_one_message_of_a_mailbox_is_tagged(shelf, tags):
    shelf.fill({"mail.mbox": mailbox(["walrus", "narwhal"])})
    (hit,) = shelf.hits("walrus")
    tags.change([hit.place], add=["zoo"])
    assert [one.place for one in shelf.hits("tag:zoo")] == [Place(hit.path, hit.member)]


def test_similar_files_suggest_their_tags(shelf, tags):
    tags.change([shelf.root / "paint.txt"], add=["house"])
    assert tags.suggest(shelf.root / "varnish.txt") == ["house"]
    assert tags.suggest(shelf.root / "Trips/ferry.txt") == tags.suggest(shelf.root / "paint.txt") == []


def test_a_files_own_tags_are_read_and_can_be_removed(shelf, tags):
    paint = shelf.root / "paint.txt"
    try:
        os.setxattr(paint, "user.xdg.tags", "Red,très bien".encode())
    except (AttributeError, OSError):
        pytest.skip("This file system has no extended attributes.")
    shelf.index()
    assert tags.of(paint)[0].tags == ["Red", "très bien"]
    tags.change([paint], add=["mine"], remove=["red"])
    os.setxattr(paint, "user.xdg.tags", b"Red,mine")
    shelf.index()
    os.removexattr(paint, "user.xdg.tags")
    assert tags.of(paint)[0].tags == ["mine"]
    shelf.index()
    assert tags.of(paint)[0].tags == ["mine"]


def test_of_many_files_all_are_asked_for_their_tags_daily_and_else_the_changed(shelf, tags, monkeypatch):
    monkeypatch.setattr(own_tags, "_FEW_FILES", 2)
    shelf.fill({f"{number}.txt": "heron" for number in range(5)})
    asked = []
    monkeypatch.setattr(own_tags, "file_tags", lambda path: asked.append(os.path.basename(path)))
    shelf.fill({"new.txt": "osprey"})
    assert asked == ["new.txt"] * own_tags.HAS_FILE_TAGS
    asked.clear()
    monkeypatch.setattr(own_tags, "_DAY", -1)
    shelf.index()
    assert len(asked) == len(set(asked)) == shelf.library.status().files * own_tags.HAS_FILE_TAGS


def test_finders_list_is_read_without_its_colours():
    assert finder_tags(plistlib.dumps(["Red\n6", "Tax"], fmt=plistlib.FMT_BINARY)) == "Red,Tax"
    assert finder_tags(b"damaged") == ""


def test_forget_erases_them_and_time_does_not(shelf, tags, monkeypatch):
    tags.change([shelf.root / "Trips"], add=["zanzibar"], note="quokka")
    tags.change([shelf.root / "paint.txt"], add=["timbuktu"], note="wombat")
    shelf.library.folders.forget(shelf.root / "Trips")
    assert shelf.traces_of("zanzibar") == shelf.traces_of("quokka") == []
    away = (shelf.root / "paint.txt").rename(shelf.base / "paint.txt")
    shelf.index()
    later = time.time() + 400 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    purge.purge(shelf.library._space.index)
    back = away.rename(shelf.root / "back.txt")
    shelf.index()
    assert [(one.tags, one.note) for one in tags.of(back)] == [(["timbuktu"], "wombat")]


@pytest.mark.parametrize("forgotten", ["Attic", "Attic/quokka.txt"])
def test_forget_erases_what_a_deleted_file_had(shelf, tags, forgotten):
    shelf.fill({"Attic/wombat.txt": "An old letter."})
    tags.change([shelf.root / "Attic"], add=["zanzibar"], note="timbuktu")
    shelf.library.actions.rename(shelf.root / "Attic/wombat.txt", "quokka.txt")
    (shelf.root / "Attic/quokka.txt").unlink()
    (shelf.root / "Attic").rmdir()
    shelf.index()
    assert shelf.library.folders.forget(shelf.root / forgotten) == 0
    assert [word for word in ("zanzibar", "timbuktu", "wombat", "quokka", "Attic") if shelf.traces_of(word)] == []
    with pytest.raises(MinerError, match="not an indexed folder"):
        shelf.library.folders.forget(shelf.root / forgotten)


def test_commands_tag_list_and_export(shelf, tags):
    paint, listing = shelf.root / "paint.txt", shelf.base / "tags.csv"
    (told,) = json.loads(shelf.run("tag", paint, "--add", "tax", "--note", "=1+1", "--json")[1])
    assert told == {"path": str(paint), "member": None, "tags": ["tax"], "note": "=1+1"}
    assert json.loads(shelf.run("tags", "--rename", "tax", "VAT", "--json")[1]) == [{"tag": "VAT", "files": 1}]
    assert shelf.run("tags", "--export", listing)[0] == 0
    with listing.open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["path"], row["tags"], row["note"]) == (str(paint), "VAT", "'=1+1")


def test_saved_searches_and_rules_follow_a_renamed_tag_and_its_undo(shelf, tags):
    library = shelf.library
    tags.change([shelf.root / "paint.txt"], add=["Büro"])
    queries = {
        "tag:büro paint": 'tag:"my office" paint',
        "-TAG:buro": '-TAG:"my office"',
        "tag:(x OR Büro)": 'tag:(x OR "my office")',
        "(tag:x,büro)": '(tag:"x,my office")',
        'büro tag:büros "a tag:büro" name:büro': 'büro tag:büros "a tag:büro" name:büro',
    }
    for number, query in enumerate(queries):
        library.history.save(str(number), query)
    library.filing.add_rule("tag:Büro", None, tags=["Büro", "paid"])
    tags.rename("büro", "my office")
    assert [one.query for one in library.history.saved()] == list(queries.values())
    assert shelf.found(library.history.saved()[0].query) == ["paint.txt"]
    assert [(one.query, one.tags) for one in library.filing.choices().rules] == [
        ('tag:"my office"', ("my office", "paid"))
    ]
    library.actions.undo()
    assert tags.counts() == [TagCount("Büro", 1)]
    assert library.history.saved()[0].query == "tag:Büro paint"
    assert [(one.query, one.tags) for one in library.filing.choices().rules] == [("tag:Büro", ("Büro", "paid"))]


def test_undoing_a_join_leaves_the_searches_for_the_other_tag(shelf, tags):
    history = shelf.library.history
    tags.change([shelf.root / "paint.txt"], add=["taxes"])
    history.save("a", "tag:taxes")
    history.save("b", "tag:tax")
    tags.rename("taxes", "tax")
    assert [one.query for one in history.saved()] == ["tag:tax", "tag:tax"]
    shelf.library.actions.undo()
    assert history.saved()[1].query == "tag:tax"
