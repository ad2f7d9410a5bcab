"""Polite requests to one site. Every request of a crawl passes the checks here."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx2
from httpx2 import URL, Response
from protego import Protego

from desktop_miner.features.sites import urls

ROBOT = "DesktopMiner"
MB = 1_000_000

_REDIRECTS = 10
_SILENT_SECONDS = 20
_SECONDS_A_FILE = 600
_ROBOTS_BYTES = 512 * 1024
_TICK = 0.1


class SkipError(Exception):
    """Why one address was not saved."""


class NoAnswerError(SkipError):
    """A failure of the network or the server, which the next address may well meet too."""


class RedirectError(SkipError):
    """A redirect that is not followed."""


class BusyError(SkipError):
    """The site wants no more requests for now."""


class Fetcher:
    def __init__(self, start: URL, delay: float, tick: Callable[[], None]) -> None:
        """`tick` is called while waiting and reading, and may raise to stop."""
        self._site, self._delay, self._tick = urls.site_of(start), delay, tick
        self._start = start
        self._client = httpx2.Client(headers={"User-Agent": ROBOT}, timeout=_SILENT_SECONDS)
        self._robots: dict[URL, Protego] = {}
        self._last_answer = float("-inf")
        self.received = 0

    def close(self) -> None:
        self._client.close()

    def is_on_site(self, url: URL) -> bool:
        return urls.site_of(url) == self._site

    @contextmanager
    def open(self, url: URL, headers: Callable[[URL], dict[str, str]], obey: bool = True) -> Iterator[Response]:
        """The answer at the end of any redirects, with its body still unread. `headers` is asked at each step.

        Only robots.txt itself is fetched without `obey`, and only it may lie on another site.
        """
        for _ in range(_REDIRECTS + 1):
            if obey and not self._rules(url).can_fetch(str(url), ROBOT):
                raise SkipError("The site's robots.txt forbids it.")
            with self._request(url, headers(url)) as response:
                if response.status_code in (429, 503):
                    raise BusyError(f"The site is busy, or wants fewer requests (status {response.status_code}).")
                if response.is_server_error:
                    raise NoAnswerError(status_line(response))
                if not response.has_redirect_location:
                    yield response
                    return
            target = urls.follow(url, response.headers["Location"])
            if target is None or not (self.is_on_site(target) or (not obey and self._may_hold_rules(target))):
                raise RedirectError(f"It leads to another site: {target or 'not a web address'}")
            url = target
        raise RedirectError("It redirects without end.")

    def _may_hold_rules(self, url: URL) -> bool:
        """A public site must not send us into the user's own network."""
        return not urls.is_local(url) or urls.is_local(self._start)

    def read(self, response: Response, most: int) -> bytes:
        """The body, unpacked. Reading ends soon after `most` bytes, so a longer result means a longer body."""
        body, deadline = bytearray(), time.monotonic() + _SECONDS_A_FILE
        for piece in response.iter_bytes():
            body += piece
            self.received += len(piece)
            if len(body) > most:
                break
            if time.monotonic() > deadline:
                raise NoAnswerError(f"It did not arrive in {_SECONDS_A_FILE // 60} minutes.")
            self._tick()
        return bytes(body)

    @contextmanager
    def _request(self, url: URL, headers: dict[str, str]) -> Iterator[Response]:
        self._tick()
        while (left := self._last_answer + self._delay - time.monotonic()) > 0:
            time.sleep(min(left, _TICK))
            self._tick()
        try:
            with self._client.stream("GET", url, headers=headers) as response:
                yield response
        except httpx2.TimeoutException as error:
            raise NoAnswerError(f"The site was silent for {_SILENT_SECONDS} seconds.") from error
        except httpx2.ConnectError as error:
            raise NoAnswerError(f"The site cannot be reached; check the address and the connection. {error}") from error
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise NoAnswerError(f"It could not be fetched: {error}") from error
        finally:
            self._last_answer = time.monotonic()

    def _rules(self, url: URL) -> Protego:
        """By RFC 9309: a robots.txt that is missing or lost in redirects allows all; an unreachable one, nothing."""
        place = url.join("/robots.txt")
        if place not in self._robots:
            try:
                with self.open(place, lambda _: {}, obey=False) as response:
                    text = self.read(response, _ROBOTS_BYTES) if response.is_success else b""
            except RedirectError:
                text = b""
            except SkipError as error:
                if isinstance(error.__cause__, httpx2.ConnectError) and self.is_on_site(error.__cause__.request.url):
                    raise
                raise type(error)(f"The site's robots.txt cannot be read. {error}") from error
            rules = self._robots[place] = Protego.parse(text.decode("utf-8-sig", "replace"))
            self._delay = max(self._delay, rules.crawl_delay(ROBOT) or 0)
        return self._robots[place]


def status_line(response: Response) -> str:
    return (
        f"The site answered {response.status_code} {httpx2.codes.get_reason_phrase(response.status_code)}".strip() + "."
    )
