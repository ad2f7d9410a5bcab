"""`library.filing`"""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_miner.engine.settings import Settings
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.actions.api import Actions
from desktop_miner.model import Progress
from desktop_miner.system.files import absolute
from desktop_miner.values.filing import Advice, Evaluation, Mark, Method, Plan, Selection, Weights

if TYPE_CHECKING:
    from desktop_miner.features.filing.organizing import Organizer

_SELECTED_TERMS = 5000

Watching = Callable[[Progress], None] | None


class Filing(Actions):
    """Where files belong, and moves that can be undone. `progress` may raise to stop; what has moved can be undone."""

    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._organizer: Organizer | None = None
        self._lock = threading.RLock()

    def suggest(
        self,
        *paths: str | Path,
        method: Method = "auto",
        under: str | Path | None = None,
        progress: Watching = None,
    ) -> list[Advice]:
        """For files, or for a folder's own files. Their own folders are neither learnt from nor suggested."""
        from desktop_miner.features.actions.api import indexed_path, no_progress

        places = [absolute(path) if Path(path).expanduser().is_dir() else indexed_path(path) for path in paths]
        with self._organizing() as organizer:
            return organizer.suggest(places, method, absolute(under) if under else None, progress or no_progress)

    def second_opinion(self, path: str | Path, progress: Watching = None) -> Advice:
        """Where an indexed file belongs, which may be where it is."""
        from desktop_miner.features.actions.api import indexed_path, no_progress

        with self._organizing() as organizer:
            return organizer.suggest([indexed_path(path)], "auto", None, progress or no_progress, settled=True)[0]

    def organize(
        self,
        folder: str | Path,
        *,
        everything: bool = False,
        trash_copies: bool = False,
        new_folders: bool = False,
        method: Method = "auto",
        under: str | Path | None = None,
        progress: Watching = None,
    ) -> Plan:
        """A plan for the folder's sure files, or for `everything` that has a suggestion. Nothing moves."""
        from desktop_miner.features.filing import organizing
        from desktop_miner.features.folders import changes as folders

        advice = self.suggest(folders.existing(self._space, folder), method=method, under=under, progress=progress)
        proposed = self.new_folders(advice, progress) if new_folders else {}
        return organizing.plan_of(self._space, advice, everything, trash_copies, proposed)

    def new_folders(self, advice: Iterable[Advice], progress: Watching = None) -> dict[str, str]:
        """For files that fit nowhere but resemble each other, a new folder named after what they share."""
        from desktop_miner.features.actions import api as actions
        from desktop_miner.features.filing import new_folders

        with self._space.apart() as space:
            return new_folders.propose(
                space, [one.path for one in advice if one.stray], progress or actions.no_progress
            )

    def home_of_new_folders(self) -> str | None:
        """The indexed folder that holds most destinations."""
        from desktop_miner.features.filing import choices

        return choices.main_folder(self._space)

    def evaluate(
        self,
        method: Method = "auto",
        folds: int = 5,
        *,
        weighting: Weights = "tf-idf",
        selection: Selection = "df",
        terms: int | None = None,
        under: str | Path | None = None,
        progress: Watching = None,
    ) -> Evaluation:
        """Cross-validate on the folders that files may be filed into. `selection` chooses the `terms` to keep."""
        from desktop_miner.features.actions.api import no_progress
        from desktop_miner.features.filing.classifying.blend import Recipe
        from desktop_miner.features.filing.organizing import Organizer

        usual = Recipe.terms if selection == "df" else _SELECTED_TERMS
        recipe = Recipe(method, weighting, selection, usual if terms is None else terms)
        with self._space.apart() as space:
            return Organizer(space).evaluate(recipe, folds, absolute(under) if under else None, progress or no_progress)

    def destinations(self) -> list[str]:
        """The folders that files may be filed into, with the folders above them."""
        from desktop_miner.features.filing import choices

        return choices.destinations(self._space)

    def choices(self) -> Settings:
        """The inboxes, rules, limits on destinations and backups, as they are in settings.toml."""
        return self._space.settings.load()

    def set_inbox(self, folder: str | Path, auto: bool | None = None) -> None:
        """Make a folder an inbox, and have it indexed. With `auto`, the watcher files its sure files."""
        from desktop_miner.features.filing import choices

        choices.set_inbox(self._space, folder, auto)

    def remove_inbox(self, folder: str | Path) -> None:
        from desktop_miner.features.filing import choices

        choices.remove_inbox(self._space, absolute(folder))

    def add_rule(self, query: str, folder: str | Path) -> None:
        """Rules are tried in order, before the classifier. `{year}` in the folder stands for the file's year."""
        from desktop_miner.features.filing import choices

        choices.add_rule(self._space, query, absolute(folder))

    def remove_rule(self, number: int) -> None:
        """The first is 1."""
        from desktop_miner.features.filing import choices

        choices.remove_rule(self._space, number)

    def mark(self, folder: str | Path, mark: Mark, on: bool = True) -> None:
        """`barred` and `backup` folders are never suggested. If any are `only`, no others are.

        Auto-filing enters an `allowed` folder although it is synced or on another volume.
        """
        from desktop_miner.features.filing import choices

        choices.mark(self._space, absolute(folder), mark, on)

    def unmark(self, folder: str | Path) -> None:
        """Take all marks off a folder."""
        marks = [mark for path, mark in self.marks() if path == absolute(folder)]
        if not marks:
            raise MinerError(f"{absolute(folder)} has no mark.")
        for mark in marks:
            self.mark(folder, mark, on=False)

    def marks(self) -> list[tuple[str, Mark]]:
        from desktop_miner.features.filing import choices

        return choices.marks(self.choices())

    def close(self) -> None:
        with self._lock:
            organizer, self._organizer = self._organizer, None
            if organizer:
                organizer.close()

    @contextmanager
    def _organizing(self) -> Iterator["Organizer"]:
        """On connections of its own, so that learning holds up no search."""
        from desktop_miner.features.filing.organizing import Organizer

        with self._lock:
            self._organizer = self._organizer or Organizer(Workspace(self._space.home.path))
            yield self._organizer
