"""A profile's examples: finding them, and reading their counts and paragraphs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from desktop_miner.engine import corpus
from desktop_miner.engine.indexing.pool import read_unindexed
from desktop_miner.engine.store import vectors
from desktop_miner.engine.store.clusters import places
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import feature_of
from desktop_miner.engine.store.user_profiles import Example
from desktop_miner.engine.store.vectors import Rows
from desktop_miner.engine.text import secrets, sentences, tokens
from desktop_miner.engine.text.languages import LANGUAGES, stems, stop_words
from desktop_miner.errors import MinerError
from desktop_miner.features.profiles.patterns import Transactions
from desktop_miner.model import Place

MOST_EXAMPLES = 500
# About 500 pages.
_MOST_BLOCKS = 48
_FEW_PARAGRAPHS = 10
_LONG_PARAGRAPH = 2000


class LoadedExample(NamedTuple):
    """An example with its present term counts."""

    example: Example
    document: int
    """0 for a file outside the library."""
    row: Rows
    language: int
    text: str | None
    """Only for a file outside the library; the others have theirs in the index."""


def expand(index: Index, given: Iterable[Place], liked: bool) -> Iterator[Example]:
    """A folder stands for its documents, and a mailbox or archive without text of its own for its members."""
    matrix = index.snapshots.matrix()
    for place in given:
        document = index.catalog.document_id(place.path, place.member)
        if document and (matrix["length"][document] or place.member):
            documents = np.array([document])[matrix["length"][[document]] > 0]
        elif document:
            documents = np.flatnonzero((matrix["file"] == matrix["file"][document]) & (matrix["length"] > 0))
        elif place.member:
            raise MinerError(f"The index has no '{place.member}' in {place.path}.")
        elif os.path.isdir(place.path):
            documents = np.flatnonzero(corpus.within(index, place.path))
        elif os.path.isfile(place.path):
            yield Example(place, 0, liked)
            continue
        else:
            raise MinerError(f"There is no file {place.path}.")
        if not len(documents):
            raise MinerError(f"{place.path} has no indexed text to learn from.")
        for found, text in zip(places(index, documents), matrix["text"][documents].tolist(), strict=True):
            yield Example(found, text, liked)


def locate(index: Index, example: Example) -> tuple[Example, int] | None:
    """The example with its present text, and its id. None if it is gone."""
    texts, place = index.snapshots.matrix()["text"], example.place
    if (document := index.catalog.document_id(place.path, place.member)) and texts[document]:
        return example._replace(text_hash=int(texts[document])), document
    if not example.text_hash:
        return (example, 0) if os.path.isfile(place.path) else None
    if not (file := index.catalog.file(place.path)):
        return None
    # A member's name can change when its mailbox or archive is written anew.
    same = np.flatnonzero((texts == example.text_hash) & (index.snapshots.matrix()["file"] == file.id))[:1]
    return (example._replace(place=places(index, same)[0]), int(same[0])) if len(same) else None


def load(index: Index, example: Example, document: int) -> LoadedExample:
    if document:
        language = int(index.snapshots.matrix()["language"][document])
        return LoadedExample(example, document, vectors.read(index.database, [document]), language, None)
    batch = read_unindexed(index.home, example.place.path)
    rows = vectors.from_counts(batch.counts, index.vocabulary.known_terms(batch.counts))
    at = max(range(len(batch.documents)), key=lambda entry: len(batch.documents[entry].text_words))
    own = rows.owners() == at
    text = "".join(block.text() for block in batch.documents[at].blocks[:_MOST_BLOCKS])
    row = Rows(rows.sizes[at : at + 1], rows.features[own], rows.counts[own])
    return LoadedExample(example, 0, row, batch.counts.languages[at], text)


def stacked(samples: Sequence[LoadedExample]) -> Rows:
    return joined([vectors.unpack([]), *(each.row for each in samples)])


def joined(parts: Sequence[Rows]) -> Rows:
    sizes, features, counts = zip(*parts, strict=True)
    return Rows(np.concatenate(sizes), np.concatenate(features), np.concatenate(counts))


def transactions(index: Index, each: LoadedExample) -> Transactions:
    """Its paragraphs, or in a short text its sentences, as features. Secrets and numbers are left out."""
    text = index.texts.text(each.document, 0, _MOST_BLOCKS)[1] if each.text is None else each.text
    language, parts = LANGUAGES[each.language], sentences.paragraphs(secrets.mask(text))
    few = len(parts) < _FEW_PARAGRAPHS
    units = [
        tokens.words(unit)
        for part in parts
        for unit in (sentences.split(part, language) if few or len(part) > _LONG_PARAGRAPH else [part])
    ]
    distinct = {word for unit in units for word in unit} - stop_words(language)
    words = [word for word in distinct if corpus.is_meaningful(word, language)]
    ids = index.vocabulary.term_ids(stemmed := stems(words, language))
    features = {word: feature_of(ids[stem]) for word, stem in zip(words, stemmed, strict=True) if stem in ids}
    return [[features[word] for word in unit if word in features] for unit in units]


def relocated(index: Index, given: list[Example]) -> list[Example]:
    """The examples at their present places. Missing ones are kept unchanged, since their drive may come back."""
    return [found[0] if (found := locate(index, example)) else example for example in given]
