import pytest
from httpx2 import URL
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.errors import MinerError
from desktop_miner.features.sites import mirror, urls

PAGE = URL("https://example.org/docs/page")


@pytest.mark.parametrize(
    "typed, meant",
    [
        (" example.org ", "https://example.org/"),
        ("example.org:8443/a b", "https://example.org:8443/a%20b"),
        ("HTTP://me:secret@Example.org:80/x#top", "http://example.org/x"),
        ("https://bücher.example/", "https://xn--bcher-kva.example/"),
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert str(urls.first_address(typed)) == meant


@pytest.mark.parametrize("typed", ["", "two words", "file:///notes.txt", "ftp://example.org", "http://", "a.org:99999"])
def test_what_is_no_web_address(typed):
    with pytest.raises(MinerError, match="not a web address"):
        urls.first_address(typed)


@pytest.mark.parametrize(
    "link, same",
    [
        ("http://www.example.org/", True),
        ("//example.org:443/", True),
        ("//example.org:8000/", False),
        ("//shop.example.org/", False),
        ("//example.org.example.net/", False),
        ("//example.org@example.net/", False),
    ],
)
def test_which_links_are_on_the_site(link, same):
    assert (urls.site_of(urls.follow(PAGE, link)) == urls.site_of(PAGE)) == same


def test_links_of_a_page():
    html = """<base href="/b/"><meta http-equiv=Refresh content="0; URL='d'"><a href=" a\n">a</a><a href>b</a>
        <a href=no rel="noopener nofollow">no</a><a href="javascript:go()">no</a><iframe src=c></iframe>"""
    assert [link.path for link in urls.links(html, PAGE)] == ["/b/a", "/b/c", "/b/d"]
    assert not list(urls.links('<meta name=ROBOTS content="index, nofollow">' + html, PAGE))


@settings(max_examples=300)
@given(
    st.lists(
        st.text(max_size=5) | st.sampled_from(["/", "//", "..", "%2F", "%00", "[", ":", "?", "con", "é" * 200, ".exe"])
    ),
    st.none() | st.text(),
    st.sampled_from(["text/html", "text/plain", "application/pdf"]),
)
def test_any_link_gives_a_safe_name(pieces, offered, media_type):
    if url := urls.follow(PAGE, "".join(pieces)):
        urls.identity(url)
        name = mirror.file_name(url, media_type, offered)
        assert name.isprintable() and not set(name) & set('/\\:*?"<>|')
        assert len(name.encode()) < 220 and name[0] not in ".~-"
        assert not name.endswith(".exe") and not name.lower().startswith("con.")
