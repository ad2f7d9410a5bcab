"""What waits in an inbox, and what of it cannot be filed yet."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.features.actions.api import UNFINISHED, Listing, why_left
from desktop_miner.features.filing.destinations import why_managed
from desktop_miner.system import files, trees

_MOST_IN_A_UNIT = 50


@dataclass
class Candidate:
    path: str
    is_folder: bool = False
    wait: str | None = None
    """Why it cannot be filed yet."""
    doubt: str | None = None
    """Why it is never sure."""
    status: os.stat_result | None = None
    parts: list[str] = field(default_factory=list)
    """The files whose words speak for it."""
    has_sidecars: bool = False


def in_folder(folder: str, with_units: bool, rules: Rules) -> Iterator[Candidate]:
    """Its own files, and perhaps its subfolders. Sidecars and hidden files are not listed."""
    listing = Listing(folder)
    for name in listing.names:
        path = os.path.join(folder, name)
        if name in listing.leader or (name.startswith(".") and not files.name_behind_stub(name)):
            continue
        if (with_units and path not in rules.roots) or not os.path.isdir(path):
            yield candidate(path, listing, rules)


def candidate(path: str, listing: Listing, rules: Rules) -> Candidate:
    name = os.path.basename(path)
    try:
        status = os.lstat(path)
    except OSError as error:
        return Candidate(path, wait=why_left(error))
    found = Candidate(path, stat.S_ISDIR(status.st_mode), status=status, has_sidecars=name in listing.companions)
    if name in listing.unfinished:
        found.wait = UNFINISHED
    elif files.is_placeholder(status) or files.name_behind_stub(name):
        found.wait = "It is only in the cloud. Download it first."
    elif files.is_link(status) or not (found.is_folder or stat.S_ISREG(status.st_mode)):
        found.wait = "It is a link or a special file."
    elif rules.of(path) and (excluded := rules.why_excluded(path, found.is_folder)):
        found.wait = excluded
    elif found.is_folder:
        _look_inside(found)
    elif not status.st_size:
        found.wait = "It is empty."
    else:
        found.parts = [path]
    return found


def _look_inside(unit: Candidate) -> None:
    if managed := why_managed(unit.path):
        unit.wait = f"It {managed}."
        return
    unit.parts = list(islice(trees.files_below(unit.path), _MOST_IN_A_UNIT))
    if Listing(unit.path).unfinished:
        unit.wait = UNFINISHED
    elif not unit.parts:
        unit.wait = "It is empty."
