"""Which pieces of a document are embedded."""

import re

from desktop_miner.engine.meaning.models import Model
from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.characters import LINE_HYPHEN

_MOST_PASSAGES = 8
"""A longer document gets its start and an even spread of the rest, so that one book does not cost minutes."""
_FROM_THE_START = 4
_CHARACTERS_PER_TOKEN = 4.3
_LETTER, _DIGIT = re.compile(r"[^\W\d_]"), re.compile(r"\d")
_ADDRESS = re.compile(r"@|://|^www\.")


def of_document(index: Index, document: DocumentRecord, model: Model) -> list[str]:
    """Without the user's own name and address and senders' small print, which would make all letters alike."""
    blocks = _spread(document.blocks, _MOST_PASSAGES - _FROM_THE_START, 1)
    first, *others = [index.texts.text(document.id, number, 1)[1] for number in blocks] or [""]
    return of_text(" ".join([recurring.known(index).without(first), *others]), model)


def of_text(text: str, model: Model) -> list[str]:
    """At least one passage. Each is about as long as the model reads, and ends with a sentence where it can."""
    text = wording(text) or text.strip()
    length, start, found = int(model.most_tokens * _CHARACTERS_PER_TOKEN), 0, []
    while len(text) - start > length * 1.25:
        lowest, highest = start + length // 2, start + length
        end = text.rfind(". ", lowest, highest) + 1 or text.rfind(" ", lowest, highest) + 1 or highest
        found.append(text[start:end])
        start = end
    found.append(text[start:])
    return [found[place] for place in _spread(len(found), _MOST_PASSAGES, _FROM_THE_START)]


def wording(text: str) -> str:
    """Without numbers, references and addresses. They fill a passage with tokens that mean nothing to a model."""
    return " ".join(filter(_is_word, text.replace(LINE_HYPHEN, "").split()))


def _is_word(token: str) -> bool:
    if token.isalpha():
        return True
    letters = len(_LETTER.findall(token))
    return letters > 0 and letters >= len(_DIGIT.findall(token)) and not _ADDRESS.search(token)


def _spread(count: int, most: int, first: int) -> list[int]:
    if count <= most:
        return list(range(count))
    return [*range(first), *(first + step * (count - first - 1) // (most - first - 1) for step in range(most - first))]
