"""What the library knows of the drives that it writes to."""

from collections.abc import Iterable
from contextlib import suppress

from desktop_miner.engine.presence import Presence
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import DamagedIndexError


def presence_of(space: Workspace) -> Presence:
    mounts: Iterable[str] = ()
    with suppress(DamagedIndexError), space.reading() as index:
        mounts = index.catalog.mounts()
    return Presence(space.home.path / "drives", (root.path for root in space.settings.load().folders), mounts)
