"""Files and bytes by format, kind, year, size, state and folder, from the index's arrays and not from the disk."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from desktop_miner.engine.kinds import KINDS, format_of
from desktop_miner.engine.store import subsets
from desktop_miner.engine.store.catalog import Catalog
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.features.search.api import period
from desktop_miner.system.files import is_inside
from desktop_miner.values.folders import path_filter
from desktop_miner.values.reports import Amount, FolderShare, ListedFile, Share, Stats

_WHOLE = 10_000
YEARS = 40
"""Earlier years are one row."""

_SIZES = ("1 kB", "10 kB", "100 kB", "1 MB", "10 MB", "100 MB", "1 GB")
_SIZE_EDGES = 10 ** np.arange(3, 3 + len(_SIZES))
MOST_FOLDERS = 100
"""This many folders with the most bytes get a row, and as many with the most files. The rest share one row."""


def percentages(values: Sequence[int]) -> list[float]:
    """With two decimals, rounded by largest remainder so that they add up to 100. All 0 if the values are."""
    total = sum(values)
    if not total:
        return [0.0] * len(values)
    parts = [divmod(value * _WHOLE, total) for value in values]
    missing = _WHOLE - sum(whole for whole, _ in parts)
    raised = set(sorted(range(len(parts)), key=lambda at: (-parts[at][1], -values[at]))[:missing])
    return [(whole + (at in raised)) / 100 for at, (whole, _) in enumerate(parts)]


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


def count_files(
    index: Index, matrix: Matrix, mask: Array, title: str, scope: str, roots: Sequence[str], limit: int
) -> Stats:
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
    folder, folders = _by_folder(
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


def _by_folder(
    catalog: Catalog, tally: Tally, folders: Array, roots: Sequence[str], query_for: Callable[[Array], str]
) -> tuple[str | None, list[FolderShare]]:
    """The deepest folder that holds all the files, and a share for each folder directly in it.

    `folders` has each file's folder id. `query_for` turns a mask over the same files into a query.
    """
    paths = catalog.folder_paths(np.flatnonzero(np.bincount(folders)).tolist())
    if not paths:
        return None, []
    top, ancestors = _steps_down(list(paths.values()), roots)
    steps: dict[str, int] = {}
    places = [steps.setdefault(step, len(steps)) for step in ancestors]
    deep = {step for step, path in zip(ancestors, paths.values(), strict=True) if step != path}
    table = np.zeros(max(paths) + 1, np.intp)
    table[list(paths)] = places
    groups, every = table[folders], list(steps)

    largest = (np.argsort(-np.bincount(groups, weights))[:MOST_FOLDERS] for weights in (None, tally.sizes))
    named = np.flatnonzero(np.bincount(np.concatenate(list(largest))))
    if len(named) + 1 >= len(every):
        named = np.arange(len(every))
    table = np.full(len(every), len(named))
    table[named] = np.arange(len(named))
    groups, shown = table[groups], [every[place] for place in named.tolist()]
    labels = [_label(path, top, tally) for path in shown]
    if rest := len(every) - len(named):
        labels.append((f"{rest:,} smaller folders", query_for(groups == len(named))))

    shares = []
    for place, share in tally.shares(groups, labels).items():
        own = shown[place] if place < len(shown) and shown[place] != top else None
        shares.append(FolderShare(**vars(share), path=own, has_folders=own in deep))
    return top, sorted(shares, key=lambda share: (-share.bytes, -share.files, share.name))


def _steps_down(paths: list[str], roots: Sequence[str]) -> tuple[str | None, list[str]]:
    """The folder that holds all these, and for each of them its ancestor one step below that."""
    # Compared as text, since folders on two drives have no common path.
    closed = [path + os.sep for path in paths]
    shared = os.path.commonprefix([min(closed), max(closed)])
    shared = shared[: shared.rfind(os.sep) + 1]
    if not shared or not any(is_inside(shared, root) for root in roots):
        outermost = [(os.path.join(root, ""), root) for root in sorted(roots, key=len)]
        return None, [next((root for start, root in outermost if path.startswith(start)), path[:-1]) for path in closed]
    # For the shared folder itself nothing is found, and -1 takes off its separator.
    start = len(shared)
    return os.path.dirname(shared), [path[: path.find(os.sep, start)] for path in closed]


def _label(path: str, top: str | None, tally: Tally) -> tuple[str, str]:
    name = os.path.basename(path) or path
    if path == top:
        return f"Files in {name}", tally.narrowed(path_filter("in", path))
    return name, tally.narrowed(path_filter("folder", path))
