"""A section of a OneNote notebook."""

import re

import onenote

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import set_properties
from desktop_miner.engine.readers.source import Source, Unreadable, catch_rust_panic
from desktop_miner.model import State
from desktop_miner.reasons import because

# The library gives only Markdown. These are its pictures, heading marks, emphasis and escapes.
_MARKUP = re.compile(r"(?m)\\([^\w\s]|_)|!\[[^\]\n]*\]\([^)\n]*\)|^#+ |\*+|~~|</?(?:u|sub|sup|mark)>")


@catch_rust_panic()
def read(source: Source, document: Document) -> None:
    section = onenote.read_section(source.read_whole())
    if not (pages := section.pages):
        # The library skips encrypted pages without an error.
        raise Unreadable(because("empty-or-locked"), State.NAME_ONLY)
    document.pages = [_MARKUP.sub(lambda mark: mark[1] or "", section.markdown()).strip()]
    set_properties(document, pages[0].title if len(pages) == 1 else "", ", ".join(pages[0].authors))
    # No date: the library gives creation times that are ten years early.
