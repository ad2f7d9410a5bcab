"""`library.tags`, and `tag_files` for other features."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.engine.store.user_tags import TagStep
from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.actions.api import Actions, Document, place_of
from desktop_miner.features.tags.own_tags import run as read_own_tags
from desktop_miner.features.tags.suggestions import suggested
from desktop_miner.model import Place, Progress, Report, as_list
from desktop_miner.values.filing import Exported
from desktop_miner.values.tags import LONGEST_NOTE, LONGEST_TAG, Annotation, TagCount, Tagged, split_tags

__all__ = ["Tags", "read_own_tags", "tag_files", "tag_names"]


_STEPS_A_REPORT = 1000
_MOST_EXAMPLES = 50


class Tags:
    """A document is a path, or the `Place` of a hit; a folder stands for its files. The files are never changed.

    Case does not tell tags apart, and commas part them. Each change is one batch for `library.actions.undo`.
    """

    def __init__(self, space: Workspace) -> None:
        self._space, self._store = space, space.user.tags

    def of(self, *documents: Document) -> list[Annotation]:
        with self._space.lock:
            return self._store.of(self._places(documents))

    def all(self) -> list[Annotation]:
        """Every document with a tag or a note, by path. Also those that are offline or gone."""
        with self._space.lock:
            return self._store.of(self._store.places())

    def counts(self) -> list[TagCount]:
        """The tags of the indexed documents, in alphabetical order."""
        if not self._space.home.index.exists():
            return []
        with self._space.reading() as index:
            return [TagCount(tag, len(ids)) for tag, ids in index.tagged.by_tag().items() if len(ids)]

    def change(
        self,
        documents: Iterable[Document],
        *,
        add: Iterable[str] = (),
        remove: Iterable[str] = (),
        note: str | None = None,
        seen: float | None = None,
        progress: Report | None = None,
    ) -> Tagged:
        """`note` replaces the note, and an empty one removes it. If `progress` raises, nothing is changed.

        `seen` is the time at which the documents had these paths. Those that were filed or renamed since are followed.
        """
        adding, removing = tag_names(add), tag_names(remove)
        if note is not None and len(note := legible(note).replace("\0", " ").strip()) > LONGEST_NOTE:
            raise MinerError(f"A note can have up to {LONGEST_NOTE:,} characters.")
        with self._space.lock:
            moved = {} if seen is None else Journal(self._space.user.database).moved_since(seen)
            places = [Place(moved.get(one.path, one.path), one.member) for one in map(place_of, as_list(documents))]
            return _change(self._space, self._places(places), adding, removing, note, progress)

    def rename(self, tag: str, name: str, *, progress: Report | None = None) -> Tagged:
        """On all its documents. If another tag has that name, the two become one.

        Saved searches and filing rules follow. Undo takes them back too, unless the new name was in use.
        """
        from desktop_miner.features.search.api import follow_tag, is_tag_named

        if len(names := tag_names(name)) != 1:
            raise MinerError("A tag's name cannot have a comma.")
        with self._space.lock:
            space, places, (old,), (new,) = self._space, self._having(tag), tag_names(tag), names
            spelt = self._store.spellings()
            if new.casefold() != old.casefold() and (new.casefold() in spelt or is_tag_named(space, new)):
                new = spelt.get(new.casefold(), new)
                done = _change(space, places, [new], [old], None, progress)
            else:
                steps = [
                    TagStep(place, "tag", one, new)
                    for place, now in zip(places, self._store.of(places), strict=True)
                    for one in now.tags
                    if one.casefold() == old.casefold() and one != new
                ]
                done = _apply(space, steps, progress)
            follow_tag(space, old, new)
            return done

    def delete(self, tag: str, *, progress: Report | None = None) -> Tagged:
        """Take it off all its documents."""
        with self._space.lock:
            return _change(self._space, self._having(tag), [], tag_names(tag), None, progress)

    def suggest(self, *documents: Document) -> list[str]:
        """The tags of similar documents that not all of these have, the likeliest first."""
        with self._space.reading() as index:
            places = self._places(documents)
            examples = places[:: 1 + len(places) // _MOST_EXAMPLES]
            tags = suggested(index, [key for key in index.catalog.document_ids(_rows(examples)) if key])
            own = self._store.of(examples)
        return [tag for tag in tags if not all(tag in one.tags for one in own)]

    def export(self, to: str | Path, *, progress: Report | None = None) -> Exported:
        """List all documents with a tag or a note in a `.csv`, or put them in a `.zip`."""
        with self._space.lock:
            places = self._store.places()
        return Actions(self._space).export(places, to, progress=progress)

    def _having(self, tag: str) -> list[Place]:
        wanted = [one.casefold() for one in tag_names(tag)]
        if not (names := [name for name in self._store.names() if [name.casefold()] == wanted]):
            raise MinerError(f"There is no tag '{tag}'.")
        return list(dict.fromkeys(place for name in names for place in self._store.places(name)))

    def _places(self, documents: Iterable[Document]) -> list[Place]:
        asked, places, settings = list(map(place_of, documents)), [], self._space.settings.load()
        with self._space.reading() as index:
            catalog = index.catalog
            for place, key in zip(asked, catalog.document_ids(_rows(asked)), strict=True):
                if key or (not place.member and os.path.isfile(place.path) and settings.root_of(place.path)):
                    places.append(place)
                elif place.member:
                    raise MinerError(f"The index has no '{place.member}' in {place.path}.")
                elif inside := sorted(file.path for file in catalog.files_under(catalog.as_indexed(place.path))):
                    places += map(Place, inside)
                elif os.path.lexists(place.path):
                    raise MinerError(f"{place.path} is not in the library. Add its folder with: desktop-miner index")
                else:
                    raise MinerError(f"There is no file {place.path}.")
        return list(dict.fromkeys(places))


def tag_files(space: Workspace, paths: Iterable[str], tags: Iterable[str], batch: int | None = None) -> Tagged:
    """Add tags to files. With the `batch` that has just moved them there, undoing a move takes its tags back too."""
    with space.lock:
        return _change(space, list(map(Place, dict.fromkeys(paths))), tag_names(tags), [], None, None, batch=batch)


def tag_names(typed: Iterable[str]) -> list[str]:
    """The tags as they are stored. Raises `MinerError` for one that is empty or too long."""
    names = []
    for text in as_list(typed):
        if not (tags := split_tags(legible(text).replace("\0", " "))):
            raise MinerError("A tag cannot be empty.")
        if max(map(len, tags)) > LONGEST_TAG:
            raise MinerError(f"A tag can have up to {LONGEST_TAG} characters. Longer text fits in a note.")
        names += tags
    return names


def _change(
    space: Workspace,
    places: list[Place],
    add: list[str],
    remove: list[str],
    note: str | None,
    progress: Report | None,
    batch: int | None = None,
) -> Tagged:
    """A tag is added as it is already spelt."""
    store, removed = space.user.tags, {tag.casefold() for tag in remove}
    with space.user.database.writing():
        spelt = store.spellings()
        added = list(dict.fromkeys(spelt.setdefault(tag.casefold(), tag) for tag in add))
        steps = []
        for place, now in zip(places, store.of(places), strict=True):
            going = (tag for tag in now.tags if tag.casefold() in removed and tag not in added)
            steps += [TagStep(place, "tag", tag, None) for tag in going]
            steps += [TagStep(place, "tag", None, tag) for tag in added if tag not in now.tags]
            if note is not None and (note or None) != now.note:
                steps.append(TagStep(place, "note", now.note, note or None))
        return _apply(space, steps, progress, batch)


def _apply(space: Workspace, steps: list[TagStep], progress: Report | None, batch: int | None = None) -> Tagged:
    if not steps:
        return Tagged(0, None)
    with space.user.database.writing():
        batch = batch or Journal(space.user.database).new_batch(automatic=False)
        for start in range(0, len(steps), _STEPS_A_REPORT):
            if progress:
                progress(Progress("filing", start, len(steps)))
            space.user.tags.apply(steps[start : start + _STEPS_A_REPORT], batch)
    return Tagged(len({step.place for step in steps}), batch)


def _rows(places: Sequence[Place]) -> list[tuple[bytes, str]]:
    return [(os.fsencode(place.path), place.member or "") for place in places]
