"""Tags and notes in user.db, and the journal of their changes."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from desktop_miner.engine.store.database import Database, Row, listed
from desktop_miner.engine.store.identities import Identities
from desktop_miner.engine.text import tokens
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.languages import ENGLISH, stems
from desktop_miner.model import Place
from desktop_miner.values.filing import PastMove
from desktop_miner.values.tags import Annotation

_COUNT = "BEGIN UPDATE tags_version SET version = version + 1; END"
TABLES = f"""
CREATE TABLE tags (
    file INTEGER NOT NULL REFERENCES identities, member TEXT NOT NULL, tag TEXT NOT NULL,
    PRIMARY KEY (file, member, tag)
) WITHOUT ROWID;
CREATE INDEX tags_by_name ON tags (tag);
-- words: see `searched_words`.
CREATE TABLE notes (
    file INTEGER NOT NULL REFERENCES identities, member TEXT NOT NULL, words TEXT NOT NULL, note TEXT NOT NULL,
    UNIQUE (file, member)
);
-- The tags that were last read from the file itself. adopted: it has the tag for that reason alone.
CREATE TABLE file_tags (
    file INTEGER NOT NULL REFERENCES identities, tag TEXT NOT NULL, adopted INTEGER NOT NULL, PRIMARY KEY (file, tag)
) WITHOUT ROWID;
-- A tag or note that went from `old` to `new`. NULL is none.
CREATE TABLE tag_steps (
    id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, file INTEGER NOT NULL REFERENCES identities, member TEXT NOT NULL,
    kind TEXT NOT NULL, old TEXT, new TEXT, undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX tag_steps_by_batch ON tag_steps (batch, undone);
CREATE INDEX tag_steps_by_file ON tag_steps (file);
CREATE TABLE tags_version (version INTEGER NOT NULL);
INSERT INTO tags_version VALUES (0);
CREATE TRIGGER tag_added AFTER INSERT ON tags {_COUNT};
CREATE TRIGGER tag_dropped AFTER DELETE ON tags {_COUNT};
CREATE TRIGGER note_added AFTER INSERT ON notes {_COUNT};
CREATE TRIGGER note_dropped AFTER DELETE ON notes {_COUNT};
CREATE TRIGGER tagged_file_moved AFTER UPDATE OF path ON identities
    WHEN EXISTS (SELECT 1 FROM tags WHERE file = new.id) OR EXISTS (SELECT 1 FROM notes WHERE file = new.id) {_COUNT}
"""

_WITH_PATH = "t CROSS JOIN identities i ON i.id = t.file"
_AT_PLACE = "identities i CROSS JOIN {} t ON t.file = i.id WHERE path = ? AND member = ?"


class TagStep(NamedTuple):
    """A tag or note goes from `old` to `new`. None is no tag, or no note. A tag with both was renamed."""

    place: Place
    kind: Literal["tag", "note"]
    old: str | None
    new: str | None


def searched_words(text: str) -> str:
    """Its folded words in their order, then their English stems, all between spaces."""
    words = tokens.words(text)
    return unaccent(f" {' '.join(words)} | {' '.join(dict.fromkeys(stems(words, ENGLISH)))} ")


class TagStore:
    """Every method joins the caller's transaction, if any."""

    def __init__(self, database: Database) -> None:
        self._database, self._identities = database, Identities(database)

    def version(self) -> int:
        """Goes up when a tag or a note changes, or its file moves."""
        return sum(version for (version,) in self._read("SELECT version FROM tags_version"))

    def names(self) -> list[str]:
        return sorted((tag for (tag,) in self._read("SELECT DISTINCT tag FROM tags")), key=_alphabetical)

    def spellings(self) -> dict[str, str]:
        """Each tag as it is spelt, by its case-folded name."""
        return {tag.casefold(): tag for tag in self.names()}

    def of(self, places: Sequence[Place]) -> list[Annotation]:
        keys = [(number, os.fsencode(one.path), one.member or "") for number, one in enumerate(places)]
        notes: dict[int, str] = dict(self._read(f"SELECT ?, note FROM {_AT_PLACE.format('notes')}", keys))
        tags = defaultdict(list)
        for number, tag in self._read(f"SELECT ?, tag FROM {_AT_PLACE.format('tags')}", keys):
            tags[number].append(tag)
        return [
            Annotation(one.path, one.member, sorted(tags[number], key=_alphabetical), notes.get(number))
            for number, one in enumerate(places)
        ]

    def places(self, tag: str | None = None) -> list[Place]:
        """The documents with this tag; by default, those with any tag or a note."""
        if tag is None:
            either = "(SELECT file, member FROM tags UNION SELECT file, member FROM notes)"
            return list(map(_place, self._read(f"SELECT path, member FROM {either} {_WITH_PATH} ORDER BY 1, 2")))
        return list(map(_place, self.rows_tagged(tag)))

    def rows_tagged(self, tag: str) -> list[Row]:
        """Paths as bytes, and members."""
        return self._read(f"SELECT path, member FROM tags {_WITH_PATH} WHERE tag = ?", [(tag,)])

    def rows_noted(self, parts: Sequence[str]) -> list[Row]:
        """The same, for the notes whose `searched_words` hold one of these parts."""
        where = "instr(words, ?) AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(words, value))"
        parameters = os.path.commonprefix(parts), listed(parts)
        return self._read(f"SELECT path, member FROM notes {_WITH_PATH} WHERE {where}", [parameters])

    def apply(self, steps: Sequence[TagStep], batch: int) -> None:
        with self._database.writing():
            files = self._identities.assign([step.place.path for step in steps])
            rows = [(file, step.place.member or "", *step[1:]) for file, step in zip(files, steps, strict=True)]
            self._change(rows)
            self._database.run_many(
                "INSERT INTO tag_steps VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", [(batch, *row) for row in rows]
            )

    def undo(self, batch: int, only: Collection[str] = ()) -> tuple[list[TagStep], list[TagStep]]:
        """Returns the steps that were taken back, and those whose note has changed again since."""
        if not self._read("SELECT 1 FROM tag_steps WHERE batch = ? AND undone = 0 LIMIT 1", [(batch,)]):
            return [], []
        with self._database.writing():
            rows = self._database.run(
                f"""SELECT t.id, t.file, path, t.member, kind, old, new, kind = 'tag' OR n.note IS new
                    FROM tag_steps {_WITH_PATH} LEFT JOIN notes n ON (n.file, n.member) = (t.file, t.member)
                    WHERE batch = ? AND NOT undone ORDER BY t.id DESC""",
                batch,
            )
            rows = [row for row in rows if not only or os.fsdecode(row[2]) in only]
            possible = [row for row in rows if row[-1]]
            self._change([(file, member, kind, new, old) for _, file, _, member, kind, old, new, _ in possible])
            self._database.run_many("UPDATE tag_steps SET undone = 1 WHERE id = ?", [row[:1] for row in possible])
        done, left = ([TagStep(_place(row[2:4]), *row[4:7]) for row in rows if row[-1] == ok] for ok in (1, 0))
        return done, left

    def past(self, batch: int) -> list[PastMove]:
        """A batch as the history lists it: a line for each file."""
        rows = self._read(
            f"""SELECT path, min(undone), max(kind), group_concat(DISTINCT CASE
                    WHEN kind = 'note' THEN iif(new IS NULL, 'no note', 'a note')
                    ELSE coalesce('-' || old || ',+' || new, '+' || new, '-' || old) END)
                FROM tag_steps {_WITH_PATH} WHERE batch = ? GROUP BY file ORDER BY min(t.id)""",
            [(batch,)],
        )
        return [
            PastMove(path := os.fsdecode(row[0]), path, bool(row[1]), row[2], row[3].replace(",", ", ")) for row in rows
        ]

    def read_from_files(self) -> dict[str, set[str]]:
        """By path, the tags that were last read from the file itself."""
        found = defaultdict(set)
        for path, tag in self._read(f"SELECT path, tag FROM file_tags {_WITH_PATH}"):
            found[os.fsdecode(path)].add(tag)
        return found

    def adopt(self, now: Mapping[str, Mapping[str, str]]) -> None:
        """Follow the files' own tags, each given with the spelling that it has here.

        Only a change in the file counts, so a tag that the user has removed or renamed here does not come back.
        """
        run = self._database.run
        with self._database.writing():
            for file, tags in zip(self._identities.assign(list(now)), now.values(), strict=True):
                before: dict[str, int] = dict(run("SELECT tag, adopted FROM file_tags WHERE file = ?", file))
                for tag in before.keys() - tags.keys():
                    run("DELETE FROM file_tags WHERE (file, tag) = (?, ?)", file, tag)
                    own = self._database.column("SELECT tag FROM tags WHERE (file, member) = (?, '')", file)
                    same = [one for one in own if before[tag] and one.casefold() == tag.casefold()]
                    self._change([(file, "", "tag", one, None) for one in same])
                for tag in tags.keys() - before.keys():
                    added = run("INSERT OR IGNORE INTO tags VALUES (?, '', ?) RETURNING 1", file, tags[tag])
                    run("INSERT INTO file_tags VALUES (?, ?, ?)", file, tag, bool(added))
            self._identities.prune()

    def _change(self, rows: Sequence[Row]) -> None:
        """Each row is a file's identity, a member, and the kind, old and new of a `TagStep`."""
        run = self._database.run
        words = {new: searched_words(new) for new in {row[4] for row in rows if row[2] == "note"} if new}
        for file, member, kind, old, new in rows:
            if old:
                run(f"DELETE FROM {kind}s WHERE (file, member, {kind}) = (?, ?, ?)", file, member, old)
            if new and kind == "tag":
                run("INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", file, member, new)
            elif new:
                run("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)", file, member, words[new], new)

    def _read(self, sql: str, parameters: Iterable[Row] = ((),)) -> list[Row]:
        if not parameters or not self._database.exists():
            return []
        with self._database.reading():
            return self._database.run_many(sql, parameters)


def _place(row: Row) -> Place:
    return Place(os.fsdecode(row[0]), row[1] or None)


def _alphabetical(tag: str) -> tuple[str, str]:
    return unaccent(tag.casefold()), tag
