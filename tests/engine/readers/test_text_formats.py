import json
import subprocess
import sys

import pytest

from desktop_miner.engine.readers import is_current, limits, wants_content
from tests.engine.readers.samples import documents, docx, epub, mail, only, pdf, stored, text_of

RECEIPT = "Voilà the café receipt from Zürich, paid in full on Monday.\n" * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", [RECEIPT, "Only plain letters here.\n"])
def test_encodings(encoding, text):
    document = only("a.TXT", text.replace("\n", "\r\n").encode(encoding))
    assert (document.pages, document.state, document.title) == ([text], "indexed", "")


def test_terminal_colours_do_not_stick_to_words():
    assert only("build.log", "\x1b[32mpassed\x1b[0m").pages == ["passed"]


def test_an_empty_text_is_indexed():
    assert only("a.txt", b"").state == "indexed"


def test_text_past_the_limit_is_partial(monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 1001)
    document = only("a.txt", "äö " * 1000)
    assert document.state == "partial"
    assert set(text_of(document).split()) == {"äö"}


def test_plain_text_needs_no_heavy_library():
    program = (
        "import io, sys; from desktop_miner.engine.readers import Options, read;"
        "list(read(io.BytesIO(b'words'), 'a.txt', Options())); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert "desktop_miner.engine.readers.plain" in modules
    assert not {"pypdf", "pypdfium2", "PIL", "office_oxide", "olefile", "selectolax"} & set(modules)


@pytest.mark.parametrize(
    ("text", "title"),
    [("# Shed plans #\r\nText", "Shed plans"), ("---\ntitle: 'Shed'\n---\n# Roof", "Shed"), ("Text\n# Roof", "")],
)
def test_markdown_title(text, title):
    assert only("a.md", text).title == title


def test_a_web_page_reads_as_shown():
    document = only(
        "a.html",
        "<title>Stay</title><meta name=author content=Kim><script>var secret</script><style>p{}</style>"
        "<p>sea<b>side</b>\n hotel &amp; spa</p><p>rooms<br>views</p><table><tr><td>one<td>two<tr><td>three</table>"
        "<pre>first\nsecond</pre><img alt=harbour src='data:AAAA'><input type=password value=hunter>",
    )
    assert document.pages == ["seaside hotel & spa\nrooms\nviews\none\ttwo\nthree\nfirst\nsecond\nharbour"]
    assert (document.title, document.author) == ("Stay", "Kim")


def test_a_book_reads_in_order():
    document = only("a.epub", epub(["Ebb", "Flow"]))
    assert (document.pages, document.title, document.author) == (["Ebb\n\nFlow"], "Tides", "Ada Voss")


@pytest.mark.parametrize(("part", "state"), [("book/font.otf", "indexed"), ("book/chapter%200.xhtml", "locked")])
def test_only_encrypted_chapters_lock_a_book(part, state):
    listing = f'<encryption><CipherReference URI="{part}"/></encryption>'
    assert only("a.epub", epub(["Ebb"], {"META-INF/encryption.xml": listing})).state == state


def test_xml_gives_text_and_values():
    assert only("a.xml", '<a><b place="Oban">fer<i>ry</i></b><c>times</c></a>').pages == ["Oban\nferry\ntimes"]


def test_broken_xml_is_read_as_text():
    assert "fish & chips" in text_of(only("a.xml", "<a>fish & chips</b>"))


def test_external_entities_are_not_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("outsider")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]><a>inside &e;</a>'
    text = text_of(only("a.xml", xml))
    assert "inside" in text
    assert "outsider" not in text


def test_json_escapes_are_resolved():
    data = json.dumps({"note": "café\nnext 🐟", "photo": "QUJD" * 200}) + r' "\ud800"'
    assert only("a.json", data).pages == ['{"note": "café\nnext 🐟", "photo": ""} "\ufffd"']


