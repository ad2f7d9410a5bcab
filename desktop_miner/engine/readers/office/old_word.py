"""Word documents from before 2007."""

from olefile import OleFileIO

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.office.oxide import plain_text, read_summary
from desktop_miner.engine.readers.source import Source


def read(source: Source, document: Document) -> None:
    text = plain_text(source, document, "doc")
    document.pages = [text]
    about = read_summary(OleFileIO(source.stream), document)
    document.pages = [join_lines(text, *about)]
    document.date = printed_date(text) or document.date
