"""Which texts hold secrets, and how far the index has been checked. Never the secrets themselves."""

import json
from typing import NamedTuple

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.database import Database, listed
from desktop_miner.engine.store.kept import Kept

# No text has a negative hash.
_PROGRESS = -1


class ChangedText(NamedTuple):
    change: int
    document: int
    hash: int
    blocks: int
    title: str


def texts_after(database: Database, change: int, limit: int, among: list[int] | None = None) -> list[ChangedText]:
    """The documents that changed after this change, oldest change first."""
    source = "vectors v" if among is None else "json_each(?3) CROSS JOIN vectors v ON v.document = value"
    rows = database.run(
        f"""SELECT change, d.id, text_hash, blocks, title FROM {source} CROSS JOIN documents d ON d.id = v.document
            WHERE change > ?1 AND features NOT NULL ORDER BY change LIMIT ?2""",
        *(change, limit, *([] if among is None else [listed(among)])),
    )
    return list(map(ChangedText._make, rows))


class Findings:
    """`basis` identifies the index and the rules. Findings stored with another basis are ignored."""

    def __init__(self, home: Home, basis: list[int]) -> None:
        self._kept, self._basis = Kept(home, "sensitive"), basis

    def last_change(self) -> int:
        """The change up to which every text has been checked."""
        *basis, change = json.loads(self._kept.get([_PROGRESS]).get(_PROGRESS, b"[0]"))
        return int(change) if basis == self._basis else 0

    def kinds(self) -> dict[int, list[str]]:
        """By text hash."""
        if not self.last_change():
            return {}
        return {key: json.loads(value) for _, key, value in self._kept.since(0) if key != _PROGRESS}

    def add(self, kinds: dict[int, list[str]], after: int, last: int) -> None:
        """Store what was found between two changes, unless another process already has."""
        with self._kept.database.writing():
            if self.last_change() != after:
                return
            if not after:
                self._kept.database.run("DELETE FROM kept")
            entries = [*kinds.items(), (_PROGRESS, [*self._basis, last])]
            self._kept.put((key, json.dumps(value).encode()) for key, value in entries)

    def close(self) -> None:
        self._kept.close()
