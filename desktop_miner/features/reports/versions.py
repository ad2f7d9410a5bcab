"""Versions of one document, recognised by their text in the index, whatever their formats."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import lru_cache, partial

import numpy as np

from desktop_miner.engine.store.catalog import FileSummary
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.store.ocr_results import scanned_pages
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.dates import MONTHS
from desktop_miner.engine.text.tokens import spaced, without_accents
from desktop_miner.features.reports import minhash
from desktop_miner.features.reports.duplicate_groups import DiskFile
from desktop_miner.model import Progress

_BATCH = 500
_DRAFT = 0.7
_COMPARED = 20
_NEIGHBOURS = 200
"""In a long series, a file is compared with this many documents before it in time."""


def signatures_of(
    index: Index, documents: Array, texts: Array, report: Callable[[Progress], object]
) -> dict[int, bytes]:
    """These documents' MinHash signatures by text hash. Those not cached yet are computed."""
    examples = dict(zip(texts[texts != 0].tolist(), documents[texts != 0].tolist(), strict=True))
    with closing(Kept(index.home, "minhash")) as kept:
        known = kept.get(examples)
        missing = [document for text, document in examples.items() if text not in known]
        for start in range(0, len(missing), _BATCH):
            progress, fresh = Progress("mining", start, len(missing)), {}
            # One transaction for each batch, or the index's log would grow. Between them, an id may be reused.
            with index.reading():
                for record in index.catalog.documents(missing[start : start + _BATCH]):
                    if record.text_hash in examples:
                        report(progress)
                        found = minhash.signature(_words(index, record.id, record.blocks))
                        fresh[record.text_hash] = b"" if found is None else found.tobytes()
                kept.put(fresh.items())
            known |= fresh
    return {text: signature for text, signature in known.items() if signature}


def families(signatures: dict[int, bytes], threshold: float) -> dict[int, int]:
    """A number for each text, equal for the versions of one document."""
    table = np.frombuffer(b"".join(signatures.values()), np.uint16).reshape(-1, minhash.VALUES)
    return dict(zip(signatures, minhash.NearDuplicates(threshold).fit(table).labels_.tolist(), strict=True))


def similarity(signatures: dict[int, bytes], one: int, other: int) -> float:
    if one == other:
        return 1.0
    if one not in signatures or other not in signatures:
        return 0.0
    estimate = minhash.resemblance(*(np.frombuffer(signatures[text], np.uint16) for text in (one, other)))
    return min(round(float(estimate), 2), 0.99)


def draft_test(index: Index, signatures: dict[int, bytes]) -> Callable[[FileSummary, FileSummary], bool]:
    """A test of whether one file supersedes another. Bills of one template are similar but differ in figures."""

    # The file that is kept is compared with each of its group in turn.
    words_of = lru_cache(maxsize=2)(partial(_vocabulary, index))

    def replaces(kept: FileSummary, other: FileSummary) -> bool:
        # A picture is more than its words, and a scan with other words is another paper, not a draft.
        if other.kind == "picture":
            return other.hash is not None and other.hash == kept.hash
        alike = similarity(signatures, kept.text_hash, other.text_hash)
        if alike == 1 or alike < _DRAFT or _is_scan(index, other.path):
            return alike == 1
        staying, going = words_of(kept.path), words_of(other.path)
        if staying is None or going is None:
            return False
        return not any(re.search(rb"\d", word) or word.decode() in MONTHS for word in going - staying)

    return replaces


def by_document(index: Index, family: list[DiskFile]) -> list[list[DiskFile]]:
    """Splits a family of near texts so that the issues of one template, such as monthly bills, are apart."""
    if len(family) < 2:
        return [family]
    documents: list[tuple[set[bytes], list[DiskFile]]] = []
    of_text: dict[int, list[DiskFile]] = {}
    for one in sorted(family, key=lambda one: (one.file.stamp.mtime, one.file.path)):
        if one.file.text_hash not in of_text:
            words = _vocabulary(index, one.file.path) or ()
            figures = {word for word in words if word.isdigit() or word.decode() in MONTHS}
            near = (files for theirs, files in documents[-_NEIGHBOURS:] if not _are_two_issues(figures, theirs))
            of_text[one.file.text_hash] = next(near, [])
            documents.append((figures, of_text[one.file.text_hash]))
        of_text[one.file.text_hash].append(one)
    return list({id(files): files for files in of_text.values()}.values())


def _are_two_issues(one: set[bytes], other: set[bytes]) -> bool:
    """Each has a month, or several numbers, that the other lacks. An edit adds, removes or corrects a number."""
    return all(len(own) > 1 or not all(word.isdigit() for word in own) for own in (one - other, other - one))


def _is_scan(index: Index, path: str) -> bool:
    with index.reading():
        return bool(scanned_pages(index, index.catalog.document_id(path, None) or 0, [1]))


def _vocabulary(index: Index, path: str) -> set[bytes] | None:
    with index.reading():
        if not (document := index.catalog.document_id(path, None)):
            return None
        blocks = min(index.catalog.documents([document])[0].blocks, _COMPARED)
        return {word for block in _words(index, document, blocks) for word in block}


def _words(index: Index, document: int, blocks: int) -> Iterator[list[bytes]]:
    for number in range(blocks):
        yield without_accents(spaced(index.texts.text(document, number, 1)[1])).split()
