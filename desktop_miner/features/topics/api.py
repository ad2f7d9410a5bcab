"""`library.topics`"""

from collections.abc import Callable, Sequence
from pathlib import Path

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import QueryError
from desktop_miner.features.topics import topic_model, trends
from desktop_miner.features.topics.series_csv import read_series
from desktop_miner.model import Progress, as_list
from desktop_miner.system.files import absolute
from desktop_miner.values.topics import MOST_TOPICS, TopicModel
from desktop_miner.values.trends import Reading, Trends


class Topics:
    """The library over time. Sensitive files are left out. `progress` may raise to stop."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def find(
        self,
        k: int | None = None,
        *,
        under: str | Path | None = None,
        compare: str | Path | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> TopicModel:
        """`k` topics, or as many as suit the documents. `compare` is a second folder, to set against `under`."""
        if k is not None and not 1 <= k <= MOST_TOPICS:
            raise QueryError(f"The number of topics must be between 1 and {MOST_TOPICS}.")
        if compare and not under:
            raise QueryError("Comparing takes two folders.")
        folders = [absolute(folder) for folder in (under, compare) if folder]
        with self._space.apart() as space:
            return topic_model.find(space, k, folders, progress or (lambda _: None))

    def trends(
        self,
        series: str | Path,
        reading: Reading | None = None,
        *,
        under: str | Path | None = None,
        days: int | None = None,
        every_step: bool = False,
        classify: Sequence[str | Path] = (),
        progress: Callable[[Progress], None] | None = None,
    ) -> Trends:
        """Which words came in the `days` before the rises and falls of a CSV file's series.

        `every_step` makes a segment of each change from one value to the next. The files in `classify`, which need
        not be indexed, get a forecast; without any, the documents from the end of the series on do.
        """
        if days is not None and not 0 <= days <= 36_500:
            raise QueryError("The number of days must be between 0 and 36,500.")
        values, folder = read_series(absolute(series), reading or Reading()), absolute(under) if under else None
        asked = list(map(absolute, as_list(classify)))
        with self._space.apart() as space:
            return trends.study(space, values, folder, days, every_step, asked, progress or (lambda _: None))
