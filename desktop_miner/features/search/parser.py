"""Parses typed text into a query tree. Operators and brackets are left to `operators`."""

import re
from dataclasses import replace

from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.text.tokens import query_words
from desktop_miner.errors import QueryError
from desktop_miner.features.search.filters import EVERYDAY_FILTERS, FILTERS, parse_filter
from desktop_miner.features.search.query import (
    AllOf,
    AnyOf,
    Clauses,
    Fuzzy,
    InField,
    Node,
    OneOf,
    PlainWord,
    Prefix,
    Quoted,
)

LONGEST_QUERY = 10_000
DEEPEST_NESTING = 50

_FIELDS = {
    "name": "name",
    "title": "title",
    "subject": "title",
    "author": "author",
    "from": "sender",
    "to": "recipients",
}
QUOTED = '"[^"]*"|[“„«][^“”»"]*[“”»"]'
_VALUE = rf'"(?:[^"]|"")*"|{QUOTED}|\[[^\]]*\]|\([^()]*\)|[<>=]*[\d.,]+\ (?i:[kmgt]i?b)\b|[^\s()]+'
_KEY = f"(?i:{'|'.join([*_FIELDS, *FILTERS, *EVERYDAY_FILTERS])})"
FIELD = rf"(?P<key>{_KEY}):(?P<value>{_VALUE})"
_SYNTAX = re.compile(r'[()"“„«:]|(?<!\S)(?:[+-]|AND|OR|NOT)')


def parse(text: str, typing: bool = False) -> Clauses:
    """With `typing`, a plain word at the very end is also a prefix."""
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"The query is longer than {LONGEST_QUERY:,} characters.")
    open_end = len(text) if typing else -1
    if typing and text.endswith(":"):
        # A field whose value is still to come.
        text = re.sub(rf"(?<!\S)-?{_KEY}:$", "", text)
    if not _SYNTAX.search(text):
        # Most queries are only words, and Whoosh takes longer to import than they take to answer.
        words = (parse_words(word[0], word.end() == open_end) for word in re.finditer(r"\S+", text))
        return Clauses(tuple(filter(None, words)))

    from desktop_miner.features.search import operators

    depth = 0
    for bracket in re.findall("[()]", text):
        depth = depth + 1 if bracket == "(" else max(0, depth - 1)
        if depth > DEEPEST_NESTING:
            raise QueryError(f"The query has brackets nested more than {DEEPEST_NESTING} deep.")
    try:
        tree = operators.tree(text, open_end)
    except RecursionError:
        raise QueryError("The query has too many operators in a row.") from None
    return tree if isinstance(tree, Clauses) else Clauses((tree,) if tree else ())


def parse_rule(query: str) -> Clauses:
    """A filing rule is stricter than a search: every one of its parts is required."""
    tree = parse(query)
    if not tree.children:
        raise QueryError(f"The rule '{query}' has nothing to look for.")
    return _all_needed(tree)


def _all_needed(clauses: Clauses) -> Clauses:
    # Side by side, two extensions mean either.
    return Clauses(tuple(one if isinstance(one, OneOf) else AllOf((_strict(one),)) for one in clauses.children))


def _strict(node: Node) -> Node:
    if isinstance(node, Clauses):
        return _all_needed(node)
    if isinstance(node, AllOf | AnyOf):
        return replace(node, children=tuple(map(_strict, node.children)))
    return node


def _is_quoted(value: str) -> bool:
    return re.fullmatch(f'"(?:[^"]|"")*"|{QUOTED}', value) is not None


def quote(value: str) -> str:
    """As a filter's value."""
    return value if value.isalnum() else '"{}"'.format(value.replace('"', '""'))


def unquote(value: str) -> str:
    return value[1:-1].replace('""', '"') if _is_quoted(value) else value


def parse_words(typed: str, unfinished: bool, distance: int | None = None) -> Node | None:
    typed = legible(typed)
    if re.fullmatch(r"\*\.[A-Za-z][A-Za-z0-9]{0,9}", typed):
        return parse_filter("ext", typed)
    if _is_quoted(typed):
        found = tuple(query_words(typed))
        return Quoted(found, distance) if found else None
    fuzzy = re.fullmatch(r"(\w+)~([12]?)", typed)
    found = tuple(query_words(fuzzy[1] if fuzzy else typed))
    if not found:
        return None
    if fuzzy and len(found) == 1:
        return Fuzzy(typed, found[0], int(fuzzy[2] or 1))
    # *bold* is pasted text, not a prefix.
    if typed.endswith("*") and not typed.startswith("*"):
        return Prefix(typed, found)
    return PlainWord(typed, found, unfinished and typed[-1].isalnum())


def parse_field(key: str, value: str, unfinished: bool) -> Node | None:
    unquoted = unquote(value)
    if key in EVERYDAY_FILTERS:
        return EVERYDAY_FILTERS[key](unquoted) or parse_words(f"{key}:{value}", unfinished)
    if value.startswith("("):
        parts = [part for part in re.findall(rf"{QUOTED}|\S+", value[1:-1]) if part not in ("OR", "AND")]
        children = tuple(filter(None, (parse_field(key, part, False) for part in parts)))
        if not children:
            raise QueryError(f"{key}:{value} has nothing to look for.")
        return AnyOf(children) if " OR " in value or key in ("ext", "kind") else AllOf(children)
    if key in FILTERS:
        return parse_filter(key, unquoted)
    inner = parse_words(value, unfinished)
    if isinstance(inner, OneOf) and key == "name":
        return inner
    if not isinstance(inner, PlainWord | Prefix | Quoted):
        raise QueryError(f'{key}:{value} cannot be searched. Use words, a "phrase" or a prefix*.')
    return InField(_FIELDS[key], inner)
