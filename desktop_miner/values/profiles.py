"""What `library.profiles` takes and returns."""

from dataclasses import dataclass
from typing import Literal

from desktop_miner.model import Place

Method = Literal["best", "patterns", "rocchio", "bm25", "svm"]


@dataclass(frozen=True)
class Profile:
    name: str
    like: list[Place]
    unlike: list[Place]
    missing: list[Place]
    """Examples that are gone. The profile does without them."""
    new: int
    """Flagged matches that the user has not seen."""


@dataclass(frozen=True)
class Pattern:
    words: list[str]
    """They come in this order within a paragraph."""
    documents: int
    """How many liked documents hold it. In at least one it is a closed pattern."""
    support: int
    """How many of their paragraphs hold it."""


@dataclass(frozen=True)
class Term:
    word: str
    weight: float


@dataclass(frozen=True)
class Interest:
    """What the liked documents have in common, the weightiest first."""

    patterns: list[Pattern]
    terms: list[Term]
