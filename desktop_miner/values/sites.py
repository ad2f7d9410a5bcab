"""The values of `library.sites`."""

import math
from dataclasses import dataclass, field

from desktop_miner.errors import MinerError


@dataclass(frozen=True)
class CrawlLimits:
    depth: int = 1
    """How many links away from the first page."""
    addresses: int = 500
    """How many pages and documents are asked for."""
    file_mb: float = 50
    total_mb: float = 1000
    delay: float = 0.5
    """Seconds between requests, unless robots.txt asks for more."""

    def __post_init__(self) -> None:
        if self.depth < 0 or not 0 <= self.delay < math.inf:
            raise MinerError("A crawl's depth and delay must be zero or more.")
        if not all(0 < limit < math.inf for limit in (self.addresses, self.file_mb, self.total_mb)):
            raise MinerError("A crawl's limits on count and size must be more than zero.")


@dataclass(frozen=True)
class Saved:
    url: str
    path: str


@dataclass(frozen=True)
class Skipped:
    url: str
    reason: str


@dataclass
class Crawl:
    folder: str
    saved: list[Saved] = field(default_factory=list)
    """New or changed."""
    unchanged: list[Saved] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    stopped: str | None = None
    """Why the crawl ended with addresses still to visit."""

    @property
    def summary(self) -> str:
        counts = f"{len(self.saved):,} saved, {len(self.unchanged):,} unchanged, {len(self.skipped):,} skipped."
        return f"{counts} {self.stopped}" if self.stopped else counts
