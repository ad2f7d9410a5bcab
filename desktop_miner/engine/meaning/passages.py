"""The stretches of a document that are embedded."""

from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.texts import Texts
from desktop_miner.engine.text.characters import LINE_HYPHEN

MOST_PASSAGES = 48
"""A longer document gets its start and an even spread of the rest, so that one book does not cost an hour."""

# About 256 tokens, the most that the model reads.
_LENGTH = 1100
_SHORTEST = 250
_FROM_THE_START = 16


def passages(texts: Texts, document: DocumentRecord) -> list[str]:
    found = []
    for number in _spread(document.blocks, MOST_PASSAGES, 1):
        text = " ".join(texts.text(document.id, number, 1)[1].replace(LINE_HYPHEN, "").split())
        start = 0
        while start < len(text):
            end = text.rfind(". ", start + _LENGTH // 2, start + _LENGTH) + 1 or start + _LENGTH
            end = len(text) if len(text) - start < _LENGTH + _SHORTEST else end
            found.append(text[start:end])
            start = end
    return [found[place] for place in _spread(len(found), MOST_PASSAGES, _FROM_THE_START)]


def _spread(count: int, most: int, first: int) -> list[int]:
    if count <= most:
        return list(range(count))
    return [*range(first), *(first + step * (count - first - 1) // (most - first - 1) for step in range(most - first))]
