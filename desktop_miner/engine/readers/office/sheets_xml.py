"""What .xlsx sheets show beside their cells' plain values."""

import re

from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.office.number_formats import NumberFormats
from desktop_miner.engine.readers.office.ooxml import OfficePackage, flatten
from desktop_miner.engine.readers.xml_tree import texts_of


def xlsx_extras(package: OfficePackage) -> list[tuple[str, str]]:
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
