"""A time series as straight pieces, each binned as a trend (Lavrenko and others 2000)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from desktop_miner.values.trends import Trend

Floats = NDArray[np.float64]

_LONGEST = 2000
_REACH = 4
_SPIKE = 6
"""A spike stands out by this many times the noise, and the usual step."""
# A slope is compared with the median of those that stand out from the noise.
_FLAT, _STEEP = 0.25, 2.0


class Piece(NamedTuple):
    start: int
    end: int
    """Indices into the series. The next piece starts where this one ends."""
    first: float
    slope: float
    confidence: float
    trend: Trend


def segment(times: Floats, values: Floats, every_step: bool = False) -> list[Piece]:
    """`times` rise. `every_step` makes a piece of each change from one value to the next.

    The paper splits top-down. This finds the best partition (Jackson and others 2005), where a piece must gain more
    than noise would: so noise is one flat piece. It looks back at most 2,000 points, which keeps the time linear.
    """
    size = float(np.abs(values).max()) or 1.0
    scaled = values / size
    noise = _noise(times, scaled)
    if every_step:
        ends, peaks = list(range(len(times))), set()
    else:
        spikes, level = _spikes(times, scaled, noise)
        turns = _sharpened(times, level, _partition(times, level, noise))
        peaks = set(spikes.tolist())
        ends = sorted({*turns, *(peak + side for peak in peaks for side in (-1, 0, 1))})
    pieces = _pieces(times, scaled, ends, 0 if every_step else noise, peaks)
    # Merge neighbouring pieces that have the same trend.
    while not every_step and any(one.trend == after.trend for one, after in pairwise(pieces)):
        turns = [after.start for one, after in pairwise(pieces) if one.trend != after.trend]
        pieces = _pieces(times, scaled, [0, *turns, ends[-1]], noise, peaks)
    return [piece._replace(first=piece.first * size, slope=piece.slope * size) for piece in pieces]


def _spikes(times: Floats, values: Floats, noise: float) -> tuple[NDArray[np.intp], Floats]:
    """The lone points far above or far below both their neighbours, and the values with those levelled.

    Pieces share their ends, so the partition alone gains too little from a spike to cut around it.
    """
    steps = np.diff(values)
    height = np.minimum(np.abs(steps[:-1]), np.abs(steps[1:])) * (steps[:-1] * steps[1:] < 0)
    spikes = 1 + np.flatnonzero(height > _SPIKE * max(noise, float(np.median(np.abs(steps)))))
    others = np.delete(np.arange(len(times)), spikes)
    return spikes, np.interp(times, times[others], values[others])


def _pieces(times: Floats, values: Floats, ends: list[int], noise: float, spikes: set[int]) -> list[Piece]:
    first, slope, confidence, error = np.array(
        [_line(times[start : end + 1], values[start : end + 1]) for start, end in pairwise(ends)]
    ).T
    # The sides of a spike are steep even if nothing else moves, and are no measure for the other slopes.
    sudden = np.array([end - start == 1 and (start in spikes or end in spikes) for start, end in pairwise(ends)])
    moves = np.abs(slope) > 3 * noise * error
    relative = slope * moves / (np.median(np.abs(slope[moves & ~sudden])) if (moves & ~sudden).any() else 1)
    relative[sudden] = np.copysign(np.inf, slope[sudden])
    return [
        Piece(start, end, float(first[at]), float(slope[at]), float(confidence[at]), _bin(relative[at]))
        for at, (start, end) in enumerate(pairwise(ends))
    ]


def _bin(relative: float) -> Trend:
    if abs(relative) < _FLAT:
        return "flat"
    if relative > 0:
        return "surge" if relative > _STEEP else "rise"
    return "plunge" if relative < -_STEEP else "fall"


def _noise(times: Floats, values: Floats) -> float:
    """The noise level, from each point's distance to the line through its neighbours (Gasser and others 1986)."""
    floor = 1e-3 * float(np.ptp(values)) + 1e-12
    if len(times) < 3:
        return floor
    late = (times[1:-1] - times[:-2]) / (times[2:] - times[:-2])
    off = np.abs(values[1:-1] - (1 - late) * values[:-2] - late * values[2:]) / np.sqrt(1 + late**2 + (1 - late) ** 2)
    # The median leaves out the turns themselves; the upper quantile covers values that mostly repeat.
    return max(floor, float(np.median(off)) / 0.674, float(np.quantile(off, 0.75)) / 1.15)


def _partition(times: Floats, values: Floats, noise: float) -> list[int]:
    penalty = 4 * noise**2 * np.log(len(times))
    best, before = np.zeros(len(times)), np.zeros(len(times), np.intp)
    for end in range(1, len(times)):
        earliest = max(0, end - _LONGEST)
        x, y = (array[earliest : end + 1][::-1] - array[end] for array in (times, values))
        count = np.arange(2, len(x) + 1)
        sx, sy, xx, xy, yy = (np.cumsum(array)[1:] for array in (x, y, x * x, x * y, y * y))
        squares = yy - sy * sy / count - (xy - sx * sy / count) ** 2 / (xx - sx * sx / count)
        costs = best[earliest:end] + squares[::-1]
        before[end] = earliest + costs.argmin()
        best[end] = costs.min() + penalty
    ends = [len(times) - 1]
    while ends[-1]:
        ends.append(int(before[ends[-1]]))
    return ends[::-1]


def _sharpened(times: Floats, values: Floats, ends: list[int]) -> list[int]:
    """Refines each breakpoint with a hinge fit, which places it more exactly than two separate lines do."""
    for at in range(1, len(ends) - 1):
        x, y = (array[ends[at - 1] : ends[at + 1] + 1] for array in (times, values))
        turns = range(max(ends[at - 1] + 1, ends[at] - _REACH), min(ends[at + 1], ends[at] + _REACH + 1))
        ends[at] = turns[int(np.argmin([_hinge_error(x - times[turn], y) for turn in turns]))]
    return ends


def _hinge_error(x: Floats, y: Floats) -> float:
    basis = np.column_stack([np.ones(len(x)), np.minimum(x, 0), np.maximum(x, 0)])
    return float(np.square(y - basis @ np.linalg.lstsq(basis, y)[0]).sum())


def _line(times: Floats, values: Floats) -> tuple[float, float, float, float]:
    """The least-squares line: its first value, slope and R², and the slope's standard error under noise of 1."""
    x, y = times - times.mean(), values - values.mean()
    slope = float(x @ y / (x @ x)) if np.ptp(values) else 0.0
    explained = min(1.0, slope * (x @ y) / (y @ y)) if slope else float(not np.ptp(values))
    return values.mean() + slope * x[0], slope, explained, 1 / np.sqrt(x @ x)
