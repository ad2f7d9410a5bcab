"""What is derived from the whole index once the files are read: the snapshots, and the recurring text."""

from contextlib import closing
from pathlib import Path

from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.workspace import Workspace
from desktop_miner.system.children import Link


def renew(index: Index, recurring_too: bool) -> None:
    """It costs next to nothing if they are current."""
    index.snapshots.save()
    if recurring_too:
        recurring.current(index)


def renew_in_worker(home: Path, recurring_too: bool, link: Link) -> None:
    with closing(Workspace(home)) as space:
        renew(space.index, recurring_too)
