"""Turns documents into the rows that the stores hold. Text is split into words once, here, for all of them."""

import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime
from itertools import accumulate, count, repeat
from typing import NamedTuple

import zstandard
from xxhash import xxh3_64_intdigest

from desktop_miner.engine.kinds import kind_of
from desktop_miner.engine.metadata import FROM_MAIL, Metadata
from desktop_miner.engine.readers import Document
from desktop_miner.engine.store import blocks
from desktop_miner.engine.store.blocks import Block
from desktop_miner.engine.store.records import (
    AnalysedDocument,
    AnalysedText,
    DocumentRow,
    FileResult,
    Labels,
    Name,
    OcrNeed,
    ReadBatch,
    WordCounts,
    name_of,
)
from desktop_miner.engine.text.languages import LANGUAGES, detect
from desktop_miner.engine.text.tokens import BARRIER, hyphenated_readings, spaced, without_accents

_PAGE_BREAK = "\n\n"
_APART = f" {BARRIER} ".encode()


class _Added(NamedTuple):
    document: Document
    file_name: str
    position: int
    optional_ocr: bool
    mail: Document


class Analyser:
    """Collects documents, and makes a batch of them."""

    def __init__(self) -> None:
        self.files: list[FileResult] = []
        self.size = 0
        self._added: list[_Added] = []

    def add(
        self,
        document: Document,
        file_name: str,
        position: int = 0,
        optional_ocr: bool = True,
        mail: Document | None = None,
    ) -> None:
        """An attachment takes the `FROM_MAIL` fields of its `mail` and, lacking its own, the date."""
        self._added.append(_Added(document, file_name, position, optional_ocr, mail or document))
        self.size += sum(map(len, document.pages)) + 500

    def drop_last(self, documents: int) -> None:
        del self._added[len(self._added) - documents :]

    def take(self) -> ReadBatch:
        """Each step runs over all documents before the next: the processor's caches make that far quicker."""
        added, files, counter = self._added, self.files, WordCounter()
        self._added, self.files, self.size = [], [], 0
        pages = [[_composed(page) for page in one.document.pages] for one in added]
        split = [list(blocks.split(_PAGE_BREAK.join(each))) for each in pages]
        compress = zstandard.ZstdCompressor(level=1).compress
        packed = [[compress(block.encode()) for _, block in each] for each in split]
        metadata = list(map(_metadata, added))
        labels = list(map(labels_of, [one.document.name or one.file_name for one in added], metadata))
        texts = [analyse_text(*each, counter) for each in zip(split, labels, strict=True)]
        documents = []
        for at, (one, text) in enumerate(zip(added, texts, strict=True)):
            row = _row(one, metadata[at], labels[at].name, pages[at], text)
            stored = list(map(Block, [start for start, _ in split[at]], text.sketches, packed[at]))
            documents.append(AnalysedDocument(row, labels[at], text.words, stored))
        return ReadBatch(files, documents, counter.finished())


class WordCounter:
    """Builds the `WordCounts` of several documents."""

    def __init__(self) -> None:
        self._counts = WordCounts()
        # By language, each new word gets the next number.
        self._places: dict[int, dict[bytes, int]] = defaultdict(lambda: defaultdict(count().__next__))

    def add(self, language: int, text: Mapping[bytes, int], labels: Labels) -> None:
        words, totals = list(text), self._counts
        totals.sizes.append(len(words))
        title, *people = labels.metadata
        # In the order of `Field`.
        for label in (labels.name.spaced, title, b" ".join(people)):
            distinct = set(label.split())
            words += distinct
            totals.sizes.append(len(distinct))
        totals.places.fromlist(list(map(self._places[language].__getitem__, words)))
        totals.counts.fromlist([*text.values(), *[1] * (len(words) - len(text))])
        totals.languages.append(language)

    def finished(self) -> WordCounts:
        for code, places in self._places.items():
            self._counts.words[code] = b" ".join([*places, b""])
            self._counts.keys[code] = array("Q", list(map(xxh3_64_intdigest, places, repeat(code))))
        return self._counts


def labels_of(name: str, metadata: Metadata) -> Labels:
    return Labels(name_of(name), [spaced(text) if text else b"" for text in metadata.search_texts()])


def _metadata(added: _Added) -> Metadata:
    if added.mail is added.document:
        return added.document
    return Metadata(**added.document.metadata() | {name: getattr(added.mail, name) for name in FROM_MAIL})


def _composed(page: str) -> str:
    return page if page.isascii() else unicodedata.normalize("NFC", page)


def analyse_text(split: list[tuple[int, str]], labels: Labels, counter: WordCounter) -> AnalysedText:
    """`split` has the start and text of each block. The words of text and labels are added to `counter`."""
    counts: Counter[bytes] = Counter()
    folded, sketches, hyphenated = [], list[bytes | None](), []
    for _, block in split:
        lowered = spaced(block)
        words = lowered.split()
        counts.update(words)
        folded.append(without_accents(lowered))
        if len(split) > 1:
            sketches.append(blocks.sketch(set(words) if lowered.isascii() else map(without_accents, set(words))))
        else:
            sketches.append(None)
        hyphenated += hyphenated_readings(block)
    for halves, context in hyphenated:
        folded.append(_APART + without_accents(context))
        # If the joined word occurs again in the document, the hyphen only broke the line: its halves are no words.
        if counts[halves.replace(b" ", b"")] < 2:
            counts.update([half for half in halves.split() if half not in counts])
    language, whole = LANGUAGES.index(detect(counts)), b" ".join(folded)
    counter.add(language, counts, labels)
    return AnalysedText(whole, sketches, language, xxh3_64_intdigest(whole) >> 1 if counts else 0)


def _row(added: _Added, metadata: Metadata, name: Name, pages: list[str], text: AnalysedText) -> DocumentRow:
    document, starts = added.document, None
    kind = "mail" if document.sender else kind_of(name.format)
    if document.paged:
        starts = array("I", accumulate((len(page) + len(_PAGE_BREAK) for page in pages[:-1]), initial=0)).tobytes()
    return DocumentRow(
        member=document.member or "",
        position=added.position,
        name=document.name if document.member else "",
        name_key=name.key,
        format=name.format,
        kind=kind,
        size=document.size if document.member else None,
        date=_seconds(document.date or added.mail.date),
        language=text.language,
        pages=starts,
        blocks=len(text.sketches),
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
