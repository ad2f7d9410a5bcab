"""Choosing the documents, words and dates that the mining features work on."""

import re
from datetime import date
from typing import TYPE_CHECKING

import numpy as np

from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import term_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text import tagging
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import NO_FOLDER, MinerError

if TYPE_CHECKING:
    from desktop_miner.engine.store.table import Table

_MOST_TERMS = 30_000
# The first letters of the tags of nouns, verbs, adjectives and foreign words.
_MEANINGFUL = "NVJF"
_CONTRACTED = re.compile(r"ve|re|ll|(?:do|does|did|is|are|was|were|has|have|had|could|would|should)n")
# The timestamps of a file that has no time, or a time before the earliest that its file system can store.
_NO_DATE = (0, -(2**31))
_FIRST_DAY, _LAST_DAY = np.datetime64("1000-01-01", "s"), np.datetime64("3000-01-01", "s")


def require_index(space: Workspace) -> None:
    if not space.home.index.exists():
        raise MinerError(NO_FOLDER)


def within(index: Index, folder: str | None) -> Array:
    """A mask of the documents with text, in a folder or in the library."""
    matrix = index.snapshots.matrix()
    folders.require_folder(index, folder)
    has_text: Array = matrix["length"] > 0
    return has_text & folders.under(index, matrix, folder) if folder else has_text


def is_meaningful(word: str, language: str) -> bool:
    """Not a number, a code, a lone letter, or an English function word."""
    if len(word) < 2 or any(map(str.isdigit, word)):
        return False
    return language != ENGLISH or (
        tagging.lexicon().get(word, "N")[0] in _MEANINGFUL and not _CONTRACTED.fullmatch(word)
    )


def meaningful_table(index: Index, documents: Array, least_documents: int) -> "Table":
    """The documents' term counts without recurring text, for the terms that have a meaningful word."""
    from desktop_miner.engine.store import table

    found = table.table(index, documents, least_documents=least_documents, most_features=_MOST_TERMS)
    found = recurring.without_recurring(index, found)
    terms = term_of(found.features)
    forms = index.vocabulary.forms(terms.tolist())
    good = {term for term, language, word in forms if is_meaningful(word, LANGUAGES[language])}
    good -= {term for term, language, word in forms if LANGUAGES[language] == ENGLISH and _CONTRACTED.fullmatch(word)}
    kept = np.flatnonzero(np.isin(terms, list(good)))
    return table.Table(documents, found.features[kept], found.counts[:, kept])


def days_of(index: Index, documents: Array) -> Array:
    """Each document's local day; NaT where it has none."""
    seconds = index.snapshots.matrix()["date"][documents]
    known = ~np.isin(seconds, _NO_DATE) & (seconds > _FIRST_DAY.astype(int)) & (seconds < _LAST_DAY.astype(int))
    distinct, which = np.unique(seconds[known], return_inverse=True)
    days = np.full(len(documents), np.datetime64("NaT", "D"), "datetime64[D]")
    days[known] = np.array([_local_day(moment) for moment in distinct.tolist()], "datetime64[D]")[which]
    return days


def _local_day(seconds: int) -> date | np.datetime64:
    try:
        return date.fromtimestamp(seconds)
    except (OSError, OverflowError, ValueError):
        # Windows knows no local time before 1970.
        return np.datetime64(seconds // 86400, "D")
