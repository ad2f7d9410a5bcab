"""Reviewing an inbox: what the user has decided so far, and finding a folder by typing its name."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum
from typing import get_args

from desktop_miner.engine.text.characters import fold
from desktop_miner.features.actions.api import require_name
from desktop_miner.features.filing.generic_names import with_ending_of
from desktop_miner.values.filing import Advice, InboxSurvey, NextStep, StepAction

_MOST_OFFERS = 50
_RANKS = get_args(StepAction)


class SpecialGroup(Enum):
    """Groups that are not a folder, in the order in which they are listed."""

    TRASH = "Spare copies: to the trash"
    WAITING = "Not ready"


Group = str | SpecialGroup


class InboxReview:
    """The list holds still: a file keeps the group, place and name that it was first shown with, until `regroup`."""

    def __init__(self) -> None:
        self.survey = InboxSurvey()
        self.accepted: set[str] = set()
        self.steps: dict[str, NextStep] = {}
        """What is shown, by path, in the order of the list."""
        self.renaming = True
        """Without it, only the names that the user types are used."""
        self._advice: dict[str, Advice] = {}
        self._order: dict[Group, None] = {}
        self._sent: set[str] = set()
        """The files whose folder the user has chosen."""
        self._named: set[str] = set()
        """The files whose name the user has chosen."""

    def update(self, survey: InboxSurvey) -> None:
        """New files and groups join at the end. A step that no longer applies is replaced, and no longer accepted."""
        self.survey, self._advice = survey, {one.path: one for one in survey.advice}
        self.steps = {path: step for path, step in self.steps.items() if path in self._advice}
        for path, step in self.steps.items():
            new = survey.steps[path]
            if step.fingerprint != new.fingerprint:
                self.steps[path] = new
                for chosen in (self.accepted, self._sent, self._named):
                    chosen.discard(path)
            elif step.action == "trash" and new.action == "trash":
                self.steps[path] = new
            elif step.action in ("trash", "wait") or (self._advice[path].waiting and path not in self._sent):
                self.steps[path] = new
                self.accepted.discard(path)
        for chosen in (self.accepted, self._sent, self._named):
            chosen.intersection_update(self.steps)
        arrived = sorted((one for one in survey.advice if one.path not in self.steps), key=_surest_first)
        self.steps |= {one.path: survey.steps[one.path] for one in arrived}
        sizes = Counter(map(_group, self.steps.values()))
        ranked = sorted(self.steps.values(), key=lambda step: (_RANKS.index(step.action), -sizes[_group(step)]))
        self._order = {group: None for group in self._order if group in sizes} | dict.fromkeys(map(_group, ranked))

    def outdated(self) -> list[str]:
        """The undecided files for which the newest advice differs from what is shown."""
        undecided = self.steps.keys() - self.accepted - self._sent - self._named
        return [path for path in undecided if _group(self.steps[path]) != _group(self.survey.steps[path])]

    def regroup(self) -> None:
        """Show the newest advice for the undecided files."""
        decided = self.accepted | self._sent | self._named
        self.steps, self._order = {path: step for path, step in self.steps.items() if path in decided}, {}
        self.update(self.survey)

    def follow(self, renamed: Mapping[str, str]) -> None:
        """These files have new paths in the inbox. They keep their rows, and the names that they were given."""
        renamed = {old: new for old, new in renamed.items() if old in self.steps}

        def followed(steps: dict[str, NextStep]) -> dict[str, NextStep]:
            moved = (
                replace(one, path=renamed[path], name=None) if path in renamed else one for path, one in steps.items()
            )
            return {one.path: replace(one, keeps=renamed.get(one.keeps or "", one.keeps)) for one in moved}

        self.steps = followed(self.steps)
        self.accepted, self._sent = ({renamed.get(one, one) for one in each} for each in (self.accepted, self._sent))
        advice = [replace(one, path=renamed.get(one.path, one.path)) for one in self.survey.advice]
        self.update(replace(self.survey, advice=advice, steps=followed(self.survey.steps)))

    def groups(self) -> dict[Group, list[Advice]]:
        groups: dict[Group, list[Advice]] = {group: [] for group in self._order}
        for path, step in self.steps.items():
            groups.setdefault(_group(step), []).append(self._advice[path])
        ordered = (*(key for key in groups if isinstance(key, str)), *SpecialGroup)
        return {key: groups[key] for key in ordered if groups.get(key)}

    def is_sure(self, advice: Advice) -> bool:
        """Whether it is sure of the folder that is shown."""
        return advice.sure and advice.suggestions[0].folder == self.steps[advice.path].folder

    def can_accept(self, advice: Advice) -> bool:
        return self.steps[advice.path].action != "wait"

    def accept(self, files: Iterable[Advice], on: bool = True) -> None:
        paths = {one.path for one in files if self.can_accept(one)}
        self.accepted = self.accepted | paths if on else self.accepted - paths

    def accept_group(self, files: Iterable[Advice], listed: bool) -> bool:
        """A group that shows "3 of 10 sure" gives those three. The others are taken only once they are `listed`.

        Returns False if they have to be listed first.
        """
        waiting = [one for one in files if one.path not in self.accepted and self.can_accept(one)]
        taken = [one for one in waiting if self.is_sure(one)] or (waiting if listed else [])
        self.accept(taken)
        return bool(taken or not waiting)

    def send(self, files: Iterable[Advice], folder: str) -> None:
        new = any(step.new for step in self.steps.values() if step.folder == folder)
        for one in (each for each in files if each.path in self.steps):
            step = self.steps[one.path]
            if folder != step.folder:
                name = step.name if one.path in self._named else None
                self.steps[one.path] = replace(step, action="folder", folder=folder, new=new, name=name, keeps=None)
            self._order.setdefault(folder)
            self._sent.add(one.path)
            self.accepted.add(one.path)

    def rename(self, path: str, name: str) -> None:
        """An empty name keeps the file's own. The extension stays, typed or not."""
        if name:
            require_name(name := with_ending_of(os.path.basename(path), name))
        self.steps[path] = replace(self.steps[path], name=name if name not in ("", os.path.basename(path)) else None)
        self._named.add(path)

    def name(self, path: str) -> str | None:
        return self.steps[path].name if self.renaming or path in self._named else None

    def propose_names(self, folder: str, names: Mapping[str, str]) -> None:
        """For files that were sent to this folder, unless the user has named them."""
        for path, name in names.items():
            if path in self.steps and path not in self._named and self.steps[path].folder == folder:
                self.steps[path] = replace(self.steps[path], name=name)

    def sure(self) -> list[Advice]:
        return [one for one in self.survey.advice if self.is_sure(one) and one.path not in self.accepted]

    def pairs(self) -> list[tuple[str, str]]:
        return [(step.path, step.folder) for step in self._accepted_steps() if step.folder]

    def copies(self) -> list[tuple[str, str]]:
        return [(step.path, step.keeps) for step in self._accepted_steps() if step.keeps]

    def names(self) -> dict[str, str]:
        return {path: name for path in self.accepted if (name := self.name(path))}

    def suggested(self) -> dict[str, str]:
        """Taking the folder that was shown is no correction, whatever newer advice says."""
        steps = (self.survey.steps[path] if path in self._sent else step for path, step in self.steps.items())
        return {step.path: step.folder for step in steps if step.action == "folder" and step.folder}

    def _accepted_steps(self) -> list[NextStep]:
        return [step for path, step in self.steps.items() if path in self.accepted]


def _group(step: NextStep) -> Group:
    return step.folder or (SpecialGroup.TRASH if step.action == "trash" else SpecialGroup.WAITING)


def _surest_first(advice: Advice) -> tuple[bool, float]:
    return not advice.sure, 0 if advice.stray else -max((one.confidence for one in advice.suggestions), default=0)


class FolderFinder:
    """`labels` gives each known folder its text as shown. New folders are made in `base`."""

    def __init__(self, labels: Mapping[str, str], base: str) -> None:
        self._labels, self._base = {folder: fold(label) for folder, label in labels.items()}, base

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
            name, last = fold(os.path.basename(folder)).strip(), words[-1] if words else ""
            return name.split() != words[-len(name.split()) :], f" {last}" not in f" {name}", last not in name

        return sorted(found, key=rank)[:_MOST_OFFERS]
