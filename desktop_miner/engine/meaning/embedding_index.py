"""The stored embeddings by document id, and the model for new texts. Search, filing and clusters share them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from desktop_miner.engine.home import Home
from desktop_miner.engine.meaning import passages, switch
from desktop_miner.engine.meaning.encoder import Encoder
from desktop_miner.engine.meaning.models import DIMENSIONS, Model, installed
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import points
from desktop_miner.engine.workspace import Workspace

_ROWS_AT_ONCE = 2000


def embeddings_of(space: Workspace) -> "EmbeddingIndex | None":
    """None while search by meaning is off. It stays open with the workspace; hold the workspace's lock to use it."""
    model = next(iter(switch.models_in_use(space)), None)
    with space.lock:
        current = space.attached.get("embeddings")
        if isinstance(current, EmbeddingIndex) and current.model == model:
            return current
        if current:
            space.attached.pop("embeddings").close()
        if model is None:
            return None
        space.attached["embeddings"] = opened = EmbeddingIndex(space.home, model)
        return opened


class EmbeddingIndex:
    """Vectors are float32 rows of unit length. A document's vector is the mean of those of its passages.

    Only these means are held in memory, as bytes. New ones are taken in as they are made.
    """

    def __init__(self, home: Home, model: Model | None = None) -> None:
        self.model = model = model or installed(home)[0]
        self._home = home
        self._kept = Kept(home, model.store)
        self._means, self._keys, self._last = np.zeros((0, DIMENSIONS), np.int8), np.zeros(0, np.int64), 0
        self._joined: tuple[Matrix, Array] | None = None

    @property
    def version(self) -> tuple[str, int]:
        """Changes whenever the stored vectors do."""
        self._refresh()
        return self.model.store, self._last

    def of_documents(self, matrix: Matrix, documents: Sequence[int] | Array) -> Array:
        """A row for each of these ids. It is all zero for a document that has no text or is not embedded yet."""
        entries = self._entries(matrix)[np.asarray(documents, np.intp)]
        found = np.zeros((len(entries), DIMENSIONS), np.float32)
        found[entries >= 0] = self._means[entries[entries >= 0]]
        return points.unit(found)

    def of_texts(self, texts: Iterable[str]) -> Array:
        """A row for each short text, such as a query or a folder's name. Each takes a few milliseconds."""
        return np.array([self._encoder.encode(text) for text in texts], np.float32).reshape(-1, DIMENSIONS)

    def of_unindexed(self, text: str) -> Array:
        """The vector that a document with this text would get."""
        return points.unit(self.of_texts(passages.of_text(text, self.model)).sum(axis=0))

    def embedded(self, matrix: Matrix) -> Array:
        """A mask of the documents that have a vector."""
        return self._entries(matrix) >= 0

    def cosines(self, matrix: Matrix, vector: Array | str) -> Array:
        """By document id; 0 without a vector."""
        vector = self.of_texts([vector])[0] if isinstance(vector, str) else vector
        entries = self._entries(matrix)
        found: Array = np.append(points.cosines(self._means[: len(self._keys)], vector), np.float32(0))[entries]
        return found

    def best_passages(self, matrix: Matrix, documents: Array, vector: Array) -> Array:
        """For each of these documents, the cosine of its closest passage; 0 without a vector."""
        texts = matrix["text"][documents].tolist()
        if not (stored := self._kept.get(set(texts))):
            return np.zeros(len(texts), np.float32)
        rows, starts = _passage_rows(list(stored.values()))
        best = dict(zip(stored, np.maximum.reduceat(points.cosines(rows, vector), starts).tolist(), strict=True))
        return np.array([best.get(text, 0) for text in texts], np.float32)

    def close(self) -> None:
        self._kept.close()

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.model, self.model.path(self._home))

    def _refresh(self) -> None:
        rows = self._kept.since(self._last)
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            numbers, keys, values = zip(*batch, strict=True)
            vectors, starts = _passage_rows(values)
            count = len(self._keys)
            if count + len(keys) > len(self._means):
                # Grown in place where the system can, since a copy would double the memory for a moment.
                self._means.resize((count + len(keys), DIMENSIONS), refcheck=False)
            self._means[count:] = points.to_bytes(points.unit(points.sums(vectors, starts)))
            self._keys, self._last, self._joined = np.append(self._keys, keys), numbers[-1], None

    def _entries(self, matrix: Matrix) -> Array:
        """By document id, its row among the means, or -1."""
        self._refresh()
        if self._joined is None or self._joined[0] is not matrix:
            texts, entries = matrix["text"], np.full(matrix.size, -1, np.int32)
            if len(self._keys):
                order = np.argsort(self._keys, kind="stable")
                nearest = order[self._keys[order].searchsorted(texts, "right") - 1]
                np.copyto(entries, nearest, "unsafe", self._keys[nearest] == texts)
            self._joined = matrix, entries
        return self._joined[1]


def _passage_rows(values: Sequence[bytes]) -> tuple[Array, Array]:
    """The vectors of all passages, and the row at which each document starts."""
    sizes = np.array([len(value) // DIMENSIONS for value in values])
    return np.frombuffer(b"".join(values), np.int8).reshape(-1, DIMENSIONS), np.cumsum(sizes) - sizes
