"""The `meaning` ranker's part: how near each document's best passage is to the query."""

from itertools import islice

import numpy as np

from desktop_miner.engine.home import Home
from desktop_miner.engine.meaning.encoder import DIMENSIONS, STORE, Encoder
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors import points
from desktop_miner.features.search.scoring import Scorer


class Semantic:
    """Holds the embeddings in memory, and takes in new ones as they are made."""

    def __init__(self, home: Home) -> None:
        self._encoder = Encoder(home.model)
        self._kept = Kept(home, STORE)
        self._pieces: list[Array] = []
        self._keys, self._sizes, self._last = np.zeros(0, np.int64), np.zeros(0, np.intp), 0

    def nearness(self, scorer: Scorer) -> Array:
        self._refresh()
        found = np.zeros(scorer.matrix.size, np.float32)
        if len(self._keys):
            asked = self._encoder.encode(" ".join(scorer.typed))
            cosines = np.concatenate([points.cosines(piece, asked) for piece in self._pieces])
            documents, entries = scorer.matrix.derived(
                ("embedded", id(self), self._last), lambda: self._join(scorer.matrix["text"])
            )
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
