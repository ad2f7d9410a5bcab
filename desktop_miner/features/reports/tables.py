"""A report in words and tables, alike for the window, the exports and the terminal."""

from desktop_miner.features.reports.spreadsheet import moment
from desktop_miner.model import State
from desktop_miner.values import phrases
from desktop_miner.values.reports import Copy, Duplicates, ListedFile, Share, Stats

HEADINGS = {
    "kind": "Kinds",
    "format": "Formats",
    "folder": "Folders",
    "year": "Years",
    "size": "Sizes",
    "state": "Searchable",
    "largest": "Largest files",
    "oldest": "Oldest files",
}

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


def columns(part: str) -> tuple[str, ...]:
    if part in ("largest", "oldest"):
        return "File", "Size", "Date"
    return part.capitalize(), "Files", "% of files", "Size", "% of size"


def cells(part: str, row: Share | ListedFile) -> tuple[str, ...]:
    if isinstance(row, ListedFile):
        return row.path, phrases.size(row.size), moment(row.date)[:10]
    return (
        *(name(part, row), f"{row.files:,}", percent(row.files_percent)),
        *(phrases.size(row.bytes), percent(row.bytes_percent)),
    )


def waste(groups: list[Duplicates]) -> str:
    freed = sum(group.reclaimable for group in groups)
    return f"{phrases.count(len(groups), 'group')}. Trashing the spare copies would free {phrases.size(freed)}."


def remark(copy: Copy, group: Duplicates) -> str:
    standing = {"backup": "in a backup", "offline": "offline", "online-only": "only in the cloud"}.get(copy.standing)
    likeness = None
    if not group.identical:
        likeness = "same words" if copy.similarity == 1 else f"about {copy.similarity:.0%} alike"
        if copy is group.copies[0]:
            likeness = "newest" if copy.modified == max(one.modified for one in group.copies) else "newest in use"
    return ", ".join(filter(None, (likeness, standing, "hard link" if copy.linked else None)))
