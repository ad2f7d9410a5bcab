"""Parsing XML safely, and finding things in it whatever its namespaces."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from lxml import etree

from desktop_miner.engine.readers.dates import stated_date
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.fields import set_properties
from desktop_miner.engine.readers.source import Unreadable, mark_partial

Element = etree._Element
Events = Iterator[tuple[str, Element]]
"""`start` and `end`, each with its element. An element's text is there only at its end."""
Shrink = Callable[[Element], None]
"""Frees memory in an element that is still being parsed. It must leave the last child alone, which may be open too."""

_SAFE_AND_LENIENT: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "recover": True,
    "huge_tree": True,
    "collect_ids": False,
    "remove_comments": True,
    "remove_pis": True,
}


def parse_xml(data: bytes, document: Document, encoding: str | None = None) -> Element:
    """Never loads a DTD or an external entity. Broken XML is read as far as it goes, and the document says so."""
    parser = etree.XMLParser(encoding=encoding, **_SAFE_AND_LENIENT)
    root = etree.fromstring(data, parser)
    if root is None:
        raise Unreadable
    if parser.error_log.filter_from_fatals():
        mark_partial(document)
    return root


def walk(root: Element, tags: list[str]) -> Events:
    events: Events = etree.iterwalk(root, events=("start", "end"), tag=tags)
    return events


def _drop_finished(element: Element) -> None:
    del element[:-1]


def walk_pieces(
    pieces: Iterable[bytes], document: Document, tags: list[str], shrink: Shrink = _drop_finished
) -> Events:
    """As `walk` after `parse_xml`, but only the elements of one piece are in memory at a time."""
    parser: Any = etree.XMLPullParser(("start", "end"), tag=tags, **_SAFE_AND_LENIENT)
    element = None
    for piece in pieces:
        parser.feed(piece)
        for event, element in parser.read_events():
            yield event, element
        branch = element = None if element is None else element.getroottree().getroot()
        while branch is not None and len(branch):
            shrink(branch)
            branch = branch[-1]
    if parser.close() is None:
        raise Unreadable
    yield from parser.read_events()
    if parser.feed_error_log.filter_from_fatals():
        mark_partial(document)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """An attribute in any namespace: formats have changed theirs between versions."""
    return next((str(value) for key, value in element.items() if str(key).endswith("}" + name)), "")


def texts_of(root: Element, name: str) -> list[str]:
    return [element.text for element in root.iter("{*}" + name) if element.text]


def break_lines(root: Element, *names: str, mark: str = "\n") -> None:
    """Puts `mark` after each element with one of these names, for `all_text`."""
    for element in root.iter(*("{*}" + name for name in names)):
        element.tail = mark + (element.tail or "")


def all_text(root: Element) -> str:
    return etree.tostring(root, method="text", encoding="unicode", with_tail=False)


def read_properties(root: Element, document: Document) -> list[str]:
    """Sets title, author and date from Dublin Core properties. Returns the other descriptive ones."""
    titles = texts_of(root, "title")
    authors = texts_of(root, "initial-creator") or texts_of(root, "creator")
    set_properties(document, titles[0] if titles else "", ", ".join(authors))
    dates = (text for name in ("created", "creation-date", "date") for text in texts_of(root, name))
    document.date = next(filter(None, map(stated_date, dates)), None)
    return [text for name in ("subject", "keywords", "keyword", "description") for text in texts_of(root, name)]
