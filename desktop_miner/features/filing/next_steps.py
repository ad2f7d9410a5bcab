"""A next step for every file of an inbox, so that it can be emptied."""

import os
from collections import Counter
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace

from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.text.characters import fold
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.actions.api import Report, fingerprint
from desktop_miner.features.filing import kind_groups, spare_files
from desktop_miner.features.filing.destinations import usual_folder, why_managed
from desktop_miner.features.filing.kind_groups import PICTURES, WITH_A_SUBJECT, group_of
from desktop_miner.model import Place
from desktop_miner.system.files import is_inside
from desktop_miner.system.names import safe_file_name
from desktop_miner.values.filing import Advice, NextStep, StepAction
from desktop_miner.values.phrases import type_name

_FEWEST_IN_A_NEW_FOLDER = 3
_OTHER_NAMES = {PICTURES: ("photos",), "Videos": ("movies",), "Installers": ("software",), "Books": ("ebooks",)}
"""A folder that the user has under one of these names serves for the group."""


def trash_steps(advice: Sequence[Advice]) -> dict[str, NextStep]:
    files = [one for one in advice if not (one.waiting or one.is_folder)]
    steps = {one.path: NextStep(one.path, "trash", one.reason or "", keeps=one.copy_of) for one in files if one.copy_of}
    for one in files:
        if one.path not in steps and (folder := spare_files.unpacked_in(one.path)):
            reason = f"It is unpacked already, in {os.path.basename(folder)}."
            steps[one.path] = NextStep(one.path, "trash", reason, keeps=folder)
    for copy, kept in spare_files.second_copies(one.path for one in files if one.path not in steps).items():
        steps[copy] = NextStep(copy, "trash", f"It is a copy of {os.path.basename(kept)}.", keeps=kept)
    return steps


def fits_its_suggestion(advice: Advice) -> bool:
    """Whether its first folder is likelier than not. For a file with few words, that folder must hold its kind too."""
    if advice.stray or not advice.suggestions:
        return False
    group, first = group_of(advice.path), advice.suggestions[0]
    is_alike = advice.is_folder or group in WITH_A_SUBJECT or group in map(group_of, first.because)
    return advice.sure or bool(first.rule) or (is_alike and first.confidence >= 0.5)


def as_advised(advice: Advice) -> NextStep:
    if advice.waiting:
        return NextStep(advice.path, "wait", advice.reason or "")
    first = advice.suggestions[0]
    return NextStep(advice.path, "folder", advice.reason or "", first.folder, first.new)


def finished(step: NextStep, name: str | None) -> NextStep:
    """With its new name and its file's fingerprint. A folder gets none: that would read all of its tree."""
    with suppress(OSError):
        step = replace(step, fingerprint=fingerprint(step.path)) if os.path.isfile(step.path) else step
    return replace(step, name=name)


