"""Moving, copying, renaming, trashing and exporting what the user chose, and taking that back."""

import csv
import json
import os
import shutil
import sys
import zipfile

import pytest

from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.model import Place
from desktop_miner.values.facts import Money
from tests.features.filing.household import tree

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash cannot be put in a test's folder"),
    pytest.mark.usefixtures("bin"),
]


def zipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def stop_at(number):
    def progress(now):
        if now.done == number:
            raise CancelledError("Stopped.")

    return progress


def test_each_command_updates_search_and_is_undone(shelf):
    shelf.fill({"A/scan.txt": "walrus one", "B/scan.txt": "walrus two"})
    one, before = shelf.root / "A/scan.txt", tree(shelf.root)
    for command, names in {
        ("move", one, "--to", shelf.root / "C/D"): ["B/scan.txt", "C/D/scan.txt"],
        ("copy", one, "--to", shelf.root / "A"): ["A/scan (2).txt", "A/scan.txt", "B/scan.txt"],
        ("rename", one, "lease.txt"): ["A/lease.txt", "B/scan.txt"],
        ("trash", one): ["B/scan.txt"],
    }.items():
        status, output, _ = shelf.run(*command, "--json")
        assert status == 0 and json.loads(output)["moves"][0]["from"] == str(one)
        assert sorted(shelf.name(path) for hit in shelf.hits("walrus") for path in (hit.path, *hit.copies)) == names
        assert not shelf.library.actions.undo().left
        assert tree(shelf.root) == before
    assert shelf.run("trash", shelf.root / "missing.txt")[0] == 1


@pytest.mark.parametrize("name", ["", " ", "..", "../b.txt", "a\\b", "a\nb", "é" * 200])
def test_a_new_name_is_only_a_name(shelf, name):
    with pytest.raises(MinerError, match="name"):
        shelf.library.actions.rename(shelf.write("a.txt", "a"), name)


def test_a_rename_takes_sidecars_along_and_keeps_a_taken_name(shelf):
    for name in ("a.jpg", "a.xmp", "b.jpg", "p.html", "p_files/x.css"):
        shelf.write(name, name)
    actions = shelf.library.actions
    actions.rename(shelf.root / "a.jpg", "b.jpg")
    actions.rename(shelf.root / "p.html", "page.html")
    assert sorted(os.listdir(shelf.root)) == ["b (2).jpg", "b (2).xmp", "b.jpg", "p_files", "page.html"]


def test_undoing_a_rename_or_copy_teaches_filing_nothing(shelf):
    from desktop_miner.engine.store.user_filing import Journal
    from desktop_miner.features.actions.api import fingerprint

    path, actions = shelf.write("a.txt", "a"), shelf.library.actions
    actions.copy([path], shelf.root / "B")
    actions.rename(path, "b.txt")
    actions.undo(), actions.undo()
    journal = Journal(shelf.library._space.user.database)
    assert not journal.corrections() and not journal.came_back(str(path), fingerprint(str(path)))


@pytest.mark.parametrize("change", ["edit the copy", "edit the original", "delete the original", "link to the copy"])
def test_undoing_a_copy_never_loses_anything(shelf, change):
    original, actions = shelf.write("A/a.txt", "first"), shelf.library.actions
    actions.rename(shelf.write("x.txt", "x"), "y.txt")
    actions.copy([original], shelf.root / "B")
    if change.startswith("edit"):
        shelf.write("B/a.txt" if "copy" in change else "A/a.txt", "other")
    else:
        shutil.rmtree(original.parent)
        if "link" in change:
            original.parent.symlink_to(shelf.root / "B")
    kept = (shelf.root / "B/a.txt").read_bytes()
    assert actions.undo().left and (shelf.root / "B/a.txt").read_bytes() == kept
    assert actions.undo().moves[0].target.endswith("x.txt")


def test_a_copied_folder_that_gained_a_file_is_kept(shelf):
    shelf.write("A/one.txt", "one")
    shelf.library.actions.copy([shelf.root / "A", shelf.root / "A/one.txt"], shelf.root / "B")
    shelf.write("B/A/new.txt", "new")
    before = tree(shelf.root)
    assert "changed" in shelf.library.actions.undo().left[0].reason and tree(shelf.root) == before


