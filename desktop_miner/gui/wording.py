"""Numbers, dates, places and states, in the words that the window uses for them."""

import os
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import Path, PurePath

from desktop_miner.model import Hit, Progress
from desktop_miner.values.phrases import count, joined, type_name

STEP = " › "
"""Between the folders of a trail."""


_PHASES = {
    "idle": "Up to date",
    "paused": "Indexing is paused",
    "scanning": "Looking for files",
    "reading": "Reading files",
    "ocr": "Reading scans and pictures",
    "downloading": "Downloading the model (MB)",
    "meaning": "Preparing search by meaning",
    "crawling": "Fetching pages",
    "mining": "Studying your documents",
    "filing": "Filing",
    "tidying": "Tidying the index",
}


def day(timestamp: float) -> str:
    try:
        moment = datetime.fromtimestamp(timestamp)
    except (OverflowError, OSError, ValueError):
        return ""
    age = (date.today() - moment.date()).days
    return {0: "Today", 1: "Yesterday"}.get(age, f"{moment.day} {moment:%b %Y}")


def written_day(iso: str | None) -> str:
    """`2024-03-05` as `5 Mar 2024`."""
    return f"{date.fromisoformat(iso):%d %b %Y}".lstrip("0") if iso else ""


def sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:] + ("" if not text or text[-1] in ".!?" else ".")


def some(lines: Sequence[str], most: int = 5) -> list[str]:
    """The first few of a list, and how many more there are."""
    more = len(lines) - most
    return [" ".join(line.splitlines()) for line in lines[:most]] + [f"and {more:,} more"] * (more > 0)


def time_left(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 50:
        return "under a minute left"
    return f"about {count(minutes, 'minute') if minutes < 90 else count(round(minutes / 60), 'hour')} left"


def progress(state: Progress) -> str:
    if state.phase in ("idle", "paused"):
        return _PHASES[state.phase]
    done = f"{state.done:,} of {state.total:,}" if state.total else f"{state.done:,} so far" if state.done else None
    return joined(_PHASES[state.phase], done, None if state.seconds_left is None else time_left(state.seconds_left))


def file_name(path: str) -> str:
    return PurePath(path).name or path


def short_path(path: str) -> str:
    """A path with `~` for the user's folder."""
    home = str(Path.home())
    return "~" + path[len(home) :] if (path + os.sep).startswith(home + os.sep) else path


def folder_trail(path: str, roots: Sequence[str]) -> str:
    """A file's folder, from the library folder that holds it: `Documents › Taxes › 2024`."""
    folder = PurePath(path).parent
    for root in roots:
        if folder.is_relative_to(root):
            return STEP.join((file_name(root), *folder.relative_to(root).parts))
    return short_path(str(folder))


def whereabouts(hit: Hit, roots: Sequence[str]) -> str:
    """The folder, and for an attachment or archive entry also the file that it is in."""
    return folder_trail(hit.path, roots) if hit.member is None else trail(hit.path, roots)


def own_title(hit: Hit) -> str:
    """The title, where it says more than the name."""
    return "" if hit.title.casefold() in hit.name.casefold() else hit.title


def what_it_is(hit: Hit) -> str:
    """Who it is from, and its type."""
    return joined(hit.issuer, type_name(hit.type))


def page(hit: Hit) -> str:
    unit = {"presentation": "slide", "spreadsheet": "sheet"}.get(hit.kind, "page")
    return f"{unit} {hit.page}" if hit.page else ""


def trail(path: str, roots: Sequence[str]) -> str:
    return f"{folder_trail(path, roots)}{STEP}{file_name(path)}"
