"""Saving a site, and making it searchable."""

import os
from pathlib import Path

from desktop_miner.crawling.crawler import Crawler
from desktop_miner.errors import MinerError
from desktop_miner.service import folders, runs
from desktop_miner.service.workspace import Workspace
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.values.sites import Crawl, CrawlLimits


def crawl(space: Workspace, url: str, into: str | Path, limits: CrawlLimits, report: runs.Report) -> Crawl:
    folder = absolute(into)
    if os.path.exists(folder):
        folders.existing(space, folder)
    elif is_inside(folder, str(space.home.path)):
        raise MinerError(f"{folder} is inside Desktop Miner's own folder, which cannot be indexed.")
    try:
        crawler = Crawler(url, folder, limits, report)
        try:
            crawler.run()
        finally:
            # After an interruption too, so that the watcher or the next `index` reads what was saved.
            if crawler.result.saved or crawler.result.unchanged:
                folders.add(space, [folder])
    except OSError as error:
        raise MinerError(f"Cannot save into {folder}: {error.strerror or error}.") from error
    runs.update(space, report, paths=[folder])
    return crawler.result
