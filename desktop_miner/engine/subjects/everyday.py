"""Which everyday subject, such as Car or Health, a document is about: by its words, and by meaning where that is on.

The subjects are listed in `resources/subjects.toml`. A *fit* is the probability that a document is about a subject.
A document's fits add up to less than 1; the rest is the probability that it is about none.
"""

import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from desktop_miner.engine.meaning.embedding_index import EmbeddingIndex
from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store import table
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Field, ReadBatch, field_of, term_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.languages import COMPOUNDING, LANGUAGES, stems
from desktop_miner.engine.text.tokens import words
from desktop_miner.engine.vectors import points
from desktop_miner.system.installation import resource
from desktop_miner.values.facts import TYPES

_LEAST_COMPOUND_START = 5
# Past these lengths, in terms, a text's words and its name and type count for less: a book mentions everything.
_SHORT_TEXT, _SHORT_PAPER = 120, 300
# By words alone, a subject with this many clues is as likely as none.
_CLUES_OF_NONE = 1.5
# With meaning, scores are cosines. A clue adds to a subject's; "none" has a head start and a floor.
_CLUE_WORTH, _HEAD_START, _FLOOR, _TEMPERATURE = 0.08, 0.2, 0.42, 0.07
SURE = 0.5
_LIKELY = 0.25
"""Among documents that are alike, this fit is enough for one of them to vote for a subject."""
# The share of a group's votes that one subject needs; and that two need together, and each.
_MAJORITY, _PAIR, _EACH_OF_A_PAIR = 0.5, 0.6, 0.25
_EVERYDAY_SHARE = 0.15
_FEW, _LEAST_PAPERS = 60, 0.1
_LEAST_MEAN = 0.35


@dataclass(frozen=True)
class SubjectList:
    names: list[str]
    descriptions: list[list[str]]
    others: list[str]
    """Descriptions of what is no everyday subject."""
    types: Array
    """Types of document by subjects: how many words the type is worth."""
    words: dict[str, list[list[str]]]
    """By language, the folded words of each subject."""
    vague: frozenset[str]
    """Folded words that name no subject."""


@cache
def subject_list() -> SubjectList:
    listed = tomllib.loads(resource("subjects.toml").read_text("utf-8"))
    subjects = listed["subjects"].values()
    spoken = [language for language in LANGUAGES if any(language in each for each in subjects)]
    return SubjectList(
        list(listed["subjects"]),
        [[name, *each["about"]] for name, each in listed["subjects"].items()],
        listed["other"],
        np.array([[each.get("types", {}).get(kind, 0) for each in subjects] for kind in TYPES], np.float32),
        {language: [folded_words(each.get(language, "")) for each in subjects] for language in spoken},
        frozenset(folded_words(listed["vague"])),
    )


def no_fits(count: int) -> Array:
    return np.zeros((count, len(subject_list().names)), np.float32)


def folded_words(text: str) -> list[str]:
    return words(unaccent(text.casefold()))


def word_table(index: Index, documents: Array, for_subjects: bool = True) -> table.Table:
    """Counts without recurring text. Subjects are also told by names, and by words that only one document has."""
    found = (
        table.table(index, documents, (Field.TEXT, Field.NAME), 1) if for_subjects else table.table(index, documents)
    )
    return recurring.without_recurring(index, found)


class Subjects:
    """Gives fits, as documents by subjects. Use it inside a reading transaction."""

    def __init__(self, index: Index, embeddings: EmbeddingIndex | None) -> None:
        self._index, self._embeddings, self._matrix = index, embeddings, index.snapshots.matrix()

    def apply_to(self, documents: Array) -> bool:
        """Whether these are a household's papers, or too few for their own words to tell their subjects.

        News and discussions also mention cars and taxes, but group far better by their own words.
        """
        facts = self._index.facts.columns()
        papers = (facts["type"][documents] > 0) & (facts["issuer"][documents] > 0)
        return len(documents) <= _FEW or bool(papers.mean() >= _LEAST_PAPERS)

    def of_documents(self, documents: Array) -> Array:
        return self.of_table(word_table(self._index, documents))

    def of_table(self, found: table.Table) -> Array:
        """`found` is a `word_table`."""
        matrix, documents = self._matrix, found.documents
        types = self._index.facts.columns()["type"][documents]
        clues = self._clues(found, matrix["language"][documents], matrix["length"][documents], types)
        return self._fits(clues, self._embeddings.of_documents(matrix, documents) if self._embeddings else None)

    def of_unindexed(self, batch: ReadBatch) -> Array:
        """The fits of a file that was read but not stored: the mean over its documents."""
        texts = [document.text_words.decode() for document in batch.documents]
        # About half the words of a text are terms.
        lengths = np.array([len(text.split()) / 2 for text in texts])
        spoken = zip(texts, batch.counts.languages, strict=True)
        clues = _per_length(np.array([_clues_in(text.split(), LANGUAGES[code]) for text, code in spoken]), lengths)
        embedded = np.array([self._embeddings.of_unindexed(text) for text in texts]) if self._embeddings else None
        return np.asarray(np.average(self._fits(clues, embedded), 0, lengths + 1))

    def _clues(self, found: table.Table, languages: Array, lengths: Array, types: Array) -> Array:
        """How many of each subject's words and types a document has."""
        counts, terms = found.counts, term_of(found.features)
        damped = csr_array((_damped(counts.data), counts.indices, counts.indptr), shape=counts.shape)
        in_text = (field_of(found.features) == Field.TEXT)[:, None]
        by_name = subject_list().types[types]
        by_text = np.zeros_like(by_name)
        for code in np.unique(languages).tolist():
            if LANGUAGES[code] in subject_list().words:
                wanted = self._matrix.derived(("subject terms", code), partial(self._terms, LANGUAGES[code]))
                belongs, rows = np.column_stack([np.isin(terms, each) for each in wanted]), languages == code
                for clues, columns in ((by_text, belongs & in_text), (by_name, belongs & ~in_text)):
                    clues[rows] += (damped @ csr_array(columns, dtype=np.float32))[rows].toarray()
        by_name *= np.minimum(_SHORT_PAPER / np.maximum(lengths, 1), 1)[:, None] ** 0.5
        return np.asarray(_per_length(by_text, lengths) + by_name, np.float32)

    def _terms(self, language: str) -> list[list[int]]:
        vocabulary, found = self._index.vocabulary, []
        for listed in subject_list().words[language]:
            terms = list(vocabulary.term_ids(stems(listed, language)).values())
            for start in _compound_starts(listed, language):
                terms += vocabulary.terms_starting_with(start).tolist()
            found.append(terms)
        return found

    def _fits(self, clues: Array, embedded: Array | None) -> Array:
        odds = np.expm1(1.2 * np.minimum(clues, 30))
        fits: Array = odds / (odds.sum(1, keepdims=True) + np.float32(np.expm1(1.2 * _CLUES_OF_NONE)))
        if self._embeddings and embedded is not None:
            key = "subject vectors", self._embeddings.model.store
            subjects, others = self._matrix.derived(key, partial(_described, self._embeddings))
            none = np.maximum((embedded @ others.T).max(1) + _HEAD_START, _FLOOR)
            scores = np.column_stack([embedded @ subjects.T + _CLUE_WORTH * clues, none])
            fits = np.where(embedded.any(1, keepdims=True), softmax(scores / _TEMPERATURE, 1)[:, :-1], fits)
        return fits


