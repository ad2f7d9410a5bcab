"""The values of `library.folders`."""

from dataclasses import dataclass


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


def folder_filter(path: str) -> str:
    """The query that keeps a search to this folder."""
    return 'folder:"{}"'.format(path.replace('"', '""'))
