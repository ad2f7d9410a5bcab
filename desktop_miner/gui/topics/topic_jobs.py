"""The page's library calls, as functions that can be sent to a child process."""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_miner.errors import MinerError
from desktop_miner.library import Library
from desktop_miner.model import Hit, Place, Report
from desktop_miner.values.profiles import Interest, Method, Profile
from desktop_miner.values.topics import TopicModel
from desktop_miner.values.trends import Reading, Trends

_MOST_RANKED = 200


def topics(k: int | None, under: str | None, compare: str | None, library: Library, report: Report) -> TopicModel:
    return library.topics.find(k, under=under, compare=compare, progress=report)


def trends(
    path: str,
    under: str | None,
    reading: Reading,
    days: int | None,
    every_step: bool,
    asked: Sequence[str],
    library: Library,
    report: Report,
) -> Trends:
    return library.topics.trends(
        path, reading, under=under, days=days, every_step=every_step, classify=asked, progress=report
    )


def learn(name: str, like: Sequence[Place], unlike: Sequence[Place], add: bool, library: Library, _: Report) -> None:
    library.profiles.learn(name, like, unlike, add=add)


def remove_example(name: str, place: Place, library: Library, _: Report) -> None:
    library.profiles.remove_example(name, place)


def mark_seen(name: str, library: Library, _: Report) -> None:
    library.profiles.mark_seen(name)


def delete(name: str, library: Library, _: Report) -> None:
    library.profiles.delete(name)


@dataclass(frozen=True)
class ProfileOverview:
    profiles: list[Profile]
    current: Profile | None = None
    interest: Interest | None = None
    ranked: Sequence[Hit] = ()
    new: Sequence[Hit] = ()
    failure: str | None = None
    """Why the current profile cannot be shown."""


def overview(name: str, method: Method, library: Library, _: Report) -> ProfileOverview:
    """All profiles, with the patterns and ranking of the named one, or else of the first."""
    profiles = library.profiles.all()
    if not profiles:
        return ProfileOverview([])
    current = next((each for each in profiles if each.name.casefold() == name.casefold()), profiles[0])
    try:
        ranked, new = (
            library.profiles.rank(current.name, limit=_MOST_RANKED, method=method, new=new).hits
            for new in (False, True)
        )
        return ProfileOverview(profiles, current, library.profiles.interest(current.name), ranked, new)
    except MinerError as error:
        return ProfileOverview(profiles, current, failure=str(error))
