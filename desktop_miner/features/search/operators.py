"""Whoosh finds a query's operators and brackets. Whatever is not syntax is text to look for."""

from functools import cache
from typing import Any

from whoosh.qparser import QueryParser, plugins, syntax
from whoosh.qparser.taggers import FnTagger

from desktop_miner.features.search.parser import FIELD, QUOTED, parse_field, parse_words
from desktop_miner.features.search.query import AllOf, AnyOf, Clauses, Node, Not

_START = r"(?<![^\s(])"
_PHONE_NUMBER = r"\d(?:[ ()./-]{0,3}\d){8}"


class _Leaf(syntax.SyntaxNode):  # type: ignore[misc]
    def __init__(self, **parts: str | None) -> None:
        self.parts = parts


class _Clauses(syntax.GroupNode):  # type: ignore[misc]
    merging = False


class _Required(syntax.Wrapper):  # type: ignore[misc]
    pass


class _Leaves(plugins.Plugin):  # type: ignore[misc]
    """Each tagger takes a whole word, so that a dash or a quote inside one is never an operator."""

    def taggers(self, parser: QueryParser) -> list[tuple[FnTagger, int]]:
        patterns = (FIELD, rf"(?P<value>{QUOTED})(?:~(?P<distance>\d{{1,6}}))?", r"(?P<value>[^\s()]+)")
        return [(FnTagger(pattern, _Leaf), 10 + order) for order, pattern in enumerate(patterns)]


@cache
def _parser() -> QueryParser:
    tagger, prefix = plugins.OperatorsPlugin.OpTagger, syntax.PrefixOperator
    operators = [
        tagger(_START + rf"\+(?![\s+\-)]|$|{_PHONE_NUMBER})", _Required, prefix),
        tagger(_START + r"(?:-(?![\s+\-)>]|$)|NOT(?=\s+\S|\())", syntax.NotGroup, prefix),
        tagger(r"(?<=[\s)])AND(?=\s+\S|\()", syntax.AndGroup),
        tagger(r"(?<=[\s)])OR(?=\s+\S|\()", syntax.OrGroup),
    ]
    chosen = [plugins.GroupPlugin(), plugins.OperatorsPlugin([(op, 0) for op in operators], clean=True), _Leaves()]
    return QueryParser("text", None, chosen, group=_Clauses)


def tree(text: str, open_end: int) -> Node | None:
    """A word that ends at the offset `open_end` is still being typed."""
    return _convert(_parser().process(text), open_end)


def _convert(node: Any, open_end: int) -> Node | None:
    if isinstance(node, _Leaf):
        value, distance, key = node.parts["value"] or "", node.parts.get("distance"), node.parts.get("key")
        if key:
            return parse_field(key.lower(), value, node.endchar == open_end)
        return parse_words(value, node.endchar == open_end, int(distance) if distance else None)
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
