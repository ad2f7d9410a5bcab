"""How strongly each document has one word: BM25 (Robertson and Zaragoza 2009) on the text, plus its labels."""

import math
from typing import NamedTuple

import numpy as np

from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import Field
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.languages import LANGUAGES
from desktop_miner.engine.vectors.retrieval import K1, B
from desktop_miner.features.search.terms import Meanings

# In the text, one mention is worth 1 in a document of average length, and endless mentions K1 + 1.
# Labels are scored apart from the text, so that its length cannot dilute them.
_LABEL_WORTH = np.array([0, 2.0, 1.3, 0.9], np.float32)
# However long the document, a mention is worth this much (after Lv and Zhai 2011).
_FLOOR = 0.25


class Evidence(NamedTuple):
    text: Array
    labels: Array


def idf(matrix: Matrix, holding: int) -> float:
    return math.log(1 + (max(matrix.count - holding, 0) + 0.5) / (holding + 0.5))


def gather(matrix: Matrix, meanings: Meanings, plain: bool = False) -> Evidence:
    """Of several terms, a document's best counts. `plain` is textbook BM25, with no floor."""
    evidence = Evidence(np.zeros(matrix.size, np.float32), np.zeros(matrix.size, np.float32))
    terms = [*meanings.exact, *meanings.related]
    if not terms:
        return evidence
    which, documents, counts = matrix.postings((np.array(terms)[:, None] * len(Field) + np.arange(len(Field))).ravel())
    label_worth = _LABEL_WORTH[which & 3]
    in_text = label_worth == 0
    counts = counts.astype(np.float32, copy=False)
    gains = counts * (K1 + 1) / (counts + matrix.derived("saturation", lambda: _saturation(matrix))[documents])
    if not plain:
        np.maximum(gains, _FLOOR, out=gains)
    if meanings.related or len(matrix.languages) > 1:
        worth = np.zeros((len(terms), len(LANGUAGES)), np.float32)
        worth[len(meanings.exact) :] = np.array(list(meanings.related.values()))[:, None]
        for row, languages in enumerate(meanings.exact.values()):
            worth[row, list(languages)] = 1
        factors = worth[which >> 2, matrix["language"][documents]]
        gains *= factors
        label_worth *= factors
    np.maximum.at(evidence.text, documents, gains * in_text)
    np.maximum.at(evidence.labels, documents, label_worth)
    return evidence


def _saturation(matrix: Matrix) -> Array:
    lengths = matrix["length"]
    sample = np.sort(lengths[lengths > 0][:: 1 + matrix.size // 50_000])
    # A few huge files would otherwise make every book count as short.
    average = (
        float(np.minimum(sample, sample[len(sample) * 95 // 100 - (len(sample) > 2)]).mean()) if len(sample) else 1
    )
    return K1 * (1 - B + B / average * lengths.astype(np.float32))
