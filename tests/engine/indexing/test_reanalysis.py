"""A changed analyser is applied to the stored text, with no file to read."""

import os
import tarfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

from desktop_miner.background.chores import ChoreRunner
from desktop_miner.engine.indexing import analysis, reanalysis
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError
from tests.engine.indexing.old_analyser import DRIVE, FILES
from tests.shelf import Shelf, wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the home names POSIX paths")

CHANGED = ["C++", "C#", "48213", "長崎", "7715", '"years of C++"', "name:F#", "title:9931", "كتاب"]
QUERIES = [*CHANGED, "birch", "almond", "4462"]


def answers(library):
    hits = {query: library.search.find(query).hits for query in QUERIES}
    return {query: sorted((hit.name, hit.snippet, hit.marks) for hit in found) for query, found in hits.items()}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    with Shelf(tmp_path_factory.mktemp("fresh")).fill(FILES).library as library:
        fresh = answers(library)
    assert all(fresh.values())
    return fresh


@pytest.fixture
def space(shelf):
    """A home that version 0.1.0 wrote, and whose drive is away."""
    with tarfile.open(Path(__file__).with_name("old_analyser.tar.xz")) as archive:
        archive.extraction_filter = lambda member, _: member
        archive.extractall(shelf.base)
    before = answers(shelf.library)
    assert [query for query in QUERIES if not before[query]] == CHANGED
    with closing(Workspace(shelf.home)) as space:
        yield space


def test_a_new_index_has_nothing_to_catch_up_on(shelf):
    with closing(Workspace(shelf.home)) as space:
        assert not reanalysis.is_due(space) and not space.home.index.exists()
        with space.index.writing():
            assert not reanalysis.is_due(space)


def test_an_indexing_run_applies_it_while_the_drive_is_away(shelf, space, expected):
    with space.reading() as index:
        change = index.catalog.last_change()
    shelf.library.index()
    assert answers(shelf.library) == expected and shelf.faults() == [] and not reanalysis.is_due(space)
    with space.reading() as index:
        rewritten = {one.name for one in index.catalog.documents(index.catalog.changed_since(change)[0])}
    assert "cv.txt" in rewritten and "plain1.txt" not in rewritten


def test_the_watcher_has_a_chore_for_it(shelf, space, expected):
    chores = ChoreRunner(space)
    wait_until(lambda: chores.poll(start=True) or not (chores.running or reanalysis.is_due(space)))
    assert answers(shelf.library) == expected and not chores.errors


def test_search_goes_on_and_a_stopped_run_resumes(shelf, space, expected, monkeypatch):
    monkeypatch.setattr(reanalysis, "_BLOCKS_A_STEP", 3)
    totals = []

    def stop_after_one_step(progress):
        assert len(answers(shelf.library)["birch"]) == 8
        if progress.done:
            totals.append(progress.total)
            raise CancelledError("Stopped.")

    while reanalysis.is_due(space):
        with suppress(CancelledError):
            reanalysis.run(space, stop_after_one_step)
    assert len(totals) > 2 and totals == sorted(set(totals), reverse=True)
    assert answers(shelf.library) == expected


def test_a_document_that_goes_during_a_step_does_not_come_back(shelf, space, monkeypatch):

    def remove_first(*arguments):
        with space.index.writing() as writer:
            writer.remove(space.index.catalog.file_ids(str(DRIVE / "Jobs C#")))
        return analysis.analyse_text(*arguments)

    monkeypatch.setattr(reanalysis, "analyse_text", remove_first)
    reanalysis.run(space, lambda progress: None)
    assert not answers(shelf.library)["C++"] and answers(shelf.library)["7715"] and shelf.faults() == []


def test_a_profile_does_not_take_its_known_matches_for_new(shelf, space):
    matches = [hit.name for hit in shelf.library.profiles.rank("Jobs").hits]
    reanalysis.run(space, lambda progress: None)
    assert "other.txt" in matches
    assert not shelf.library.profiles.rank("Jobs", new=True).hits
