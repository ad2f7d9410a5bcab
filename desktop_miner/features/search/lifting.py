"""What was understood of a query lifts the documents that fit it. Its words still count as text, for less."""

from dataclasses import replace
from functools import reduce

import numpy as np

from desktop_miner.engine.store.segment import Array
from desktop_miner.features.search.matcher import Matcher, Matches, Part
from desktop_miner.features.search.parser import parse_field
from desktop_miner.features.search.plain_words import Reading
from desktop_miner.features.search.query import Clauses
from desktop_miner.features.search.scorer import Scorer

_AS_TEXT = 0.5
"""What the words count in the text of a document that does not fit them."""
_FIT = 2.0
"""On the scale of BM25, where one mention in a text is about 1."""
_LEAST_WEIGHT = 2.0
"""That of a word which one document in seven has. Whoever names a kind means it, however common it is."""
_BONUS_WEIGHT = 1.0
_PLAIN_TYPES = {f"type:{type}" for type in ("invoice", "receipt", "payslip", "credit-note", "quote", "reminder")}
"""Their words say no more than the type, unlike `lease` for a contract."""


def lift(scorer: Scorer, matches: Matches, readings: list[Reading]) -> None:
    """Changes the query's parts to follow the readings. A document that fits one does not lack its words."""
    if not readings:
        return
    matches.readings, fit_all = readings, matches.allowed
    understood = {node for reading in readings for node in reading.nodes}
    says_more = any(part.weight and part.node not in understood for part in matches.parts)
    all_understood = all(part.is_stop or part.node in understood for part in matches.parts)
    if matches.needs_a_word and matches.parts and (leads := {reading.lead for reading in readings} - {None}):
        # The preposition before a date or a place finds nothing on its own.
        matches.mask = matches.mask & np.any([part.found for part in matches.parts if part.node not in leads], axis=0)
    for reading in readings:
        fits = _fitting(scorer, reading)
        fit_all = fit_all & fits
        own = [part for part in matches.parts if part.node in reading.nodes]
        parts = _beside_words(scorer, own, fits) if reading.also_subject else [_for_words(scorer, reading, own, fits)]
        matches.parts = [part for part in matches.parts if part.node not in reading.nodes] + parts
        scorer.credit(f"({reading.filter})", fits * np.float32(_FIT * parts[-1].weight))
        for node in reading.nodes:
            matches.possible_typos.pop(node, None)
            if bits := matches.having.get(node.bare):
                matches.having[node.bare] = (np.frombuffer(bits, np.uint8) | np.packbits(fits)).tobytes()
        if reading.names_a_time:
            _as_one_word(matches, [node.bare for node in reading.phrase])
    if all_understood and any(reading.filter in _PLAIN_TYPES for reading in readings):
        matches.described = fit_all
    # One date or kind beside other words would add a great many files that have nothing to do with those.
    if len(readings) > 1 or not says_more:
        matches.mask = matches.mask | fit_all
    if matches.complete is not None:
        needed = (part.fitting for part in matches.parts if part.weight and not part.is_bonus)
        matches.complete = reduce(np.logical_and, needed, matches.allowed)


def _as_one_word(matches: Matches, words: list[str]) -> None:
    """A paper of another year lacks "last year", and not "year"."""
    if each := [np.frombuffer(matches.having.pop(word), np.uint8) for word in set(words) & matches.having.keys()]:
        matches.having[" ".join(words)] = reduce(np.bitwise_and, each).tobytes()


def _fitting(scorer: Scorer, reading: Reading) -> Array:
    # Not through `parse`, which would import Whoosh for the filter's colon.
    node = parse_field(reading.key, reading.filter.partition(":")[2], False)
    return (
        Matcher(Scorer(scorer.index, scorer.matrix, "strict")).match(Clauses((node,))).mask if node else scorer.mask([])
    )


def _for_words(scorer: Scorer, reading: Reading, own: list[Part], fits: Array) -> Part:
    """One part in place of the words' own. A text that says `photo` is not what `photos` asks for."""
    words = [part for part in own if not part.is_stop and part.node in reading.phrase]
    as_text = reduce(np.logical_and, (part.found for part in words)) if words else scorer.mask([])
    labelled = reduce(np.logical_and, (part.settled for part in words)) if words else as_text
    found = fits | as_text
    weight = max(scorer.idf(fits if fits.any() else found), _LEAST_WEIGHT) if found.any() else 0
    markers = [marker for part in words for marker in part.markers]
    return Part(None, weight, found, found, fits | labelled, markers, text_share=_AS_TEXT)


def _beside_words(scorer: Scorer, own: list[Part], fits: Array) -> list[Part]:
    """The words' own parts, which a document that fits now has even without the words; and a bonus for fitting."""
    if not fits.any():
        return [*own, Part(None, 0, fits, fits, fits, [], is_bonus=True)]
    parts = [replace(part, implied=fits, weight=0 if part.is_stop else scorer.idf(part.found | fits)) for part in own]
    return [*parts, Part(None, _BONUS_WEIGHT, fits, fits, fits, [], is_bonus=True)]
