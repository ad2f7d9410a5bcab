"""A PDF page's text as a person reads it. The text layer often differs from what the page shows."""

from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from desktop_miner.engine.readers import pdf_scans
from desktop_miner.engine.readers.pdf_text import ligatures, scripts
from desktop_miner.engine.readers.pdf_text.layer import TextLayer
from desktop_miner.engine.readers.pdf_text.layout import in_reading_order
from desktop_miner.engine.readers.pdf_text.spacing import false_spaces
from desktop_miner.engine.text.characters import mark_line_hyphens


class PageText(NamedTuple):
    text: str
    has_stand_ins: bool = False
    """Whether it has characters that may stand for ligatures; see `ligatures.restore`."""
    is_garbled: bool = False
    """Whether the fonts fail to say which letters they draw."""
    is_misspelt: bool = False
    """Whether it has Arabic or Indic words that only OCR can read."""


def page_text(page: pdfium.PdfPage) -> PageText:
    with closing(page.get_textpage()) as text_page:
        layer = TextLayer(text_page)
        has_stand_ins = ligatures.may_have_stand_ins(layer.unusual)
        if has_stand_ins and pdf_scans.is_garbled(layer.text):
            return PageText(layer.text.replace("\r\n", "\n"), is_garbled=True)
        text = scripts.order_arabic_ligatures(layer)
        if spaces := set(false_spaces(layer)):
            # Marked and not yet removed, so that positions in the layer still hold.
            text = "".join("\0" if at in spaces else character for at, character in enumerate(text))
        text = in_reading_order(layer, text).replace("\0", "")
    # pdfium marks most hyphens at a line's end itself, with the same character.
    text = mark_line_hyphens(text)
    if has_stand_ins and ligatures.is_cipher(text):
        return PageText(text, is_garbled=True)
    if not scripts.is_used(layer.unusual):
        return PageText(text, has_stand_ins)
    text = scripts.mend(text, layer.unusual)
    return PageText(text, has_stand_ins, is_misspelt=scripts.is_misspelt(text))
