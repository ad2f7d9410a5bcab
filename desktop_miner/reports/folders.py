"""The breakdown by folder: one step below the deepest folder that holds all of a report's files."""

import os
from collections.abc import Callable, Sequence

import numpy as np

from desktop_miner.reports.shares import Tally, path_filter
from desktop_miner.store.catalog import Catalog
from desktop_miner.store.segment import Array
from desktop_miner.system.files import is_inside
from desktop_miner.values.reports import FolderShare

MOST_FOLDERS = 100
"""This many of the largest are named, and as many of the fullest. The rest are one row."""


def by_folder(
    catalog: Catalog, tally: Tally, folders: Array, roots: Sequence[str], query_for: Callable[[Array], str]
) -> tuple[str | None, list[FolderShare]]:
    """`folders` has each file's folder id. `query_for` makes a search of a mask over the same files."""
    paths = catalog.folder_paths(np.flatnonzero(np.bincount(folders)).tolist())
    if not paths:
        return None, []
    top, step_to = _top(list(paths.values()), roots)
    steps: dict[str, int] = {}
    places, deep = [], set()
    for path in paths.values():
        places.append(steps.setdefault(step := step_to(path), len(steps)))
        if step != path:
            deep.add(step)
    table = np.zeros(max(paths) + 1, np.intp)
    table[list(paths)] = places
    groups, every = table[folders], list(steps)

    largest = (np.argsort(-np.bincount(groups, weights))[:MOST_FOLDERS] for weights in (None, tally.sizes))
    named = np.union1d(*largest)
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


def _top(paths: list[str], roots: Sequence[str]) -> tuple[str | None, Callable[[str], str]]:
    """The folder that holds all these, and a function from each of them to its ancestor one step below that."""
    # Compared as text, since folders on two drives have no common path.
    shared = os.path.commonprefix(
        [os.path.join(path, "") for path in (min(paths, key=_closed), max(paths, key=_closed))]
    )
    shared = shared[: shared.rfind(os.sep) + 1]
    if not shared or not any(is_inside(shared, root) for root in roots):
        outermost = sorted(roots, key=len)
        return None, lambda path: next((root for root in outermost if is_inside(path, root)), path)

    def step_to(path: str) -> str:
        end = path.find(os.sep, len(shared))
        return path if end < 0 else path[:end]

    return os.path.dirname(shared), step_to


def _closed(path: str) -> str:
    return path + os.sep


def _label(path: str, top: str | None, tally: Tally) -> tuple[str, str]:
    name = os.path.basename(path) or path
    if path == top:
        return f"Files in {name}", tally.narrowed(path_filter("in", path))
    return name, tally.narrowed(path_filter("folder", path))
