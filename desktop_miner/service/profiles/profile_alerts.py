"""The chore that flags new matches of the interest profiles."""

from collections.abc import Callable

from desktop_miner.model import Progress
from desktop_miner.service.workspace import Workspace
from desktop_miner.store.user_profiles import ProfileStore, state_of


def is_due(space: Workspace) -> bool:
    with space.reading() as index:
        return any(stored.reviewed != state_of(index) for stored in ProfileStore(space.user.database).profiles())


def run(space: Workspace, report: Callable[[Progress], None]) -> float | None:
    from desktop_miner.service.profiles import profiles

    waiting = ProfileStore(space.user.database).profiles()
    for done, stored in enumerate(waiting):
        report(Progress("mining", done, len(waiting)))
        profiles.review(space, stored)
    return None
