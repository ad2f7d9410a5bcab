"""Vectors for k-means that hold a document's words, its everyday subjects and its meaning."""

import numpy as np
from scipy.sparse import csr_array, hstack

from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.subjects.everyday import SURE, subjects_present
from desktop_miner.engine.vectors.kmeans import centred, sample
from desktop_miner.engine.vectors.weighting import unit_rows

# Beside the words, which have length 1.
_SUBJECT_WEIGHT, _NONE_WEIGHT, _MEANING_WEIGHT = 1.4, 0.85, 0.5
_LEAST_FIT = 0.02
_MEANING_DIMENSIONS = 64


def mixed(weighted: csr_array, fits: Array, embedded: Array | None = None) -> csr_array:
    """Unit rows. Subjects and embeddings are the same in every language, so they join what words keep apart.

    A row stays empty if it has no words and shares no subject with another.
    """
    if embedded is None and not fits.any():
        return weighted
    sure = fits >= SURE
    tied = ((np.diff(weighted.indptr) > 0) | sure[:, sure.sum(0) > 1].any(1))[:, None]
    parts = [weighted, csr_array(_SUBJECT_WEIGHT * np.sqrt(fits) * (fits >= _LEAST_FIT) * tied)]
    if subjects_present(fits):
        # Having no everyday subject keeps a book or a paper out of the clusters of bills.
        parts.append(csr_array(_NONE_WEIGHT * (1 - fits.sum(1, keepdims=True)) * tied))
    if embedded is not None:
        spread = centred(embedded) * embedded.any(1, keepdims=True)
        some = sample(spread, 5_000)
        axes = np.linalg.eigh(some.T @ some)[1][:, -_MEANING_DIMENSIONS:]
        parts.append(csr_array(_MEANING_WEIGHT * (spread @ axes) * tied))
    return unit_rows(hstack(parts, format="csr", dtype=np.float32))
