"""Interest profiles. Only the examples are kept; the model is learnt from them whenever it is used."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.user_profiles import Example, ProfileStore, Stored, state_of
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.profiles import examples
from desktop_miner.features.profiles.patterns import supports
from desktop_miner.features.profiles.scores import Scoring
from desktop_miner.features.search.api import Request, Searcher
from desktop_miner.features.topics import corpus
from desktop_miner.model import Place, Results
from desktop_miner.values.profiles import Interest, Method, Pattern, Profile, Term

_SHOWN = 30
_TRIED = 300


def learn(space: Workspace, name: str, like: Sequence[Place], unlike: Sequence[Place], add: bool) -> Interest:
    corpus.require_index(space)
    if both := set(like) & set(unlike):
        raise MinerError(f"{both.pop().path} cannot be both liked and not liked.")
    store = ProfileStore(space.user.database)
    with space.reading() as index:
        earlier = _followed(index, store.examples(name)) if add else []
        # What is named on its own overrules the folder that it is in.
        given = [*examples.chosen(index, like, True), *examples.chosen(index, unlike, False)]
        given.sort(key=lambda example: example.place in (like if example.liked else unlike))
        chosen = list({example.place: example for example in (*earlier, *given)}.values())
        if len(chosen) > examples.MOST_EXAMPLES:
            raise MinerError(f"A profile takes up to {examples.MOST_EXAMPLES} examples. A few dozen are enough.")
        if not any(example.liked for example in chosen):
            raise MinerError("A profile needs at least one file that you like.")
        for stored in store.profiles(name):
            _review(store, index, stored)
        scoring = _scoring(index, name, chosen, strict=True)
        matches = scoring.matrix["text"][scoring.matches()].tolist()
        store.save(Stored(name, state_of(index)), chosen, matches)
        return _interest(scoring)


def interest(space: Workspace, name: str) -> Interest:
    store = _store_with(space, name)
    with space.reading() as index:
        return _interest(_scoring(index, name, store.examples(name)))


def rank(space: Workspace, name: str, method: Method, request: Request, only_new: bool) -> Results:
    store = _store_with(space, name)
    with space.reading() as index:
        searcher, scoring = Searcher(index), _scoring(index, name, store.examples(name))
        scores = scoring.by(method)
        mask = scoring.others & corpus.within(index, request.under)
        if only_new:
            _review(store, index, store.profiles(name)[0])
        mask &= np.isin(scoring.matrix["text"], store.flagged(name)) if only_new else scores != 0
        return searcher.ranked(request, mask, scores)


def listing(space: Workspace) -> list[Profile]:
    store, found = ProfileStore(space.user.database), []
    for stored in store.profiles():
        with space.reading() as index:
            _review(store, index, stored)
            given = store.examples(stored.name)
            now = _followed(index, given)
            like, unlike = ([each.place for each in now if each.liked == liked] for liked in (True, False))
            missing = [each.place for each in now if not examples.locate(index, each)]
            flagged = set(store.flagged(stored.name)) - {each.text_hash for each in now}
            new = np.count_nonzero(np.isin(list(flagged), index.snapshots.matrix()["text"]))
            found.append(Profile(stored.name, like, unlike, missing, int(new)))
    return found


def mark_seen(space: Workspace, name: str) -> None:
    _store_with(space, name).mark_seen(name)


def delete(space: Workspace, name: str) -> None:
    _store_with(space, name).delete(name)


def review(space: Workspace, stored: Stored) -> None:
    with space.reading() as index:
        _review(ProfileStore(space.user.database), index, stored)


def _review(store: ProfileStore, index: Index, stored: Stored) -> None:
    """Flag the matches among the documents that came or changed since the last time."""
    now = state_of(index)
    if stored.reviewed == now:
        return
    given, (identity, change) = _followed(index, store.examples(stored.name)), stored.reviewed
    arrivals, matches = np.array(index.catalog.changed_since(change if identity == now[0] else 0)[0], np.intp), []
    if len(arrivals) and (scoring := _gathered(index, given)).liked and scoring.matrix.with_text:
        matches = scoring.matrix["text"][arrivals[scoring.matches()[arrivals]]].tolist()
    store.review(stored, now, matches)


def _store_with(space: Workspace, name: str) -> ProfileStore:
    store = ProfileStore(space.user.database)
    if not store.profiles(name):
        names = ", ".join(stored.name for stored in store.profiles())
        raise MinerError(f"There is no profile '{name}'." + (f" There are: {names}." if names else ""))
    return store


def _followed(index: Index, given: list[Example]) -> list[Example]:
    """Those that are gone stay as they were: their drive may come back."""
    return [found[0] if (found := examples.locate(index, example)) else example for example in given]


def _gathered(index: Index, given: list[Example], strict: bool = False) -> Scoring:
    """With `strict`, a file outside the library that cannot be read is an error; else the profile does without it."""
    samples = []
    for example, document in filter(None, (examples.locate(index, example) for example in given)):
        with suppress(*(() if strict or document else (MinerError,))):
            samples.append(examples.sample(index, example, document))
    return Scoring(index, samples)


def _scoring(index: Index, name: str, given: list[Example], strict: bool = False) -> Scoring:
    scoring = _gathered(index, given, strict)
    if not scoring.liked:
        raise MinerError(f"The liked files of '{name}' are no longer in the library. Give it new ones.")
    if not scoring.matrix.with_text:
        raise MinerError("The library has no text yet.")
    return scoring


def _interest(scoring: Scoring) -> Interest:
    taxonomy = scoring.taxonomy()
    features = np.array(list(taxonomy.weights_), np.intp)
    weights = np.array(list(taxonomy.weights_.values())) * scoring.idf(features)
    worth = dict(zip(features.tolist(), (weights / max(weights.sum(), 1e-12)).tolist(), strict=True))
    # By the weakest word, so that a common one cannot ride along with a telling one.
    weakest = {pattern: min(worth[feature] for feature in pattern) for pattern in sorted(taxonomy.patterns_)}
    tried = sorted(weakest, key=lambda pattern: (len(pattern) == 1, -weakest[pattern]))[:_TRIED]
    held = np.array([supports(tried, paragraphs) for paragraphs in scoring.liked_paragraphs]).T.tolist()
    counted = {pattern: (sum(map(bool, row)), sum(row)) for pattern, row in zip(tried, held, strict=True)}
    ordered = sorted(tried, key=lambda each: (len(each) == 1, -counted[each][0] * weakest[each] * len(each)))[:_SHOWN]
    terms = sorted(worth, key=lambda feature: -worth[feature])[:_SHOWN]
    shown = list({*terms, *(feature for pattern in ordered for feature in pattern)})
    words = dict(zip(shown, corpus.words_of(scoring.index, np.array(shown, np.intp)), strict=True))
    patterns = [Pattern([words[feature] for feature in each], *counted[each]) for each in ordered]
    return Interest(
        [pattern for pattern in patterns if all(pattern.words)],
        [Term(words[feature], worth[feature]) for feature in terms if words[feature]],
    )
