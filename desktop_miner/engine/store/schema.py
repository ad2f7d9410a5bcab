"""The layout of index.db. A released migration never changes; add another."""

from desktop_miner.engine.store import facts
from desktop_miner.engine.text.tokens import ANALYSER_VERSION
from desktop_miner.reasons import SENTENCES

_FIRST = """
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
-- identity: tells this index from one built in its place.
-- generation: any change. terms: the last term id given out. purges: terms may have been dropped.
-- dropped, dropped_since: documents whose words await the purge, and since when.
INSERT INTO counters VALUES ('identity', abs(random())), ('generation', 0),
    ('terms', 0), ('purges', 0), ('dropped', 0), ('dropped_since', 0);

-- The catalog. Paths and names are bytes.
CREATE TABLE folders (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE);
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    folder INTEGER NOT NULL,
    name BLOB NOT NULL,
    size INTEGER NOT NULL,
    mtime INTEGER NOT NULL,  -- microseconds
    inode INTEGER NOT NULL,
    hash BLOB,  -- of the bytes; of a mailbox, only of its start, which new mail leaves alone
    state TEXT NOT NULL,
    reason TEXT,
    placeholder INTEGER NOT NULL DEFAULT 0,  -- in the cloud only; what was read before is kept
    retry INTEGER NOT NULL DEFAULT 0,  -- read again at the next scan
    resume INTEGER NOT NULL DEFAULT 0,  -- a mailbox: where its last known message starts
    seal BLOB,  -- a mailbox: a sample of the bytes before `resume`, hashed
    UNIQUE (folder, name)
);
CREATE INDEX files_by_state ON files (state, placeholder);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL,
    member TEXT NOT NULL,  -- '' for the file itself
    position INTEGER NOT NULL,  -- where its message starts in a mailbox, else 0
    name TEXT NOT NULL,  -- a member's
    name_key TEXT NOT NULL,
    format TEXT NOT NULL,
    kind TEXT NOT NULL,
    size INTEGER,  -- a member's
    title TEXT NOT NULL,
    author TEXT NOT NULL,
    sender TEXT NOT NULL,
    recipients TEXT NOT NULL,
    date INTEGER,
    language INTEGER NOT NULL,
    pages BLOB,  -- where each page starts, uint32
    blocks INTEGER NOT NULL,
    text_hash INTEGER NOT NULL,  -- 0 without text
    state TEXT NOT NULL,
    reason TEXT,
    reader TEXT NOT NULL,
    ocr INTEGER NOT NULL  -- see records.Ocr
);
CREATE INDEX documents_by_file ON documents (file, member);
CREATE INDEX documents_by_name ON documents (name_key);
CREATE INDEX documents_for_ocr ON documents (ocr, file) WHERE ocr > 0;
CREATE INDEX documents_in_trouble ON documents (file) WHERE state IN ('partial', 'failed', 'locked', 'needs-ocr');
CREATE TABLE readers (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE mounts (path BLOB PRIMARY KEY) WITHOUT ROWID;
-- Folders that could not be looked into at the last scan.
CREATE TABLE obstacles (path BLOB PRIMARY KEY, state TEXT NOT NULL, reason TEXT NOT NULL) WITHOUT ROWID;
-- Hashes of dropped files and texts, for the purge of what is kept by hash elsewhere.
CREATE TABLE dropped_hashes (hash BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE dropped_texts (text_hash INTEGER PRIMARY KEY);

-- Text in zstd blocks. id is (document << 24) + the block's number. sketch: 16-bit hashes of its words.
CREATE TABLE blocks (id INTEGER PRIMARY KEY, start INTEGER NOT NULL, sketch BLOB, text BLOB NOT NULL);

-- The inverted index, fed with folded words between spaces. rowid is the document.
CREATE VIRTUAL TABLE text_index USING fts5 (words, content='', contentless_delete=1, tokenize='ascii');
CREATE VIRTUAL TABLE field_index USING fts5 (
    name, title, author, sender, recipients, content='', contentless_delete=1, tokenize='ascii'
);
CREATE VIRTUAL TABLE name_parts USING fts5 (
    name, content='', contentless_delete=1, tokenize='trigram case_sensitive 1'
);
-- rowid is the folder; its words are those of its path from the added folder down.
CREATE VIRTUAL TABLE folder_index USING fts5 (words, content='', contentless_delete=1, tokenize='ascii');
CREATE VIRTUAL TABLE text_words USING fts5vocab (text_index, row);
CREATE VIRTUAL TABLE field_words USING fts5vocab (field_index, row);
INSERT INTO text_index (text_index, rank)
    VALUES ('hashsize', 64000000), ('automerge', 16), ('crisismerge', 32), ('pgsz', 8000);

-- The vocabulary. spelling is the word with its accents, '' if it has none.
CREATE TABLE terms (stem TEXT PRIMARY KEY, id INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE words (
    word TEXT NOT NULL, language INTEGER NOT NULL, spelling TEXT NOT NULL, term INTEGER NOT NULL,
    PRIMARY KEY (word, language, spelling)
) WITHOUT ROWID;
CREATE INDEX words_by_term ON words (term);
-- Stems that may be compounds. rowid is the term.
CREATE VIRTUAL TABLE stem_parts USING fts5 (
    stem, content='', contentless_delete=1, tokenize='trigram case_sensitive 1'
);

-- The tf-idf store, a row a document; see vectors.py. A change takes a new `change`, so that the rows past a
-- snapshot are a range. A dropped document leaves a row without features, and its id is used again.
CREATE TABLE vectors (
    change INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL UNIQUE, features BLOB, counts BLOB, large BLOB
);
CREATE INDEX free_ids ON vectors (document) WHERE features IS NULL;
CREATE TABLE snapshots (name TEXT PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL, size INTEGER NOT NULL)
"""

