"""Text, Markdown, CSV and source code."""

import re

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.decoding import read_in_pieces, read_text
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import set_properties
from desktop_miner.engine.readers.source import Source, Unreadable
from desktop_miner.model import State
from desktop_miner.reasons import because

_PROSE = frozenset({"txt", "text", "md", "rst", "adoc", "org", "doc", ""})
_FRONT_MATTER = r"(?s)---\r?\n(.*?)\n---\s"
_HEADING = r"\s*(?:# +(.+?)[ #]*\r?$|(\S.*)\n=+\r?$)"


def read(source: Source, document: Document) -> None:
    if source.size > limits.TEXT_PIECE_BYTES and source.job.options.in_pieces:
        read_in_pieces(source, document)
    else:
        document.pages = [read_text(source, document)]
    (text,) = document.pages
    # The exclusion rules only see files on disk, so they miss a private key inside an archive.
    if source.key and text.startswith("-----BEGIN ") and "PRIVATE KEY" in text[:60]:
        document.pages, document.rest = [], None
        raise Unreadable(because("private-key"), State.NAME_ONLY)
    if source.format in _PROSE:
        document.date = printed_date(text)
    if source.format == "md":
        _read_markdown_title(text[:2000], document)


def _read_markdown_title(head: str, document: Document) -> None:
    stated = {}
    if front := re.match(_FRONT_MATTER, head):
        stated = {key: value.strip(" \r\"'") for key, value in re.findall(r"(?m)^(title|author):(.*)", front[1])}
        head = head[front.end() :]
    heading = re.match(_HEADING, head, re.MULTILINE)
    set_properties(document, stated.get("title") or (heading[1] or heading[2] if heading else ""), stated.get("author"))
