import pytest

from tests.engine.readers.container_samples import glyphs, xps
from tests.engine.readers.samples import documents, only, page_picture, parts_of, saved, stored, text_of, zipped


@pytest.mark.parametrize("name", ["allotment.mobi", "allotment.azw3"])
def test_a_kindle_book_is_read_across_its_records(name):
    document = only(name, stored(name))
    rows = [f"Row {number}: Äpfel, яблоки, 林檎" for number in range(150)]
    lines = ["Spring", "Sow parsnips in March.", *rows, "Autumn", "Lift the last potatoes."]
    assert text_of(document).splitlines() == lines
    assert (document.title, document.author, document.date.year) == ("The Allotment", "Ada Grün", 2020)


@pytest.mark.parametrize(
    ("offset", "value", "reason"),
    [(12, b"\0\2", "copy-protected"), (0, b"DH", "kindle-variant")],
    ids=["drm", "huffman"],
)
def test_a_kindle_book_that_cannot_be_read_keeps_its_title(offset, value, reason):
    book = bytearray(stored("allotment.mobi"))
    start = int.from_bytes(book[78:82]) + offset
    book[start : start + 2] = value
    document = only("a.azw", bytes(book))
    assert (document.reason, document.title, document.pages) == (reason, "The Allotment", [])


def test_a_kindle_book_that_is_cut_off_gives_its_start():
    book = stored("allotment.mobi")
    document = only("a.mobi", book[: int.from_bytes(book[94:98]) + 20])
    assert document.state == "partial"
    assert "Sow parsnips" in text_of(document)


def test_djvu_gives_its_text_layer_by_page():
    assert only("a.djvu", stored("allotment.djvu")).pages == ["Sow parsnips in March", "Grüße from the shed"]


def test_djvu_without_a_text_layer_awaits_ocr():
    without_text = stored("allotment.djvu").replace(b"TXTz", b"XXXX").replace(b"TXTa", b"XXXX")
    assert only("a.djvu", without_text).state == "needs-ocr"


def test_xps_joins_runs_by_their_positions():
    first = (
        glyphs("In") + glyphs("voice", 10) + glyphs("total", 39) + glyphs("41.50", 200) + glyphs("{}{Thanks}", 0, 12)
    )
    assert only("a.oxps", xps([first, glyphs("Terms")])).pages == ["Invoice total\t41.50\n{Thanks}", "Terms"]


def test_xps_parts_may_be_stored_in_pieces():
    parts = parts_of(xps([glyphs("Terms")]))
    listing = parts.pop("1/a.fdoc")
    parts |= {"1/a.fdoc/[1].last.piece": listing[20:], "1/a.fdoc/[0].piece": listing[:20]}
    assert only("a.xps", zipped(parts)).pages == ["Terms"]


def test_an_xps_page_without_text_hands_on_its_scan():
    data = xps(['<ImageBrush ImageSource="/scan.png"/>'], {"scan.png": saved(page_picture("Warranty"), "PNG")})
    assert [(each.member, each.state) for each in documents("a.xps", data)][1:] == [("scan.png", "needs-ocr")]
