"""Latent semantic indexing (Deerwester and others 1990)."""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Dense = NDArray[np.float32]


class Lsi:
    """A truncated SVD of weighted documents by terms, by seeded subspace iteration (Halko and others 2011).

    Time is linear in the non-zero weights times `dimensions`. A small matrix gets fewer dimensions.
    """

    def __init__(self, dimensions: int = 200, iterations: int = 3, seed: int = 0) -> None:
        self.dimensions, self.iterations, self.seed = dimensions, iterations, seed

    def fit(self, weighted: csr_array) -> Self:
        if not weighted.nnz:
            self.axes_: Dense = np.zeros((weighted.shape[1], 1), np.float32)
            """Terms by dimensions."""
            self.singular_values_: Dense = np.zeros(1, np.float32)
            return self
        width = min(self.dimensions + 10, *weighted.shape)
        by_term = weighted.T.tocsr()
        basis = np.random.default_rng(self.seed).standard_normal((weighted.shape[0], width), np.float32)
        for _ in range(self.iterations):
            basis, _ = _principal(weighted @ (by_term @ basis))
        axes, values = _principal(by_term @ basis)
        self.axes_ = np.ascontiguousarray(axes[:, : self.dimensions])
        self.singular_values_ = values[: self.dimensions]
        return self

    def transform(self, weighted: csr_array) -> Dense:
        """Folds documents or queries in. Rows have unit length, so their products are cosines."""
        points: Dense = weighted @ self.axes_
        points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
        return points


def _principal(tall: Dense) -> tuple[Dense, Dense]:
    """Left singular vectors and values, largest first, through the small Gram matrix: far cheaper than QR."""
    squares, turn = np.linalg.eigh((tall.T @ tall).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-7 * squares.max(initial=0))[::-1]
    values = np.sqrt(squares[kept])
    return tall @ (turn[:, kept] / values).astype(np.float32), values.astype(np.float32)
