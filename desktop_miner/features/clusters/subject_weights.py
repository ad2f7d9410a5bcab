"""Tf-idf for clustering: words that only give away a language, a format or shared boilerplate count for less."""

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.kmeans import Labels, sample
from desktop_miner.engine.vectors.weighting import Weighting, by_row, unit_rows

_LONGEST = 500
_LEAST_STRATUM = 10
_MOST_STRATA = 12
_SAMPLE = 1_000
_COMMON_TERMS = 600
_LEAST_BLOCK = 10
_MOST_BLOCKS = 12
_BLOCK_WORTH = 2
"""A block of boilerplate weighs as much as this many words."""


def subject_weights(counts: csr_array, languages: Labels, formats: Labels) -> csr_array:
    """Rows of unit length. A term's idf is taken within the document's language, and half within its format."""
    weighting = Weighting().fit(counts)
    weighted = weighting.transform(_shortened(counts))
    for strata, share in ((languages, 1.0), (formats, 0.5)):
        values, sizes = np.unique(strata, return_counts=True)
        for at in np.argsort(-sizes, kind="stable")[:_MOST_STRATA]:
            if _LEAST_STRATUM <= sizes[at] < len(strata):
                entries = np.repeat(strata == values[at], np.diff(counts.indptr))
                terms = counts.indices[entries]
                within = np.log((sizes[at] + 1) / np.maximum(np.bincount(terms, minlength=counts.shape[1]), 1))
                # Only words in most of the stratum's documents are discounted; a rarer word keeps the library's idf.
                ratio = np.where(within < np.log(2), np.minimum(within / weighting.term_weights_, 1), 1)
                weighted.data[entries] *= (1 - share + share * ratio).astype(np.float32)[terms]
    for block in boilerplate(counts):
        inside = np.zeros(counts.shape[1], np.float32)
        inside[block] = 1
        entries = inside[counts.indices] > 0
        held = csr_array((entries.astype(np.float32), counts.indices, counts.indptr), shape=counts.shape).sum(1)
        entries &= np.repeat(held >= 0.8 * len(block), np.diff(counts.indptr))
        weighted.data[entries] *= np.float32(np.sqrt(_BLOCK_WORTH / len(block)))
    return unit_rows(weighted)


def _shortened(counts: csr_array) -> csr_array:
    """Scales counts down to a page or two. Otherwise words that long texts use in passing make them look alike."""
    shares = _LONGEST / np.maximum(by_row(np.add, counts.data, counts), _LONGEST)
    values = np.repeat(shares, np.diff(counts.indptr))
    values *= counts.data
    return csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


def boilerplate(counts: csr_array) -> list[Labels]:
    """Blocks of terms that come together in many documents which otherwise differ: disclaimers, licences, footers."""
    few = sample(counts, _SAMPLE)
    holding = np.bincount(few.indices, minlength=few.shape[1])
    terms = np.argsort(-holding, kind="stable")[:_COMMON_TERMS]
    terms = terms[holding[terms] >= max(6, 0.03 * few.shape[0])]
    present = (few[:, terms].toarray() > 0).astype(np.float32)
    both = present.T @ present
    twins = both >= 0.85 * (holding[terms] + holding[terms][:, None] - both)
    blocks: list[Labels] = []
    for _ in range(_MOST_BLOCKS):
        if twins.sum(1).max(initial=0) < _LEAST_BLOCK:
            break
        core = twins[twins.sum(1).argmax()].copy()
        carriers = np.flatnonzero(present[:, core].mean(1) >= 0.8)
        within = present[carriers].sum(0) >= 0.9 * max(len(carriers), 1)
        twins[within | core] = twins[:, within | core] = False
        # Versions of one text and filled-in forms have little else to say: what they share is their subject.
        own = np.bincount(few[carriers].indices, minlength=few.shape[1])
        block = np.flatnonzero(own >= 0.9 * len(carriers))
        if len(carriers) and len(block) >= _LEAST_BLOCK and _varied(few, carriers, own, holding):
            blocks.append(block)
    return blocks


def _varied(few: csr_array, carriers: Labels, own: Labels, holding: Labels) -> bool:
    """Whether the documents with a block also have several words each that other documents use too."""
    rest = (own < 0.9 * len(carriers)) & (holding > own) if len(carriers) < few.shape[0] else own < 0.9 * len(carriers)
    return bool(own[rest].sum() >= 5 * len(carriers))
