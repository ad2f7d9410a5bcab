"""What reports take and return."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from desktop_miner.model import Ranker
from desktop_miner.values.facts import Facts, Money

USUAL_SIMILARITY = 0.6
LEAST_SIMILARITY = 0.5

BREAKDOWNS = {
    "kind": "kinds",
    "format": "formats",
    "folder": "folders",
    "year": "years",
    "size": "sizes",
    "state": "states",
    "largest": "largest",
    "oldest": "oldest",
}
"""The parts of a report, and their fields in `Stats`."""
SPENDING_PARTS = {"from": "senders", "type": "types", "spent": "years", "purchases": "papers", "due": "due"}
"""The parts about money, and their fields in `Spending`."""
DAYS_AHEAD = 90
"""How far ahead "due soon" looks."""


@dataclass(frozen=True)
class SearchOptions:
    """The arguments of `Search.find` that decide what a query finds."""

    ranker: Ranker = "best"
    typing: bool = False
    as_text: tuple[str, ...] = ()


@dataclass(frozen=True)
class Selection:
    """The files that a report is about: those that meet all that is given, so by default the whole library."""

    under: str | None = None
    query: str = ""
    """A file counts once, whether it matches itself or holds messages or entries that do."""
    paths: tuple[str, ...] | None = None
    title: str = ""
    """What to call `paths`, such as a cluster's label."""
    search: SearchOptions | None = None
    """With these, `query` takes all that a search lists, related files too. Otherwise a file needs all the words."""

    @property
    def name(self) -> str:
        chosen = self.title or ("Chosen files" if self.paths is not None else "")
        query = self.query.strip() and f"“{self.query.strip()}”"
        return " in ".join(filter(None, (chosen, query, self.under))) or "Whole library"


class Amount(NamedTuple):
    files: int
    bytes: int


@dataclass(frozen=True)
class Share:
    """One row of a breakdown. Each percentage has two decimals, and a breakdown's add up to 100."""

    name: str
    files: int
    bytes: int
    files_percent: float
    bytes_percent: float
    query: str
    """A search that finds exactly these files."""
    kinds: dict[str, Amount]

    @property
    def kind(self) -> str:
        """The kind of most of its files."""
        return max(self.kinds, key=lambda kind: self.kinds[kind])


@dataclass(frozen=True)
class FolderShare(Share):
    path: str | None = None
    """None for the files that lie directly in `Stats.folder`, and for the sum of the smallest folders."""
    has_folders: bool = False


@dataclass(frozen=True)
class ListedFile:
    path: str
    kind: str
    size: int
    date: int
    """The document's own date, else the modified time, in seconds since 1970."""
    query: str


@dataclass(frozen=True, kw_only=True)
class Paper(Facts):
    path: str
    member: str | None
    name: str
    kind: str
    query: str
    also: list[str]
    """The files of its copies and of the other papers about the same purchase. They are not counted again."""


@dataclass(frozen=True)
class Spent:
    """A sum in one currency."""

    name: str | None
    """A sender, a type or a year. None for the papers that do not say, and in `Spending.totals`."""
    total: Money
    papers: list[Paper]

    @property
    def purchases(self) -> int:
        """Credit notes are among the papers, with a negative total, but are no purchases."""
        return sum(paper.signed_total > 0 for paper in self.papers)


@dataclass(frozen=True)
class Spending:
    """Rows come by currency, the one with most purchases first."""

    totals: list[Spent] = field(default_factory=list)
    senders: list[Spent] = field(default_factory=list)
    types: list[Spent] = field(default_factory=list)
    years: list[Spent] = field(default_factory=list)
    papers: list[Paper] = field(default_factory=list)
    """One for each purchase or credit, the newest first."""
    not_counted: dict[str, int] = field(default_factory=dict)
    """How many papers have a total that is not money spent: by type, `refund`, `own-invoice` or `other`."""
    due: list[Paper] = field(default_factory=list)
    """What is to be paid or ends from today on, the nearest first. A bill that has its receipt is left out."""


@dataclass(frozen=True)
class Stats:
    title: str
    query: str
    files: int
    bytes: int
    searchable: int
    """The files whose text can be searched, wholly or in part, offline or not."""
    formats: list[Share]
    kinds: list[Share]
    years: list[Share]
    sizes: list[Share]
    states: list[Share]
    folder: str | None
    """The deepest folder that holds all the files. None if they are in several of the library's folders."""
    folders: list[FolderShare]
    largest: list[ListedFile]
    oldest: list[ListedFile]
    spending: Spending | None = None
    """Only when it was asked for."""

    def rows(self, part: str) -> Sequence["Row"]:
        """`part` is a key of `BREAKDOWNS` or of `SPENDING_PARTS`."""
        found: Sequence[Row] = (
            getattr(self.spending or Spending(), SPENDING_PARTS[part])
            if part in SPENDING_PARTS
            else getattr(self, BREAKDOWNS[part])
        )
        return found


Row = Share | ListedFile | Spent | Paper


@dataclass(frozen=True)
class Copy:
    path: str
    kind: str
    size: int
    modified: float
    standing: Literal["here", "backup", "offline", "online-only"]
    """Only a copy that is `here` can be trashed. One that is offline or online-only is never the one that stays."""
    linked: bool = False
    """It has other names, as hard links."""
    spare: bool = False
    """Trashing all spare copies would free `Duplicates.reclaimable`."""
    similarity: float = 1.0
    """About how much of its wording it shares with the first copy. 1 only for the same words in the same order."""
    pixels: tuple[int, int] | None = None
    """Width and height, in a group of copies of one picture."""


@dataclass(frozen=True)
class Duplicates:
    copies: list[Copy]
    """The one to keep comes first: of identical files the filed one, of versions the newest, of pictures the best."""
    identical: bool
    reclaimable: int

    @property
    def of_one_picture(self) -> bool:
        """Whether they are one picture, resized, recompressed or turned."""
        return self.copies[0].pixels is not None

    @property
    def paths(self) -> list[str]:
        return [copy.path for copy in self.copies]

    def staying(self, going: Container[str]) -> str | None:
        """The copy that stands for the others if the paths in `going` are trashed."""
        usable = (copy.path for copy in self.copies if copy.standing in ("here", "backup"))
        return next((path for path in usable if path not in going), None)


@dataclass(frozen=True)
class Trashed:
    trashed: list[str] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)
    """The reason for each path that stayed."""
    batch: int | None = None
    """Its number in the history, for `library.filing.undo`."""
