"""New names for files: by a rule, in the pattern of their new neighbours, or from their facts."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.settings import Rule
from desktop_miner.engine.store.catalog import DocumentRecord
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import fold, legible
from desktop_miner.engine.text.dates import resolve_dates
from desktop_miner.engine.text.languages import LANGUAGES
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.filing import rules
from desktop_miner.features.filing.generic_names import is_generic, with_ending_of
from desktop_miner.features.filing.name_patterns import Patterns, name_like, patterns_of
from desktop_miner.features.filing.placeholders import name_part, values_of
from desktop_miner.system.names import safe_file_name
from desktop_miner.values.facts import Facts

_WRITTEN_KINDS = ("document", "spreadsheet", "presentation", "mail")
_MOST_NEIGHBOURS = 300
_TEXT_READ = 3000


def new_names(
    space: Workspace, folders: Mapping[str, str | None], by_rule_only: Collection[str] = ()
) -> dict[str, str]:
    """For indexed files and the folders that they go to. Those in `by_rule_only` keep even a generic name."""
    naming = [rule for rule in space.settings.load().rules if rule.name]
    generic = {path for path in folders if path not in by_rule_only and is_generic(os.path.basename(path))}
    if not (generic or naming):
        return {}
    with space.reading() as index:
        namer = _Namer(index, naming)
        names = {
            path: namer.name(path, to, path in generic) for path, to in folders.items() if naming or path in generic
        }
    return {path: name for path, name in names.items() if name and name != os.path.basename(path)}


class _Namer:
    def __init__(self, index: Index, naming: Sequence[Rule]) -> None:
        self._index, self._rules = index, naming
        self._patterns = cache(self._patterns_in)
        self._given: set[str] = set()

    def name(self, path: str, folder: str | None, propose: bool) -> str | None:
        if not (known := self._index.catalog.own_document(path)):
            return None
        old = os.path.basename(path)
        for rule in rules.matching(self._index, self._rules, known.document):
            if name := rules.name_by(rule, old, rules.facts_of(self._index, known)):
                return name
        if not propose:
            return None
        record = self._index.catalog.documents([known.document])[0]
        facts = self._index.facts.of([record.id]).get(record.id, Facts())
        # A photo keeps the camera's name; a photographed receipt does not.
        if record.kind not in _WRITTEN_KINDS and not (record.kind == "picture" and facts.type):
            return None
        text = self._text(record)
        if folder and (stem := name_like(self._patterns(folder), self._dated(record, facts), text)):
            # "Water 2025 (2)" would say less than a name with the whole date.
            target = os.path.join(folder, safe_file_name(with_ending_of(old, stem)))
            if target not in self._given and not os.path.lexists(target):
                self._given.add(target)
                return os.path.basename(target)
        stem = self._from_facts(record, facts, text)
        return safe_file_name(with_ending_of(old, stem)) if stem else None

    def _patterns_in(self, folder: str) -> Patterns:
        catalog = self._index.catalog
        files = catalog.files_in(catalog.folders(folder).get(folder, 0))
        dated = (file for file in files if re.search(r"(19|20)\d\d", os.path.basename(file.path)))
        newest = sorted(dated, key=lambda file: -file.stamp.mtime)[:_MOST_NEIGHBOURS]
        named = catalog.own_document_ids([file.id for file in newest if not is_generic(os.path.basename(file.path))])
        facts = self._index.facts.of(named)
        return patterns_of(
            (
                os.path.splitext(legible(os.path.basename(record.path)))[0],
                self._dated(record, facts.get(record.id, Facts())),
            )
            for record in catalog.documents(named)
        )

    def _text(self, record: DocumentRecord) -> str:
        return self._index.texts.text(record.id, 0, 1)[1][:_TEXT_READ] if record.blocks else ""

    def _dated(self, record: DocumentRecord, facts: Facts) -> Facts:
        """Notes and reports are no papers with facts, yet form series too. Their first date stands for them."""
        if facts.issuer or facts.type:
            return facts
        days = (day for _, day in resolve_dates(self._text(record), None, LANGUAGES[record.language]))
        first = next(days, None) or ""
        return replace(facts, date=first if re.fullmatch(r"\d{4}-\d\d-\d\d", first) else facts.date)

    def _from_facts(self, record: DocumentRecord, facts: Facts, text: str) -> str | None:
        """Date, issuer and type. The title stands in for what is missing; a date or a type alone is no name."""
        values = values_of(facts)
        issuer, what = values.get("from"), values.get("type")
        if record.kind == "mail" or not (issuer and what):
            what = self._title(record, text, issuer) or what
        if not issuer and (not what or (what == values.get("type") and not facts.date)):
            return None
        return " ".join(filter(None, (facts.date, issuer, what)))

    def _title(self, record: DocumentRecord, text: str, issuer: str | None) -> str | None:
        """A mail's subject; a stored title that the text bears out; or a first line that reads like a heading."""
        first = text.strip().partition("\n")[0].lstrip("# ").strip()
        titles = [record.title] if record.kind == "mail" or fold(record.title) in fold(text) else []
        if not issuer and 2 <= len(first.split()) <= 8 and not re.search(r"[\d:=@\t]|[.,;]$", first):
            titles.append(first)
        own = recurring.known(self._index)
        titles = [title for title in titles if secrets.mask(title) == title]
        usable = (part for title in titles if (part := name_part(title)) and not own.is_own(title))
        return next((one for one in usable if not is_generic(one) and fold(one) not in fold(issuer or "")), None)
