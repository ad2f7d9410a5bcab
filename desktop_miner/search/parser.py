"""Typed text to a query tree. Whoosh finds the structure; whatever is not syntax is text to look for."""

import re
from functools import cache
from typing import Any

from whoosh.qparser import QueryParser, plugins, syntax
from whoosh.qparser.taggers import FnTagger

from desktop_miner.errors import QueryError
from desktop_miner.search import filters
from desktop_miner.search.query import AllOf, AnyOf, Clauses, Fuzzy, InField, Node, Not, Phrase, Prefix, Text
from desktop_miner.text.characters import legible
from desktop_miner.text.tokens import query_words

LONGEST_QUERY = 10_000
DEEPEST_NESTING = 50

_FIELDS = {"name": "name", "title": "title", "author": "author", "from": "sender", "to": "recipients"}
_QUOTED = '"[^"]*"|[“„«][^“”»"]*[“”»"]'
_VALUE = rf'"(?:[^"]|"")*"|{_QUOTED}|\[[^\]]*\]|\([^()]*\)|[<>=]*[\d.,]+\ (?i:[kmgt]i?b)\b|[^\s()]+'
_FIELD = rf"(?P<key>(?i:{'|'.join([*_FIELDS, *filters.KEYS, *filters.SUBSET_KEYS])})):(?P<value>{_VALUE})"
_START = r"(?<![^\s(])"


class _Leaf(syntax.SyntaxNode):  # type: ignore[misc]
    def __init__(self, **parts: str | None) -> None:
        self.parts = parts


class _Clauses(syntax.GroupNode):  # type: ignore[misc]
    merging = False


class _Required(syntax.Wrapper):  # type: ignore[misc]
    pass


class _Leaves(plugins.Plugin):  # type: ignore[misc]
    """Each takes a whole word, so that a dash or a quote inside one is never an operator."""

    def taggers(self, parser: QueryParser) -> list[tuple[FnTagger, int]]:
        patterns = (_FIELD, rf"(?P<value>{_QUOTED})(?:~(?P<distance>\d{{1,6}}))?", r"(?P<value>[^\s()]+)")
        return [(FnTagger(pattern, _Leaf), 10 + order) for order, pattern in enumerate(patterns)]


@cache
def _parser() -> QueryParser:
    tagger, prefix = plugins.OperatorsPlugin.OpTagger, syntax.PrefixOperator
    operators = [
        tagger(_START + r"\+(?![\s+\-)]|$)", _Required, prefix),
        tagger(_START + r"(?:-(?![\s+\-)>]|$)|NOT(?=\s+\S|\())", syntax.NotGroup, prefix),
        tagger(r"(?<=[\s)])AND(?=\s+\S|\()", syntax.AndGroup),
        tagger(r"(?<=[\s)])OR(?=\s+\S|\()", syntax.OrGroup),
    ]
    chosen = [plugins.GroupPlugin(), plugins.OperatorsPlugin([(op, 0) for op in operators], clean=True), _Leaves()]
    return QueryParser("text", None, chosen, group=_Clauses)


def parse(text: str, typing: bool = False) -> Clauses:
    """With `typing`, a plain word at the very end may go on."""
    if len(text) > LONGEST_QUERY:
        raise QueryError(f"The query is longer than {LONGEST_QUERY:,} characters.")
    depth = 0
    for bracket in re.findall("[()]", text):
        depth = depth + 1 if bracket == "(" else max(0, depth - 1)
        if depth > DEEPEST_NESTING:
            raise QueryError(f"The query has brackets nested more than {DEEPEST_NESTING} deep.")
    try:
        tree = _convert(_parser().process(text), len(text) if typing else -1)
    except RecursionError:
        raise QueryError("The query has too many operators in a row.") from None
    return tree if isinstance(tree, Clauses) else Clauses((tree,) if tree else ())


def _convert(node: Any, open_end: int) -> Node | None:
    if isinstance(node, _Leaf):
        value, distance, key = node.parts["value"] or "", node.parts.get("distance"), node.parts.get("key")
        if key:
            return _field(key.lower(), value, node.endchar == open_end)
        return _words(value, node.endchar == open_end, int(distance) if distance else None)
    if not isinstance(node, syntax.GroupNode):
        return None  # an operator with nothing to work on
    negated = isinstance(node, syntax.NotGroup)
    children = tuple(filter(None, (_convert(child, -1 if negated else open_end) for child in node)))
    if not children:
        return None
    if negated:
        return Not(children[0])
    if isinstance(node, _Required | syntax.AndGroup):
        return AllOf(children)
    if len(children) == 1:
        return children[0]
    return AnyOf(children) if isinstance(node, syntax.OrGroup) else Clauses(children)


def _is_quoted(value: str) -> bool:
    return re.fullmatch(f'"(?:[^"]|"")*"|{_QUOTED}', value) is not None


def _words(typed: str, unfinished: bool, distance: int | None = None) -> Text | Prefix | Fuzzy | Phrase | None:
    typed = legible(typed)
    if _is_quoted(typed):
        words = tuple(query_words(typed))
        return Phrase(words, distance) if words else None
    fuzzy = re.fullmatch(r"(\w+)~([12]?)", typed)
    words = tuple(query_words(fuzzy[1] if fuzzy else typed))
    if not words:
        return None
    if fuzzy and len(words) == 1:
        return Fuzzy(typed, words[0], int(fuzzy[2] or 1))
    # *bold* is pasted text, not a prefix.
    if typed.endswith("*") and not typed.startswith("*"):
        return Prefix(typed, words)
    return Text(typed, words, unfinished and typed[-1].isalnum())


def _field(key: str, value: str, unfinished: bool) -> Node | None:
    unquoted = value[1:-1].replace('""', '"') if _is_quoted(value) else value
    if key in filters.SUBSET_KEYS:
        return filters.subset(key, unquoted) or _words(f"{key}:{value}", unfinished)
    if value.startswith("("):
        parts = [part for part in re.findall(rf"{_QUOTED}|\S+", value[1:-1]) if part not in ("OR", "AND")]
        children = tuple(filter(None, (_field(key, part, False) for part in parts)))
        if not children:
            raise QueryError(f"{key}:{value} has nothing to look for.")
        return AnyOf(children) if " OR " in value or key in ("ext", "kind") else AllOf(children)
    if key in filters.KEYS:
        return filters.parse(key, unquoted)
    inner = _words(value, unfinished)
    if isinstance(inner, Fuzzy) or inner is None:
        raise QueryError(f'{key}:{value} cannot be searched. Use words, a "phrase" or a prefix*.')
    return InField(_FIELDS[key], inner)
