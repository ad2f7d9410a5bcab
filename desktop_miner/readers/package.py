"""A zip of XML parts, as Office, OpenDocument and EPUB files are."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from desktop_miner.readers import limits
from desktop_miner.readers.dates import stated_date
from desktop_miner.readers.document import Document
from desktop_miner.readers.fields import set_properties
from desktop_miner.readers.source import Source, TooLarge, Unreadable, mark_partial

Element = etree._Element


def parse_xml(data: bytes, document: Document, encoding: str | None = None) -> Element:
    """Never loads a DTD or an external entity. Broken XML is read as far as it goes, and the document says so."""
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        recover=True,
        huge_tree=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(data, parser)
    if root is None:
        raise Unreadable
    if parser.error_log.filter_from_fatals():
        mark_partial(document)
    return root


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """An attribute in any namespace: formats have changed theirs between versions."""
    return next((str(value) for key, value in element.items() if str(key).endswith("}" + name)), "")


def texts_of(root: Element, name: str) -> list[str]:
    return [element.text for element in root.iter("{*}" + name) if element.text]


def resolve(base: str, target: str) -> str:
    """The part that a link in the part `base` leads to."""
    path = posixpath.join(posixpath.dirname(base), unquote(target.partition("#")[0]).replace("\\", "/"))
    return posixpath.normpath(path).lstrip("/")


class Package:
    def __init__(self, source: Source, document: Document) -> None:
        self.zip = ZipFile(source.stream)
        self.entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self.zip.infolist()}
        self._job = source.job
        self._document = document

    def __contains__(self, part: str) -> bool:
        return part.lower() in self.entries

    def read(self, part: str) -> bytes:
        entry = self.entries[part.lower()]
        if entry.file_size > limits.PART_BYTES:
            raise TooLarge
        self._job.spend(entry.file_size)
        with self.zip.open(entry) as stream:
            return stream.read(entry.file_size)

    def xml(self, part: str) -> Element:
        return parse_xml(self.read(part), self._document)

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Around a part that the rest of the document can do without."""
        try:
            yield
        except TooLarge:
            raise
        except Exception as error:
            self._job.raise_fault(error)
            mark_partial(self._document)

    def read_properties(self, part: str) -> list[str]:
        """Sets title, author and date from Dublin Core properties. Returns the other descriptive ones."""
        if part in self:
            with self.optional():
                return read_properties(self.xml(part), self._document)
        return []


def read_properties(root: Element, document: Document) -> list[str]:
    titles = texts_of(root, "title")
    authors = texts_of(root, "initial-creator") or texts_of(root, "creator")
    set_properties(document, titles[0] if titles else "", ", ".join(authors))
    dates = (text for name in ("created", "creation-date", "date") for text in texts_of(root, name))
    document.date = next(filter(None, map(stated_date, dates)), None)
    return [text for name in ("subject", "keywords", "keyword", "description") for text in texts_of(root, name)]
