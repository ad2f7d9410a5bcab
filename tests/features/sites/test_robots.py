"""A robots.txt that redirects."""

import pytest

from desktop_miner.features.sites import urls
from tests.features.sites.site import page


def test_rules_on_another_site_are_obeyed(site, other_site, crawl):
    site.put("/robots.txt", status=301, Location=f"{other_site.url}/rules.txt")
    other_site.put("/rules.txt", "User-agent: *\nDisallow: /private")
    site.put("/", page("", "private"))
    assert len(crawl().saved) == 1
    assert (site.requests, other_site.requests) == (["/robots.txt", "/"], ["/rules.txt"])


@pytest.mark.parametrize("target", ["/robots.txt", "/", "{other}/rules.txt"])
def test_a_redirect_that_leads_to_no_rules_allows_all(site, other_site, crawl, monkeypatch, target):
    # The site counts as public, and the other as part of the user's network.
    monkeypatch.setattr(urls, "is_local", lambda url: str(url).startswith(other_site.url + "/"))
    site.put("/robots.txt", status=302, Location=target.format(other=other_site.url))
    site.put("/", page())
    assert len(crawl().saved) == 1
    assert not other_site.requests
