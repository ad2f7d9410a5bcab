import pytest

from desktop_miner import Library

BILLS = {
    "b/one.txt": {"from": "Zeta", "type": "invoice", "total": "5.00 EUR", "due": "2031-01-01"},
    "c/two.txt": {"from": "Émile", "type": "receipt", "total": "120.00 EUR", "due": "2030-01-01"},
    "a/three.txt": {"from": "acme", "type": "contract", "total": "30.00 EUR", "due": "2032-01-01"},
    "d/unknown.txt": {},
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    base = tmp_path_factory.mktemp("sorting")
    for name in BILLS:
        (base / "files" / name).parent.mkdir(parents=True)
        (base / "files" / name).write_text(f"some words about {name}")
    with Library(base / "home") as library:
        library.index(base / "files")
        for name, facts in BILLS.items():
            if facts:
                library.facts.correct(base / "files" / name, facts)
        yield library


def order(library, sort, reverse):
    """A hit at a time, so that each comes from a sort of all the matches."""
    pages = (library.search.find("", sort=sort, reverse=reverse, limit=1, offset=at) for at in range(len(BILLS)))
    return [page.hits[0].name.removesuffix(".txt") for page in pages]


@pytest.mark.parametrize(
    ("sort", "names"),
    [("issuer", "three two one"), ("type", "three one two"), ("total", "two three one"), ("due", "two one three")],
)
def test_files_without_the_fact_come_last_in_either_order(library, sort, names):
    assert order(library, sort, False) == [*names.split(), "unknown"]
    assert order(library, sort, True) == [*reversed(names.split()), "unknown"]


@pytest.mark.parametrize(("sort", "names"), [("name", "one three two unknown"), ("folder", "three one two unknown")])
def test_names_and_folders_sort_both_ways(library, sort, names):
    assert order(library, sort, False) == order(library, sort, True)[::-1] == names.split()
