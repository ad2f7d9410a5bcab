"""Comparing the texts of duplicates word by word."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from desktop_miner.engine.text.characters import UNSPACED
from desktop_miner.engine.text.secrets import MASK
from desktop_miner.features.reports.minhash import RUN
from desktop_miner.model import Place, Preview, Span
from desktop_miner.values.reports import Copy

_WORD = re.compile(f"[{UNSPACED}]|[^\\W{UNSPACED}]+")
_MOST_PARTS = 2

MarkedText = tuple[str, list[Span]]


def compare(copies: Sequence[Copy], identical: bool, preview: Callable[..., Preview]) -> tuple[list[MarkedText], bool]:
    """Each copy's text with its differences from the first (for the first, from all), and whether all are complete.

    `preview` is `library.search.preview`.
    """
    masked, whole = [], True
    for copy in copies:
        text, complete = _text_of(copy, preview, 1 if identical else _MOST_PARTS, reveal=False)
        masked.append(text)
        whole &= complete
    if identical:
        return [(text, []) for text in masked], whole
    # Two versions may differ in nothing but a password. Masking keeps the length, so the marks fit either text.
    bare = [
        _text_of(copy, preview, _MOST_PARTS, reveal=True)[0] if MASK in text else text
        for copy, text in zip(copies, masked, strict=True)
    ]
    texts = []
    for at, text in enumerate(bare):
        others = bare[:1] if at else bare[1:]
        # Unlike words, secrets differ by case and punctuation too.
        secrets = [span for span in _masked_spans(masked[at], text) if any(text[slice(*span)] not in o for o in others)]
        texts.append((masked[at], sorted({*differences(text, others), *secrets})))
    return texts, whole


def differences(text: str, others: Iterable[str]) -> list[Span]:
    """The stretches of `text` that some other text lacks. Linear in their length, ignoring layout and case."""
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


def _text_of(copy: Copy, preview: Callable[..., Preview], most_parts: int, reveal: bool) -> tuple[str, bool]:
    """The text of the first parts, and whether that is the whole text."""
    read = partial(preview, Place(copy.path), reveal=reveal)
    parts = [read(part=0)]
    parts += [read(part=part) for part in range(1, min(parts[0].parts, most_parts))]
    return "".join(part.text for part in parts), len(parts) == parts[0].parts


def _masked_spans(masked: str, bare: str) -> list[Span]:
    if masked == bare:
        return []
    return [word.span() for word in re.finditer(r"\S+", bare) if masked[slice(*word.span())] != word[0]]
