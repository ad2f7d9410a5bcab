import io
import struct

import pytest
from olefile import OleFileIO

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.office.number_formats import NumberFormats
from tests.engine.readers.binary_samples import ole, wide, xlsb_record
from tests.engine.readers.samples import (
    documents,
    docx,
    links,
    office,
    only,
    page_picture,
    parts_of,
    pptx,
    saved,
    stored,
    text_of,
    zipped,
)


def assert_properties(document, title):
    assert (document.state, document.title, document.author) == ("indexed", title, "Inès Okafor")


@pytest.mark.parametrize("format", ["docx", "doc", "odt", "fodt", "rtf"])
def test_everything_in_a_letter(format):
    document = only(f"letter.{format}", stored(f"letter.{format}"))
    assert_properties(document, "Boiler service")
    assert document.date.date().isoformat() == "2023-03-14"
    for phrase in (
        "We replaced the thermostat and the valve on Monday.",
        "Heron Heating letterhead",
        "Registered in Fife",
        "Guaranteed for two winters",
        "Ask about the flue",
        "Keep this receipt",
        "Grüße, Привет, 東京",
        "Labour\tNinety",
    ):
        assert text_of(document).count(phrase) == 1, phrase


@pytest.mark.parametrize("size", [7, 100, 1500])
@pytest.mark.parametrize("name", ["letter.docx", "letter.odt", "accounts.ods", "tour.odp"])
def test_a_long_document_gives_the_same_text_in_pieces(monkeypatch, name, size):
    whole = only(name, stored(name))
    monkeypatch.setattr(limits, "TEXT_PIECE_BYTES", size)
    assert only(name, stored(name)) == whole


def opendocument(body):
    names = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text"))
    return zipped({"content.xml": f"<office:content {names}><office:body>{body}</office:body></office:content>"})


