"""A report in words and tables, alike for the window, the exports and the terminal."""

from desktop_miner.features.reports.spreadsheet import moment
from desktop_miner.model import State
from desktop_miner.values import phrases
from desktop_miner.values.reports import Copy, Duplicates, ListedFile, Paper, Row, Share, Spending, Spent, Stats

HEADINGS = {
    "kind": "Kinds",
    "format": "Formats",
    "folder": "Folders",
    "year": "Years",
    "size": "Sizes",
    "state": "Searchable",
    "largest": "Largest files",
    "oldest": "Oldest files",
    "from": "Spent by sender",
    "type": "Spent by type",
    "spent": "Spent by year",
    "purchases": "Purchases",
    "due": "Due or ending soon",
}
_SPENT_BY = {"from": "Sender", "type": "Type", "spent": "Year"}

_UNCOUNTABLE_KINDS = ("mail", "audio", "video", "code", "other")


def name(part: str, share: Share) -> str:
    if part == "kind":
        return kind_name(share.name)
    if part == "state":
        return phrases.STATES[State(share.name)]
    return share.name or "No extension"


def kind_name(kind: str) -> str:
    return kind.capitalize() + ("" if kind in _UNCOUNTABLE_KINDS else "s")


def percent(value: float) -> str:
    return f"{value:.2f}%"


def summary(stats: Stats) -> str:
    return phrases.joined(
        phrases.count(stats.files, "file"),
        phrases.size(stats.bytes),
        phrases.count(len(stats.formats), "format"),
        f"{stats.searchable:,} with searchable text",
    )


def spent_name(part: str, row: Spent) -> str:
    if row.name is None:
        return "No date" if part == "spent" else "Unknown sender"
    return phrases.type_name(row.name) if part == "type" else row.name


def spent_in_all(spending: Spending) -> str:
    sums = (f"{phrases.money(row.total)} in {phrases.count(row.purchases, 'purchase')}" for row in spending.totals)
    return phrases.joined(*sums) or "No invoice or receipt with a total"


def not_counted(spending: Spending) -> str:
    """What the sums leave out."""
    repeats = sum(len(paper.also) for paper in spending.papers)
    others = [f"{phrases.type_name(type)} ({count:,})" for type, count in spending.not_counted.items()]
    return " ".join(
        [f"Counted once: {phrases.count(repeats, 'copy or follow-up', 'copies and follow-ups')}."] * bool(repeats)
        + [f"Not counted as spending: {', '.join(others)}."] * bool(others)
    )


def columns(part: str) -> tuple[str, ...]:
    if part in _SPENT_BY:
        return _SPENT_BY[part], "Purchases", "Total"
    if part in ("purchases", "due"):
        return "Paper", "Type", "Due" if part == "due" else "Date", "Total"
    if part in ("largest", "oldest"):
        return "File", "Size", "Date"
    return part.capitalize(), "Files", "% of files", "Size", "% of size"


def cells(part: str, row: Row) -> tuple[str, ...]:
    if isinstance(row, Spent):
        return spent_name(part, row), f"{row.purchases:,}", phrases.money(row.total)
    if isinstance(row, Paper):
        day = row.due if part == "due" else row.date
        return phrases.joined(row.issuer, row.name), phrases.type_name(row.type), day or "", phrases.money(row.total)
    if isinstance(row, ListedFile):
        return row.path, phrases.size(row.size), moment(row.date)[:10]
    return (
        *(name(part, row), f"{row.files:,}", percent(row.files_percent)),
        *(phrases.size(row.bytes), percent(row.bytes_percent)),
    )


def waste(groups: list[Duplicates]) -> str:
    freed = sum(group.reclaimable for group in groups)
    return f"{phrases.count(len(groups), 'group')}, {phrases.size(freed)} to free."


def remark(copy: Copy, group: Duplicates) -> str:
    standing = {"backup": "in a backup", "offline": "offline", "online-only": "only in the cloud"}.get(copy.standing)
    likeness = None
    if copy.pixels:
        likeness = "best, " * (copy is group.copies[0]) + "{} x {} pixels".format(*copy.pixels)
    elif not group.identical:
        likeness = "same words" if copy.similarity == 1 else f"about {copy.similarity:.0%} alike"
        if copy is group.copies[0]:
            likeness = "newest" if copy.modified == max(one.modified for one in group.copies) else "newest in use"
    return ", ".join(filter(None, (likeness, standing, "hard link" if copy.linked else None)))
