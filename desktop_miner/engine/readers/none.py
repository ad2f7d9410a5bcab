"""Files that are found by their name alone."""

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.source import Source
from desktop_miner.model import State

_NO_TEXT = "It holds no text that can be read, so it is found by its name only."
_ADVICE = {
    "ost olm": "This Outlook file cannot be read. Export the mail as a .pst file, or drag the messages "
    "from Outlook into a folder, to search them.",
    "rar cbr": "RAR archives cannot be read. Unpack it to search its contents.",
    "pages numbers key": "This format cannot be read. Export it as PDF or in an Office format to search its text.",
    "mobi azw3 djvu wpd wps xps one": "This format cannot be read. Export it as PDF to search its text.",
}


def read(source: Source, document: Document) -> None:
    document.state = State.NAME_ONLY
    document.reason = next(
        (advice for formats, advice in _ADVICE.items() if source.format in formats.split()),
        _NO_TEXT,
    )


def name_only_if_empty(document: Document) -> None:
    """Marks a picture or recording as name-only if it has no text, title or author."""
    found = any(document.pages) or document.title or document.author
    if not found and not document.awaits_ocr and document.state is State.INDEXED:
        document.state, document.reason = State.NAME_ONLY, _NO_TEXT
