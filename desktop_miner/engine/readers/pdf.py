"""PDF page text, from pdfium."""

import atexit
import io
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from functools import partial

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from desktop_miner.engine.readers import limits, pdf_scans
from desktop_miner.engine.readers.dates import printed_date, stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import add_missing, set_properties
from desktop_miner.engine.readers.ocr.recogniser import Recogniser
from desktop_miner.engine.readers.pdf_text import ligatures, page_text
from desktop_miner.engine.readers.source import Locked, Member, Source, Unreadable, mark_partial
from desktop_miner.model import State
from desktop_miner.reasons import because

# pdfium reads a stream through a Python callback, which is slower than holding the bytes.
_IN_MEMORY = 64 * limits.MB
_EMPTY_STRING_BYTES = 2

# pdfium is not thread-safe, even for different files.
# Every pdfium object is made, used and closed under this lock, so none is left for the garbage collector.
_PDFIUM = threading.RLock()
# At exit, wait for a daemon thread to leave pdfium before pypdfium2 unloads the library.
atexit.register(_PDFIUM.acquire, timeout=5)


def read(source: Source, document: Document) -> Iterator[Member] | None:
    with _PDFIUM:
        members = _read(source, document)
    if document.state is State.INDEXED and not document.awaits_ocr and not any(map(str.strip, document.pages)):
        document.state, document.reason = State.NAME_ONLY, because("no-text")
    return members


def _read(source: Source, document: Document) -> Iterator[Member] | None:
    document.paged = True
    try:
        pdf = _open(source)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise Locked(because("export-without-password")) from error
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
        # pypdf gets a decrypted copy, in memory. Forms that only forbid changes are encrypted too.
        if raw.FPDF_GetSecurityHandlerRevision(pdf) >= 0:
            stream = io.BytesIO()
            pdf.save(stream, flags=raw.FPDF_REMOVE_SECURITY)
    from desktop_miner.engine.readers.pdf_extras import read_extras

    return read_extras(stream, document, annotated, is_xfa=is_xfa)


def _open(source: Source) -> pdfium.PdfDocument:
    content = source.stream.read() if source.size <= _IN_MEMORY else source.stream

    def attempt(password: str | None) -> pdfium.PdfDocument | None:
        try:
            return pdfium.PdfDocument(content, password)
        except pdfium.PdfiumError as error:
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise
            return None

    return source.unlock(attempt) if (pdf := attempt(None)) is None else pdf


def _note_if_cut_off(source: Source, document: Document) -> None:
    """Some programs leave other data after the end mark. More PDF objects there mean an unfinished file."""
    source.stream.seek(max(0, source.size - limits.MB))
    _, end_mark, rest = source.stream.read().rpartition(b"%%EOF")
    if not end_mark or b" 0 obj" in rest:
        document.state = State.FAILED
        document.reason = because("cut-off")


def _read_pages(pdf: pdfium.PdfDocument, source: Source, document: Document) -> list[int]:
    """Returns the indexes of the pages with comments, form values or attachments."""
    annotated, broken = [], []
    garbled, lacking, with_stand_ins = set(), set(), {}
    for index in range(len(pdf)):
        try:
            with closing(pdf[index]) as page:
                text, has_stand_ins, is_garbled, is_misspelt = page_text(page)
                if is_garbled:
                    garbled.add(index)
                elif is_misspelt or pdf_scans.lacks_text(page, text):
                    lacking.add(index)
                elif has_stand_ins:
                    with_stand_ins[index] = text
                if any(_has_content(page, number) for number in range(raw.FPDFPage_GetAnnotCount(page))):
                    annotated.append(index)
        except pdfium.PdfiumError:
            text = ""
            broken.append(index + 1)
        document.pages.append(text)
    if len(broken) == len(pdf):
        raise Unreadable
    for index, text in ligatures.restore(with_stand_ins).items():
        document.pages[index] = text
        if ligatures.has_gaps(text):
            lacking.add(index)
    recogniser = Recogniser(source, document)
    for index in sorted(garbled | lacking):
        try:
            with closing(pdf[index]) as page:
                text, seen = document.pages[index], recogniser.page(index + 1, partial(pdf_scans.draw, page))
            document.pages[index] = (seen or text) if index in garbled else add_missing(text, seen)
        except pdfium.PdfiumError:
            broken.append(index + 1)
    if broken:
        mark_partial(document, because("damaged-pages", count=len(broken), total=len(pdf), first=min(broken)))
    return annotated


def _has_content(page: pdfium.PdfPage, number: int) -> bool:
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
