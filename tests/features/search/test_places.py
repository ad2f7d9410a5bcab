"""Photos are found, filtered and grouped by where they were taken."""

import pytest
from PIL.ExifTags import GPS

from desktop_miner.engine.readers.geocoding import locality_at
from desktop_miner.errors import QueryError
from desktop_miner.model import Place
from tests.engine.readers.test_media import jpeg


def photo(north, east):
    sides = {GPS.GPSLatitudeRef: "NS"[north < 0], GPS.GPSLongitudeRef: "EW"[east < 0]}
    return jpeg(sides | {GPS.GPSLatitude: (abs(north), 0.0, 0.0), GPS.GPSLongitude: (abs(east), 0.0, 0.0)})


@pytest.fixture(scope="module")
def album(shared_shelf):
    positions = {"a": (48.8584, 2.2945), "b": (33.661, -95.555), "c": (40.71, -74.0), "d": (53.96, -1.08)}
    files = {f"{name}.jpg": photo(*position) for name, position in positions.items()}
    return shared_shelf.fill(files | {"note.txt": "We should go to Paris."})


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("paris", ["a.jpg", "b.jpg", "note.txt"]),
        ("place:paris", ["a.jpg", "b.jpg"]),
        ('place:"Paris, Texas"', ["b.jpg"]),
        ("place:ile-de-france", ["a.jpg"]),
        ('place:"new york"', ["c.jpg"]),
        ("place:York", ["d.jpg"]),
        ('kind:picture -place:"united states"', ["a.jpg", "d.jpg"]),
        ("place:Atlantis", []),
    ],
)
def test_words_and_the_filter(album, query, names):
    assert sorted(album.found(query)) == names


def test_a_filter_without_a_name_is_refused(album):
    with pytest.raises(QueryError, match="Give a town"):
        album.found('place:","')


def test_each_chip_leaves_what_it_counts(album):
    chips = album.library.search.facets("kind:picture").places
    assert sorted(chip.label for chip in chips) == ["New York City", "Paris", "Paris", "York"]
    assert all(len(album.found(chip.filter)) == chip.count == 1 for chip in chips)


def test_the_preview_names_the_place(album):
    preview = album.library.search.preview(Place(str(album.root / "a.jpg")))
    assert preview.locality == "Paris, Île-de-France, France"


def test_far_from_a_town_only_the_region_is_named_and_at_sea_nothing():
    across_the_date_line = locality_at(-16.8, -179.99)
    assert (across_the_date_line.town, across_the_date_line.country) == ("", "Fiji")
    assert locality_at(30, -40) is None and locality_at(90, 0) is None


@pytest.mark.parametrize("query", ["photos in France", "Fotos aus Frankreich", "foto Parigi Francia"])
def test_a_place_beside_a_word_for_photos_is_understood_in_any_language(album, query):
    results = album.library.search.find(query)
    assert (results.hits[0].name, results.hits[0].missing) == ("a.jpg", [])
    assert results.understood[-1].filter == "place:France"
    assert album.library.search.find("Paris").understood == []
