import gzip
import json
from itertools import pairwise
from pathlib import Path

import pytest

from desktop_miner.engine.readers.decoding import decode
from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.features.sites.mirror import LEDGER
from tests.features.sites.site import page


def names(found):
    return [Path(one.path).name for one in found]


def reasons(result):
    return {one.url.rpartition("/")[2]: one.reason for one in result.skipped}


@pytest.mark.parametrize("depth, count", [(0, 1), (1, 2), (2, 3), (9, 3)])
def test_depth(site, crawl, depth, count):
    site.put("/", page("home", "docs/", "docs/#top", "docs/index.html", "docs/?utm_source=mail"))
    site.put("/docs/", page("docs", "setup", "/"))
    site.put("/docs/setup", page("setup", ".."))
    assert names(crawl(depth=depth).saved) == ["127.0.0.1.html", "docs.html", "docs - setup.html"][:count]
    assert len(site.requests) == count + 1


def test_only_pages_and_documents_are_saved(site, crawl, folder):
    site.put("/", page("", "a.pdf", "get.php?id=4", "photo.jpg", "setup.exe", "gone", "mailto:a@example.org"))
    site.put("/a.pdf", b"%PDF-1.4", "application/octet-stream")
    site.put("/get.php?id=4", b"PK", "application/zip", Content_Disposition='attachment; filename="../Plan.docx"')
    site.put("/setup.exe", b"MZ", "application/octet-stream")
    result = crawl()
    assert names(result.saved)[1:] == ["a.pdf", "_Plan.docx"]
    assert (folder / "a.pdf").read_bytes() == b"%PDF-1.4"
    assert set(reasons(result)) == {"photo.jpg", "setup.exe", "gone"}
    assert "404" in reasons(result)["gone"]
    assert "/photo.jpg" not in site.requests


def test_no_link_or_redirect_leaves_the_site(site, other_site, crawl):
    site.put("/", page("", other_site.url, "away", "old", "new", "loop"))
    site.put("/away", status=302, Location=other_site.url + "/there")
    site.put("/old", status=301, Location="/new")
    site.put("/new", page("moved"))
    site.put("/loop", status=302, Location="/loop")
    result = crawl()
    assert names(result.saved)[1:] == ["new.html"]
    assert "another site" in reasons(result)["away"]
    assert "without end" in reasons(result)["loop"]
    with pytest.raises(MinerError, match="another site"):
        crawl("/away")
    assert other_site.requests == []


def test_robots_rules_hold_after_a_redirect_too(site, crawl):
    site.put("/robots.txt", "\ufeffUser-agent: *\nDisallow: /private\nAllow: /private/open\nDisallow: /*.pdf$\n")
    site.put("/", page("", "private/a", "private/open", "b.pdf", "door"))
    site.put("/door", status=302, Location="/private/c")
    site.put("/private/open", page())
    assert all("robots.txt" in reason for reason in reasons(crawl()).values())
    assert site.requests == ["/robots.txt", "/", "/private/open", "/door"]


@pytest.mark.parametrize("status, rules", [(500, ""), (200, "User-agent: DesktopMiner\nDisallow: /")])
def test_a_closed_site_is_an_error_and_leaves_no_folder(site, crawl, folder, status, rules):
    site.put("/robots.txt", rules, status=status)
    with pytest.raises(MinerError, match="robots.txt"):
        crawl()
    assert site.requests == ["/robots.txt"]
    assert not folder.exists()


@pytest.mark.parametrize("rules, delay", [("", 0.1), ("User-agent: *\nCrawl-delay: 0.1", 0)])
def test_it_waits_between_requests(site, crawl, rules, delay):
    site.put("/robots.txt", rules)
    site.put("/", page("", "a"))
    crawl(delay=delay)
    assert [later - sooner >= 0.1 for sooner, later in pairwise(site.times)] == [True, True]


