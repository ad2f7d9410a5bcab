"""Searching, joined to what lies outside the index: the user's history, and files that are not indexed."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.aliases import as_indexed
from desktop_miner.engine.store.records import stamp_of
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError, RestoredError
from desktop_miner.features.search.request import Request
from desktop_miner.model import Place, Ranker, Results
from desktop_miner.reasons import worded

if TYPE_CHECKING:
    from desktop_miner.engine.store.segment import Array
    from desktop_miner.features.search.scoring import Scorer
    from desktop_miner.features.search.searcher import Searcher
    from desktop_miner.features.search.semantic import Semantic


class Searches:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._semantic: Semantic | None = None

    @contextmanager
    def searcher(self) -> Iterator["Searcher"]:
        from desktop_miner.features.search.searcher import Searcher

        if not self._space.settings.load().folders and not self._space.home.index.exists():
            raise MinerError("No folder is indexed yet. Add one with: desktop-miner index FOLDER")
        with self._space.reading() as index:
            yield Searcher(index)

    def find(self, request: Request) -> Results:
        try:
            return self._find(request)
        except RestoredError:
            return self._find(request)

    def _find(self, request: Request) -> Results:
        user = self._space.user
        with self.searcher() as searcher:
            under = request.under and as_indexed(searcher.index, request.under)
            if under and not (os.path.isdir(under) or searcher.index.catalog.has_files(under)):
                raise MinerError(f"There is no folder {request.under}.")
            opened = searcher.matrix.derived(("opened", user.opened_version()), lambda: searcher.ids(user.opened()))
            return searcher.find(request, opened, self._nearness(request.ranker))

    def close(self) -> None:
        if self._semantic:
            with self._space.lock:
                self._semantic.close()

    def _nearness(self, ranker: Ranker) -> "Callable[[Scorer], Array] | None":
        if ranker == "lsi":
            from desktop_miner.features.search.ranking import latent_cosines

            return latent_cosines
        if ranker == "meaning":
            from desktop_miner.engine.meaning import download as meaning
            from desktop_miner.features.search.semantic import Semantic

            if self._semantic is None or not self._space.settings.load().meaning:
                meaning.require(self._space)
                self._semantic = Semantic(self._space.home)
            return self._semantic.nearness
        return None

    def similar(self, place: Place, request: Request) -> Results:
        with self.searcher() as searcher:
            file, itself = searcher.index.catalog.file(place.path), searcher.ids([place])
            if place.member and not itself:
                raise MinerError(f"The index has no '{place.member}' in {place.path}.")
            try:
                current = file is not None and (file.placeholder or stamp_of(os.stat(place.path)) == file.stamp)
            except OSError:
                current = True
            if itself and (current or place.member):
                if not searcher.matrix["length"][itself[0]]:
                    reason = searcher.index.catalog.documents(itself)[0].reason
                    raise MinerError(f"{place.member or place.path} has no text. {worded(reason) or ''}".strip())
                return searcher.similar(request, vectors.read(searcher.index.database, itself), itself)

        from desktop_miner.engine.indexing.unindexed import read_apart

        counts = read_apart(self._space.home, place.path).counts
        with self.searcher() as searcher:
            example = vectors.from_counts(counts, searcher.index.vocabulary.known_terms(counts))
            return searcher.similar(request, example, searcher.ids([place]))
