"""What meaning adds to a query: how close each document is to its words, and which are close enough to list."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.tokens import is_unspaced
from desktop_miner.engine.vectors.retrieval import highest
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.search.matcher import Matches
from desktop_miner.features.search.query import Clauses, PlainWord, Request

if TYPE_CHECKING:
    from desktop_miner.engine.meaning.embedding_index import EmbeddingIndex

# A document is close from this cosine on, if it also has this share of the closest one's.
_LEAST_COSINE, _LEAST_SHARE = 0.25, 0.7
_MOST_CLOSE = 50
_CLEARLY_CLOSER = 0.1
# A long document's vector is a little like everything. Its cosine shrinks by this much with each factor of e in length.
_LENGTH_PENALTY, _SHORT_TERMS = 0.15, 300
_IDENTIFIER = re.compile(r"[\d@/\\_]|\w\.\w")
_NOT_A_SUBJECT = ("date", "month", "kind", "ext")
# For `similar`: the cosine of two unrelated documents, that of two which are worth listing, and its weight.
_UNRELATED, _ALIKE, _SIMILAR_WEIGHT = 0.2, 0.5, 0.5


class MeaningSource:
    """The embeddings for a search. Each method gives None while search by meaning is off."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def for_query(self, request: Request) -> "EmbeddingIndex | None":
        if request.ranker == "meaning":
            from desktop_miner.engine.meaning.embedding_index import required_embeddings

            return required_embeddings(self._space)
        return self._open() if request.ranker == "best" and request.query.strip() else None

    def like_document(self, index: Index, document: int) -> Array | None:
        """Every document's cosine with this one, which need not be embedded yet."""
        if not (embeddings := self._open()):
            return None
        matrix = index.snapshots.matrix()
        if not embeddings.embedded(matrix)[document]:
            return self.like_text(index, index.texts.text(document, 0, 1)[1])
        return _closeness(embeddings, matrix, embeddings.of_documents(matrix, [document])[0])

    def like_text(self, index: Index, text: str) -> Array | None:
        if not (embeddings := self._open()):
            return None
        vector = embeddings.of_unindexed(recurring.known(index).without(text))
        return _closeness(embeddings, index.snapshots.matrix(), vector)

    def _open(self) -> "EmbeddingIndex | None":
        # Asked first, so that a search by words imports nothing more.
        if not self._space.settings.load().meaning:
            return None
        from desktop_miner.engine.meaning.embedding_index import embeddings_of

        return embeddings_of(self._space)


def add_related(
    embeddings: "EmbeddingIndex", matrix: Matrix, trees: Iterable[Clauses], matches: Matches, scope: Array
) -> None:
    """Sets `matches.closeness` and `.related`, and adds the close documents to the matches.

    `trees` are the query as matched and, if that was respelt, as typed: a word that no document has may be right.
    Filters only narrow the close documents, so that a filter's count is what choosing it gives.
    """
    subjects = {subject for tree in trees if (subject := _subject(tree, matches))}
    if not subjects:
        return
    each = [_closeness_to_text(embeddings, matrix, subject) for subject in subjects]
    matches.closeness = closeness = np.max(each, axis=0)
    least = max(_LEAST_COSINE, _LEAST_SHARE * float(closeness.max(initial=0, where=scope)))
    close = np.flatnonzero(scope & (closeness >= least))
    close = highest(close, closeness[close], _MOST_CLOSE)
    close = close[matches.allowed[close]]
    # One that has the words, and is only of another year or kind than was asked for, says so itself.
    words = set(" ".join(subjects).split())
    matches.related = {
        one for one in close.tolist() if not matches.mask[one] or words & set(" ".join(matches.missing(one)).split())
    }
    matches.mask = matches.mask.copy()
    matches.mask[close] = True


def means_more(
    embeddings: "EmbeddingIndex", matrix: Matrix, typed: tuple[Clauses, Matches], respelt: tuple[Clauses, Matches]
) -> bool:
    """Whether the query was probably spelt right, and is to be searched as typed.

    So it was if the dictionary has its words, or if it is a lone word that is closer to some document than respelt.
    Beside other words that comparison is unreliable, and those words keep a wrong respelling from taking over.
    """
    from desktop_miner.engine.text.tagging import dictionary

    subjects = _subject(*typed), _subject(*respelt)
    changed = set(subjects[0].lower().split()) - set(subjects[1].lower().split())
    if changed and changed <= dictionary():
        return True
    if any(len(subject.split()) != 1 for subject in subjects):
        return False
    as_typed, as_respelt = (
        float(_closeness_to_text(embeddings, matrix, subject).max(initial=0, where=matrix.live)) for subject in subjects
    )
    return as_typed >= max(_LEAST_COSINE, as_respelt + _CLEARLY_CLOSER)


def blend_likeness(by_words: Array, cosines: Array) -> tuple[Array, Array]:
    """For `similar`: scores from 0 to 1, and a mask of the documents that are alike by meaning alone."""
    by_meaning = np.clip((cosines - _UNRELATED) / (1 - _UNRELATED), 0, 1)
    return (1 - _SIMILAR_WEIGHT) * by_words + _SIMILAR_WEIGHT * by_meaning, cosines >= _ALIKE


def _subject(tree: Clauses, matches: Matches) -> str:
    """The plain words that say what is looked for. None do in a short query with a number, address or file name."""
    understood = {node for reading in matches.readings if reading.key in _NOT_A_SUBJECT for node in reading.nodes}
    nodes = [node for node in tree.children if isinstance(node, PlainWord) and node not in understood]
    is_short = matches.complete is not None
    if is_short and any(_IDENTIFIER.search(node.typed) for node in nodes):
        return ""
    return " ".join(node.typed for node in nodes if not _is_just_begun(node))


def _is_just_begun(node: PlainWord) -> bool:
    """One or two letters of a word that is being typed mean nothing yet, except in Chinese or Japanese."""
    return node.unfinished and len(node.typed) < 3 and not is_unspaced(node.typed)


def _closeness_to_text(embeddings: "EmbeddingIndex", matrix: Matrix, subject: str) -> Array:
    """The last two are kept, as typed and respelt: further pages, chips and a new word's first letters repeat them."""
    key, last = (embeddings.version, subject), matrix.derived("last closeness", dict[object, Array])
    if key not in last:
        for old in list(last)[:-1]:
            last.pop(old, None)
        last[key] = _closeness(embeddings, matrix, embeddings.of_query(subject))
    return last[key]


def _closeness(embeddings: "EmbeddingIndex", matrix: Matrix, vector: Array) -> Array:
    cosines: Array = np.maximum(embeddings.cosines(matrix, vector), 0)
    return cosines * matrix.derived("brevity", lambda: _brevity(matrix))


def _brevity(matrix: Matrix) -> Array:
    times_longer = np.maximum(matrix["length"] / np.float32(_SHORT_TERMS), 1)
    return np.asarray(1 / (1 + _LENGTH_PENALTY * np.log(times_longer)), np.float32)
