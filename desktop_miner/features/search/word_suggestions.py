"""Near spellings, "did you mean" and completions, all from the user's own vocabulary."""

import re
import string

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.inverted import near, phrase
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import LONGEST_WORD, Field, feature_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.vocabulary import Vocabulary
from desktop_miner.engine.text.characters import fold, unaccent
from desktop_miner.engine.text.languages import LANGUAGES, stop_words
from desktop_miner.engine.text.marking import Words
from desktop_miner.engine.text.secrets import MASK, mask
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.features.search.passages import Passages
from desktop_miner.features.search.query import PlainWord
from desktop_miner.features.search.questions import ASKING, CUES
from desktop_miner.features.search.snippets import snippets
from desktop_miner.values.tags import tag_filter

_MOST_CORRECTIONS = _SAMPLED_DOCUMENTS = 5
_FAR_COMMONER = 20
_MOST_CANDIDATES = 4
_NEAR = 8

_Forms = list[tuple[int, int, str]]
"""Term, language and word."""


def near_spellings(vocabulary: Vocabulary, word: str, edits: int) -> _Forms:
    """Known words within `edits` edits; a swap of two letters is one. Two edits must spare the first two letters."""
    if len(word) > LONGEST_WORD:
        return []
    found = vocabulary.among(_one_edit_away(word))
    if edits > 1:
        from rapidfuzz.distance import OSA

        similar = vocabulary.starting_with(word[:2], lengths=(len(word) - edits, len(word) + edits))
        found += [row for row in similar if OSA.distance(word, row[2], score_cutoff=edits) <= edits]
    return found


def _one_edit_away(word: str) -> set[str]:
    # The word's own alphabet: Unicode keeps each in a block of 128.
    block = ord(max(word)) & ~127
    letters = (
        string.ascii_lowercase + string.digits if word.isascii() else fold("".join(map(chr, range(block, block + 128))))
    )
    middles = {*letters.replace(" ", ""), ""}
    edited = {
        word[:at] + middle + word[at + gap :] for at in range(len(word) + 1) for gap in (0, 1) for middle in middles
    }
    return edited | {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)}


def did_you_mean(index: Index, matrix: Matrix, query: str, typos: dict[PlainWord, int]) -> str | None:
    """`typos` has each word's number of documents. Documents have typos too, so a correction must be far commoner."""
    corrected = query
    for node, holding in sorted(typos.items(), key=lambda item: item[1])[:_MOST_CORRECTIONS]:
        word = unaccent(node.words[0])
        if len(node.words) > 1 or len(word) < 4 or not word.isalpha() or _is_function_word(node.words[0]):
            continue
        for edits in (1, 2) if len(word) > 6 else (1,):
            rows = [row for row in near_spellings(index.vocabulary, word, edits) if row[2] != word]
            best = _likeliest(index, _commonest(index, matrix, rows, _MOST_CANDIDATES), word, query)
            if best and index.inverted.frequency(fold(best)) >= _FAR_COMMONER * holding:
                replacement = re.sub(r"[^\W_]+", best, node.typed, count=1)
                typed = re.compile(rf"(?<![^\s(]){re.escape(node.typed)}(?![^\s)])")
                corrected = typed.sub(replacement.replace("\\", r"\\"), corrected)
                break
    return corrected if corrected != query else None


def _likeliest(index: Index, candidates: list[str], word: str, query: str) -> str | None:
    """`candidates` are commonest first. Preferred is one that some document has near the query's other words, then
    one with the same first letter, since that is seldom mistyped.
    """
    if len(candidates) < 2:
        return next(iter(candidates), None)
    others = [other for other in fold(query).split() if other != word and not _is_function_word(other)]

    def merit(candidate: str) -> tuple[int, bool]:
        folded = fold(candidate)
        company = sum(index.inverted.holds(near([folded, other], _NEAR)) for other in others[:_MOST_CANDIDATES])
        return company, folded[0] == word[0]

    return max(candidates, key=merit)


def _is_function_word(word: str) -> bool:
    """A question in a language that the library lacks is full of these, and they are spelt right."""
    return unaccent(word) in ASKING | CUES or any(word in stop_words(language) for language in LANGUAGES[:7])


def complete(index: Index, matrix: Matrix, text: str, limit: int) -> list[str]:
    """`text` with its last word completed, commonest first. After `tag:`, with a tag."""
    if typed := re.search(r'(?<!\w)tag:("[^"]*|[^"\s]*)$', text, re.IGNORECASE):
        tags = [tag for tag in index.tagged.names() if tag.casefold().startswith(typed[1].lstrip('"').casefold())]
        return [text[: typed.start()] + tag_filter(tag) for tag in tags[:limit]]
    last = re.search(r"(?<![\w:])[^\W_]{2,40}$", text[-41:])
    prefix = fold(last[0]) if last else ""
    if not last or not prefix.isalnum() or is_unspaced(prefix):
        return []
    # Two letters start tens of thousands of words, so only those of the commonest terms are fetched.
    terms = _commonest_terms(matrix, index.vocabulary.terms_starting_with(prefix), limit)
    candidates = [row for row in index.vocabulary.forms(terms) if row[2].startswith(prefix)]
    return [text[: -len(last[0])] + word for word in _commonest(index, matrix, candidates, limit)]


def _commonest(index: Index, matrix: Matrix, candidates: _Forms, limit: int) -> list[str]:
    """The commonest form of each of the commonest terms, as documents spell it."""
    forms: dict[int, _Forms] = {}
    for candidate in candidates:
        forms.setdefault(candidate[0], []).append(candidate)
    words: dict[str, None] = {}
    for term in _commonest_terms(matrix, np.array(sorted(forms), np.int64), limit):
        words |= {word: None for word in index.commonest_forms(forms[term]).values() if not is_secret(index, word)}
        if len(words) == limit:
            break
    return list(words)


def _commonest_terms(matrix: Matrix, terms: Array, limit: int) -> list[int]:
    """Enough of them for `limit` words, since some are secret or no longer in any document."""
    frequencies = matrix.frequencies(feature_of(terms[:, None], np.arange(len(Field))).ravel())
    return (
        list(highest(terms, frequencies.reshape(-1, len(Field)).sum(axis=1), 10 * limit).tolist()) if limit > 0 else []
    )


def is_secret(index: Index, word: str) -> bool:
    """Whether the word is masked in all of a sample of its documents, as a password or part of a card number is."""
    folded = fold(word)
    documents = index.catalog.documents(index.inverted.some_texts_with(folded, _SAMPLED_DOCUMENTS))
    shown = (snippets(Passages(index.texts, [Words([folded])]), [document])[0] for document in documents)
    if not all(any(MASK in one.text[start:end] for start, end in one.marks) for one in shown):
        return False
    titled = index.catalog.documents(index.inverted.in_field("title", phrase([folded]))[:_SAMPLED_DOCUMENTS].tolist())
    return bool(documents or titled) and all(folded not in fold(mask(one.title)).split() for one in titled)
