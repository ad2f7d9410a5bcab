"""Erases deleted text from the disk. FTS5, the vocabulary, snapshots and the log all keep traces until then."""

import time
from contextlib import closing

from desktop_miner.engine.store.database import listed
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.inverted import TABLES
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.store.ocr_results import OcrResults
from desktop_miner.engine.store.picture_cache import PictureCache

_LONGEST_WAIT = 20 * 3600
_QUICK_SIZE = 256 << 20


def is_due(index: Index, eager: bool = False) -> bool:
    """Within a day of a deletion, or sooner once much has changed. `eager`: also whenever it is quick."""
    with index.reading():
        since, dropped = index.counter("dropped_since"), index.counter("dropped")
        documents = index.database.value("SELECT coalesce(max(id), 0) FROM documents")
    if index.home.damaged_index.exists():
        since = since or int(index.home.damaged_index.stat().st_ctime)
    if not since:
        return False
    quick = eager and index.home.index.stat().st_size < _QUICK_SIZE
    return quick or dropped > max(1000, documents // 4) or abs(time.time() - since) > _LONGEST_WAIT


def purge(index: Index) -> None:
    database = index.database
    with index.writing():
        dropped = index.counter("dropped")
        database.run(
            "DELETE FROM words WHERE word IN "
            "(SELECT word FROM words EXCEPT SELECT term FROM text_words EXCEPT SELECT term FROM field_words "
            "EXCEPT SELECT term FROM later_words)"
        )
        unused = database.column(
            "DELETE FROM terms WHERE NOT EXISTS (SELECT 1 FROM words WHERE term = terms.id) RETURNING id"
        )
        database.run("DELETE FROM stem_parts WHERE rowid IN (SELECT value FROM json_each(?))", listed(unused))
        database.run("UPDATE counters SET value = value + 1 WHERE name = 'purges'")
        gone = database.column("SELECT hash FROM dropped_hashes EXCEPT SELECT hash FROM files")
        with closing(results := OcrResults(index.home)):
            results.drop(gone)
        gone = database.column("SELECT text_hash FROM dropped_texts EXCEPT SELECT text_hash FROM documents")
        for kept in Kept.existing(index.home):
            with closing(kept):
                kept.drop(gone)
        database.run("DELETE FROM dropped_hashes; DELETE FROM dropped_texts")
    for table in TABLES:
        _optimize(index, table)
    index.snapshots.renew(outdated_too=True)
    index.home.damaged_index.unlink(missing_ok=True)
    index.home.latent_space.unlink(missing_ok=True)
    index.home.recurring.unlink(missing_ok=True)
    index.home.clear_scratch()
    with closing(PictureCache(index.home)) as pictures:
        pictures.purge(index)
    if index.user.database.exists():
        index.user.database.shrink()
    with index.writing():
        # What was dropped meanwhile waits for the next purge.
        database.run("UPDATE counters SET value = max(0, value - ?) WHERE name = 'dropped'", dropped)
        database.run("UPDATE counters SET value = 0 WHERE name = 'dropped_since' AND ?", not index.counter("dropped"))
    database.shrink()


def compact(index: Index) -> None:
    """After much was added: merge the small FTS5 tables that every query reads, since each segment costs a lookup."""
    for table in ("folder_index", "stem_parts", "name_parts"):
        _optimize(index, table)


def _optimize(index: Index, table: str) -> None:
    """FTS5's `optimize`, in steps, so that other writers get their turn and a stop loses little."""
    database, pages = index.database, -2000
    while True:
        with database.writing():
            before = database.connection.total_changes()
            database.run(f"INSERT INTO {table} ({table}, rank) VALUES ('merge', ?)", pages)
            if database.connection.total_changes() - before < 2:
                return
        pages = abs(pages)