def _clues_in(folded: list[str], language: str) -> list[float]:
    """For each subject, its words in a text that is not indexed, and whose words the vocabulary may lack."""
    stem_of = dict(zip(folded, stems(folded, language), strict=True))
    counts, found = Counter(map(stem_of.__getitem__, folded)), []
    for listed in subject_list().words.get(language) or [[] for _ in subject_list().names]:
        starts = _compound_starts(listed, language)
        wanted = {*stems(listed, language), *(stem for word, stem in stem_of.items() if word.startswith(starts))}
        found.append(float(_damped(np.array([counts[stem] for stem in wanted])).sum()))
    return found


def _compound_starts(listed: list[str], language: str) -> tuple[str, ...]:
    return tuple(word for word in listed if language in COMPOUNDING and len(word) >= _LEAST_COMPOUND_START)


def _damped(counts: Array) -> Array:
    """A repeated word counts up to twice."""
    return np.asarray(np.minimum(np.sqrt(counts), 2))


def _per_length(clues: Array, lengths: Array) -> Array:
    return np.asarray(clues * np.minimum(_SHORT_TEXT / np.maximum(lengths, 1), 1)[:, None] ** 0.7)


def _described(embeddings: EmbeddingIndex) -> tuple[Array, Array]:
    """A vector for each subject, and one for each description of something else."""
    means = np.array([embeddings.of_texts(each).mean(0) for each in subject_list().descriptions])
    return points.unit(means), embeddings.of_texts(subject_list().others)


def subject_of_each(fits: Array) -> list[str | None]:
    return [subject_list().names[row.argmax()] if row.max() >= SURE else None for row in fits]


def subjects_present(fits: Array) -> int:
    """How many subjects have several of these documents.

    It is 0 where few documents have one: in any collection, some seem to by chance.
    """
    counts = np.count_nonzero(fits >= SURE, axis=0)
    several = counts >= max(3, 0.01 * len(fits))
    return int(several.sum()) if counts[several].sum() >= _EVERYDAY_SHARE * len(fits) else 0


def main_subjects(fits: Array) -> list[str]:
    """As `subjects_of_group`; but documents on many everyday subjects get the two commonest."""
    if (found := subjects_of_group(fits)) or not len(fits) or fits.sum(1).mean() < SURE:
        return found
    first, second = np.argsort(-fits.sum(0), kind="stable")[:2]
    both = fits[:, second].sum() > fits[:, first].sum() / 3
    return [subject_list().names[at] for at in (first, second)[: 1 + both]]


def subjects_of_group(fits: Array) -> list[str]:
    """The subject of most of these documents; else the two that share most of them; else none."""
    if not len(fits):
        return []
    likely = fits.max(1) >= (_LIKELY if len(fits) > 2 else SURE)
    shares = np.bincount(fits.argmax(1), likely, fits.shape[1]) / len(fits)
    first, second = np.argsort(-shares, kind="stable")[:2]
    names, means = subject_list().names, fits.mean(0)
    if shares[first] >= _MAJORITY and shares[first] > 1.5 * shares[second] and means[first] >= _LEAST_MEAN:
        return [names[first]]
    pair = shares[second] >= _EACH_OF_A_PAIR and shares[first] + shares[second] >= _PAIR
    pair &= means[first] + means[second] >= SURE
    return [names[first], names[second]] if pair else []
