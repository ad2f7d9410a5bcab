"""Documents as vectors in which each field has a fixed say, however many words it holds."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.weighting import Scheme, Weighting, unit_rows
from desktop_miner.features.filing.classifying.selection import Indices, select_terms
from desktop_miner.values.filing import Selection


class FieldVectors:
    """Weights raw counts whose column `term * len(shares) + field` is a term in a field.

    Each field is scaled to the length in `shares`, and then the whole to 1. Words that are not kept count towards
    that length, so a document of unknown words is not made a near neighbour by the one word that is known.
    """

    def __init__(
        self, shares: Sequence[float], scheme: Scheme = "tf-idf", selection: Selection = "df", most: int = 100_000
    ) -> None:
        self.shares, self.scheme, self.selection, self.most = shares, scheme, selection, most

    def fit(self, counts: csr_array, labels: Indices) -> Self:
        features, holding = np.unique(counts.indices, return_counts=True)
        # Words of a single document are the first to go.
        self.features_: NDArray[np.int64] = features[holding > (len(features) > self.most)].astype(np.int64)
        """The input column of each output column."""
        if len(self.features_) > self.most:
            known = self._mapped(counts)[:, : len(self.features_)]
            self.features_ = self.features_[select_terms(known, labels, self.selection, self.most)]
        weights = Weighting(self.scheme).fit(self._mapped(counts)).term_weights_
        weights[len(self.features_) :] = weights[: len(self.features_)].max(initial=1)
        self.term_weights_ = weights
        """Of the output columns, then of an unknown word in each field."""
        return self

    def transform(self, counts: csr_array) -> csr_array:
        weighting, fields = Weighting(self.scheme), len(self.shares)
        weighting.term_weights_ = self.term_weights_
        vectors, field = weighting.transform(self._mapped(counts)), counts.indices % fields
        part = np.repeat(np.arange(counts.shape[0]) * fields, np.diff(counts.indptr)) + field
        lengths = np.sqrt(np.bincount(part, np.square(vectors.data)))
        vectors.data *= np.asarray(self.shares)[field] / np.maximum(lengths, 1e-12)[part]
        return unit_rows(vectors)[:, : len(self.features_)]

    def _mapped(self, counts: csr_array) -> csr_array:
        """The same entries in the output's columns. Unknown words share one more column a field."""
        known, fields = len(self.features_), len(self.shares)
        if (span := int(counts.indices.max(initial=0)) + 1) < 2 * counts.nnz:
            # With so many entries, a table of all columns is quicker than a search for each.
            table, inside = np.full(span, known, np.int32), self.features_[self.features_ < span]
            table[inside] = np.arange(len(inside))
            columns = table[counts.indices]
        else:
            columns = self.features_.searchsorted(counts.indices).astype(np.int32)
        unknown = np.append(self.features_, -1)[columns] != counts.indices
        columns[unknown] = known + counts.indices[unknown] % fields
        parts = (counts.data, columns, counts.indptr.astype(np.int32))
        return csr_array(parts, shape=(counts.shape[0], known + fields))
