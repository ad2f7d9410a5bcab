"""Changing the index. Each method keeps catalog, text, inverted index and tf-idf store in step."""

import os
import time
from collections.abc import Callable, Iterable
from itertools import compress

import numpy as np

from desktop_miner.engine.kinds import kind_of
from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.blocks import NUMBER_BITS
from desktop_miner.engine.store.catalog import UNDER, Catalog, FileRecord, Obstacle, under
from desktop_miner.engine.store.database import Database, listed
from desktop_miner.engine.store.records import UNFINISHED, Batch, Counts, Field, Name, Reading, Stamp
from desktop_miner.engine.store.vocabulary import Vocabulary
from desktop_miner.engine.text.tokens import without_accents
from desktop_miner.model import State
from desktop_miner.reasons import because
from desktop_miner.system.files import rebased

_TROUBLE = "state IN ('partial', 'failed', 'locked', 'needs-ocr')"
_EACH = "IN (SELECT value FROM json_each(?))"


class Writer:
    """Lives for one transaction. `folder_words` gives the words by which a folder's files are found."""

    def __init__(self, database: Database, vocabulary: Vocabulary, folder_words: Callable[[str], bytes]) -> None:
        self._database = database
        self._run = database.run
        self._catalog = Catalog(database)
        self._vocabulary = vocabulary
        self._folder_words = folder_words
        self._folders: dict[str, int] = {}

    def store(self, batch: Batch, wanted: Callable[[Reading, FileRecord | None], bool]) -> None:
        """Put the wanted readings of a batch in the place of what the index had for those files."""
        files: list[int | None] = []
        replaced: list[int] = []
        containers = []
        # A mailbox comes in several readings, but never twice in one batch.
        records = self._catalog.files([reading.path for reading in batch.readings])
        for reading, known in zip(batch.readings, records, strict=True):
            file = None
            if wanted(reading, known):
                file = self._save_file(reading, known, replaced)
                if reading.closes and (reading.entries > 1 or reading.start or not reading.opens):
                    containers.append(file)
            files += [file] * reading.entries
        self._drop_documents(replaced)
        self._add_documents(batch, files)
        for file in containers:
            self._sum_up_members(file)

    def keep_text(self, file: FileRecord, reason: str | None) -> None:
        """A file cannot be read just now. What it held is better than nothing until it can."""
        self._run("UPDATE files SET state = 'failed', reason = ?, retry = 1 WHERE id = ?", reason, file.id)

    def remove(self, files: list[int]) -> None:
        ids = listed(files)
        self._drop_documents(self._database.column(f"SELECT id FROM documents WHERE file {_EACH}", ids))
        self._run(
            f"INSERT OR IGNORE INTO dropped_hashes SELECT hash FROM files WHERE hash NOT NULL AND id {_EACH}", ids
        )
        self._drop_empty(self._database.column(f"DELETE FROM files WHERE id {_EACH} RETURNING folder", ids))

    def move(self, moves: list[tuple[FileRecord, str, Stamp]]) -> None:
        """Give files their new path and stamp. Their text is not indexed again."""
        left = self._database.column(
            f"SELECT folder FROM files WHERE id {_EACH}", listed(file.id for file, _, _ in moves)
        )
        rows = [(*self._place(path), *stamp, file.id) for file, path, stamp in moves]
        self._database.run_many(
            "UPDATE files SET folder = ?, name = ?, size = ?, mtime = ?, inode = ? WHERE id = ?", rows
        )
        changed = [file.id for file, path, stamp in moves if path != file.path or stamp[:2] != file.stamp[:2]]
        vectors.touch(self._database, changed)
        self._drop_empty(left)

    def rename(self, documents: list[int], names: list[Name], fields: list[list[bytes]], counts: Counts) -> None:
        """Index these documents under new names. `counts` holds their words but for those of the text."""
        self._unindex_fields(listed(documents))
        self._index_fields(documents, names, fields)
        self._database.run_many(
            "UPDATE documents SET name_key = ?1, kind = iif(format = ?2, kind, ?3), format = ?2 WHERE id = ?4",
            [(name.key, name.format, kind_of(name.format), key) for name, key in zip(names, documents, strict=True)],
        )
        old, new = vectors.read(self._database, documents), self._rows(counts)
        kept = old.features & 3 == Field.TEXT
        owners = np.concatenate([old.owners()[kept], new.owners()])
        features = np.concatenate([old.features[kept], new.features])
        order = np.lexsort((features, owners))
        summed = np.concatenate([old.counts[kept], new.counts])[order]
        sizes = np.bincount(owners, minlength=len(documents))
        vectors.write(self._database, documents, vectors.Rows(sizes, features[order], summed))

    def own_documents(self, files: list[int]) -> list[tuple[int, int, int, str, str, str, str]]:
        """Document, file, language, title, author, sender and recipients of the files themselves."""
        return self._run(
            f"""SELECT id, file, language, title, author, sender, recipients FROM documents
                WHERE member = '' AND file {_EACH} ORDER BY id""",
            listed(files),
        )

    def relocate(self, old: str, new: str) -> None:
        """Everything at or below `old` is now at or below `new`."""
        for folder, path in self._run(f"SELECT id, path FROM folders o WHERE {UNDER}", *under(old)):
            moved = rebased(os.fsdecode(path), old, new)
            self._run("UPDATE folders SET path = ? WHERE id = ?", os.fsencode(moved), folder)
            # What a reader has worked out from the old paths goes with the matrix.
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

    def _save_file(self, reading: Reading, known: FileRecord | None, replaced: list[int]) -> int:
        # A file that is not whole in the index yet has an impossible inode, so that a kill cannot hide its rest.
        whole = reading.closes and not reading.unfinished
        values = (
            *(reading.stamp if whole else (*reading.stamp[:2], UNFINISHED)),
            *(reading.hash, reading.state, reading.reason, reading.placeholder, reading.passing or reading.placeholder),
            *(reading.resume, reading.seal),
        )
        columns = "size, mtime, inode, hash, state, reason, placeholder, retry, resume, seal"
        if not known:
            place = self._place(reading.path)
            self._run(f"INSERT INTO files (folder, name, {columns}) VALUES ({'?, ' * 11}?)", *place, *values)
            return self._database.connection.last_insert_rowid()
        file, old_hash = known.id, known.hash
        self._run(f"UPDATE files SET ({columns}) = ({'?, ' * 9}?) WHERE id = ?", *values, file)
        if old_hash and old_hash != reading.hash:
            self._run("INSERT OR IGNORE INTO dropped_hashes VALUES (?)", old_hash)
        if reading.start and reading.stamp[:2] != known.stamp[:2]:
            vectors.touch_undated(self._database, file, reading.start)
        if reading.opens:
            replaced += self._database.column(
                "SELECT id FROM documents WHERE file = ? AND (position >= ? OR member = '')", file, reading.start
            )
        return file

    def _sum_up_members(self, file: int) -> None:
        """A container that was itself read well is only as whole as its members."""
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

    def _rows(self, counts: Counts) -> vectors.Rows:
        return vectors.from_counts(counts, self._vocabulary.terms_for(counts))

    def _add_documents(self, batch: Batch, files: list[int | None]) -> None:
        kept = np.array([file is not None for file in files], bool)
        if not kept.any():
            return
        entries, rows = list(compress(batch.entries, kept)), self._rows(batch.counts)
        if not kept.all():
            postings = np.repeat(kept, rows.sizes)
            rows = vectors.Rows(rows.sizes[kept], rows.features[postings], rows.counts[postings])
            self._count_dropped(1)
        ids = vectors.new_ids(self._database, len(entries))
        run_many = self._database.run_many
        run_many(
            f"INSERT INTO documents VALUES ({'?, ' * 21}?)",
            [(key, file, *entry.row) for key, file, entry in zip(ids, compress(files, kept), entries, strict=True)],
        )
        run_many("INSERT OR IGNORE INTO readers VALUES (?)", {entry.row[-2:-1] for entry in entries})
        run_many(
            "INSERT INTO blocks VALUES (?, ?, ?, ?)",
            [
                ((key << NUMBER_BITS) + number, *block)
                for key, entry in zip(ids, entries, strict=True)
                for number, block in enumerate(entry.blocks)
            ],
        )
        vectors.write(self._database, ids, rows)
        self._index_fields(ids, [entry.name for entry in entries], [entry.fields for entry in entries])
        run_many(
            "INSERT INTO text_index (rowid, words) VALUES (?, ?)",
            [(key, entry.text_words) for key, entry in zip(ids, entries, strict=True)],
        )

    def _index_fields(self, ids: list[int], names: list[Name], fields: list[list[bytes]]) -> None:
        self._database.run_many(
            "INSERT INTO field_index (rowid, name, title, author, sender, recipients) VALUES (?, ?, ?, ?, ?, ?)",
            [
                (key, *without_accents(b"\n".join([name.spaced, *words])).split(b"\n"))
                for key, name, words in zip(ids, names, fields, strict=True)
            ],
        )
        self._database.run_many(
            "INSERT INTO name_parts (rowid, name) VALUES (?, ?)",
            [(key, name.folded) for key, name in zip(ids, names, strict=True)],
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
        self._run(f"DELETE FROM documents WHERE id {_EACH}", ids)
        self._run(f"DELETE FROM text_index WHERE rowid {_EACH}", ids)
        self._unindex_fields(ids)
        self._database.run_many(
            "DELETE FROM blocks WHERE id >= ? AND id < ?",
            [(key << NUMBER_BITS, (key + 1) << NUMBER_BITS) for key in documents],
        )
        vectors.drop(self._database, documents)

    def _count_dropped(self, count: int) -> None:
        self._run("UPDATE counters SET value = value + ? WHERE name = 'dropped'", count)
        self._run("UPDATE counters SET value = ? WHERE name = 'dropped_since' AND value = 0", int(time.time()))
