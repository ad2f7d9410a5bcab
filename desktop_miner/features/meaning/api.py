"""`library.meaning`"""

from collections.abc import Callable
from pathlib import Path

from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import MeaningStatus, Progress


class Meaning:
    """Search by meaning: off until it is turned on, and part of the `meaning` extra."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def status(self) -> MeaningStatus:
        from desktop_miner.engine.meaning import download as meaning

        return meaning.status(self._space)

    def enable(self, folder: str | Path | None = None, progress: Callable[[Progress], None] | None = None) -> None:
        """Download the model (23 MB), or take it from `folder`. The watcher then embeds the documents."""
        from desktop_miner.engine.meaning import download as meaning

        meaning.enable(self._space, Path(folder).expanduser() if folder else None, progress or (lambda _: None))

    def disable(self) -> None:
        from desktop_miner.engine.meaning import download as meaning

        meaning.disable(self._space)
