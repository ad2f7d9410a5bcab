"""What was understood of a query lifts the documents that fit it. Its words still count as text, for less."""

from functools import reduce

import numpy as np

from desktop_miner.features.search.matcher import Matcher, Matches, Part
from desktop_miner.features.search.parser import parse
from desktop_miner.features.search.plain_words import Reading
from desktop_miner.features.search.scorer import Scorer

_AS_TEXT = 0.5
"""What the words count in the text of a document that does not fit them."""
_FIT = 2.0
"""On the scale of BM25, where one mention in a text is about 1."""
_LEAST_WEIGHT = 2.0
"""That of a word which one document in seven has. Whoever names a kind means it, however common it is."""


def lift(scorer: Scorer, matches: Matches, readings: list[Reading]) -> None:
    """Makes one part of each reading's words. A document that fits it does not lack them."""
    if not readings:
        return
    matches.readings, fit_all = readings, matches.allowed
    for reading in readings:
        fits = Matcher(Scorer(scorer.index, scorer.matrix, "strict")).match(parse(reading.filter)).mask
        fit_all = fit_all & fits
        own = [part for part in matches.parts if part.node in reading.nodes]
        words = [part for part in own if not part.is_stop] or own
        as_text = reduce(np.logical_and, (part.found for part in words)) if words else scorer.mask([])
        labelled = reduce(np.logical_and, (part.settled for part in words)) if words else as_text
        found = fits | as_text
        weight = max(scorer.idf(fits if fits.any() else found), _LEAST_WEIGHT) if found.any() else 0
        markers = [marker for part in words for marker in part.markers]
        matches.parts = [part for part in matches.parts if part.node not in reading.nodes]
        matches.parts.append(Part(None, weight, found, found, fits | labelled, markers, text_share=_AS_TEXT))
        scorer.credit(f"({reading.filter})", fits * np.float32(_FIT * weight))
        for node in reading.nodes:
            matches.possible_typos.pop(node, None)
            if node.bare in matches.having:
                matches.having[node.bare] = (
                    np.frombuffer(matches.having[node.bare], np.uint8) | np.packbits(fits)
                ).tobytes()
    # One date or kind beside other words would add a great many files that have nothing to do with those.
    if len(readings) > 1 or not any(part.node and part.weight for part in matches.parts):
        matches.mask = matches.mask | fit_all
    if matches.complete is not None:
        matches.complete = reduce(
            np.logical_and, (part.found for part in matches.parts if part.weight), matches.allowed
        )
