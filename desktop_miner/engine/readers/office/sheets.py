"""Excel workbooks, old and new. A sheet is a page that starts with its name.

office-oxide gives the cells. What it leaves out or runs together comes from the `sheets_*` modules.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from olefile import OleFileIO

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import add_missing, join_lines
from desktop_miner.engine.readers.office.ooxml import OfficePackage
from desktop_miner.engine.readers.office.oxide import plain_text, read_summary
from desktop_miner.engine.readers.office.sheets_binary import xls_extras, xlsb_extras
from desktop_miner.engine.readers.office.sheets_xml import xlsx_extras
from desktop_miner.engine.readers.source import Member, Source

# What office-oxide puts before a comment and a chart's title.
_LABEL = re.compile(r"\n(?:[A-Z]{1,3}\d{1,7} \([^\n\t]*?\)|Title): (.*)")


def read(source: Source, document: Document) -> Iterator[Member] | None:
    document.paged = True
    if source.stream.read(2) != b"PK":
        document.pages = [plain_text(source, document, "xls")]
        ole = OleFileIO(source.stream)
        about = read_summary(ole, document)
        _add_extras(
            document, xls_extras(ole.openstream("Workbook" if ole.exists("Workbook") else "Book").read()), about
        )
        return None
    package = OfficePackage(source, document)
    package.check_size()
    document.pages = [plain_text(source, document, "xlsx")]
    _add_extras(
        document, xlsb_extras(package) if package.main.endswith(".bin") else xlsx_extras(package), package.about
    )
    return package.embedded()


def _add_extras(document: Document, sheets: list[tuple[str, str]], about: list[str]) -> None:
    """Splits the text where the sheets' names stand, and adds to each sheet what it lacks."""
    text = "\n\n" + document.pages[0] + "\n"
    found = [0]
    for name, _ in sheets[1:]:
        found.append(text.find(f"\n\n{name}\n", max(found) + 1))
    # A sheet that office-oxide skipped, such as a chart's own, has no text of its own there.
    ends = dict(pairwise([*(start for start in found if start >= 0), len(text)]))
    pages = [
        _completed(text[start : ends[start]].strip() if start >= 0 else name, extras)
        for start, (name, extras) in zip(found, sheets, strict=False)
    ] or [text]
    document.pages = [join_lines(pages[0], *about), *pages[1:]]


def _completed(sheet: str, extras: str) -> str:
    lines = set(map(str.strip, extras.splitlines()))
    # A cell can look like a label too, so it must be followed by a known comment or title.
    unlabelled = _LABEL.sub(lambda label: f"\n{label[1]}" if label[1].strip() in lines else label[0], sheet)
    return add_missing(unlabelled, extras)
