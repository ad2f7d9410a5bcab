"""Changing the index. Each method keeps catalog, text, inverted index and tf-idf store in step."""

import os
import time
from collections.abc import Callable, Iterable
from dataclasses import fields
from itertools import compress, count
from operator import attrgetter

import numpy as np

from desktop_miner.engine.kinds import kind_of
from desktop_miner.engine.metadata import SEARCH_COLUMNS
from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.blocks import NUMBER_BITS, PART_BLOCKS, Block
from desktop_miner.engine.store.catalog import UNDER, Catalog, DocumentRecord, FileMove, FileRecord, Obstacle, under
from desktop_miner.engine.store.database import Database, listed
from desktop_miner.engine.store.records import (
    UNFINISHED,
    AnalysedText,
    DocumentRow,
    Field,
    FileResult,
    Labels,
    ReadBatch,
    Stamp,
    TextPart,
    WordCounts,
    field_of,
)
from desktop_miner.engine.store.vocabulary import Vocabulary
from desktop_miner.engine.text.tokens import without_accents
from desktop_miner.model import State
from desktop_miner.reasons import because
from desktop_miner.system.files import rebased

_TROUBLE = "state IN ('partial', 'failed', 'locked', 'needs-ocr')"
_EACH = "IN (SELECT value FROM json_each(?))"


def _insert(table: str, *columns: str) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


_DOCUMENT_COLUMNS = [column.name for column in fields(DocumentRow)]
_RESULT_COLUMNS = ("hash", "state", "reason", "placeholder", "resume", "prefix_hash")
_FILE_COLUMNS = (*Stamp._fields, "retry", *_RESULT_COLUMNS)
_row_values, _result_values = attrgetter(*_DOCUMENT_COLUMNS), attrgetter(*_RESULT_COLUMNS)
_INSERT_FILE = _insert("files", "folder", "name", *_FILE_COLUMNS)
_UPDATE_FILE = f"UPDATE files SET {' = ?, '.join(_FILE_COLUMNS)} = ? WHERE id = ?"


def _block_rows(first: int, blocks: list[Block]) -> list[tuple[object, ...]]:
    return [(key, *block) for key, block in enumerate(blocks, first)]


