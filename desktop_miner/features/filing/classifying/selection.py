"""Choosing the terms that tell classes apart (Yang and Pedersen 1997)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import xlogy

from desktop_miner.values.filing import Selection

Indices = NDArray[np.intp]


def select_terms(counts: csr_array, labels: Indices, how: Selection, most: int) -> Indices:
    """The best columns, rising. Time and memory are linear in the non-zero counts.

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
        # One imagined document, spread over all classes, keeps a rare term from seeming pure.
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
