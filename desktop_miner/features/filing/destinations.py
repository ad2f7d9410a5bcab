"""Which folders files may be filed into. Only these are learnt from."""

import os
from collections.abc import Callable, Collection, Iterable
from enum import Enum
from functools import cache
from pathlib import Path

from desktop_miner.engine.settings import Settings
from desktop_miner.system.files import absolute, is_inside

_INBOX_NAMES = ("downloads", "inbox")
_SOURCE_MARKS = frozenset({
    ".git", ".hg", ".svn", "pyproject.toml", "setup.py", "package.json", "Cargo.toml", "go.mod", "pom.xml",
    "build.gradle", "build.gradle.kts", "CMakeLists.txt", "composer.json", "Gemfile", "configure.ac",
})  # fmt: skip
_LIBRARY_MARKS = frozenset({
    "metadata.db", "zotero.sqlite", "iTunes Library.itl", "prefs.js", "places.sqlite", "steamapps", "maildirfolder",
})  # fmt: skip
_LIBRARY_ENDINGS = (
    *(".app", ".photoslibrary", ".musiclibrary", ".tvlibrary", ".imovielibrary", ".fcpbundle", ".aplibrary", ".lrdata"),
    *(".dtBase2", ".scriv", ".logicx", ".band", ".xcodeproj", ".bundle", ".framework", ".sparsebundle", ".mbox"),
    *(".sbd", ".pages", ".numbers", ".key", ".rtfd", "AppData", "Application Support"),
)


class Managed(Enum):
    """Why a folder is not the user's to arrange. The value words it."""

    UNREACHABLE = "cannot be reached"
    APP = "belongs to an app"
    SOURCE_TREE = "is a source tree"


def is_inbox(folder: str, settings: Settings) -> bool:
    """Whether it is set as an inbox, is named like one, or is the system's download folder in any language."""
    named = os.path.basename(folder).casefold() in _INBOX_NAMES
    return named or folder == usual_folder("downloads") or any(folder == one.path for one in settings.inboxes)


@cache
def usual_folder(which: str) -> str | None:
    """The system's folder for downloads, desktop, documents, pictures or videos, in the user's language."""
    import platformdirs

    folder = getattr(platformdirs, f"user_{which}_dir")()
    # A desktop that has no such folder names the home folder instead.
    return None if absolute(folder) == absolute("~") else absolute(folder)


@cache
def _mail_stores(_of_home: Path) -> frozenset[str]:
    from desktop_miner.system.usual_folders import mail_stores

    return frozenset(folder for folders in mail_stores().values() for folder in folders)


def why_managed(folder: str) -> Managed | None:
    """Whether a program, and not the user, decides what lies in this folder and below it."""
    try:
        names = set(os.listdir(folder))
    except OSError:
        return Managed.UNREACHABLE
    is_mail = {"cur", "new", "tmp"} <= names or folder in _mail_stores(Path.home())
    if is_mail or folder.endswith(_LIBRARY_ENDINGS) or names & _LIBRARY_MARKS or _is_saved_page(folder, names):
        return Managed.APP
    return Managed.SOURCE_TREE if names & _SOURCE_MARKS else None


def _is_saved_page(folder: str, names: set[str]) -> bool:
    """A browser keeps the parts of X.html in X_files. People name their own folders like that too."""
    page = folder.removesuffix("_files")
    return page != folder and (
        any(name.endswith((".css", ".js", ".js.download")) for name in names)
        or any(os.path.exists(page + ending) for ending in (".html", ".htm", ".xhtml"))
    )


class Destinations:
    """`folders` hold indexed files. `managed` is `why_managed`, which the caller may have cached."""

    def __init__(
        self,
        settings: Settings,
        folders: Collection[str],
        offline: Iterable[str],
        managed: Callable[[str], Managed | None] = why_managed,
    ) -> None:
        self._settings, self._managed = settings, managed
        self._roots = {root.path for root in settings.folders}
        self._closed = dict.fromkeys(offline, "is offline") | dict.fromkeys(settings.barred_destinations, "is barred")
        self._closed |= {root.path: "is a backup" for root in settings.folders if root.backup}
        self._reasons: dict[str, str | None] = {}
        self._whole_inboxes = True
        if not any(map(self.allows, folders)):
            # Someone who keeps everything below Downloads files into its subfolders.
            self._whole_inboxes = False
            self._reasons.clear()

    def allows(self, folder: str) -> bool:
        return self.why_not(folder) is None

    def why_not(self, folder: str) -> str | None:
        only = self._settings.only_destinations
        if only and not any(is_inside(folder, top) for top in only):
            return "It is outside the folders that filing is limited to."
        return f"{folder} is an inbox." if is_inbox(folder, self._settings) else self._above(folder)

    def rank(self, folder: str) -> int:
        """Of two copies, the one whose folder ranks lower stays: 0 is filed, 2 waits in an inbox, 1 is neither."""
        if self.allows(folder):
            return int(os.path.basename(folder).casefold() == "desktop" or folder == usual_folder("desktop"))
        waits = is_inbox(folder, self._settings) or any(self.files_subfolders(str(top)) for top in Path(folder).parents)
        return 2 if waits else 1

    def is_managed(self, folder: str) -> bool:
        """Whether it lies in an app's library or a source tree, which would miss a file that is taken away."""
        return any(self._why_managed(str(step)) for step in (Path(folder), *Path(folder).parents))

    def files_subfolders(self, folder: str) -> bool:
        """Whether this folder's subfolders wait to be filed, too."""
        return self._whole_inboxes and is_inbox(folder, self._settings)

    def _above(self, folder: str) -> str | None:
        """Why this folder, or the nearest one above it, is closed to filing."""
        passed, why = [], None
        while folder not in self._reasons:
            passed.append(folder)
            why, parent = self._against(folder), os.path.dirname(folder)
            if why or parent == folder or self._is_chosen(folder):
                break
            folder = parent
        else:
            why = self._reasons[folder]
        self._reasons |= dict.fromkeys(passed, why)
        return why

    def _is_chosen(self, folder: str) -> bool:
        return folder in self._settings.only_destinations and not any(is_inside(folder, top) for top in self._closed)

    def _against(self, folder: str) -> str | None:
        why = self._closed.get(folder)
        if not why and self._is_indexed(folder):
            if self.files_subfolders(folder):
                why = "is an inbox"
            elif managed := self._why_managed(folder):
                why = managed.value
        return f"{folder} {why}." if why else None

    def _is_indexed(self, folder: str) -> bool:
        return any(is_inside(folder, root) for root in self._roots)

    def _why_managed(self, folder: str) -> Managed | None:
        why = self._managed(folder) if self._is_indexed(folder) else None
        # People keep their whole Documents folder under version control.
        return None if why is Managed.SOURCE_TREE and folder in self._roots and not self._is_project(folder) else why

    def _is_project(self, folder: str) -> bool:
        return any(os.path.lexists(os.path.join(folder, mark)) for mark in _SOURCE_MARKS if not mark.startswith("."))
