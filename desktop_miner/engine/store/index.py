"""index.db, and the stores inside it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.catalog import Catalog
from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.facts import FactStore
from desktop_miner.engine.store.inverted import InvertedIndex, phrase
from desktop_miner.engine.store.schema import MIGRATIONS
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.snapshots import Snapshots
from desktop_miner.engine.store.tagged import TaggedDocuments
from desktop_miner.engine.store.texts import Texts
from desktop_miner.engine.store.vocabulary import Vocabulary
from desktop_miner.engine.store.writer import Writer
from desktop_miner.errors import DamagedIndexError, MinerError

if TYPE_CHECKING:
    from desktop_miner.engine.store.user import UserData

T = TypeVar("T")


class _ChangedError(Exception):
    pass


class _IndexDatabase(Database):
    def damaged(self, error: Exception) -> MinerError:
        # The process that finds the damage may only be searching, so leave a mark for the next indexing run.
        with suppress(OSError):
            self.home.damage_mark.write_text(str(error))
        return DamagedIndexError(
            "The index is damaged. Run 'desktop-miner index' to rebuild it; your files are not affected."
        )


class Index:
    """The stores may be used inside `reading()` or `writing()`."""

    def __init__(self, home: Home, user: "UserData") -> None:
        self.home = home
        self.database = _IndexDatabase(home, home.index, MIGRATIONS)
        self.reading = self.database.reading
        self.catalog = Catalog(self.database)
        self.vocabulary = Vocabulary(self.database)
        self.inverted = InvertedIndex(self.database)
        self.texts = Texts(self.database)
        self.snapshots = Snapshots(self.database)
        self.facts = FactStore(self.database, self.snapshots)
        self.user = user
        """user.db, since queries also find tags and notes."""
        self.tagged = TaggedDocuments(self.database, user.database)
        self._may_release = False

    @contextmanager
    def writing(self, folder_words: Callable[[str], bytes] = lambda folder: b"") -> Iterator[Writer]:
        try:
            with self.database.writing():
                yield Writer(self.database, self.vocabulary, folder_words)
                self.database.run("UPDATE counters SET value = value + 1 WHERE name = 'generation'")
        except BaseException:
            self.vocabulary.forget_cache()
            raise

    def mine(self, work: Callable[[], T]) -> T:
        """Run `work`, which may use `released`. If its documents change meanwhile, it reruns in one transaction."""
        from desktop_miner.system import blas

        with blas.one_thread():
            self._may_release = True
            try:
                with suppress(_ChangedError):
                    return work()
            finally:
                self._may_release = False
            return work()

    @contextmanager
    def released(self, documents: Array) -> Iterator[None]:
        """Within `mine`, leave the read transaction during long arithmetic: it keeps SQLite from emptying its log."""
        if not self._may_release:
            yield
            return
        before = self._state_of(documents)
        with self.database.released():
            yield
        if self._state_of(documents) != before:
            raise _ChangedError

    def _state_of(self, documents: Array) -> tuple[object, ...]:
        matrix = self.snapshots.matrix()
        known = documents[documents < matrix.size]
        return self.counter("purges"), *(matrix[name][known].tobytes() for name in ("file", "folder", "text"))

    def counter(self, name: str) -> int:
        with self.reading():
            return int(self.database.value("SELECT value FROM counters WHERE name = ?", name))

    def marks(self, *names: str) -> list[int]:
        """How far some background work has come. 0 until it is set."""
        with self.reading():
            return [self.database.value("SELECT value FROM counters WHERE name = ?", name) or 0 for name in names]

    def set_marks(self, **marks: int) -> None:
        with self.database.writing():
            self.database.run_many("INSERT OR REPLACE INTO counters VALUES (?, ?)", marks.items())

    def spellings(self, terms: Iterable[int]) -> dict[int, str]:
        """The commonest real spelling of each term. People are shown this, never the stem."""
        return self.commonest_forms(self.vocabulary.forms(terms))

    def commonest_forms(self, candidates: Iterable[tuple[int, int, str]]) -> dict[int, str]:
        """For each term among these rows of `Vocabulary.forms`, its commonest word that is still in a document."""
        forms: dict[int, set[str]] = {}
        for term, _, word in candidates:
            forms.setdefault(term, set()).add(word)
        best = {
            term: max(sorted(words), key=self.inverted.frequency) if len(words) > 1 else min(words)
            for term, words in forms.items()
        }
        # The vocabulary keeps the words of deleted files until the next purge.
        return {
            term: self.vocabulary.spelling(word) for term, word in best.items() if self.inverted.holds(phrase([word]))
        }

    def set_aside_if_damaged(self) -> bool:
        """Start a new index if this one was found damaged. The old file stays until the next purge."""
        if not self.home.damage_mark.exists():
            return False
        import filelock

        self.close()
        try:
            with filelock.FileLock(self.home.path / "migration.lock"):
                if self.home.damage_mark.exists():
                    # The log first: it must never be replayed into a new file.
                    for ending in ("-wal", "-shm"):
                        Path(f"{self.home.index}{ending}").unlink(missing_ok=True)
                    with suppress(FileNotFoundError):
                        os.replace(self.home.index, self.home.damaged_index)
                    self.home.damage_mark.unlink()
        except OSError as error:
            raise self.home.cannot_write(error) from error
        return True

    def close(self) -> None:
        """Also frees the caches. The next use opens the file again."""
        self.snapshots.release()
        self.vocabulary.forget_cache()
        self.database.close()
