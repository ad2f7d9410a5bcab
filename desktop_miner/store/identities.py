"""A file's identity: a number that stays with the file."""

TABLES = "CREATE TABLE identities (id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL UNIQUE)"
