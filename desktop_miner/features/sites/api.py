"""`library.sites`: saving a web site into a folder, and indexing it."""

import os
from collections.abc import Callable
from pathlib import Path

from desktop_miner.engine.presence import Presence
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.folders.api import Folders, existing
from desktop_miner.features.indexing.api import update
from desktop_miner.features.sites.crawler import Crawler
from desktop_miner.model import Progress
from desktop_miner.system.files import absolute, is_inside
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
        limits, report = limits or CrawlLimits(), progress or (lambda _: None)
        with self._space.apart() as space:
            folder = absolute(into)
            if os.path.exists(folder):
                existing(space, folder)
            elif is_inside(folder, str(space.home.path)):
                raise MinerError(f"{folder} is inside Desktop Miner's own folder, which cannot be indexed.")
            presence, inside = Presence(space), os.path.join(folder, "page")
            presence.remember([inside])

            def check_and_report(progress: Progress) -> None:
                """Called before each request, and as its answer arrives."""
                if presence.is_offline(inside):
                    raise MinerError(f"Cannot save into {folder}: its drive is offline.")
                report(progress)

            try:
                crawler = Crawler(url, folder, limits, check_and_report)
                try:
                    crawler.run()
                finally:
                    # After an interruption too, so that the watcher or the next `index` reads what was saved.
                    if (crawler.result.saved or crawler.result.unchanged) and not presence.is_offline(inside):
                        Folders(space).add(folder)
            except OSError as error:
                raise MinerError(f"Cannot save into {folder}: {error.strerror or error}.") from error
            update(space, report, paths=[folder])
            return crawler.result
