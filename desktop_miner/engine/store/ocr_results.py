"""Results that cost hours, kept apart from the index and keyed by content, so that they outlive it."""

from collections.abc import Iterable

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.database import Database

_OCR = ("CREATE TABLE pages (hash BLOB, page TEXT, text TEXT NOT NULL, PRIMARY KEY (hash, page)) WITHOUT ROWID",)


class OcrResults:
    """The recognised pages of files, by the hash of the file."""

    def __init__(self, home: Home) -> None:
        self.database = Database(home, home.ocr, _OCR)

    def get(self, digest: bytes, page: str) -> str | None:
        if not self.database.path.exists():
            return None
        with self.database.reading():
            text: str | None = self.database.value("SELECT text FROM pages WHERE hash = ? AND page = ?", digest, page)
            return text

    def put(self, digest: bytes, page: str, text: str) -> None:
        with self.database.writing():
            self.database.run("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", digest, page, text)

    def drop(self, digests: Iterable[bytes]) -> None:
        if self.database.path.exists():
            with self.database.writing():
                self.database.run_many("DELETE FROM pages WHERE hash = ?", [(digest,) for digest in digests])
            self.database.shrink()

    def close(self) -> None:
        self.database.close()
