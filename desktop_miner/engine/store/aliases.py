"""Finding in the catalog what is there under another name: hard links, and other spellings of accents."""

import os
from collections.abc import Iterable

from desktop_miner.engine.store.database import listed
from desktop_miner.engine.store.index import Index
from desktop_miner.system.spelling import composed


def paths_with_inodes(index: Index, inodes: Iterable[int]) -> list[str]:
    """This reads every row, since hard links are too rare to be worth an index."""
    rows = index.database.run(
        """SELECT o.path, f.name FROM files f CROSS JOIN folders o ON o.id = f.folder
           WHERE inode IN (SELECT value FROM json_each(?))""",
        listed(inodes),
    )
    return [os.fsdecode(os.path.join(*row)) for row in rows]


def as_indexed(index: Index, folder: str) -> str:
    """The folder with its accents as they were indexed. The disk cannot tell while the drive is offline."""
    if folder.isascii() or index.catalog.has_files(folder):
        return folder
    wanted, depth = composed(folder), folder.count(os.sep) + 1
    starts = (os.sep.join(path.split(os.sep)[:depth]) for path in index.catalog.folders())
    return next((start for start in starts if composed(start) == wanted), folder)
