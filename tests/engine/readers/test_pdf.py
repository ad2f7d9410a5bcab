import io
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pypdf.annotations import Text
from pypdf.generic import ArrayObject, BooleanObject, NameObject, NumberObject, RectangleObject, TextStringObject

from desktop_miner.engine.readers import Options, extract, read
from desktop_miner.engine.readers import pdf as pdf_reader
from desktop_miner.engine.text.characters import LINE_HYPHEN
from tests.engine.readers.samples import documents, names, only, pdf, pdf_stream, pdf_writer, text_of, written


def test_pages_and_hyphens():
    document = only("a.pdf", pdf("Your insur-\nance is due", "", "See page 3 -\nthe end"))
    assert document.pages == [f"Your insur{LINE_HYPHEN}ance is due", "", "See page 3 -\nthe end"]
    assert (document.paged, document.state) == (True, "indexed")


def test_a_large_file_is_streamed(monkeypatch):
    monkeypatch.setattr(pdf_reader, "_IN_MEMORY", 0)
    assert only("a.pdf", pdf(*["A page"] * 200)).pages == ["A page"] * 200


@pytest.mark.parametrize(("title", "kept"), [("Lease", "Lease"), ("Microsoft Word - x.doc", ""), ("Untitled 1", "")])
def test_properties(title, kept):
    writer = pdf_writer("words")
    writer.add_metadata({"/Title": title, "/Author": "Administrator", "/CreationDate": "D:20210615120000+02'00'"})
    document = only("a.pdf", written(writer))
    assert (document.title, document.author, document.date.isoformat()) == (kept, "", "2021-06-15T12:00:00+02:00")


def filled_form():
    writer = pdf_writer("Cover", "Name:")
    box = RectangleObject((50, 50, 200, 80))
    writer.add_annotation(0, Text(rect=box, text="Ask Kim"))
    parent = names(FT="/Tx", T=TextStringObject("name"), V=TextStringObject("Inès Okafor"))
    writer.add_annotation(1, names(Subtype="/Widget", Rect=box, Parent=parent))
    secret = names(Subtype="/Widget", Rect=box, Ff=NumberObject(1 << 13), V=TextStringObject("hunter"))
    writer.add_annotation(1, secret)
    writer.add_attachment("terms.txt", b"No pets")
    return writer


@pytest.mark.parametrize("forbids_copying", [False, True])
def test_comments_form_values_and_attachments(forbids_copying):
    writer = filled_form()
    if forbids_copying:
        writer.encrypt("", "owner", permissions_flag=0)
    data = written(writer)
    own, attached = documents("a.pdf", data)
    assert (own.pages, own.state) == (["Cover\nAsk Kim", "Name:\nInès Okafor"], "indexed")
    assert (attached.member, attached.pages) == ("terms.txt", ["No pets"])
    assert extract(io.BytesIO(data), "a.pdf", "terms.txt") == ("terms.txt", b"No pets")


def test_a_large_file_is_opened_anew_as_it_is_read(monkeypatch):
    monkeypatch.setattr(pdf_reader, "_IN_MEMORY", 0)
    monkeypatch.setattr(pdf_reader, "_READ_PER_OPENING", 1)
    writer = filled_form()
    writer.encrypt("sesame")
    own, attached = read(io.BytesIO(written(writer)), "a.pdf", Options(passwords=lambda: {"1": "sesame"}))
    assert (own.pages, attached.pages) == (["Cover\nAsk Kim", "Name:\nInès Okafor"], ["No pets"])


def test_threads_take_turns_in_pdfium(monkeypatch):
    data, inside, company = written(filled_form()), [], []
    read_pages = pdf_reader._read_pages

    def watched(*arguments):
        inside.append(1)
        time.sleep(0.005)
        company.append(len(inside))
        inside.pop()
        return read_pages(*arguments)

    monkeypatch.setattr(pdf_reader, "_read_pages", watched)
    with ThreadPoolExecutor(4) as threads:
        found = set(threads.map(lambda _: extract(io.BytesIO(data), "a.pdf", "terms.txt"), range(20)))
    assert (found, max(company)) == ({("terms.txt", b"No pets")}, 1)


def test_an_xfa_form():
    writer = pdf_writer("Please wait")
    values = writer._add_object(pdf_stream("<datasets><town>Oban</town></datasets>"))
    writer.root_object[NameObject("/AcroForm")] = names(XFA=ArrayObject([TextStringObject("datasets"), values]))
    writer.root_object[NameObject("/NeedsRendering")] = BooleanObject(True)
    assert only("a.pdf", written(writer)).pages == ["Please wait\nOban"]


def test_a_password_locks_it():
    writer = pdf_writer("secret")
    writer.encrypt("password")
    assert only("a.pdf", written(writer)).state == "locked"


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog", b"no PDF at all"])
def test_an_empty_or_broken_file_fails(data):
    document = only("a.pdf", data)
    assert (document.state, document.reason) == ("failed", "damaged")


def test_a_cut_off_file_fails_but_keeps_what_is_left():
    data = pdf("first page", "second page")
    document = only("a.pdf", data[: data.index(b"second page")])
    assert document.state == "failed"
    assert "first page" in text_of(document)


def test_words_run_together_await_ocr():
    assert only("a.pdf", pdf("theferryleaveswhenthetideallows\n" * 20)).state == "needs-ocr"
