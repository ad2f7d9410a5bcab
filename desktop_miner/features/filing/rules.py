"""Filing rules: checking a new one, and the folder, name and tags that rules give a file."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

from desktop_miner.engine.settings import Rule
from desktop_miner.engine.store.catalog import OwnDocument
from desktop_miner.engine.store.facts import local_day
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.filing import periods
from desktop_miner.features.filing.destinations import is_inbox
from desktop_miner.features.filing.generic_names import with_ending_of
from desktop_miner.features.filing.placeholders import PLACEHOLDER, fill, values_of
from desktop_miner.features.search.api import parse_rule, rule_matches
from desktop_miner.features.tags.api import tag_names
from desktop_miner.system.files import absolute, is_inside
from desktop_miner.system.names import safe_file_name
from desktop_miner.values.facts import Facts
from desktop_miner.values.filing import PLACEHOLDERS, YEAR, RuleMatch, RuleTrial

_MOST_SHOWN = 50
_FACT_WORDS = {"from": "sender", "type": "type", "date": "date", "reference": "reference"}
"""The placeholders of a folder that facts fill. Its year and month come from `periods`."""


def checked(query: str, folder: str | os.PathLike[str] | None, tags: Iterable[str], name: str, home: str) -> Rule:
    parse_rule(query)
    unique = tuple(dict.fromkeys(tag_names(tags)))
    rule = Rule(legible(query.strip()), absolute(os.fspath(folder)) if folder else "", unique, legible(name.strip()))
    for template in ("" if os.path.isdir(rule.to) else rule.to, rule.name):
        if "{" in fill(template, dict.fromkeys(PLACEHOLDERS, "")):
            listed = ", ".join(f"{{{key}}}" for key in PLACEHOLDERS)
            raise MinerError(f"The only placeholders that a rule may hold are {listed}.")
    if "{month}" in rule.to and YEAR not in rule.to:
        raise MinerError(f"A folder with the placeholder {{month}} also needs {YEAR}.")
    if re.search(r"[/\\]", rule.name):
        raise MinerError("A rule's new name holds no slash. Folders belong in its folder.")
    if rule.to and (os.path.isfile(rule.to) or is_inside(rule.to, home)):
        raise MinerError(f"Nothing can be filed into {rule.to}.")
    return rule


def matching(index: Index, rules: Iterable[Rule], document: int) -> Iterator[Rule]:
    return (rule for rule in rules if rule_matches(index, rule.query)[document])


def tags_for(space: Workspace, paths: Collection[str]) -> dict[str, tuple[str, ...]]:
    """A file gets the tags of all the rules that it matches."""
    tagging, found = [rule for rule in space.settings.load().rules if rule.tags], {}
    if not tagging:
        return {}
    with space.reading() as index:
        for path in paths:
            if known := index.catalog.own_document(path):
                matched = matching(index, tagging, known.document)
                found[path] = tuple(dict.fromkeys(tag for rule in matched for tag in tag_names(rule.tags)))
    return found


def trial(space: Workspace, rule: Rule) -> RuleTrial:
    """What a rule would do if it were added after the saved ones."""
    settings = space.settings.load()
    earlier = [one for one in settings.rules if one.to and one != rule]
    with space.reading() as index:
        matrix, catalog = index.snapshots.matrix(), index.catalog
        ids = np.flatnonzero(rule_matches(index, rule.query) & ~matrix["member"])
        inboxes = [number for folder, number in catalog.folders().items() if is_inbox(folder, settings)]
        waiting = np.isin(matrix["folder"][ids], inboxes)
        shown, matches = np.argsort(~waiting, kind="stable")[:_MOST_SHOWN], []
        for record, waits in zip(catalog.documents(ids[shown].tolist()), waiting[shown].tolist(), strict=True):
            if known := catalog.own_document(record.path):
                taken = next(matching(index, earlier, record.id), None) if rule.to else None
                match = _match(index, rule, record.path, known, waits)
                matches.append(replace(match, note=f"An earlier rule takes it: {taken.query}") if taken else match)
    return RuleTrial(matches, int(waiting.sum()), int((~waiting).sum()))


def _match(index: Index, rule: Rule, path: str, known: OwnDocument, in_inbox: bool) -> RuleMatch:
    facts = facts_of(index, known)
    folder, note = folder_by(rule, facts)
    if YEAR in folder:
        period = periods.period_of(index, path, known, known.stamp.mtime / 1e9, periods.period_reader(folder))
        folder, note = periods.folder_for(folder, period, {}), note or period.doubt
    name = name_by(rule, os.path.basename(path), facts)
    if rule.name and not name:
        note = note or "It lacks a fact that the new name needs."
    return RuleMatch(path, in_inbox, folder or None, name, note)


def facts_of(index: Index, known: OwnDocument) -> Facts:
    """A photo or a mail has no date among its facts, so the date that it states counts."""
    facts = index.facts.of([known.document]).get(known.document, Facts())
    return replace(facts, date=facts.date or local_day(known.date))


def folder_by(rule: Rule, facts: Facts) -> tuple[str, str | None]:
    """The folder, with its year and month still to be filled; and a doubt, if the file lacks a fact that it needs."""
    if os.path.isdir(rule.to):
        return rule.to, None
    values = values_of(facts)
    missing = [key for key in PLACEHOLDER.findall(rule.to) if key in _FACT_WORDS and key not in values]
    parts = {key: safe_file_name(values.get(key, f"Unknown {word}")) for key, word in _FACT_WORDS.items()}
    doubt = f"Its rule needs its {_FACT_WORDS[missing[0]]}, which is not known." if missing else None
    return fill(rule.to, parts), doubt


def name_by(rule: Rule, old_name: str, facts: Facts) -> str | None:
    """None if the file lacks a fact that the name needs. The extension stays."""
    stem = fill(rule.name, values_of(facts))
    return safe_file_name(with_ending_of(old_name, stem)) if stem and not PLACEHOLDER.search(stem) else None
