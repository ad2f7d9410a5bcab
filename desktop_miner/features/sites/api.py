"""`library.sites`"""

from collections.abc import Callable
from pathlib import Path

from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress
from desktop_miner.values.sites import Crawl, CrawlLimits


class Sites:
    def __init__(self, space: Workspace) -> None:
        self._space = space

    def crawl(
        self,
        url: str,
        into: str | Path,
        limits: CrawlLimits | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> Crawl:
        """Save the pages and documents of `url`'s site into a folder, and index that folder. This uses the network.

        A second run fetches only what changed. `progress` may raise to stop; what was saved is kept.
        """
        from desktop_miner.features.sites import saving as sites

        with self._space.apart() as space:
            return sites.crawl(space, url, into, limits or CrawlLimits(), progress or (lambda _: None))
