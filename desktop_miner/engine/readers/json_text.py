"""JSON and Jupyter notebooks, with their escapes resolved."""

import json
import re
from collections.abc import Iterator
from typing import Any

from desktop_miner.engine.readers.decoding import read_text
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import without_encoded_data
from desktop_miner.engine.readers.source import Source

_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/nrt])')


def read(source: Source, document: Document) -> None:
    text = read_text(source, document)
    if source.format == "ipynb":
        try:
            document.pages = ["\n\n".join(filter(None, _cell_texts(json.loads(text))))]
            return
        except (ValueError, KeyError, TypeError, AttributeError):
            pass  # Such as a notebook with a merge conflict, which is still text.
    # No parser: JSON with comments, a value to a line or a missing end is read just as well.
    document.pages = [without_encoded_data(_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), text))]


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
