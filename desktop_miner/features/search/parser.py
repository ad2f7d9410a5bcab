"""Typed text to a query tree."""

import re

from desktop_miner.errors import QueryError
from desktop_miner.features.search import leaves
from desktop_miner.features.search.query import Clauses

LONGEST_QUERY = 10_000
DEEPEST_NESTING = 50

_SYNTAX = re.compile(r'[()"“„«:]|(?<!\S)(?:[+-]|AND|OR|NOT)')


def parse(text: str, typing: bool = False) -> Clauses:
    """With `typing`, a plain word at the very end may go on."""
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"The query is longer than {LONGEST_QUERY:,} characters.")
    open_end = len(text) if typing else -1
    if typing and text.endswith(":"):
        # A field whose value is still to come.
        text = re.sub(rf"(?<!\S)-?{leaves.KEY}:$", "", text)
    if not _SYNTAX.search(text):
        # Most queries are only words, and Whoosh takes longer to import than they take to answer.
        words = (leaves.words(word[0], word.end() == open_end) for word in re.finditer(r"\S+", text))
        return Clauses(tuple(filter(None, words)))

    from desktop_miner.features.search import structure

    depth = 0
    for bracket in re.findall("[()]", text):
        depth = depth + 1 if bracket == "(" else max(0, depth - 1)
        if depth > DEEPEST_NESTING:
            raise QueryError(f"The query has brackets nested more than {DEEPEST_NESTING} deep.")
    try:
        tree = structure.tree(text, open_end)
    except RecursionError:
        raise QueryError("The query has too many operators in a row.") from None
    return tree if isinstance(tree, Clauses) else Clauses((tree,) if tree else ())