def test_a_long_opendocument_table_that_is_damaged_keeps_its_rows(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_PIECE_BYTES", 100)
    row = "<table-row><table-cell><p>Rent</p></table-cell><table-cell><p>{}</p></table-cell></table-row>"
    rows = "".join(map(row.format, [*range(50), "A & B"]))
    document = only("a.ods", opendocument(f"<spreadsheet><table>{rows}</table></spreadsheet>"))
    assert (document.state, text_of(document).splitlines()[:50]) == ("partial", [f"Rent\t{at}" for at in range(50)])


def test_an_empty_chart_placeholder_adds_nothing_to_its_slide():
    slides = "<page><p>One</p><frame><object/></frame></page><page><p>Two</p></page>"
    assert only("a.odp", opendocument(f"<presentation>{slides}</presentation>")).pages == ["One", "Two"]


def test_opendocument_text_with_metadata_is_read():
    body = "<office:text><text:p>Ask <text:meta>Dr Okafor</text:meta> first</text:p></office:text>"
    assert only("a.odt", opendocument(body)).pages == ["Ask Dr Okafor first"]


def test_a_long_word_document_that_is_damaged_keeps_its_text(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_PIECE_BYTES", 100)
    document = only("a.docx", docx("<w:p><w:t>Rent</w:t></w:p>" * 50 + "<w:p><w:t>A & B</w:t></w:p>"))
    assert (document.state, text_of(document).count("Rent")) == ("partial", 50)


@pytest.mark.parametrize("format", ["xlsx", "xls", "ods", "fods"])
def test_everything_in_a_workbook(format):
    document = only(f"accounts.{format}", stored(f"accounts.{format}"))
    assert_properties(document, "Orchard accounts")
    first, second = (set(page.replace("\t", "\n").splitlines()) for page in document.pages)
    assert document.paged
    assert first >= {"Harvest", "Äpfel 東京", "Weighed twice", "For the growers only", "Printed in the barn"}
    assert first >= {"12.5%", "1,234.50", "28.09.2023", "01067"}
    assert second >= {"Costs & plans", "Ladders", "Order more crates", "Yield by orchard"}


@pytest.mark.parametrize("format", ["pptx", "ppt", "odp", "fodp"])
def test_everything_in_a_presentation(format):
    document = only(f"tour.{format}", stored(f"tour.{format}"))
    assert_properties(document, "Lighthouse tour")
    first, second = (set(page.splitlines()) - {"Coastal Trust banner"} for page in document.pages)
    assert first == {"Welcome to the lighthouse", "Open every weekend"}
    assert second == {"The lamp burned paraffin", "Mention the foghorn", "Find a better photo"}


def test_a_presentation_saved_for_two_versions_is_read_from_the_newer():
    newer = OleFileIO(io.BytesIO(stored("tour.ppt")))
    streams = {name: newer.openstream(name).read() for name in ("Current User", "PowerPoint Document")}
    older = {"Current User": b"Kim", "PowerPoint Document": b"x", "PersistentStorage Directory": b"x"}
    assert "Welcome to the lighthouse" in only("a.ppt", ole(older | {"PP97_DUALSTORAGE": streams})).pages[0]
    assert only("a.ppt", ole(older)).reason == "damaged-or-old"


def test_a_footer_typed_on_the_master_slide():
    footer = '<draw:frame presentation:class="footer"><text:p>Harbour Board</text:p></draw:frame></style:master-page>'
    slides = stored("tour.fodp").decode().replace("</style:master-page>", footer)
    assert "Harbour Board" in only("a.fodp", slides).pages[0]


def test_a_cell_that_looks_like_a_comment_stays_whole():
    parts = parts_of(stored("accounts.xlsx"))
    parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace(b"Ladders", b"Q1 (spring): ladders")
    assert "Q1 (spring): ladders" in only("a.xlsx", zipped(parts)).pages[1]


def test_a_binary_workbook():
    cell = xlsb_record(0, bytes(17)) + xlsb_record(6, bytes(8) + wide("Quinces"))
    sheet = xlsb_record(156, struct.pack("<II", 0, 1) + wide("r0") + wide("Harvest"))
    parts = {
        "xl/workbook.bin": xlsb_record(131) + xlsb_record(143) + sheet + xlsb_record(144) + xlsb_record(132),
        "xl/_rels/workbook.bin.rels": links(("worksheet", "worksheets/sheet1.bin")),
        "xl/worksheets/sheet1.bin": xlsb_record(129) + xlsb_record(145) + cell + xlsb_record(146) + xlsb_record(130),
        "xl/worksheets/_rels/sheet1.bin.rels": links(("comments", "../comments1.bin")),
        "xl/comments1.bin": xlsb_record(637, b"\0" + wide("Weighed twice")),
    }
    assert only("a.xlsb", office("xl/workbook.bin", parts)).pages == ["Harvest\nQuinces\nWeighed twice"]


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("[$-409]dddd\\,\\ mmmm\\ d\\,\\ yyyy;@", 45197, "Thursday, September 28, 2023"),
        ("dd/mm/yy hh:mm", 45197.5, "28/09/23"),
        ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 2025550100, "(202) 555-0100"),
        ('"INV-"0000', 71, "INV-0071"),
        ("000", 12345, "12345"),
    ],
)
def test_number_formats(code, value, shown):
    formats = NumberFormats()
    formats.add_code(164, code)
    formats.add_style(164)
    assert formats.shown(0, value) == shown


@pytest.mark.parametrize(("count", "pages"), [(2, ["one\nnote", "two"]), (5, ["one\ntwo\nnote"])])
def test_word_pages_count_only_where_they_add_up(count, pages):
    body = '<w:p><w:t>one</w:t><w:footnoteReference w:id="2"/></w:p><w:p><w:lastRenderedPageBreak/><w:t>two</w:t></w:p>'
    parts = {
        "docProps/app.xml": f"<Properties><Pages>{count}</Pages></Properties>",
        "word/_rels/document.xml.rels": links(("footnotes", "notes.xml")),
        "word/notes.xml": '<notes xmlns:w="w"><footnote w:id="2"><p><t>note</t></p></footnote></notes>',
    }
    document = only("a.docx", docx(body, parts))
    assert (document.pages, document.paged) == (pages, count == 2)


