"""`library.meaning`"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from desktop_miner.engine.meaning import download
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import MeaningStatus, Progress


class Meaning:
    """Search by meaning: off until it is turned on, and part of the `meaning` extra."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def status(self) -> MeaningStatus:
        from desktop_miner.engine.meaning.embedding import waiting

        if not download.is_on(self._space):
            available = download.is_available()
            return MeaningStatus(available, False, 0, 0, None if available else download.NOT_INSTALLED)
        documents, _, total = waiting(self._space)
        return MeaningStatus(True, True, total - len(documents), total, None)

    def enable(self, folder: str | Path | None = None, progress: Callable[[Progress], None] | None = None) -> None:
        """Download the model (23 MB), or take it from `folder`. The watcher then embeds the documents."""
        download.enable(self._space, Path(folder).expanduser() if folder else None, progress or (lambda _: None))

    def disable(self) -> None:
        """The embeddings stay, since they cost hours; the purge still drops those of deleted files."""
        self._space.settings.update(lambda settings: replace(settings, meaning=False))