# Version 1 stored reasons as sentences. One with details in it is kept whole, under the code `other`.
_RELEASED = SENTENCES | {"password": "It is protected by a password. Save a copy without one to search it."}
_CODES = " ".join(
    "WHEN '{}' THEN '{}'".format(sentence.replace("'", "''"), code) for code, sentence in _RELEASED.items()
)
_CODED = f"reason = CASE reason {_CODES} ELSE 'other ' || json_object('sentence', reason) END WHERE reason NOT NULL"
_REASON_CODES = f"""
UPDATE files SET {_CODED};
UPDATE documents SET {_CODED};
UPDATE obstacles SET reason = iif(
    reason LIKE '% is not mounted; %',
    'not-mounted ' || json_object('folder', CAST(path AS TEXT)), 'other ' || json_object('sentence', reason)
)
"""

# Finds `kd004462` by `4462`. SQLite uses the index only for a query that repeats both expressions exactly.
NUMBER_OF_WORD = "ltrim(word, '0abcdefghijklmnopqrstuvwxyzабвгдежзиклмнопрстуфхцчшщэюяαβγδεζηθικλμνξοπρστυφχψω')"
HAS_PREFIX = "word >= 'a' AND word GLOB '*[0-9]'"
_PREFIXED_NUMBERS = f"CREATE INDEX words_by_number ON words ({NUMBER_OF_WORD}) WHERE {HAS_PREFIX}"

# analyser: the version that is or was last applied. outdated: the documents up to this id still await it.
_ANALYSER = f"""
INSERT INTO counters VALUES ('analyser', iif(EXISTS (SELECT 1 FROM documents), 1, {ANALYSER_VERSION})), ('outdated', 0)
"""

_SECOND = [
    _REASON_CODES,
    "ALTER TABLE files RENAME COLUMN seal TO prefix_hash",
    "ALTER TABLE documents ADD COLUMN coordinates TEXT NOT NULL DEFAULT ''",
    _PREFIXED_NUMBERS,
    _ANALYSER,
]
# The ids of the passwords that a file's stored text was opened with.
_SECOND += ["CREATE TABLE unlocked (file INTEGER, password TEXT, PRIMARY KEY (file, password)) WITHOUT ROWID"]
_SECOND += [facts.TABLES]
_SECOND += [
    "ALTER TABLE documents ADD COLUMN locality TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX documents_by_locality ON documents (locality) WHERE locality != ''",
]
# The inverted index of the later parts of long texts. rowid is the id of the part's first block. It is a table of its
# own, so that the millions of identifiers in a log or a table do not slow down the prefixes and merges of all else.
_SECOND += [
    "CREATE VIRTUAL TABLE later_index USING fts5 (words, content='', contentless_delete=1, tokenize='ascii')",
    "CREATE VIRTUAL TABLE later_words USING fts5vocab (later_index, row)",
    "INSERT INTO later_index (later_index, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('pgsz', 8000)",
]
# text_segment.py asks for merges itself. They should be as wide as the automatic ones.
_SECOND += ["INSERT INTO text_index (text_index, rank) VALUES ('usermerge', 16)"]
MIGRATIONS = (_FIRST, ";".join(_SECOND))
