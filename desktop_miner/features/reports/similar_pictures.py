"""Copies of one picture that were resized, recompressed or turned.

A perceptual hash names the candidates. It cannot tell the shots of a burst apart, or two bills of one layout, so each
candidate is then compared with the best copy, pixel by pixel.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from desktop_miner.engine.indexing.decoder import Decoders, TryLaterError
from desktop_miner.engine.readers.pixels import Signature
from desktop_miner.engine.store.catalog import FileSummary
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.ocr_results import scanned_pages
from desktop_miner.engine.store.picture_cache import PictureCache
from desktop_miner.features.reports.duplicate_groups import DiskFile, describe
from desktop_miner.model import Progress, Report
from desktop_miner.values.reports import Duplicates

_BANDS = 5
"""A hash is looked up by each of its parts, so one that differs in fewer bits than this is sure to be found."""
_BAND_BITS = 13
_MOST_BITS = 10
_SKETCH_NOISE = 8
_MOST_TRIES = 4
"""How many better pictures one is compared with, the likeliest first. A folder of screenshots has thousands."""
_MOST_IN_BAND = 200


_IsCopy = Callable[[FileSummary, FileSummary, int], bool]


class _Question(NamedTuple):
    """A call of a function of `readers.pixels`, whose answer is kept for `file` under `name`."""

    file: FileSummary
    name: str
    call: tuple[Any, ...]


def similar_pictures(index: Index, files: list[DiskFile], report: Report) -> list[Duplicates]:
    with closing(PictureCache(index.home)) as cache, closing(Decoders()) as decoders:
        answers = partial(_answers, cache, decoders)
        signed = answers([_Question(one.file, "signature", ("signature", one.file.path)) for one in files], report)
        signatures = {one.file.id: Signature(*own) for one, own in zip(files, signed, strict=True) if own}

        def quality(file: FileSummary) -> tuple[int, ...]:
            own = signatures[file.id]
            return own.width * own.height, bool(own.taken), not own.few_colours, file.stamp.size

        pictures = sorted((one for one in files if one.file.id in signatures), key=lambda one: quality(one.file))[::-1]
        likely: list[_Question] = []

        def presumed_copy(best: FileSummary, other: FileSummary, turns: int) -> bool:
            if not _same_bytes(best, other):
                likely.append(_comparison(best, other, turns))
            return True

        def is_copy(best: FileSummary, other: FileSummary, turns: int) -> bool:
            return _same_bytes(best, other) or bool(answers([_comparison(best, other, turns)])[0])

        # Each comparison decides which come next. Presuming that they succeed lets all cores work at once.
        groups = _grouped(pictures, signatures, presumed_copy, report)
        if not all(answers(likely, report)):
            groups = _grouped(pictures, signatures, is_copy, report)

    def replaces(kept: FileSummary, other: FileSummary) -> bool:
        """Not if only the other says when it was taken. A faint figure can hide in the noise, so print must agree."""
        if _same_bytes(kept, other):
            return True
        if signatures[other.id].taken and not signatures[kept.id].taken:
            return False
        words = _printed_words(index, other.path)
        return words is not None and words == _printed_words(index, kept.path)

    differing = (group for group in groups if len({one.file.hash or one.file.stamp.size for one in group}) > 1)
    sizes = {file: (own.width, own.height) for file, own in signatures.items()}
    return [found for group in differing if (found := describe(group, None, replaces, quality, sizes))]


def _answers(
    cache: PictureCache, decoders: Decoders, questions: list[_Question], report: Report = lambda _: None
) -> list[Any]:
    """None where a file cannot be read."""
    values = [cache.get(one.file, one.name) for one in questions]
    running = {at: decoders.submit(*one.call) for at, one in enumerate(questions) if values[at] is None}
    for at, future in running.items():
        report(Progress("reading", at, len(questions)))
        with suppress(TryLaterError):
            values[at] = value = json.dumps(future.result()).encode()
            cache.put(questions[at].file, questions[at].name, value)
    return [json.loads(value) if value else None for value in values]


def _comparison(best: FileSummary, other: FileSummary, turns: int) -> _Question:
    name = f"copy of {best.id} {tuple(best.stamp)} {turns}"
    return _Question(other, name, ("shows_the_same", best.path, other.path, turns))


def _grouped(
    best_first: list[DiskFile], signatures: dict[int, Signature], is_copy: _IsCopy, report: Report
) -> list[list[DiskFile]]:
    table, groups = HashTable(), list[list[DiskFile]]()
    for done, one in enumerate(best_first):
        report(Progress("reading", done, len(best_first)))
        own = signatures[one.file.id]
        copied = (at for at, turns in table.near(own) if is_copy(groups[at][0].file, one.file, turns))
        if (at := next(copied, None)) is None:
            table.add(own)
            groups.append([one])
        else:
            groups[at].append(one)
    return groups


def _same_bytes(one: FileSummary, other: FileSummary) -> bool:
    return one.hash is not None and one.hash == other.hash


def _printed_words(index: Index, path: str) -> list[str] | None:
    """What OCR read on a picture. None while that is still to be done."""
    with index.reading():
        own = index.catalog.own_document(path)
        if own is None or own.awaits_ocr:
            return None
        page = scanned_pages(index, own.document, [1]).get(1)
    return page.text.split() if page else []


class HashTable:
    """Finds the pictures whose hash is near another's, without going through them all."""

    def __init__(self) -> None:
        self._signatures: list[Signature] = []
        self._by_band: dict[tuple[int, int], list[int]] = {}

    def add(self, signature: Signature) -> None:
        for band in _bands(signature.hashes[0]):
            self._by_band.setdefault(band, []).append(len(self._signatures))
        self._signatures.append(signature)

    def near(self, own: Signature) -> list[tuple[int, int]]:
        """The numbers of the likeliest, each with the quarter turns that bring `own` in line with it."""
        found = []
        for turns, value in enumerate(own.hashes):
            for at in {at for band in _bands(value) for at in self._by_band.get(band, [])[-_MOST_IN_BAND:]}:
                other = self._signatures[at]
                if (other.hashes[0] ^ value).bit_count() <= _MOST_BITS and _may_be_one_shot(own, other, turns):
                    apart = np.abs(np.rot90(_sketch(own), turns) - _sketch(other))
                    if apart.max() <= _SKETCH_NOISE:
                        found.append((int(apart.sum()), at, turns))
        return [(at, turns) for _, at, turns in sorted(found)[:_MOST_TRIES]]


def _bands(value: int) -> Iterator[tuple[int, int]]:
    return ((band, value >> band * _BAND_BITS & (1 << _BAND_BITS) - 1) for band in range(_BANDS))


def _sketch(signature: Signature) -> np.ndarray:
    return np.frombuffer(bytes.fromhex(signature.sketch), np.uint8).reshape(8, 8).astype(int)


def _may_be_one_shot(own: Signature, better: Signature, turns: int) -> bool:
    """They have one shape, give or take rounding, and the camera does not say that they are two shots."""
    width, height = (own.height, own.width) if turns % 2 else (own.width, own.height)
    same_shape = abs(width * better.height - height * better.width) <= better.width + better.height
    return same_shape and (own.taken.startswith(better.taken) or better.taken.startswith(own.taken))
