"""Results that cost hours, kept apart from the index and keyed by content, so that they outlive it."""

import json
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.database import Database
from desktop_miner.errors import MinerError
from desktop_miner.values.scans import Recognised, ScannedPage, Word, page_key

if TYPE_CHECKING:
    from desktop_miner.engine.store.index import Index

_OCR = (
    "CREATE TABLE pages (hash BLOB, page TEXT, text TEXT NOT NULL, PRIMARY KEY (hash, page)) WITHOUT ROWID",
    "ALTER TABLE pages ADD COLUMN layout TEXT; ALTER TABLE pages ADD COLUMN illegible_to TEXT",
)


class OcrResults:
    """The recognised pages of files, by the hash of the file."""

    def __init__(self, home: Home) -> None:
        self.database = Database(home, home.ocr, _OCR)

    def get(self, digest: bytes, page: str) -> Recognised | None:
        if not self.database.path.exists():
            return None
        with self.database.reading():
            query = "SELECT text, layout, illegible_to FROM pages WHERE hash = ? AND page = ?"
            rows = list(self.database.run(query, digest, page))
        return next((Recognised(text, layout and _decoded(layout), tried) for text, layout, tried in rows), None)

    def put(self, digest: bytes, page: str, found: Recognised) -> None:
        layout = found.layout and _encoded(found.layout)
        row = (digest, page, found.text, layout, found.illegible_to)
        with self.database.writing():
            self.database.run("INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?)", *row)

    def drop(self, digests: Iterable[bytes]) -> None:
        if self.database.path.exists():
            with self.database.writing():
                self.database.run_many("DELETE FROM pages WHERE hash = ?", [(digest,) for digest in digests])
            self.database.shrink()

    def close(self) -> None:
        self.database.close()


def scanned_pages(index: "Index", document: int, pages: Iterable[int]) -> dict[int, ScannedPage]:
    """The words and boxes of those of a document's pages, counted from 1, that OCR has read."""
    with index.reading():
        digest, member, size = index.catalog.origin(document) or (None, "", 0)
    if digest is None:
        return {}
    found = {}
    # A page can be shown without its boxes. `doctor` reports a damaged store.
    with suppress(MinerError), closing(OcrResults(index.home)) as results:
        found = {page: results.get(digest, page_key(member, size or 0, page)) for page in pages}
    return {page: each.layout for page, each in found.items() if each and each.layout}


def _encoded(page: ScannedPage) -> str:
    return json.dumps([page.rows, page.picture, page.angle], ensure_ascii=False, separators=(",", ":"))


def _decoded(layout: str) -> ScannedPage:
    rows, picture, angle = json.loads(layout)
    words = tuple(tuple(tuple(Word(*word) for word in cell) for cell in row) for row in rows)
    return ScannedPage(words, tuple(picture), angle)
