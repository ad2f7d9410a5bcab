"""The reference ranking: the cosine of augmented tf-idf vectors (Salton and Buckley 1988), over the text's terms."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.records import Field
from desktop_miner.engine.store.segment import Array
from desktop_miner.features.search.terms import Terms


def shares(matrix: Matrix, terms: Terms, words: Counter[str]) -> Iterator[tuple[str, Array]]:
    """What each word gives to each document's cosine. Each document meets the query as analysed in its own language."""
    idf, lengths = matrix.derived("cosine", lambda: _idf_and_lengths(matrix))
    meanings = {word: terms.exact(word).exact for word in words}
    for language in terms.languages:
        counts, spelt = Counter[int](), {}
        for word, times in words.items():
            for feature in (term * len(Field) for term, languages in meanings[word].items() if language in languages):
                if feature < len(idf):
                    counts[feature] += times
                    spelt[feature] = word
        features = np.array(list(counts), np.int64)
        times_asked = np.array(list(counts.values()))
        asked = _augmented(times_asked, times_asked.max(initial=1)) * idf[features]
        if not asked.any():
            continue
        for feature, weight in zip(counts, asked / np.linalg.norm(asked), strict=True):
            _, documents, held = matrix.postings(np.array([feature]))
            own = (matrix["language"][documents] == language) & (lengths[documents] > 0)
            documents = documents[own]
            weights = _augmented(held[own], matrix["peak"][documents]) * idf[feature] / lengths[documents]
            yield spelt[feature], np.bincount(documents, weight * weights, matrix.size).astype(np.float32)


def _augmented(counts: Array, peak: Array) -> Array:
    return 0.5 + 0.5 * counts / peak


def _idf_and_lengths(matrix: Matrix) -> tuple[Array, Array]:
    """Every change to the library changes every length, so they are not stored."""
    holding = matrix.exact_frequencies()
    idf = np.log(np.divide(max(matrix.with_text, 1), holding, out=np.ones(len(holding)), where=holding > 0))
    for field in Field:
        if field != Field.TEXT:
            idf[field :: len(Field)] = 0
    squares = np.zeros(matrix.size)
    for features, documents, counts in matrix.everything():
        weights = _augmented(counts, np.maximum(matrix["peak"][documents], 1)) * idf[features]
        squares += np.bincount(documents, weights * weights, matrix.size)
    return idf, np.sqrt(squares)
