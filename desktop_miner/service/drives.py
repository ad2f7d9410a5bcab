"""What the library knows of the drives that it writes to."""

from collections.abc import Iterable
from contextlib import suppress

from desktop_miner.errors import DamagedIndexError
from desktop_miner.filing.presence import Presence
from desktop_miner.service.workspace import Workspace


def presence_of(space: Workspace) -> Presence:
    mounts: Iterable[str] = ()
    with suppress(DamagedIndexError), space.reading() as index:
        mounts = index.catalog.mounts()
    return Presence(space.home.path / "drives", (root.path for root in space.settings.load().folders), mounts)
