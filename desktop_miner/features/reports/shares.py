"""Adding files up by group."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.store.segment import Array
from desktop_miner.values.reports import Amount, Share

_WHOLE = 10_000


def percentages(values: Sequence[int]) -> list[float]:
    """With two decimals, rounded by largest remainder so that they add up to 100. All 0 if the values are."""
    total = sum(values)
    if not total:
        return [0.0] * len(values)
    parts = [divmod(value * _WHOLE, total) for value in values]
    missing = _WHOLE - sum(whole for whole, _ in parts)
    raised = set(sorted(range(len(parts)), key=lambda at: (-parts[at][1], -values[at]))[:missing])
    return [(whole + (at in raised)) / 100 for at, (whole, _) in enumerate(parts)]


def path_filter(key: str, path: str) -> str:
    """A path that a search box cannot hold, with stray bytes or a line break, goes as a file address."""
    return '{}:"{}"'.format(key, path.replace('"', '""') if path.isprintable() else Path(path).as_uri())


class Tally:
    """The files of one report. `scope` is the search that finds them all."""

    def __init__(self, sizes: Array, kinds: Array, scope: str) -> None:
        self.sizes = sizes.astype(np.float64)
        self.scope = scope
        self._kinds = kinds

    def narrowed(self, filter: str) -> str:
        return f"{filter} {self.scope}"

    def shares(self, groups: Array, labels: Sequence[tuple[str, str]]) -> dict[int, Share]:
        """`groups` gives each file's place in `labels`, which are (name, query). Empty groups are left out."""
        cells, shape = groups.astype(np.intp) * len(KINDS) + self._kinds, (len(labels), len(KINDS))
        files, sizes = (
            np.bincount(cells, weights, shape[0] * shape[1]).astype(np.int64).reshape(shape)
            for weights in (None, self.sizes)
        )
        present = np.flatnonzero(files.any(axis=1))
        counts, lengths = files[present].tolist(), sizes[present].tolist()
        by_count, by_size = percentages(list(map(sum, counts))), percentages(list(map(sum, lengths)))
        found = {}
        for at, group in enumerate(present.tolist()):
            name, query = labels[group]
            kinds = {kind: Amount(n, size) for kind, n, size in zip(KINDS, counts[at], lengths[at], strict=True) if n}
            found[group] = Share(name, sum(counts[at]), sum(lengths[at]), by_count[at], by_size[at], query, kinds)
        return found
