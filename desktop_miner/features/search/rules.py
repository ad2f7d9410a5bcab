"""Which files a rule takes. It is stricter than a search: all its words, as they are spelt, in the file itself."""

from dataclasses import replace

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.errors import QueryError
from desktop_miner.features.search.matching import Matcher
from desktop_miner.features.search.parser import parse
from desktop_miner.features.search.query import AllOf, AnyOf, Clauses, Node, OneOf
from desktop_miner.features.search.scoring import Scorer


def parse_rule(query: str) -> Clauses:
    tree = parse(query)
    if not tree.children:
        raise QueryError(f"The rule '{query}' has nothing to look for.")
    return _all_needed(tree)


def rule_matches(index: Index, query: str) -> Array:
    """By document id. A member's match is its own, and not its container's."""
    matrix = index.snapshots.matrix()
    return matrix.derived(
        ("rule", query), lambda: Matcher(Scorer(index, matrix, "strict")).match(parse_rule(query)).mask
    )


def _all_needed(clauses: Clauses) -> Clauses:
    # Side by side, two extensions mean either.
    return Clauses(tuple(one if isinstance(one, OneOf) else AllOf((_strict(one),)) for one in clauses.children))


def _strict(node: Node) -> Node:
    if isinstance(node, Clauses):
        return _all_needed(node)
    if isinstance(node, AllOf | AnyOf):
        return replace(node, children=tuple(map(_strict, node.children)))
    return node
