"""Bytes to text."""

import codecs
import logging
import re
from collections.abc import Callable, Iterator

import webencodings

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import clean
from desktop_miner.engine.readers.source import Source, mark_partial
from desktop_miner.engine.text.word_lists import word_list
from desktop_miner.reasons import because

# UnicodeDammit logs a warning when it replaces bytes, which would appear on the user's terminal.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

# Rare encodings that chardet wrongly picks for Windows-1252 when it sees only a few words or a table of figures.
_RARE = word_list(
    "cp273 cp424 cp500 cp875 cp1026 cp1140 cp720 cp737 cp775 cp856 cp862 cp864 cp869 cp1006 hp-roman8 "
    "maccyrillic macgreek maciceland macturkish"
)
# A power cut leaves a run of zeros in a log. A multiple of four, so that UTF-16 and UTF-32 stay aligned without it.
_ZERO_RUN = bytes(8)
_LONGEST_LINE = 1 << 16
# HTML and XML declare their encoding within this many bytes, perhaps long before the first letter that needs it.
_DECLARATION_BYTES = 2048
_JIS_RUN = re.compile(rb"\x1b(\$[B@]|\([BJI])([^\x1b]*)")
_HIGH_BIT = bytes.maketrans(bytes(range(0x21, 0x7F)), bytes(range(0xA1, 0xFF)))


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is the encoding that the surrounding format names, such as a mail's charset.

    A byte that is invalid in the encoding becomes one replacement character.
    """
    if not (encoding := _named(declared) or _shown_encoding(data)):
        return data.decode()
    if encoding.name == "iso-2022-jp" and not data.isascii():
        # A wrong label, since it has only seven bits.
        encoding = _named(encoding_of(data)) or encoding
    # Python's codecs for these two lack the circled numbers, company signs and narrow kana that Windows adds.
    if encoding.name == "iso-2022-jp":
        return _JIS_RUN.sub(_as_euc, data).decode("euc_jis_2004", "replace")
    if encoding.name == "euc-jp":
        return data.decode("euc_jis_2004", "replace")
    return str(webencodings.decode(data, encoding)[0])


def _shown_encoding(data: bytes) -> webencodings.Encoding | None:
    """None for plain ASCII, which fits most encodings."""
    if data.isascii() and b"\0" not in data and not (b"\x1b" in data and b"\x1b$" in data):
        return None
    return _named(encoding_of(data)) or webencodings.UTF8


def encoding_of(data: bytes) -> str | None:
    """UnicodeDammit asks chardet only about bytes that are not UTF-8, which is far quicker on the whole."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    if b"\x1b" in data and data.isascii() and re.search(rb"\x1b\$[B@]", data):
        return "iso-2022-jp"
    found = UnicodeDammit(data, user_encodings=["utf-8"], exclude_encodings=_RARE)
    # chardet knows UTF-8 that is cut inside its last character, which UnicodeDammit then refuses.
    if "utf-8" in (found.original_encoding, found.detector.chardet_encoding):
        return "utf-8"
    # Both ignore the charset that HTML or XML declares if a single byte is invalid in it.
    if stated := _named(EncodingDetector.find_declared_encoding(data, is_html=True)):
        text = webencodings.decode(data, stated)[0]
        if not stated.name.startswith("utf-16") and 2 * text.count("\ufffd") < len(text) - len(
            text.encode("ascii", "ignore")
        ):
            return str(stated.name)
    return found.original_encoding


def _as_euc(run: re.Match[bytes]) -> bytes:
    """EUC-JP has the same codes as ISO-2022-JP, with the high bit set where the latter switches by escapes."""
    if run[1] in (b"(B", b"(J"):
        return run[2]
    shifted = run[2].translate(_HIGH_BIT)
    return re.sub(rb"[\xa1-\xfe]", b"\x8e\\g<0>", shifted) if run[1] == b"(I" else shifted


def _named(label: str | None) -> webencodings.Encoding | None:
    """The encoding with this name, as browsers read it: iso-8859-1 is Windows-1252. None for ASCII or unknown."""
    if not label or label.lower() in ("ascii", "us-ascii"):
        return None
    if (encoding := webencodings.lookup(label)) and encoding.name != "replacement":
        return encoding
    try:
        # Mail and Office also name code pages that browsers lack. This refuses codecs that are not for text.
        b"\xff".decode(label, "replace")
    except (LookupError, ValueError):
        return None
    return webencodings.Encoding(label, codecs.lookup(label))


def read_text(source: Source, document: Document) -> str:
    """The whole of a text file, up to the limit."""
    is_cut = _mark_if_cut(source, document)
    data = source.stream.read(limits.TEXT_BYTES if is_cut else -1)
    text = decode(data.replace(_ZERO_RUN, b"") if b"\0" in data else data)
    return text[: _after_last_space(text)] if is_cut else text


def read_in_pieces(source: Source, document: Document, convert: Callable[[str], str] = str) -> None:
    """Give the document its text a few megabytes at a time, each piece as `convert` makes it."""
    pieces = map(convert, text_pieces(source, document))
    document.pages, document.rest = [next(pieces, "")], map(clean, pieces)


def peek(source: Source, size: int) -> str:
    """The start of a text file. The stream stays at its start."""
    head = source.stream.read(size)
    source.stream.seek(0)
    return decode(head)


def text_pieces(source: Source, document: Document) -> Iterator[str]:
    """As `read_text`. Pieces end between words."""
    is_cut, left = _mark_if_cut(source, document), ""
    for piece in _decoded_pieces(source):
        text = left + piece
        end = _after_last_space(text)
        yield text[:end]
        left = text[end:]
    if not is_cut:
        yield left


def _mark_if_cut(source: Source, document: Document) -> bool:
    if is_cut := source.size > limits.TEXT_BYTES:
        mark_partial(document, because("text-limit", megabytes=limits.TEXT_BYTES // limits.MB))
    return is_cut


def _after_last_space(text: str) -> int:
    return max(text.rfind("\n"), text.rfind(" ")) + 1 or len(text)


def _decoded_pieces(source: Source) -> Iterator[str]:
    """The encoding is that of the first piece that shows one."""
    decoder, head, left = None, b"", min(source.size, limits.TEXT_BYTES)
    while data := source.stream.read(min(left, limits.TEXT_PIECE_BYTES)):
        if b"\0" not in data:
            # Not UTF-16, so a line ends where a character does.
            data += source.stream.readline(min(left - len(data), _LONGEST_LINE))
        left -= len(data)
        data = data.replace(_ZERO_RUN, b"")
        if decoder is None and (encoding := _shown_encoding(head + data)):
            decoder = webencodings.IncrementalDecoder(encoding)
        head = head or data[:_DECLARATION_BYTES]
        yield decoder.decode(data) if decoder else data.decode()


def code_page(number: object) -> str | None:
    """Python's name for a Windows code page."""
    if not isinstance(number, int):
        return None
    number &= 0xFFFF
    if 28591 <= number <= 28606:
        return f"iso8859-{number - 28590}"
    names = {1200: "utf-16-le", 10000: "mac-roman", 20127: "ascii", 20866: "koi8-r", 50220: "iso2022-jp"}
    return names.get(number, f"cp{number}")
