"""`library.profiles`. Only a profile's examples are stored; the model is fitted to them whenever it is used."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from desktop_miner.engine import corpus
from desktop_miner.engine.store.user_profiles import ProfileStore, Stored, state_of
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError, require_one_of
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.model import Place, Results, as_list
from desktop_miner.system.files import absolute, absolute_place
from desktop_miner.values.profiles import Interest, Method, Profile

Examples = Iterable[str | Path | Place]


class Profiles:
    """Lasting interests, each learnt from a few files that the user likes and some that they do not."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def learn(self, name: str, like: Examples, unlike: Examples = (), *, add: bool = False) -> Interest:
        """Replaces a profile's examples, or with `add` adds to them. A folder stands for its files."""
        from desktop_miner.features.profiles import example_files, scores

        name, liked, unliked = _name(name), _places(like), _places(unlike)
        with self._space.apart() as space:
            corpus.require_index(space)
            if both := set(liked) & set(unliked):
                raise MinerError(f"{both.pop().path} cannot be both liked and not liked.")
            store = ProfileStore(space.user.database)
            with space.reading() as index:
                earlier = example_files.relocated(index, store.examples(name)) if add else []
                # A file that is named on its own overrules the folder that it is in.
                given = [*example_files.expand(index, liked, True), *example_files.expand(index, unliked, False)]
                given.sort(key=lambda example: example.place in (liked if example.liked else unliked))
                chosen = list({example.place: example for example in (*earlier, *given)}.values())
                if len(chosen) > example_files.MOST_EXAMPLES:
                    raise MinerError(
                        f"A profile takes up to {example_files.MOST_EXAMPLES} examples. A few dozen are enough."
                    )
                if not any(example.liked for example in chosen):
                    raise MinerError("A profile needs at least one file that you like.")
                for stored in store.profiles(name):
                    scores.flag_new_matches(store, index, stored)
                scoring = scores.scoring_for(index, name, chosen, strict=True)
                matches = scoring.matrix["text"][scoring.matches()].tolist()
                store.save(Stored(name, state_of(index)), chosen, matches)
                return scores.interest_of(scoring)

    def remove_example(self, name: str, place: Place) -> None:
        """Stop using a document as an example. Examples that are missing are dropped with it."""
        for profile in self.all():
            if profile.name == name:
                gone = (place, *profile.missing)
                like, unlike = ([each for each in side if each not in gone] for side in (profile.like, profile.unlike))
                self.learn(name, like, unlike)

    def interest(self, name: str) -> Interest:
        """A profile's patterns and terms."""
        from desktop_miner.features.profiles import scores

        with self._space.lock:
            store = self._store_with(name := _name(name))
            with self._space.reading() as index:
                return scores.interest_of(scores.scoring_for(index, name, store.examples(name)))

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
        from desktop_miner.features.profiles import scores

        require_one_of(method, Method)
        request = Request(name, limit, offset, under=absolute(under) if under else None)
        with self._space.lock:
            store = self._store_with(name := _name(name))
            with self._space.reading() as index:
                searcher, scoring = Searcher(index), scores.scoring_for(index, name, store.examples(name))
                values = scoring.by(method)
                mask = scoring.others & corpus.within(index, request.under)
                if new:
                    scores.flag_new_matches(store, index, store.profiles(name)[0])
                mask &= np.isin(scoring.matrix["text"], store.flagged(name)) if new else values != 0
                return searcher.ranked(request, mask, values)

    def all(self) -> list[Profile]:
        """Every profile. Documents that arrived since the watcher's last check are scored first."""
        from desktop_miner.features.profiles import example_files, scores

        with self._space.lock:
            store, found = ProfileStore(self._space.user.database), []
            for stored in store.profiles():
                with self._space.reading() as index:
                    scores.flag_new_matches(store, index, stored)
                    given = store.examples(stored.name)
                    now = example_files.relocated(index, given)
                    like, unlike = ([each.place for each in now if each.liked == liked] for liked in (True, False))
                    missing = [each.place for each in now if not example_files.locate(index, each)]
                    flagged = set(store.flagged(stored.name)) - {each.text_hash for each in now}
                    new = np.count_nonzero(np.isin(list(flagged), index.snapshots.matrix()["text"]))
                    found.append(Profile(stored.name, like, unlike, missing, int(new)))
            return found

    def flagged(self) -> dict[str, int]:
        """How many matches of each profile the watcher has flagged. Cheap enough to ask again and again."""
        with self._space.lock:
            return ProfileStore(self._space.user.database).count_flagged()

    def mark_seen(self, name: str) -> None:
        """Clear the flags on a profile's new matches."""
        with self._space.lock:
            self._store_with(name := _name(name)).mark_seen(name)

    def delete(self, name: str) -> None:
        with self._space.lock:
            self._store_with(name := _name(name)).delete(name)

    def _store_with(self, name: str) -> ProfileStore:
        store = ProfileStore(self._space.user.database)
        if not store.profiles(name):
            names = ", ".join(stored.name for stored in store.profiles())
            raise MinerError(f"There is no profile '{name}'." + (f" There are: {names}." if names else ""))
        return store


def _name(name: str) -> str:
    if not name.strip():
        raise MinerError("A profile needs a name.")
    return legible(name.strip())


def _places(examples: Examples) -> list[Place]:
    return list(map(absolute_place, as_list(examples)))
