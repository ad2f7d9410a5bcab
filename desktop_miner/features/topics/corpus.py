"""The documents and words that topics and trends are drawn from."""

import os
import re
from collections.abc import Callable
from datetime import date

import numpy as np

from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store import table
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Field
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text import tagging
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.documents.sensitive.sensitive import kept_out
from desktop_miner.features.search.api import is_secret
from desktop_miner.model import Progress

Report = Callable[[Progress], None]

_MOST_TERMS = 30_000
# The first letters of the tags of nouns, verbs, adjectives and foreign words.
_MEANINGFUL = "NVJF"
_CONTRACTED = re.compile(r"ve|re|ll|(?:do|does|did|is|are|was|were|has|have|had|could|would|should)n")
# What a file gets that has no time, or one before the earliest that its file system holds.
_NO_DATE = (0, -(2**31))
_FIRST_DAY, _LAST_DAY = np.datetime64("1000-01-01", "s"), np.datetime64("3000-01-01", "s")


def require_index(space: Workspace) -> None:
    if not space.home.index.exists():
        raise MinerError("No folder is indexed yet. Add one with: desktop-miner index FOLDER")


def within(index: Index, folder: str | None) -> Array:
    """A mask of the documents with text, in a folder or in the library."""
    matrix = index.snapshots.matrix()
    if folder and not (os.path.isdir(folder) or index.catalog.has_files(folder)):
        raise MinerError(f"There is no folder {folder}.")
    has_text: Array = matrix["length"] > 0
    return has_text & folders.under(index, matrix, folder) if folder else has_text


def not_sensitive(space: Workspace, mask: Array, report: Report) -> tuple[Array, int]:
    """The ids of those that may give words, and the number of the others."""
    documents = np.flatnonzero(mask)
    out = kept_out(space, documents, report)[documents]
    return documents[~out], int(np.count_nonzero(out))


def is_meaningful(word: str, language: str) -> bool:
    """Not a number, a code, a lone letter, or an English word that only holds a sentence together."""
    if len(word) < 2 or any(map(str.isdigit, word)):
        return False
    return language != ENGLISH or (
        tagging.lexicon().get(word, "N")[0] in _MEANINGFUL and not _CONTRACTED.fullmatch(word)
    )


def meaningful_table(index: Index, documents: Array, least_documents: int) -> table.Table:
    found = table.table(index, documents, least_documents=least_documents, most_features=_MOST_TERMS)
    terms = found.features // len(Field)
    forms = index.vocabulary.forms(terms.tolist())
    good = {term for term, language, word in forms if is_meaningful(word, LANGUAGES[language])}
    good -= {term for term, language, word in forms if LANGUAGES[language] == ENGLISH and _CONTRACTED.fullmatch(word)}
    kept = np.flatnonzero(np.isin(terms, list(good)))
    return table.Table(documents, found.features[kept], found.counts[:, kept])


def words_of(index: Index, features: Array) -> list[str]:
    """Empty for a piece of a secret: an IBAN keeps no file out."""
    terms = (features // len(Field)).tolist()
    spelt = {term: word for term, word in index.spellings(terms).items() if not is_secret(index, word)}
    return [spelt.get(term, "") for term in terms]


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
