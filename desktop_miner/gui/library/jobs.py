"""The Library page's long work. It runs in a child process, which needs no Qt."""

from desktop_miner.gui.long_work import Report
from desktop_miner.library import Library
from desktop_miner.values.sites import Crawl, CrawlLimits


def crawl(url: str, folder: str, limits: CrawlLimits, library: Library, progress: Report) -> Crawl:
    return library.sites.crawl(url, folder, limits, progress)
