"""Scores to probabilities, fitted on held-out documents. With few of those, the priors dominate."""

import numpy as np
from numpy.typing import NDArray

from desktop_miner.features.filing.classifying.classifiers import Dense
from desktop_miner.features.filing.classifying.field_vectors import Indices

Floats = NDArray[np.float64]

_STEPS = 25
_MISFILED = 0.003


def softmax(logits: Floats) -> Floats:
    """Along the last axis. Importing SciPy's would add 30 ms to each `suggest`."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def fit_mix(evidence: Dense | Floats, labels: Indices, prior: Floats, spread: Floats) -> Floats:
    """The weights under which `softmax(evidence @ weights)` best predicts `labels` (McFadden's conditional logit).

    `evidence` has shape (documents, classes, sources). The prior is normal. Newton's method, with halved steps.
    """
    rows, weights = np.arange(len(labels)), prior.copy()

    def loss(trial: Floats) -> float:
        likelihood = np.log(softmax(evidence @ trial)[rows, labels] + 1e-300).sum()
        return float(np.square((trial - prior) / spread).sum() / 2 - likelihood)

    for _ in range(_STEPS if len(labels) else 0):
        weighted = softmax(evidence @ weights)[..., None] * evidence
        means = weighted.sum(axis=1)
        slope = (means - evidence[rows, labels]).sum(axis=0) + (weights - prior) / spread**2
        curve = np.tensordot(weighted, evidence, ((0, 1), (0, 1))) - means.T @ means + np.diag(spread**-2)
        step, before = np.linalg.solve(curve, slope), loss(weights)
        while np.abs(step).max() > 1e-3 and loss(weights - step) > before:
            step /= 2
        if np.abs(step).max() <= 1e-3:
            break
        weights -= step
    return weights


def trust_evidence(best: Floats, nearest: Dense) -> Floats:
    """Features for fitting whether the first choice is right (Platt 1999), of shape (documents, 2, sources)."""
    # People misfile. Unbounded, the odds of a few such documents would flatten the curve for all the others.
    best = np.clip(best, _MISFILED, 1 - _MISFILED)
    right = np.column_stack([np.log(best / (1 - best)), np.log(np.maximum(nearest, 0.01) / 0.3), np.ones(len(best))])
    return np.stack([np.zeros_like(right), right], axis=1)
