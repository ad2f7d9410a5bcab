"""Files that are found by their name alone."""

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.source import Source
from desktop_miner.model import State
from desktop_miner.reasons import because

_REASON_CODES = {
    "ost olm": "outlook-file",
    "wpd wps": "export-as-pdf",
    "mobi azw azw3 kfx": "kindle-variant",
}


def read(source: Source, document: Document) -> None:
    document.state = State.NAME_ONLY
    codes = (code for formats, code in _REASON_CODES.items() if source.format in formats.split())
    document.reason = because(next(codes, "no-text"))


def name_only_if_empty(document: Document) -> None:
    """Marks a picture or recording as name-only if it has no text, title or author."""
    found = any(document.pages) or document.title or document.author
    if not found and not document.awaits_ocr and document.state is State.INDEXED:
        document.state, document.reason = State.NAME_ONLY, because("no-text")
