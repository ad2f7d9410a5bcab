"""Changing inboxes, rules and the limits on destinations."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from desktop_miner.engine.settings import Inbox, Rule, Settings
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.filing.destinations import Destinations
from desktop_miner.features.folders import changes as folders
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.values.filing import YEAR, Mark


def set_inbox(space: Workspace, path: str | Path, auto: bool | None) -> None:
    folder = absolute(path)
    if auto or all(inbox.path != folder for inbox in space.settings.load().inboxes):
        folders.add(space, [folders.existing(space, folder)])

    def change(settings: Settings) -> Settings:
        inboxes = {inbox.path: inbox.auto for inbox in settings.inboxes}
        inboxes[folder] = inboxes.get(folder, False) if auto is None else auto
        return replace(settings, inboxes=tuple(map(Inbox, inboxes, inboxes.values())))

    space.settings.update(change)


def remove_inbox(space: Workspace, folder: str) -> None:
    def change(settings: Settings) -> Settings:
        if all(inbox.path != folder for inbox in settings.inboxes):
            raise MinerError(f"{folder} is not an inbox.")
        return replace(settings, inboxes=tuple(inbox for inbox in settings.inboxes if inbox.path != folder))

    space.settings.update(change)


def add_rule(space: Workspace, query: str, folder: str) -> None:
    from desktop_miner.features.search.api import parse_rule

    parse_rule(query)
    if "{" in folder.replace(YEAR, "") and not os.path.isdir(folder):
        raise MinerError(f"The only placeholder that a rule's folder may hold is {YEAR}.")
    if os.path.isfile(folder) or is_inside(folder, str(space.home.path)):
        raise MinerError(f"Nothing can be filed into {folder}.")
    rule = Rule(legible(query.strip()), folder)
    space.settings.update(lambda old: old if rule in old.rules else replace(old, rules=(*old.rules, rule)))


def remove_rule(space: Workspace, number: int) -> None:
    def change(settings: Settings) -> Settings:
        if not 1 <= number <= len(settings.rules):
            raise MinerError(f"There is no rule {number}.")
        return replace(settings, rules=settings.rules[: number - 1] + settings.rules[number:])

    space.settings.update(change)


def mark(space: Workspace, folder: str, mark: Mark, on: bool) -> None:
    if mark == "backup":
        folders.configure(space, folder, backup=on)
        return
    if on:
        folders.existing(space, folder)

    def change(settings: Settings) -> Settings:
        key = f"{mark}_destinations"
        others = tuple(path for path in getattr(settings, key) if path != folder)
        return replace(settings, **{key: (*others, folder) if on else others})  # type: ignore[arg-type]

    space.settings.update(change)


def marks(settings: Settings) -> list[tuple[str, Mark]]:
    marked: dict[Mark, tuple[str, ...]] = {
        "barred": settings.barred_destinations,
        "only": settings.only_destinations,
        "allowed": settings.allowed_destinations,
        "backup": tuple(root.path for root in settings.folders if root.backup),
    }
    return [(path, mark) for mark, paths in marked.items() for path in paths]


def destinations(space: Workspace) -> list[str]:
    settings = space.settings.load()
    with space.reading() as index:
        holding, offline = index.catalog.folders(), [found.path for found in index.catalog.obstacles()]
    test, found = Destinations(settings, holding, offline), set[str]()
    for folder in (*holding, *(root.path for root in settings.folders)):
        while folder not in found and settings.root_of(folder):
            found.add(folder)
            folder = os.path.dirname(folder)
    return sorted(filter(test.allows, found), key=str.casefold)


def main_folder(space: Workspace) -> str | None:
    settings = space.settings.load()
    roots = Counter(root.path for folder in destinations(space) if (root := settings.root_of(folder)))
    best = max(roots, key=roots.__getitem__, default=None)
    return next((top for top in settings.only_destinations if best and is_inside(top, best)), best)
