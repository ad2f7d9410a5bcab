"""JSON and Jupyter notebooks, with their escapes resolved."""

import json
import re
from codecs import utf_8_decode
from collections.abc import Iterator
from typing import Any

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.decoding import peek, read_in_pieces, read_text
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.exports import HEAD, may_be_export, read_export
from desktop_miner.engine.readers.fields import without_encoded_data
from desktop_miner.engine.readers.source import Source

_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/nrt])')
_WIDE_ESCAPE = re.compile(r"(?<!\\)\\u(?!00)\w{4}")
_BYTE_ESCAPES = re.compile(r"\\\\|((?:\\u00[89a-fA-F][0-9a-fA-F])+)")


def read(source: Source, document: Document) -> None:
    is_large = source.size > limits.PARSED_BYTES and source.job.options.in_pieces
    if is_large and source.format != "ipynb" and not may_be_export(peek(source, HEAD)):
        read_in_pieces(source, document, lambda piece: _unescaped(_mend_byte_escapes(piece)))
        return
    text = _mend_byte_escapes(read_text(source, document))
    if source.format == "ipynb":
        try:
            document.pages = ["\n\n".join(filter(None, _cell_texts(json.loads(text))))]
            return
        except (ValueError, KeyError, TypeError, AttributeError):
            pass  # Such as a notebook with a merge conflict, which is still text.
    if not read_export(text, document):
        document.pages = [_unescaped(text)]


def _unescaped(text: str) -> str:
    """No parser: JSON with comments, a value to a line or a missing end is read just as well."""
    return without_encoded_data(_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text))


def _mend_byte_escapes(text: str) -> str:
    """Facebook and Instagram escape each byte of UTF-8 as if it were a character: "é" is \\u00c3\\u00a9."""
    if "\\u00" not in text or not text.isascii() or _WIDE_ESCAPE.search(text):
        return text

    def decoded(run: re.Match[str]) -> str:
        # A file that is cut off may end inside a character.
        is_whole = '"' in text[run.end() : run.end() + 6] or run.end() + 6 <= len(text)
        return utf_8_decode(bytes.fromhex(run[1].replace("\\u00", "")), "strict", is_whole)[0] if run[1] else run[0]

    try:
        return _BYTE_ESCAPES.sub(decoded, text)
    except UnicodeDecodeError:
        # Real accented letters, which in a whole file are never valid UTF-8 by chance.
        return text


def _cell_texts(notebook: Any) -> Iterator[str]:
    for cell in notebook["cells"]:
        yield without_encoded_data("".join(cell.get("source", "")))
        for output in cell.get("outputs", ()):
            shown = output.get("data", {})
            text = "".join(output.get("text") or shown.get("text/markdown") or shown.get("text/plain", ""))
            # For an HTML output, the plain text is often only the name of a class.
            if "text/html" in shown and text.startswith("<"):
                from desktop_miner.engine.readers.web import html_text

                text = html_text("".join(shown["text/html"]))
            yield text or "\n".join(output.get("traceback", ()))
