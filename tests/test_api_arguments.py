"""Arguments as a script may give them to the Python API."""

import os
import sys
from pathlib import Path

import pytest

from desktop_miner.errors import MinerError
from desktop_miner.model import Place
from desktop_miner.values.reports import Selection
from tests.features.filing.household import tree


@pytest.fixture
def library(shelf, monkeypatch):
    shelf.fill({"Post/a.txt": "The walrus sleeps on the ice in July.", "Post/b.txt": "The heron stands in the pond."})
    monkeypatch.chdir(shelf.root / "Post")
    return shelf.library


@pytest.mark.parametrize("one", ["a.txt", Path("a.txt"), Place("a.txt")])
def test_an_action_on_one_path_leaves_the_current_folder_alone(shelf, library, one):
    """Taken letter by letter, the dot in a name would be the current folder."""
    before = tree(shelf.root)
    moved = library.actions.move(one, shelf.root / "Old")
    assert ([shelf.name(move.target) for move in moved.moves], moved.left) == (["Old/a.txt"], [])
    library.actions.undo(paths=str(shelf.root / "Old/a.txt"))
    assert tree(shelf.root) == before
    assert library.actions.tally(one).files == library.actions.export(one, shelf.base / "a.zip").files == 1


def test_one_value_stands_for_a_list_of_it(shelf, library):
    assert library.tags.change("a.txt", add="cold").files == 1
    assert library.documents.summarize_all("a.txt").documents == 1
    assert library.reports.stats(Selection(paths="a.txt")).files == 1
    assert list(library.reports.trash("a.txt", []).left) == [os.path.abspath("a.txt")]
    assert len(library.clusters.subjects("a.txt")) == 1
    assert not library.clusters.find(paths="a.txt").no_text
    assert [results.query for results in library.search.find_all("walrus")] == ["walrus"]
    assert not library.search.find("walrus july", as_text="july").understood
    assert shelf.found("the", among=Place(os.path.abspath("a.txt"))) == ["Post/a.txt"]
    library.retry("a.txt")
    assert shelf.index() == {"updated": 1, "unchanged": 1}


def test_a_member_that_is_not_utf8_is_not_found(library):
    place = Place(os.path.abspath("a.txt"), "caf\udce9.txt")
    for call in (library.documents.summarize, library.tags.of, library.search.preview, library.facts.of):
        with pytest.raises(MinerError):
            call(place)
    with pytest.raises(MinerError):
        library.search.similar(place.path, "caf\udce9.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("name", ["caf\udce9", "two\nlines"])
def test_a_folder_facet_is_one_line_of_valid_text(shelf, library, name):
    shelf.fill({f"{name}/c.txt": "The walrus is awake."})
    filters = [facet.filter for facet in library.search.facets("walrus").folders]
    assert all(map(str.isprintable, filters))
    assert sorted(shelf.found(f"walrus {one}") for one in filters) == [["Post/a.txt"], [f"{name}/c.txt"]]


def test_words_that_are_not_utf8_are_read_as_latin_1(library):
    assert library.search.find("walrus j\udcfcly", as_text=["j\udcfcly"]).total == 1
    assert library.documents.summarize("a.txt", query="caf\udce9").sentences
