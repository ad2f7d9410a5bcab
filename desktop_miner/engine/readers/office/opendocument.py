"""OpenDocument text, spreadsheets, presentations and drawings, zipped or flat."""

from functools import partial

from lxml import etree

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import join_lines
from desktop_miner.engine.readers.package import Package, resolve
from desktop_miner.engine.readers.source import EncryptedDocument, Source, Unreadable
from desktop_miner.engine.readers.xml_tree import (
    Element,
    all_text,
    attribute,
    break_lines,
    local_name,
    read_properties,
    walk_pieces,
)

# Deleted text, note numbers, comments' stamps, pronunciation aids, pictures and formulas' source.
_HIDDEN = [
    *("{*}" + name for name in ("tracked-changes", "note-citation", "creator-initials", "date-string", "ruby-text")),
    *("{*}binary-data", "{*}settings", "{http://purl.org/dc/elements/1.1/}*"),
    "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}meta",
    "{http://www.w3.org/1998/Math/MathML}annotation",
]
# These sit in the middle of a sentence, but are shown beside or below it.
_ASIDES = ("{*}note", "{*}footnote", "{*}endnote", "{*}annotation", "{*}frame", "{*}custom-shape")
# The elements that can hold any number of paragraphs or rows.
_LONG = frozenset({"text", "section", "list", "table", "table-rows", "table-row-group"})
_FLATTENED = "flattened"
# Unicode noncharacters mark visible line, cell and page ends, so that they survive the collapsing of white space.
_LINE, _CELL, _PAGE = "\ufdd0", "\ufdd1", "\ufdd2"


def read(source: Source, document: Document) -> None:
    package = Package(source, document)
    if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise EncryptedDocument
    # Merge the parts into one tree, which then has the form of a flat (.fodt) document.
    root = _content(package, document)
    _add_objects(package, root)
    for part in ("meta.xml", "styles.xml"):
        if part in package:
            with package.optional():
                root.extend(list(package.xml(part).iterchildren("{*}meta", "{*}master-styles")))
    read_flat(root, document)


def _content(package: Package, document: Document) -> Element:
    if not package.is_large("content.xml"):
        return package.xml("content.xml")
    events = list(walk_pieces(package.pieces("content.xml"), document, ["{*}body"], partial(_flatten, package)))
    if not events:
        raise Unreadable
    return events[0][1].getroottree().getroot()


def _flatten(package: Package, parent: Element) -> None:
    """Replaces the paragraphs or rows that have been parsed by one element with their marked text."""
    if local_name(parent) not in _LONG or next(parent.iterancestors("{*}p", "{*}h"), None) is not None:
        return
    start = sum(1 for _ in parent.iterchildren(_FLATTENED))
    if start == len(parent) - 1:
        return
    block = etree.Element(_FLATTENED)
    parent.insert(start, block)
    block.extend(list(parent)[start + 1 : -1])
    _add_objects(package, block)
    etree.strip_elements(block, *_HIDDEN, with_tail=False)
    break_lines(block, "soft-page-break", mark=_PAGE)
    text = _marked_text(block)
    block.clear()
    block.text = text


def _add_objects(package: Package, root: Element) -> None:
    """Charts, formulas and embedded documents have parts of their own. An empty placeholder links to none."""
    for link in list(root.iter("{*}object")):
        if (folder := attribute(link, "href")) and (part := resolve("", folder + "/content.xml")) in package:
            with package.optional():
                link.append(package.xml(part))


def read_flat(root: Element, document: Document) -> None:
    body, meta = root.find("{*}body"), root.find("{*}meta")
    if body is None:
        raise Unreadable
    about = [] if meta is None else read_properties(meta, document)
    stated_pages = [attribute(counts, "page-count") for counts in root.iterfind("{*}meta/{*}document-statistic")]
    etree.strip_elements(root, *_HIDDEN, with_tail=False)
    declared = [all_text(field) for field in body.iter("{*}header-decl", "{*}footer-decl")]
    if sheets := body.findall("{*}spreadsheet/{*}table"):
        document.pages = [join_lines(attribute(sheet, "name"), _text(sheet)) for sheet in sheets]
    elif slides := body.findall("*/{*}page") or body.findall("{*}page"):
        document.pages = [_text(slide) for slide in slides]
    else:
        break_lines(body, "soft-page-break", mark=_PAGE)
        text = _text(body)
        # Page breaks depend on layout, so the saved ones are used only if they match the saved page count.
        is_counted = stated_pages == [str(text.count(_PAGE) + 1)]
        document.pages = text.split(_PAGE) if is_counted else [text.replace(_PAGE, "")]
        document.date = printed_date(document.pages[0]) or document.date
    document.paged = len(document.pages) > 1 or bool(sheets or slides)
    document.pages[0] = join_lines(document.pages[0], *declared, *_headers_and_footers(root), *about)


def _headers_and_footers(root: Element) -> list[str]:
    """Headers, footers, and the text on master slides that is not a placeholder."""
    shown = (
        part
        for part in root.iterfind("{*}master-styles/{*}master-page/*")
        if attribute(part, "display") != "false"
        and attribute(part, "class") in ("", "header", "footer")
        and local_name(part) != "notes"
    )
    return [_text(part) for part in list(shown)]


def _text(root: Element) -> str:
    text = " ".join(_marked_text(root).split())
    for mark in (_LINE, _CELL):
        text = text.replace(f" {mark}", mark).replace(f"{mark} ", mark)
    lines = text.replace(_LINE + _CELL, _CELL).replace(_CELL, "\t").split(_LINE)
    return "\n".join(filter(None, (line.rstrip("\t") for line in lines)))


def _marked_text(root: Element) -> str:
    for aside in list(root.iter(*_ASIDES)):
        paragraph = next(aside.iterancestors("{*}p", "{*}h"), None)
        if paragraph is not None:
            # lxml moves an element with the text after it, so a placeholder keeps that text in its place.
            placeholder = etree.Element("moved")
            placeholder.tail, aside.tail = aside.tail, None
            aside.addprevious(placeholder)
            paragraph.addnext(aside)
    for control in root.iter("{*}text", "{*}textarea", "{*}combobox", "{*}formatted-text"):
        if value := attribute(control, "current-value"):
            control.text = value + _LINE
    break_lines(root, "p", "h", "line-break", "title", "desc", mark=_LINE)
    break_lines(root, "tab", "table-cell", mark=_CELL)
    break_lines(root, "table-row", mark=_LINE)
    break_lines(root, "s", mark=" ")
    return all_text(root)
