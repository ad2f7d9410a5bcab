"""A breadth-first walk over one site."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections import deque
from collections.abc import Callable
from contextlib import closing
from email.message import Message
from pathlib import Path

from httpx2 import URL, Response

from desktop_miner.engine.readers.decoding import decode
from desktop_miner.errors import MinerError
from desktop_miner.features.sites import urls
from desktop_miner.features.sites.fetching import MB, BusyError, Fetcher, NoAnswerError, SkipError, status_line
from desktop_miner.features.sites.mirror import LedgerEntry, Mirror, file_name, may_be_document
from desktop_miner.model import Progress
from desktop_miner.values.sites import Crawl, CrawlLimits, Saved, Skipped

_FAILURES_IN_A_ROW = 5
_NO_DOCUMENT = "It is not a page or a document."


class Crawler:
    """`result` grows as it runs, so it is right after an interruption too."""

    def __init__(self, address: str, folder: str, limits: CrawlLimits, report: Callable[[Progress], None]) -> None:
        self._start, self._limits, self._report = urls.first_address(address), limits, report
        self._mirror = Mirror(Path(folder))
        self._fetcher = Fetcher(self._start, limits.delay, self._tick)
        self._queue = deque([(self._start, 0)])
        self._seen = {urls.identity(self._start)}
        self._visited: set[str] = set()
        self._asked = 0
        self.result = Crawl(folder)

    def run(self) -> None:
        with closing(self._fetcher):
            self.result.stopped = self._walk()
        self.result.skipped += [Skipped(str(url), "The crawl ended before it.") for url, _ in self._queue]

    def _walk(self) -> str | None:
        failures = 0
        while self._queue:
            if self._asked >= self._limits.addresses:
                return f"The limit of {self._limits.addresses:,} addresses was reached."
            if self._fetcher.received >= self._limits.total_mb * MB:
                return f"The limit of {self._limits.total_mb:,g} MB was reached."
            if failures >= _FAILURES_IN_A_ROW:
                return f"The site failed {failures} times in a row."
            url, depth = self._queue.popleft()
            if urls.identity(url) in self._visited:
                continue
            self._asked += 1
            try:
                self._visit(url, depth)
                failures = 0
            except SkipError as error:
                if not depth:
                    raise MinerError(f"{url} was not saved. {error}") from error
                self.result.skipped.append(Skipped(str(url), str(error)))
                if isinstance(error, BusyError):
                    return str(error)
                failures += isinstance(error, NoAnswerError)
        return None

    def _visit(self, url: URL, depth: int) -> None:
        with self._fetcher.open(url, self._conditions) as response:
            url, address = response.url, urls.identity(response.url)
            if address in self._visited:
                return
            self._visited.add(address)
            if response.status_code == 304 and (entry := self._mirror.find(address)):
                changed = False
            else:
                entry, changed = self._save(address, response)
        saved = Saved(str(url), str(self._mirror.folder / entry.name))
        (self.result.saved if changed else self.result.unchanged).append(saved)
        if depth < self._limits.depth and entry.name.endswith(".html"):
            for link in urls.links(decode(self._mirror.content(entry)), url):
                # A site that has moved to https often still links to itself by http.
                self._enqueue(link.copy_with(scheme="https") if url.scheme == "https" else link, depth + 1)

    def _enqueue(self, url: URL, depth: int) -> None:
        if self._fetcher.is_on_site(url) and (address := urls.identity(url)) not in self._seen:
            self._seen.add(address)
            if may_be_document(url):
                self._queue.append((url, depth))
            else:
                self.result.skipped.append(Skipped(str(url), _NO_DOCUMENT))

    def _conditions(self, url: URL) -> dict[str, str]:
        entry = self._mirror.find(urls.identity(url))
        known = {"If-None-Match": entry.etag, "If-Modified-Since": entry.modified} if entry else {}
        return {name: value for name, value in known.items() if value and value.isascii()}

    def _save(self, address: str, response: Response) -> tuple[LedgerEntry, bool]:
        if response.status_code not in (200, 203):
            raise SkipError(status_line(response))
        headers = Message()
        headers["Content-Type"] = response.headers.get("Content-Type", "application/octet-stream")
        headers["Content-Disposition"] = response.headers.get("Content-Disposition", "")
        name = file_name(response.url, headers.get_content_type(), headers.get_filename())
        if name is None:
            raise SkipError(_NO_DOCUMENT)
        content = self._body(response)
        if name.endswith((".html", ".txt")):
            content = _with_bom(content, headers.get_content_charset("utf-8"))
        etag, modified = (response.headers.get(header, "") for header in ("ETag", "Last-Modified"))
        return self._mirror.save(address, name, content, etag, modified)

    def _body(self, response: Response) -> bytes:
        for_one, left = self._limits.file_mb * MB, self._limits.total_mb * MB - self._fetcher.received
        most, stated = int(min(for_one, left)), response.headers.get("Content-Length", "")
        if not (stated.isdecimal() and int(stated) > most) and len(body := self._fetcher.read(response, most)) <= most:
            return body
        if for_one <= left:
            raise SkipError(f"It is larger than {self._limits.file_mb:,g} MB.")
        raise SkipError(f"It would pass the limit of {self._limits.total_mb:,g} MB in all.")

    def _tick(self) -> None:
        total = min(self._asked + len(self._queue), self._limits.addresses)
        self._report(Progress("crawling", self._asked - 1, total))


def _with_bom(text: bytes, charset: str) -> bytes:
    """The header that names the encoding is not saved. A byte order mark takes its place, and outranks the page."""
    if charset == "utf-8" or text.isascii() or text.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
        return text
    # As browsers do: pages that claim Latin-1 have Windows's quotation marks.
    return decode(text, charset).encode("utf-8-sig", "replace")
