"""Changing the index. Each method keeps catalog, text, inverted index and tf-idf store in step."""

import os
import time
from collections.abc import Callable, Iterable
from itertools import compress, count
from operator import add, attrgetter, itemgetter, ne

import numpy as np

from desktop_miner.engine.kinds import kind_of
from desktop_miner.engine.metadata import SEARCH_COLUMNS
from desktop_miner.engine.store import text_segment, vectors
from desktop_miner.engine.store.blocks import NUMBER_BITS, PART_BLOCKS
from desktop_miner.engine.store.catalog import UNDER, Catalog, DocumentRecord, FileMove, FileRecord, Obstacle, under
from desktop_miner.engine.store.database import Database, Row, listed
from desktop_miner.engine.store.records import (
    DOCUMENT_COLUMNS,
    UNFINISHED,
    AnalysedText,
    Field,
    FileResult,
    Labels,
    ReadBatch,
    Stamp,
    TextPart,
    WordCounts,
    field_of,
)
from desktop_miner.engine.store.text_segment import IdClaims, TextSegment
from desktop_miner.engine.store.vocabulary import Vocabulary
from desktop_miner.model import State
from desktop_miner.reasons import because
from desktop_miner.system.files import rebased

_TROUBLE = "state IN ('partial', 'failed', 'locked', 'needs-ocr')"
_EACH = "IN (SELECT value FROM json_each(?))"


def _insert(table: str, *columns: str) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


_RESULT_COLUMNS = ("hash", "state", "reason", "placeholder", "resume", "prefix_hash")
_FILE_COLUMNS = (*Stamp._fields, "retry", *_RESULT_COLUMNS)
_result_values = attrgetter(*_RESULT_COLUMNS)
_reader = itemgetter(DOCUMENT_COLUMNS.index("reader"))
_INSERT_FILE = _insert("files", "id", "folder", "name", *_FILE_COLUMNS)
_UPDATE_FILE = f"UPDATE files SET {' = ?, '.join(_FILE_COLUMNS)} = ? WHERE id = ?"


def _file_values(result: FileResult) -> Row:
    whole = result.is_last and not result.unfinished
    stamp = result.stamp if whole else result.stamp._replace(inode=UNFINISHED)
    return *stamp, result.transient or result.placeholder, *_result_values(result)


