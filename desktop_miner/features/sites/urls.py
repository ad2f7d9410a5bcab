"""Web addresses: which belong to a site, which are the same, and which a page links to."""

import re
import socket
from collections.abc import Iterator
from ipaddress import ip_address

from httpx2 import URL, InvalidURL
from selectolax.lexbor import LexborHTMLParser

from desktop_miner.errors import MinerError


def first_address(typed: str) -> URL:
    """Parse an address as people paste it: `example.org/docs` stands for https."""
    text = typed.strip()
    has_scheme = re.match(r"[a-zA-Z][\w+-]*:(?!\d)", text)
    url = follow(URL(), text if has_scheme else f"https://{text}")
    if url is None or not re.fullmatch(rb"[\w.:-]+", url.raw_host):
        raise MinerError(f"“{typed}” is not a web address. One looks like https://example.org/docs/")
    return url


def follow(base: URL, link: str) -> URL | None:
    """Where a link leads, or None if not to the web. User names and passwords in it are dropped."""
    try:
        url = base.join(re.sub(r"[\t\r\n]", "", link.strip()))
        if url.scheme not in ("http", "https") or not url.host or not 0 <= (url.port or 0) < 65536:
            return None
        return url.copy_with(userinfo=b"", fragment=None, raw_path=url.raw_path)
    except (InvalidURL, ValueError):
        return None


def site_of(url: URL) -> str:
    """Host and port. With or without `www.`, and by http or https, it is one site."""
    return url.netloc.decode().removeprefix("www.")


def is_local(url: URL) -> bool:
    """Whether its host is this machine or on a private network."""
    try:
        found = socket.getaddrinfo(url.raw_host, None)
    except OSError:
        return False
    return not all(ip_address(place[4][0]).is_global for place in found)


def identity(url: URL) -> str:
    """Equal for addresses that, by convention, are the same page."""
    path, _, query = url.raw_path.decode().partition("?")
    kept = [part for part in query.split("&") if part and not part.startswith("utm_")]
    return site_of(url) + re.sub(r"/index\.html?$", "/", path) + ("?" + "&".join(kept) if kept else "")


def links(html: str, page: URL) -> Iterator[URL]:
    """The links that the page lets a robot follow."""
    tree = LexborHTMLParser(html)
    for node in tree.css("meta[name=robots i][content]"):
        if re.search(r"(?i)\b(nofollow|none)(?<!:none)\b", node.attrs["content"] or ""):
            return
    if base := tree.css_first("base[href]"):
        page = follow(page, base.attrs["href"] or "") or page
    targets = [node.attrs["href"] for node in tree.css(":is(a,area)[href]:not([rel~=nofollow i])")]
    targets += [node.attrs["src"] for node in tree.css("frame[src],iframe[src]")]
    for node in tree.css("meta[http-equiv=refresh i][content]"):
        targets += re.findall(r"""(?i)url\s*=\s*['"]?([^'"]+)""", node.attrs["content"] or "")
    for target in dict.fromkeys(targets):
        if target and (url := follow(page, target)):
            yield url