def test_a_notebook_gives_cells_and_outputs():
    outputs = [{"text": ["forty", "two"]}, {"data": {"image/png": "QUJD", "text/plain": ["a plot"]}}]
    cells = [{"source": ["# Tides"]}, {"source": "print(x)", "outputs": outputs}]
    assert only("a.ipynb", json.dumps({"cells": cells})).pages == ["# Tides\n\nprint(x)\n\nfortytwo\n\na plot"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>Mind</i>\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\nit"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000 line:0\nMind\n\n00:03.000 --> 00:04.000\nit"),
        ("a.ass", "[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\b1}Mind\\Nit"),
    ],
)
def test_subtitles_give_only_speech(name, text):
    assert text_of(only(name, text)).split() == ["Mind", "it"]


def test_a_contact():
    document = only(
        "a.vcf",
        "BEGIN:VCARD\r\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:In=C3=\r\n=A8s\r\nNOTE:keeps b\r\n ees\\, too\r\n"
        "item1.TEL;TYPE=cell:555 0100\r\nPHOTO;ENCODING=b:QUJD\r\nBDAY:1961-05-02\r\nEND:VCARD\r\n",
    )
    assert document.pages == ["Inès\nkeeps bees, too\n555 0100\n1961-05-02"]
    assert (document.title, document.date) == ("Inès", None)


def test_an_appointment():
    document = only(
        "a.ics",
        "BEGIN:VCALENDAR\nBEGIN:VTIMEZONE\nDTSTART:19810329T020000\nEND:VTIMEZONE\nBEGIN:VEVENT\nSUMMARY:Dentist\n"
        'DTSTART:20230314T093000Z\nATTENDEE;CN="Kim: driver":mailto:kim@example.org\nEND:VEVENT\nEND:VCALENDAR\n',
    )
    assert document.pages == ["Dentist\n2023-03-14\nKim: driver kim@example.org"]
    assert document.date.isoformat() == "2023-03-14T09:30:00+00:00"


@pytest.mark.parametrize(
    ("name", "data", "reader"),
    [
        ("download", pdf("words"), "pdf"),
        ("a.txt", docx("<w:p/>"), "word"),
        ("a.doc", stored("letter.rtf"), "rtf"),
        ("a.docx", stored("letter.doc"), "old_word"),
        ("a.zip", stored("accounts.ods"), "opendocument"),
        ("a.xls", b"<html><table><tr><td>1", "web"),
        ("a.xls", b"one\ttwo\n", "plain"),
        ("1700000000.M1P2.laptop:2,S", mail("Hello"), "mail"),
        ("a.txt", mail("Hello"), "plain"),
        ("LICENCE", b"Do as you like.", "plain"),
        ("a.xyz", bytes(range(256)) * 8, "none"),
        ("recording.ts", bytes(range(256)) * 8, "none"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_content_decides_where_the_extension_cannot(name, data, reader):
    document = documents(name, data)[0]
    assert document.reader.partition(":")[0] == reader
    assert document.state == ("name-only" if reader == "none" else "indexed")


def test_reader_versions():
    assert is_current(only("a.txt", "words").reader)
    assert is_current(only("a.mkv", "").reader)
    assert not is_current("plain:0")
    assert not is_current("retired:1")


def test_films_and_disk_images_are_not_wanted():
    assert [wants_content(name) for name in ("a.MKV", "a.iso", "a.pdf", "a.xyz")] == [False, False, True, True]


def test_a_table_keeps_its_empty_cells_and_its_rows():
    page = "<p>Before<table><tr> <th>a</th> <th><p>b</p></th><th>c <tr><td></td><td> <td><p>d</table>after"
    assert only("table.html", page).pages == ["Before\na\tb\tc\n\t\td\nafter"]


def test_a_bad_line_or_a_missing_end_costs_a_card_nothing_else():
    card = "BEGIN:VCARD\nFN:Kim\nstray words\nTEL;X-Custom(CHARSET=UTF-8,=41):555 0100\nNOTE:bees"
    assert only("a.vcf", card).pages == ["Kim\n555 0100\nbees"]
    event = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY;no value:Dentist\nATTENDEE;CN=Okafor, Kim:mailto:kim@example.org"
    assert only("a.ics", event).pages[0].replace(", ", ",") == "Dentist\nOkafor,Kim kim@example.org"
