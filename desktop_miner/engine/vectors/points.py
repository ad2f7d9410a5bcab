"""Unit vectors as bytes: a quarter of the memory, for an error of about 0.002 in a cosine."""

import numpy as np

from desktop_miner.engine.store.segment import Array

_SCALE = 127
_ROWS_AT_ONCE = 1024


def to_bytes(points: Array) -> Array:
    return np.asarray(np.rint(points * _SCALE), np.int8)


def unit(points: Array) -> Array:
    """One vector, or each row, scaled to length 1. Zero stays zero."""
    return np.asarray(points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1e-12), np.float32)


def cosines(points: Array, asked: Array) -> Array:
    """Of each row of `points` with the unit vector `asked`. A few rows at a time stay in the processor's cache."""
    found, asked = np.zeros(len(points), np.float32), asked.astype(np.float32) / _SCALE
    for start in range(0, len(points), _ROWS_AT_ONCE):
        found[start : start + _ROWS_AT_ONCE] = points[start : start + _ROWS_AT_ONCE].astype(np.float32) @ asked
    return found
