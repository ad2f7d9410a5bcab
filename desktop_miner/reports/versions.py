"""Versions of one document, told by the text in the index, whatever their formats."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from desktop_miner.mining import minhash
from desktop_miner.model import Progress
from desktop_miner.store.copies import Candidate
from desktop_miner.store.index import Index
from desktop_miner.store.kept import Kept
from desktop_miner.store.segment import Array
from desktop_miner.text.months import MONTHS
from desktop_miner.text.tokens import spaced, without_accents

_BATCH = 500
_DRAFT = 0.7
_COMPARED = 20


def learn(index: Index, documents: Array, texts: Array, report: Callable[[Progress], object]) -> dict[int, bytes]:
    """Signatures by text hash for these documents, worked out for the texts that have none kept yet."""
    examples = dict(zip(texts[texts != 0].tolist(), documents[texts != 0].tolist(), strict=True))
    with closing(Kept(index.home, "minhash")) as kept:
        known = kept.get(examples)
        missing = [document for text, document in examples.items() if text not in known]
        for start in range(0, len(missing), _BATCH):
            progress, fresh = Progress("mining", start, len(missing)), {}
            # A transaction a batch, or the log of the index would grow. Meanwhile an id may pass to another text.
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


def replaces(index: Index, signatures: dict[int, bytes], kept: Candidate, other: Candidate) -> bool:
    """Whether `other` is only a draft of `kept`. Bills of one template are near too, but differ in their figures."""
    if (alike := similarity(signatures, kept.text_hash, other.text_hash)) == 1 or alike < _DRAFT:
        return alike == 1
    with index.reading():
        records = index.catalog.documents(
            filter(None, (index.catalog.document_id(one.path, None) for one in (kept, other)))
        )
        texts = [
            {word for block in _words(index, one.id, min(one.blocks, _COMPARED)) for word in block} for one in records
        ]
    if len(texts) < 2:
        return False
    lost = texts[1] - texts[0]
    return not any(re.search(rb"\d", word) or word.decode() in MONTHS for word in lost)


def _words(index: Index, document: int, blocks: int) -> Iterator[list[bytes]]:
    for number in range(blocks):
        yield without_accents(spaced(index.texts.text(document, number, 1)[1])).split()
