"""A map of clustered documents, in linear time."""

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.vectors.kmeans import Labels, closeness, sums
from desktop_miner.engine.vectors.lsi import Dense

_ROUNDS = 200


def lay_out(weighted: csr_array, features: Labels, labels: Labels) -> Dense:
    """A point from 0 to 1 for each row. Every label from 0 up is in use.

    Clusters are placed by centroid similarity (classical scaling, Torgerson 1952), each with room for its size.
    Within one, a document leans toward the other clusters that it resembles, and toward documents with its words.
    Nothing depends on the order of the rows, so a few new documents hardly move the others.
    """
    sizes = np.bincount(labels)
    radii = np.sqrt(sizes / sizes.sum()) + 0.03
    centres = _centres(sums(weighted, labels, len(sizes)), radii)
    near = closeness(weighted, labels, len(sizes))
    angles = (features * ((5**0.5 - 1) / 2)) % 1 * 2 * np.pi
    by_words = weighted @ np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    points = np.empty((len(labels), 2), np.float32)
    for number, centre in enumerate(centres):
        rows, directions = labels == number, centres - centre
        directions /= np.maximum(np.linalg.norm(directions, axis=1, keepdims=True), 1e-9)
        offsets = _standardised(_standardised(near[rows] @ directions) + 0.7 * _standardised(by_words[rows]))
        lengths = np.maximum(np.linalg.norm(offsets, axis=1, keepdims=True), 1e-9)
        points[rows] = centre + radii[number] * offsets / lengths * np.tanh(lengths / 2)
    points -= points.min(0)
    spans = points.max(0)
    return np.where(spans > 0, points / np.maximum(spans, 1e-9), 0.5).astype(np.float32)


def _centres(totals: Dense, radii: np.ndarray) -> np.ndarray:
    count = len(totals)
    if count == 1:
        return np.zeros((1, 2))
    centroids = totals / np.maximum(np.linalg.norm(totals, axis=1, keepdims=True), 1e-12)
    cosines = (centroids @ centroids.T).astype(np.float64)
    centring = np.eye(count) - 1 / count
    places = np.linalg.eigh(centring @ cosines @ centring)[1][:, :-3:-1]
    # The sign of an axis is arbitrary, and must not flip from one run to the next.
    places = places * np.where(radii @ places < 0, -1, 1) * 2 + np.random.default_rng(0).normal(0, 0.01, (count, 2))
    room = 1.05 * (radii + radii[:, None])
    for turn in range(_ROUNDS):
        if turn < 0.8 * _ROUNDS:
            places *= 0.985
        apart = places[:, None] - places
        distances = np.maximum(np.linalg.norm(apart, axis=2), 1e-9)
        places += 0.4 * (apart * (np.maximum(room - distances, 0) / distances)[:, :, None]).sum(1)
    return np.asarray(places)


def _standardised(values: np.ndarray) -> np.ndarray:
    return np.asarray((values - values.mean(0)) / np.maximum(values.std(0), 1e-6))
