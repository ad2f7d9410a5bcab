"""Where in a text the query's words stand together. Ranking and snippets share this work, so a block is read once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.texts import Texts
from desktop_miner.engine.text.marking import FoldedText, Marker, Phrase

_MOST_MARKS = 40
_MOST_MARKERS = 24
_MOST_BLOCKS = 200
_USUAL_TRIES = 3

Mark = tuple[int, int, int]
"""Where a word of the query starts and ends in a text, and the place of its marker in the list."""


@dataclass(slots=True)
class MarkedBlock:
    number: int
    start: int
    """Its offset in the whole text."""
    text: str
    marks: list[Mark]
    """In order."""
    weight: float
    """Of the different markers in it."""


@dataclass(slots=True)
class Passage:
    block: MarkedBlock
    first: int
    """The place of its first mark among the block's."""
    length: int
    weight: float
    """Of the different markers in it."""

    @property
    def marks(self) -> list[Mark]:
        marks = self.block.marks[self.first :]
        return [mark for mark in marks if mark[0] < marks[0][0] + self.length]


def likely_markers(texts: Texts, document: DocumentRecord, markers: Sequence[Marker]) -> list[int]:
    """For each block, how many of the markers may be in it."""
    return [sum(flags) for flags in _possible(texts, document, markers)]


def _possible(texts: Texts, document: DocumentRecord, markers: Sequence[Marker]) -> list[list[bool]]:
    if document.blocks < 2:
        return [[True] * len(markers)] * document.blocks
    groups = [
        [[form] for form in m.forms] if isinstance(m, Phrase) else [] if m.prefix else [list(m.forms)] for m in markers
    ]
    return texts.likely(document.id, groups)


class Passages:
    """For one query. `weights` says how much each marker tells; one that it lacks counts 1."""

    def __init__(self, texts: Texts, markers: list[Marker], weights: Mapping[Marker, float] | None = None) -> None:
        self.texts, self.markers = texts, markers[:_MOST_MARKERS]
        self.weights = [(weights or {}).get(marker, 1.0) for marker in self.markers]
        self._stored: dict[tuple[int, int], tuple[int, str]] = {}
        self._marked: dict[tuple[int, int], MarkedBlock] = {}
        self._ceilings: dict[int, list[float]] = {}

    def fetch(self, documents: Iterable[DocumentRecord]) -> None:
        """Reads the documents of one block all at once, which is quicker."""
        if wanted := [(one.id, 0) for one in documents if one.blocks == 1 and (one.id, 0) not in self._stored]:
            self._stored |= self.texts.blocks(wanted)

    def best(self, document: DocumentRecord, length: int) -> Passage:
        """The first stretch of this many characters whose different markers weigh the most."""
        if document.blocks < 2:
            return self._best_in(self._block(document, 0), length)
        ceilings, best = self._block_ceilings(document), None
        # A block's sketch records whole words without their order, so phrases and prefixes may take many tries.
        exact = any(isinstance(marker, Phrase) or marker.prefix for marker in self.markers)
        for tried, number in enumerate(sorted(range(document.blocks), key=lambda at: -ceilings[at])[:_MOST_BLOCKS]):
            most = best.weight if best else 0
            if ceilings[number] <= most + 1e-6 or (best and tried >= _USUAL_TRIES and not exact):
                break
            if (passage := self._best_in(self._block(document, number), length)).weight > most:
                best = passage
        return best or Passage(self._block(document, 0), 0, length, 0)

    def _block_ceilings(self, document: DocumentRecord) -> list[float]:
        """For each block, the most that a passage in it can weigh."""
        if document.id not in self._ceilings:
            weights = [
                weight * (document.language not in marker.stop_in)
                for marker, weight in zip(self.markers, self.weights, strict=True)
            ]
            self._ceilings[document.id] = [
                sum(weight for weight, flag in zip(weights, flags, strict=True) if flag)
                for flags in _possible(self.texts, document, self.markers)
            ]
        return self._ceilings[document.id]

    def _block(self, document: DocumentRecord, number: int) -> MarkedBlock:
        key = (document.id, number)
        if (block := self._marked.get(key)) is None:
            start, text = self._stored.get(key) or (self.texts.text(*key, 1) if document.blocks else (0, ""))
            folded, marks, weight = FoldedText(text), [], 0.0
            for at, marker in enumerate(self.markers):
                if document.language not in marker.stop_in and (found := marker.find(folded, _MOST_MARKS)):
                    marks += [(begin, end, at) for begin, end in found]
                    weight += self.weights[at]
            marks.sort()
            block = self._marked[key] = MarkedBlock(number, start, text, marks, weight)
        return block

    def _best_in(self, block: MarkedBlock, length: int) -> Passage:
        marks, weights = block.marks, self.weights
        if not marks or weights[marks[0][2]] == block.weight:
            return Passage(block, 0, length, block.weight)
        inside, weight, end = [0] * len(weights), 0.0, 0
        most, chosen = 0.0, 0
        for first, (start, _, leaving) in enumerate(marks):
            while end < len(marks) and marks[end][0] < start + length:
                entering = marks[end][2]
                weight += 0 if inside[entering] else weights[entering]
                inside[entering] += 1
                end += 1
            if weight > most + 1e-6:
                most, chosen = weight, first
            if end == len(marks) or most > block.weight - 1e-6:
                break
            inside[leaving] -= 1
            weight -= 0 if inside[leaving] else weights[leaving]
        return Passage(block, chosen, length, most)
