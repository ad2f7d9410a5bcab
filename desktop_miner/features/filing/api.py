"""`library.filing`. The classifiers need SciPy, so they are imported on first use."""

import os
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from desktop_miner.engine.settings import Inbox, Settings
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.actions.api import Actions, Pairs, indexed_path, no_progress, require_name
from desktop_miner.features.filing.destinations import Destinations, usual_folder, why_managed
from desktop_miner.features.folders.api import Folders, existing
from desktop_miner.model import Report
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.values.filing import (
    Advice,
    Evaluation,
    FolderMark,
    InboxSurvey,
    Method,
    NextStep,
    Plan,
    RuleTrial,
    TermSelection,
    Weights,
)

if TYPE_CHECKING:
    from desktop_miner.features.filing.suggester import Suggester

__all__ = ["Destinations", "why_managed"]

_SELECTED_TERMS = 5000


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
        from desktop_miner.features.filing.naming import new_names

        advice = self._advice(paths, method, under, progress)
        files = (one for one in advice if not (one.waiting or one.is_folder))
        folders = {one.path: one.suggestions[0].folder if one.suggestions and not one.stray else None for one in files}
        with self._space.apart() as space:
            names = new_names(space, folders)
        return [replace(one, name=names.get(one.path)) for one in advice]

    def _advice(
        self, paths: Sequence[str | Path], method: Method, under: str | Path | None, progress: Report | None
    ) -> list[Advice]:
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
        trash_unpacked: bool = False,
        new_folders: bool = False,
        rename: bool = False,
        method: Method = "auto",
        under: str | Path | None = None,
        progress: Report | None = None,
    ) -> Plan:
        """A plan for the folder's sure files, or for `everything` that has a suggestion. Nothing moves.

        With `new_folders`, what fits no folder gets one by its subject or kind. With `rename`, the files that move lose
        their generic names.
        """
        from desktop_miner.features.filing import next_steps, plans

        inbox = existing(self._space, folder)
        advice = self._advice([inbox], method, under, progress)
        spare = next_steps.trash_steps(advice) if trash_copies or trash_unpacked else {}
        kept = {path: step.keeps for path, step in spare.items() if step.keeps}
        trash = {path: one for path, one in kept.items() if (trash_unpacked if os.path.isdir(one) else trash_copies)}
        staying = [one for one in advice if one.path not in trash]
        proposed = self.new_folders(staying, progress, under=under) if new_folders else {}
        with self._space.apart() as space:
            renaming = {os.path.dirname(one.path) for one in advice if rename}
            return plans.plan_of(space, advice, everything, trash, proposed, renaming)

    def new_folders(
        self, advice: Iterable[Advice], progress: Report | None = None, *, under: str | Path | None = None
    ) -> dict[str, str]:
        """For each file that fits no folder, one named after its subject, or else its kind."""
        return {path: step.folder for path, step in self._new_steps(advice, under, progress).items() if step.folder}

    def survey(
        self,
        inbox: str | Path,
        method: Method = "auto",
        progress: Report | None = None,
        *,
        under: str | Path | None = None,
    ) -> InboxSurvey:
        """All that is needed to empty an inbox: the advice, and a next step and a new name for each file."""
        from desktop_miner.features.filing import next_steps

        advice = self._advice([inbox], method, under, progress)
        steps = next_steps.trash_steps(advice)
        steps |= self._new_steps((one for one in advice if one.path not in steps), under, progress)
        steps = {one.path: steps.get(one.path) or next_steps.as_advised(one) for one in advice}
        names = self.names((path, step.folder) for path, step in steps.items() if step.folder)
        named = {path: next_steps.finished(step, names.get(path)) for path, step in steps.items()}
        return InboxSurvey(advice, named, self.home_of_new_folders())

    def _new_steps(
        self, advice: Iterable[Advice], under: str | Path | None, progress: Report | None
    ) -> dict[str, NextStep]:
        from desktop_miner.features.filing.next_steps import NewFolders, fits_its_suggestion

        homeless = [one for one in advice if not (one.waiting or one.copy_of or fits_its_suggestion(one))]
        if not homeless:
            return {}
        top = absolute(under) if under else None
        # Without any other folder to file into, the new ones are made in the inbox.
        base = top or self.home_of_new_folders() or os.path.dirname(homeless[0].path)
        known = [folder for folder in self.destinations() if top is None or is_inside(folder, top)]
        with self._space.apart() as space:
            return NewFolders(space, base, known).steps(homeless, progress)

    def names(self, pairs: Pairs) -> dict[str, str]:
        """For files and the folders that they go to: the new names of those that should get one."""
        from desktop_miner.features.filing.naming import new_names

        with self._space.apart() as space:
            return new_names(space, {indexed_path(path): absolute(folder) for path, folder in pairs})

    def plan(self, pairs: Pairs, trash: Pairs = (), names: Mapping[str, str] | None = None) -> Plan:
        """What would happen if each file went to its folder, under its new name if `names` has one.

        `trash` pairs a copy with the identical file to keep, or an archive with the folder in which it is unpacked.
        """
        from desktop_miner.features.filing.plans import plan_for

        for name in (names or {}).values():
            require_name(name)
        folders = {indexed_path(source): absolute(folder) for source, folder in pairs}
        spare = {indexed_path(copy): absolute(kept) for copy, kept in trash}
        with self._space.apart() as space:
            return plan_for(space, folders, spare, {indexed_path(path): name for path, name in (names or {}).items()})

    def apply(self, plan: Plan, progress: Report | None = None, suggested: Mapping[str, str] | None = None) -> Plan:
        """Returns what moved, and what was left. A file that goes elsewhere than was `suggested` is a correction."""
        from desktop_miner.features.filing import plans

        return super().apply(plans.without_changed_archives(plan), progress, suggested)

    def home_of_new_folders(self) -> str | None:
        """The user's Documents folder, else the indexed folder that holds most destinations."""
        settings, destinations = self._space.settings.load(), self.destinations()
        roots = Counter(root.path for folder in destinations if (root := settings.root_of(folder)))
        documents = (usual_folder("documents"), *(root for root in roots if os.path.basename(root) == "Documents"))
        best = next((one for one in documents if one in destinations), max(roots, key=roots.__getitem__, default=None))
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

    def set_inbox(self, folder: str | Path, auto: bool | None = None, rename: bool | None = None) -> None:
        """Make a folder an inbox, and have it indexed.

        With `auto`, the watcher files its sure files; with `rename`, it also replaces their generic names.
        """
        path = absolute(folder)
        if auto or all(inbox.path != path for inbox in self._space.settings.load().inboxes):
            Folders(self._space).add(existing(self._space, path))

        def change(settings: Settings) -> Settings:
            inboxes = {inbox.path: inbox for inbox in settings.inboxes}
            old = inboxes.get(path, Inbox(path))
            inboxes[path] = Inbox(path, old.auto if auto is None else auto, old.rename if rename is None else rename)
            return replace(settings, inboxes=tuple(inboxes.values()))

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

    def try_rule(self, query: str, folder: str | Path | None = None, *, name: str = "") -> RuleTrial:
        """Which files a rule would match, and their folders and names. Nothing is saved."""
        from desktop_miner.features.filing import rules

        with self._space.apart() as space:
            return rules.trial(space, rules.checked(query, folder, (), name, str(space.home.path)))

    def add_rule(
        self, query: str, folder: str | Path | None = None, *, tags: Iterable[str] = (), name: str = ""
    ) -> None:
        """Rules are tried in order, before the classifier. `folder` and `name` may hold facts, such as `{from}`."""
        from desktop_miner.features.filing import rules

        rule = rules.checked(query, folder, tags, name, str(self._space.home.path))
        if not (rule.to or rule.tags or rule.name):
            raise MinerError("A rule needs a folder, a tag or a new name.")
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
        _require("mark", mark, FolderMark)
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


def _require(what: str, value: str, allowed: object) -> None:
    if value not in get_args(allowed):
        raise MinerError(f"There is no {what} '{value}', only {', '.join(get_args(allowed))}.")
