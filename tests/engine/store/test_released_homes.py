"""Every release must open, whole, the homes that earlier ones wrote. Never write one of these again; add another."""

import os
import tarfile
from pathlib import Path

import pytest

from desktop_miner import Library
from desktop_miner.engine.readers.ocr import engines
from desktop_miner.engine.settings import Inbox, Rule
from desktop_miner.model import SavedSearch

DRIVE = "/media/papers"
HOMES = sorted(Path(__file__).with_name("homes").glob("*.tar.xz"))

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the homes name POSIX paths")


@pytest.fixture(params=HOMES, ids=lambda path: path.name)
def library(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extraction_filter = lambda member, _: member
        archive.extractall(tmp_path)
    with Library(tmp_path / "home") as library:
        yield library


def found(library, query):
    return [(hit.name, hit.offline) for hit in library.search.find(query).hits]


def test_all_text_is_there_while_the_drive_is_away(library):
    assert library.index().removed == 0
    assert library.status().states["offline"] == 39
    assert found(library, "Rechnung Mueller") == [("Brief.txt", True)]
    assert found(library, '"harbour warden"') == [("scan.png", True)]
    (hit,) = library.search.find("almond from:kim").hits
    assert hit.member and "The almond trees are in bloom." in library.search.preview(hit.place).text
    groups = [{Path(path).parent.name for path in cluster.paths} for cluster in library.clusters.find(3).clusters]
    assert {"Garden"} in groups


def test_what_the_user_chose_is_there(library):
    settings = library.filing.choices()
    assert settings.exclusions == ("*.tmp",) and settings.barred_destinations == (f"{DRIVE}/Letters",)
    assert (settings.inboxes, settings.rules) == ((Inbox(f"{DRIVE}/Inbox"),), (Rule("overdraft", f"{DRIVE}/Bank"),))
    assert library.history.saved() == [SavedSearch("Baking", "yeast oven")]
    assert library.history.recent() == ["lighthouse"]
    assert "(opened before)" in library.search.find("lighthouse", explain=True).hits[0].explanation
    assert library.profiles.rank("Gardening").hits[0].path.startswith(f"{DRIVE}/Garden/")
    sensitive = {Path(file.path).name for file in library.documents.sensitive.files()}
    assert sensitive == {"Brief.txt", "diary.txt", "wifi.txt"}


@pytest.mark.parametrize("library", HOMES[1:], indirect=True, ids=lambda path: path.name)
def test_tags_notes_and_corrected_facts_are_there(library):
    library.index()
    assert found(library, "tag:removal piano") == [("Brief.txt", True)]
    (hit,) = library.search.find('from:"Example Removals"').hits
    assert (hit.name, hit.total.amount) == ("Brief.txt", "480.00")


@pytest.mark.parametrize("library", HOMES[:1], indirect=True, ids=lambda path: path.name)
@pytest.mark.skipif(not engines.status(["en"]).languages, reason="needs RapidOCR or Tesseract")
def test_a_scan_is_found_before_and_after_it_gets_boxes(library, tmp_path):
    drive = tmp_path.resolve() / "drive"
    library.folders.relocate(DRIVE, drive)
    for ocr in (False, True):
        library.index(ocr=ocr)
        (hit,) = library.search.find("mooring").hits
        assert library.status_of(hit.path).state == "indexed"
        assert bool(library.documents.scanned_page(hit.path)) == ocr


def test_the_drive_returns_at_another_place_and_all_goes_on(library, tmp_path):
    drive = tmp_path.resolve() / "drive"
    library.folders.relocate(DRIVE, drive)
    # A reader that has improved since reads its files again.
    changes = library.index()
    assert (changes.added, changes.removed) == (0, 0) and changes.unchanged + changes.updated == 39
    assert found(library, "mooring") == [("scan.png", False)]
    assert [finding for finding in library.doctor() if not finding.ok] == []
    assert library.filing.marks() == [(str(drive / "Letters"), "barred")]
    (advice,) = library.filing.suggest(drive / "Inbox")
    assert (advice.suggestions[0].folder, advice.suggestions[0].rule) == (str(drive / "Bank"), "overdraft")
    library.filing.undo()
    assert (drive / "Inbox/cake.txt").exists() and not (drive / "Recipes/cake.txt").exists()
