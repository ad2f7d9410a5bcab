"""Exact nearest-neighbour search over the stored embeddings."""

from itertools import islice

import numpy as np

from desktop_miner.engine.home import Home
from desktop_miner.engine.meaning.encoder import DIMENSIONS, STORE, Encoder
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import points


class EmbeddingIndex:
    """Holds the embeddings in memory, and takes in new ones as they are made."""

    def __init__(self, home: Home) -> None:
        self._encoder = Encoder(home.model)
        self._kept = Kept(home, STORE)
        self._pieces: list[Array] = []
        self._keys, self._sizes, self._last = np.zeros(0, np.int64), np.zeros(0, np.intp), 0

    def cosines(self, matrix: Matrix, text: str) -> Array:
        """By document id, the cosine of its best passage with `text`. Negative ones are 0."""
        self._refresh()
        found = np.zeros(matrix.size, np.float32)
        if len(self._keys):
            asked = self._encoder.encode(text)
            cosines = np.concatenate([points.cosines(piece, asked) for piece in self._pieces])
            documents, entries = matrix.derived(("embedded", id(self), self._last), lambda: self._join(matrix["text"]))
            found[documents] = np.maximum.reduceat(cosines, np.cumsum(self._sizes) - self._sizes)[entries]
        return np.maximum(found, 0)

    def close(self) -> None:
        self._kept.close()

    def _refresh(self) -> None:
        rows = self._kept.since(self._last)
        while batch := list(islice(rows, 10_000)):
            numbers, keys, values = zip(*batch, strict=True)
            self._pieces.append(np.frombuffer(b"".join(values), np.int8).reshape(-1, DIMENSIONS))
            self._keys = np.append(self._keys, keys)
            self._sizes = np.append(self._sizes, [len(value) // DIMENSIONS for value in values])
            self._last = numbers[-1]

    def _join(self, texts: Array) -> tuple[Array, Array]:
        """The documents that are embedded, and the entry of each."""
        order = np.argsort(self._keys)
        entries = order[np.minimum(self._keys.searchsorted(texts, sorter=order), len(order) - 1)]
        documents = np.flatnonzero(self._keys[entries] == texts)
        return documents, entries[documents]
