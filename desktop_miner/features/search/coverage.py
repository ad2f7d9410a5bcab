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
    weights = np.array([part.weight for part in parts], np.float32) ** _RARITY
    weights /= weights.sum()
    # Parts by documents: what counts wherever the passage is, and what counts only inside it.
    settled = np.array([part.settled[ids] for part in parts])
    loose = np.array([part.found[ids] for part in parts]) & ~settled
    loose_weights = weights * np.array([part.text_share for part in parts], np.float32)
    base, anywhere = weights @ settled, loose_weights @ loose
    for part, weight in zip(parts, weights, strict=True):
        if part.implied is not None:
            base += _IMPLIED * weight * (part.implied[ids] & ~part.found[ids])
    lengths = scorer.matrix["length"][ids]
    if lengths.max() <= _SHORT_TERMS:
        return np.asarray(base + anywhere)
    # Before it is read, a document is only sure to have its rarest word in some passage.
    together = (loose_weights[:, None] * loose).max(axis=0)
    apart = _SCATTERED + (1 - _SCATTERED) * np.minimum(1, _SHORT_TERMS / np.maximum(lengths, 1))
    trust = 1 / (1 + _BY_CHANCE * np.log(np.maximum(lengths / _SHORT_TERMS, 1)))
    least = others + base + trust * (together + apart * (anywhere - together))
    most = others + base + trust * anywhere
    bar = np.partition(least, -_CONTENDERS)[-_CONTENDERS] if len(ids) > _CONTENDERS else 0
    unsure = np.flatnonzero((most > least + 1e-3) & (most > bar))
    read = highest(unsure, most[unsure] + least[unsure], _MOST_READ).tolist()
    documents = scorer.index.catalog.documents(ids[read].tolist()) if read else []
    passages.fetch(documents)
    for at, document in zip(read, documents, strict=True):
        scorer.checkpoint()
        present = {passages.markers[place] for _, _, place in passages.best(document, _PASSAGE_CHARACTERS).marks}
        inside = np.array([not present.isdisjoint(part.markers) for part in parts])
        together[at] = max(together[at], loose_weights @ (inside & loose[:, at]))
    return np.asarray(base + trust * (together + apart * (anywhere - together)))
