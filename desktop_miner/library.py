"""The public API. Each method hands over to one package below, imported when first needed."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from desktop_miner.background.api import Background
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.folders.api import Folders
from desktop_miner.features.meaning.api import Meaning
from desktop_miner.features.search.api import Search
from desktop_miner.features.search.history import History
from desktop_miner.model import Changes, FileStatus, Finding, OcrStatus, Progress, State, Status
from desktop_miner.system.files import absolute

if TYPE_CHECKING:
    from desktop_miner.features.clusters.api import Clusters
    from desktop_miner.features.documents.api import Documents
    from desktop_miner.features.filing.api import Filing
    from desktop_miner.features.profiles.api import Profiles
    from desktop_miner.features.reports.api import Reports
    from desktop_miner.features.sites.api import Sites
    from desktop_miner.features.topics.api import Topics


class Library:
    """One person's indexed folders.

    `home` is where settings and index are kept: by default `$DESKTOP_MINER_HOME`, else the platform's data folder.
    Opening touches no file. Any thread may call, and any number of processes may use one home at once.
    Failures raise `desktop_miner.errors.MinerError`, with a message for the user.
    """

    def __init__(self, home: str | Path | None = None) -> None:
        self._space = Workspace(home)
        self.folders = Folders(self._space)
        self.search = Search(self._space)
        self.history = History(self._space)
        self.meaning = Meaning(self._space)
        self.background = Background(self._space)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the watcher that this object started, and remove its copies of attachments."""
        self.background.stop()
        self.search.close()
        if "filing" in vars(self):
            self.filing.close()
        self._space.close()

    @property
    def home(self) -> Path:
        return self._space.home.path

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
    def topics(self) -> "Topics":
        from desktop_miner.features.topics.api import Topics

        return Topics(self._space)

    @cached_property
    def profiles(self) -> "Profiles":
        from desktop_miner.features.profiles.api import Profiles

        return Profiles(self._space)

    @cached_property
    def sites(self) -> "Sites":
        from desktop_miner.features.sites.api import Sites

        return Sites(self._space)

    def index(
        self,
        *folders: str | Path,
        ocr: bool = False,
        meaning: bool = False,
        progress: Callable[[Progress], None] | None = None,
    ) -> Changes:
        """Add `folders`, then bring every folder up to date. When it returns, all text is searchable.

        `ocr` also reads scans and all pictures now; `meaning` turns search by meaning on and embeds now.
        `progress` may raise to stop; what was done is kept.
        """
        from desktop_miner.features.indexing import runs

        self.folders.add(*folders)
        if not self.folders.paths() and not self._space.home.index.exists():
            raise MinerError("No folder is indexed yet. Name one: desktop-miner index FOLDER")
        with self._space.apart() as space:
            return runs.update(space, progress or (lambda _: None), ocr, meaning)

    def take_notices(self) -> list[str]:
        """What the user has yet to be told, such as that a damaged file was restored. Each is given out once."""
        return self._space.home.take_notices()

    def generation(self) -> int:
        """A number that changes whenever the index does."""
        with self._space.reading() as index:
            return index.counter("generation")

    def status(self, under: str | Path | None = None) -> Status:
        from desktop_miner.features.indexing import status

        return status.overall(self._space, absolute(under) if under else None)

    def status_of(self, path: str | Path) -> FileStatus:
        """Answers "why can't I find this file?"."""
        from desktop_miner.features.indexing import status

        return status.of_path(self._space, path)

    def problems(
        self, state: State, limit: int | None = 200, offset: int = 0, under: str | Path | None = None
    ) -> list[FileStatus]:
        """The files in one state, with their reasons."""
        from desktop_miner.features.indexing import status

        return status.problems(self._space, State(state), limit, offset, absolute(under) if under else None)

    def retry(self, paths: Iterable[str | Path] | None = None, state: State | None = None) -> None:
        """Have these files or folders, or all files in this state, read again by the watcher or the next `index`."""
        from desktop_miner.features.folders import changes as folders

        with self._space.apart() as space:
            folders.retry(space, [absolute(path) for path in paths or ()], state)
        self.background.rescan()

    def ocr_status(self) -> OcrStatus:
        from desktop_miner.engine.indexing import ocr_queue as ocr

        with self._space.apart() as space:
            return ocr.status(space.index)

    def doctor(self) -> list[Finding]:
        """Check the stores against each other and against the disk."""
        from desktop_miner.features.indexing import doctor

        with self._space.apart() as space:
            return doctor.examine(space)
