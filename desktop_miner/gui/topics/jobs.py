"""What the page runs in its child processes."""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_miner.errors import MinerError
from desktop_miner.gui.long_work import Report
from desktop_miner.library import Library
from desktop_miner.model import Hit, Place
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


def drop_example(name: str, place: Place, library: Library, _: Report) -> None:
    for profile in library.profiles.all():
        if profile.name == name:
            gone = (place, *profile.missing)
            like, unlike = ([each for each in side if each not in gone] for side in (profile.like, profile.unlike))
            library.profiles.learn(name, like, unlike)


def mark_seen(name: str, library: Library, _: Report) -> None:
    library.profiles.mark_seen(name)


def delete(name: str, library: Library, _: Report) -> None:
    library.profiles.delete(name)


@dataclass(frozen=True)
class Overview:
    profiles: list[Profile]
    current: Profile | None = None
    interest: Interest | None = None
    ranked: Sequence[Hit] = ()
    new: Sequence[Hit] = ()
    failure: str | None = None
    """Why the current profile cannot be shown."""


def overview(name: str, method: Method, library: Library, _: Report) -> Overview:
    """All profiles, and the one of this name, else the first, in full."""
    profiles = library.profiles.all()
    if not profiles:
        return Overview([])
    current = next((each for each in profiles if each.name.casefold() == name.casefold()), profiles[0])
    try:
        ranked, new = (
            library.profiles.rank(current.name, limit=_MOST_RANKED, method=method, new=new).hits
            for new in (False, True)
        )
        return Overview(profiles, current, library.profiles.interest(current.name), ranked, new)
    except MinerError as error:
        return Overview(profiles, current, failure=str(error))
