"""The direction in a latent space that tells liked documents from the rest."""

from typing import Self

import numpy as np

from desktop_miner.engine.vectors.lsi import Dense

_SHRINKAGE = 0.05
# On a scale from the usual unliked document, 0, to the usual liked one, 1.
_SURELY_LIKED, _SURELY_NOT = 0.7, 0.35
_NEIGHBOURS, _PULL = 15, 0.6
_AT_ONCE = 500


class Discriminant:
    """Rocchio's (1971) direction sorts the library into sure matches and sure misses, and Fisher's (1936)
    discriminant, with a ridge, is fitted to those and the examples. One round only: more drift off the interest.
    """

    def fit(self, liked: Dense, unliked: Dense, library: Dense) -> Self:
        """Rows are unit vectors. `library` is a sample of the other documents."""
        others = [points for points in (unliked, library) if len(points)]
        self.axis_: Dense = liked.mean(0) - sum(points.mean(0) for points in others) / max(len(others), 1)
        if others and (high := np.median(liked @ self.axis_)) > (low := np.median(others[0] @ self.axis_)):
            levels = (library @ self.axis_ - low) / (high - low)
            centre, spread = _moments(liked, library[levels > _SURELY_LIKED])
            other_centre, other_spread = _moments(unliked, library[levels < _SURELY_NOT])
            ridged = spread + other_spread + _SHRINKAGE * np.eye(len(centre))
            self.axis_ = np.linalg.solve(ridged, centre - other_centre).astype(np.float32)
        self.axis_ /= max(float(np.linalg.norm(self.axis_)), 1e-12)
        return self


def smoothed(points: Dense, scores: Dense) -> Dense:
    """Each score moved toward those of its nearest neighbours, since similar documents are liked alike (Diaz 2005)."""
    count, around = min(_NEIGHBOURS, len(points) // 10), scores.copy()
    for start in range(0, len(points) if count > 1 else 0, _AT_ONCE):
        cosines = points[start : start + _AT_ONCE] @ points.T
        nearest = np.argpartition(cosines, -count, axis=1)[:, -count:]
        # A document is among its own neighbours, so one that resembles nothing keeps its score.
        weights = np.square(np.maximum(np.take_along_axis(cosines, nearest, 1), 1e-3))
        around[start : start + _AT_ONCE] = (weights * scores[nearest]).sum(1) / weights.sum(1)
    return (1 - _PULL) * scores + _PULL * around


def _moments(examples: Dense, guessed: Dense) -> tuple[Dense, Dense]:
    """Mean and covariance, the examples weighing at least as much as the guesses."""
    points = np.vstack([examples, guessed])
    weights = np.ones(len(points), np.float32)
    weights[: len(examples)] = max(1, len(guessed) / max(len(examples), 1))
    weights /= weights.sum()
    centre = weights @ points
    return centre, ((points - centre).T * weights) @ (points - centre)
