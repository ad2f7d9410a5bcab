"""Texts that are stored in parts, and texts that keep changing."""

import io
import random
import zipfile

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from desktop_miner.engine import readers
from desktop_miner.engine.indexing import reanalysis
from desktop_miner.engine.indexing.throttle import Throttle
from desktop_miner.engine.readers import limits
from desktop_miner.engine.store import blocks
from desktop_miner.engine.text.tokens import words
from desktop_miner.engine.workspace import Workspace
from tests.shelf import Shelf, wait_until

ROWS = 4400
TABLE = "".join(f"ref{row:06}x {' ' * 1000}paid\n" for row in range(ROWS)) + "cormorants 4471 0093 2210\n"


@pytest.fixture
def table(shelf):
    shelf.fill({"orders.csv": TABLE, "note.txt": "a note"})
    shelf.index()
    return shelf


def assert_found_everywhere(shelf: Shelf, name="orders.csv"):
    for query in ("ref000001x", "ref004399x", '"ref004399x paid"', "ref00439*", "cormorant", "447100932210"):
        assert shelf.found(query) == [name], query
    assert "ref004399x" in shelf.hits("ref004399x")[0].snippet
    assert not shelf.found('"ref004400x"') and shelf.faults() == []


def test_every_part_is_found_but_its_numbers_stay_out_of_the_vocabulary(table):
    assert_found_everywhere(table)
    with Workspace(table.home).reading() as index:
        assert [word for _, _, word in index.vocabulary.among(["ref000001x", "ref004399x"])] == ["ref000001x"]


