"""Reads what the labels of a pile's clusters need from the index."""

from collections.abc import Sequence

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Field
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.languages import LANGUAGES
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.engine.vectors.kmeans import sums
from desktop_miner.features.clusters import cluster_labels
from desktop_miner.features.clusters.scope import Pile
from desktop_miner.features.search.api import is_secret
from desktop_miner.values.clusters import Link

# For each cluster: the terms that are weighed, the texts that are read, and their characters in all.
_THOROUGH = 20, 30, 50_000
_QUICK = 12, 10, 10_000
_LEAST_LINK = 0.15
_LINKS_A_CLUSTER = 3


class Namer:
    def __init__(self, index: Index, pile: Pile, speaking: Array, quick: bool) -> None:
        """Only rows marked in `speaking` give words. `quick` reads less text."""
        self._index, self._pile, self._speaking = index, pile, speaking
        self._candidates, self._texts, self._characters = _QUICK if quick else _THOROUGH
        self._terms = pile.features // len(Field)

    def name(self, groups: Sequence[Array], siblings: int | None = None) -> list[tuple[str, list[str]]]:
        """A label and terms for each group of rows. Those after the first `siblings` are unions of these."""
        groups = [rows[self._speaking[rows]] for rows in groups]
        telling = cluster_labels.telling_terms(self._pile.weighted, groups, siblings or len(groups), self._candidates)
        terms = [self._phrases(rows, columns) for rows, columns in zip(groups, telling, strict=True)]
        # A union may well be called what its largest part is.
        sets = [terms[:siblings], *([each] for each in terms[siblings or len(terms) :])]
        labels = [label for each in sets for label in cluster_labels.distinct_labels(each, "Sensitive files")]
        return list(zip(labels, terms, strict=True))

    def links(self, labels: Array, count: int) -> list[Link]:
        """Each cluster's nearest few, with the terms that give most to the cosine of their centroids."""
        centroids = sums(self._pile.weighted, np.where(self._speaking, labels, -1), count)
        centroids /= np.maximum(np.linalg.norm(centroids, axis=1, keepdims=True), 1e-12)
        # What all clusters have is no link between two of them.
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
        documents = self._pile.examples[rows[: self._texts]].tolist()
        share, languages = self._characters // max(len(documents), 1), index.snapshots.matrix()["language"]
        texts = [
            (secrets.mask(text[:share].rpartition(" ")[0] if len(text) > share else text), LANGUAGES[languages[key]])
            for (key, _), (_, text) in index.texts.blocks((document, 0) for document in documents).items()
        ]
        found = list(cluster_labels.phrases(scores, words, texts))
        # Unspaced scripts have no words to find, and a long text may use its terms only further on.
        unspaced = sum(map(is_unspaced, words)) > len(words) / 2
        if found and not unspaced:
            return found
        return sorted(self._spelt(list(columns)[:8]), key=lambda word: len(word) < 2)

    def _spelt(self, columns: Array | list[int]) -> list[str]:
        terms = self._terms[columns].tolist()
        spellings = self._index.spellings(terms)
        return [spellings[term] for term in terms if term in spellings and not is_secret(self._index, spellings[term])]
