from datetime import datetime

import pytest

from tests.engine.readers.container_samples import keynote, numbers, pages
from tests.engine.readers.samples import documents, only, pdf, text_of, zipped


@pytest.mark.parametrize("name", ["letter.pages", "letter"])
def test_pages_gives_its_body_and_then_its_text_boxes(name):
    document = only(name, pages("Köln, den 14.03.2023\u2028Dear\x0e Kim,\ufffc", box="Paid"))
    assert document.pages == ["Köln, den 14.03.2023\nDear Kim,\nPaid"]
    assert document.date == datetime(2023, 3, 14)


def test_keynote_gives_its_slides_in_order_and_no_template():
    document = only("talk.key", keynote(["Welcome", "Route", "Questions"]))
    assert (document.pages, document.paged) == (["Welcome", "Route", "Questions"], True)


@pytest.mark.parametrize("version", [4, 5])
def test_numbers_gives_rows(version):
    rows = [["Item", "Paid", "Amount"], ["Boiler", datetime(2024, 3, 1), 31240], ["Refund", None, -500]]
    assert only("costs.numbers", numbers(rows, version)).pages == [
        "Costs\nItem\tPaid\tAmount\nBoiler\t2024-03-01\t312.4\nRefund\t\t-5"
    ]


@pytest.mark.parametrize(
    "secret", ["c2VjcmV0IHRva2Vu\n", '<?xml version="1.0"?><Key>secret</Key>', '{"key": "secret"}']
)
def test_a_key_file_that_is_no_presentation_is_not_read(secret):
    document = only("server.key", secret)
    assert (document.state, document.pages) == ("name-only", [])


def test_the_format_from_before_2013_is_found_by_its_preview():
    old = zipped({"index.xml": "<a/>", "buildVersionHistory.plist": "", "QuickLook/Preview.pdf": pdf("Dear Kim")})
    document, preview = documents("letter.pages", old)
    assert document.reason == "export-as-office"
    assert "Dear Kim" in text_of(preview)


def test_an_encrypted_document_is_locked():
    assert only("a.pages", zipped({"Index/Document.iwa": b"\x91\x07", ".iwpv2": b"\2\0"})).state == "locked"


def test_a_zip_that_merely_holds_an_index_zip_is_an_archive():
    found = documents("backup.zip", zipped({"site/Index.zip": zipped({"a.txt": "words"})}))
    assert text_of(found[-1]) == "words"
