"""`library.folders`"""

from collections.abc import Iterable
from pathlib import Path

from desktop_miner.engine.indexing import exclusions
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.folders import changes as folders
from desktop_miner.features.folders import typed_exclusions
from desktop_miner.system import files


class Folders:
    """Which folders are indexed, and what is left out of them."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def paths(self) -> list[str]:
        return [root.path for root in self._space.settings.load().folders]

    def suggested(self) -> list[str]:
        """Documents, Desktop, Downloads, Dropbox and OneDrive, as far as they exist here."""
        return files.usual_folders()

    def add(self, *paths: str | Path) -> None:
        """Only saves the choice. The watcher, or the next `index`, reads the files."""
        folders.add(self._space, paths)

    def forget(self, path: str | Path) -> int:
        """Drop a folder and its text from the index, leaving no trace. The files stay. Returns their number."""
        with self._space.apart() as space:
            return folders.forget(space, path)

    def relocate(self, old: str | Path, new: str | Path) -> None:
        """Point an added folder at its new place or drive letter. Its files are not indexed again."""
        with self._space.apart() as space:
            folders.relocate(space, old, new)

    def configure(
        self, path: str | Path, *, ocr_pictures: bool | None = None, forget_offline: bool | None = None
    ) -> None:
        """`ocr_pictures`: read every picture, not only pages. `forget_offline`: drop the text while it is offline."""
        choices = {"ocr_pictures": ocr_pictures, "forget_offline": forget_offline}
        folders.configure(self._space, path, **{name: value for name, value in choices.items() if value is not None})

    def exclusions(self) -> list[str]:
        """The user's own lines, in the style of .gitignore. They come after the defaults, so `!x` brings one back."""
        return list(self._space.settings.load().exclusions)

    def default_exclusions(self) -> list[str]:
        return list(exclusions.DEFAULTS)

    def exclusion_for(self, typed: str) -> str:
        """A pattern as it is; for the path of something in an indexed folder, the line that leaves just that out."""
        return typed_exclusions.from_command(self._space.settings.load(), typed)

    def set_exclusions(self, lines: Iterable[str]) -> int:
        """Replace the user's lines. Newly excluded files are dropped without a trace; returns their number."""
        with self._space.apart() as space:
            return folders.set_exclusions(space, lines)
