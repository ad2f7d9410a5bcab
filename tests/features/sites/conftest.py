import pytest

from desktop_miner.features.sites.crawler import Crawler
from desktop_miner.values.sites import CrawlLimits
from tests.features.sites.site import serve


@pytest.fixture
def site(monkeypatch):
    yield from serve(monkeypatch)


@pytest.fixture
def other_site(monkeypatch):
    yield from serve(monkeypatch)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "Site"


@pytest.fixture
def crawl(site, folder):
    def crawl(path="/", report=lambda progress: None, **limits):
        site.requests.clear()
        site.sent.clear()
        crawler = Crawler(site.url + path, str(folder), CrawlLimits(**{"delay": 0, **limits}), report)
        crawler.run()
        return crawler.result

    return crawl
