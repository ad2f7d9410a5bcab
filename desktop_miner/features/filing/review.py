"""Reviewing an inbox: what the user has decided so far, and finding a folder by typing its name."""

import os
from collections.abc import Iterable, Mapping
from enum import Enum

from desktop_miner.engine.text.characters import fold, legible
from desktop_miner.values.filing import Advice, InboxSurvey

_MOST_OFFERS = 50


class SpecialGroup(Enum):
    """Groups that are not a folder, in the order in which they are listed."""

    TRASH = "Filed already: to the trash"
    NOWHERE = "Fits nowhere"
    WAITING = "Not ready"


class InboxReview:
    def __init__(self) -> None:
        self.survey = InboxSurvey()
        self.accepted: dict[str, str | SpecialGroup] = {}
        """Where each accepted file goes. New advice does not change that."""
        self._chosen: dict[str, str] = {}

    def update(self, survey: InboxSurvey) -> None:
        self.survey, present = survey, {one.path: one for one in survey.advice}
        self._chosen = {path: folder for path, folder in self._chosen.items() if path in present}
        self.accepted = {
            path: place
            for path, place in self.accepted.items()
            if path in present and (place is not SpecialGroup.TRASH or present[path].copy_of)
        }

    def place(self, advice: Advice) -> str | SpecialGroup:
        if decided := self.accepted.get(advice.path) or self._chosen.get(advice.path):
            return decided
        if advice.waiting or advice.copy_of:
            return SpecialGroup.WAITING if advice.waiting else SpecialGroup.TRASH
        if advice.stray or not advice.suggestions:
            return self.survey.proposed.get(advice.path, SpecialGroup.NOWHERE)
        return advice.suggestions[0].folder

    def groups(self) -> dict[str | SpecialGroup, list[Advice]]:
        """Folders first, the largest first, then proposed ones. In each, the surest file leads."""
        groups: dict[str | SpecialGroup, list[Advice]] = {}
        for one in sorted(
            self.survey.advice, key=lambda one: (not one.sure, -max((s.confidence for s in one.suggestions), default=0))
        ):
            groups.setdefault(self.place(one), []).append(one)
        proposed = set(self.survey.proposed.values())
        folders = sorted(
            (key for key in groups if isinstance(key, str)), key=lambda k: (k in proposed, -len(groups[k]))
        )
        return {key: groups[key] for key in (*folders, *SpecialGroup) if key in groups}

    def can_accept(self, advice: Advice) -> bool:
        return self.place(advice) not in (SpecialGroup.NOWHERE, SpecialGroup.WAITING)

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
        trashed = (one for one in self.survey.advice if self.accepted.get(one.path) is SpecialGroup.TRASH)
        return [(one.path, one.copy_of) for one in trashed if one.copy_of]

    def suggested(self) -> dict[str, str]:
        return {one.path: one.suggestions[0].folder for one in self.survey.advice if one.suggestions and not one.stray}


class FolderFinder:
    """`labels` gives each known folder its text as shown. New folders are made in `base`."""

    def __init__(self, labels: Mapping[str, str], base: str) -> None:
        self._labels, self._base = {folder: fold(legible(label)) for folder, label in labels.items()}, base

    def offers(self, typed: str) -> dict[str, bool]:
        """The folders that match, best first, and whether each is new.

        A new folder is offered inside `base`, or inside the folder typed before a slash.
        """
        typed = os.path.expanduser(typed.strip())
        relative = not os.path.isabs(typed)
        found = dict.fromkeys(self._matching(typed) if relative else (), False)
        above, name = os.path.split(typed.rstrip("/" + os.sep))
        if name not in ("", ".", ".."):
            inside = next(iter(self._matching(above)), None) if above and relative else None
            new = os.path.join(inside, name) if inside else os.path.join(self._base, typed)
            found.setdefault(os.path.normpath(new), relative)
        return found

    def _matching(self, typed: str) -> list[str]:
        """Folders whose own name fits come first."""
        words = fold(typed).split()
        found = [folder for folder, label in self._labels.items() if all(word in label for word in words)]

        def rank(folder: str) -> tuple[bool, ...]:
            name, last = fold(legible(os.path.basename(folder))).strip(), words[-1] if words else ""
            return name.split() != words[-len(name.split()) :], f" {last}" not in f" {name}", last not in name

        return sorted(found, key=rank)[:_MOST_OFFERS]