def test_count_and_size_limits(site, crawl, folder):
    site.put("/", page("", "stated.txt", "endless.txt", "packed.txt", "a.txt", "b.txt", "c.txt"))
    site.put("/stated.txt", "x", "text/plain", Content_Length="9000000")
    site.put("/endless.txt", "x" * 50_000, "text/plain")
    site.put("/packed.txt", gzip.compress(b"x" * 50_000), "text/plain", Content_Encoding="gzip")
    for name in "abc":
        site.put(f"/{name}.txt", name * 5000, "text/plain")
    result = crawl(file_mb=0.01, addresses=6)
    assert names(result.saved)[1:] == ["a.txt", "b.txt"]
    assert [reason.startswith("It is larger") for reason in reasons(result).values()] == [True, True, True, False]
    assert "6 addresses" in result.stopped
    site.put("/letters", page("", "c.txt", "b.txt", "a.txt"))
    result = crawl("/letters", total_mb=0.008)
    assert names(result.saved) == ["letters.html", "c.txt"]
    assert "0.008 MB" in result.stopped


def test_a_busy_or_failing_site_is_left_alone(site, crawl):
    site.put("/", page("", *"abcdefg"))
    for name in "abcdefg":
        site.put(f"/{name}", status=500)
    assert "5 times" in crawl().stopped
    assert site.requests[-1] == "/e"
    site.put("/a", status=429)
    assert "busy" in crawl().stopped
    assert site.requests[-1] == "/a"


def test_a_second_run_fetches_only_what_changed(site, crawl, folder):
    site.put("/", page("", "dated", "plain", "news", "deleted"), ETag='"1"')
    site.put("/dated", page("dated"), Last_Modified="Mon, 04 Mar 2024 10:00:00 GMT")
    site.put("/plain", page("plain"))
    site.put("/news", page("Monday"), ETag='"1"')
    site.put("/deleted", page("again"), ETag='"1"')
    crawl()
    written = (folder / "plain.html").stat().st_mtime_ns
    (folder / "deleted.html").unlink()
    site.put("/news", page("Tuesday"), ETag='"2"')
    result = crawl()
    assert names(result.saved) == ["news.html", "deleted.html"]
    assert len(result.unchanged) == 3
    assert site.sent == ["/plain", "/news", "/deleted"]
    assert "Tuesday" in (folder / "news.html").read_text()
    assert (folder / "plain.html").stat().st_mtime_ns == written


def test_the_users_files_and_edits_are_never_overwritten(site, crawl, folder):
    folder.mkdir()
    (folder / "a.html").write_text("mine")
    site.put("/a", "first")
    assert names(crawl("/a").saved) == ["a (2).html"]
    (folder / "a (2).html").write_text("first, with my notes")
    assert crawl("/a").saved == []
    site.put("/a", "second")
    crawl("/a")
    assert {path.read_text() for path in folder.glob("a*")} == {"mine", "first, with my notes", "second"}


def test_a_cut_off_download_keeps_the_old_copy(site, crawl, folder):
    site.put("/a", "whole")
    crawl("/a")
    site.put("/a", "hal", Content_Length="4000")
    with pytest.raises(MinerError, match="could not be fetched"):
        crawl("/a")
    assert (folder / "a.html").read_text() == "whole"


def test_a_damaged_ledger_cannot_point_outside(site, crawl, folder):
    site.put("/a", "first")
    crawl("/a")
    outside = (folder / "a.html").rename(folder.parent / "a.html")
    entry = json.loads((folder / LEDGER).read_text()) | {"name": "../a.html"}
    (folder / LEDGER).write_text(json.dumps(entry) + '\n[1]\n{"address": "cut')
    site.put("/a", "second")
    assert names(crawl("/a").saved) == ["a.html"]
    assert outside.read_text() == "first"


def test_a_stopped_crawl_goes_on(site, crawl):
    def stop(progress):
        if progress.done == 2:
            raise CancelledError

    for path, links in {"/": "ab", "/a": "", "/b": ""}.items():
        site.put(path, page(path, *links), ETag='"1"')
    with pytest.raises(CancelledError):
        crawl(report=stop)
    assert names(crawl().saved) == ["b.html"]


@pytest.mark.parametrize(
    "stated, real, text",
    [("koi8-r", "koi8-r", "мир"), ("ISO-8859-1", "cp1252", "“5 €”"), ("koi8-r", "utf-8-sig", "é"), ("?", "utf-8", "é")],
)
def test_the_servers_charset_outlives_the_download(site, crawl, folder, stated, real, text):
    site.put("/a", page(text).encode(real), f"text/html; charset={stated}")
    crawl("/a")
    assert text in decode((folder / "a.html").read_bytes())
