"""Documents to what the stores hold. Text is split into words once, here, for all of them."""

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
from desktop_miner.engine.readers import Document
from desktop_miner.engine.store import blocks
from desktop_miner.engine.store.records import Batch, Counts, Entry, Name, Ocr, Reading, name_of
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
        self.readings: list[Reading] = []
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
        """An attachment is also found by the sender, the recipients and, lacking its own, the date of its `mail`."""
        self._added.append(_Added(document, file_name, position, optional_ocr, mail or document))
        self.size += sum(map(len, document.pages)) + 500

    def drop_last(self, entries: int) -> None:
        del self._added[len(self._added) - entries :]

    def take(self) -> Batch:
        """Each step runs over all documents before the next: the processor's caches make that far quicker."""
        added, readings, tally = self._added, self.readings, Tally()
        self._added, self.readings, self.size = [], [], 0
        pages = [[_composed(page) for page in one.document.pages] for one in added]
        split = [list(blocks.split(_PAGE_BREAK.join(each))) for each in pages]
        compress = zstandard.ZstdCompressor(level=1).compress
        packed = [[compress(block.encode()) for _, block in each] for each in split]
        names = [name_of(one.document.name or one.file_name) for one in added]
        people = [(one.document.author, one.mail.sender, one.mail.recipients) for one in added]
        labels = [labels_of(one.document.title, each) for one, each in zip(added, people, strict=True)]
        texts = [_words(*each, tally) for each in zip(split, names, labels, strict=True)]
        entries = []
        for at, (one, name, text) in enumerate(zip(added, names, texts, strict=True)):
            stored = list(zip((start for start, _ in split[at]), text.sketches, packed[at], strict=True))
            row = _row(one, name, people[at], pages[at], text)
            entries.append(Entry(row, name, labels[at], text.words, stored))
        return Batch(readings, entries, tally.finished())


class Tally:
    """The words of several documents."""

    def __init__(self) -> None:
        self._counts = Counts()
        # By language, each new word gets the next number.
        self._places: dict[int, dict[bytes, int]] = defaultdict(lambda: defaultdict(count().__next__))

    def add(self, language: int, text: Mapping[bytes, int], name: Name, labels: list[bytes]) -> None:
        words, totals = list(text), self._counts
        totals.sizes.append(len(words))
        for label in (name.spaced, labels[0], b" ".join(labels[1:])):
            distinct = set(label.split())
            words += distinct
            totals.sizes.append(len(distinct))
        totals.places.fromlist(list(map(self._places[language].__getitem__, words)))
        totals.counts.fromlist([*text.values(), *[1] * (len(words) - len(text))])
        totals.languages.append(language)

    def finished(self) -> Counts:
        for code, places in self._places.items():
            self._counts.words[code] = b" ".join([*places, b""])
            self._counts.keys[code] = array("Q", list(map(xxh3_64_intdigest, places, repeat(code))))
        return self._counts


def labels_of(title: str, people: tuple[str, str, str]) -> list[bytes]:
    """The words of title, author, sender and recipients."""
    return [spaced(text) if text else b"" for text in (title, *people)]


class _Text(NamedTuple):
    words: bytes
    """For the inverted index."""
    sketches: list[bytes | None]
    language: int
    hash: int


def _composed(page: str) -> str:
    return page if page.isascii() else unicodedata.normalize("NFC", page)


def _words(split: list[tuple[int, str]], name: Name, labels: list[bytes], tally: Tally) -> _Text:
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
        # Where the document has the whole word more often than this, the hyphen was only the printer's.
        if counts[halves.replace(b" ", b"")] < 2:
            counts.update([half for half in halves.split() if half not in counts])
    language, whole = LANGUAGES.index(detect(counts)), b" ".join(folded)
    tally.add(language, counts, name, labels)
    return _Text(whole, sketches, language, xxh3_64_intdigest(whole) >> 1 if counts else 0)


def _row(added: _Added, name: Name, people: tuple[str, str, str], pages: list[str], text: _Text) -> tuple[object, ...]:
    document, _, position, optional_ocr, mail = added
    kind = "mail" if document.sender else kind_of(name.format)
    ocr = Ocr.AWAITED if document.awaits_ocr else Ocr.OPTIONAL if kind == "picture" and optional_ocr else Ocr.NONE
    starts = None
    if document.paged:
        starts = array("I", accumulate((len(page) + len(_PAGE_BREAK) for page in pages[:-1]), initial=0)).tobytes()
    return (
        *(document.member or "", position, document.name if document.member else "", name.key, name.format, kind),
        *(document.size if document.member else None, document.title, *people, _seconds(document.date or mail.date)),
        *(text.language, starts, len(text.sketches), text.hash),
        *(document.state.value, document.reason, document.reader, int(ocr)),
    )


def _seconds(date: datetime | None) -> int | None:
    try:
        return int(date.timestamp()) if date else None
    except (OverflowError, OSError, ValueError):
        return None
