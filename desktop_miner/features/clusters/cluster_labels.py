"""Labels for clusters: an everyday subject, else the issuer and the phrases that set each apart from its siblings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import term_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.subjects.everyday import subjects_of_group
from desktop_miner.engine.subjects.series import thinned
from desktop_miner.engine.subjects.wording import LabelWords, are_photos, vague_words
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import legible, unaccent
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES, stop_words
from desktop_miner.engine.text.tagging import are_nouns, guess, lexicon
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.engine.vectors.kmeans import Labels, sums
from desktop_miner.features.clusters.scope import ScopeMatrix
from desktop_miner.features.documents.api import safe_words
from desktop_miner.features.search.api import shown_name
from desktop_miner.values.clusters import Cluster, Link
from desktop_miner.values.facts import TYPES
from desktop_miner.values.phrases import plural_type_name

# For each cluster: the number of candidate terms, of texts to read, and of characters to read in all.
_THOROUGH = 20, 30, 50_000
_QUICK = 12, 10, 10_000
_LEAST_LINK = 0.15
_LINKS_A_CLUSTER = 3
_TERMS = 8
_USES_A_TEXT = 300
_LABEL_LENGTH = 34
# An address, a path or `snake_case` stays in one piece, which is no word. Punctuation and line ends break a phrase.
_TOKEN = re.compile(r"[^\s,;:!?()\[\]{}<>\"“”«»|*]*\w|\S|\n| {3,}")
_SHAPES = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2))
PHOTOS = "Photos"
_ISSUER_SHARE = 0.7
_FEW_OF_A_LANGUAGE, _LONG_WORD = 10, 8
_KIND_NAMES = {"spreadsheet": "Spreadsheets", "presentation": "Presentations", "mail": "Mail", "picture": "Pictures"}
Words = tuple[str, ...]


class Labeller:
    def __init__(self, index: Index, data: ScopeMatrix, usable: Array, quick: bool) -> None:
        """Labels use only the words of rows marked in `usable`. `quick` reads less text."""
        self._index, self._data, self._usable = index, data, usable
        self._candidates, self._texts, self._characters = _QUICK if quick else _THOROUGH
        self._terms, self._words = term_of(data.features), LabelWords(index)

    def name(self, groups: Sequence[Array], siblings: int | None = None) -> list[Cluster]:
        """A cluster without places for each group of rows. Those after the first `siblings` are unions of these."""
        data, count = self._data, siblings or len(groups)
        whole = [rows[self._usable[rows]] for rows in groups]
        groups = [thinned(rows, data.series) for rows in whole]
        distinctive = distinctive_terms(data.weighted, groups, count, self._candidates)
        unnamed: list[Cluster] = []
        for every, rows, columns in zip(whole, groups, distinctive, strict=True):
            terms = self._with_issuer(rows, self._without_function_words(rows, self._phrases(rows, columns)))
            subjects = [PHOTOS] if 2 * are_photos(self._index, data.representatives[every]).sum() > len(every) else []
            subjects = subjects or subjects_of_group(data.fits[rows]) or subjects_of_group(data.fits[every])
            blank = "" if terms or subjects else self._various(every, {cluster.label for cluster in unnamed})
            unnamed.append(Cluster(blank, terms, [], tuple(subjects)))
        # A union may share its label with one of its parts.
        return [cluster for each in (unnamed[:count], *([one] for one in unnamed[count:])) for cluster in named(each)]

    def _various(self, rows: Array, taken: set[str]) -> str:
        """A label for rows that share no phrase: what most of them are, else the name of the most typical."""
        if not len(rows):
            return "Sensitive files"
        index, documents = self._index, self._data.representatives[rows]
        types, kinds = index.facts.columns()["type"][documents], index.snapshots.matrix()["kind"][documents]
        names = Counter(
            plural_type_name(TYPES[type]) if type else _KIND_NAMES.get(KINDS[kind], "Files")
            for type, kind in zip(types.tolist(), kinds.tolist(), strict=True)
        )
        [(name, count)] = names.most_common(1)
        label = "Other files" if 2 * count < len(rows) else f"Other {name.lower() if name.istitle() else name}"
        if label not in taken:
            return label
        points = self._data.points[rows]
        [typical] = index.catalog.documents([int(documents[(points @ points.sum(0)).argmax()])])
        return f"Files like {legible(shown_name(typical))}"

    def _without_function_words(self, rows: Array, terms: list[str]) -> list[str]:
        """Where few documents have a language, any of its words sets them apart, even "other" or "two".

        Only English has a lexicon to tell, so of such a language only phrases and long, capitalised words are kept.
        """
        languages = self._index.snapshots.matrix()["language"][self._data.representatives]
        is_rare = np.bincount(languages) < min(_FEW_OF_A_LANGUAGE, len(languages) / 5)
        if 2 * np.count_nonzero(is_rare[languages[rows]] & (languages[rows] != LANGUAGES.index(ENGLISH))) <= len(rows):
            return terms
        return [
            term for term in terms if " " in term or not (term.islower() or (term.istitle() and len(term) < _LONG_WORD))
        ]

    def _with_issuer(self, rows: Array, terms: list[str]) -> list[str]:
        """The issuer of most of the rows comes first, in place of the pieces of its name."""
        counts = np.bincount(self._data.issuers[rows], minlength=1)
        issuer = self._index.facts.columns().issuers.get(int(counts.argmax()), "").replace(",", "")
        if counts.max() < _ISSUER_SHARE * len(rows) or not self._words.allows(issuer.partition(" ")[0]):
            return terms
        pieces = set(issuer.casefold().split())
        return [issuer, *(term for term in terms if pieces.isdisjoint(term.casefold().split()))]

    def links(self, labels: Array, count: int) -> list[Link]:
        """Each cluster's nearest few, with the terms that give most to the cosine of their centroids."""
        centroids = sums(self._data.weighted, np.where(self._usable, labels, -1), count)
        centroids /= np.maximum(np.linalg.norm(centroids, axis=1, keepdims=True), 1e-12)
        # Terms that all clusters have do not link any two of them.
        special = np.maximum(centroids - np.median(centroids, axis=0) * (count > 3), 0)
        cosines = centroids @ centroids.T - np.eye(count)
        nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :_LINKS_A_CLUSTER].tolist()
        links = []
        for first, second in sorted({(min(at, to), max(at, to)) for at in range(count) for to in nearest[at]}):
            shared = special[first] * special[second]
            best = np.argsort(-shared, kind="stable")[:5]
            if cosines[first, second] >= _LEAST_LINK and (words := self._spelt(best[shared[best] > 0])):
                links.append(Link(first, second, round(float(cosines[first, second]), 3), words))
        return sorted(links, key=lambda link: -link.strength)

    def _phrases(self, rows: Array, columns: dict[int, float]) -> list[str]:
        index, scores = self._index, {int(self._terms[column]): score for column, score in columns.items()}
        words = {word: term for term, _, word in index.vocabulary.forms(scores)}
        # Rows are in order of hash, so the first are a fair sample, and the same one next time.
        documents = self._data.representatives[rows[: self._texts]].tolist()
        share, languages = self._characters // max(len(documents), 1), index.snapshots.matrix()["language"]
        texts = [
            (secrets.mask(text[:share].rpartition(" ")[0] if len(text) > share else text), LANGUAGES[languages[key]])
            for (key, _), (_, text) in index.texts.blocks((document, 0) for document in documents).items()
        ]
        without = recurring.known(index).without
        found = list(
            phrases(scores, words, [(without(text), language) for text, language in texts], self._words.allows)
        )
        # Unspaced scripts have no words to find, and a long text may use its terms only further on.
        unspaced = sum(map(is_unspaced, words)) > len(words) / 2
        if found and not unspaced:
            return found
        spelt = [word for word in self._words.among(self._spelt(list(columns))) if unspaced or names_a_subject(word)]
        return sorted(spelt[:_TERMS], key=lambda word: len(word) < 2)

    def _spelt(self, columns: Array | list[int]) -> list[str]:
        return list(filter(None, safe_words(self._index, self._data.features[columns])))


