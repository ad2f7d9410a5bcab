"""Reading the catalog: folders, files and documents."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from desktop_miner.engine import metadata
from desktop_miner.engine.metadata import Metadata
from desktop_miner.engine.store.database import Database, Row, listed
from desktop_miner.engine.store.records import OcrNeed, Stamp, stamp_at
from desktop_miner.model import State
from desktop_miner.reasons import Reason
from desktop_miner.system.spelling import composed

_SEPARATOR = os.sep.encode()
FILES = "folders o CROSS JOIN files f ON f.folder = o.id"
UNDER = "(o.path = ? OR (o.path >= ? AND o.path < ?))"
# A file is listed even without text, so that every file gets its answer. A member without text is not.
_FILE_OR_HAS_TEXT = "(member = '' OR text_hash != 0)"
_GIVEN_DOCUMENTS = """json_each(?) CROSS JOIN documents d ON d.id = value CROSS JOIN files f ON f.id = d.file
    CROSS JOIN folders o ON o.id = f.folder"""


def under(folder: str) -> tuple[bytes, bytes, bytes]:
    """The parameters of `UNDER`: a folder and all below it."""
    inside = os.fsencode(os.path.join(folder, ""))
    return os.fsencode(folder), inside, inside[:-1] + bytes([inside[-1] + 1])


def _joined(folder: bytes, name: bytes) -> str:
    return os.fsdecode(folder.rstrip(_SEPARATOR) + _SEPARATOR + name)


class Obstacle(NamedTuple):
    """A folder that the last scan could not look into."""

    path: str
    state: State
    reason: Reason


class FileRecord(NamedTuple):
    id: int
    path: str
    stamp: Stamp
    hash: bytes | None
    state: str
    reason: str | None
    placeholder: bool
    retry: bool
    resume: int
    prefix_hash: bytes | None

    def is_current(self) -> bool:
        """False if the file on disk has changed. For one that is offline or in the cloud, the index is all there is."""
        return self.placeholder or stamp_at(self.path) in (None, self.stamp)


class FileMove(NamedTuple):
    file: FileRecord
    path: str
    stamp: Stamp


class FileSummary(NamedTuple):
    """A file with a few columns of its own document. Lighter than the two records, for very many files at once."""

    id: int
    path: str
    stamp: Stamp
    hash: bytes | None
    """The hash of all its bytes, if they were read for the index."""
    placeholder: bool
    kind: str
    text_hash: int


class OwnDocument(NamedTuple):
    """The document that stands for a file itself, not for one of its members."""

    document: int
    stamp: Stamp
    state: str
    reason: str | None
    awaits_ocr: bool
    date: int | None
    """The date stated in the file, not its modified time."""


@dataclass
class DocumentRecord(Metadata):
    id: int
    path: str
    member: str | None
    name: str
    kind: str
    date: int | None
    pages: bytes | None
    blocks: int
    text_hash: int
    language: int
    state: str
    reason: str | None


_FILE = "f.id, o.path, f.name, f.size, mtime, inode, hash, f.state, f.reason, placeholder, retry, resume, prefix_hash"


def _file(row: Row) -> FileRecord:
    return FileRecord(row[0], _joined(row[1], row[2]), Stamp(*row[3:6]), *row[6:])


def _document(row: Row) -> DocumentRecord:
    key, folder, file, member, name, *rest = row[: -len(metadata.NAMES)]
    stated = dict(zip(metadata.NAMES, row[-len(metadata.NAMES) :], strict=True))
    return DocumentRecord(key, _joined(folder, file), member or None, name or os.fsdecode(file), *rest, **stated)


class Catalog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def folders(self, top: str | None = None) -> dict[str, int]:
        """The ids of the folders that hold files, at or below `top`."""
        where, parameters = (UNDER, under(top)) if top else ("1", ())
        rows = self._database.run(f"SELECT path, id FROM folders o WHERE {where}", *parameters)
        return {os.fsdecode(path): folder for path, folder in rows}

    def folder_paths(self, ids: Iterable[int]) -> dict[int, str]:
        rows = self._database.run("SELECT o.id, o.path FROM json_each(?) JOIN folders o ON o.id = value", listed(ids))
        return {folder: os.fsdecode(path) for folder, path in rows}

    def as_indexed(self, folder: str) -> str:
        """The folder with its accents in the Unicode form that was indexed. An offline drive cannot be asked."""
        if folder.isascii() or self.has_files(folder):
            return folder
        wanted, depth = composed(folder), folder.count(os.sep) + 1
        starts = (os.sep.join(path.split(os.sep)[:depth]) for path in self.folders())
        return next((start for start in starts if composed(start) == wanted), folder)

    def stamps(self, folder: int) -> dict[str, Row | None]:
        """By name, as plain tuples to compare with a `Stamp`. None for a file to check again whatever its stamp."""
        rows = self._database.run(
            "SELECT name, size, mtime, inode, retry OR placeholder FROM files WHERE folder = ?", folder
        )
        names = os.fsdecode(b"/".join([row[0] for row in rows])).split("/")
        return {name: None if row[4] else row[1:4] for name, row in zip(names, rows, strict=False)}

    def file(self, path: str) -> FileRecord | None:
        return self.files([path])[0]

    def files(self, paths: list[str]) -> list[FileRecord | None]:
        asked = [(at, *os.path.split(os.fsencode(path))) for at, path in enumerate(paths)]
        rows = self._database.run_many(f"SELECT ?, {_FILE} FROM {FILES} WHERE o.path = ? AND f.name = ?", asked)
        return list(map({row[0]: _file(row[1:]) for row in rows}.get, range(len(paths))))

    def files_in(self, folder: int) -> list[FileRecord]:
        return list(map(_file, self._database.run(f"SELECT {_FILE} FROM {FILES} WHERE o.id = ?", folder)))

    def file_ids(self, top: str) -> list[int]:
        return self._database.column(f"SELECT f.id FROM {FILES} WHERE {UNDER}", *under(top))

    def has_files(self, top: str) -> bool:
        return bool(self._database.run(f"SELECT 1 FROM {FILES} WHERE {UNDER} LIMIT 1", *under(top)))

    def count_files(self, top: str) -> int:
        return int(self._database.value(f"SELECT count(*) FROM {FILES} WHERE {UNDER}", *under(top)))

    def count_states(self, top: str | None = None) -> dict[State, int]:
        source, parameters = (f"{FILES} WHERE {UNDER}", under(top)) if top else ("files", ())
        counts: dict[State, int] = {}
        for state, placeholder, count in self._database.run(
            f"SELECT state, placeholder, count(*) FROM {source} GROUP BY 1, 2", *parameters
        ):
            shown = State.ONLINE_ONLY if placeholder else State(state)
            counts[shown] = counts.get(shown, 0) + count
        return counts

    def files_in_state(self, state: State) -> Iterator[FileRecord]:
        where = "placeholder AND ? IS NOT NULL" if state == State.ONLINE_ONLY else "f.state = ? AND NOT placeholder"
        rows = self._database.stream(
            f"SELECT {_FILE} FROM files f CROSS JOIN folders o ON o.id = f.folder WHERE {where}", state.value
        )
        return map(_file, rows)

    def files_under(self, top: str) -> Iterator[FileRecord]:
        return map(_file, self._database.stream(f"SELECT {_FILE} FROM {FILES} WHERE {UNDER}", *under(top)))

    def files_with(self, hashes: list[bytes]) -> list[FileRecord]:
        """The files with one of these hashes."""
        where = "hash IN (SELECT unhex(value) FROM json_each(?))"
        return self._files_where(where, listed(digest.hex() for digest in hashes)) if hashes else []

    def files_like(self, digest: bytes | None, name: str, size: int | None, texts: list[int]) -> list[FileRecord]:
        """The files with this hash, or this name and size, or one of these text hashes."""
        holders = "SELECT file FROM documents WHERE text_hash IN (SELECT value FROM json_each(?))"
        where = f"hash = ? OR (f.name = ? AND f.size = ?) OR f.id IN ({holders})"
        return self._files_where(where, digest, os.fsencode(name), size, listed(texts))

    def _files_where(self, where: str, *parameters: object) -> list[FileRecord]:
        source = "files f CROSS JOIN folders o ON o.id = f.folder"
        return list(map(_file, self._database.run(f"SELECT {_FILE} FROM {source} WHERE {where}", *parameters)))

    def files_with_inodes(self, inodes: Iterable[int]) -> list[FileRecord]:
        """This reads every row, since hard links are too rare to be worth an index."""
        return self._files_where("inode IN (SELECT value FROM json_each(?))", listed(inodes))

    def locked_files(self) -> list[FileRecord]:
        """Those that are locked, or have a locked member."""
        troubled = "state IN ('partial', 'failed', 'locked', 'needs-ocr')"  # As in the index documents_in_trouble.
        return self._files_where(f"f.id IN (SELECT file FROM documents WHERE {troubled} AND state = 'locked')")

    def passwords_in_use(self) -> set[str]:
        return set(self._database.column("SELECT DISTINCT password FROM unlocked"))

    def files_opened_by(self, password: str) -> list[FileRecord]:
        return self._files_where("f.id IN (SELECT file FROM unlocked WHERE password = ?)", password)

    def files_to_retry(self) -> list[FileRecord]:
        return self._files_where("retry")

    def files_for_ocr(self, need: OcrNeed) -> list[tuple[FileRecord, int, int]]:
        """Files with documents in this need: each with the first one's place in a mailbox, and their pages."""
        rows = self._database.run(
            f"""SELECT {_FILE}, min(position), sum(coalesce(length(pages) / 4, 1))
                FROM documents d CROSS JOIN files f ON f.id = d.file CROSS JOIN folders o ON o.id = f.folder
                WHERE ocr = ? AND ocr > 0 AND NOT placeholder GROUP BY d.file""",
            int(need),
        )
        return [(_file(row[:-2]), row[-2], row[-1]) for row in rows]

    def documents(self, ids: Iterable[int]) -> list[DocumentRecord]:
        """In the order of `ids`."""
        rows = self._database.run(
            f"""SELECT d.id, o.path, f.name, member, d.name, kind, date, pages, blocks, text_hash, language,
                       iif(member = '', f.state, d.state), iif(member = '', f.reason, d.reason),
                       d.{", d.".join(metadata.NAMES)}
                FROM {_GIVEN_DOCUMENTS}""",
            listed(ids),
        )
        return list(map(_document, rows))

    def summaries(self, documents: list[int]) -> list[FileSummary]:
        """The files that these documents stand for."""
        rows = self._database.run(
            f"""SELECT f.id, o.path, f.name, f.size, mtime, inode, iif(prefix_hash IS NULL, hash, NULL),
                       placeholder, kind, text_hash FROM {_GIVEN_DOCUMENTS}""",
            listed(documents),
        )
        folders = {folder: os.path.join(os.fsdecode(folder), "") for folder in {row[1] for row in rows}}
        return [FileSummary(row[0], folders[row[1]] + os.fsdecode(row[2]), Stamp(*row[3:6]), *row[6:]) for row in rows]

    def own_document(self, path: str) -> OwnDocument | None:
        rows = self._database.run(
            f"""SELECT d.id, f.size, mtime, inode, f.state, f.reason, ocr = {OcrNeed.AWAITED:d}, date FROM {FILES}
                CROSS JOIN documents d ON d.file = f.id AND member = '' WHERE o.path = ? AND f.name = ?""",
            *os.path.split(os.fsencode(path)),
        )
        return next((OwnDocument(row[0], Stamp(*row[1:4]), *row[4:]) for row in rows), None)

    def own_document_ids(self, files: list[int]) -> list[int]:
        return self._database.column(
            "SELECT d.id FROM json_each(?) CROSS JOIN documents d ON file = value AND member = '' ORDER BY d.id",
            listed(files),
        )

    def documents_at(self, path: str) -> list[int]:
        """A file and its members; or those of all files below a folder, in the order of their paths."""
        file = self.file(path)
        where, parameters = ("f.id = ?", (file.id,)) if file else (UNDER, under(path))
        return self._database.column(
            f"""SELECT d.id FROM files f JOIN folders o ON o.id = f.folder CROSS JOIN documents d ON d.file = f.id
                WHERE {where} AND {_FILE_OR_HAS_TEXT} ORDER BY o.path, f.name, member != '', d.id""",
            *parameters,
        )

    def document_id(self, path: str, member: str | None) -> int | None:
        file = self.file(path)
        found: int | None = file and self._database.value(
            "SELECT id FROM documents WHERE file = ? AND member = ?", file.id, member or ""
        )
        return found

    def document_ids(self, places: list[Row]) -> list[int]:
        """For very many pairs of a path as bytes and a member. 0 for one that is not in the index."""
        asked = [(*os.path.split(path), member) for path, member in places]
        query = f"""SELECT coalesce((SELECT d.id FROM {FILES} CROSS JOIN documents d ON d.file = f.id
                    WHERE o.path = ? AND f.name = ? AND member = ?), 0)"""
        return [key for (key,) in self._database.run_many(query, asked)] if asked else []

    def members_of(self, path: str, member: str | None) -> list[int]:
        """All that is inside a file, or inside one of its members, however deep."""
        # "0" follows "/", so these are the keys that start with the member's and a slash.
        where, bounds = ("member > ? AND member < ?", (member + "/", member + "0")) if member else ("member > ''", ())
        file = self.file(path)
        query = f"SELECT id FROM documents WHERE file = ? AND {where} ORDER BY position, member"
        return self._database.column(query, file.id, *bounds) if file else []

    def origin(self, document: int) -> tuple[bytes | None, str, int | None] | None:
        """The hash of a document's file, and its key and size if it is a member."""
        query = "SELECT f.hash, member, d.size FROM documents d JOIN files f ON f.id = d.file WHERE d.id = ?"
        return next(iter(self._database.run(query, document)), None)

    def named(self, key: str, format: str | None = None) -> list[int]:
        """The documents with this `Name.key`."""
        return self._database.column(
            "SELECT id FROM documents WHERE name_key = ? AND format = coalesce(?, format)", key, format
        )

    def by_name(self, ids: list[int] | None, reverse: bool = False) -> Iterator[list[int]]:
        """These documents, or all, in the order of their names, a thousand at a time."""
        source, parameters = ("documents d", ())
        if ids is not None:
            source, parameters = "json_each(?) CROSS JOIN documents d ON d.id = value", (listed(ids),)  # type: ignore[assignment]
        order = "name_key DESC, d.id DESC" if reverse else "name_key, d.id"
        rows = self._database.stream(f"SELECT d.id FROM {source} ORDER BY {order}", *parameters)
        while chunk := [row[0] for row in islice(rows, 1000)]:
            yield chunk

    def changed_since(self, change: int) -> tuple[list[int], int]:
        """The documents that were added, changed or moved after this change, and the number of the last one."""
        documents = self._database.column("SELECT document FROM vectors WHERE change > ? AND features NOT NULL", change)
        return documents, self.last_change()

    def paths_changed_since(self, change: int, limit: int) -> tuple[list[str], int]:
        """As `changed_since`, for the first `limit` files that are on the disk, and not only in the cloud."""
        rows = self._database.run(
            """SELECT change, folder, f.name FROM vectors CROSS JOIN documents d ON d.id = document
               CROSS JOIN files f ON f.id = d.file
               WHERE change > ? AND member = '' AND NOT placeholder ORDER BY change LIMIT ?""",
            *(change, limit),
        )
        folders = {key: os.path.join(path, "") for key, path in self.folder_paths({row[1] for row in rows}).items()}
        names = os.fsdecode(b"/".join([row[2] for row in rows])).split("/")
        return [folders[row[1]] + name for row, name in zip(rows, names, strict=False)], rows[-1][0] if rows else change

    def has_more_files_than(self, count: int) -> bool:
        return bool(self._database.run("SELECT 1 FROM files LIMIT 1 OFFSET ?", count))

    def last_change(self) -> int:
        return int(self._database.value("SELECT coalesce(max(change), 0) FROM vectors"))

    def readers(self) -> list[str]:
        return self._database.column("SELECT name FROM readers")

    def mounts(self) -> set[str]:
        return set(map(os.fsdecode, self._database.column("SELECT path FROM mounts")))

    def obstacles(self) -> list[Obstacle]:
        """The folders that the last scan found offline, or could not list."""
        rows = self._database.run("SELECT path, state, reason FROM obstacles ORDER BY path")
        return [Obstacle(os.fsdecode(path), State(state), reason) for path, state, reason in rows]