class Writer:
    """Lives for one transaction. `folder_words` gives the words by which a folder's files are found."""

    def __init__(self, database: Database, vocabulary: Vocabulary, folder_words: Callable[[str], bytes]) -> None:
        self._database = database
        self._run = database.run
        self._catalog = Catalog(database)
        self._vocabulary = vocabulary
        self._folder_words = folder_words
        self._folders: dict[str, int] = {}

    def store(self, batch: ReadBatch, wanted: Callable[[FileResult, FileRecord | None], bool]) -> None:
        """Replace what the index holds of the batch's files, for those that are `wanted`."""
        files: list[int | None] = []
        replaced: list[int] = []
        containers = []
        # A mailbox can span several batches, but is never twice in one.
        records = self._catalog.files([result.path for result in batch.files])
        for result, known in zip(batch.files, records, strict=True):
            file = None
            if wanted(result, known):
                file = self._save_file(result, known, replaced)
                self._note_passwords(file, result, is_new=known is None)
                if result.is_last and (result.document_count > 1 or result.start or not result.is_first):
                    containers.append(file)
            files += [file] * result.document_count
        self._drop_documents(replaced)
        self._add_documents(batch, files)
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
        changed = [
            (old, document.text_hash, document.language) != (new, text.hash, text.language)
            for old, new, document, text in zip(stored, vectors.pack(rows), documents, texts, strict=True)
        ]
        if not (ids := [document.id for document in compress(documents, changed)]):
            return
        self._relabel(ids, list(compress(labels, changed)))
        for key, text in zip(ids, compress(texts, changed), strict=True):
            run("INSERT OR IGNORE INTO dropped_texts SELECT text_hash FROM documents WHERE id = ?", key)
            run("UPDATE documents SET language = ?, text_hash = ? WHERE id = ?", text.language, text.hash, key)
            run("UPDATE text_index SET words = ? WHERE rowid = ?", text.words, key)
            self._database.run_many(
                "UPDATE blocks SET sketch = ? WHERE id = ?", zip(text.sketches, count(key << NUMBER_BITS))
            )
        vectors.write(self._database, ids, rows.chosen(np.array(changed)))

    def store_part(self, document: int, number: int, part: TextPart) -> None:
        """Add or replace one of the later parts of a long text. They are numbered from 1."""
        first = (document << NUMBER_BITS) + number * PART_BLOCKS
        self._run("INSERT OR REPLACE INTO later_index (rowid, words) VALUES (?, ?)", first, part.words)
        self._database.run_many("INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)", _block_rows(first, part.blocks))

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

    def _save_file(self, result: FileResult, known: FileRecord | None, replaced: list[int]) -> int:
        whole = result.is_last and not result.unfinished
        stamp = result.stamp if whole else result.stamp._replace(inode=UNFINISHED)
        retry = result.transient or result.placeholder
        values = (*stamp, retry, *_result_values(result))
        if not known:
            self._run(_INSERT_FILE, *self._place(result.path), *values)
            return self._database.connection.last_insert_rowid()
        file, old_hash = known.id, known.hash
        self._run(_UPDATE_FILE, *values, file)
        if old_hash and old_hash != result.hash:
            self._run("INSERT OR IGNORE INTO dropped_hashes VALUES (?)", old_hash)
        if result.start and result.stamp.size_and_time != known.stamp.size_and_time:
            vectors.touch_undated(self._database, file, result.start)
        if result.is_first:
            replaced += self._database.column(
                "SELECT id FROM documents WHERE file = ? AND (position >= ? OR member = '')", file, result.start
            )
        return file

    def _note_passwords(self, file: int, result: FileResult, is_new: bool) -> None:
        if result.is_first and not result.start and not is_new:
            self._run("DELETE FROM unlocked WHERE file = ?", file)
        for key in result.passwords:
            self._run("INSERT OR IGNORE INTO unlocked VALUES (?, ?)", file, key)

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

    def _add_documents(self, batch: ReadBatch, files: list[int | None]) -> None:
        kept = np.array([file is not None for file in files], bool)
        if not kept.any():
            return
        documents, rows = list(compress(batch.documents, kept)), self._rows(batch.counts)
        if not kept.all():
            rows = rows.chosen(kept)
            self._count_dropped(1)
        ids = vectors.new_ids(self._database, len(documents))
        run_many = self._database.run_many
        run_many(
            _insert("documents", "id", "file", *_DOCUMENT_COLUMNS),
            [
                (key, file, *_row_values(one.row))
                for key, file, one in zip(ids, compress(files, kept), documents, strict=True)
            ],
        )
        run_many("INSERT OR IGNORE INTO readers VALUES (?)", {(one.row.reader,) for one in documents})
        run_many(
            "INSERT INTO blocks VALUES (?, ?, ?, ?)",
            [
                row
                for key, one in zip(ids, documents, strict=True)
                for row in _block_rows(key << NUMBER_BITS, one.blocks)
            ],
        )
        vectors.write(self._database, ids, rows)
        self._index_fields(ids, [one.labels for one in documents])
        run_many(
            "INSERT INTO text_index (rowid, words) VALUES (?, ?)",
            [(key, one.text_words) for key, one in zip(ids, documents, strict=True)],
        )
        for key, one in zip(ids, documents, strict=True):
            if one.later_parts:
                for number, part in enumerate(one.later_parts.load(), 1):
                    self.store_part(key, number, part)

    def _relabel(self, documents: list[int], labels: list[Labels]) -> None:
        self._unindex_fields(listed(documents))
        self._index_fields(documents, labels)
        names = [each.name for each in labels]
        self._database.run_many(
            "UPDATE documents SET name_key = ?1, kind = iif(format = ?2, kind, ?3), format = ?2 WHERE id = ?4",
            [(name.key, name.format, kind_of(name.format), key) for name, key in zip(names, documents, strict=True)],
        )

    def _index_fields(self, ids: list[int], labels: list[Labels]) -> None:
        self._database.run_many(
            _insert("field_index", "rowid", "name", *SEARCH_COLUMNS),
            [
                (key, *without_accents(b"\n".join([name.spaced, *words])).split(b"\n"))
                for key, (name, words) in zip(ids, labels, strict=True)
            ],
        )
        self._database.run_many(
            "INSERT INTO name_parts (rowid, name) VALUES (?, ?)",
            [(key, each.name.folded) for key, each in zip(ids, labels, strict=True)],
        )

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
