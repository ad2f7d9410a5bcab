"""`library.profiles`"""

from collections.abc import Iterable
from pathlib import Path

from desktop_miner.engine.arguments import require_one_of
from desktop_miner.engine.store.user_profiles import ProfileStore
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.search.api import Request
from desktop_miner.model import Place, Results
from desktop_miner.system.files import absolute
from desktop_miner.values.profiles import Interest, Method, Profile

Examples = Iterable[str | Path | Place]


class Profiles:
    """Lasting interests, each learnt from a few files that the user likes and some that they do not."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def learn(self, name: str, like: Examples, unlike: Examples = (), *, add: bool = False) -> Interest:
        """Replaces a profile's examples, or with `add` adds to them. A folder stands for its files."""
        from desktop_miner.features.profiles import profiles

        with self._space.apart() as space:
            return profiles.learn(space, _name(name), _places(like), _places(unlike), add)

    def interest(self, name: str) -> Interest:
        """Its patterns and terms."""
        from desktop_miner.features.profiles import profiles

        with self._space.lock:
            return profiles.interest(self._space, _name(name))

    def rank(
        self,
        name: str,
        *,
        limit: int = 20,
        offset: int = 0,
        method: Method = "best",
        under: str | Path | None = None,
        new: bool = False,
    ) -> Results:
        """The library in order of interest, without the examples. `new` keeps only the flagged matches."""
        from desktop_miner.features.profiles import profiles

        require_one_of(method, Method)
        request = Request(name, limit, offset, under=absolute(under) if under else None)
        with self._space.lock:
            return profiles.rank(self._space, _name(name), method, request, new)

    def all(self) -> list[Profile]:
        """Documents that arrived since the watcher last looked are judged first."""
        from desktop_miner.features.profiles import profiles

        with self._space.lock:
            return profiles.listing(self._space)

    def flagged(self) -> dict[str, int]:
        """How many matches of each profile the watcher has flagged. Cheap enough to ask again and again."""
        with self._space.lock:
            return ProfileStore(self._space.user.database).count_flagged()

    def mark_seen(self, name: str) -> None:
        """Its flagged matches are new no longer."""
        from desktop_miner.features.profiles import profiles

        with self._space.lock:
            profiles.mark_seen(self._space, _name(name))

    def delete(self, name: str) -> None:
        from desktop_miner.features.profiles import profiles

        with self._space.lock:
            profiles.delete(self._space, _name(name))


def _name(name: str) -> str:
    if not name.strip():
        raise MinerError("A profile needs a name.")
    return legible(name.strip())


def _places(examples: Examples) -> list[Place]:
    given = [examples] if isinstance(examples, str | Path) else examples
    return [
        Place(absolute(each.path), each.member) if isinstance(each, Place) else Place(absolute(each)) for each in given
    ]
