"""What the names of folders say about the files that belong in them, and the folders that have only a name."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.facts.types import type_named
from desktop_miner.engine.meaning.embedding_index import EmbeddingIndex
from desktop_miner.engine.meaning.models import DIMENSIONS
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Field
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text import tokens
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.text.languages import LANGUAGES, stems, stop_words
from desktop_miner.engine.vectors.points import unit
from desktop_miner.features.filing.classifying.classifiers import Dense
from desktop_miner.features.filing.classifying.evidence import ClassNames
from desktop_miner.features.filing.training_set import COLUMNS, column_of, key_of
from desktop_miner.system import trees
from desktop_miner.values.facts import TYPES

_PLACEHOLDER_OR_NUMBER = re.compile(r"\{[\w ]+\}|(?<![^\W_])[a-zA-Z]?\d+[a-zA-Z]?(?![^\W_])|\d+")
_NAMED_IN = (Field.TEXT, Field.NAME, Field.TITLE)
_LEVELS = 2


class NameReader:
    """Embeddings take milliseconds each, so they are kept, by subject key."""

    def __init__(self, index: Index, embeddings: EmbeddingIndex | None) -> None:
        self._index, self._embeddings = index, embeddings
        self._known: dict[int, Dense] = {}
        self._last: tuple[object, ClassNames] | None = None

    def read(self, subjects: Sequence[str]) -> ClassNames:
        """A subject that is gone is an empty string."""
        state = (list(subjects), self._index.counter("terms"))
        if self._last is None or self._last[0] != state:
            self._last = state, self._read(subjects)
        return self._last[1]

    def _read(self, subjects: Sequence[str]) -> ClassNames:
        top = _common_folder(list(filter(None, subjects)))
        names = [_names(subject.removeprefix(top)) for subject in subjects]
        own = [levels[-1] if levels else "" for levels in names]
        types = np.array([TYPES.index(type_named(name) or "") for name in own], np.intp)
        return ClassNames(self._terms(own), self._meanings(subjects, names), types)

    def embedded(self, keys: Array) -> Dense:
        """What `remember` takes, for subjects that have been read."""
        return np.array([self._known[key] for key in keys.tolist() if self._embeddings], np.float32)

    def remember(self, keys: Array, meanings: Dense) -> None:
        self._known |= zip(keys.tolist(), meanings, strict=False)

    def _terms(self, names: list[str]) -> csr_array:
        """A name's language is unknown, so its words are stemmed in each language of the library."""
        codes = np.flatnonzero(np.bincount(self._index.snapshots.matrix()["language"]))
        languages = [LANGUAGES[code] for code in codes]
        words = [[word for word in tokens.words(name) if word not in stop_words("en")] for name in names]
        distinct = list({word for name in words for word in name})
        forms = {word: set[str]() for word in distinct}
        for language in languages:
            for word, stem in zip(distinct, stems(distinct, language), strict=True):
                forms[word].add(stem)
        terms = self._index.vocabulary.term_ids({stem for found in forms.values() for stem in found})
        entries = [
            (1 / len(name), row, column_of(terms[stem], field))
            for row, name in enumerate(words)
            for word in name
            for stem in forms[word] & terms.keys()
            for field in _NAMED_IN
        ]
        shares, rows, columns = np.array(entries).reshape(-1, 3).T
        places = rows.astype(np.int32), columns.astype(np.int32)
        return csr_array((shares.astype(np.float32), places), shape=(len(names), COLUMNS))

    def _meanings(self, subjects: Sequence[str], names: list[list[str]]) -> Dense:
        if not self._embeddings:
            return np.zeros((len(subjects), 0), np.float32)
        keys = [key_of(subject) for subject in subjects]
        for key, levels in zip(keys, names, strict=True):
            if key not in self._known:
                name = " ".join(levels[-_LEVELS:])
                self._known[key] = self._embeddings.of_query(name) if name else np.zeros(DIMENSIONS, np.float32)
        found = np.array([self._known[key] for key in keys], np.float32)
        named = found.any(axis=1, keepdims=True)
        # Short texts all lie close together, so their mean is taken off. Two more than there are spares a lone name.
        return unit(found - found.sum(axis=0) / (named.sum() + 2)) * named


def _common_folder(subjects: Sequence[str]) -> str:
    """The start of the path that all share, which tells them apart no better than nothing."""
    start = os.path.commonprefix([os.path.dirname(subject) + os.sep for subject in subjects])
    return start[: start.rfind(os.sep) + 1]


def _names(path: str) -> list[str]:
    """The names along a path, without periods and numbering."""
    names = (_PLACEHOLDER_OR_NUMBER.sub(" ", legible(name)).replace("_", " ") for name in path.split(os.sep))
    return [" ".join(name.split()) for name in names if any(map(str.isalpha, name))]


class EmptyFolders:
    """The index knows only folders that hold files. A folder is listed again only when it has changed."""

    def __init__(self) -> None:
        self._listing = lru_cache(100_000)(_listing)

    def below(self, tops: Iterable[str], is_open: Callable[[str], bool]) -> Iterator[str]:
        """Those whose name has a word. Only the folders that are open are entered."""
        waiting = list(tops)
        while waiting:
            try:
                subfolders = self._listing(folder := waiting.pop(), os.stat(folder).st_mtime_ns)
            except OSError:
                continue
            if subfolders is None and _names(os.path.basename(folder)) and is_open(folder):
                yield folder
            waiting += filter(is_open, subfolders or ())


def _listing(folder: str, changed: int) -> list[str] | None:
    """Its visible subfolders, or None if it holds nothing visible. `changed` is for the cache."""
    names, subfolders = trees.names_in(folder)
    if all(name.startswith(".") or name.casefold() in ("desktop.ini", "thumbs.db") for name in names):
        return None
    return [os.path.join(folder, name) for name in subfolders if not name.startswith(".")]