class NewFolders:
    """Folders for the files that fit no existing one. `destinations` are the folders that are open to filing."""

    def __init__(self, space: Workspace, base: str, destinations: Sequence[str]) -> None:
        self._space, self._base = space, base
        deepest_first = sorted(destinations, key=lambda folder: -folder.count(os.sep))
        self._by_name = {fold(os.path.basename(folder)): folder for folder in deepest_first}
        for group in (PICTURES, "Videos"):
            if (usual := usual_folder(group.lower())) in destinations:
                self._by_name[fold(group)] = usual or ""
        self._barred = space.settings.load().barred_destinations

    def steps(self, homeless: Sequence[Advice], progress: Report | None) -> dict[str, NextStep]:
        """By subject, else by type of paper, else by what several files share, else by kind of file."""
        files = [one.path for one in homeless if not one.is_folder]
        records, types, pictures = self._look_up(files)
        papers = [path for path in records if path in types or group_of(path) in WITH_A_SUBJECT]
        subjects, shared = self._subjects(papers, types, progress)
        steps = [
            self._step(one.path, "new", self._base, "It is a folder of its own.") for one in homeless if one.is_folder
        ]
        for path in files:
            if name := subjects.get(path):
                step = self._step(path, "new", self._folder(name), f"Its subject seems to be {name}.")
            elif name := shared.get(path):
                step = self._step(path, "new", self._folder(name), "It resembles the other files of this group.")
            elif path in types:
                step = self._step(path, "kind", self._folder(_plural(types[path])), "It goes by its type of paper.")
            else:
                folder = self._folder(group_of(path))
                folder = os.path.join(folder, pictures[path]) if path in pictures else folder
                step = self._step(path, "kind", folder, "It fits no folder, so it goes by its kind.")
            steps.append(step)
        return {step.path: step for step in steps}

    def _look_up(self, paths: list[str]) -> tuple[dict[str, DocumentRecord], dict[str, str], dict[str, str]]:
        """By path: the indexed files, the types of the papers among them, and the folders of the pictures."""
        with self._space.reading() as index:
            ids = [known.document for path in paths if (known := index.catalog.own_document(path))]
            records = {record.path: record for record in index.catalog.documents(ids)}
            facts = index.facts.of(ids)
            types = {
                path: type
                for path, record in records.items()
                if group_of(path) in (*WITH_A_SUBJECT, PICTURES) and record.id in facts
                if (type := facts[record.id].type)
            }
            pictures = [one for path, one in records.items() if group_of(path) == PICTURES and path not in types]
            return records, types, kind_groups.picture_folders(index, pictures)

    def _subjects(
        self, papers: list[str], typed: Container[str], progress: Report | None
    ) -> tuple[dict[str, str], dict[str, str]]:
        """The papers with an everyday subject; and the untyped others that form a cluster, with its phrase."""
        if not papers:
            return {}, {}
        from desktop_miner.features.clusters.api import Clusters

        clusters, pairs = Clusters(self._space), []
        subjects = {path: name for path, name in zip(papers, clusters.subjects(papers), strict=True) if name}
        # One file that is no bill or letter is too little ground for a new folder.
        counts = Counter(subjects.values())
        founded = {
            name for path, name in subjects.items() if path in typed or counts[name] > 1 or fold(name) in self._by_name
        }
        subjects = {path: name for path, name in subjects.items() if name in founded}
        rest = {path for path in papers if path not in subjects and path not in typed}
        if len(rest) >= _FEWEST_IN_A_NEW_FOLDER:
            # All are clustered, since what the rest share shows best against the others.
            found = clusters.well_named(clusters.find(paths=map(Place, papers), progress=progress))
            pairs = [pair for pair in clusters.folders(os.path.dirname(papers[0]), found) if pair[0] in rest]
        sizes = Counter(folder for _, folder in pairs)
        return subjects, {path: os.path.basename(to) for path, to in pairs if sizes[to] >= _FEWEST_IN_A_NEW_FOLDER}

    def _folder(self, name: str) -> str:
        """The user's folder of that name, wherever it is, or a new one."""
        known = (self._by_name.get(one) for one in (fold(name), *_OTHER_NAMES.get(name, ())))
        return next(filter(None, known), os.path.join(self._base, safe_file_name(name)))

    def _step(self, path: str, action: StepAction, folder: str, reason: str) -> NextStep:
        if os.path.dirname(path) == folder:
            return NextStep(path, "wait", "There is no other folder to file it into.")
        is_managed = os.path.isdir(folder) and folder != self._base and why_managed(folder)
        if is_managed or os.path.isfile(folder) or any(is_inside(folder, top) for top in self._barred):
            return NextStep(path, "wait", f"{folder} is not open to filing. Choose a folder for it.")
        return NextStep(path, action, reason, folder, new=not os.path.isdir(folder))


def _plural(type: str) -> str:
    name = type_name(type)
    return {"tax": "Taxes", "minutes": name}.get(type) or (name[:-1] + "ies" if name.endswith("y") else name + "s")
