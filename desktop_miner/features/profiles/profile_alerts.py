"""The chore that flags new matches of the interest profiles."""

from collections.abc import Callable

from desktop_miner.engine.store.user_profiles import ProfileStore, state_of
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress


def is_due(space: Workspace) -> bool:
    with space.reading() as index:
        return any(stored.reviewed != state_of(index) for stored in ProfileStore(space.user.database).profiles())


def run(space: Workspace, report: Callable[[Progress], None]) -> float | None:
    from desktop_miner.features.profiles import scores

    waiting = ProfileStore(space.user.database).profiles()
    for done, stored in enumerate(waiting):
        report(Progress("mining", done, len(waiting)))
        with space.reading() as index:
            scores.flag_new_matches(ProfileStore(space.user.database), index, stored)
    return None
