"""What `library.topics.trends` takes and returns."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from desktop_miner.model import Place

Trend = Literal["surge", "rise", "flat", "fall", "plunge"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Decimal = Literal["point", "comma"]
Repeats = Literal["sum", "mean", "last"]


@dataclass(frozen=True)
class Reading:
    """How to read a CSV file. What is None is taken from the file."""

    column: str | None = None
    """The heading of the values, or their column's number from 1."""
    dates: DateOrder | None = None
    decimal: Decimal | None = None
    repeats: Repeats | None = None
    """What to do with several values of one day."""


@dataclass(frozen=True)
class Series:
    name: str
    dates: list[date]
    """Rising, each once."""
    values: list[float]
    columns: list[str]
    """The headings of all columns of numbers."""
    notes: list[str]
    """What was skipped or assumed."""


@dataclass(frozen=True)
class Segment:
    start: date
    end: date
    first: float
    """The fitted line's value at the start."""
    slope: float
    """Per day."""
    confidence: float
    """The line's R²."""
    trend: Trend
    documents: list[Place]
    """Those dated just before it."""

    @property
    def last(self) -> float:
        return self.first + self.slope * (self.end - self.start).days


@dataclass(frozen=True)
class Forecast:
    """The trend that a document's words have come before."""

    place: Place
    trend: Trend
    probability: float


@dataclass(frozen=True)
class Trends:
    series: Series
    segments: list[Segment]
    days: int
    """How long before a segment a document may be dated."""
    words: dict[Trend, list[str]]
    accuracy: float | None
    """On later documents, having learnt from earlier ones. None where there are too few."""
    baseline: float | None
    """The share of the commonest trend among those later documents."""
    tested: int
    predictive: bool
    """Whether the accuracy is above the baseline, and more so than chance explains."""
    verdict: str
    forecasts: list[Forecast]
    left_out: int
    """Sensitive documents."""
