"""Reading the tags that files already have. A new tag changes no stamp, so a scan does not notice it."""

import time
from collections.abc import Callable, Iterable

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
        if abs(time.time() - swept) > _DAY:
            change, swept = 0, int(time.time())
        elif not index.catalog.has_more_files_than(_FEW_FILES):
            change = 0
    known, done = space.user.tags.read_from_files(), 0
    while change < last:
        if done:
            report(Progress("scanning", done))
        with space.reading() as index:
            paths, change = index.catalog.paths_changed_since(change, _FEW_FILES)
        _adopt(space, paths, known)
        if len(paths) < _FEW_FILES:
            break
        done += len(paths)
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
        spelt = space.user.tags.spellings()
        space.user.tags.adopt(
            {
                path: {tag: spelt.setdefault(tag.casefold(), tag) for tag in sorted(tags)}
                for path, tags in changed.items()
            }
        )
