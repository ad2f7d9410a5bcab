"""What meaning adds to searches, with a stand-in model."""

import json

import pytest

from desktop_miner.errors import MinerError
from tests.fake_model import turn_on_meaning

FILES = {
    "garage.txt": "Garage bill 4417: the mechanic replaced the brake and the clutch.",
    "quote.txt": "A quote for the car repair.",
    "Alt/rechnung.md": "Rechnung der Werkstatt.",
    "soup.txt": "Simmer the lentils with cumin. The pot needs a repair. Onions for dinner, as the recipe says.",
    "choir.txt": "The choir rehearses on Thursdays.",
}


@pytest.fixture(scope="module")
def papers(shared_shelf):
    turn_on_meaning(shared_shelf.fill(FILES).library)
    return shared_shelf


def test_best_lists_related_files_after_the_exact_hit_and_says_so(papers):
    results = papers.library.search.find("car repair")
    assert results.hits[0].name == "quote.txt"
    assert {hit.name for hit in results.hits if hit.related} == {"garage.txt", "rechnung.md"}
    assert (results.total, results.related) == (4, 2)
    assert papers.found("car repair", ranker="meaning") == papers.found("car repair")
    assert papers.found("car repair", ranker="bm25") == ["quote.txt", "soup.txt"]


def test_counts_agree_with_the_results(papers):
    search = papers.library.search
    facets = search.facets("car repair")
    assert sum(facet.count for facet in facets.kinds) == search.find("car repair").total
    for facet in (*facets.kinds, *facets.folders):
        assert search.find(f"{facet.filter} car repair").total == facet.count


@pytest.mark.parametrize(
    "query, expected",
    [
        ("4417", ["garage.txt"]),
        ("garage 4417", ["garage.txt"]),
        ('"car repair"', ["quote.txt"]),
        ("car ext:md", ["Alt/rechnung.md"]),
        ("car -werkstatt -clutch", ["quote.txt"]),
        ("xqzt", []),
    ],
)
def test_numbers_quotes_filters_and_nonsense_are_not_padded(papers, query, expected):
    assert papers.found(query) == expected


def test_a_word_that_means_something_is_not_respelt_into_another(shelf):
    turn_on_meaning(shelf.fill({"wall.txt": "A terrine at the gate.", "pet.txt": "Take the dog to the vet."}).library)
    right, typo = map(shelf.library.search.find, ("terrier", "terine"))
    assert right.did_you_mean == "terrine"
    assert ([hit.name for hit in right.hits], right.corrected) == (["pet.txt"], False)
    assert ([hit.name for hit in typo.hits], typo.corrected) == (["wall.txt"], True)


def test_a_dictionary_word_is_not_respelt_beside_other_words(shelf):
    turn_on_meaning(shelf.fill({"wall.txt": "A terrine at the gate.", "pet.txt": "Take the dog to the vet."}).library)
    found = shelf.library.search.find("terrier vet")
    assert (found.corrected, found.did_you_mean, found.hits[0].name) == (False, "terrine vet", "pet.txt")


def test_a_dictionary_word_that_nothing_is_about_only_gets_a_suggestion(shelf):
    turn_on_meaning(shelf.fill({"pet.txt": "Tell the vet."}).library)
    found = shelf.library.search.find("telly")
    assert (found.hits, found.corrected, found.did_you_mean) == ([], False, "tell")


def test_the_command_line_says_what_is_related(papers):
    assert "related by meaning" in papers.run("search", "singing")[1]
    answer = json.loads(papers.run("search", "singing", "--json")[1])
    assert [(hit["name"], hit["related"]) for hit in answer["hits"]] == [("choir.txt", True)]


def test_similar_files_need_no_word_in_common(papers, tmp_path):
    (outside := tmp_path / "new.txt").write_text("Singing at a concert")
    similar = papers.library.search.similar
    assert {hit.name for hit in similar(papers.root / "Alt/rechnung.md").hits} == {"garage.txt", "quote.txt"}
    assert [hit.name for hit in similar(outside).hits][:1] == ["choir.txt"]


def test_a_damaged_model_leaves_search_by_words(shelf):
    turn_on_meaning(shelf.fill(FILES).library)
    (shelf.home / "model" / "model.onnx").write_bytes(b"cut short")
    assert shelf.found("clutch") == shelf.found("clutch") == ["garage.txt"]
    assert ["by words only" in notice for notice in shelf.library.take_notices()] == [True]
    with pytest.raises(MinerError, match="cannot be loaded"):
        shelf.found("clutch", ranker="meaning")
    turn_on_meaning(shelf.library)
    assert shelf.found("singing") == ["choir.txt"]
