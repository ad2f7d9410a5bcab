"""Changing which folders are indexed. Settings and index change together."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from desktop_miner.engine.indexing.exclusions import Rules, compile_lines, line_for
from desktop_miner.engine.indexing.left_out import LeftOut
from desktop_miner.engine.settings import Root, Settings
from desktop_miner.engine.store import purge
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.folders.typed_exclusions import as_line
from desktop_miner.model import State
from desktop_miner.system.files import absolute, is_inside, rebased, remove_tree
from desktop_miner.system.spelling import folded


def existing(space: Workspace, path: str | Path) -> str:
    folder = absolute(path)
    if not os.path.isdir(folder):
        raise MinerError(
            f"{folder} is a file, not a folder." if os.path.exists(folder) else f"There is no folder {folder}."
        )
    if is_inside(folder, str(space.home.path)):
        raise MinerError(f"{folder} is Desktop Miner's own folder, which cannot be indexed.")
    return folder


def add(space: Workspace, paths: Iterable[str | Path]) -> None:
    known = {root.path for root in space.settings.load().folders}
    folders = [existing(space, path) for path in paths if absolute(path) not in known]

    # A forgotten folder may have moved since the last scan, and must be known by its new path.
    _left_out(space).follow(folders)

    def covered(settings: Settings, folder: str) -> bool:
        return not Rules(settings, str(space.home.path)).why_excluded(folder, is_folder=True, look=True)

    def change(settings: Settings) -> Settings:
        for folder in folders:
            settings = replace(
                settings,
                exclusions=tuple(line for line in settings.exclusions if folded(line) != folded(line_for(folder))),
            )
            if not covered(settings, folder):
                # An added folder inside the new one becomes a part of it, unless it has reasons to stand alone.
                alone = replace(settings, folders=(Root(folder),))
                kept = (
                    r
                    for r in settings.folders
                    if r != Root(r.path) or not os.path.isdir(r.path) or not covered(alone, r.path)
                )
                settings = replace(settings, folders=(*kept, Root(folder)))
        return settings

    if folders:
        space.settings.update(change)


def configure(space: Workspace, path: str | Path, **choices: bool) -> None:
    """A folder inside an added one gets an entry of its own."""
    folder = absolute(path)

    def change(settings: Settings) -> Settings:
        root = settings.root_of(folder)
        if root is None:
            raise MinerError(f"{folder} is not indexed.")
        changed = replace(root, path=folder if root.path == folder else existing(space, folder), **choices)
        folders = tuple(changed if other.path == folder else other for other in settings.folders)
        return replace(settings, folders=folders if changed in folders else (*folders, changed))

    space.settings.update(change)


def forget(space: Workspace, path: str | Path) -> int:
    follow_links(space)
    typed = os.path.abspath(os.path.expanduser(path))
    folder = typed if any(root.path == typed for root in space.settings.load().folders) else absolute(path)
    space.index.set_aside_if_damaged()
    with space.reading() as index:
        folder = index.catalog.as_indexed(folder)
        stamps = [file.stamp for file in index.catalog.files_under(folder)]
    count = len(stamps)

    def change(settings: Settings) -> Settings:
        rest = replace(settings, folders=tuple(root for root in settings.folders if not is_inside(root.path, folder)))
        if rest == settings and not count and not (settings.root_of(folder) and os.path.isdir(folder)):
            raise MinerError(f"{folder} is not an indexed folder.")
        # Inside a folder that stays, it would come back with the next scan.
        if rest.root_of(folder) and line_for(folder) not in rest.exclusions:
            return replace(rest, exclusions=(*rest.exclusions, line_for(folder)))
        return rest

    space.settings.update(change)
    if space.home.user.exists():
        from desktop_miner.features.actions.api import recover

        recover(space)
    space.user.forget(folder, stamps)
    if space.settings.load().root_of(folder) and os.path.isdir(folder):
        space.user.identities.leave_out(folder, forgotten=True)
    _left_out(space).refresh()
    _drop_unwanted(space)
    return count


def set_exclusions(space: Workspace, lines: Iterable[str]) -> int:
    settings = space.settings.load()
    cleaned = tuple(as_line(settings, line) for line in lines if line.strip())
    compile_lines(list(cleaned))
    with space.reading() as index:
        before = sum(index.catalog.count_states().values())
    space.settings.update(lambda settings: replace(settings, exclusions=cleaned))
    # A running watcher may be quicker to drop some of them.
    dropped = _drop_unwanted(space)
    with space.reading() as index:
        return max(dropped, before - sum(index.catalog.count_states().values()))


def relocate(space: Workspace, old_path: str | Path, new_path: str | Path) -> None:
    from desktop_miner.engine.indexing.recorder import Recorder

    old, new = os.path.abspath(os.path.expanduser(old_path)), existing(space, new_path)
    roots = [root.path for root in space.settings.load().folders]
    old = old if old in roots else absolute(old)
    if old not in roots:
        raise MinerError(f"{old} is not one of the indexed folders.")
    if is_inside(new, old):
        raise MinerError(f"{new} is the same folder, or inside it.")

    def add_new(settings: Settings) -> Settings:
        moved = [replace(r, path=rebased(r.path, old, new)) for r in settings.folders if is_inside(r.path, old)]
        others = [root for root in settings.folders if root.path not in {root.path for root in moved}]
        before, after = line_for(old), line_for(new)
        lines = [after + line.removeprefix(before) if line.startswith(before) else line for line in settings.exclusions]
        return replace(settings.with_filing_moved(old, new), folders=(*others, *moved), exclusions=tuple(lines))

    # Both places are in the settings while the index changes, so no crash and no watcher can drop the files.
    with Recorder(space.index, space.settings).writing() as writer:
        space.settings.update(add_new)
        space.user.relocate(old, new)
        catalog = space.index.catalog
        writer.remove(list(set(catalog.file_ids(new)) - set(catalog.file_ids(old))))
        writer.relocate(old, new)
        writer.replace_obstacles(
            [found for found in catalog.obstacles() if not is_inside(found.path, old)],
            {mount for mount in catalog.mounts() if not is_inside(mount, old)},
        )
    space.settings.update(
        lambda settings: replace(
            settings, folders=tuple(root for root in settings.folders if not is_inside(root.path, old))
        )
    )


def follow_links(space: Workspace) -> None:
    """Move each added folder to its real path, if it has become a link, lies behind one, or is spelt differently now.

    Otherwise it could be added a second time, and `forget` would find only one of the two.
    """
    for old in sorted(root.path for root in space.settings.load().folders):
        new = absolute(old)
        if new != old and any(root.path == old for root in space.settings.load().folders):
            space.index.set_aside_if_damaged()
            # A link that leads nowhere is an offline drive.
            if os.path.isdir(new) and not is_inside(new, str(space.home.path)):
                relocate(space, old, new)


def retry(space: Workspace, paths: list[str], state: State | None) -> None:
    catalog = space.index.catalog
    with space.index.writing() as writer:
        files = [file.id for file in catalog.files_in_state(state)] if state else []
        for path in paths:
            found = [file.id] if (file := catalog.file(path)) else catalog.file_ids(path)
            if not found and not os.path.exists(path):
                raise MinerError(f"There is no file {path}.")
            files += found
        writer.retry(files)


def _left_out(space: Workspace) -> LeftOut:
    return LeftOut(space.user.identities, space.index, space.settings)


def _drop_unwanted(space: Workspace) -> int:
    from desktop_miner.engine.indexing.recorder import Recorder

    _left_out(space).refresh()
    dropped = Recorder(space.index, space.settings).drop_unwanted()
    remove_tree(space.home.cache)
    purge.purge(space.index)
    return dropped
