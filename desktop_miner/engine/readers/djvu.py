"""DjVu scans: their text layer, or OCR for a file that has none."""

from functools import partial
from typing import TYPE_CHECKING, cast

import djvu_rs

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import set_properties
from desktop_miner.engine.readers.ocr.recogniser import Recogniser
from desktop_miner.engine.readers.source import Source, catch_rust_panic

if TYPE_CHECKING:
    from PIL.Image import Image

_OCR_DPI = 300


@catch_rust_panic()
def read(source: Source, document: Document) -> None:
    book = djvu_rs.Document.from_bytes(source.read_whole())
    if stated := book.metadata():
        set_properties(document, stated.get("title"), stated.get("author"))
    document.paged = True
    pages = [book.page(index) for index in range(book.page_count())]
    for page in pages:
        document.pages.append((page.text() or "").strip())
    # In a file that has been through OCR, the pages without text are blank or pictures.
    if not any(document.pages):
        recogniser = Recogniser(source, document)
        for index, page in enumerate(pages):
            document.pages[index] = recogniser.page(index + 1, partial(_draw, page))
    document.date = printed_date(document.pages[0])


def _draw(page: djvu_rs.Page) -> "Image":
    return cast("Image", page.render(min(page.dpi, _OCR_DPI)).to_pil())
