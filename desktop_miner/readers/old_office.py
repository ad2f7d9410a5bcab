"""Word and PowerPoint files from before 2007."""

from typing import Any

from olefile import OleFileIO

from desktop_miner.readers.dates import printed_date
from desktop_miner.readers.document import Document
from desktop_miner.readers.fields import join_lines
from desktop_miner.readers.oxide import parsed, read_summary
from desktop_miner.readers.source import Source


def read(source: Source, document: Document) -> None:
    ole = OleFileIO(source.stream)
    is_word = ole.exists("WordDocument")
    with parsed(source, "doc" if is_word else "ppt") as content:
        if is_word:
            document.pages = [content.plain_text()]
        else:
            document.paged = True
            document.pages = [_text(slide).strip() for slide in content.to_ir()["sections"]] or [""]
    about = read_summary(ole, document)
    document.pages[0] = join_lines(document.pages[0], *about)
    if is_word:
        document.date = printed_date(document.pages[0]) or document.date


def _text(node: Any) -> str:
    """Of any part of office-oxide's tree, which unlike its plain text has the slides and their notes."""
    if isinstance(node, list):
        return "".join(map(_text, node))
    if not isinstance(node, dict):
        return ""
    if node.get("type") == "text":
        return str(node["text"])
    if "cells" in node:
        return "\t".join(_text(cell).strip() for cell in node["cells"]) + "\n"
    inner = "".join(_text(child) for key, child in node.items() if key != "data")
    return inner + "\n" if node.get("type") in ("paragraph", "heading", "line_break") else inner
