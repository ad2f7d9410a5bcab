import pytest

from desktop_miner.features.search import scorer

FILES = {
    "fern.txt": "The fern is dying.",
    "tool.txt": "A die for cutting threads.",
    "walk.txt": "Walk there with them.",
    "cafe.txt": "Éclairs, 19 euros",
    "diary.txt": "Nothing much",
    "Dishes/soup.txt": "Leek soup",
}


@pytest.fixture(scope="module")
def filled(shared_shelf):
    shared_shelf.fill(FILES)
    return shared_shelf


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("dy*", {"fern.txt"}),
        ("di*", {"tool.txt", "diary.txt", "Dishes/soup.txt"}),
        ("th*", {"fern.txt", "tool.txt", "walk.txt"}),
        ("ec*", {"cafe.txt"}),
        ("1*", {"cafe.txt"}),
        ("zz*", set()),
    ],
)
def test_a_short_prefix_finds_just_the_words_that_start_with_it(filled, monkeypatch, query, wanted):
    assert set(filled.found(query)) == wanted
    monkeypatch.setattr(scorer, "_SHORT_PREFIX", 0)
    assert set(filled.found(query)) == wanted
