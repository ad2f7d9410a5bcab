"""A next step for every file of an inbox, so that it can be emptied."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.text.characters import fold
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.actions.api import fingerprint
from desktop_miner.features.filing import kind_groups, spare_files
from desktop_miner.features.filing.destinations import usual_folder, why_managed
from desktop_miner.features.filing.kind_groups import OTHER_DOCUMENTS, PICTURES, WITH_A_SUBJECT, group_of
from desktop_miner.model import Place, Report
from desktop_miner.system.files import is_inside
from desktop_miner.system.names import safe_file_name
from desktop_miner.values.filing import Advice, NextStep, StepAction
from desktop_miner.values.phrases import plural_type_name

_FEWEST_OF_A_CLUSTER = 3
_BY_KIND = "It fits no folder, so it goes by its kind."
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
        from desktop_miner.features.clusters.api import Clusters

        self._space, self._base, self._clusters = space, base, Clusters(space)
        deepest_first = sorted(destinations, key=lambda folder: -folder.count(os.sep))
        self._by_name = {fold(os.path.basename(folder)): folder for folder in deepest_first}
        for group in (PICTURES, "Videos"):
            if (usual := usual_folder(group.lower())) in destinations:
                self._by_name[fold(group)] = usual or ""
        self._barred = space.settings.load().barred_destinations

    def steps(self, homeless: Sequence[Advice], progress: Report | None) -> dict[str, NextStep]:
        """By subject, else by what several files share, else by type of paper, else by kind of file."""
        files = [one.path for one in homeless if not one.is_folder]
        records, types, pictures = self._look_up(files)
        papers = [path for path in records if path in types or group_of(path) in WITH_A_SUBJECT]
        chosen: dict[str, NextStep] = {}
        lone: dict[str, NextStep] = {}

        def offer(folders: dict[str, str], action: StepAction, reason: str) -> None:
            """A folder is taken if it exists, or if several files would go into it."""
            folders = {path: folder for path, folder in folders.items() if path not in chosen}
            sizes = Counter(folders.values())
            for path, folder in folders.items():
                step = self._step(path, action, folder, reason.format(os.path.basename(folder)))
                (chosen if sizes[folder] > 1 or os.path.isdir(folder) else lone).setdefault(path, step)

        offer(self._by_subject(papers), "new", "Its subject seems to be {}.")
        rest = {path for path in papers if path not in chosen and path not in types}
        offer(self._by_cluster(papers, rest, progress), "new", "It resembles the other files of this group.")
        by_type = {path: self._folder(plural_type_name(type)) for path, type in types.items()}
        offer(by_type, "kind", "It goes by its type of paper.")
        albums = {path: os.path.join(self._folder(PICTURES), name) for path, name in pictures.items()}
        offer(albums, "kind", _BY_KIND)
        kinds = {path: group for path in files if (group := group_of(path)) != OTHER_DOCUMENTS}
        offer({path: self._folder(group) for path, group in kinds.items()}, "kind", _BY_KIND)
        written = [path for path in files if path in types or group_of(path) in WITH_A_SUBJECT]
        offer(dict.fromkeys(written, self._folder(OTHER_DOCUMENTS)), "kind", _BY_KIND)
        folders = [one.path for one in homeless if one.is_folder]
        # What is left needs a folder to itself in any case, so it gets the one that says most.
        return (
            lone
            | chosen
            | {path: self._step(path, "new", self._base, "It is a folder of its own.") for path in folders}
        )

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

    def _by_subject(self, papers: list[str]) -> dict[str, str]:
        subjects = zip(papers, self._clusters.subjects(papers) if papers else (), strict=True)
        return {path: self._folder(name) for path, name in subjects if name}

    def _by_cluster(self, papers: list[str], rest: set[str], progress: Report | None) -> dict[str, str]:
        """For those of `rest` that form a cluster. All are clustered: what some share shows best against the others."""
        if len(rest) < _FEWEST_OF_A_CLUSTER:
            return {}
        clusters = self._clusters
        found = clusters.well_named(clusters.find(paths=map(Place, papers), progress=progress))
        pairs = [pair for pair in clusters.folders(os.path.dirname(papers[0]), found) if pair[0] in rest]
        sizes = Counter(folder for _, folder in pairs)
        return {path: self._folder(os.path.basename(to)) for path, to in pairs if sizes[to] >= _FEWEST_OF_A_CLUSTER}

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
