"""Term selection, and document vectors in which each field has a fixed weight, however many words it holds."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import xlogy

from desktop_miner.engine.vectors.weighting import Scheme, Weighting, unit_rows
from desktop_miner.values.filing import TermSelection

Indices = NDArray[np.intp]


def select_terms(counts: csr_array, labels: Indices, how: TermSelection, most: int) -> Indices:
    """The columns that best tell classes apart, in ascending order (Yang and Pedersen 1997).

    Time and memory are linear in the non-zero counts.

    - `df`: held by the most documents
    - `chi-square`: the highest χ² against any one class
    - `information-gain`: of the term's presence about the class
    - `entropy`: a greedy cover by the terms whose documents lie in the fewest classes
    """
    documents, terms = counts.shape
    present = csr_array((np.ones(counts.nnz), counts.indices, counts.indptr), shape=counts.shape)
    holding = np.bincount(counts.indices, minlength=terms).astype(float)
    members = csr_array((np.ones(documents), (labels, np.arange(documents))))
    together = (members @ present).tocoo()
    both, term, sizes = together.data, together.col, np.bincount(labels).astype(float)
    size, scores = sizes[together.row], holding
    if how == "chi-square":
        scores = np.zeros(terms)
        spread = np.maximum(holding[term] * (documents - holding[term]) * size * (documents - size), 1)
        np.maximum.at(scores, term, documents * (both * documents - holding[term] * size) ** 2 / spread)
    elif how == "information-gain":
        scores = np.bincount(term, _xlogx(both) + _xlogx(size - both) - _xlogx(size), terms)
        scores = scores - _xlogx(holding) - _xlogx(documents - holding)
    elif how == "entropy":
        # Smoothing: one extra document, spread over all classes, keeps a rare term from seeming pure.
        entropy = (_xlogx(holding) - np.bincount(term, _xlogx(both), terms) + np.log(len(sizes))) / (holding + 1)
        return _cover(present, -entropy, most)
    return np.sort(np.argsort(-scores, kind="stable")[:most])


def _xlogx(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(xlogy(values, values))


def _cover(present: csr_array, scores: NDArray[np.float64], most: int) -> Indices:
    """Take the best term of the first uncovered document, and cover all that hold it. Then start over."""
    by_term, chosen, left = present.T.tocsr(), np.zeros(len(scores), bool), most
    waiting = list(range(present.shape[0]))
    while waiting and left:
        covered, again = np.zeros(present.shape[0], bool), []
        for document in waiting:
            if left and not covered[document]:
                own = present.indices[present.indptr[document] : present.indptr[document + 1]]
                if not len(own := own[~chosen[own]]):
                    continue
                best = own[scores[own].argmax()]
                chosen[best], left = True, left - 1
                covered[by_term.indices[by_term.indptr[best] : by_term.indptr[best + 1]]] = True
            again.append(document)
        waiting = again
    return np.flatnonzero(chosen)


class FieldVectors:
    """Weights raw counts whose column `term * len(field_weights) + field` is a term in a field.

    Each field is scaled to its weight, and then the whole to length 1. Words that are not kept count towards
    that length, so a document of unknown words is not made a near neighbour by the one word that is known.
    """

    def __init__(
        self,
        field_weights: Sequence[float],
        scheme: Scheme = "tf-idf",
        selection: TermSelection = "df",
        most: int = 100_000,
    ) -> None:
        self.field_weights, self.scheme, self.selection, self.most = field_weights, scheme, selection, most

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
        """The weight of each output column, then that of an unknown word in each field."""
        return self

    def transform(self, counts: csr_array) -> csr_array:
        weighting, fields = Weighting(self.scheme), len(self.field_weights)
        weighting.term_weights_ = self.term_weights_
        vectors, field = weighting.transform(self._mapped(counts)), counts.indices % fields
        part = np.repeat(np.arange(counts.shape[0]) * fields, np.diff(counts.indptr)) + field
        lengths = np.sqrt(np.bincount(part, np.square(vectors.data)))
        vectors.data *= np.asarray(self.field_weights)[field] / np.maximum(lengths, 1e-12)[part]
        return unit_rows(vectors)[:, : len(self.features_)]

    def rarity(self, counts: csr_array) -> NDArray[np.float32]:
        """For each stored entry, its term's weight as a share of that of an unknown word."""
        return np.asarray(self.term_weights_[self._mapped(counts).indices] / self.term_weights_[-1])

    def _mapped(self, counts: csr_array) -> csr_array:
        """The same entries in the output's columns. Unknown words share one extra column for each field."""
        known, fields = len(self.features_), len(self.field_weights)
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
