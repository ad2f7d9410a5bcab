"""Documents to what the stores hold. Text is split into words once, here, for all of them."""

import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime
from itertools import accumulate, count, repeat

import zstandard
from xxhash import xxh3_64_intdigest

from desktop_miner.kinds import kind_of
from desktop_miner.readers import Document
from desktop_miner.store import blocks
from desktop_miner.store.records import Batch, Entry, Name, Ocr, name_of
from desktop_miner.text.languages import LANGUAGES, detect
from desktop_miner.text.tokens import BARRIER, hyphenated_readings, spaced, without_accents

_PAGE_BREAK = "\n\n"
_APART = f" {BARRIER} ".encode()


class Analyser:
    """Collects documents into a batch."""

    def __init__(self) -> None:
        self._compressor = zstandard.ZstdCompressor(level=1)
        self._start()

    def take(self) -> Batch:
        batch = self.batch
        for code, places in self._places.items():
            batch.counts.words[code] = words = list(places)
            batch.counts.keys[code] = array("Q", list(map(xxh3_64_intdigest, words, repeat(code))))
        self._start()
        return batch

    def add(
        self,
        document: Document,
        file_name: str,
        position: int = 0,
        optional_ocr: bool = True,
        mail: Document | None = None,
    ) -> None:
        """An attachment is also found by the sender, the recipients and, lacking its own, the date of its `mail`."""
        mail = mail or document
        pages = [page if page.isascii() else unicodedata.normalize("NFC", page) for page in document.pages]
        text = _PAGE_BREAK.join(pages)
        counts, text_words, stored = self._text(text)
        language = detect(counts)
        name = name_of(document.name or file_name)
        people = (document.author, mail.sender, mail.recipients)
        fields = self.add_labels(language, counts, name, document.title, people)
        kind = "mail" if document.sender else kind_of(name.format)
        ocr = Ocr.AWAITED if document.awaits_ocr else Ocr.OPTIONAL if kind == "picture" and optional_ocr else Ocr.NONE
        starts = None
        if document.paged:
            starts = array("I", accumulate((len(page) + len(_PAGE_BREAK) for page in pages[:-1]), initial=0)).tobytes()
        text_hash = xxh3_64_intdigest(text_words) >> 1 if counts else 0
        row = (
            *(document.member or "", position, document.name if document.member else "", name.key, name.format, kind),
            *(
                document.size if document.member else None,
                document.title,
                *people,
                _seconds(document.date or mail.date),
            ),
            *(LANGUAGES.index(language), starts, len(stored), text_hash),
            *(document.state.value, document.reason, document.reader, ocr.value),
        )
        self.batch.entries.append(Entry(row, name, fields, text_words, stored))
        self.size += len(text) + 500

    def add_labels(
        self, language: str, counts: Mapping[bytes, int], name: Name, title: str, people: tuple[str, str, str]
    ) -> tuple[bytes, ...]:
        """Count one document's words, field by field. Returns its fields' words for the inverted index."""
        fields = [spaced(text) if text else b"" for text in (title, *people)]
        words, totals, code = list(counts), self.batch.counts, LANGUAGES.index(language)
        totals.sizes.append(len(words))
        for label in (name.spaced, fields[0], b" ".join(fields[1:])):
            distinct = set(label.split())
            words += distinct
            totals.sizes.append(len(distinct))
        totals.places.fromlist(list(map(self._places[code].__getitem__, words)))
        totals.counts.fromlist([*counts.values(), *[1] * (len(words) - len(counts))])
        totals.languages.append(code)
        return tuple(map(without_accents, fields))

    def drop_last(self, entries: int) -> None:
        if entries:
            totals = self.batch.counts
            del self.batch.entries[-entries:], totals.languages[-entries:]
            del totals.sizes[-4 * entries :], totals.places[sum(totals.sizes) :], totals.counts[sum(totals.sizes) :]

    def _start(self) -> None:
        self.batch = Batch()
        self.size = 0
        # By language, each new word gets the next number.
        self._places: dict[int, dict[bytes, int]] = defaultdict(lambda: defaultdict(count().__next__))

    def _text(self, text: str) -> tuple[Counter[bytes], bytes, list[tuple[int, bytes | None, bytes]]]:
        counts: Counter[bytes] = Counter()
        folded, stored, hyphenated = [], [], []
        for start, block in blocks.split(text):
            lowered = spaced(block)
            words = lowered.split()
            counts.update(words)
            folded.append(without_accents(lowered))
            sketch = None
            if len(block) < len(text):
                sketch = blocks.sketch(set(words) if lowered.isascii() else map(without_accents, set(words)))
            stored.append((start, sketch, self._compressor.compress(block.encode())))
            hyphenated += hyphenated_readings(block)
        for halves, context in hyphenated:
            folded.append(_APART + without_accents(context))
            # Where the document has the whole word more often than this, the hyphen was only the printer's.
            if counts[halves.replace(b" ", b"")] < 2:
                counts.update([half for half in halves.split() if half not in counts])
        return counts, b" ".join(folded), stored


def _seconds(date: datetime | None) -> int | None:
    try:
        return int(date.timestamp()) if date else None
    except (OverflowError, OSError, ValueError):
        return None
