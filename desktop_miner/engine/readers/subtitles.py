"""Subtitles: what is said, without numbers, times and styling."""

import html
import re

from desktop_miner.engine.readers.decoding import read_text
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import clean
from desktop_miner.engine.readers.source import Source

_TIMING = re.compile(r"(?m)^(?:\S+ *\n)?[\d:.,]+ *--> *[\d:.,]+.*\n?|\AWEBVTT.*")
_SPEAKER = re.compile(r"<v(?:\.\S*)? ([^<>]*)>")
_STYLE = re.compile(r"</?[a-zA-Z\d][^<>\n]*>|\{\\[^{}\n]*\}")
_DIALOGUE = re.compile(r"(?m)^Dialogue:(?:[^,\n]*,){9}(.*)")


def read(source: Source, document: Document) -> None:
    text = clean(read_text(source, document))
    if dialogue := _DIALOGUE.findall(text):
        text = re.sub(r"\\[Nnh]", " ", "\n".join(dialogue))
    text = _STYLE.sub("", _SPEAKER.sub(r"\1: ", _TIMING.sub("", text)))
    document.pages = [html.unescape("\n".join(filter(None, map(str.strip, text.splitlines()))))]
