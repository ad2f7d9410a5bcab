"""Suggests folders: gathers the inbox and the training set, keeps the models current, and asks the `Adviser`."""

import os
import time
from collections.abc import Collection, Sequence
from functools import cache

from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.meaning.embedding import embed_now
from desktop_miner.engine.meaning.embedding_index import embeddings_of
from desktop_miner.engine.store.catalog import OwnDocument
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import NO_FOLDER, MinerError
from desktop_miner.features.actions import api as actions
from desktop_miner.features.actions.api import Listing
from desktop_miner.features.facts import api as facts
from desktop_miner.features.filing import inbox_items, training_set
from desktop_miner.features.filing.advice import Adviser
from desktop_miner.features.filing.destinations import Destinations, why_managed
from desktop_miner.features.filing.folder_names import EmptyFolders
from desktop_miner.features.filing.inbox_items import InboxItem
from desktop_miner.features.filing.learning import Learner
from desktop_miner.features.filing.training_set import TrainingSet
from desktop_miner.model import Report
from desktop_miner.system.files import is_inside
from desktop_miner.values.filing import Advice, Method

_PROBATION = 7 * 86_400
"""Seconds for which an auto-filed file is not learnt from."""
_LOOK_AGAIN = 300
"""Seconds for which the test for source trees and apps' folders is cached."""


class Suggester:
    """Keeps the models between calls. One thread may use it at a time."""

    def __init__(self, space: Workspace) -> None:
        self._space, self._journal = space, Journal(space.user.database)
        self._learners: dict[Method, Learner] = {}
        self._managed, self._looked = cache(why_managed), time.monotonic()
        self._destinations: tuple[object, Destinations, dict[int, str]] | None = None
        self._examples: tuple[object, TrainingSet] | None = None
        self._empty = EmptyFolders()

    def suggest(
        self, paths: Sequence[str], method: Method, under: str | None, report: Report, as_indexed: bool = False
    ) -> list[Advice]:
        """With `as_indexed`, the files are judged as the index has them, and their own folder may be suggested."""
        actions.recover(self._space)
        inboxes = [path for path in paths if os.path.isdir(path)]
        found = self._candidates(paths, inboxes)
        if not as_indexed:
            self._read_changed(found, report)
        self._understand(found, report)
        unindexed = inbox_items.read_unindexed(self._space, found, report)
        homes = () if as_indexed else [path if path in inboxes else os.path.dirname(path) for path in paths]

        def advise() -> dict[str, Advice]:
            with self._space.reading() as index:
                known, model = self.examples(homes, under), None
                learner = self._learners.setdefault(method, Learner(index, method))
                # Training ends the read transaction and starts a new one, so the items are looked up after it.
                if len(known.documents) and not all(one.wait for one in found):
                    model = learner.model(known, [training_set.key_of(folder) for folder in inboxes], report)
                cases, counts = inbox_items.cases_of(index, found, unindexed)
                adviser = Adviser(index, self._space.settings.load(), self.destinations()[0], known, learner.names)
                return {one.path: one for one in adviser.advise(cases, counts, model if cases else None)}

        with self._space.lock:
            advice = self._space.index.mine(advise)
        return [
            advice.get(one.path) or Advice(one.path, reason=one.wait, is_folder=one.is_folder, waiting=True)
            for one in found
        ]

    def destinations(self) -> tuple[Destinations, dict[int, str]]:
        """The test for any folder, and the indexed folders that pass it, by id."""
        settings = self._space.settings.load()
        if not settings.folders:
            raise MinerError(NO_FOLDER)
        if time.monotonic() > self._looked + _LOOK_AGAIN:
            self._managed, self._looked = cache(why_managed), time.monotonic()
        with self._space.reading() as index:
            folders, offline = index.catalog.folders(), [found.path for found in index.catalog.obstacles()]
        state = (settings, folders, offline, self._looked)
        if self._destinations is None or self._destinations[0] != state:
            test = Destinations(settings, folders, offline, self._managed)
            self._destinations = state, test, {number: path for path, number in folders.items() if test.allows(path)}
        return self._destinations[1:]

    def examples(self, without: Collection[str], under: str | None) -> TrainingSet:
        if under and not os.path.isdir(under):
            raise MinerError(f"There is no folder {under}.")
        without, index, embeddings = set(without), self._space.index, embeddings_of(self._space)

        def wanted(path: str) -> bool:
            return path not in without and (under is None or is_inside(path, under))

        folders = {number: path for number, path in self.destinations()[1].items() if wanted(path)}
        unproven, empty = self._journal.filed_automatically(time.time() - _PROBATION), self._empty_folders()
        asked = (folders, unproven, self._journal.corrections(), embeddings, sorted(filter(wanted, empty)))
        state = (index.snapshots.matrix(), index.facts.columns().version, embeddings and embeddings.version, *asked)
        if self._examples is None or self._examples[0] != state:
            self._examples = state, training_set.gather(index, *asked)
        return self._examples[1]

    def close(self) -> None:
        self._space.close()

    def _empty_folders(self) -> set[str]:
        settings, (test, indexed) = self._space.settings.load(), self.destinations()
        rules, known = Rules(settings, str(self._space.home.path)), set(indexed.values())

        def is_open(path: str) -> bool:
            return path in known or (test.allows(path) and not rules.why_excluded(path, True))

        tops = settings.only_destinations or [root.path for root in settings.folders]
        return set(self._empty.below(tops, is_open))

    def _understand(self, found: list[InboxItem], report: Report) -> None:
        """Embed the files and read their facts now, if the background has not come to them."""
        files = [one.path for one in found if not one.wait and not one.is_folder]
        with self._space.reading() as index:
            ids = [document for path in files if (document := index.catalog.document_id(path, None))]
        if ids:
            facts.catch_up_on(self._space, ids)
        if ids and embeddings_of(self._space):
            embed_now(self._space, ids, report)

    def _candidates(self, paths: Sequence[str], inboxes: list[str]) -> list[InboxItem]:
        rules, listing = Rules(self._space.settings.load(), str(self._space.home.path)), cache(Listing)
        found: list[InboxItem] = []
        for path in paths:
            if path in inboxes:
                if not os.access(path, os.R_OK | os.X_OK):
                    raise MinerError(f"You may not look into {path}.")
                found += inbox_items.in_folder(path, self.destinations()[0].files_subfolders(path), rules)
            elif os.path.lexists(path):
                folder, name = os.path.split(path)
                found.append(inbox_items.candidate(path, listing(folder, name if len(paths) == 1 else ""), rules))
            else:
                raise MinerError(f"There is no file or folder {path}.")
        return list({one.path: one for one in found}.values())

    def _read_changed(self, found: list[InboxItem], report: Report) -> None:
        """Index the files that are new or have changed."""
        settings = self._space.settings.load()
        with self._space.reading() as index:
            stale = [
                one.path
                for one in found
                if not one.wait
                and settings.root_of(one.path)
                and any(not _is_current(index.catalog.own_document(part), part) for part in one.parts)
            ]
        if stale:
            actions.catch_up(self._space, stale, report)


def _is_current(known: OwnDocument | None, path: str) -> bool:
    try:
        return known is not None and known.stamp == stamp_of(os.lstat(path))
    except OSError:
        return False
