"""PDF page text, from pdfium."""

import atexit
import ctypes
import io
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as raw  # type: ignore[import-untyped]

from desktop_miner.engine.readers import limits, pdf_scans
from desktop_miner.engine.readers.dates import printed_date, stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import add_missing, join_lines, set_properties
from desktop_miner.engine.readers.ocr.recogniser import Recogniser
from desktop_miner.engine.readers.pdf_text import ligatures, page_text
from desktop_miner.engine.readers.source import Locked, Member, Source, Unreadable, mark_partial
from desktop_miner.model import State
from desktop_miner.reasons import because

if TYPE_CHECKING:
    from PIL.Image import Image

# pdfium reads a stream through a Python callback, which is slower than holding the bytes.
_IN_MEMORY = 64 * limits.MB
_READ_PER_OPENING = 16 * limits.MB

# pdfium is not thread-safe, even for different files.
# Every pdfium object is made, used and closed under this lock, so none is left for the garbage collector.
_PDFIUM = threading.RLock()
# At exit, wait for a daemon thread to leave pdfium before pypdfium2 unloads the library.
atexit.register(_PDFIUM.acquire, timeout=5)


class _Pages:
    """pdfium keeps all that it has read until the file is closed, so a large file is opened anew from time to time."""

    def __init__(self, open_pdf: Callable[[], pdfium.PdfDocument], size: int) -> None:
        self.pdf = open_pdf()
        self.count = len(self.pdf)
        self._open_pdf, self._size, self._loaded = open_pdf, size, 0

    def load(self, index: int) -> "closing[pdfium.PdfPage]":
        # Without a valid table, each opening would search the whole file for its objects.
        if self._loaded * self._size > self.count * _READ_PER_OPENING and self.has_valid_table():
            old, self.pdf, self._loaded = self.pdf, self._open_pdf(), 0
            old.close()
        self._loaded += 1
        return closing(self.pdf[index])

    def has_valid_table(self) -> bool:
        return bool(raw.FPDF_DocumentHasValidCrossReferenceTable(self.pdf))

    def draw(self, index: int) -> "Image":
        with self.load(index) as page:
            return pdf_scans.draw(page)

    def close(self) -> None:
        self.pdf.close()


def read(source: Source, document: Document) -> Iterator[Member] | None:
    with _PDFIUM:
        members = _read(source, document)
    if document.state is State.INDEXED and not document.awaits_ocr and not any(map(str.strip, document.pages)):
        document.state, document.reason = State.NAME_ONLY, because("no-text")
    return members


def _read(source: Source, document: Document) -> Iterator[Member] | None:
    document.paged = True
    try:
        pages = _open(source)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_SECURITY:
            raise Locked(because("export-without-password")) from error
        from desktop_miner.engine.readers.pdf_extras import salvage

        salvage(source, document)
        _note_if_cut_off(source, document)
        return None
    with closing(pages):
        set_properties(document, _property(pages.pdf, "Title"), _property(pages.pdf, "Author"))
        comments, annotated = _read_pages(pages, source, document)
        pdf = pages.pdf
        document.date = printed_date(document.pages[0]) or _date(_property(pdf, "CreationDate"))
        for index, texts in comments.items():
            document.pages[index] = join_lines(document.pages[index], *texts)
        if not pages.has_valid_table():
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


def _open(source: Source) -> _Pages:
    content = source.stream.read() if source.size <= _IN_MEMORY else source.stream

    def attempt(password: str | None) -> _Pages | None:
        try:
            return _Pages(partial(pdfium.PdfDocument, content, password), source.size)
        except pdfium.PdfiumError as error:
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise
            return None

    return source.unlock(attempt) if (pages := attempt(None)) is None else pages


def _note_if_cut_off(source: Source, document: Document) -> None:
    """Some programs leave other data after the end mark. More PDF objects there mean an unfinished file."""
    source.stream.seek(max(0, source.size - limits.MB))
    _, end_mark, rest = source.stream.read().rpartition(b"%%EOF")
    if not end_mark or b" 0 obj" in rest:
        document.state = State.FAILED
        document.reason = because("cut-off")


def _read_pages(pages: _Pages, source: Source, document: Document) -> tuple[dict[int, list[str]], list[int]]:
    """Returns the comments by their page's index, and the indexes of the pages with form values or attachments."""
    comments, annotated, broken = {}, [], []
    garbled, lacking, with_stand_ins = set(), set(), {}
    for index in range(pages.count):
        try:
            with pages.load(index) as page:
                text, has_stand_ins, is_garbled, is_misspelt = page_text(page)
                if is_garbled:
                    garbled.add(index)
                elif is_misspelt or pdf_scans.lacks_text(page, text):
                    lacking.add(index)
                elif has_stand_ins:
                    with_stand_ins[index] = text
                texts, has_more = _annotations(page)
                if texts:
                    comments[index] = texts
                if has_more:
                    annotated.append(index)
        except pdfium.PdfiumError:
            text = ""
            broken.append(index + 1)
        document.pages.append(text)
    if len(broken) == pages.count:
        raise Unreadable
    for index, text in ligatures.restore(with_stand_ins).items():
        document.pages[index] = text
        if ligatures.has_gaps(text):
            lacking.add(index)
    recogniser = Recogniser(source, document)
    for index in sorted(garbled | lacking):
        try:
            text, seen = document.pages[index], recogniser.page(index + 1, partial(pages.draw, index))
            document.pages[index] = (seen or text) if index in garbled else add_missing(text, seen)
        except pdfium.PdfiumError:
            broken.append(index + 1)
    if broken:
        mark_partial(document, because("damaged-pages", count=len(broken), total=pages.count, first=min(broken)))
    return comments, annotated


def _annotations(page: pdfium.PdfPage) -> tuple[list[str], bool]:
    """The page's comments, and whether it has form values or attachments, for which pypdf must be loaded."""
    comments, has_more = [], False
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        try:
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind == raw.FPDF_ANNOT_WIDGET:
                # A widget without a name of its own shows the value of its parent.
                has_more = has_more or bool(_string(annotation, b"V")) or not _string(annotation, b"T")
            elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
                comments.append(_string(annotation, b"Contents"))
                has_more |= kind == raw.FPDF_ANNOT_FILEATTACHMENT
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
    return list(filter(None, comments)), has_more


def _string(annotation: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    units = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, units, size)
    return bytes(units)[:-2].decode("utf-16-le", "replace")


def _property(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return str(pdf.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _date(stated: str) -> datetime | None:
    match = re.match(r"(?:D:)?(\d{8})(\d{6})?(Z|[-+]\d\d'?\d\d)?", stated)
    return stated_date(f"{match[1]}T{match[2] or '00'}{match[3] or ''}".replace("'", "")) if match else None