def test_an_export_never_overwrites_and_a_changed_one_is_kept(shelf, bin):
    path, actions = shelf.write("a.txt", "a"), shelf.library.actions
    taken = shelf.write("out.zip", "mine")
    assert actions.export([path], taken).path == str(shelf.root / "out (2).zip")
    assert not actions.undo().left and os.listdir(bin / "files") == ["out (2).zip"]
    with zipfile.ZipFile(actions.export([path], taken).path, "a") as archive:
        archive.writestr("added.txt", "later")
    assert "changed" in actions.undo().left[0].reason
    assert "added.txt" in zipped(shelf.root / "out (2).zip") and taken.read_text() == "mine"


def test_a_zip_keeps_awkward_files_apart_and_private(shelf):
    names = ["A/scan.txt", "B/Scan.txt", "C/scan (2).txt", "D/scan.txt", "a:b?.txt", os.fsdecode(b"\xff.txt")]
    paths = [shelf.write(name, os.fsencode(name), mtime=0) for name in (*names, "Trip/day/1.txt")]
    paths[0].chmod(0o600)
    done = shelf.library.actions.export([*paths, shelf.root / "Trip", shelf.root / "gone"], shelf.base / "o.zip")
    found = zipped(done.path)
    assert (done.files, len({name.casefold() for name in found}), len(done.left)) == (7, 7, 1)
    assert found["Trip/day/1.txt"] and not os.stat(done.path).st_mode & 0o077


def test_a_member_is_saved_or_exported_but_never_changed(shelf):
    with zipfile.ZipFile(shelf.root / "box.zip", "w") as archive:
        archive.writestr("inner/lease.txt", "The allotment lease.")
    shelf.index()
    actions, places, before = shelf.library.actions, shelf.library.search.places("allotment"), tree(shelf.root)
    for done in (actions.move(places, shelf.root / "B"), actions.trash(places), actions.rename(places[0], "x")):
        assert not done.moves and "inside another file" in done.left[0].reason
    assert zipped(actions.export(places, shelf.base / "o.zip").path) == {"lease.txt": b"The allotment lease."}
    actions.copy(places, shelf.root / "B")
    assert (shelf.root / "B/lease.txt").read_text() == "The allotment lease."
    actions.undo()
    assert tree(shelf.root) == before


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("boiler service", {"boiler.txt"}),
        ("boil* service", {"boiler.txt"}),
        ('"service" boiler', {"boiler.txt"}),
        ("(boiler service) OR walrus", {"boiler.txt"}),
        ("boiler OR diary", {"boiler.txt", "diary.txt"}),
        ("boiler invoices march 2024", {"boiler.txt"}),
        ("boiler narwhal", set()),
        ("bioler", set()),
    ],
)
def test_a_query_is_acted_on_without_its_loose_matches(shelf, query, names):
    bill = "Warm Homes Ltd\n\nInvoice\nDate: 05.03.2024, 5 March 2024\n\nBoiler service\nTotal due £80.00\n"
    shelf.fill({"boiler.txt": bill, "diary.txt": "My private thoughts after the funeral service."})
    status, _, message = shelf.run("export", query, "--to", out := shelf.base / "out.zip")
    assert set(zipped(out)) == names if names else (status, "nothing to export" in message) == (1, True)
    assert len(shelf.library.search.places(query, ranker="lsi" if "march" not in query else "best")) == len(names)
    stats = json.loads(shelf.run("stats", "--query", query, "--json")[1])
    assert stats["files"] == shelf.library.search.find(stats["query"]).total == len(names)
    assert len(shelf.library.search.places(query, loose=True)) == shelf.library.search.find(query).total


