"""Saved searches and filing rules follow a tag that is renamed."""

import re
from collections.abc import Callable
from dataclasses import replace

from desktop_miner.engine.settings import Rule
from desktop_miner.engine.text.characters import legible, unaccent
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.search.parser import FIELD, QUOTED, unquote
from desktop_miner.values.tags import split_tags, tag_filter


def is_tag_named(space: Workspace, tag: str) -> bool:
    """Whether a saved search or a rule names this tag."""
    rules, names = space.settings.load().rules, list[str]()

    def note(name: str) -> str:
        names.append(name)
        return name

    for query in [one.query for one in space.user.saved_searches()] + [rule.query for rule in rules]:
        _with_tags(query, note)
    return tag.casefold() in map(str.casefold, names + [name for rule in rules for name in rule.tags])


def follow_tag(space: Workspace, old: str, new: str) -> None:
    """Call it once the documents have the new name."""
    known = {tag.casefold() for tag in space.user.tags.names()}

    def renamed(name: str) -> str:
        return new if name.casefold() == old.casefold() else name

    def searched(name: str) -> str:
        # As in a search, a name that no tag has may lack its accents.
        typed = name.casefold()
        return new if typed not in known and unaccent(typed) == unaccent(old.casefold()) else renamed(name)

    def followed(rule: Rule) -> Rule:
        return replace(rule, query=_with_tags(rule.query, searched), tags=tuple(dict.fromkeys(map(renamed, rule.tags))))

    for saved in space.user.saved_searches():
        if (query := _with_tags(saved.query, searched)) != saved.query:
            space.user.save_search(saved.name, query)
    space.settings.update(lambda settings: replace(settings, rules=tuple(map(followed, settings.rules))))


def _with_tags(query: str, change: Callable[[str], str]) -> str:
    """The query with `change` applied to each name in its `tag:` filters. All else stays as it was typed."""

    def value(typed: str) -> str:
        names = split_tags(legible(unquote(typed)))
        changed = list(map(change, names))
        return typed if changed == names else tag_filter(",".join(changed)).removeprefix("tag:")

    def field(found: re.Match[str]) -> str:
        if (found["key"] or "").lower() != "tag":
            return found[0]
        typed = found["value"]
        if not typed.startswith("("):
            return f"{found['key']}:{value(typed)}"
        inner = re.sub(rf"{QUOTED}|\S+", lambda one: one[0] if one[0] in ("OR", "AND") else value(one[0]), typed[1:-1])
        return f"{found['key']}:({inner})"

    return re.sub(rf"{QUOTED}|(?<!\w){FIELD}", field, query)
