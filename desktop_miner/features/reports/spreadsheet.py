"""Reports as CSV, with plain numbers and with names that a spreadsheet takes for text."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from desktop_miner.engine.text.csv_table import csv_table
from desktop_miner.values.facts import Money
from desktop_miner.values.reports import (
    BREAKDOWNS,
    SPENDING_PARTS,
    Duplicates,
    FolderShare,
    ListedFile,
    Paper,
    Spent,
    Stats,
)

_Row = Sequence[str | float | Decimal]


def of_stats(stats: Stats, parts: Sequence[str] = ()) -> bytes:
    """One table, whose first column says which part a row is from. The parts about money add columns."""
    heading: tuple[str, ...] = ("breakdown", "name", "kind", "files", "bytes", "files_percent", "bytes_percent", "date")
    if not SPENDING_PARTS.keys().isdisjoint(parts):
        heading += ("amount", "currency", "from", "type", "due", "reference", "member")
    rows = (row for part in parts or BREAKDOWNS for row in _rows(stats, part))
    return csv_table(heading, ((*row, *[""] * (len(heading) - len(row))) for row in rows))


def of_duplicates(groups: Sequence[Duplicates]) -> bytes:
    heading = ("group", "relation", "path", "bytes", "modified", "standing", "similarity", "spare")
    rows = (
        (
            *(number, "identical" if group.identical else "version", copy.path, copy.size, moment(copy.modified)),
            *(copy.standing, copy.similarity, "yes" if copy.spare else "no"),
        )
        for number, group in enumerate(groups, 1)
        for copy in group.copies
    )
    return csv_table(heading, rows)


def _rows(stats: Stats, part: str) -> Iterator[_Row]:
    for row in stats.rows(part):
        if isinstance(row, Spent):
            yield part, row.name or "", "", row.purchases, "", "", "", "", *_amount(row.total)
        elif isinstance(row, Paper):
            facts = (fact or "" for fact in (row.issuer, row.type, row.due, row.reference, row.member and row.name))
            yield part, row.path, row.kind, 1, "", "", "", row.date or "", *_amount(row.total), *facts
        elif isinstance(row, ListedFile):
            yield part, row.path, row.kind, 1, row.size, "", "", moment(row.date)
        else:
            name = (row.path if isinstance(row, FolderShare) else None) or row.name
            kind = row.kind if part in ("format", "kind") else ""
            yield part, name, kind, row.files, row.bytes, row.files_percent, row.bytes_percent, ""


def _amount(total: Money | None) -> _Row:
    return (Decimal(total.amount), total.currency or "") if total else ("", "")


def moment(seconds: float) -> str:
    try:
        return datetime.fromtimestamp(seconds).isoformat(" ", "seconds")
    except (OverflowError, OSError, ValueError):
        return ""
