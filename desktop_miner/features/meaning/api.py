"""`library.meaning`"""

from collections.abc import Callable
from pathlib import Path

from desktop_miner.engine.meaning import embedding, models, switch
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import MeaningStatus, Progress


class Meaning:
    """Search by meaning. It is off until it is turned on, since that takes a download."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def status(self) -> MeaningStatus:
        if not models.is_available():
            return MeaningStatus(False, False, 0, 0, switch.NOT_AVAILABLE)
        in_use, needed = switch.models_in_use(self._space), switch.needed_model(self._space)
        left = embedding.waiting(self._space, in_use[-1]) if in_use else None
        advice = None
        if in_use and needed:
            advice = (
                "Some of your documents are not in English, and the model knows only English. "
                f"One for 50 languages is a download of {needed.megabytes} MB."
            )
        return MeaningStatus(
            available=True,
            enabled=bool(in_use),
            done=left.total - len(left.documents) if left else 0,
            total=left.total if left else 0,
            advice=advice,
            model=in_use[0].name if in_use else None,
            next_model=in_use[-1].name if len(in_use) > 1 else None,
            download_mb=needed.megabytes if needed else 0,
            largest_download_mb=models.MULTILINGUAL.megabytes,
            requested=switch.is_requested(self._space),
        )

    def enable(self, folder: str | Path | None = None, progress: Callable[[Progress], None] | None = None) -> None:
        """Download the model for the library's languages if it is missing, or take the one in `folder`.

        The watcher then embeds the documents. A model that was there before answers until that is done.
        """
        with self._space.apart() as space:
            switch.enable(space, Path(folder).expanduser() if folder else None, progress or (lambda _: None))

    def enable_later(self) -> None:
        """Have the watcher do `enable` once, when it has read the files and so knows their languages."""
        switch.request(self._space)

    def disable(self) -> None:
        """The embeddings stay, since they cost hours; the purge still drops those of deleted files."""
        switch.disable(self._space)
