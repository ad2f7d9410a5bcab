"""Reading the tags that files already have. A new tag changes no stamp, so a scan does not notice it."""

import time
from collections.abc import Callable, Iterable

import numpy as np

from desktop_miner.engine.store import subsets
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress
from desktop_miner.system.file_tags import HAS_FILE_TAGS, file_tags
from desktop_miner.values.tags import LONGEST_TAG, split_tags

_FEW_FILES = 5000
"""Up to this many are all asked at each indexing run. Of more, only the changed ones are, and all once a day."""
_DAY = 86400


def is_due(space: Workspace) -> bool:
    with space.reading() as index:
        change, swept = index.marks("tags_change", "tags_swept")
        last = index.catalog.last_change()
        return HAS_FILE_TAGS and last > 0 and (change < last or abs(time.time() - swept) > _DAY)


def run(space: Workspace, report: Callable[[Progress], None]) -> None:
    if not HAS_FILE_TAGS:
        return
    with space.reading() as index:
        marks = index.marks("tags_change", "tags_swept")
        (change, swept), last = marks, index.catalog.last_change()
        ids = np.flatnonzero(subsets.files(index.snapshots.matrix()))
        if abs(time.time() - swept) > _DAY:
            swept = int(time.time())
        elif len(ids) > _FEW_FILES:
            ids = np.intersect1d(ids, index.catalog.changed_since(change)[0])
    known = space.user.tags.read_from_files()
    for start in range(0, len(ids), _FEW_FILES):
        if start:
            report(Progress("scanning", start))
        with space.reading() as index:
            files = index.catalog.summaries(ids[start : start + _FEW_FILES].tolist())
        _adopt(space, (file.path for file in files if not file.placeholder), known)
    if [last, swept] != marks:
        space.index.set_marks(tags_change=last, tags_swept=swept)


def _adopt(space: Workspace, paths: Iterable[str], known: dict[str, set[str]]) -> None:
    changed = {}
    for path in paths:
        text = file_tags(path)
        if text is not None and (text or path in known):
            tags = {tag[:LONGEST_TAG] for tag in split_tags(legible(text).replace("\0", " "))}
            if tags != known.get(path, set()):
                changed[path] = tags
    if changed:
        spelt = {tag.casefold(): tag for tag in space.user.tags.names()}
        space.user.tags.adopt(
            {
                path: {tag: spelt.setdefault(tag.casefold(), tag) for tag in sorted(tags)}
                for path, tags in changed.items()
            }
        )
