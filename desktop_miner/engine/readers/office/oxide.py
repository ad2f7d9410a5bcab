"""Word documents from before 2007, and the calls to office-oxide and olefile that Excel and PowerPoint share."""

import re
from datetime import UTC, datetime
from typing import Literal

import office_oxide
from olefile import OleFileIO

from desktop_miner.engine.readers.dates import printed_date, stated_date
from desktop_miner.engine.readers.decoding import code_page, decode
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines, set_properties
from desktop_miner.engine.readers.source import EncryptedDocument, Source, Unreadable, catch_rust_panic, mark_partial
from desktop_miner.reasons import because

# office-oxide writes a notice into the text where it truncates it or skips a sheet.
_CUT_NOTICE = re.compile(
    r"\[[^\[\]\n]{0,80}\b(?:output|document|workbook|worksheet|cache) truncated[^\[\]\n]*\]"
    r'|\[unreadable sheet "[^\[\]\n]*\]'
)
_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE, _SUBJECT, _AUTHOR, _KEYWORDS, _COMMENTS, _CREATED = 1, 2, 3, 4, 5, 6, 12


def read(source: Source, document: Document) -> None:
    text = plain_text(source, document, "doc")
    document.pages = [text]
    about = read_summary(OleFileIO(source.stream), document)
    document.pages = [join_lines(text, *about)]
    document.date = printed_date(text) or document.date


@catch_rust_panic()
def plain_text(source: Source, document: Document, format: Literal["doc", "xls", "xlsx"]) -> str:
    source.stream.seek(0)
    try:
        text = office_oxide.Document.from_bytes(source.stream.read(), format).plain_text()
    except office_oxide.OfficeOxideError as error:
        # The library has one error class, so only the wording tells. A test pins it.
        if "password" in str(error):
            raise EncryptedDocument from error
        raise Unreadable(because("damaged-or-old")) from error
    if "truncated" in text or "[unreadable" in text:
        text, notices = _CUT_NOTICE.subn("", text)
        if notices:
            mark_partial(document, because("damaged-or-large"))
    return text


def read_summary(ole: "OleFileIO[str]", document: Document) -> list[str]:
    """Sets title, author and date. Returns the other descriptive properties."""
    if not ole.exists(_SUMMARY):
        return []
    summary = ole.getproperties(_SUMMARY, convert_time=True, no_conversion=[10])

    def text(key: int) -> str:
        value = summary.get(key) or ""
        return decode(value, code_page(summary.get(_CODE_PAGE))) if isinstance(value, bytes) else str(value)

    set_properties(document, text(_TITLE), text(_AUTHOR))
    if isinstance(created := summary.get(_CREATED), datetime):
        document.date = stated_date(created.replace(tzinfo=UTC))
    return [text(_SUBJECT), text(_KEYWORDS), text(_COMMENTS)]
