"""Term weights for a documents-by-terms matrix of raw counts."""

from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Scheme = Literal["tf", "tf-idf", "augmented", "log-entropy"]


class Weighting:
    """Rows come out with unit length. With f a count, N the documents and df those that hold the term:

    - `tf`: f
    - `tf-idf`: (1 + log f) log(N / df), smoothed so that no term of a tiny library weighs nothing. A count that was
      scaled to less than 1 stands for itself.
    - `augmented`: (0.5 + 0.5 f / max f) log(N / df) (Salton and Buckley 1988)
    - `log-entropy`: log(1 + f) (1 + sum(p log p) / log N), p the document's share of the term (Dumais 1991)
    """

    def __init__(self, scheme: Scheme = "tf-idf") -> None:
        self.scheme = scheme

    def fit(self, counts: csr_array) -> Self:
        documents, terms = max(int(np.count_nonzero(np.diff(counts.indptr))), 1), counts.shape[1]
        holding = np.maximum(np.bincount(counts.indices, minlength=terms), 1)
        if self.scheme == "log-entropy":
            shares = counts.data / np.bincount(counts.indices, counts.data, terms)[counts.indices]
            weights = 1 + np.bincount(counts.indices, shares * np.log(shares), terms) / np.log(max(documents, 2))
        elif self.scheme == "tf":
            weights = np.ones(terms)
        else:
            weights = np.log((documents + (self.scheme == "tf-idf")) / holding)
        self.term_weights_: NDArray[np.float32] = weights.astype(np.float32)
        return self

    def transform(self, counts: csr_array) -> csr_array:
        values = counts.data.astype(np.float32)
        if self.scheme == "tf-idf":
            repeated = values > 1
            np.log(values, out=values, where=repeated)
            values += repeated
        elif self.scheme == "log-entropy":
            values = np.log1p(values)
        elif self.scheme == "augmented":
            values = 0.5 + 0.5 * values / _for_each_value(np.maximum, values, counts)
        values *= self.term_weights_[counts.indices]
        return unit_rows(csr_array((values, counts.indices, counts.indptr), shape=counts.shape))

    def fit_transform(self, counts: csr_array) -> csr_array:
        return self.fit(counts).transform(counts)


def unit_rows(matrix: csr_array) -> csr_array:
    """Scales in place. Empty rows stay empty."""
    matrix.data /= np.maximum(np.sqrt(_for_each_value(np.add, np.square(matrix.data), matrix)), 1e-12)
    return matrix


def by_row(operation: np.ufunc, values: NDArray[np.float32], matrix: csr_array) -> NDArray[np.float32]:
    """`operation` over each row's stored values; 0 for an empty row. SciPy's `max` would sort every row first."""
    found, filled = np.zeros(matrix.shape[0], values.dtype), np.diff(matrix.indptr) > 0
    found[filled] = operation.reduceat(values, matrix.indptr[:-1][filled])
    return found


def _for_each_value(operation: np.ufunc, values: NDArray[np.float32], matrix: csr_array) -> NDArray[np.float32]:
    return np.repeat(by_row(operation, values, matrix), np.diff(matrix.indptr))
