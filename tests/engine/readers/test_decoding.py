import pytest

from desktop_miner.engine.readers.decoding import decode
from tests.engine.readers.samples import only

LINE = "Le déménagement est prévu après la réunion.\n"


@pytest.mark.parametrize("last", ["é", "€", "😀"])
def test_text_cut_inside_its_last_character(last):
    assert only("a.txt", (LINE * 20 + last).encode()[:-1]).pages[0].startswith(LINE * 20)


@pytest.mark.parametrize("name", ["app.log", "app.txt", "app"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("zeros", [400, 20_002])
def test_a_run_of_zeros_in_a_log(name, encoding, zeros):
    data = (LINE * 40).encode(encoding)
    text = only(name, data[:880] + bytes(zeros) + data[880:]).pages[0]
    assert text.count("déménagement") == 40


def test_the_first_accent_may_come_late():
    assert decode(b"a b c\n" * 50_000 + LINE.encode()).endswith(LINE)


@pytest.mark.parametrize(
    ("data", "label", "text"),
    [
        ("ma sœur".encode("cp1252"), "ISO-8859-1", "ma sœur"),
        ("jardín ".encode() + b"\xe1!", "utf-8", "jardín \ufffd!"),
        (LINE.encode(), "us-ascii", LINE),
        ("안녕".encode("iso-2022-kr"), "iso-2022-kr", "안녕"),
        ("Köln".encode("cp850"), "cp850", "Köln"),
        *[(LINE.encode(), label, LINE) for label in ("nonsense", "base64", "idna", "undefined", "a\0b", "é")],
        (b"", None, ""),
    ],
)
def test_declared_encodings(data, label, text):
    assert decode(data, label) == text


def test_a_page_declares_its_own_encoding():
    page = '<html><meta charset="koi8-r"><p>Да</p>'.encode("koi8-r")
    assert only("a.html", page).pages == ["Да"]
    assert only("a.html", '<meta charset="iso-8859-1"><p>sœur'.encode("cp1252")).pages == ["sœur"]