def distinctive_terms(
    weighted: csr_array, groups: Sequence[Labels], siblings: int, most: int
) -> list[dict[int, float]]:
    """For each group of rows, its best columns and their scores. The first `siblings` groups are disjoint.

    A term scores by its mean weight in the group, the share of the group that holds it, and how little the other
    documents and the nearest sibling use it.
    """
    width = weighted.shape[1]
    totals, holding = np.zeros((2, len(groups), width), np.float32)
    for number, rows in enumerate(groups):
        part = weighted[rows]
        totals[number], holding[number] = (np.bincount(part.indices, data, width) for data in (part.data, None))
    sizes = np.array([max(len(rows), 1) for rows in groups], np.float32)
    everything, count = totals[:siblings].sum(0), sizes[:siblings].sum()
    # A tiny sibling's means are mostly chance.
    means = totals[:siblings] / (sizes[:siblings, None] + 5)
    found = []
    for number, size in enumerate(sizes):
        # A word that three of a dozen documents share does not describe them.
        terms = np.flatnonzero(holding[number] >= min(max(min(size / 2, 4 + size / 20), 2), size))
        inside = totals[number, terms] / size
        outside = np.maximum(everything[terms] - totals[number, terms], 0) / max(count - size, 1)
        if number < siblings:
            outside = outside + np.delete(means[:, terms], number, 0).max(0, initial=0) / 3
        scores = inside * np.sqrt(holding[number, terms] / size) * (inside / (inside + outside + 1e-12)) ** 2
        best = np.argsort(-scores, kind="stable")[:most]
        found.append(dict(zip(terms[best].tolist(), scores[best].tolist(), strict=True)))
    return found


