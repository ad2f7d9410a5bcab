"""The folder that a crawl fills. A file is replaced only while it holds exactly what a crawl put there."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import chain, count
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from desktop_miner.system.files import open_to_read, write_atomically

LEDGER = ".desktop-miner-crawl.jsonl"


@dataclass(frozen=True)
class Entry:
    address: str
    name: str
    digest: str
    etag: str
    modified: str


class Mirror:
    """What was saved is listed in the folder itself, so the list moves and goes with it.

    The list gains a line a file, so a kill loses nothing; an address's last line counts.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._entries: dict[str, Entry] = {}
        with suppress(FileNotFoundError):
            for line in (folder / LEDGER).read_bytes().splitlines():
                with suppress(ValueError, TypeError):
                    entry = Entry(**json.loads(line))
                    is_text = all(isinstance(value, str) and value.isprintable() for value in vars(entry).values())
                    if is_text and entry.name == os.path.basename(entry.name):
                        self._entries[entry.address] = entry
        self._owners = {entry.name.casefold(): address for address, entry in self._entries.items()}
        self._compacted = False

    def find(self, address: str) -> Entry | None:
        """None also if its file is gone."""
        entry = self._entries.get(address)
        path = self.folder / entry.name if entry else self.folder
        return entry if path.is_file() and not path.is_symlink() else None

    def content(self, entry: Entry) -> bytes:
        with open(open_to_read(str(self.folder / entry.name)), "rb") as file:
            return file.read()

    def save(self, address: str, name: str, content: bytes, etag: str, modified: str) -> tuple[Entry, bool]:
        """Returns the entry, and whether the content is new."""
        old, new = self.find(address), Entry(address, name, xxh3_128_hexdigest(content), etag, modified)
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

    def _note(self, entry: Entry) -> Entry:
        if self._entries.get(entry.address) != entry:
            self._entries[entry.address] = entry
            if not self._compacted:
                write_atomically(self.folder / LEDGER, *map(_line, self._entries.values()))
                self._compacted = True
            else:
                with open(self.folder / LEDGER, "ab") as ledger:
                    ledger.write(_line(entry))
        return entry


def _line(entry: Entry) -> bytes:
    return json.dumps(asdict(entry)).encode() + b"\n"