class Writer:
    """Lives for one transaction. `folder_words` gives the words by which a folder's files are found."""

    def __init__(self, database: Database, vocabulary: Vocabulary, folder_words: Callable[[str], bytes]) -> None:
        self._database = database
        self._run = database.run
        self._catalog = Catalog(database)
        self._vocabulary = vocabulary
        self._folder_words = folder_words
        self._folders: dict[str, int] = {}

    def store(
        self, batch: ReadBatch, wanted: Callable[[FileResult, FileRecord | None], bool], claims: IdClaims | None = None
    ) -> None:
        """Replace what the index holds of the batch's files, for those that are `wanted`."""
        files: list[int | None] = []
        replaced: list[int] = []
        containers, new_files = [], []
        file_ids = count(self._database.value("SELECT coalesce(max(id), 0) + 1 FROM files"))
        # A mailbox can span several batches, but is never twice in one.
        records = self._catalog.files([result.path for result in batch.files])
        for result, known in zip(batch.files, records, strict=True):
            file = None
            if wanted(result, known):
                file = known.id if known else next(file_ids)
                if known:
                    self._update_file(result, known, replaced)
                else:
                    new_files.append((file, *self._place(result.path), *_file_values(result)))
                for key in result.passwords:
                    self._run("INSERT OR IGNORE INTO unlocked VALUES (?, ?)", file, key)
                if result.is_last and (result.document_count > 1 or result.start or not result.is_first):
                    containers.append(file)
            files += [file] * result.document_count
        self._database.run_many(_INSERT_FILE, new_files)
        self._drop_documents(replaced)
        self._add_documents(batch, files, claims)
        for file in containers:
            self._inherit_member_state(file)

    def keep_text(self, file: FileRecord, reason: str | None) -> None:
        """Mark a file that cannot be read just now for a retry. Its stored text stays searchable until then."""
        self._run("UPDATE files SET state = 'failed', reason = ?, retry = 1 WHERE id = ?", reason, file.id)

    def remove(self, files: list[int]) -> None:
        ids = listed(files)
        self._drop_documents(self._database.column(f"SELECT id FROM documents WHERE file {_EACH}", ids))
        self._run(
            f"INSERT OR IGNORE INTO dropped_hashes SELECT hash FROM files WHERE hash NOT NULL AND id {_EACH}", ids
        )
        self._run(f"DELETE FROM unlocked WHERE file {_EACH}", ids)
        self._drop_empty(self._database.column(f"DELETE FROM files WHERE id {_EACH} RETURNING folder", ids))

    def move(self, moves: list[FileMove]) -> None:
        """Give files their new path and stamp. Their text is not indexed again."""
        left = self._database.column(
            f"SELECT folder FROM files WHERE id {_EACH}", listed(file.id for file, _, _ in moves)
        )
        rows = [(*self._place(path), *stamp, file.id) for file, path, stamp in moves]
        self._database.run_many(
            "UPDATE files SET folder = ?, name = ?, size = ?, mtime = ?, inode = ? WHERE id = ?", rows
        )
        changed = [
            file.id
            for file, path, stamp in moves
            if path != file.path or stamp.size_and_time != file.stamp.size_and_time
        ]
        vectors.touch(self._database, changed)
        self._drop_empty(left)

    def rename(self, documents: list[int], labels: list[Labels], counts: WordCounts) -> None:
        """Index these documents under new names. `counts` holds the words of `labels` only."""
        self._relabel(documents, labels)
        old, new = vectors.read(self._database, documents), self._rows(counts)
        kept = field_of(old.features) == Field.TEXT
        owners = np.concatenate([old.owners()[kept], new.owners()])
        features = np.concatenate([old.features[kept], new.features])
        order = np.lexsort((features, owners))
        summed = np.concatenate([old.counts[kept], new.counts])[order]
        sizes = np.bincount(owners, minlength=len(documents))
        vectors.write(self._database, documents, vectors.Rows(sizes, features[order], summed))

    def replace_words(
        self, documents: list[DocumentRecord], labels: list[Labels], texts: list[AnalysedText], counts: WordCounts
    ) -> None:
        """Store a new analysis of these documents. Those whose words are the same are left untouched."""
        run, rows = self._run, self._rows(counts)
        stored = vectors.pack(vectors.read(self._database, [document.id for document in documents]))
        before = [(row, one.text_hash, one.language) for row, one in zip(stored, documents, strict=True)]
        now = list(zip(vectors.pack(rows), (text.hash for text in texts), counts.languages, strict=True))
        changed = list(map(ne, before, now))
        if not (ids := [document.id for document in compress(documents, changed)]):
            return
        self._relabel(ids, list(compress(labels, changed)))
        for key, text, language in zip(ids, compress(texts, changed), compress(counts.languages, changed), strict=True):
            run("INSERT OR IGNORE INTO dropped_texts SELECT text_hash FROM documents WHERE id = ?", key)
            run("UPDATE documents SET language = ?, text_hash = ? WHERE id = ?", language, text.hash, key)
            run("UPDATE text_index SET words = ? WHERE rowid = ?", text.words, key)
            self._database.run_many(
                "UPDATE blocks SET sketch = ? WHERE id = ?", zip(text.sketches, count(key << NUMBER_BITS))
            )
        vectors.write(self._database, ids, rows.chosen(np.array(changed)))

    def store_part(self, document: int, number: int, part: TextPart) -> None:
        """Add or replace one of the later parts of a long text. They are numbered from 1."""
        first = (document << NUMBER_BITS) + number * PART_BLOCKS
        self._run("INSERT OR REPLACE INTO later_index (rowid, words) VALUES (?, ?)", first, part.words)
        rows = [(key, *block) for key, block in enumerate(part.blocks, first)]
        self._database.run_many("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)", rows)

    def start_analyser(self, version: int) -> None:
        """Mark all documents as outdated, and index the folders' names again."""
        self._run("UPDATE counters SET value = ? WHERE name = 'analyser'", version)
        self._run("UPDATE counters SET value = (SELECT coalesce(max(id), 0) FROM documents) WHERE name = 'outdated'")
        self._database.run_many(
            "UPDATE folder_index SET words = ? WHERE rowid = ?",
            [(self._folder_words(path), folder) for path, folder in self._catalog.folders().items()],
        )

    def lower_outdated(self, last: int) -> None:
        """Only the documents up to this id still await the current analyser."""
        self._run("UPDATE counters SET value = min(value, ?) WHERE name = 'outdated'", last)

    def relocate(self, old: str, new: str) -> None:
        """Everything at or below `old` is now at or below `new`."""
        for folder, path in self._run(f"SELECT id, path FROM folders o WHERE {UNDER}", *under(old)):
            moved = rebased(os.fsdecode(path), old, new)
            self._run("UPDATE folders SET path = ? WHERE id = ?", os.fsencode(moved), folder)
            # Changing one document makes a new `Matrix`, which drops what searches have cached about the old paths.
            vectors.touch(
                self._database, self._database.column("SELECT id FROM files WHERE folder = ? LIMIT 1", folder)
            )
            self._run("UPDATE folder_index SET words = ? WHERE rowid = ?", self._folder_words(moved), folder)

    def set_placeholders(self, flags: Iterable[tuple[bool, int]]) -> None:
        self._database.run_many("UPDATE files SET placeholder = ? WHERE id = ?", flags)

    def retry(self, files: Iterable[int]) -> None:
        """Have the next scan read these files again, from their start."""
        self._run(f"UPDATE files SET retry = 1, resume = 0 WHERE id {_EACH}", listed(files))

    def retry_reader(self, reader: str) -> None:
        self.retry(self._database.column("SELECT DISTINCT file FROM documents WHERE reader = ?", reader))
        self._run("DELETE FROM readers WHERE name = ?", reader)

    def replace_obstacles(self, obstacles: Iterable[Obstacle], mounts: Iterable[str]) -> None:
        self._run("DELETE FROM obstacles; DELETE FROM mounts")
        self._database.run_many(
            "INSERT OR REPLACE INTO obstacles VALUES (?, ?, ?)",
            [(os.fsencode(found.path), found.state.value, found.reason) for found in obstacles],
        )
        self._database.run_many("INSERT OR IGNORE INTO mounts VALUES (?)", [(os.fsencode(path),) for path in mounts])

    def _place(self, path: str) -> tuple[int, bytes]:
        folder, name = os.path.split(path)
        if folder not in self._folders:
            known = self._database.value("SELECT id FROM folders WHERE path = ?", os.fsencode(folder))
            if known is None:
                known = self._database.value("INSERT INTO folders (path) VALUES (?) RETURNING id", os.fsencode(folder))
                self._run("INSERT INTO folder_index (rowid, words) VALUES (?, ?)", known, self._folder_words(folder))
            self._folders[folder] = known
        return self._folders[folder], os.fsencode(name)

    def _drop_empty(self, folders: list[int]) -> None:
        empty = self._database.column(
            f"""DELETE FROM folders AS o WHERE id {_EACH} AND NOT EXISTS (SELECT 1 FROM files WHERE folder = o.id)
                RETURNING id""",
            listed(set(folders)),
        )
        self._run(f"DELETE FROM folder_index WHERE rowid {_EACH}", listed(empty))
        self._folders.clear()

    def _update_file(self, result: FileResult, known: FileRecord, replaced: list[int]) -> None:
        file, old_hash = known.id, known.hash
        self._run(_UPDATE_FILE, *_file_values(result), file)
        if old_hash and old_hash != result.hash:
            self._run("INSERT OR IGNORE INTO dropped_hashes VALUES (?)", old_hash)
        if result.start and result.stamp.size_and_time != known.stamp.size_and_time:
            vectors.touch_undated(self._database, file, result.start)
        if result.is_first:
            replaced += self._database.column(
                "SELECT id FROM documents WHERE file = ? AND (position >= ? OR member = '')", file, result.start
            )
            if not result.start:
                self._run("DELETE FROM unlocked WHERE file = ?", file)

    def _inherit_member_state(self, file: int) -> None:
        """Mark a container as partial, or as needing OCR, if some of its members lack text."""
        troubled = self._run(
            f"""SELECT member, state, reason FROM documents INDEXED BY documents_in_trouble
                WHERE file = ? AND {_TROUBLE} ORDER BY member != '', state = 'needs-ocr'""",
            file,
        )
        if troubled and troubled[0][0]:
            member, state, reason = troubled[0]
            more = {"more": len(troubled) - 1} if len(troubled) > 1 else {}
            reason = because("members" if more else "member", member=member, cause=reason, **more)
            state = State.NEEDS_OCR if state == State.NEEDS_OCR else State.PARTIAL
            self._run("UPDATE files SET state = ?, reason = ? WHERE id = ?", state.value, reason, file)

    def _rows(self, counts: WordCounts) -> vectors.Rows:
        return vectors.from_counts(counts, self._vocabulary.terms_for(counts))

    def _add_documents(self, batch: ReadBatch, files: list[int | None], claims: IdClaims | None) -> None:
        kept = [file is not None for file in files]
        if not any(kept):
            return
        counted, segment, run_many = self._rows(batch.counts), batch.segment, self._database.run_many
        if not all(kept):
            counted = counted.chosen(np.array(kept))
            self._count_dropped(1)
        if segment and all(kept) and self._import(segment):
            ids = list(segment.ids)
        else:
            ids = self._new_ids(sum(kept), claims)
            texts = zip(ids, compress(batch.text_words, kept), strict=True)
            run_many("INSERT INTO text_index (rowid, words) VALUES (?, ?)", texts)
        rows = list(compress(batch.rows, kept))
        keys = zip(ids, compress(files, kept), strict=True)
        run_many(_insert("documents", "id", "file", *DOCUMENT_COLUMNS), map(add, keys, rows))
        run_many("INSERT OR IGNORE INTO readers VALUES (?)", zip(set(map(_reader, rows))))
        run_many(
            "INSERT INTO blocks VALUES (?, ?, ?, ?)",
            [
                (number, *block)
                for key, blocks in zip(ids, compress(batch.blocks, kept), strict=True)
                for number, block in enumerate(blocks, key << NUMBER_BITS)
            ],
        )
        vectors.write(self._database, ids, counted)
        self._index_fields(ids, compress(batch.labels, kept), compress(batch.names, kept))
        for key, later in zip(ids, compress(batch.later_parts, kept), strict=True):
            for number, part in enumerate(later.load() if later else (), 1):
                self.store_part(key, number, part)

    def _import(self, segment: TextSegment) -> bool:
        database = self._database
        return vectors.were_never_used(database, segment.ids) and text_segment.add(database.connection, segment)

    def _new_ids(self, number: int, claims: IdClaims | None) -> list[int]:
        """Rising ids, those of dropped documents first."""
        free, first = vectors.free_ids(self._database, number), vectors.next_id(self._database)
        more = number - len(free)
        return [*free, *(claims.claim(more, first) if claims and more else range(first, first + more))]

    def _relabel(self, documents: list[int], labels: list[Labels]) -> None:
        self._unindex_fields(listed(documents))
        names = [each.name for each in labels]
        self._index_fields(documents, map(Labels.folded, labels), (name.folded for name in names))
        self._database.run_many(
            "UPDATE documents SET name_key = ?1, kind = iif(format = ?2, kind, ?3), format = ?2 WHERE id = ?4",
            [(name.key, name.format, kind_of(name.format), key) for name, key in zip(names, documents, strict=True)],
        )

    def _index_fields(self, ids: list[int], labels: Iterable[tuple[bytes, ...]], names: Iterable[str]) -> None:
        self._database.run_many(_insert("field_index", "rowid", "name", *SEARCH_COLUMNS), map(add, zip(ids), labels))
        self._database.run_many("INSERT INTO name_parts (rowid, name) VALUES (?, ?)", zip(ids, names, strict=True))

    def _unindex_fields(self, ids: str) -> None:
        for table in ("field_index", "name_parts"):
            self._run(f"DELETE FROM {table} WHERE rowid {_EACH}", ids)
        self._count_dropped(self._database.connection.changes())

    def _drop_documents(self, documents: list[int]) -> None:
        if not documents:
            return
        ids = listed(sorted(documents))
        self._run(f"INSERT OR IGNORE INTO dropped_texts SELECT text_hash FROM documents WHERE id {_EACH}", ids)
        sizes = self._run(f"DELETE FROM documents WHERE id {_EACH} RETURNING id << {NUMBER_BITS}, blocks", ids)
        self._run(f"DELETE FROM text_index WHERE rowid {_EACH}", ids)
        self._unindex_fields(ids)
        parts = sorted(first + number for first, blocks in sizes for number in range(0, blocks, PART_BLOCKS))
        if later := [first for first in parts if first % (1 << NUMBER_BITS)]:
            self._run(f"DELETE FROM later_index WHERE rowid {_EACH}", listed(later))
        # A part at a time, since SQLite keeps in memory what one statement changes.
        self._database.run_many(f"DELETE FROM blocks WHERE id >= ?1 AND id < ?1 + {PART_BLOCKS}", zip(parts))
        vectors.drop(self._database, documents)

    def _count_dropped(self, documents: int) -> None:
        self._run("UPDATE counters SET value = value + ? WHERE name = 'dropped'", documents)
        self._run("UPDATE counters SET value = ? WHERE name = 'dropped_since' AND value = 0", int(time.time()))
