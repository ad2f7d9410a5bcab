"""What the user has decided so far about an inbox's files."""

from collections.abc import Iterable
from enum import Enum

from desktop_miner.gui.filing.jobs import Survey
from desktop_miner.values.filing import Advice


class Heap(Enum):
    """Groups that are not a folder, in the order in which they are listed."""

    TRASH = "Filed already: to the trash"
    NOWHERE = "Fits nowhere"
    WAITING = "Not ready"


class Sorting:
    def __init__(self) -> None:
        self.survey = Survey()
        self.accepted: dict[str, str | Heap] = {}
        """Where each accepted file goes. New advice does not change that."""
        self._chosen: dict[str, str] = {}

    def update(self, survey: Survey) -> None:
        self.survey, present = survey, {one.path: one for one in survey.advice}
        self._chosen = {path: folder for path, folder in self._chosen.items() if path in present}
        self.accepted = {
            path: place
            for path, place in self.accepted.items()
            if path in present and (place is not Heap.TRASH or present[path].copy_of)
        }

    def place(self, advice: Advice) -> str | Heap:
        if decided := self.accepted.get(advice.path) or self._chosen.get(advice.path):
            return decided
        if advice.waiting or advice.copy_of:
            return Heap.WAITING if advice.waiting else Heap.TRASH
        if advice.stray or not advice.suggestions:
            return self.survey.proposed.get(advice.path, Heap.NOWHERE)
        return advice.suggestions[0].folder

    def groups(self) -> dict[str | Heap, list[Advice]]:
        """Folders first, the largest first, then proposed ones. In each, the surest file leads."""
        groups: dict[str | Heap, list[Advice]] = {}
        for one in sorted(
            self.survey.advice, key=lambda one: (not one.sure, -max((s.confidence for s in one.suggestions), default=0))
        ):
            groups.setdefault(self.place(one), []).append(one)
        proposed = set(self.survey.proposed.values())
        folders = sorted(
            (key for key in groups if isinstance(key, str)), key=lambda k: (k in proposed, -len(groups[k]))
        )
        return {key: groups[key] for key in (*folders, *Heap) if key in groups}

    def can_accept(self, advice: Advice) -> bool:
        return self.place(advice) not in (Heap.NOWHERE, Heap.WAITING)

    def accept(self, files: Iterable[Advice], on: bool = True) -> None:
        for one in files:
            if not on:
                self.accepted.pop(one.path, None)
            elif self.can_accept(one):
                self.accepted[one.path] = self.place(one)

    def send(self, files: Iterable[Advice], folder: str) -> None:
        for one in files:
            self._chosen[one.path] = self.accepted[one.path] = folder

    def sure(self) -> list[Advice]:
        return [one for one in self.survey.advice if one.sure and one.path not in self.accepted]

    def pairs(self) -> list[tuple[str, str]]:
        return [(path, place) for path, place in self.accepted.items() if isinstance(place, str)]

    def copies(self) -> list[tuple[str, str]]:
        trashed = (one for one in self.survey.advice if self.accepted.get(one.path) is Heap.TRASH)
        return [(one.path, one.copy_of) for one in trashed if one.copy_of]

    def suggested(self) -> dict[str, str]:
        return {one.path: one.suggestions[0].folder for one in self.survey.advice if one.suggestions and not one.stray}
