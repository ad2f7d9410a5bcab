"""What was spent, by sender, type and year, and what is due or ends soon. Currencies are never added together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import pairwise

import numpy as np

from desktop_miner.engine.kinds import KINDS, format_of
from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.ocr_results import scanned_pages
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.characters import fold
from desktop_miner.features.reports.purchases import Evidence, Wording, purchases
from desktop_miner.features.search.api import shown_name
from desktop_miner.values.facts import Money
from desktop_miner.values.folders import path_filter
from desktop_miner.values.reports import DAYS_AHEAD, Paper, Spending, Spent

_LETTERHEAD = 1000
"""In characters."""


def spending_in(index: Index, mask: Array, today: date) -> Spending:
    columns, matrix = index.facts.columns(), index.snapshots.matrix()
    soon = (columns["due"] >= np.datetime64(today)) & (columns["due"] <= np.datetime64(today + timedelta(DAYS_AHEAD)))
    ids = np.flatnonzero(mask & (soon | ~np.isnan(columns["total"])))
    facts, is_mail = index.facts.of(ids.tolist()), matrix["kind"][ids] == KINDS.index("mail")
    rows = zip(*(array.tolist() for array in (ids, matrix["file"][ids], matrix["text"][ids], is_mail)), strict=True)
    found = [
        Evidence(key, file, text, mail, facts[key], partial(_wording, index, key)) for key, file, text, mail in rows
    ]
    own = _own_businesses(index, [one for one in found if one.is_spent])
    bought = purchases(one for one in found if one.is_spent and one.facts.issuer not in own)
    purchase_of = {one.document: number for number, group in enumerate(bought) for one in group}
    # Counted by text, so that copies are one.
    others = {one.text or -one.document: one for one in found if one.amount and one.document not in purchase_of}
    not_counted = Counter(map(_why_not_counted, others.values()))
    # A bill with its receipt is paid, but a policy still ends.
    paid = {
        one.document
        for group in bought
        if any(other.facts.type == "receipt" for other in group)
        for one in group
        if one.facts.type != "policy"
    }
    due: defaultdict[object, list[Evidence]] = defaultdict(list)
    for one in sorted(found, key=lambda one: one.is_mail):
        if soon[one.document] and one.document not in paid:
            due[one.facts.due, purchase_of.get(one.document, (one.issuer or one.text, one.role, one.amount))].append(
                one
            )
    return added_up(
        sorted(_papers(index, bought), key=lambda paper: paper.date or "", reverse=True),
        Spending(
            due=sorted(_papers(index, list(due.values())), key=lambda paper: paper.due or ""),
            not_counted=dict(not_counted.most_common()),
        ),
    )


def _wording(index: Index, document: int) -> Wording:
    record = index.catalog.documents([document])[0]
    is_scan = record.kind == "picture" or scanned_pages(index, document, [1])
    return Wording(index.texts.text(document, 0, 1)[1], None if is_scan else format_of(record.name))


def _own_businesses(index: Index, bills: list[Evidence]) -> set[str]:
    """The issuers whose name stands right above the user's own street. What they bill is income."""
    streets = tuple(fold(lines[0]).strip() for lines in recurring.known(index).addresses)
    samples = {one.document: name for name, one in {one.facts.issuer: one for one in bills}.items() if name and streets}
    own = set()
    for (document, _), (_, text) in index.texts.blocks((document, 0) for document in samples).items():
        lines = [fold(line).strip() for line in text[:_LETTERHEAD].splitlines() if line.strip()]
        name = fold(samples[document]).strip()
        if any(line.endswith(name) and below.startswith(streets) for line, below in pairwise(lines)):
            own.add(samples[document])
    return own


def _why_not_counted(paper: Evidence) -> str:
    return "refund" if paper.amount < 0 else "own-invoice" if paper.is_spent else paper.facts.type or "other"


def added_up(papers: list[Paper], spending: Spending) -> Spending:
    """`spending` with these papers, and their sums."""
    totals = sorted(_sums(papers, lambda _: None), key=lambda row: -len(row.papers))
    order = {row.total.currency: place for place, row in enumerate(totals)}

    def largest_first(rows: Iterable[Spent]) -> list[Spent]:
        return sorted(rows, key=lambda row: (order[row.total.currency], -Decimal(row.total.amount)))

    years = _sums(papers, lambda paper: paper.date and paper.date[:4])
    return replace(
        spending,
        papers=papers,
        totals=totals,
        senders=largest_first(_sums(papers, lambda paper: paper.issuer)),
        types=largest_first(_sums(papers, lambda paper: paper.type)),
        years=sorted(years, key=lambda row: (order[row.total.currency], row.name is None, row.name or "")),
    )


def _sums(papers: Iterable[Paper], name: Callable[[Paper], str | None]) -> list[Spent]:
    groups: defaultdict[tuple[str | None, str | None], list[Paper]] = defaultdict(list)
    for paper in papers:
        groups[name(paper), paper.total.currency if paper.total else None].append(paper)
    return [
        Spent(key, Money(f"{sum(Decimal(paper.total.amount) for paper in group if paper.total):f}", currency), group)
        for (key, currency), group in groups.items()
    ]


def _papers(index: Index, groups: Sequence[list[Evidence]]) -> list[Paper]:
    records = {record.id: record for record in index.catalog.documents([one.document for g in groups for one in g])}
    papers = []
    for first, *others in groups:
        record, facts = records[first.document], first.facts
        query = path_filter("path", record.path)
        signed = facts.total and replace(facts.total, amount=f"{first.amount:f}")
        if record.member:
            query += f" total:{facts.total.amount}" if facts.total else f" due:{facts.due}"
        papers.append(
            Paper(
                **vars(replace(facts, total=signed)),
                path=record.path,
                member=record.member,
                name=shown_name(record),
                kind=record.kind,
                query=query,
                also=[records[other.document].path for other in others],
            )
        )
    return papers
