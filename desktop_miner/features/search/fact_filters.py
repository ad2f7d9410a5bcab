"""Selecting documents by their facts: who they are from, their total and the day that they are due."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.characters import unaccent
from desktop_miner.engine.text.tokens import is_unspaced, query_words


def from_issuer(index: Index, matrix: Matrix, words: Sequence[str], prefix: bool = False) -> Array:
    """The documents whose issuer's name has these words in a row. With `prefix`, the last may go on."""
    columns = index.facts.columns()
    ids, names, starts = matrix.derived(("issuer names", columns.version), lambda: _searchable(columns.issuers))
    wanted = " " + _spaced(words) + ("" if prefix or (len(words[-1]) == 1 and is_unspaced(words[-1])) else " ")
    found = [ids[bisect_right(starts, match.start()) - 1] for match in re.finditer(re.escape(wanted), names)]
    return np.isin(columns["issuer"], found)


def of_issuer(index: Index, _matrix: Matrix, name: str) -> Array:
    """`name` is the whole name, in lower case."""
    columns = index.facts.columns()
    return np.isin(columns["issuer"], [key for key, own in columns.issuers.items() if own.casefold() == name])


def with_total(index: Index, _matrix: Matrix, wanted: tuple[float, float, frozenset[str]]) -> Array:
    """From the first number of cents, up to but without the second. No currencies means any."""
    low, high, currencies = wanted
    columns = index.facts.columns()
    # NaN, for no total, fails both comparisons.
    mask: Array = (columns["total"] >= (low - 0.5) / 100) & (columns["total"] < (high - 0.5) / 100)
    if currencies:
        mask[mask] = np.isin(columns["currency"][mask], list(currencies))
    return mask


def due_within(index: Index, _matrix: Matrix, days: tuple[float, float]) -> Array:
    """In days since 1970: from the first, up to but without the second."""
    due = index.facts.columns()["due"]
    return np.asarray(~np.isnat(due) & (due.view(np.int64) >= days[0]) & (due.view(np.int64) < days[1]))


def _searchable(issuers: dict[int, str]) -> tuple[list[int], str, list[int]]:
    """The ids, all names as one text with a line each, and where each line starts."""
    lines = [f" {_spaced(query_words(name))} \n" for name in issuers.values()]
    return list(issuers), "".join(lines), list(accumulate(map(len, lines), initial=0))


def _spaced(words: Sequence[str]) -> str:
    return " ".join(map(unaccent, words))