def test_a_snippet_looks_only_in_the_later_part_that_has_the_word(shelf):
    chance = random.Random(1)
    rows = [f"id{chance.getrandbits(32):08x}" for _ in range(450_000)]
    shelf.fill({"ids.csv": "\n".join(rows)})
    with Workspace(shelf.home).reading() as index:
        flags = index.texts.likely(1, [[[rows[-1]]]])
    assert {number // blocks.PART_BLOCKS for number, (flag,) in enumerate(flags) if flag} - {0} == {2}
    assert rows[-1] in shelf.hits(rows[-1])[0].snippet


def test_a_phrase_runs_from_one_part_into_the_next(table):
    first, second, _ = blocks.split_in_parts([TABLE])
    around = [*first[-1][1].split()[-2:], *second[0][1].split()[:2]]
    assert table.found('"' + " ".join(around) + '"') == ["orders.csv"]


def test_no_part_outlives_its_text(table):
    table.write("orders.csv", "ref000001x only", None)
    table.index()
    assert not table.found('"ref004399x"') and table.faults() == []
    (table.root / "orders.csv").unlink()
    table.index()
    assert not table.traces_of("cormorant")


def test_a_new_analyser_keeps_every_part(table):
    space = Workspace(table.home)
    with space.index.writing() as writer:
        writer.start_analyser(0)
        space.index.database.run("DELETE FROM later_index")
    reanalysis.run(space, lambda progress: None)
    space.close()
    assert_found_everywhere(table)


def test_a_long_member_and_the_one_after_it_are_read(shelf):
    with zipfile.ZipFile(shelf.root / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("orders.csv", TABLE)
        archive.writestr("note.txt", "puffin")
    shelf.index()
    assert [hit.member for word in ("ref004399x", "puffin") for hit in shelf.hits(word)] == ["orders.csv", "note.txt"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("start", ["", "plain words\r\n" * 400])
def test_pieces_give_the_same_text_as_the_whole(monkeypatch, encoding, start):
    monkeypatch.setattr(limits, "TEXT_PIECE_BYTES", 1024)
    text = start + "Die Größe der Küche ist für uns schön, aber die Tür hängt.\r\n" * 200
    document = next(readers.read(io.BytesIO(text.encode(encoding)), "a.csv", readers.Options(in_pieces=True)))
    assert "".join([*document.pages, *document.rest]) == text.replace("\r", "")


@pytest.mark.parametrize(
    ("name", "start", "entry"),
    [
        ("a.json", "[", '{"note": "Caf\\u00e9\\n42"},\n'),
        ("a.xml", '<?xml version="1.0"?><all>', '<row kind="note"><b>Caf&#233;</b><![CDATA[42]]></row>\n'),
    ],
)
def test_large_data_is_read_in_pieces_without_its_syntax(monkeypatch, name, start, entry):
    monkeypatch.setattr(limits, "TEXT_PIECE_BYTES", 1024)
    monkeypatch.setattr(limits, "PARSED_BYTES", 2048)
    stream = io.BytesIO((start + entry * 300).encode())
    document = next(readers.read(stream, name, readers.Options(in_pieces=True)))
    assert words("".join([*document.pages, *document.rest]))[-900:] == ["note", "café", "42"] * 300


@pytest.mark.parametrize(
    "body",
    [
        "<p>Caf&eacute; <b>Gr</b>öße</p>" * 300,
        "<TABLE>" + "<TR><TD>rent</TD><TD>4.50</TD></TR>" * 300 + "</TABLE><p>end",
        "<pre>" + "one\ntwo<br>" * 500 + "</pre>" + "<p>one\ntwo" * 500,
        ("<p>shown<script>" + "write('<p>hidden') ;" * 200 + "</script><!-- " + "<div> gone " * 300 + "-->") * 3,
        '<script src="a.js"/>' + "<li>one two" * 500,
        "no tag at all " * 1000,
        """<p><a title="<p>tip<script>" data-note='<br><!--'>word</a>""" * 300,
    ],
    ids=["prose", "table", "pre", "script", "xhtml", "no tags", "tags in attributes"],
)
def test_a_long_web_page_gives_the_same_text_in_parts(monkeypatch, body):
    monkeypatch.setattr(limits, "TEXT_PIECE_BYTES", 1024)
    page = f"<html><head><title>Accounts</title></head><body>{body}".encode()
    whole, cut = (next(readers.read(io.BytesIO(page), "a.html", readers.Options(in_pieces=way))) for way in (0, 1))
    pieces = [*cut.pages, *cut.rest]
    assert "".join(pieces).strip() == whole.pages[0] and cut.title == "Accounts"
    assert len(pieces) > 1 or "<" not in body


def test_a_long_web_page_keeps_its_declared_encoding_past_a_long_style_sheet(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_PIECE_BYTES", 1024)
    page = '<html><meta charset="windows-1250"><style>' + "p { margin: 0 }\n" * 300 + "</style><p>Účet za vodu"
    document = next(readers.read(io.BytesIO(page.encode("cp1250")), "a.html", readers.Options(in_pieces=True)))
    assert "".join([*document.pages, *document.rest]).strip() == "Účet za vodu"


@seed(1)
@settings(max_examples=30, deadline=None)
@given(st.lists(st.integers(0, 20_000), max_size=6))
def test_blocks_do_not_depend_on_the_pieces(counts):
    pieces = ["word " * count for count in counts]
    assert [block for part in blocks.split_in_parts(pieces) for block in part] == list(blocks.split("".join(pieces)))


def test_a_large_text_that_keeps_changing_is_read_ever_less_often():
    throttle, reads = Throttle(), []
    for now in range(0, 7200, 2):
        if throttle.release(now) or not throttle.holds_back("app.log", now):
            throttle.note_read("app.log", 10_000_000, now)
            reads.append(now)
    assert reads[:4] == [0, 40, 120, 280] and len(reads) < 12
    throttle.note_read("app.log", 10_000_000, 20_000)
    assert not throttle.holds_back("app.log", 20_040)


def test_a_short_text_is_never_held_back():
    throttle = Throttle()
    throttle.note_read("note.txt", 5000, 0)
    assert not throttle.holds_back("note.txt", 0)


def test_the_watcher_reads_a_change_that_it_held_back(shelf):
    filler = "line\n" * 200_000
    shelf.write("app.log", "heron")
    shelf.index()
    with shelf.start("watch") as watcher:
        try:
            for word in ("osprey", "puffin"):
                shelf.write("app.log", filler + word, None)
                wait_until(lambda: shelf.found(f'"{word}"') == ["app.log"])  # noqa: B023
        finally:
            watcher.terminate()
