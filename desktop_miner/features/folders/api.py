"""`library.folders`. Settings and index change together."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from desktop_miner.engine.indexing.exclusions import DEFAULTS, Rules, compile_lines, line_for
from desktop_miner.engine.indexing.left_out import LeftOut
from desktop_miner.engine.settings import Root, Settings
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.folders import anchors
from desktop_miner.features.folders.typed_exclusions import as_line, from_command
from desktop_miner.model import as_list
from desktop_miner.system.drives import is_bare
from desktop_miner.system.files import absolute, is_inside, rebased
from desktop_miner.system.spelling import folded
from desktop_miner.values.folders import FolderOffer


class Folders:
    """Which folders are indexed, and what is left out of them."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def paths(self) -> list[str]:
        return [root.path for root in self._space.settings.load().folders]

    def offers(self) -> list[FolderOffer]:
        """Documents, Desktop, Downloads, Pictures, synced folders and mail programs' stores, where they exist."""
        from desktop_miner.system.usual_folders import mail_stores, personal_folders

        own = [FolderOffer(name, paths) for name, paths in personal_folders().items()]
        return own + [FolderOffer(program, paths, is_mail=True) for program, paths in mail_stores().items()]

    def offers_left(self) -> list[FolderOffer]:
        """The `offers` that the indexed folders do not cover yet."""
        rules = Rules(self._space.settings.load(), str(self._space.home.path))
        return [offer for offer in self.offers() if any(rules.why_excluded(path, True) for path in offer.paths)]

    def suggested(self) -> list[str]:
        """The paths of all `offers`."""
        return [path for offer in self.offers() for path in offer.paths]

    def add(self, *paths: str | Path) -> None:
        """Only saves the choice. The watcher, or the next `index`, reads the files."""
        space = self._space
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
                    # An added folder inside it is merged into it, unless it has options, is offline or is excluded.
                    alone = replace(settings, folders=(Root(folder),))
                    plain = (root for root in settings.folders if root == Root(root.path) and os.path.isdir(root.path))
                    merged = [root for root in plain if covered(alone, root.path)]
                    for root in merged:
                        settings = replace(settings, exclusions=anchors.pinned_below(settings, root.path))
                    kept = (root for root in settings.folders if root not in merged)
                    settings = replace(settings, folders=(*kept, Root(folder)))
            return settings

        if folders:
            space.settings.update(change)

    def forget(self, path: str | Path) -> int:
        """Drop a folder or file and its text from the index, leaving no trace. The files stay. Returns their number.

        For a file or folder that is gone, or outside the library, it erases the tags, corrections and past moves.
        """
        from desktop_miner.engine.indexing.recorder import Recorder
        from desktop_miner.engine.indexing.salvage import renew_if_damaged

        with self._space.apart() as space:
            follow_links(space)
            typed = os.path.abspath(os.path.expanduser(path))
            folder = typed if any(root.path == typed for root in space.settings.load().folders) else absolute(path)
            renew_if_damaged(space)
            with space.reading() as index:
                folder = index.catalog.as_indexed(folder)
                file = index.catalog.file(folder)
                stamps = [one.stamp for one in ([file] if file else index.catalog.files_under(folder))]
                awaits_purge = index.counter("dropped_since")
            count, before = len(stamps), space.settings.load()
            is_added = any(is_inside(root.path, folder) for root in before.folders)
            if not (count or is_added or (before.root_of(folder) and os.path.isdir(folder))):
                was_known = space.user.forget(folder, stamps)
                if awaits_purge and (was_known or before.root_of(folder)):
                    _drop_unwanted(space)
                if not was_known:
                    raise MinerError(f"{folder} is not an indexed folder.")
                return 0
            # A deleted file needs no exclusion, which would keep out the next file of its name.
            line, is_deleted = line_for(folder, is_folder=not file), file and _is_deleted(folder)

            def change(settings: Settings) -> Settings:
                rest = replace(
                    settings, folders=tuple(root for root in settings.folders if not is_inside(root.path, folder))
                )
                # Inside a folder that stays, it would come back with the next scan.
                if rest.root_of(folder) and not is_deleted and line not in rest.exclusions:
                    return replace(rest, exclusions=(*rest.exclusions, line))
                return rest

            space.settings.update(change)
            if space.home.user.exists():
                from desktop_miner.features.actions.api import recover

                recover(space)
            space.user.forget(folder, stamps)
            if space.settings.load().root_of(folder) and os.path.isdir(folder):
                space.user.identities.leave_out(folder, forgotten=True)
            if is_deleted:
                with Recorder(space.index, space.settings).writing() as writer:
                    writer.remove([one.id for one in space.index.catalog.files([folder]) if one])
            _drop_unwanted(space)
            return count

    def relocate(self, old: str | Path, new: str | Path) -> None:
        """Point an added folder at its new place or drive letter. Its files are not indexed again."""
        with self._space.apart() as space:
            _relocate(space, old, new)

    def configure(
        self,
        path: str | Path,
        *,
        ocr_pictures: bool | None = None,
        forget_offline: bool | None = None,
        backup: bool | None = None,
    ) -> None:
        """Change a folder's options. A folder inside an added one gets an entry of its own.

        `ocr_pictures`: read every picture, not only pages. `forget_offline`: drop the text while it is offline.
        `backup`: it holds copies, so nothing is filed into it.
        """
        given = {"ocr_pictures": ocr_pictures, "forget_offline": forget_offline, "backup": backup}
        choices = {name: value for name, value in given.items() if value is not None}
        folder = absolute(path)

        def change(settings: Settings) -> Settings:
            root = settings.root_of(folder)
            if root is None:
                raise MinerError(f"{folder} is not indexed.")
            if root.path != folder:
                existing(self._space, folder)
                if why := Rules(settings, str(self._space.home.path)).why_excluded(folder, is_folder=True, look=True):
                    raise MinerError(f"{folder} is not indexed. {why}")
                settings = replace(settings, exclusions=anchors.pinned_below(settings, folder))
            changed = replace(root, path=folder, **choices)
            folders = tuple(changed if other.path == folder else other for other in settings.folders)
            return replace(settings, folders=folders if changed in folders else (*folders, changed))

        self._space.settings.update(change)

    def exclusions(self) -> list[str]:
        """The user's own lines, in the style of .gitignore. They come after the defaults, so `!x` brings one back."""
        return list(self._space.settings.load().exclusions)

    def default_exclusions(self) -> list[str]:
        return list(DEFAULTS)

    def exclusion_for(self, typed: str) -> str:
        """A pattern as it is; for the path of something in an indexed folder, the line that leaves just that out."""
        return from_command(self._space.settings.load(), typed)

    def set_exclusions(self, lines: Iterable[str]) -> int:
        """Replace the user's lines. Newly excluded files are dropped without a trace; returns their number."""
        with self._space.apart() as space:
            settings = space.settings.load()
            cleaned = tuple(as_line(settings, line) for line in as_list(lines) if line.strip())
            compile_lines(list(cleaned))
            with space.reading() as index:
                before = sum(index.catalog.count_states().values())
            space.settings.update(lambda settings: anchors.with_exclusions(settings, cleaned, str(space.home.path)))
            # A running watcher may be quicker to drop some of them.
            dropped = _drop_unwanted(space)
            with space.reading() as index:
                return max(dropped, before - sum(index.catalog.count_states().values()))

    def exclude(self, patterns: Iterable[str], remove: bool = False) -> int:
        """Add patterns or paths to the user's lines, or remove them. Returns as `set_exclusions` does."""
        lines = self.exclusions()
        wanted = [one if one in lines else self.exclusion_for(one) for one in as_list(patterns)]
        if remove:
            spelt = {folded(line).rstrip("/"): line for line in lines}
            wanted = [one if one in lines else spelt.get(folded(one).rstrip("/"), one) for one in wanted]
            if unknown := [one for one in wanted if one not in lines]:
                raise MinerError(
                    f"'{unknown[0]}' is not one of your exclusions. To undo a default, add '!{unknown[0]}'."
                )
        others = [line for line in lines if line not in wanted]
        return self.set_exclusions(others if remove else others + wanted)