@dataclass
class _Use:
    """How the texts use one term."""

    documents: dict[int, int] = field(default_factory=dict)
    """The position of its first use in each text."""
    contexts: set[Words] = field(default_factory=set)
    phrases: defaultdict[Words, set[int]] = field(default_factory=lambda: defaultdict(set))


def phrases(
    scores: Mapping[int, float],
    words: Mapping[str, int],
    texts: Sequence[tuple[str, str]],
    allowed: Callable[[str], bool] = bool,
) -> dict[str, int]:
    """The best phrases as the texts spell them, each with its term. `words` gives the term of a folded word.

    `texts` are a sample of the cluster, each with its language.
    """
    uses: defaultdict[int, _Use] = defaultdict(_Use)
    spellings: defaultdict[Words, Counter[str]] = defaultdict(Counter)
    english: set[Words] = set()
    for number, (text, language) in enumerate(texts):
        tokens, stops = _TOKEN.findall(text), stop_words(language)
        lowered = list(map(str.lower, tokens))
        folded = lowered if text.isascii() else [w if w.isascii() else unaccent(w.casefold()) for w in lowered]
        for at in [at for at, word in enumerate(folded) if word in words][:_USES_A_TEXT]:
            use = uses[words[folded[at]]]
            use.documents.setdefault(number, at)
            use.contexts.add(tuple(lowered[max(at - 2, 0) : at + 3]))
            for before, after in _SHAPES:
                phrase = tuple(lowered[max(at - before, 0) : at + after + 1])
                if phrase[0] not in stops and phrase[-1] not in stops and _is_wording(phrase):
                    use.phrases[phrase].add(number)
                    spellings[phrase][" ".join(tokens[max(at - before, 0) : at + after + 1])] += 1
                    if language == ENGLISH:
                        english.add(phrase)
    ranked = []
    for term, use in uses.items():
        if (best := _best_phrase(use, english)) and allowed(_spelling(spellings[best])):
            # A subject occurs in varied contexts, or at the top of every text; a signature repeats in one context.
            count = len(use.documents)
            heading = 1.5 + 8 / (4 + max(use.documents.values()))
            variety = max(min(len(use.contexts) / count, 2), heading * (count / len(texts)) ** 2) * count**0.3
            if worth := _worth(_spelling(spellings[best]), best in english):
                ranked.append((scores[term] * variety * worth, best, term))
    found: dict[str, int] = {}
    taken: set[object] = set()
    for _, phrase, term in sorted(ranked, reverse=True):
        # "Israel" says what "Israeli" would, though their stems differ.
        marks = {mark for word in phrase if len(word) > 2 for mark in (words.get(word, word), word[:5])} | {term}
        if not marks & taken and len(found) < _TERMS:
            found[_spelling(spellings[phrase])] = term
            taken |= marks
    return found


