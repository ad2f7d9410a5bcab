"""The documents that a path stands for."""

from desktop_miner.engine.store.catalog import FILES, UNDER, under
from desktop_miner.engine.store.database import Database

# A file is listed even without text, so that every file gets its answer. A member without text is not.
_WANTED = "(member = '' OR text_hash != 0)"


def of_file(database: Database, file: int) -> list[int]:
    return database.column(f"SELECT id FROM documents WHERE file = ? AND {_WANTED} ORDER BY member != '', id", file)


def of_folder(database: Database, folder: str) -> list[int]:
    """At any depth, in the order of their paths."""
    return database.column(
        f"""SELECT d.id FROM {FILES} CROSS JOIN documents d ON d.file = f.id WHERE {UNDER} AND {_WANTED}
            ORDER BY o.path, f.name, member != '', d.id""",
        *under(folder),
    )