def existing(space: Workspace, path: str | Path) -> str:
    """The resolved path of a folder that can be indexed. Raises for any other."""
    folder = absolute(path)
    if not os.path.isdir(folder):
        raise MinerError(
            f"{folder} is a file, not a folder." if os.path.exists(folder) else f"There is no folder {folder}."
        )
    if is_inside(folder, str(space.home.path)):
        raise MinerError(f"{folder} is Desktop Miner's own folder, which cannot be indexed.")
    return folder


def _relocate(space: Workspace, old_path: str | Path, new_path: str | Path) -> None:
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
        lines = anchors.moved(settings, old, new)
        return replace(settings.with_filing_moved(old, new), folders=(*others, *moved), exclusions=lines)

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
            from desktop_miner.engine.indexing.salvage import renew_if_damaged

            renew_if_damaged(space)
            # A link that leads nowhere is an offline drive.
            if os.path.isdir(new) and not is_inside(new, str(space.home.path)):
                _relocate(space, old, new)


def _is_deleted(file: str) -> bool:
    """On a drive that is only offline, its folder is missing or empty too."""
    return not os.path.lexists(file) and not is_bare(os.path.dirname(file))


def _left_out(space: Workspace) -> LeftOut:
    return LeftOut(space.user.identities, space.index, space.settings)


def _drop_unwanted(space: Workspace) -> int:
    from desktop_miner.engine.indexing.recorder import Recorder
    from desktop_miner.features.indexing.api import purge_now

    _left_out(space).refresh()
    dropped = Recorder(space.index, space.settings).drop_unwanted()
    purge_now(space, cache_too=True)
    return dropped
