"""Excel workbooks, old and new. A sheet is a page that starts with its name.

office-oxide gives the cells as one text. The sheets' names, comments, drawings and formatted numbers, which it omits
or does not separate, are read from the file itself: here for .xlsx, in `sheets_binary` for .xls and .xlsb.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from olefile import OleFileIO

from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import add_missing, join_lines
from desktop_miner.engine.readers.office.number_formats import NumberFormats
from desktop_miner.engine.readers.office.ooxml import OfficePackage, flatten
from desktop_miner.engine.readers.office.oxide import plain_text, read_summary
from desktop_miner.engine.readers.office.sheets_binary import xls_extras, xlsb_extras
from desktop_miner.engine.readers.source import Member, Source
from desktop_miner.engine.readers.xml_tree import texts_of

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
        document, xlsb_extras(package) if package.main.endswith(".bin") else _xlsx_extras(package), package.about
    )
    return package.embedded()


def _add_extras(document: Document, sheets: list[tuple[str, str]], about: list[str]) -> None:
    """Splits the text into pages at the sheets' names, and adds each sheet's extras to its page."""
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


def _xlsx_extras(package: OfficePackage) -> list[tuple[str, str]]:
    """Each sheet's name, with its comments, drawings and specially formatted numbers."""
    formats = _formats(package)
    sheets = []
    for sheet, part in package.listed("sheet"):
        texts = []
        if part:
            with package.optional():
                texts += [package.shapes_text(part), _formatted(package, part, formats)]
                for comments in map(package.xml, package.linked(part, "comments")):
                    texts += map(flatten, list(comments.iter("{*}text")))
                for threads in map(package.xml, package.linked(part, "threadedComment")):
                    texts += texts_of(threads, "text")
        sheets.append((sheet.get("name", ""), join_lines(*texts)))
    return sheets


def _formats(package: OfficePackage) -> NumberFormats:
    formats = NumberFormats()
    settings = package.xml(package.main).find("{*}workbookPr")
    formats.from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
    for styles in map(package.xml, package.linked(package.main, "styles")):
        for code in styles.iterfind("{*}numFmts/{*}numFmt"):
            formats.add_code(int(code.get("numFmtId", 0)), code.get("formatCode", ""))
        for style in styles.iterfind("{*}cellXfs/{*}xf"):
            formats.add_style(int(style.get("numFmtId", 0)))
    return formats


def _formatted(package: OfficePackage, part: str, formats: NumberFormats) -> str:
    if not formats.styles:
        return ""
    # A pattern, because parsing a large sheet a second time would cost more than all the rest.
    styles = "|".join(map(str, formats.styles))
    cells = rf' s="({styles})"(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>([-+.\dE]+)<'.encode()
    found = dict.fromkeys(re.findall(cells, package.read(part)))
    return join_lines(*(formats.shown(int(style), float(value)) for style, value in found))
