"""Gathers a document's clues from its text, name and properties. Most documents are passed over without being read."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from desktop_miner.engine.facts import e_invoices
from desktop_miner.engine.facts.clues import Clues
from desktop_miner.engine.facts.signs import SUM_WORDS, has_total_row, is_letter
from desktop_miner.engine.facts.types import BILLS, TYPE_WORDS
from desktop_miner.engine.store.facts import FactRow, Unread, local_day
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.inverted import any_of, phrase
from desktop_miner.engine.store.ocr_results import scanned_pages
from desktop_miner.engine.text.languages import LANGUAGES

# Notes, posts, web pages and mail come in great numbers, and few of them are papers.
_LOOSE_FORMATS = frozenset(
    ("", "txt", "text", "md", "rst", "adoc", "org", "tex", "log", "html", "xhtml", "mht", "csv", "tsv")
)
_NEVER_PAPERS = frozenset(
    ("epub", "mobi", "azw", "azw3", "fb2", "srt", "vtt", "ass", "ssa", "vcf", "ics", "svg", "log")
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_SIDECAR_ENDINGS = (".supplemental-metadata.json", ".json")
_TOP_CELLS, _LARGE = 12, 1.3
_MOST_BLOCKS = 8
"""About a hundred pages. Anything longer is a book."""


def may_be_paper(document: Unread) -> bool:
    kinds = ("document", "spreadsheet", "picture", "mail")
    if not 0 < document.blocks <= _MOST_BLOCKS or document.format in _NEVER_PAPERS:
        return False
    return document.kind in kinds


def clues_of(document: Unread, text: str, sidecar_date: int | None = None, large: str = "") -> Clues:
    """`text` is empty for a document that is not worth reading."""
    clues, is_mail = Clues(), document.kind == "mail" and bool(document.sender)
    if text:
        from desktop_miner.engine.facts.reading import Paper, read_paper

        language, author = LANGUAGES[document.language], document.sender or document.author
        clues = read_paper(Paper(text, language, document.name, document.title, author, is_mail, large))
    is_photo = document.kind in ("picture", "video") and not clues.type
    if (is_mail or is_photo) and (day := local_day(document.stated or sidecar_date)):
        clues = replace(clues, dates=[day], date_is_sure=True)
    if is_mail or (document.sender and clues.type and not (clues.issuers or clues.sender)):
        from desktop_miner.engine.facts.senders import sender_name

        clues.sender = sender_name(document.sender)
    if not is_mail and document.kind not in ("code", "audio") and _YEAR.search(document.name):
        from desktop_miner.engine.facts.file_names import date_in_name

        clues.name_dates = date_in_name(document.name)
    if len(clues.dates) == 2 or len(clues.name_dates) == 2:
        clues.saved = local_day(document.modified)
    return clues


class Source(NamedTuple):
    """The arguments of `clues_of`."""

    document: Unread
    text: str
    sidecar_date: int | None
    large: str


def rows_of(sources: Iterable[Source]) -> list[FactRow]:
    """For the documents that have or had clues. This is the slow step, and it needs no index."""
    rows = []
    for source in sources:
        document, clues = source.document, clues_of(*source)
        found = clues.type or clues.issuers or clues.dates or clues.name_dates or clues.sender
        if found or document.has_row:
            stored = (clues if found else Clues()).to_json()
            rows.append(FactRow(document.document, document.change, document.stated, stored, bool(clues.type)))
    return rows


class ClueReader:
    """Use it inside `index.reading()`."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def unread(self, after: int, last: int) -> list[Unread]:
        """The documents that changed in this range and may have facts."""
        return self._index.facts.unread(after, last, None, _LOOSE_FORMATS, self._with_sums)

    def source(self, document: Unread) -> Source:
        text = self._text(document)
        undated_photo = document.kind in ("picture", "video") and document.stated is None
        sidecar_date = self._sidecar_date(document) if undated_photo else None
        return Source(document, text, sidecar_date, self._large_type(document, text))

    def _text(self, document: Unread) -> str:
        if e_invoice := self._e_invoice(document):
            return e_invoice
        is_loose = document.format in _LOOSE_FORMATS or document.kind == "mail"
        is_dated = document.stated is not None and document.kind != "mail"
        if (is_loose and not is_dated and document.document not in self._with_sums) or not may_be_paper(document):
            return ""
        text = self._index.texts.text(document.document, 0, 1)[1]
        if not is_loose or document.document in self._titled_as_bills or (is_dated and is_letter(text)):
            return text
        return text if document.document in self._with_sums and has_total_row(text) else ""

    def _e_invoice(self, document: Unread) -> str:
        """The text of the e-invoice that the document is, or that a PDF has attached."""
        if document.format not in ("pdf", "xml"):
            return ""
        found = [document.document] if document.format == "xml" else self._index.facts.attached_xml(document.document)
        texts = (self._index.texts.text(key, 0, 1)[1] for key in found if key in self._e_invoices)
        return next((text for text in texts if text.startswith(e_invoices.HEADING)), "")

    @cached_property
    def _e_invoices(self) -> set[int]:
        return set(self._index.inverted.anywhere(phrase(["e", "invoice", "type"])).tolist())

    def _large_type(self, document: Unread, text: str) -> str:
        """Only OCR keeps the size of the type. Its text has a tab between the cells of a row."""
        if document.kind != "picture" and not (document.format == "pdf" and "\t" in text) or not text:
            return ""
        page = scanned_pages(self._index, document.document, [1]).get(1)
        cells = [cell for row in (page.rows if page else ()) for cell in row]
        heights = sorted(cell[0].height for cell in cells)
        large = (cell for cell in cells[:_TOP_CELLS] if cell[0].height > _LARGE * heights[len(heights) // 2])
        return " ".join(word.text for cell in large for word in cell)

    @cached_property
    def _with_sums(self) -> set[int]:
        """The documents with a word for a total, or with one for a bill in their title."""
        found = self._index.inverted.anywhere(any_of(phrase(words.split()) for words in SUM_WORDS))
        return self._titled_as_bills.union(found.tolist())

    @cached_property
    def _titled_as_bills(self) -> set[int]:
        bills = any_of(phrase(words.split()) for type in BILLS for words in TYPE_WORDS[type])
        return set(self._index.inverted.in_field("title", bills).tolist())

    def _sidecar_date(self, document: Unread) -> int | None:
        """Google Photos takes the date out of some pictures, and writes it into a file beside them."""
        catalog = self._index.catalog
        if not self._has_sidecars:
            return None
        (record,) = catalog.documents([document.document])
        for ending in _SIDECAR_ENDINGS:
            place = (record.path, record.member + ending) if record.member else (record.path + ending, None)
            if sidecar := catalog.document_id(*place):
                return catalog.documents([sidecar])[0].date
        return None

    @cached_property
    def _has_sidecars(self) -> bool:
        return bool(len(self._index.inverted.in_field("name", phrase(["json"]))))
