"""Checking the stores against each other."""

from collections.abc import Iterator

import numpy as np

from desktop_miner.engine.store.blocks import NUMBER_BITS
from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import ATTRIBUTES, Segment
from desktop_miner.errors import MinerError
from desktop_miner.model import Finding

_DOCUMENTS = "SELECT id FROM documents"
# Each pair must give the same rows.
_AGREEMENTS = {
    "Files and folders": ("SELECT folder FROM files", "SELECT id FROM folders"),
    "Files and their documents": ("SELECT id FROM files", "SELECT file FROM documents WHERE member = ''"),
    "Stored text": (
        "SELECT id, blocks FROM documents WHERE blocks",
        f"SELECT id >> {NUMBER_BITS}, count(*) FROM blocks GROUP BY 1",
    ),
    "Inverted index": (_DOCUMENTS, "SELECT rowid FROM text_index"),
    "Index of long texts": (
        "SELECT id FROM later_index_docsize",
        "SELECT l.id FROM later_index_docsize l CROSS JOIN blocks b ON b.id = l.id",
    ),
    "Index of names and fields": (_DOCUMENTS, "SELECT rowid FROM field_index"),
    "Index of name parts": (_DOCUMENTS, "SELECT rowid FROM name_parts"),
    "Index of folder names": ("SELECT id FROM folders", "SELECT rowid FROM folder_index"),
    "Tf-idf store": (_DOCUMENTS, "SELECT document FROM vectors WHERE features IS NOT NULL"),
}


def check_file(database: Database) -> Finding:
    try:
        with database.reading():
            if (outcome := database.value("PRAGMA integrity_check(1)")) != "ok":
                raise database.damaged(MinerError(" ".join(outcome.split())))
    except MinerError as error:
        return Finding(database.path.name, False, str(error))
    return Finding(database.path.name, True, "is whole")


def check_index(index: Index) -> Iterator[Finding]:
    """What is found wrong is marked, so that the next indexing run mends it."""
    database = index.database
    yield (whole := check_file(database))
    if not whole.ok:
        return
    with index.reading():
        for name, (left, right) in _AGREEMENTS.items():
            wrong = sum(
                database.value(f"SELECT count(*) FROM ({a} EXCEPT {b})") for a, b in ((left, right), (right, left))
            )
            problem = f"{wrong} entries disagree. {database.damaged(MinerError(name))}" if wrong else ""
            yield Finding(name, not wrong, problem or "agrees with the catalog")
        wrong = sum(not _is_correct(index, *row) for row in database.run("SELECT name, first, last FROM snapshots"))
    detail = f"{wrong} differ from the tf-idf store. The next indexing run makes them again."
    yield Finding("Snapshots", not wrong, detail if wrong else "agree with the tf-idf store")


def _is_correct(index: Index, name: str, first: int, last: int) -> bool:
    """Whether a saved segment agrees with the database, apart from its outdated rows."""
    path = index.home.snapshots / name
    saved, fresh = Segment.load(path, first, last), Segment.build(index.database, first, last)
    try:
        correct = saved is not None and all(map(np.array_equal, _contents(saved, fresh), _contents(fresh, fresh)))
    except (ValueError, IndexError):
        correct = False
    if not correct:
        del saved
        path.unlink(missing_ok=True)
    return correct


def _contents(segment: Segment, current: Segment) -> list[np.ndarray]:
    rows, postings = np.isin(segment.ids, current.ids), np.isin(segment.documents, current.ids)
    # A member's time of change is taken from its file's row.
    own = rows & ~segment.arrays["member"]
    described = [segment.arrays[name][own if name == "modified" else rows] for name in ("ids", *ATTRIBUTES)]
    return [*described, *(array[postings] for array in segment.everything())]
