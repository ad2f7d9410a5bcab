"""Copies of one picture that were resized, recompressed or turned.

A perceptual hash names the candidates. It cannot tell the shots of a burst apart, or two bills of one layout, so each
candidate is then compared with the best copy, pixel by pixel.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import numpy as np

from desktop_miner.engine.indexing.decoder import Decoder, TryLaterError
from desktop_miner.engine.readers.pixels import Signature
from desktop_miner.engine.store.catalog import FileSummary
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.ocr_results import scanned_pages
from desktop_miner.engine.store.picture_cache import PictureCache
from desktop_miner.features.reports.duplicate_groups import DiskFile, describe
from desktop_miner.model import Progress
from desktop_miner.values.reports import Duplicates

_BANDS = 5
"""A hash is looked up by each of its parts, so one that differs in fewer bits than this is sure to be found."""
_BAND_BITS = 13
_MOST_BITS = 10
_SKETCH_NOISE = 8
_MOST_TRIES = 4
"""How many better pictures one is compared with, the likeliest first. A folder of screenshots has thousands."""
_MOST_IN_BAND = 200


def similar_pictures(index: Index, files: list[DiskFile], report: Callable[[Progress], object]) -> list[Duplicates]:
    with closing(PictureCache(index.home)) as cache, closing(Decoder()) as decoder:

        def computed(file: FileSummary, name: str, function: str, *arguments: object) -> Any:
            if (value := cache.get(file, name)) is None:
                try:
                    value = json.dumps(decoder.run(function, *arguments)).encode()
                except TryLaterError:
                    return None
                cache.put(file, name, value)
            return json.loads(value)

        signatures: dict[int, Signature] = {}
        for done, one in enumerate(files):
            report(Progress("reading", done, len(files)))
            if found := computed(one.file, "signature", "signature", one.file.path):
                signatures[one.file.id] = Signature(*found)

        def quality(file: FileSummary) -> tuple[int, ...]:
            own = signatures[file.id]
            return own.width * own.height, bool(own.taken), not own.few_colours, file.stamp.size

        def is_copy(best: FileSummary, other: FileSummary, turns: int) -> bool:
            name = f"copy of {best.id} {tuple(best.stamp)} {turns}"
            return _same_bytes(best, other) or bool(
                computed(other, name, "shows_the_same", best.path, other.path, turns)
            )

        pictures = sorted((one for one in files if one.file.id in signatures), key=lambda one: quality(one.file))
        table, groups = HashTable(), list[list[DiskFile]]()
        for done, one in enumerate(reversed(pictures)):
            report(Progress("reading", done, len(pictures)))
            own = signatures[one.file.id]
            copied = (at for at, turns in table.near(own) if is_copy(groups[at][0].file, one.file, turns))
            if (at := next(copied, None)) is None:
                table.add(own)
                groups.append([one])
            else:
                groups[at].append(one)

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
