"""The values of `library.folders`."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class FolderOffer:
    """Something on this computer that is worth indexing."""

    name: str
    """The folder's name, or the mail program's."""
    paths: list[str]
    is_mail: bool = False

    @property
    def label(self) -> str:
        return f"Mail in {self.name}" if self.is_mail else self.name


def path_filter(key: str, path: str) -> str:
    """A path that a search box cannot hold, with stray bytes or a line break, is written as a file: URL."""
    return '{}:"{}"'.format(key, path.replace('"', '""') if path.isprintable() else Path(path).as_uri())


def folder_filter(path: str) -> str:
    """The query that keeps a search to this folder."""
    return path_filter("folder", path)
