"""How much of a query a document has in one place: in its best passage, together with its name, title and folder.

Each part of the query weighs as much as it is rare. Words that a book has far apart count for little.
"""

import numpy as np

from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.features.search.matcher import Part
from desktop_miner.features.search.passages import Passages
from desktop_miner.features.search.scorer import Scorer

_PASSAGE_CHARACTERS = 1000
_SHORT_TERMS = 250
"""A document of no more terms, which is about a page, is one passage. It need not be read."""
_SCATTERED = 0.15
"""What a word counts when it is far from the others in a very long text."""
_BY_CHANCE = 0.05
"""The longer a text, the likelier it has any words somewhere. They count this much less with each factor of e."""
_RARITY = 1.5
"""Above 1, so that a rare name or number outweighs two common words."""
_IMPLIED = 0.7
_MOST_READ = 8
_CONTENDERS = 10
"""A long document is only read if it can get among this many."""
_SHARES = (0, 0.8, 0.8, 0.8, 0.7, 0.6, 0.4, 0.2, 0.1)
"""By the number of parts."""


def share_of_score(parts: list[Part]) -> float:
    """The rest of the score is BM25. A long query describes a subject, and no passage is expected to have all of it."""
    count = sum(part.weight > 0 and not part.is_bonus for part in parts)
    return _SHARES[count] if count < len(_SHARES) else 0


def of(scorer: Scorer, passages: Passages, parts: list[Part], ids: Array, others: Array) -> Array:
    """From 0 to 1, for each of `ids`. `others` is the rest of their scores, on the same scale."""
    parts = [part for part in parts if part.weight]
    total = sum(part.weight**_RARITY for part in parts)
    # What counts wherever the passage is, what counts only inside it, and the rarest word of the latter.
    base, anywhere, together = np.zeros((3, len(ids)), np.float32)
    loose = []
    for part in parts:
        weight, settled, found = np.float32(part.weight**_RARITY / total), part.settled.take(ids), part.found.take(ids)
        base += settled * weight
        if part.implied is not None:
            base += (part.implied.take(ids) > found) * (_IMPLIED * weight)
        loose.append((found > settled) * (part.text_share * weight))
        anywhere += loose[-1]
        np.maximum(together, loose[-1], out=together)
    # In pages, and at least one.
    lengths = np.maximum(scorer.matrix["length"].take(ids).astype(np.float32), _SHORT_TERMS) / _SHORT_TERMS
    trust = 1 / (1 + _BY_CHANCE * np.log(lengths))
    if len(parts) == 1:
        return np.asarray(base + trust * anywhere)
    # Before it is read, a document is only sure to have its rarest word in some passage.
    apart = _SCATTERED + (1 - _SCATTERED) / lengths
    covered = base + trust * (together + apart * (anywhere - together))
    least, most = others + covered, others + base + trust * anywhere
    bar = np.partition(least, -_CONTENDERS)[-_CONTENDERS] if len(ids) > _CONTENDERS else 0
    unsure = (most > np.maximum(least + 1e-3, bar)).nonzero()[0]
    read = highest(unsure, most[unsure] + least[unsure], _MOST_READ).tolist()
    documents = scorer.index.catalog.documents(ids[read].tolist()) if read else []
    passages.fetch(documents)
    for at, document in zip(read, documents, strict=True):
        scorer.checkpoint()
        present = {passages.markers[place] for _, _, place in passages.best(document, _PASSAGE_CHARACTERS).marks}
        inside = sum(own[at] for part, own in zip(parts, loose, strict=True) if not present.isdisjoint(part.markers))
        covered[at] += trust[at] * (1 - apart[at]) * max(0, inside - together[at])
    return np.asarray(covered)