def test_deleted_text_and_field_codes_are_left_out():
    body = "<w:p><w:delText>old</w:delText><w:instrText>PAGE</w:instrText><w:ins><w:t>new</w:t></w:ins></w:p>"
    assert only("a.docx", docx(body)).pages == ["new"]


def test_smartart_charts_and_the_masters_own_text():
    parts = {
        "ppt/slides/_rels/0.xml.rels": links(
            ("diagramData", "../art.xml"), ("chart", "../chart.xml"), ("slideLayout", "../slideLayouts/1.xml")
        ),
        "ppt/art.xml": "<data><p><t>Keeper</t></p></data>",
        "ppt/chart.xml": "<chart><strCache><v>Ships</v></strCache></chart>",
        "ppt/slideLayouts/1.xml": "<layout><sp><ph/><p><t>Click to edit</t></p></sp></layout>",
        "ppt/slideLayouts/_rels/1.xml.rels": links(("slideMaster", "../slideMasters/1.xml")),
        "ppt/slideMasters/1.xml": "<master><sp><p><t>Coastal Trust</t></p></sp></master>",
    }
    assert only("a.pptx", pptx(["Tour"], parts)).pages == ["Tour\nKeeper\nShips\nCoastal Trust"]


def test_embedded_files_and_pasted_scans_are_members():
    parts = {
        "word/_rels/document.xml.rels": links(("package", "embeddings/sums.xlsx"), ("image", "media/scan.png")),
        "word/embeddings/sums.xlsx": stored("accounts.xlsx"),
        "word/media/scan.png": saved(page_picture("Keep this receipt"), "PNG"),
    }
    _, sums, scan = documents("a.docx", docx("<w:p/>", parts))
    assert (sums.member, sums.title, scan.state) == ("sums.xlsx", "Orchard accounts", "needs-ocr")


def test_a_damaged_part_costs_only_itself():
    parts = parts_of(stored("letter.docx")) | {"word/comments.xml": b"\0\0"}
    document = only("a.docx", zipped(parts))
    assert document.state == "partial"
    assert "Guaranteed for two winters" in text_of(document)


def test_passwords():
    assert only("a.docx", ole({"EncryptedPackage": b"scrambled"})).state == "locked"
    assert (
        only("a.ppt", ole({"PowerPoint Document": b"x", "Current User": bytes(12) + b"\xdf\xc4\xd1\xf3...."})).state
        == "locked"
    )
    manifest = {"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}
    assert only("a.odt", zipped(parts_of(stored("letter.odt")) | manifest)).state == "locked"


def test_rtf_code_pages_links_and_pictures():
    rtf = (
        rb"{\rtf1\ansi\ansicpg1251 " + "Привет".encode("cp1251") + rb" {\pict\bin3 }}}}{\pict " + b"ab" * 500 + rb"}"
        rb'{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt{ first}}} and {\field{\*\fldinst{HYPERLINK "y"}}{\fldrslt{ '
        rb"second}}} \u-10179?\u-9185?}"
    )
    document = only("a.rtf", rtf)
    assert (text_of(document).split(), document.state) == (["Привет", "first", "and", "second", "🐟"], "indexed")


def test_office_oxide_still_words_a_locked_workbook_as_expected():
    begin = struct.pack("<HHHH12x", 0x0809, 16, 0x0600, 5)
    password = struct.pack("<HHHHH48x", 0x002F, 54, 1, 1, 1)
    assert only("a.xls", ole({"Workbook": begin + password + struct.pack("<HH", 0x000A, 0)})).state == "locked"


def test_office_oxide_still_words_a_sheet_that_is_cut_short_as_expected():
    parts = parts_of(stored("accounts.xlsx"))
    sheet = parts["xl/worksheets/sheet1.xml"]
    document = only("a.xlsx", zipped(parts | {"xl/worksheets/sheet1.xml": sheet[: sheet.index(b"</row>") + 12]}))
    assert (document.state, document.reason) == ("partial", "damaged-or-large")
    assert "unreadable" not in text_of(document)
