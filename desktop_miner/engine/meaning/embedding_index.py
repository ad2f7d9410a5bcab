"""The stored embeddings by document id, and the model for new texts. Search, filing and clusters share them."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from desktop_miner.engine.home import Home
from desktop_miner.engine.meaning import models, passages, switch
from desktop_miner.engine.meaning.encoder import Encoder
from desktop_miner.engine.meaning.models import DIMENSIONS, Model
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import points
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.system import memory

_ROWS_AT_ONCE = 1000
_MEANINGLESS = ("", "a", "zq", "kvw", "xjb", "o e i", "the", ".")
# The window has a workspace for each thread, and a model with its vectors takes 150 MB or more. So they share one.
_OPEN: "WeakValueDictionary[tuple[Path, int], EmbeddingIndex]" = WeakValueDictionary()


def embeddings_of(space: Workspace) -> "EmbeddingIndex | None":
    """None while search by meaning is off, or its model or store is damaged. It stays open with the workspace."""
    found = _attached(space)
    return found if found and found.load() else None


def required_embeddings(space: Workspace) -> "EmbeddingIndex":
    if not (found := _attached(space)):
        raise switch.off_error()
    if not found.load():
        raise MinerError(found.failure)
    return found


def _attached(space: Workspace) -> "EmbeddingIndex | None":
    found = None
    for model in switch.models_in_use(space)[:1]:
        # With the graph's time, so that a model that was repaired is loaded anew.
        key = model.path(space.home), models.installed_at(space.home, model)
        found = _OPEN.get(key) or _OPEN.setdefault(key, EmbeddingIndex(space.home, model))
    with space.lock:
        if (before := space.attached.pop("embeddings", None)) and before is not found:
            before.close()
        if found:
            space.attached["embeddings"] = found
    return found


class EmbeddingIndex:
    """Vectors are float32 rows of unit length. A document's vector is the mean of those of its passages.

    They are held in memory as bytes. New ones are taken in as they are made. Several threads may use it.
    """

    def __init__(self, home: Home, model: Model) -> None:
        self.model = model
        self.failure: str | None = None
        self._home = home
        self._kept = Kept(home, model.store)
        self._means, self._keys, self._last = np.zeros((0, DIMENSIONS), np.int8), np.zeros(0, np.int64), 0
        self._lock = threading.RLock()
        self._identity = object()

    @property
    def version(self) -> tuple[str, int]:
        """Changes whenever the stored vectors do."""
        with self._lock:
            self._refresh()
            return self.model.store, self._last

    def load(self) -> bool:
        """Whether the model and the vectors can be used. The user is told of a failure once."""
        with self._lock:
            try:
                if self.failure is None:
                    self._refresh()
                    _ = self._meaningless
            except MinerError as error:
                self.failure = f"{error} To repair it, run 'desktop-miner index --meaning' or turn it off and on again."
                self._home.leave_notice(f"Searching by words only. {self.failure}")
        return self.failure is None

    def of_documents(self, matrix: Matrix, documents: Sequence[int] | Array) -> Array:
        """A row for each of these ids. It is all zero for a document that has no text or is not embedded yet."""
        entries = self._entries(matrix)[np.asarray(documents, np.intp)]
        found = np.zeros((len(entries), DIMENSIONS), np.float32)
        with self._lock:
            found[entries >= 0] = self._means[entries[entries >= 0]]
        return points.unit(found)

    def of_texts(self, texts: Iterable[str]) -> Array:
        """A row for each short text, such as a query or a folder's name. Each takes a few milliseconds."""
        return np.array([self._encoder.encode(text) for text in texts], np.float32).reshape(-1, DIMENSIONS)

    def of_query(self, text: str) -> Array:
        """The text's vector, less the direction that all meaningless texts share.

        Otherwise a name or half a word is close to every garbled document. What is left of those is short.
        """
        vector = self._encoder.encode(text)
        return np.asarray(vector - (vector @ self._meaningless) * self._meaningless)

    def of_unindexed(self, text: str) -> Array:
        """The vector that a document with this text would get."""
        return points.unit(self.of_texts(passages.of_text(text, self.model)).sum(axis=0))

    def embedded(self, matrix: Matrix) -> Array:
        """A mask of the documents that have a vector."""
        return self._entries(matrix) >= 0

    def cosines(self, matrix: Matrix, vector: Array) -> Array:
        """By document id; 0 without a vector."""
        entries = self._entries(matrix)
        with self._lock:
            found: Array = np.append(points.cosines(self._means, vector), np.float32(0))[entries]
        return found

    def close(self) -> None:
        """Another user of it opens the store again when it needs to."""
        with self._lock:
            self._kept.close()

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.model, self.model.path(self._home))

    @cached_property
    def _meaningless(self) -> Array:
        direction = points.unit(self.of_texts(_MEANINGLESS).sum(axis=0))
        # Loading has just ended, and has left tens of megabytes behind.
        memory.release_memory()
        return direction

    def _refresh(self) -> None:
        rows, added = self._kept.since(self._last), []
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            numbers, keys, values = zip(*batch, strict=True)
            count = len(self._means)
            # Grown in place where the system can, since a copy would double the memory for a moment.
            self._means.resize((count + len(keys), DIMENSIONS), refcheck=False)
            self._means[count:] = _means(values)
            added.append(np.array(keys))
            self._last = numbers[-1]
        if added:
            self._keys = np.concatenate([self._keys, *added])
        if len(added) > 1:
            # This frees SQLite's cache, which now holds a second copy of the vectors.
            self._kept.close()

    def _entries(self, matrix: Matrix) -> Array:
        """By document id, its row among the means, or -1."""
        with self._lock:
            version, known = self.version, matrix.derived(("embedded", self._identity), dict[tuple[str, int], Array])
            if version not in known:
                known.clear()
                known[version] = self._join(matrix["text"])
            return known[version]

    def _join(self, texts: Array) -> Array:
        if not len(self._keys):
            return np.full(len(texts), -1)
        order = np.argsort(self._keys, kind="stable")
        nearest = order[self._keys[order].searchsorted(texts, "right") - 1]
        return np.where(self._keys[nearest] == texts, nearest, -1)


def _means(values: Sequence[bytes]) -> Array:
    """A row for each stored value. Version 0.1 stored a vector for each passage; their mean is taken here."""
    rows = np.frombuffer(b"".join(values), np.int8).reshape(-1, DIMENSIONS)
    if len(rows) == len(values):
        return rows
    sizes = np.array([len(value) // DIMENSIONS for value in values])
    return points.to_bytes(points.unit(np.add.reduceat(rows, np.cumsum(sizes) - sizes, dtype=np.float32)))
