"""Summaries, key phrases and entities of the library's documents, worked out when they are asked for."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from desktop_miner.engine.text.prose import prose, without_references
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.documents import document_texts
from desktop_miner.features.documents.sensitive.sensitive import kept_out
from desktop_miner.model import Place
from desktop_miner.values.documents import Entities, Keywords, Sentence, Summary

MOST_OF_A_SET = 50
_BLOCKS_OF_EACH = 1


def summary(space: Workspace, place: Place, sentences: int, query: str) -> Summary:
    return _summary(space, [document_texts.read(space, place)], sentences, query)


def summary_of_set(space: Workspace, places: Sequence[Place], sentences: int, query: str) -> Summary:
    """From the start of the first documents that have text and are not sensitive."""
    texts: list[document_texts.DocumentText] = []
    left_out, rest = 0, list(dict.fromkeys(places))
    while rest and len(texts) < MOST_OF_A_SET:
        some, rest = rest[: MOST_OF_A_SET - len(texts)], rest[MOST_OF_A_SET - len(texts) :]
        allowed = _not_sensitive(space, some)
        left_out += len(some) - len(allowed)
        read = (document_texts.read(space, place, _BLOCKS_OF_EACH) for place in allowed)
        texts += [text for text in read if text.text.strip()]
    found = _summary(space, texts, sentences, query)
    return Summary(found.sentences, len(texts), left_out, whole=not rest)


def keywords(space: Workspace, place: Place, limit: int) -> Keywords:
    from desktop_miner.features.documents.keyphrases import key_phrases

    text = document_texts.read(space, place)
    own = prose(text.pages)
    # A mail's subject is not in its text.
    if text.title and text.title not in own[:1000] and " " in text.title:
        own = f"{text.title}\n\n{own}"
    phrases = key_phrases(own, text.language, limit, partial(document_texts.rarity, space))
    return Keywords(place.path, place.member, phrases, text.whole)


def entities(space: Workspace, place: Place) -> Entities:
    from desktop_miner.features.documents.entities.extraction import extract

    text = document_texts.read(space, place)
    # The authors that a paper cites would bury the people that it is about.
    found = extract(without_references(text.text), text.language, text.written, text.title)
    return Entities(place.path, place.member, *found, text.whole)


def _summary(space: Workspace, texts: list[document_texts.DocumentText], sentences: int, query: str) -> Summary:
    from desktop_miner.features.documents.summary import summarize

    own = [(prose(text.pages), text.language) for text in texts]
    chosen = summarize(own, sentences, partial(document_texts.rarity, space), _plain_words(query))
    return Summary([Sentence(text, texts[number].place) for number, text in chosen], whole=all(t.whole for t in texts))


def _plain_words(query: str) -> str:
    """Filters and excluded words say nothing of what the reader is after."""
    return re.sub(r'(?<!\S)(?:-|NOT\s+|\w+:)(?:"[^"]*"|\[[^\]]*\]|\S+)', " ", query)


def _not_sensitive(space: Workspace, places: list[Place]) -> list[Place]:
    if not space.home.index.exists():
        return places
    with space.reading() as index:
        ids = [index.catalog.document_id(place.path, place.member) or 0 for place in places]
        out = kept_out(space, np.array(ids))
        return [place for place, document in zip(places, ids, strict=True) if not out[document]]
