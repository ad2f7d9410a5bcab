"""The folder that a crawl fills: what is saved, and under which name.

A file is replaced only while it holds exactly what a crawl put there.
"""

import json
import mimetypes
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import chain, count
from pathlib import Path
from urllib.parse import unquote

from httpx2 import URL
from xxhash import xxh3_128_hexdigest

from desktop_miner.engine.kinds import format_of, kind_of
from desktop_miner.system.files import open_to_read, write_atomically
from desktop_miner.system.names import safe_file_name

LEDGER = ".desktop-miner-crawl.jsonl"
_DOCUMENTS = ("document", "spreadsheet", "presentation")
_NEVER = ("picture", "audio", "video", "archive")
_PAGES = ("text/html", "application/xhtml+xml")
# Python's own table lacks these, and the system's may be missing.
_OFFICE = {
    "application/epub+zip": "epub",
    "application/rtf": "rtf",
    "application/vnd.oasis.opendocument.presentation": "odp",
    "application/vnd.oasis.opendocument.spreadsheet": "ods",
    "application/vnd.oasis.opendocument.text": "odt",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
_LONGEST_FOLDERS = 60


@dataclass(frozen=True)
class LedgerEntry:
    address: str
    name: str
    digest: str
    etag: str
    modified: str


class Mirror:
    """The ledger of saved files lies in the folder itself, so it is moved and deleted with the folder.

    A line is appended for each file, so a kill loses nothing. For each address, the last line counts.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._entries: dict[str, LedgerEntry] = {}
        with suppress(FileNotFoundError):
            for line in (folder / LEDGER).read_bytes().splitlines():
                with suppress(ValueError, TypeError):
                    entry = LedgerEntry(**json.loads(line))
                    is_text = all(isinstance(value, str) and value.isprintable() for value in vars(entry).values())
                    if is_text and entry.name == os.path.basename(entry.name):
                        self._entries[entry.address] = entry
        self._owners = {entry.name.casefold(): address for address, entry in self._entries.items()}
        self._compacted = False

    def find(self, address: str) -> LedgerEntry | None:
        """The entry for an address, or None if there is none or its file is gone."""
        entry = self._entries.get(address)
        path = self.folder / entry.name if entry else self.folder
        return entry if path.is_file() and not path.is_symlink() else None

    def content(self, entry: LedgerEntry) -> bytes:
        with open(open_to_read(str(self.folder / entry.name)), "rb") as file:
            return file.read()

    def save(self, address: str, name: str, content: bytes, etag: str, modified: str) -> tuple[LedgerEntry, bool]:
        """Returns the entry, and whether the content is new."""
        old, new = self.find(address), LedgerEntry(address, name, xxh3_128_hexdigest(content), etag, modified)
        if old and old.digest == new.digest:
            return self._note(replace(new, name=old.name)), False
        same_format = old and Path(old.name).suffix == Path(name).suffix
        if old and same_format and xxh3_128_hexdigest(self.content(old)) == old.digest:
            write_atomically(self.folder / old.name, content)
            return self._note(replace(new, name=old.name)), True
        return self._note(replace(new, name=self._add(address, name, content))), True

    def _add(self, address: str, name: str, content: bytes) -> str:
        self.folder.mkdir(parents=True, exist_ok=True)
        stem, suffix = os.path.splitext(name)
        for free in chain([name], (f"{stem} ({number}){suffix}" for number in count(2))):
            # A deleted file's name stays with its address, or two addresses would come to share one file.
            if self._owners.setdefault(free.casefold(), address) == address:
                with suppress(FileExistsError):
                    (self.folder / free).touch(exist_ok=False)
                    break
        try:
            write_atomically(self.folder / free, content)
        except BaseException:
            (self.folder / free).unlink()
            raise
        return free

    def _note(self, entry: LedgerEntry) -> LedgerEntry:
        if self._entries.get(entry.address) != entry:
            self._entries[entry.address] = entry
            if not self._compacted:
                write_atomically(self.folder / LEDGER, *map(_line, self._entries.values()))
                self._compacted = True
            else:
                with open(self.folder / LEDGER, "ab") as ledger:
                    ledger.write(_line(entry))
        return entry


def _line(entry: LedgerEntry) -> bytes:
    return json.dumps(asdict(entry)).encode() + b"\n"


def may_be_document(url: URL) -> bool:
    return kind_of(format_of(url.path.rpartition("/")[2])) not in _NEVER


def file_name(url: URL, media_type: str, offered: str | None) -> str | None:
    """`/docs/setup` gives `docs - setup.html`. None for what is no page or document, so never a program's name.

    `offered` is the name that the server suggests.
    """
    *folders, last = (unquote(part) for part in url.raw_path.decode().partition("?")[0].split("/"))
    last = offered or last
    format = format_of(last)
    stem = last.rpartition(".")[0] if format else last
    if media_type in _PAGES:
        format = "html"
    elif kind_of(format) not in _DOCUMENTS:
        format = _OFFICE.get(media_type) or format_of(f"x{mimetypes.guess_extension(media_type) or ''}")
    if kind_of(format) not in _DOCUMENTS:
        return None
    parts = [" - ".join(filter(None, folders))[-_LONGEST_FOLDERS:], stem, "" if offered else unquote(url.query)]
    # Unprintable characters include right-to-left overrides, which can disguise a name's extension.
    words = "".join(filter(str.isprintable, " - ".join(filter(None, parts)))).lstrip("~-. ")
    return safe_file_name(f"{words or url.host}.{format}")
