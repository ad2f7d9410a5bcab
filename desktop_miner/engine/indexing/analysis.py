"""Turns documents into the rows that the stores hold. Text is split into words once, here, for all of them."""

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import accumulate, chain, filterfalse, islice
from typing import TYPE_CHECKING, NamedTuple

import zstandard
from xxhash import xxh3_64_intdigest

from desktop_miner.engine.kinds import kind_of
from desktop_miner.engine.metadata import FROM_MAIL, Metadata
from desktop_miner.engine.readers import Document
from desktop_miner.engine.store import blocks
from desktop_miner.engine.store.blocks import Block
from desktop_miner.engine.store.records import (
    AnalysedText,
    DocumentRow,
    FileResult,
    Labels,
    Name,
    OcrNeed,
    ReadBatch,
    SpooledParts,
    TextPart,
    name_of,
    row_values,
)
from desktop_miner.engine.text.tokens import BARRIER, hyphenated_readings, spaced, without_accents

if TYPE_CHECKING:
    from desktop_miner.engine.indexing.counting import WordCounter

_PAGE_BREAK = "\n\n"
_APART = f" {BARRIER} ".encode()
_PART_SIZE = blocks.PART_BLOCKS * blocks.BLOCK_SIZE
_OVERLAP_WORDS = 200
_MOST_LATER_WORDS = 200_000
_has_digit = re.compile(rb"[0-9]").search

Split = list[tuple[int, str]]
"""The start and text of some blocks."""


class LaterText:
    """Analyses the parts of a long text after the first, and sums them up in bounded memory.

    All their words go into the inverted index. Only those without a digit are counted, up to a limit: the numbers and
    identifiers of a table or log would fill the vocabulary, and say nothing of its subject.
    """

    def __init__(self, first: Split) -> None:
        self.counts: Counter[bytes] = Counter()
        self.hash = self.blocks = self.size = 0
        self._block_before = first[-1][1]

    def analyse(self, split: Split) -> TextPart:
        words, sketches, to_count = _analyse_blocks(split, sketched=True)
        counts = Counter(to_count.split())
        plain = list(filterfalse(_has_digit, counts))
        new = islice(filterfalse(self.counts.__contains__, plain), _MOST_LATER_WORDS - len(self.counts))
        self.counts.update({word: counts[word] for word in chain(filter(self.counts.__contains__, plain), new)})
        self.hash = xxh3_64_intdigest(words, self.hash)
        self.blocks += len(split)
        self.size += sum(len(block) for _, block in split)
        overlap = without_accents(spaced(self._block_before)).split()[-_OVERLAP_WORDS:]
        self._block_before = split[-1][1]
        return TextPart(b" ".join([*overlap, words]), _stored(split, sketches, zstandard.ZstdCompressor(level=1)))


class WordsOfBlocks:
    """Stands in for `ReadBatch.text_words` beside a segment. The writer seldom needs them, and they are bulky."""

    def __init__(self, batch: ReadBatch) -> None:
        self._blocks = batch.blocks

    def __iter__(self) -> Iterator[bytes]:
        for own in self._blocks:
            yield _analyse_blocks([(block.start, block.text()) for block in map(Block._make, own)], sketched=False)[0]


class _Added(NamedTuple):
    document: Document
    file_name: str
    position: int
    optional_ocr: bool
    mail: Document
    split: Split
    """Of a long text, the first part."""
    page_starts: bytes | None
    later: LaterText | None
    later_parts: SpooledParts | None


class Analyser:
    """Collects documents, and makes a batch of them. `spool` takes the later parts of long texts."""

    def __init__(self, spool: Callable[[Iterable[TextPart]], SpooledParts] | None = None) -> None:
        self.files: list[FileResult] = []
        self.size = 0
        self._added: list[_Added] = []
        self._spool = spool

    def add(
        self,
        document: Document,
        file_name: str,
        position: int = 0,
        optional_ocr: bool = True,
        mail: Document | None = None,
    ) -> int:
        """Returns the length of its text.

        An attachment takes the `FROM_MAIL` fields of its `mail` and, lacking its own, the date.
        """
        pages = list(map(_composed, document.pages))
        size, starts, later, spooled = sum(map(len, pages)), None, None, None
        if document.paged:
            starts = array("I", accumulate((len(page) + len(_PAGE_BREAK) for page in pages[:-1]), initial=0)).tobytes()
        if document.rest is None and size < _PART_SIZE // 2:
            split = list(blocks.split(_PAGE_BREAK.join(pages)))
        else:
            parts = blocks.split_in_parts(_pieces(pages, document.rest or ()))
            split = next(parts, [])
            size = sum(len(block) for _, block in split)
            if second := next(parts, None):
                assert self._spool, "a long text needs a spool"
                later = LaterText(split)
                spooled = self._spool(map(later.analyse, chain([second], parts)))
        # Else the whole of a long text would stay in memory until the batch is made.
        document.pages = []
        self._added.append(
            _Added(document, file_name, position, optional_ocr, mail or document, split, starts, later, spooled)
        )
        self.size += size + 500
        return size + (later.size if later else 0)

    def drop_last(self, documents: int) -> None:
        del self._added[len(self._added) - documents :]

    def take(self) -> ReadBatch:
        """Each step runs over all documents before the next: the processor's caches make that far quicker."""
        # Not at the top: a worker must limit NumPy's threads before it is loaded.
        from desktop_miner.engine.indexing.counting import WordCounter

        added, files, counter = self._added, self.files, WordCounter()
        self._added, self.files, self.size = [], [], 0
        metadata = list(map(_metadata, added))
        labels = list(map(labels_of, [one.document.name or one.file_name for one in added], metadata))
        texts = [analyse_text(one.split, own, counter, one.later) for one, own in zip(added, labels, strict=True)]
        counts, names = counter.finished(), [own.name for own in labels]
        compressor = zstandard.ZstdCompressor(level=1)
        stored = [_stored(one.split, text.sketches, compressor) for one, text in zip(added, texts, strict=True)]
        return ReadBatch(
            files,
            rows=list(map(row_values, map(_row, added, metadata, names, texts, counts.languages))),
            labels=list(map(Labels.folded, labels)),
            names=[name.folded for name in names],
            text_words=[text.words for text in texts],
            blocks=[list(map(tuple, each)) for each in stored],
            later_parts=[one.later_parts for one in added],
            counts=counts,
        )


