"""What filing needs to know of the files in the index."""

import os
from typing import NamedTuple

from desktop_miner.engine.store.catalog import FILES
from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.records import Ocr, Stamp


class Known(NamedTuple):
    """A file's own document, as against those of its members."""

    document: int
    stamp: Stamp
    state: str
    reason: str | None
    awaits_ocr: bool
    date: int | None
    """Its own date, not the modified time."""


def known(database: Database, path: str) -> Known | None:
    rows = database.run(
        f"""SELECT d.id, f.size, mtime, inode, f.state, f.reason, ocr, date FROM {FILES}
            CROSS JOIN documents d ON d.file = f.id AND member = '' WHERE o.path = ? AND f.name = ?""",
        *os.path.split(os.fsencode(path)),
    )
    return next((Known(row[0], row[1:4], row[4], row[5], row[6] == Ocr.AWAITED, row[7]) for row in rows), None)
