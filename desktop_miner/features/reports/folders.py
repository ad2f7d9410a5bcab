"""The breakdown by folder: one step below the deepest folder that holds all of a report's files."""

import os
from collections.abc import Callable, Sequence

import numpy as np

from desktop_miner.engine.store.catalog import Catalog
from desktop_miner.engine.store.segment import Array
from desktop_miner.features.reports.shares import Tally, path_filter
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
