"""Where one version's wording departs from another's."""

import re
from collections.abc import Iterable

from desktop_miner.engine.text.characters import UNSPACED
from desktop_miner.features.reports.minhash import RUN
from desktop_miner.model import Span

_WORD = re.compile(f"[{UNSPACED}]|[^\\W{UNSPACED}]+")


def differences(text: str, others: Iterable[str]) -> list[Span]:
    """The stretches of `text` that some other text lacks. Linear in their length, and blind to layout and case."""
    found = list(_WORD.finditer(text.replace("\u00ad", "_")))
    runs = _runs([word[0] for word in found])
    differs = [False] * len(found)
    for other in others:
        shared, covered = set(_runs(_WORD.findall(other.replace("\u00ad", "_")))), [False] * len(found)
        for start, run in enumerate(runs):
            if run in shared:
                covered[start : start + RUN] = [True] * RUN
        differs = [before or not now for before, now in zip(differs, covered, strict=True)]
    spans: list[Span] = []
    for at, word in enumerate(found):
        if differs[at]:
            spans.append((spans.pop()[0] if at and differs[at - 1] else word.start(), word.end()))
    return spans


def _runs(words: list[str]) -> list[tuple[str, ...]]:
    plain = [word.casefold().replace("_", "") for word in words]
    return list(zip(*(plain[offset:] for offset in range(RUN)), strict=False))
