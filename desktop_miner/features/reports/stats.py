"""Files and bytes by format, kind, year, size, state and folder. It works on the index's arrays, not on the disk."""

import math
import os
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from desktop_miner.engine.kinds import KINDS, format_of
from desktop_miner.engine.store import subsets
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.features.reports.folders import by_folder
from desktop_miner.features.reports.shares import Tally, path_filter
from desktop_miner.features.search.api import period
from desktop_miner.values.reports import ListedFile, Share, Stats

YEARS = 40
"""Earlier years are one row."""

_SIZES = ("1 kB", "10 kB", "100 kB", "1 MB", "10 MB", "100 MB", "1 GB")
_SIZE_EDGES = 10 ** np.arange(3, 3 + len(_SIZES))


def stats(index: Index, matrix: Matrix, mask: Array, title: str, scope: str, roots: Sequence[str], limit: int) -> Stats:
    """`mask` holds one document for each file, and the search `scope` finds just those."""
    ids = np.flatnonzero(mask)
    sizes, kinds, dates = (matrix[name][ids] for name in ("size", "kind", "date"))
    tally = Tally(sizes, kinds, scope)

    def shares(groups: Array, labels: Iterable[tuple[str, str]]) -> list[Share]:
        return list(tally.shares(groups, [(name, tally.narrowed(filter)) for name, filter in labels]).values())

    def listed(keys: Array) -> list[ListedFile]:
        return [
            ListedFile(
                *(record.path, record.kind, matrix["size"].item(record.id), matrix["date"].item(record.id)),
                f"{path_filter('path', record.path)} is:file",
            )
            for record in index.catalog.documents(highest(ids, keys, limit).tolist() if limit else ())
        ]

    format_codes, formats = matrix.derived("formats", lambda: _formats(index, matrix))
    folder, folders = by_folder(
        index.catalog, tally, matrix["folder"][ids], roots, lambda part: f"set:{subsets.save(index, matrix, ids[part])}"
    )
    with_text = np.zeros(1 + int(matrix["file"].max()), bool)
    with_text[matrix["file"][matrix["length"] > 0]] = True
    return Stats(
        title=title,
        query=scope,
        files=len(ids),
        bytes=int(sizes.sum()),
        searchable=int(with_text[matrix["file"][ids]].sum()),
        formats=_fullest_first(shares(format_codes[ids], ((name, "ext:" + (name or '""')) for name in formats))),
        kinds=_fullest_first(shares(kinds, ((kind, f"kind:{kind}") for kind in KINDS))),
        years=shares(*_years(dates)),
        sizes=shares(_bins(sizes, _SIZE_EDGES), _size_labels()),
        states=_fullest_first(
            shares(subsets.state_codes(index, matrix)[ids], ((s.value, f"state:{s.value}") for s in subsets.STATES))
        ),
        folder=folder,
        folders=folders,
        largest=listed(sizes),
        oldest=listed(-dates),
    )


def _fullest_first(shares: list[Share]) -> list[Share]:
    return sorted(shares, key=lambda share: (-share.files, -share.bytes, share.name))


def _formats(index: Index, matrix: Matrix) -> tuple[Array, list[str]]:
    """Each file's place in a list of formats, and that list. The arrays hold only a hash of the format."""
    ids = np.flatnonzero(subsets.files(matrix))
    ordered = np.sort(matrix["format"][ids])
    codes = ordered[np.diff(ordered, prepend=-1) > 0]
    places = np.zeros(matrix.size, np.uint32)
    places[ids] = codes.searchsorted(matrix["format"][ids])
    examples = np.zeros(len(codes), np.intp)
    examples[places[ids]] = ids
    return places, [format_of(os.path.basename(record.path)) for record in index.catalog.documents(examples.tolist())]


def _bins(values: Array, edges: Array) -> Array:
    """How many of the rising edges each value reaches. For a few edges this is faster than a binary search."""
    found = np.zeros(len(values), np.uint8)
    for edge in edges.tolist():
        found += values >= edge
    return found


def _years(dates: Array) -> tuple[Array, list[tuple[str, str]]]:
    last = date.today().year
    years = range(last - YEARS + 1, last + 1)
    edges = np.array([math.ceil(period(str(year))[0]) for year in (*years, last + 1)])
    return _bins(dates, edges), [
        (f"Before {years[0]}", f"date:<{years[0]}"),
        *((str(year), f"date:{year}") for year in years),
        (f"After {last}", f"date:>{last}"),
    ]


def _size_labels() -> list[tuple[str, str]]:
    typed = {size: size.replace(" ", "").lower() for size in _SIZES}
    return [
        (f"Under {_SIZES[0]}", f"size:<{typed[_SIZES[0]]}"),
        *((f"{low} to {high}", f"size:>={typed[low]} size:<{typed[high]}") for low, high in pairwise(_SIZES)),
        (f"{_SIZES[-1]} or more", f"size:>={typed[_SIZES[-1]]}"),
    ]
