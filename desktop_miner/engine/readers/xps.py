"""XPS and OpenXPS, which Windows' "print to file" writes. A page is XML with positioned runs of glyphs."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.package import Package, resolve
from desktop_miner.engine.readers.source import Member, Source
from desktop_miner.engine.readers.xml_tree import Element, parse_xml

# In em. A glyph's width is stated only where it differs from the font's, so the others are estimated.
_USUAL_WIDTH, _WIDTH_ERROR, _SMALLEST_SPACE, _COLUMN_GAP = 0.5, 0.15, 0.15, 2


def read(source: Source, document: Document) -> Iterator[Member]:
    package = Package(source, document)
    about = package.read_properties("docProps/core.xml")
    document.paged = True
    sequence = next(name for name in package.entries if ".fdseq" in name).partition("/[")[0]
    scans: dict[str, None] = {}
    for part in _listed(package, sequence, document):
        for page in _listed(package, part, document):
            document.pages.append("")
            with package.optional():
                root = _part(package, page, document)
                document.pages[-1] = _page_text(root)
                if not document.pages[-1]:
                    pictures = (resolve(page, brush.get("ImageSource", "")) for brush in root.iter("{*}ImageBrush"))
                    scans |= dict.fromkeys(picture for picture in pictures if picture.lower() in package.entries)
    document.pages[:1] = [join_lines(*document.pages[:1], *about)]
    document.date = printed_date(document.pages[0]) or document.date
    entries = (package.entries[scan.lower()] for scan in scans)
    return (Member(entry.filename, partial(package.zip.open, entry), entry.file_size) for entry in entries)


def _part(package: Package, name: str, document: Document) -> Element:
    """A printer driver may write a part as numbered pieces: name/[0].piece, name/[1].last.piece."""
    if name in package:
        return package.xml(name)
    data = b""
    for number in count():
        if (last := f"{name}/[{number}].last.piece") in package:
            break
        data += package.read(f"{name}/[{number}].piece")
    return parse_xml(data + package.read(last), document)


def _listed(package: Package, part: str, document: Document) -> list[str]:
    """The documents of a sequence, or the pages of a document."""
    return [resolve(part, source) for entry in _part(package, part, document) if (source := entry.get("Source"))]


def _page_text(root: Element) -> str:
    pieces = []
    last_line, end, error = None, 0.0, 0.0
    for run in root.iter("{*}Glyphs"):
        # "{}" escapes a text that starts with a brace.
        text = run.get("UnicodeString", "").removeprefix("{}")
        start, em = float(run.get("OriginX", 0)), float(run.get("FontRenderingEmSize", 0))
        transforms = [matrix for each in (run, *run.iterancestors()) if (matrix := each.get("RenderTransform"))]
        line = round(float(run.get("OriginY", 0))), transforms
        if line != last_line:
            pieces.append("\n")
        elif start - end > error + _COLUMN_GAP * em:
            pieces.append("\t")
        elif abs(start - end) > error + _SMALLEST_SPACE * em and " " not in (pieces[-1][-1:], text[:1]):
            pieces.append(" ")
        pieces.append(text)
        # Indices is "glyph,width,...;" for each glyph, with the width in hundredths of an em.
        glyphs = (glyph.split(",") for glyph in run.get("Indices", "").split(";"))
        widths = [float(glyph[1]) / 100 for glyph in glyphs if len(glyph) > 1 and glyph[1]]
        unknown = max(0, len(text) - len(widths))
        last_line, end = line, start + em * (sum(widths) + _USUAL_WIDTH * unknown)
        error = em * _WIDTH_ERROR * unknown**0.5
    return "\n".join(filter(None, map(str.strip, "".join(pieces).splitlines())))
