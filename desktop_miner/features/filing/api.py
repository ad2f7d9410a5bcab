"""`library.filing`. The classifiers need SciPy, so they are imported on first use."""

import os
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from desktop_miner.engine.settings import Inbox, Rule, Settings
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.actions.api import Actions, Report, indexed_path, no_progress, plan_moves
from desktop_miner.features.filing.destinations import Destinations, why_managed
from desktop_miner.features.folders.api import Folders, existing
from desktop_miner.features.search.api import parse_rule
from desktop_miner.model import Place
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.values.filing import (
    YEAR,
    Advice,
    Evaluation,
    FolderMark,
    InboxSurvey,
    Left,
    Method,
    Plan,
    TermSelection,
    Weights,
)

if TYPE_CHECKING:
    from desktop_miner.features.filing.suggester import Suggester

__all__ = ["Destinations", "why_managed"]

_SELECTED_TERMS = 5000
_FEWEST_IN_A_NEW_FOLDER = 3


class Filing(Actions):
    """Where files belong, and moves that can be undone. `progress` may raise to stop; what has moved can be undone."""

    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._suggester: Suggester | None = None
        self._lock = threading.RLock()

    def suggest(
        self,
        *paths: str | Path,
        method: Method = "auto",
        under: str | Path | None = None,
        progress: Report | None = None,
    ) -> list[Advice]:
        """For files, or for a folder's own files. Their own folders are neither learnt from nor suggested."""
        _require("method", method, Method)
        places = [absolute(path) if Path(path).expanduser().is_dir() else indexed_path(path) for path in paths]
        with self._suggesting() as suggester:
            return suggester.suggest(places, method, absolute(under) if under else None, progress or no_progress)

    def second_opinion(self, path: str | Path, progress: Report | None = None) -> Advice:
        """Where an indexed file belongs, which may be where it is."""
        with self._suggesting() as suggester:
            return suggester.suggest([indexed_path(path)], "auto", None, progress or no_progress, as_indexed=True)[0]

    def organize(
        self,
        folder: str | Path,
        *,
        everything: bool = False,
        trash_copies: bool = False,
        new_folders: bool = False,
        method: Method = "auto",
        under: str | Path | None = None,
        progress: Report | None = None,
    ) -> Plan:
        """A plan for the folder's sure files, or for `everything` that has a suggestion. Nothing moves."""
        advice = self.suggest(existing(self._space, folder), method=method, under=under, progress=progress)
        proposed = self.new_folders(advice, progress) if new_folders else {}
        return plan_of(self._space, advice, everything, trash_copies, proposed)

    def new_folders(self, advice: Iterable[Advice], progress: Report | None = None) -> dict[str, str]:
        """For files that fit nowhere but resemble each other, a new folder named after what they share."""
        paths = [one.path for one in advice if one.stray]
        if len(paths) < _FEWEST_IN_A_NEW_FOLDER:
            return {}
        from desktop_miner.features.clusters.api import Clusters

        inbox = os.path.dirname(paths[0])
        with self._space.apart() as space:
            clusters = Clusters(space)
            pairs = clusters.folders(inbox, clusters.find(paths=map(Place, paths), progress=progress).clusters)
        # Without any other folder to file into, the new ones are made in the inbox.
        base, sizes = self.home_of_new_folders() or inbox, Counter(folder for _, folder in pairs)
        large = ((path, folder) for path, folder in pairs if sizes[folder] >= _FEWEST_IN_A_NEW_FOLDER)
        return {path: os.path.join(base, os.path.basename(folder)) for path, folder in large}

    def survey(self, inbox: str | Path, method: Method = "auto", progress: Report | None = None) -> InboxSurvey:
        """All that is needed to review an inbox: the advice, and new folders for the files that fit nowhere."""
        advice = self.suggest(inbox, method=method, progress=progress)
        return InboxSurvey(advice, self.new_folders(advice, progress), self.home_of_new_folders())

    def home_of_new_folders(self) -> str | None:
        """The indexed folder that holds most destinations."""
        settings = self._space.settings.load()
        roots = Counter(root.path for folder in self.destinations() if (root := settings.root_of(folder)))
        best = max(roots, key=roots.__getitem__, default=None)
        return next((top for top in settings.only_destinations if best and is_inside(top, best)), best)

    def evaluate(
        self,
        method: Method = "auto",
        folds: int = 5,
        *,
        weighting: Weights = "tf-idf",
        selection: TermSelection = "df",
        terms: int | None = None,
        under: str | Path | None = None,
        progress: Report | None = None,
    ) -> Evaluation:
        """Cross-validate on the folders that files may be filed into. `selection` chooses the `terms` to keep."""
        from desktop_miner.features.filing import evaluation
        from desktop_miner.features.filing.classifying.blend import BlendOptions
        from desktop_miner.features.filing.suggester import Suggester

        _require("method", method, Method)
        _require("weighting", weighting, Weights)
        _require("term selection", selection, TermSelection)
        if terms is None:
            terms = BlendOptions.terms if selection == "df" else _SELECTED_TERMS
        if folds < 2 or terms < 1:
            raise MinerError("Measuring needs at least two folds and one term.")
        if (method, weighting) == ("bayes", "lsi"):
            raise MinerError("Naive Bayes needs counts, so it cannot use LSI. Choose another method or weighting.")
        report = progress or no_progress
        with self._space.apart() as space, space.reading() as index:
            sample = evaluation.sample(index, Suggester(space).examples((), absolute(under) if under else None), report)
        return evaluation.evaluate(sample, BlendOptions(method, weighting, selection, terms), folds, report)

    def destinations(self) -> list[str]:
        """The folders that files may be filed into, with the folders above them."""
        settings = self._space.settings.load()
        with self._space.reading() as index:
            holding, offline = index.catalog.folders(), [found.path for found in index.catalog.obstacles()]
        test, found = Destinations(settings, holding, offline), set[str]()
        for folder in (*holding, *(root.path for root in settings.folders)):
            while folder not in found and settings.root_of(folder):
                found.add(folder)
                folder = os.path.dirname(folder)
        return sorted(filter(test.allows, found), key=str.casefold)

    def choices(self) -> Settings:
        """The inboxes, rules, limits on destinations and backups, as they are in settings.toml."""
        return self._space.settings.load()

    def set_inbox(self, folder: str | Path, auto: bool | None = None) -> None:
        """Make a folder an inbox, and have it indexed. With `auto`, the watcher files its sure files."""
        path = absolute(folder)
        if auto or all(inbox.path != path for inbox in self._space.settings.load().inboxes):
            Folders(self._space).add(existing(self._space, path))

        def change(settings: Settings) -> Settings:
            inboxes = {inbox.path: inbox.auto for inbox in settings.inboxes}
            inboxes[path] = inboxes.get(path, False) if auto is None else auto
            return replace(settings, inboxes=tuple(map(Inbox, inboxes, inboxes.values())))

        self._space.settings.update(change)

    def adopt_inbox(self, folder: str | Path) -> str:
        """Make a folder an inbox, unless files are filed into its subfolders. Returns its absolute path."""
        folder = absolute(folder)
        if not any(path != folder and is_inside(path, folder) for path in self.destinations()):
            self.set_inbox(folder)
        return folder

    def remove_inbox(self, folder: str | Path) -> None:
        folder = absolute(folder)

        def change(settings: Settings) -> Settings:
            if all(inbox.path != folder for inbox in settings.inboxes):
                raise MinerError(f"{folder} is not an inbox.")
            return replace(settings, inboxes=tuple(inbox for inbox in settings.inboxes if inbox.path != folder))

        self._space.settings.update(change)

    def add_rule(self, query: str, folder: str | Path) -> None:
        """Rules are tried in order, before the classifier. `{year}` in the folder stands for the file's year."""
        folder = absolute(folder)
        parse_rule(query)
        if "{" in folder.replace(YEAR, "") and not os.path.isdir(folder):
            raise MinerError(f"The only placeholder that a rule's folder may hold is {YEAR}.")
        if os.path.isfile(folder) or is_inside(folder, str(self._space.home.path)):
            raise MinerError(f"Nothing can be filed into {folder}.")
        rule = Rule(legible(query.strip()), folder)
        self._space.settings.update(lambda old: old if rule in old.rules else replace(old, rules=(*old.rules, rule)))

    def remove_rule(self, number: int) -> None:
        """Rules are numbered from 1."""

        def change(settings: Settings) -> Settings:
            if not 1 <= number <= len(settings.rules):
                raise MinerError(f"There is no rule {number}.")
            return replace(settings, rules=settings.rules[: number - 1] + settings.rules[number:])

        self._space.settings.update(change)

    def mark(self, folder: str | Path, mark: FolderMark, on: bool = True) -> None:
        """`barred` and `backup` folders are never suggested. If any are `only`, no others are.

        Auto-filing enters an `allowed` folder although it is synced or on another volume.
        """
        folder = absolute(folder)
        if mark == "backup":
            Folders(self._space).configure(folder, backup=on)
            return
        if on:
            existing(self._space, folder)

        def change(settings: Settings) -> Settings:
            key = f"{mark}_destinations"
            others = tuple(path for path in getattr(settings, key) if path != folder)
            return replace(settings, **{key: (*others, folder) if on else others})  # type: ignore[arg-type]

        self._space.settings.update(change)

    def unmark(self, folder: str | Path) -> None:
        """Take all marks off a folder."""
        marks = [mark for path, mark in self.marks() if path == absolute(folder)]
        if not marks:
            raise MinerError(f"{absolute(folder)} has no mark.")
        for mark in marks:
            self.mark(folder, mark, on=False)

    def marks(self) -> list[tuple[str, FolderMark]]:
        settings = self.choices()
        marked: dict[FolderMark, tuple[str, ...]] = {
            "barred": settings.barred_destinations,
            "only": settings.only_destinations,
            "allowed": settings.allowed_destinations,
            "backup": tuple(root.path for root in settings.folders if root.backup),
        }
        return [(path, mark) for mark, paths in marked.items() for path in paths]

    def close(self) -> None:
        with self._lock:
            suggester, self._suggester = self._suggester, None
            if suggester:
                suggester.close()

    @contextmanager
    def _suggesting(self) -> Iterator["Suggester"]:
        """The suggester has connections of its own, so that training holds up no search."""
        from desktop_miner.features.filing.suggester import Suggester

        with self._lock:
            self._suggester = self._suggester or Suggester(Workspace(self._space.home.path))
            yield self._suggester


def plan_of(
    space: Workspace,
    advice: Sequence[Advice],
    everything: bool = False,
    trash: bool = False,
    proposed: Mapping[str, str] | None = None,
) -> Plan:
    """A plan for the sure files, or for `everything`. `proposed` gives new folders to files that fit nowhere."""
    copies = {one.path: one.copy_of for one in advice if one.copy_of and trash}
    going = [one for one in advice if one.suggestions and not one.copy_of and (one.sure or everything)]
    best = {one.path: one.suggestions[0] for one in going if one.path not in (proposed or ())}
    pairs = {path: one.folder for path, one in best.items()} | dict(proposed or {})
    plan = plan_moves(space, pairs, copies, {path: one.confidence for path, one in best.items()})
    staying = (Left(one.path, one.reason or "") for one in advice if one.path not in pairs and one.path not in copies)
    return Plan(plan.moves, [*plan.left, *staying])


def _require(what: str, value: str, allowed: object) -> None:
    if value not in get_args(allowed):
        raise MinerError(f"There is no {what} '{value}', only {', '.join(get_args(allowed))}.")
