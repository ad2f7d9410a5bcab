"""Bytes to text."""

import logging

from bs4.dammit import UnicodeDammit

from desktop_miner.readers import limits
from desktop_miner.readers.document import Document
from desktop_miner.readers.source import Source, mark_partial
from desktop_miner.text.word_lists import word_list

# Its note on bytes that it replaced would end up on the user's terminal.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

# On a few words, or on a table of figures, the detector takes Windows-1252 for one of these. Hardly anyone has them.
_RARE = word_list(
    "cp273 cp424 cp500 cp875 cp1026 cp1140 cp720 cp737 cp775 cp856 cp862 cp864 cp869 cp1006 hp-roman8 "
    "maccyrillic macgreek maciceland macturkish"
)


def decode(data: bytes, declared: str | None = None, *, is_html: bool = False) -> str:
    """`declared` is the encoding that the surrounding format names, such as a mail's charset."""
    return (_decoded(data, declared, is_html).unicode_markup or "") if data else ""


def encoding_of(data: bytes) -> str | None:
    return _decoded(data, None, False).original_encoding if data else None


def _decoded(data: bytes, declared: str | None, is_html: bool) -> UnicodeDammit:
    known = [declared.lower()] if declared else []
    rare = _RARE.difference(known)
    return UnicodeDammit(data, known, is_html=is_html, user_encodings=["utf-8"], exclude_encodings=rare)


def read_text(source: Source, document: Document, *, is_html: bool = False) -> str:
    """The whole of a text file, up to the limit."""
    if source.size <= limits.TEXT_BYTES:
        return decode(source.stream.read(), is_html=is_html)
    data = source.stream.read(limits.TEXT_BYTES)
    mark_partial(document, f"Only the first {limits.TEXT_BYTES // limits.MB} MB of its text were read.")
    # Half a character at the end would make the whole look like another encoding.
    end = max(data.rfind(b"\n"), data.rfind(b" "))
    return decode(data[:end].removesuffix(b"\0") if end % 2 else data[:end], is_html=is_html)


def code_page(number: object) -> str | None:
    """Python's name for a Windows code page."""
    if not isinstance(number, int):
        return None
    number &= 0xFFFF
    if 28591 <= number <= 28606:
        return f"iso8859-{number - 28590}"
    names = {1200: "utf-16-le", 10000: "mac-roman", 20127: "ascii", 20866: "koi8-r", 50220: "iso2022-jp"}
    return names.get(number, f"cp{number}")
