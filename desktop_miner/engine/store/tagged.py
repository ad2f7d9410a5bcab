"""Which indexed documents have a tag, or a word in a tag or note. user.db names them by path; this gives their ids."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from desktop_miner.engine.store.catalog import Catalog
from desktop_miner.engine.store.database import Database, Row
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.user_tags import TagStore, searched_words

_MOST_NOTE_SEARCHES = 200


@dataclass
class _Found:
    rows: list[Row]
    ids: Array
    """For each row. 0 for a document that is not in the index."""
    change: int = 0
    """The index's last change that `ids` reflects."""


class TaggedDocuments:
    """Use it inside the index's `reading()`. Nothing is looked up until it is asked for, and then only what changed."""

    def __init__(self, database: Database, user: Database) -> None:
        self._database, self._catalog, self._user = database, Catalog(database), user
        self._tags = TagStore(user)
        self._state: object = None
        self._words: dict[str, str] = {}
        self._by_tag: dict[Hashable, _Found] = {}
        self._by_words: dict[Hashable, _Found] = {}

    def version(self) -> tuple[int, int]:
        """Changes with any tag or note, also when user.db is restored."""
        return self._tags.version(), self._user.openings

    def any(self) -> bool:
        """Whether anything had ever been tagged when this transaction of the index first asked."""
        return self._database.once("any tags", self._tags.version) > 0

    def names(self) -> list[str]:
        self._refresh()
        return list(self._words)

    def by_tag(self, tags: Iterable[str] | None = None) -> dict[str, Array]:
        """The ids of the documents with each of these tags; by default, of all tags."""
        self._refresh()
        rows = self._tags.rows_tagged
        return {
            tag: self._ids(self._by_tag, tag, partial(rows, tag)) for tag in (self._words if tags is None else tags)
        }

    def mask(self, matrix: Matrix, tags: Iterable[str]) -> Array:
        """The documents that have any of these tags."""
        mask = np.zeros(matrix.size, bool)
        for ids in self.by_tag(tags).values():
            mask[ids] = True
        return mask

    def saying(self, phrases: Iterable[str], prefix: str = "") -> Array:
        """The ids of the documents with one of these folded words or phrases in a tag or the note, or with `prefix`."""
        parts = (*(f" {phrase} " for phrase in sorted(phrases)), *([f" {prefix}"] if prefix else []))
        if not self._refresh() or not parts:
            return np.zeros(0, np.intp)
        if len(self._by_words) > _MOST_NOTE_SEARCHES:
            self._by_words.clear()
        noted = self._ids(self._by_words, parts, partial(self._tags.rows_noted, parts))
        tags = [tag for tag, words in self._words.items() if any(part in words for part in parts)]
        return np.concatenate([noted, *self.by_tag(tags).values()]) if tags else noted

    def _refresh(self) -> bool:
        """Returns whether anything was ever tagged or noted."""
        version = self.version()
        if (state := (version, self._database.openings)) != self._state:
            self._words = {tag: self._words.get(tag) or searched_words(tag) for tag in self._tags.names()}
            self._state, self._by_tag, self._by_words = state, {}, {}
        return version[0] > 0

    def _ids(self, cache: dict[Hashable, _Found], key: Hashable, read: Callable[[], Sequence[Row]]) -> Array:
        if key not in cache:
            rows = list(read())
            cache[key] = _Found(rows, np.zeros(len(rows), np.intp))
        found = cache[key]
        if found.rows and (change := self._catalog.last_change()) != found.change:
            if found.change:
                changed = self._database.column("SELECT document FROM vectors WHERE change > ?", found.change)
                found.ids[np.isin(found.ids, changed)] = 0
            unknown = found.ids == 0
            found.ids[unknown] = self._catalog.document_ids(list(compress(found.rows, unknown.tolist())))
            found.change = change
        return np.asarray(found.ids[found.ids > 0])
