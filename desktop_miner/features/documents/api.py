"""`library.documents`"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.model import Place, Progress
from desktop_miner.system.files import absolute
from desktop_miner.values.documents import Entities, Event, Keywords, SensitiveFile, Summary

Named = Place | str | Path


class Documents:
    """One document at a glance. It need not be indexed. Secrets are masked in all that is returned."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.sensitive = Sensitive(space)

    def places(self, *paths: str | Path) -> list[Place]:
        """The documents that these paths stand for: a folder for its files, a file for itself and its members."""
        from desktop_miner.features.documents.document_texts import places_of

        return list(dict.fromkeys(place for path in paths for place in places_of(self._space, absolute(path))))

    def summarize(self, document: Named, sentences: int = 3, query: str = "") -> Summary:
        """At most so many of its own sentences, leaning toward the words of `query`."""
        from desktop_miner.features.documents import insights

        return insights.summary(self._space, _place(document), _positive(sentences), query)

    def summarize_all(self, documents: Iterable[Named], sentences: int = 5, query: str = "") -> Summary:
        """What a cluster or a set of results is about. It reads the first 50, and leaves sensitive ones out."""
        from desktop_miner.features.documents.insights import summary_of_set

        return summary_of_set(self._space, list(map(_place, documents)), _positive(sentences), query)

    def keywords(self, document: Named, limit: int = 10) -> Keywords:
        from desktop_miner.features.documents import insights

        return insights.keywords(self._space, _place(document), _positive(limit))

    def entities(self, document: Named) -> Entities:
        from desktop_miner.features.documents import insights

        return insights.entities(self._space, _place(document))

    def save_events(self, events: Sequence[Event], path: str | Path, overwrite: bool = False) -> None:
        """As an .ics file. Each event needs its day: see `Event.has_day`."""
        from desktop_miner.features.documents import calendar_file

        calendar_file.save(events, absolute(path), overwrite)


class Sensitive:
    """`library.documents.sensitive`: the files that hold secrets or the user's own words."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def files(
        self,
        under: str | Path | None = None,
        cleared: bool = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> list[SensitiveFile]:
        """It first finishes the background pass. `cleared` also lists the files that the user cleared."""
        from desktop_miner.features.documents.sensitive import sensitive

        with self._space.apart() as space:
            found = sensitive.files(space, absolute(under) if under else None, report=progress or (lambda _: None))
        return [file for file in found if cleared or not file.cleared]

    def of(self, path: str | Path) -> SensitiveFile | None:
        """None for a file in which nothing was found, and of which the user said nothing."""
        from desktop_miner.features.documents.sensitive import sensitive

        return next(iter(sensitive.files(self._space, None, absolute(path))), None)

    def count_on_page(self, place: Place, page: int | None) -> int:
        """How many secrets the stored text has on this page, counted from 1; or, for None, on its only page."""
        from desktop_miner.features.documents.sensitive import sensitive

        return sensitive.count_on_page(self._space, place, page or 1)

    def mark(self, *paths: str | Path, sensitive: bool | None = True) -> None:
        """False clears the files, until they change. None takes back a mark or a clearing."""
        from desktop_miner.features.documents.sensitive import sensitive_marks

        sensitive_marks.put(self._space, list(map(absolute, paths)), sensitive)

    def words(self) -> list[str]:
        from desktop_miner.features.documents.sensitive import sensitive

        return sensitive.words(self._space)

    def add_word(self, word: str) -> None:
        """A word or phrase that makes a file sensitive. A closing `*` stands for any ending."""
        from desktop_miner.features.documents.sensitive import sensitive

        sensitive.add_word(self._space, word)

    def remove_word(self, word: str) -> None:
        from desktop_miner.features.documents.sensitive import sensitive

        sensitive.remove_word(self._space, word)


def _place(document: Named) -> Place:
    return Place(absolute(document.path), document.member) if isinstance(document, Place) else Place(absolute(document))


def _positive(number: int) -> int:
    if number < 1:
        raise MinerError(f"Ask for at least one, not {number}.")
    return number