def labels_of(name: str, metadata: Metadata) -> Labels:
    return Labels(name_of(name), [spaced(text) if text else b"" for text in metadata.search_texts()])


def _metadata(added: _Added) -> Metadata:
    if added.mail is added.document:
        return added.document
    return Metadata(**added.document.metadata() | {name: getattr(added.mail, name) for name in FROM_MAIL})


def _composed(page: str) -> str:
    return page if page.isascii() else unicodedata.normalize("NFC", page)


def _pieces(pages: list[str], rest: Iterable[str]) -> Iterator[str]:
    for number, page in enumerate(pages):
        yield _PAGE_BREAK if number else ""
        yield from (page[at : at + _PART_SIZE] for at in range(0, len(page), _PART_SIZE))
    yield from map(_composed, rest)


def _stored(split: Split, sketches: list[bytes | None], compressor: zstandard.ZstdCompressor) -> list[Block]:
    return [
        Block(start, sketch, compressor.compress(text.encode()))
        for (start, text), sketch in zip(split, sketches, strict=True)
    ]


def analyse_text(split: Split, labels: Labels, counter: "WordCounter", later: LaterText | None = None) -> AnalysedText:
    """The words of text and labels are added to `counter`. Of a long text, `split` is the first part."""
    words, sketches, to_count = _analyse_blocks(split, sketched=len(split) > 1)
    counter.add(to_count, labels, later.counts if later else None)
    has_words = later or (to_count and not to_count.isspace())
    return AnalysedText(words, sketches, xxh3_64_intdigest(words, later.hash if later else 0) >> 1 if has_words else 0)


def _analyse_blocks(split: Split, sketched: bool) -> tuple[bytes, list[bytes | None], bytes]:
    """The folded words, each block's sketch, and the words to count, which keep their accents."""
    lowered, folded, hyphenated = [], [], []
    for _, block in split:
        lowered.append(words := spaced(block))
        folded.append(without_accents(words))
        hyphenated += hyphenated_readings(block)
    sketches: list[bytes | None] = [None] * len(split)
    if sketched:
        from desktop_miner.engine.indexing.sketches import sketches as sketch_each

        sketches[:] = sketch_each(folded)
    if hyphenated:
        folded += [_APART + without_accents(context) for _, context in hyphenated]
        lowered += _halves_to_count([halves for halves, _ in hyphenated], lowered)
    return b" ".join(folded), sketches, b" ".join(lowered)


def _halves_to_count(pairs: list[bytes], lowered: list[bytes]) -> list[bytes]:
    """The halves of words with a hyphen at a line's end, where they are not in the text anyway."""
    wanted = {word for pair in pairs for word in (pair.replace(b" ", b""), *pair.split())}
    counts = Counter(word for words in lowered for word in filter(wanted.__contains__, words.split()))
    # If the joined word occurs again in the document, the hyphen only broke the line: its halves are no words.
    kept = [pair for pair in pairs if counts[pair.replace(b" ", b"")] < 2]
    return list({half for pair in kept for half in pair.split() if half not in counts})


def _row(added: _Added, metadata: Metadata, name: Name, text: AnalysedText, language: int) -> DocumentRow:
    document = added.document
    kind = "mail" if document.sender else kind_of(name.format)
    return DocumentRow(
        member=document.member or "",
        position=added.position,
        name=document.name if document.member else "",
        name_key=name.key,
        format=name.format,
        kind=kind,
        size=document.size if document.member else None,
        date=_seconds(document.date or added.mail.date),
        language=language,
        pages=added.page_starts,
        blocks=len(added.split) + (added.later.blocks if added.later else 0),
        text_hash=text.hash,
        state=document.state.value,
        reason=document.reason,
        reader=document.reader,
        ocr=int(_ocr_need(document, kind == "picture" and added.optional_ocr)),
        **metadata.metadata(),
    )


def _ocr_need(document: Document, optional: bool) -> OcrNeed:
    if document.awaits_ocr:
        return OcrNeed.AWAITED
    return OcrNeed.IMPROVABLE if document.ocr_improvable else OcrNeed.OPTIONAL if optional else OcrNeed.NONE


def _seconds(date: datetime | None) -> int | None:
    try:
        return int(date.timestamp()) if date else None
    except (OverflowError, OSError, ValueError):
        return None
