"""The tf-idf store as it stands at one moment: documents by features."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from desktop_miner.engine.store.segment import ATTRIBUTES, Array, Segment

T = TypeVar("T")


class Postings(NamedTuple):
    which: Array
    """For each posting, the index of its feature among those asked for."""
    documents: Array
    counts: Array


class Matrix:
    """Arrays that it returns are indexed by document id, and `size` long."""

    def __init__(self, segments: list[Segment]) -> None:
        self.segments = segments
        self.size = 1 + max((int(ids.max(initial=0)) for s in segments for ids in (s.ids, s.dropped)), default=0)
        # The newest segment that names a document is the one that counts.
        self._owner = np.zeros(self.size, np.uint16)
        for number, segment in enumerate(segments, 1):
            self._owner[segment.ids] = number
            self._owner[segment.dropped] = 0
        self.live: Array = self._owner > 0
        owned = np.bincount(self._owner, minlength=len(segments) + 1)[1:]
        self.count = int(owned.sum())
        self.outdated = [len(segment.ids) - int(count) for segment, count in zip(segments, owned, strict=True)]
        """How many of each segment's documents have changed or gone since."""
        self._derived: dict[object, Any] = {}

    def __getitem__(self, attribute: str) -> Array:
        """One of `segment.ATTRIBUTES`; 0 where there is no document."""
        if (values := self._derived.get(attribute)) is None:
            values = self._derived[attribute] = self._gather(attribute)
        return cast(Array, values)

    def derived(self, key: object, compute: Callable[[], T]) -> T:
        """Computes something once for this state of the store."""
        if key not in self._derived:
            self._derived[key] = compute()
        return cast(T, self._derived[key])

    @cached_property
    def with_text(self) -> int:
        return int(np.count_nonzero(self["length"]))

    @cached_property
    def languages(self) -> dict[int, int]:
        """The number of documents by language."""
        return {code: count for code, count in enumerate(np.bincount(self["language"][self.live]).tolist()) if count}

    def languages_with_text(self) -> dict[int, int]:
        counts = np.bincount(self["language"][self["length"] > 0]).tolist()
        return {code: count for code, count in enumerate(counts) if count}

    def postings(self, features: Array) -> Postings:
        return self._postings(Segment.locate, features)

    def term_postings(self, terms: Array) -> Postings:
        """As `postings` for these terms in each field in turn."""
        return self._postings(Segment.locate_terms, terms)

    def _postings(self, locate: Callable[[Segment, Array], tuple[Array, Array, Array]], wanted: Array) -> Postings:
        wanted, found = wanted.astype(np.uint32, copy=False), []
        for number, segment in enumerate(self.segments):
            which, starts, sizes = locate(segment, wanted)
            if len(which):
                found.append(self._current(number, Postings(which.repeat(sizes), *segment.postings(starts, sizes))))
        if len(found) == 1:
            return found[0]
        if not found:
            return Postings(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.float32))
        return Postings(*map(np.concatenate, zip(*found, strict=True)))

    def everything(self) -> Iterator[Postings]:
        """All postings, a segment at a time. `which` is the feature itself."""
        for number, segment in enumerate(self.segments):
            yield self._current(number, Postings(*segment.everything()))

    def frequencies(self, features: Array) -> Array:
        """How many documents have each feature, quickly but roughly: outdated rows of a segment count too."""
        features = features.astype(np.uint32, copy=False)
        total = np.zeros(len(features), np.intp)
        for segment in self.segments:
            which, _, sizes = segment.locate(features)
            total[which] += sizes
        return total

    def exact_frequencies(self) -> Array:
        """How many documents have each feature, by feature. It takes a pass over all postings."""
        total = np.zeros(
            1 + max((int(segment.features.max(initial=0)) for segment in self.segments), default=0), np.intp
        )
        for postings in self.everything():
            total += np.bincount(postings.which, minlength=len(total))
        return total

    def _current(self, number: int, postings: Postings) -> Postings:
        if not self.outdated[number]:
            return postings
        kept = self._owner[postings.documents] == number + 1
        return Postings(*(array[kept] for array in postings))

    def _gather(self, attribute: str) -> Array:
        values = np.zeros(self.size, ATTRIBUTES[attribute])
        for segment in self.segments:
            values[segment.ids] = segment.arrays[attribute]
        if attribute == "modified":
            # New mail changes a mailbox's time without rewriting the rows of its messages. Its own row is current.
            files, own = self["file"], self.live & ~self["member"]
            by_file = np.zeros(files.max() + 1, values.dtype)
            by_file[files] = values
            by_file[files[own]] = values[own]
            values = by_file[files]
        values[~self.live] = 0
        return values
