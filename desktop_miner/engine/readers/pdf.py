"""PDF page text, from pdfium."""

import atexit
import io
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from functools import partial
from itertools import groupby

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from desktop_miner.engine.readers import limits, pdf_scans
from desktop_miner.engine.readers.dates import printed_date, stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import add_missing, set_properties
from desktop_miner.engine.readers.ocr import Recogniser
from desktop_miner.engine.readers.source import Locked, Member, Source, Unreadable, mark_partial
from desktop_miner.engine.text.characters import LINE_HYPHEN
from desktop_miner.model import State
from desktop_miner.reasons import because

# pdfium reads a stream through a Python callback, which is slower than holding the bytes.
_IN_MEMORY = 64 * limits.MB
_EMPTY_STRING_BYTES = 2

# pdfium's state belongs to the process, and two threads inside it crash it, even on different files.
# Every pdfium object is made, used and closed under this lock, so none is left for the garbage collector.
_PDFIUM = threading.RLock()
# This runs before pypdfium2 unloads the library, which a daemon thread may still be in.
atexit.register(_PDFIUM.acquire, timeout=5)


def read(source: Source, document: Document) -> Iterator[Member] | None:
    with _PDFIUM:
        return _read(source, document)


def _read(source: Source, document: Document) -> Iterator[Member] | None:
    document.paged = True
    try:
        pdf = pdfium.PdfDocument(source.stream.read() if source.size <= _IN_MEMORY else source.stream)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Locked from error
        from desktop_miner.engine.readers.pdf_extras import salvage

        salvage(source, document)
        _note_if_cut_off(source, document)
        return None
    with closing(pdf):
        set_properties(document, _property(pdf, "Title"), _property(pdf, "Author"))
        annotated = _read_pages(pdf, source, document)
        document.date = printed_date(document.pages[0]) or _date(_property(pdf, "CreationDate"))
        if not raw.FPDF_DocumentHasValidCrossReferenceTable(pdf):
            _note_if_cut_off(source, document)
        is_xfa = pdf.get_formtype() == raw.FORMTYPE_XFA_FULL
        if not (annotated or is_xfa or pdf.count_attachments()):
            return None
        stream = source.stream
        # Official forms often forbid changes, and so are encrypted. pypdf would need another library for that.
        if raw.FPDF_GetSecurityHandlerRevision(pdf) >= 0:
            stream = io.BytesIO()
            pdf.save(stream, flags=raw.FPDF_REMOVE_SECURITY)
    from desktop_miner.engine.readers.pdf_extras import read_extras

    return read_extras(stream, document, annotated, is_xfa=is_xfa)


def _note_if_cut_off(source: Source, document: Document) -> None:
    source.stream.seek(max(0, source.size - 2048))
    if b"%%EOF" not in source.stream.read():
        document.state = State.FAILED
        document.reason = because("cut-off")


def _read_pages(pdf: pdfium.PdfDocument, source: Source, document: Document) -> list[int]:
    """Returns the indexes of the pages with comments, form values or attachments."""
    recogniser = Recogniser(source, document)
    annotated, broken = [], []
    for index in range(len(pdf)):
        try:
            with closing(pdf[index]) as page:
                text = _page_text(page)
                if pdf_scans.is_garbled(text):
                    text = recogniser.page(index + 1, partial(pdf_scans.draw, page)) or text
                elif pdf_scans.lacks_text(page, text):
                    text = add_missing(text, recogniser.page(index + 1, partial(pdf_scans.draw, page)))
                if any(_says_something(page, number) for number in range(raw.FPDFPage_GetAnnotCount(page))):
                    annotated.append(index)
        except pdfium.PdfiumError:
            text = ""
            broken.append(index + 1)
        document.pages.append(text)
    if len(broken) == len(pdf):
        raise Unreadable
    if broken:
        mark_partial(document, because("damaged-pages", count=len(broken), total=len(pdf), first=broken[0]))
    return annotated


def _page_text(page: pdfium.PdfPage) -> str:
    with closing(page.get_textpage()) as text_page:
        text: str = text_page.get_text_range()
        if not text.isascii():
            text = _order_ligatures(text, text_page)
    # pdfium marks most hyphens at a line's end itself, with the same character.
    text = text.replace("\r\n", "\n")
    return re.sub(r"-(?<=[^\W\d]-) ?\n(?=[^\W\d])", LINE_HYPHEN, text)


def _order_ligatures(text: str, text_page: pdfium.PdfTextPage) -> str:
    """pdfium turns right-to-left text around letter by letter, and so reverses the letters within one glyph."""
    if "\u0644" not in text:
        return text

    def box(position: int) -> object:
        index = raw.FPDFText_GetCharIndexFromTextIndex(text_page, position)
        return text_page.get_charbox(index) if index >= 0 else position

    def in_order(word: re.Match[str]) -> str:
        glyphs = groupby(range(*word.span()), key=box)
        return "".join(text[position] for _, positions in glyphs for position in reversed(list(positions)))

    return re.sub("[\u0621-\u064a]{2,}", in_order, text)


def _says_something(page: pdfium.PdfPage, number: int) -> bool:
    """Whether an annotation is worth opening pypdf for. Most are links or empty form fields."""
    annotation = raw.FPDFPage_GetAnnot(page, number)
    try:
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            return False
        if kind == raw.FPDF_ANNOT_WIDGET:
            # A widget without a name of its own shows the value of its parent.
            return _has_string(annotation, b"V") or not _has_string(annotation, b"T")
        return kind == raw.FPDF_ANNOT_FILEATTACHMENT or _has_string(annotation, b"Contents")
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def _has_string(annotation: object, key: bytes) -> bool:
    return bool(raw.FPDFAnnot_GetStringValue(annotation, key, None, 0) > _EMPTY_STRING_BYTES)


def _property(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return str(pdf.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _date(stated: str) -> datetime | None:
    match = re.match(r"(?:D:)?(\d{8})(\d{6})?(Z|[-+]\d\d'?\d\d)?", stated)
    return stated_date(f"{match[1]}T{match[2] or '00'}{match[3] or ''}".replace("'", "")) if match else None
