import io
import os
import sys
import time
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.errors import MinerError, QueryError
from desktop_miner.features.reports import breakdowns
from desktop_miner.features.reports.breakdowns import percentages
from desktop_miner.values.reports import BREAKDOWNS, Selection
from tests.shelf import mailbox

YEAR = date.today().year
# Only Linux takes any bytes for a name.
ODD = ['say "hi" (1)', "line\nbreak", os.fsdecode(b"caf\xe9")] if sys.platform == "linux" else ["say hi (1)"]


def new_year(year):
    return time.mktime((year, 1, 1, 0, 0, 0, 0, 0, -1))


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("inside.txt", "a walrus in a zip")
    write = shared_shelf.write
    write("README", "about the heron")
    write("empty.txt", "")
    write("box.zip", archive.getvalue())
    write("Mail/old.mbox", mailbox(["walrus one", "walrus two", "three"]))
    write("Photos/a.jpg", b"a" * 999, new_year(YEAR - 3) - 1)
    write("Photos/b.JPEG", b"b" * 1000, new_year(YEAR - 3))
    write("Photos/2020/film.mp4", b"c" * 10_000, new_year(YEAR + 2))
    write("Photos extra/broken.pdf", b"%PDF-1.4 nothing", 86_400)
    write("Notes/walrus.txt", "the walrus and the heron")
    write("Notes/heron.md", "the heron alone. State: heron. Set: heron. Path: heron.")
    for name in ODD:
        write(f"{name}/{name}.txt", f"odd {len(name)}")
    shared_shelf.index()
    return shared_shelf


def files_found(shelf, query):
    hits = shelf.hits(query)
    assert all(hit.member is None for hit in hits), query
    return [path for hit in hits for path in (hit.path, *hit.copies)]


def test_every_file_on_disk_counts_once(shelf):
    on_disk = [path for path in shelf.root.rglob("*") if path.is_file()]
    stats = shelf.library.reports.stats()
    assert (stats.files, stats.bytes) == (len(on_disk), sum(path.stat().st_size for path in on_disk))
    formats = {share.name: (share.files, share.kind) for share in stats.formats}
    assert (formats["jpg"], formats["mbox"], formats[""]) == ((2, "picture"), (1, "mail"), (1, "other"))
    assert stats.searchable == 5 + len(ODD)
    assert [shelf.name(file.path) for file in (stats.largest[0], stats.oldest[0])] == [
        "Photos/2020/film.mp4",
        "Photos extra/broken.pdf",
    ]


def test_files_at_an_edge_go_to_the_later_row(shelf):
    stats = shelf.library.reports.stats(Selection(under=str(shelf.root / "Photos")))
    assert [share.name for share in stats.years] == [str(YEAR - 4), str(YEAR - 3), f"After {YEAR}"]
    assert [share.name for share in stats.sizes] == ["Under 1 kB", "1 kB to 10 kB", "10 kB to 100 kB"]
    assert [(one.name, one.files, one.has_folders) for one in stats.folders] == [
        ("2020", 1, False),
        ("Files in Photos", 2, False),
    ]


@pytest.mark.parametrize(
    ("choose", "files"),
    [
        (lambda root: Selection(), 10 + len(ODD)),
        (lambda root: Selection(under=str(root / "Photos")), 3),
        (lambda root: Selection(under=str(root / ODD[-1])), 1),
        (lambda root: Selection(query="heron"), 3),
        (lambda root: Selection(query="heron) OR (alone"), 3),
        (lambda root: Selection(query="ext:jpg,md"), 3),
        (lambda root: Selection(query="walrus"), 3),
        (lambda root: Selection(query="heron", under=str(root / "Notes")), 2),
        (lambda root: Selection(paths=(str(root / "README"), str(root / "Mail/old.mbox"), str(root / "gone"))), 2),
    ],
)
def test_each_row_is_a_search_for_exactly_its_files_and_rows_add_up(shelf, choose, files):
    stats = shelf.library.reports.stats(choose(shelf.root))
    everything = sorted(files_found(shelf, stats.query))
    assert stats.files == len(everything) == files
    for part in BREAKDOWNS:
        rows = stats.rows(part)
        found = [files_found(shelf, row.query) for row in rows]
        assert sorted(path for paths in found for path in paths) == everything, part
        if part not in ("largest", "oldest"):
            assert [(row.files, row.bytes) for row in rows] == [(len(f), sum(map(os.path.getsize, f))) for f in found]
            assert sum(row.files_percent for row in rows) == pytest.approx(100)
            assert sum(row.bytes_percent for row in rows) == pytest.approx(100)


def test_the_smallest_of_very_many_folders_are_one_row(shelf, monkeypatch):
    monkeypatch.setattr(breakdowns, "MOST_FOLDERS", 2)
    stats = shelf.library.reports.stats()
    rest = next(share for share in stats.folders if share.name.endswith("smaller folders"))
    assert len(files_found(shelf, rest.query)) == rest.files
    assert sum(share.files for share in stats.folders) == stats.files


def test_a_set_that_is_gone_says_so(shelf):
    query = shelf.library.reports.stats(Selection(paths=(str(shelf.root / "README"),))).query
    (shelf.home / "cache/sets" / query.removeprefix("set:")).write_bytes(b"damaged")
    with pytest.raises(QueryError, match="Open the report again"):
        shelf.hits(query)


@pytest.mark.parametrize("query", ["is:heron", "state:heron", "in:heron", "set:heron", "path:heron"])
def test_everyday_words_before_a_colon_stay_text(shelf, query):
    assert "Notes/heron.md" in shelf.found(query)


def test_bad_selections(shelf):
    assert shelf.library.reports.stats(Selection(paths=())).formats == []
    with pytest.raises(MinerError, match="no folder"):
        shelf.library.reports.stats(Selection(under=str(shelf.root / "nowhere")))
    with pytest.raises(QueryError):
        shelf.library.reports.stats(Selection(query="size:big"))


def test_several_folders_one_of_them_offline(tmp_path):
    from desktop_miner import Library

    for name in ("Drive/Work", "Desk"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "film.mp4").write_text(name)
    with Library(tmp_path / "home") as library:
        assert library.reports.stats().files == 0
        library.index(tmp_path / "Drive/Work", tmp_path / "Desk")
        (tmp_path / "Drive").rename(tmp_path / "away")
        library.index()
        stats = library.reports.stats()
        assert (stats.folder, [share.name for share in stats.folders]) == (None, ["Work", "Desk"])
        assert {share.name: share.files for share in stats.states} == {"offline": 1, "name-only": 1}


@given(st.lists(st.integers(0, 10**15), max_size=300))
def test_percentages_add_up_and_are_near_the_truth(values):
    shares = percentages(values)
    assert round(sum(shares), 6) == (100 if sum(values) else 0)
    assert all(
        abs(share - 100 * value / (sum(values) or 1)) <= 0.01 for share, value in zip(shares, values, strict=True)
    )