def test_totals_are_sorted_within_their_currency(shelf):
    totals = ["£90.00", "£12.50", "£1.25", "€300.00", "€3.00", "JPY 5000"]
    paper = "Harbour Hardware Ltd\n\nReceipt\nDate: 5 March 2024\n\nPaint\nTotal paid {}\n"
    shelf.fill({f"{at}.txt": paper.format(total) for at, total in enumerate(totals)} | {"6.txt": "Buy paint."})
    for reverse, order in ((False, "0123456"), (True, "2104356")):
        hits = shelf.library.search.find("paint", sort="total", reverse=reverse).hits
        assert "".join(hit.name[0] for hit in hits) == order


def test_a_list_has_the_facts_and_no_formula(shelf):
    paper = "Harbour Hardware Ltd\n\nReceipt\nDate: 5 March 2024\n\nPaint\nTotal paid {}\n"
    shelf.fill({"=a.txt": paper.format("£12.50"), "b.txt": paper.format("£1.25"), "c.txt": paper.format("€3.00")})
    assert json.loads(shelf.run("export", "paint", "--to", shelf.base / "o.csv", "--json")[1])["files"] == 3
    with open(shelf.base / "o.csv", encoding="utf-8-sig", newline="") as listing:
        row = next(row for row in csv.DictReader(listing) if row["total"] == "12.50")
    assert (row["name"], row["date"], row["type"], row["currency"]) == ("'=a.txt", "2024-03-05", "receipt", "GBP")
    tally = shelf.library.actions.tally(shelf.library.search.places("paint"))
    assert tally.totals == [Money("13.75", "GBP"), Money("3.00", "EUR")]


def test_offline_and_changed_results_are_left_with_the_reason(shelf):
    away = shelf.base / "Drive"
    away.mkdir()
    (away / "far.txt").write_text("walrus far")
    (away / "twin.txt").write_text("walrus twin")
    shelf.library.index(away)
    shelf.fill({"edited.txt": "walrus", "twin.txt": "walrus twin"})
    away.rename(shelf.base / "unplugged")
    shelf.library.index()
    places, edited = shelf.library.search.places("walrus"), shelf.write("edited.txt", "walrus, with more")
    done = shelf.library.actions.trash(places)
    assert [shelf.name(move.source) for move in done.moves] == ["twin.txt"]
    reasons = {os.path.basename(one.path): one.reason for one in done.left}
    assert "offline" in reasons["far.txt"] and "changed" in reasons["edited.txt"]
    assert shelf.library.actions.trash([Place(str(edited))]).moves


def test_the_librarys_folders_and_links_are_not_trashed(shelf):
    shelf.fill({"a.txt": "a"})
    (shelf.root / "link").symlink_to(shelf.root / "a.txt")
    for path in (shelf.root, shelf.base, shelf.root / "link"):
        assert shelf.library.actions.trash([path]).left and os.path.lexists(path)


def test_what_was_done_before_a_cancel_can_be_undone(shelf):
    paths, actions = [shelf.write(f"{number}.txt", str(number)) for number in range(5)], shelf.library.actions
    before = tree(shelf.root)
    for action in (
        lambda: actions.copy(paths, shelf.root / "B", progress=stop_at(2)),
        lambda: actions.trash(paths, progress=stop_at(2)),
    ):
        with pytest.raises(CancelledError):
            action()
        assert len(actions.undo().moves) == 2 and tree(shelf.root) == before
    with pytest.raises(CancelledError):
        actions.export(paths, shelf.root / "B/o.zip", progress=stop_at(2))
    assert tree(shelf.root) == before


def test_a_correction_survives_the_trash(shelf):
    shelf.fill({"a.txt": "Receipt for paint", "b.txt": "other"})
    path = shelf.root / "a.txt"
    shelf.library.facts.correct(path, {"from": "Harbour"})
    shelf.library.actions.trash([path])
    shelf.index()
    shelf.library.actions.undo()
    assert shelf.library.facts.of(path)[0].issuer == "Harbour"


def test_erasing_one_batch_is_refused_and_erases_none(shelf):
    shelf.fill({"a.txt": "walrus"})
    batch = shelf.library.actions.rename(shelf.root / "a.txt", "b.txt").batch
    assert shelf.run("history", batch, "--erase")[0] == 2
    assert len(shelf.library.actions.history()) == 1
