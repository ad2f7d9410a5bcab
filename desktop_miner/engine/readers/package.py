"""A zip of XML parts, as Office, OpenDocument and EPUB files are."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from urllib.parse import unquote
from zipfile import ZipFile, ZipInfo

from desktop_miner.engine.readers import limits
from desktop_miner.engine.readers.document import Document
from desktop_miner.engine.readers.source import Source, TooLarge, mark_partial
from desktop_miner.engine.readers.xml_tree import Element, Events, parse_xml, read_properties, walk, walk_pieces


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
        entry = self._to_unpack(part)
        with self.zip.open(entry) as stream:
            return stream.read(entry.file_size)

    def _to_unpack(self, part: str) -> ZipInfo:
        entry = self.entries[part.lower()]
        if entry.file_size > limits.PART_BYTES:
            raise TooLarge
        self._job.spend(entry.file_size)
        return entry

    def check_size(self) -> None:
        """Raises if the whole zip is over the size limit. Call it before a library unpacks the zip by itself."""
        if sum(entry.file_size for entry in self.entries.values()) > self._job.bytes_left:
            raise TooLarge

    def xml(self, part: str) -> Element:
        return parse_xml(self.read(part), self._document)

    def walk(self, part: str, tags: list[str]) -> Events:
        if self.is_large(part):
            return walk_pieces(self.pieces(part), self._document, tags)
        return walk(self.xml(part), tags)

    def is_large(self, part: str) -> bool:
        """Whether to parse it in pieces, since its tree would take ten times its size in memory."""
        return self.entries[part.lower()].file_size > limits.TEXT_PIECE_BYTES

    def pieces(self, part: str) -> Iterator[bytes]:
        with self.zip.open(self._to_unpack(part)) as stream:
            yield from iter(partial(stream.read, limits.TEXT_PIECE_BYTES), b"")

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Wraps the reading of a part that is not essential: an error marks the document as partial and is dropped."""
        try:
            yield
        except TooLarge:
            raise
        except Exception as error:
            self._job.raise_external_error(error)
            mark_partial(self._document)

    def read_properties(self, part: str) -> list[str]:
        if part in self:
            with self.optional():
                return read_properties(self.xml(part), self._document)
        return []