def named(clusters: Sequence[Cluster]) -> list[Cluster]:
    """Each with a short label, no two alike. One with neither a subject nor terms keeps the label that it has."""
    labels: dict[str, str] = {}
    sharing = Counter(cluster.subjects for cluster in clusters)
    for cluster in clusters:
        listed = [*cluster.subjects]
        listed += [term for term in cluster.terms if term.casefold() not in " ".join(cluster.subjects).casefold()]
        if cluster.subjects:
            least = len(cluster.subjects) + (sharing[cluster.subjects] > 1)
        else:
            least = 3 if len(", ".join(listed[:3])) <= _LABEL_LENGTH else 2
        options = [", ".join(listed[:count]) or cluster.label for count in range(least, max(least, len(listed)) + 1)]
        options += [f"{options[0]} {number}" for number in range(2, len(clusters) + 2)]
        label = next(option for option in options if option.casefold() not in labels)
        # A capital only where it changes neither a name such as "iPod" nor a letter such as "ß".
        plain = label.split()[0].islower() and label[0].upper().lower() == label[0]
        labels[label.casefold()] = label[0].upper() + label[1:] if plain else label
    return [replace(cluster, label=label) for cluster, label in zip(clusters, labels.values(), strict=True)]


def names_a_subject(phrase: str) -> bool:
    """False for a short or vague word, and for an English word that is no noun."""
    return " " in phrase or (len(phrase) > 3 and _worth(phrase, phrase.lower() in lexicon()) >= 1) or phrase.isupper()


def _best_phrase(use: _Use, english: set[Words]) -> Words | None:
    """The longest noun phrase that accounts for a good part of the term's uses, else its commonest form."""
    best, most = None, 0.0
    for phrase, documents in use.phrases.items():
        worth = len(documents) * (1.0, 2.5, 3.0)[len(phrase) - 1]
        if len(phrase) == 1:
            # The term's forms count together, and a noun among them is preferred.
            worth = len(use.documents) + 1e-3 * len(documents) * (1 + 3 * (phrase in english and are_nouns(phrase)[0]))
        elif len(documents) < 2 or len(set(phrase)) < len(phrase):
            continue
        if worth > most and _reads_well(phrase, phrase in english):
            best, most = phrase, worth
    return best


def _worth(phrase: str, english: bool) -> float:
    """How well a phrase names a subject. A plain noun scores 1."""
    first, *rest = phrase.split()
    if rest:
        # Someone's name mostly tells who wrote the texts, and not what about.
        person = phrase.istitle() and first.lower() not in lexicon()
        return 0.4 if english and person else 1.3
    if english and not first.isupper() and not are_nouns([first.lower()])[0]:
        return 0
    return 1.0 if len(first) > 2 else 0.4


def _is_wording(phrase: Words) -> bool:
    if len(phrase) == 1:
        return not any(map(str.isdigit, phrase[0]))
    return "".join(phrase).isalpha() and min(map(len, phrase)) > 1


def _reads_well(phrase: Words, english: bool) -> bool:
    if len(phrase) == 1:
        return True
    known = lexicon() if english else {}
    tags = [known.get(word) or known.get(word.title()) or guess(word) for word in phrase]
    modifiers = all(tag.startswith(("NN", "JJ")) or word == "of" for word, tag in zip(phrase, tags, strict=True))
    modifiers = modifiers and not vague_words().issuperset(phrase)
    return not english or (modifiers and tags[-1].startswith("NN"))


def _spelling(seen: Counter[str]) -> str:
    """Lower case unless the texts nearly always capitalise it. Long words in all capitals keep only the first."""
    commonest = max(seen, key=lambda form: seen[form] * (2 if form.islower() else 1))
    return commonest.capitalize() if commonest.isupper() and len(commonest) > 5 else commonest
