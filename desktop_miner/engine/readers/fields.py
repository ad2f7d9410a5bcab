"""Cleans and joins the text and properties that readers find."""

import re

from desktop_miner.engine import metadata
from desktop_miner.engine.readers.document import Document
from desktop_miner.model import State
from desktop_miner.reasons import because

# What programs fill in when nobody gave a title or a name.
_JUNK_TITLE = (
    r"(?i)microsoft (word|powerpoint|excel) - .*|.*\.(docx?|xlsx?|pptx?|pdf|rtf|txt|od[tsp]|dvi|tex|ps|indd|qx[dp]|"
    r"exe|cdr|tiff?|jpe?g|png|html?|tmp)|[a-z]:\\.*|\W*|"
    r"\W?(untitled|unknown|unbenannt|sans titre|sin título|no title|none|"
    r"null|title|titel|document|dokument|presentation|slide|folie|diapositive|book|sheet|layout|scan|print|"
    r"unspecified|(untitled|word|new|scanned) (document|presentation|spreadsheet|page)|no slide title|"
    r"powerpoint[ -]pr[eä]sentation|présentation powerpoint|\w+ digital camera)[ -]?\d*\W?"
)
_JUNK_AUTHOR = (
    r"(?i)\W*|\W?(unknown( artist| author)?|admin(istrator)?|owner|author|autor|anonymous|none|null|unspecified|"
    r"(microsoft office |windows |default )?user|(windows-)?benutzer|utilisateur|usuario|pc|python-docx|openpyxl|"
    r"apache poi)\d*\W?"
)
_LONGEST_TITLE = 500


def clean(text: str) -> str:
    """Normalises line ends, and removes NULs, terminal colour codes and lone surrogates."""
    if "\0" in text:
        text = text.replace("\0", "")
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*[mK]", "", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            # The round trip joins the halves of a pair, which RTF and JSON write one by one.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def join_lines(*parts: str) -> str:
    """Joins the parts with line breaks, leaving out empty and repeated ones."""
    return "\n".join(dict.fromkeys(filter(None, map(str.strip, parts))))


def add_missing(text: str, more: str) -> str:
    """`text`, then the lines of `more` that it lacks. Merges two extractions of the same page."""
    if not more or not text.strip():
        return more or text
    present = set(map(str.strip, text.replace("\t", "\n").splitlines()))
    return join_lines(text, *(line for line in more.splitlines() if line.strip() not in present))


def without_encoded_data(text: str) -> str:
    """Drops pictures and other data in Base64, on one line or on several."""
    return re.sub(r"(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]{400,}+|(?:[A-Za-z0-9+/]{60,}+\r?\n){4,}+[\w+/]*)=*", "", text)


def set_properties(document: Document, title: str | None, author: str | None) -> None:
    """Takes the title and author that a file states about itself, unless they are placeholders."""
    title, author = one_line(title or ""), one_line(author or "")
    if not re.fullmatch(_JUNK_TITLE, title[:_LONGEST_TITLE]):
        document.title = title[:_LONGEST_TITLE]
    if not re.fullmatch(_JUNK_AUTHOR, author):
        document.author = author


def tidy(document: Document) -> None:
    """Cleans a finished document's text and fields, and sets its state if it awaits OCR."""
    document.pages = list(map(clean, document.pages))
    for name in metadata.NAMES:
        if value := getattr(document, name):
            setattr(document, name, one_line(value))
    if document.awaits_ocr and document.state is State.INDEXED:
        document.state = State.NEEDS_OCR
        document.reason = because("awaits-ocr")
