"""The smallest parts of a query: words, phrases and `key:value`."""

import re

from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.text.tokens import query_words
from desktop_miner.errors import QueryError
from desktop_miner.features.search import filters
from desktop_miner.features.search.query import AllOf, AnyOf, Fuzzy, InField, Node, OneOf, Phrase, Prefix, Text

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
KEY = f"(?i:{'|'.join([*_FIELDS, *filters.KEYS, *filters.SUBSET_KEYS])})"
FIELD = rf"(?P<key>{KEY}):(?P<value>{_VALUE})"


def _is_quoted(value: str) -> bool:
    return re.fullmatch(f'"(?:[^"]|"")*"|{QUOTED}', value) is not None


def words(typed: str, unfinished: bool, distance: int | None = None) -> Node | None:
    typed = legible(typed)
    if re.fullmatch(r"\*\.[A-Za-z][A-Za-z0-9]{0,9}", typed):
        return filters.parse("ext", typed)
    if _is_quoted(typed):
        found = tuple(query_words(typed))
        return Phrase(found, distance) if found else None
    fuzzy = re.fullmatch(r"(\w+)~([12]?)", typed)
    found = tuple(query_words(fuzzy[1] if fuzzy else typed))
    if not found:
        return None
    if fuzzy and len(found) == 1:
        return Fuzzy(typed, found[0], int(fuzzy[2] or 1))
    # *bold* is pasted text, not a prefix.
    if typed.endswith("*") and not typed.startswith("*"):
        return Prefix(typed, found)
    return Text(typed, found, unfinished and typed[-1].isalnum())


def field(key: str, value: str, unfinished: bool) -> Node | None:
    unquoted = value[1:-1].replace('""', '"') if _is_quoted(value) else value
    if key in filters.SUBSET_KEYS:
        return filters.subset(key, unquoted) or words(f"{key}:{value}", unfinished)
    if value.startswith("("):
        parts = [part for part in re.findall(rf"{QUOTED}|\S+", value[1:-1]) if part not in ("OR", "AND")]
        children = tuple(filter(None, (field(key, part, False) for part in parts)))
        if not children:
            raise QueryError(f"{key}:{value} has nothing to look for.")
        return AnyOf(children) if " OR " in value or key in ("ext", "kind") else AllOf(children)
    if key in filters.KEYS:
        return filters.parse(key, unquoted)
    inner = words(value, unfinished)
    if isinstance(inner, OneOf) and key == "name":
        return inner
    if not isinstance(inner, Text | Prefix | Phrase):
        raise QueryError(f'{key}:{value} cannot be searched. Use words, a "phrase" or a prefix*.')
    return InField(_FIELDS[key], inner)
