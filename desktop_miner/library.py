"""The public API: opens a home and hands out the features. Those that load slowly are built on first use."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from desktop_miner.background.api import Background
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.folders.api import Folders
from desktop_miner.features.indexing.api import Indexing
from desktop_miner.features.search.history import History

if TYPE_CHECKING:
    from desktop_miner.features.actions.api import Actions
    from desktop_miner.features.clusters.api import Clusters
    from desktop_miner.features.documents.api import Documents
    from desktop_miner.features.facts.api import PaperFacts
    from desktop_miner.features.filing.api import Filing
    from desktop_miner.features.meaning.api import Meaning
    from desktop_miner.features.passwords.api import Passwords
    from desktop_miner.features.profiles.api import Profiles
    from desktop_miner.features.reports.api import Reports
    from desktop_miner.features.search.api import Search
    from desktop_miner.features.sites.api import Sites
    from desktop_miner.features.tags.api import Tags
    from desktop_miner.features.thumbnails.api import Thumbnails
    from desktop_miner.features.topics.api import Topics


class Library(Indexing):
    """One person's indexed folders.

    `home` is where settings and index are kept: by default `$DESKTOP_MINER_HOME`, else the platform's data folder.
    Opening touches no file. Any thread may call, and any number of processes may use one home at once.
    Failures raise `desktop_miner.errors.MinerError`, with a message for the user.
    """

    def __init__(self, home: str | Path | None = None) -> None:
        super().__init__(Workspace(home))
        self.folders = Folders(self._space)
        self.history = History(self._space)
        self.background = Background(self._space)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the watcher that this object started, and remove its copies of attachments."""
        self.background.stop()
        if "search" in vars(self):
            self.search.close()
        if "filing" in vars(self):
            self.filing.close()
        if "thumbnails" in vars(self):
            self.thumbnails.close()
        self._space.close()

    @property
    def home(self) -> Path:
        return self._space.home.path

    def take_notices(self) -> list[str]:
        """What the user has yet to be told, such as that a damaged file was restored. Each is given out once."""
        return self._space.home.take_notices()

    @cached_property
    def search(self) -> "Search":
        from desktop_miner.features.search.api import Search

        return Search(self._space)

    @cached_property
    def meaning(self) -> "Meaning":
        from desktop_miner.features.meaning.api import Meaning

        return Meaning(self._space)

    @cached_property
    def actions(self) -> "Actions":
        from desktop_miner.features.actions.api import Actions

        return Actions(self._space)

    @cached_property
    def filing(self) -> "Filing":
        from desktop_miner.features.filing.api import Filing

        return Filing(self._space)

    @cached_property
    def clusters(self) -> "Clusters":
        from desktop_miner.features.clusters.api import Clusters

        return Clusters(self._space)

    @cached_property
    def reports(self) -> "Reports":
        from desktop_miner.features.reports.api import Reports

        return Reports(self._space)

    @cached_property
    def documents(self) -> "Documents":
        from desktop_miner.features.documents.api import Documents

        return Documents(self._space)

    @cached_property
    def facts(self) -> "PaperFacts":
        from desktop_miner.features.facts.api import PaperFacts

        return PaperFacts(self._space)

    @cached_property
    def tags(self) -> "Tags":
        from desktop_miner.features.tags.api import Tags

        return Tags(self._space)

    @cached_property
    def thumbnails(self) -> "Thumbnails":
        from desktop_miner.features.thumbnails.api import Thumbnails

        return Thumbnails(self._space)

    @cached_property
    def topics(self) -> "Topics":
        from desktop_miner.features.topics.api import Topics

        return Topics(self._space)

    @cached_property
    def profiles(self) -> "Profiles":
        from desktop_miner.features.profiles.api import Profiles

        return Profiles(self._space)

    @cached_property
    def passwords(self) -> "Passwords":
        from desktop_miner.features.passwords.api import Passwords

        return Passwords(self._space)

    @cached_property
    def sites(self) -> "Sites":
        from desktop_miner.features.sites.api import Sites

        return Sites(self._space)
