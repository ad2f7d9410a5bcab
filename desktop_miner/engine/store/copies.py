"""What the search for duplicates needs to know of a file, for very many at once."""

import os
from typing import NamedTuple

from desktop_miner.engine.store.database import Database, listed
from desktop_miner.engine.store.records import Stamp


class Candidate(NamedTuple):
    id: int
    path: str
    stamp: Stamp
    hash: bytes | None
    """Of all its bytes, if they were read for the index."""
    placeholder: bool
    kind: str
    text_hash: int


def candidates(database: Database, documents: list[int]) -> list[Candidate]:
    """The files that these documents stand for."""
    rows = database.run(
        """SELECT f.id, o.path, f.name, f.size, mtime, inode, iif(seal IS NULL, hash, NULL),
                  placeholder, kind, text_hash
           FROM json_each(?) CROSS JOIN documents d ON d.id = value CROSS JOIN files f ON f.id = d.file
           CROSS JOIN folders o ON o.id = f.folder""",
        listed(documents),
    )
    folders = {folder: os.path.join(os.fsdecode(folder), "") for folder in {row[1] for row in rows}}
    return [Candidate(row[0], folders[row[1]] + os.fsdecode(row[2]), row[3:6], *row[6:]) for row in rows]
